//! Operations on numbers.

use crate::ir::*;

/// The result of an operation whose operands are all numbers. Undefined bits count as zeroes.
pub fn fold(op: &Op, width: u8) -> Option<Operand> {
    let number = |operand| match operand {
        Operand::Int(bits, width) => Some((bits, width)),
        Operand::Undefined(width) => Some((0, width)),
        _ => None,
    };
    let size = 8 * u32::from(width);
    let bits = match *op {
        Op::Binary(binary, a, b, _) => fold_binary(binary, number(a)?.0, number(b)?.0, width),
        Op::Cast(Cast::Truncate, Operand::Undefined(_)) => return Some(Operand::Undefined(width)),
        Op::Cast(Cast::SignExtend, a) => number(a).map(|(a, from)| signed(a, from) as u128)?,
        Op::Cast(_, a) => number(a)?.0,
        Op::Unary(unary, a) => {
            let a = number(a)?.0;
            match unary {
                Unary::SwapBytes => a.swap_bytes() >> (128 - size),
                Unary::ReverseBits => a.reverse_bits() >> (128 - size),
                Unary::CountOnes => a.count_ones().into(),
                Unary::LeadingZeros => (a.leading_zeros() - (128 - size)).into(),
                Unary::TrailingZeros => a.trailing_zeros().min(size).into(),
            }
        }
        Op::Compare(predicate, a, b) => {
            let (a, width) = number(a)?;
            holds(predicate, a, number(b)?.0, width).into()
        }
        Op::Funnel { high, low, bits } => {
            number(high)?.0 << bits | number(low)?.0 >> (size - u32::from(bits))
        }
        Op::Concat(ref parts) => parts.iter().rev().try_fold(0u128, |upper, &part| {
            number(part).map(|(bits, width)| upper.unbounded_shl(8 * u32::from(width)) | bits)
        })?,
        _ => return None,
    };
    Some(Operand::int(bits, width))
}

/// What has no defined result, such as a division by zero, gives zero.
pub fn fold_binary(binary: Binary, a: u128, b: u128, width: u8) -> u128 {
    let (left, right) = (signed(a, width), signed(b, width));
    let bits = match binary {
        Binary::Add => a.wrapping_add(b),
        Binary::Sub => a.wrapping_sub(b),
        Binary::Mul => a.wrapping_mul(b),
        Binary::UDiv => a.checked_div(b).unwrap_or(0),
        Binary::URem => a.checked_rem(b).unwrap_or(0),
        Binary::SDiv => left.checked_div(right).unwrap_or(0) as u128,
        Binary::SRem => left.checked_rem(right).unwrap_or(0) as u128,
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        _ if b >= 8 * u128::from(width) => 0,
        Binary::Shl => a << b,
        Binary::LShr => a >> b,
        Binary::AShr => (left >> b) as u128,
    };
    bits & mask(width)
}

pub fn holds(predicate: Predicate, a: u128, b: u128, width: u8) -> bool {
    match predicate {
        Predicate::Eq => a == b,
        Predicate::Ne => a != b,
        Predicate::ULt => a < b,
        Predicate::ULe => a <= b,
        Predicate::SLt => signed(a, width) < signed(b, width),
        Predicate::SLe => signed(a, width) <= signed(b, width),
    }
}
