//! Comparisons. One with a number ends as `x == n`, `x != n`, `x < n` or `n <= x`.

use crate::ir::Operand::{Address, Int, Undefined};
use crate::ir::Predicate::*;
use crate::ir::*;
use crate::opt::edit::Editor;

/// The comparison that holds when this one does not.
pub fn inverse<T>(predicate: Predicate, a: T, b: T) -> (Predicate, T, T) {
    match predicate {
        Eq => (Ne, a, b),
        Ne => (Eq, a, b),
        ULt => (ULe, b, a),
        ULe => (ULt, b, a),
        SLt => (SLe, b, a),
        SLe => (SLt, b, a),
    }
}

fn truth(holds: bool) -> Option<Operand> {
    Some(Int(holds.into(), 1))
}

pub fn compare(e: &mut Editor, predicate: Predicate, a: Operand, b: Operand) -> Option<Operand> {
    let width = e.width(a);
    let is_signed = matches!(predicate, SLt | SLe);
    let top = mask(width) >> u8::from(is_signed);
    let bottom = top.wrapping_add(1) & mask(width);
    let (below, at_most) = if is_signed { (SLt, SLe) } else { (ULt, ULe) };
    let next = |n: u128| Operand::int(n.wrapping_add(1), width);
    match (predicate, a, b) {
        _ if a == b => truth(matches!(predicate, Eq | ULe | SLe)),
        (_, Undefined(_), _) => Some(e.compare(predicate, Int(0, width), b)),
        (_, _, Undefined(_)) => Some(e.compare(predicate, a, Int(0, width))),
        (Eq | Ne, Address(x, _), Address(y, _)) if x == y => truth(predicate == Ne),
        (Eq | Ne, Int(..), _) | (Eq | Ne, Address(..), Operand::Value(_)) => {
            Some(e.compare(predicate, b, a))
        }
        (ULe | SLe, _, Int(n, _)) if n == top => truth(true),
        (ULe | SLe, _, Int(n, _)) => Some(e.compare(below, a, next(n))),
        (ULt | SLt, Int(n, _), _) if n == top => truth(false),
        (ULt | SLt, Int(n, _), _) => Some(e.compare(at_most, next(n), b)),
        (ULt | SLt, _, Int(n, _)) if n == bottom => truth(false),
        (ULe | SLe, Int(n, _), _) if n == bottom => truth(true),
        (ULt, _, Int(1, _)) => Some(e.test(Eq, a, 0)),
        (ULe, Int(1, _), _) => Some(e.test(Ne, b, 0)),
        (Eq | Ne, ..) => equality(e, predicate, a, b).or_else(|| extended(e, predicate, a, b)),
        _ => extended(e, predicate, a, b),
    }
}

fn equality(e: &mut Editor, predicate: Predicate, a: Operand, b: Operand) -> Option<Operand> {
    let beyond = |sum, base| match e.op(sum) {
        Some(&Op::Binary(Binary::Add, x, y, _)) if x == base => Some(y),
        _ => None,
    };
    if let Some(distance) = beyond(a, b).or_else(|| beyond(b, a)) {
        return Some(e.test(predicate, distance, 0));
    }
    match (e.op(a)?, b.as_int()?) {
        (Op::Compare(..), 2..) => truth(predicate == Ne),
        (Op::Compare(..), n) if (n == 1) == (predicate == Eq) => Some(a),
        (Op::Compare(..), _) => Some(e.by(Binary::Xor, a, 1u8)),
        (&Op::Binary(Binary::Shl | Binary::Mul, x, Int(..), facts), 0)
            if facts.no_unsigned_wrap =>
        {
            Some(e.test(predicate, x, 0))
        }
        (&Op::Binary(Binary::And, _, Int(bit, _), _), n) if n == bit && n.is_power_of_two() => {
            Some(e.test(inverse(predicate, (), ()).0, a, 0))
        }
        _ => None,
    }
}

/// Compares what was extended in place of its extension.
fn extended(e: &mut Editor, predicate: Predicate, a: Operand, b: Operand) -> Option<Operand> {
    let source = |operand| match e.op(operand) {
        Some(&Op::Cast(cast, x)) if cast != Cast::Truncate => Some((cast, e.width(x))),
        _ => None,
    };
    let (cast, width) = source(a).or_else(|| source(b))?;
    let fits = |operand| match (operand, cast) {
        (Int(n, _), Cast::ZeroExtend) => n <= mask(width),
        (Int(n, wide), _) => signed(n, wide) == signed(n, width),
        _ => source(operand) == Some((cast, width)),
    };
    if !(fits(a) && fits(b)) {
        return None;
    }
    let predicate = match (predicate, cast) {
        (SLt, Cast::ZeroExtend) => ULt,
        (SLe, Cast::ZeroExtend) => ULe,
        _ => predicate,
    };
    let (a, b) = (e.resize(a, width), e.resize(b, width));
    Some(e.compare(predicate, a, b))
}
