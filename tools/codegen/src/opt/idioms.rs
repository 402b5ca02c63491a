//! Undoes forms that LLVM chose for other processors.

use super::edit::{Editor, rewrite_values};
use crate::ir::Binary::*;
use crate::ir::Operand::Int;
use crate::ir::Predicate::*;
use crate::ir::*;

/// Before selects become branches.
pub fn early(function: &mut Function) {
    let uses = function.use_counts();
    rewrite_values(function, |e, op, _| match *op {
        // With both promises the bits are disjoint, and a sum can become an offset.
        Op::Binary(Or, a, b @ Int(_, 2), facts) if facts.no_unsigned_wrap => {
            Some(e.binary_with(Add, a, b, facts))
        }
        Op::Binary(binary @ (Add | Sub), a, b, _) => {
            let once = |a: Operand| a.as_value().is_some_and(|value| uses[value] == 1);
            let (base, condition) = match (e.op(a), e.op(b)) {
                (_, Some(&Op::Cast(Cast::ZeroExtend, condition))) if once(b) => (a, condition),
                (Some(&Op::Cast(Cast::ZeroExtend, condition)), _) if once(a) && binary == Add => {
                    (b, condition)
                }
                _ => return None,
            };
            (e.width(a) > 1 && matches!(e.op(condition), Some(Op::Compare(..)))).then(|| {
                let stepped = e.by(binary, base, 1u8);
                e.select(condition, stepped, base)
            })
        }
        _ => None,
    });
}

/// Just before divisions are expanded.
pub fn remainders(function: &mut Function) {
    rewrite_values(function, |e, op, _| match *op {
        Op::Binary(Add, a, b, _) => remainder(e, Add, a, b).or_else(|| remainder(e, Add, b, a)),
        Op::Binary(Sub, a, b, _) => remainder(e, Sub, a, b),
        _ => None,
    });
}

/// `x - x / y * y`, perhaps cut short, is a remainder, which comes free with the quotient.
fn remainder(e: &mut Editor, binary: Binary, x: Operand, product: Operand) -> Option<Operand> {
    let whole = |a: Operand| match e.op(a) {
        Some(&Op::Cast(Cast::Truncate, wide)) => wide,
        _ => e.resolve(a),
    };
    let &Op::Binary(Mul, quotient, factor, _) = e.op(product)? else {
        return None;
    };
    let &Op::Binary(division @ (UDiv | SDiv), dividend, divisor, _) = e.op(whole(quotient))? else {
        return None;
    };
    let width = e.width(x);
    let is_divisor = match (binary, divisor) {
        (Add, Int(number, _)) => factor == Operand::int(number.wrapping_neg(), width),
        (Sub, Int(number, _)) => factor == Operand::int(number, width),
        _ => binary == Sub && (factor == divisor || whole(factor) == divisor),
    };
    (is_divisor && (e.resolve(x) == dividend || whole(x) == dividend)).then(|| {
        let remainder = e.binary(
            if division == UDiv { URem } else { SRem },
            dividend,
            divisor,
        );
        e.resize(remainder, width)
    })
}

/// Before instructions are chosen.
pub fn late(function: &mut Function) {
    rewrite_values(function, |e, op, _| match *op {
        Op::Compare(SLt, a, Int(0, 2)) if difference_of_bytes(e, a).is_some() => {
            difference_of_bytes(e, a).map(|[x, y]| e.compare(ULt, x, y))
        }
        Op::Compare(predicate @ (ULt | SLt), a, Int(bound, width))
            if width > 1 && bound % 256 == 0 =>
        {
            let high = e.by(LShr, a, 8u8);
            let high = e.resize(high, width - 1);
            Some(e.test(predicate, high, bound >> 8))
        }
        _ => None,
    });
}

fn difference_of_bytes(e: &Editor, difference: Operand) -> Option<[Operand; 2]> {
    let byte = |a| match e.op(a) {
        Some(&Op::Cast(Cast::ZeroExtend, byte)) => Some(byte),
        _ => None,
    };
    match e.op(difference)? {
        &Op::Binary(Sub, a, b, _) => Some([byte(a)?, byte(b)?]),
        _ => None,
    }
}
