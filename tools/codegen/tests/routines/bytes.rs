//! The routines on bytes, with every input.

use crate::machine::Routine;
use std::ops::Range;

const UNSIGNED: Range<i64> = 0..256;
const SIGNED: Range<i64> = -128..128;

/// `model` gives `None` for inputs that are not allowed.
fn every_pair<const N: usize>(
    name: &'static str,
    (lefts, rights): (Range<i64>, Range<i64>),
    model: fn(i64, i64) -> Option<[i64; N]>,
) {
    Routine::test(name, |routine| {
        for (left, right) in lefts.flat_map(|left| rights.clone().map(move |right| (left, right))) {
            if let Some(expected) = model(left, right) {
                routine.check(&[left, right], &expected);
            }
        }
    });
}

fn every_byte(name: &'static str, model: fn(u8) -> u32) {
    Routine::test(name, |routine| {
        (0..=255).for_each(|byte| routine.check(&[byte.into()], &[model(byte).into()]));
    });
}

#[test]
fn products() {
    every_pair("__mul8", (UNSIGNED, UNSIGNED), |a, b| Some([a * b]));
    every_pair("__umul8_16", (UNSIGNED, UNSIGNED), |a, b| Some([a * b]));
    every_pair("__smul8_16", (SIGNED, SIGNED), |a, b| Some([a * b]));
}

#[test]
fn quotients() {
    every_pair("__udivmod8", (UNSIGNED, UNSIGNED), |a, b| {
        Some([a.checked_div(b)?, a % b])
    });
    every_pair("__sdivmod8", (SIGNED, SIGNED), |a, b| {
        Some([a.checked_div(b)?, a % b])
    });
}

#[test]
fn shifts() {
    every_pair("__shl8", (UNSIGNED, 0..8), |a, b| Some([a << b]));
    every_pair("__lshr8", (UNSIGNED, 0..8), |a, b| Some([a >> b]));
    every_pair("__ashr8", (SIGNED, 0..8), |a, b| Some([a >> b]));
}

#[test]
fn bits() {
    every_byte("__popcount8", u8::count_ones);
    every_byte("__clz8", u8::leading_zeros);
    every_byte("__ctz8", u8::trailing_zeros);
    every_byte("__reverse8", |byte| byte.reverse_bits().into());
}
