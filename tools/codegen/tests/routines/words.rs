//! The routines on 16 and 32 bits, with seeded inputs.

use fastrand::Rng;

use crate::machine::Routine;
use crate::random::Values;

type Draw = fn(&mut Rng) -> i64;

const BYTE: Draw = |random| random.value(1)[0].into();
const WORD: Draw = |random| random.word().into();
const SIGNED_WORD: Draw = |random| (random.word() as i16).into();
const LONG: Draw = |random| random.long().into();
const SIGNED_LONG: Draw = |random| (random.long() as i32).into();
const BELOW_16: Draw = |random| random.usize(..16) as i64;
const BELOW_32: Draw = |random| random.usize(..32) as i64;

/// `model` gives `None` for inputs that are not allowed.
fn pairs<const N: usize>(
    name: &'static str,
    draws: [Draw; 2],
    model: fn(i64, i64) -> Option<[i64; N]>,
) {
    let mut random = Rng::with_seed(1);
    Routine::test(name, |routine| {
        for _ in 0..30_000 {
            let inputs = draws.map(|draw| draw(&mut random));
            if let Some(expected) = model(inputs[0], inputs[1]) {
                routine.check(&inputs, &expected);
            }
        }
    });
}

/// For a routine that takes its second operand by pointer.
fn long_pairs(name: &'static str, model: fn(u32, u32) -> Option<u32>) {
    let mut random = Rng::with_seed(1);
    Routine::test(name, |routine| {
        for _ in 0..20_000 {
            let (left, right, at) = (
                random.long(),
                random.long(),
                0x40FA + random.usize(..8) as u16,
            );
            if let Some(expected) = model(left, right) {
                routine.put(at, &right.to_le_bytes());
                assert_eq!(
                    routine.call(&[left.into(), at.into()]),
                    [expected],
                    "{left}, {right}"
                );
            }
        }
    });
}

#[test]
fn products() {
    pairs("__mul16_8", [WORD, BYTE], |a, b| Some([a * b]));
    pairs("__mul16", [WORD, WORD], |a, b| Some([a * b]));
    pairs("__umul16_32", [WORD, WORD], |a, b| Some([a * b]));
    long_pairs("__mul32", |a, b| Some(a.wrapping_mul(b)));
}

#[test]
fn quotients() {
    let divide = |a: i64, b| Some([a.checked_div(b)?, a % b]);
    pairs("__udivmod16_8", [WORD, BYTE], divide);
    pairs("__udivmod16", [WORD, WORD], divide);
    pairs("__sdivmod16", [SIGNED_WORD, SIGNED_WORD], divide);
    long_pairs("__udiv32", u32::checked_div);
    long_pairs("__urem32", u32::checked_rem);
}

#[test]
fn shifts() {
    pairs("__shl16", [WORD, BELOW_16], |a, b| Some([a << b]));
    pairs("__lshr16", [WORD, BELOW_16], |a, b| Some([a >> b]));
    pairs("__ashr16", [SIGNED_WORD, BELOW_16], |a, b| Some([a >> b]));
    pairs("__shl32", [LONG, BELOW_32], |a, b| Some([a << b]));
    pairs("__lshr32", [LONG, BELOW_32], |a, b| Some([a >> b]));
    pairs("__ashr32", [SIGNED_LONG, BELOW_32], |a, b| Some([a >> b]));
}
