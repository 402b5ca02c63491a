//! LLVM's operations on numbers.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::lower::builder::low_bits;

/// A number that looks random, and is the same for the same seed.
pub fn noise(seed: impl Hash) -> u128 {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    let low = hasher.finish();
    hasher.write_u8(1);
    u128::from(hasher.finish()) << 64 | u128::from(low)
}

/// The first operand has `bits` bits, and the caller cuts the result down. For an operation that
/// is not known here, all that holds is that equal operands give equal results.
pub fn apply(operator: &str, operands: &[u128], bits: u32) -> u128 {
    let [a, b, c] = [0, 1, 2].map(|at| operands.get(at).copied().unwrap_or(0));
    let spare = 128 - bits;
    let [x, y] = [a, b].map(|it| (it << spare).cast_signed() >> spare);
    let (most, shift) = (low_bits(bits), b.min(127) as u32);
    let turn = (c % u128::from(bits)) as u32;
    let clamped = |it: i128| it.clamp(i128::MIN >> spare, i128::MAX >> spare);
    let flagged = |result: u128, is_exact: bool| {
        result & most | u128::from(!is_exact).unbounded_shl(bits.next_multiple_of(8))
    };
    let unsigned =
        |exact: Option<u128>, result| flagged(result, exact.is_some_and(|it| it <= most));
    let signed =
        |exact: Option<i128>, result| flagged(result, exact.is_some_and(|it| it == clamped(it)));
    match operator {
        "add" | "offset" => a.wrapping_add(b),
        "sub" => a.wrapping_sub(b),
        "mul" => a.wrapping_mul(b),
        "udiv" => a.checked_div(b).unwrap_or(0),
        "urem" => a.checked_rem(b).unwrap_or(0),
        "sdiv" => x.checked_div(y).unwrap_or(0).cast_unsigned(),
        "srem" => x.checked_rem(y).unwrap_or(0).cast_unsigned(),
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "shl" => a << shift,
        "lshr" => a >> shift,
        "ashr" => (x >> shift).cast_unsigned(),
        "sext" => x.cast_unsigned(),
        "zext" | "trunc" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" | "addrspacecast"
        | "expect" => a,
        "select" => [c, b][usize::from(a != 0)],
        "insert" => a | b.unbounded_shl(c as u32),
        "eq" => (a == b).into(),
        "ne" => (a != b).into(),
        "ult" => (a < b).into(),
        "ule" => (a <= b).into(),
        "ugt" => (a > b).into(),
        "uge" => (a >= b).into(),
        "slt" => (x < y).into(),
        "sle" => (x <= y).into(),
        "sgt" => (x > y).into(),
        "sge" => (x >= y).into(),
        "umin" => a.min(b),
        "umax" => a.max(b),
        "smin" => x.min(y).cast_unsigned(),
        "smax" => x.max(y).cast_unsigned(),
        "ucmp" => a.cmp(&b) as i128 as u128,
        "scmp" => x.cmp(&y) as i128 as u128,
        "abs" => x.unsigned_abs(),
        "bswap" => a.swap_bytes() >> spare,
        "bitreverse" => a.reverse_bits() >> spare,
        "ctpop" => a.count_ones().into(),
        "ctlz" => (a.leading_zeros() - spare).into(),
        "cttz" => a.trailing_zeros().min(bits).into(),
        "fshl" => a << turn | b.unbounded_shr(bits - turn),
        "fshr" => b >> turn | a.unbounded_shl(bits - turn),
        "uadd.sat" => a.saturating_add(b).min(most),
        "usub.sat" => a.saturating_sub(b),
        "sadd.sat" => clamped(x.saturating_add(y)).cast_unsigned(),
        "ssub.sat" => clamped(x.saturating_sub(y)).cast_unsigned(),
        "uadd.with.overflow" => unsigned(a.checked_add(b), a.wrapping_add(b)),
        "usub.with.overflow" => unsigned(a.checked_sub(b), a.wrapping_sub(b)),
        "umul.with.overflow" => unsigned(a.checked_mul(b), a.wrapping_mul(b)),
        "sadd.with.overflow" => signed(x.checked_add(y), a.wrapping_add(b)),
        "ssub.with.overflow" => signed(x.checked_sub(y), a.wrapping_sub(b)),
        "smul.with.overflow" => signed(x.checked_mul(y), a.wrapping_mul(b)),
        "fadd" | "fmul" => noise((operator, a.min(b), a.max(b))),
        _ => noise((operator, operands)),
    }
}
