//! Identities of the binary operations.

use super::sums::difference;
use super::{fold_binary, inverse};
use crate::ir::Binary::*;
use crate::ir::Operand::{Address, Int, Undefined};
use crate::ir::*;
use crate::opt::edit::Editor;

pub fn binary(e: &mut Editor, op: Binary, a: Operand, b: Operand, facts: Facts) -> Option<Operand> {
    let width = e.width(a);
    let commutes = matches!(op, Add | Mul | And | Or | Xor);
    let swapped = Facts {
        in_bounds: false,
        same_page: false,
        ..facts
    };
    match (op, a, b) {
        (_, Undefined(_), _) => Some(e.binary(op, Int(0, width), b)),
        (_, _, Undefined(_)) => Some(e.binary(op, a, Int(0, width))),
        (_, Int(..), _) if commutes => Some(e.binary_with(op, b, a, swapped)),
        (Add, Operand::Value(_), Address(..)) => Some(e.binary_with(op, b, a, swapped)),
        (_, _, Int(number, _)) => with_number(e, op, a, number, facts),
        (Shl | LShr | AShr | UDiv | SDiv | URem | SRem, Int(0, _), _) => Some(a),
        (And | Or, ..) if a == b => Some(a),
        (Sub | Xor, ..) if a == b => Some(Int(0, width)),
        (Sub, ..) => difference(e, a, b),
        (Add, ..) => match (e.op(a), e.op(b)) {
            (_, Some(&Op::Binary(Sub, x, y, _))) if y == a => Some(x),
            (Some(&Op::Binary(Sub, x, y, _)), _) if y == b => Some(x),
            (_, Some(&Op::Binary(Sub, Int(0, _), y, _))) if !facts.in_bounds => {
                Some(e.binary(Sub, a, y))
            }
            _ => None,
        },
        _ => None,
    }
}

fn with_number(e: &mut Editor, op: Binary, a: Operand, n: u128, facts: Facts) -> Option<Operand> {
    let width = e.width(a);
    let (ones, bits) = (mask(width), 8 * u128::from(width));
    match op {
        Add | Sub | Or | Xor | Shl | LShr | AShr if n == 0 => Some(a),
        Shl | LShr | AShr if n >= bits => Some(Int(0, width)),
        Mul | And | UDiv | SDiv | URem | SRem if n == 0 => Some(Int(0, width)),
        Mul | UDiv | SDiv if n == 1 => Some(a),
        URem | SRem if n == 1 => Some(Int(0, width)),
        And if n == ones => Some(a),
        Or if n == ones => Some(Int(ones, width)),
        Mul | SDiv if n == ones => Some(e.negate(a)),
        Mul if n.is_power_of_two() => {
            let facts = Facts {
                no_unsigned_wrap: facts.no_unsigned_wrap,
                ..Facts::default()
            };
            Some(e.binary_with(Shl, a, Int(n.ilog2().into(), width), facts))
        }
        UDiv if n.is_power_of_two() => Some(e.by(LShr, a, n.ilog2())),
        URem if n.is_power_of_two() => Some(e.by(And, a, n - 1)),
        Sub => Some(e.by(Add, a, n.wrapping_neg())),
        Add => match a {
            Address(symbol, at) => Some(Address(symbol, at.wrapping_add(n as u16))),
            _ => nested(e, op, a, n, facts),
        },
        _ => nested(e, op, a, n, facts),
    }
}

/// Merges `op n` with the operation that made `a`.
fn nested(e: &mut Editor, op: Binary, a: Operand, n: u128, facts: Facts) -> Option<Operand> {
    let width = e.width(a);
    let bits = 8 * u128::from(width);
    match (op, e.op(a)?) {
        (Add, &Op::Binary(Add, x, Int(m, _), inner)) => {
            let facts = Facts {
                no_unsigned_wrap: facts.no_unsigned_wrap && inner.no_unsigned_wrap,
                in_bounds: facts.in_bounds && inner.in_bounds,
                ..Facts::default()
            };
            Some(e.binary_with(Add, x, Operand::int(m.wrapping_add(n), width), facts))
        }
        (Add, &Op::Binary(Sub, Int(m, _), x, _)) => {
            Some(e.binary(Sub, Operand::int(m.wrapping_add(n), width), x))
        }
        (And | Or | Xor | Mul, &Op::Binary(inner, x, Int(m, _), _)) if inner == op => {
            Some(e.by(op, x, fold_binary(op, m, n, width)))
        }
        (Shl | LShr, &Op::Binary(inner, x, Int(m, _), _)) if inner == op => {
            Some(e.by(op, x, (m + n).min(bits)))
        }
        (AShr, &Op::Binary(AShr, x, Int(m, _), _)) => Some(e.by(op, x, (m + n).min(bits - 1))),
        (Xor, &Op::Compare(predicate, x, y)) if n == 1 => {
            let (predicate, x, y) = inverse(predicate, x, y);
            Some(e.compare(predicate, x, y))
        }
        (Shl, Op::Binary(LShr | And, ..) | Op::Cast(Cast::ZeroExtend, _)) => moved_field(e, a, n),
        (And, Op::Compare(..)) if n & 1 == 1 => Some(a),
        (And, &Op::Cast(Cast::ZeroExtend, x)) if !n & mask(e.width(x)) == 0 => Some(a),
        (LShr, &Op::Cast(Cast::ZeroExtend, x)) if n >= 8 * u128::from(e.width(x)) => {
            Some(Int(0, width))
        }
        _ => None,
    }
}

/// Shifts a field of a byte straight to its place, not down and up again.
fn moved_field(e: &mut Editor, a: Operand, up: u128) -> Option<Operand> {
    let byte = match e.op(a)? {
        &Op::Cast(Cast::ZeroExtend, byte) => byte,
        _ => a,
    };
    let (shifted, bits) = match e.op(byte)? {
        &Op::Binary(And, shifted, Int(bits, 1), _) => (shifted, bits),
        _ => (byte, 0xFF),
    };
    let &Op::Binary(LShr, x, Int(down, 1), _) = e.op(shifted)? else {
        return None;
    };
    let field = e.by(And, x, bits << down);
    let field = e.by(LShr, field, down.saturating_sub(up));
    let field = e.resize(field, e.width(a));
    Some(e.by(Shl, field, up.saturating_sub(down)))
}
