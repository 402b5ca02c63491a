//! The routines on blocks of memory.

use fastrand::Rng;

use crate::machine::Routine;
use crate::random::Values;

const FIRST: u16 = 0x4000;
const SECOND: u16 = 0x8000;

/// Runs `case` with every short length and some long ones, at several offsets from a page.
fn lengths(name: &'static str, case: impl Fn(&mut Routine, &mut Rng, usize, u16)) {
    let mut random = Rng::with_seed(1);
    Routine::test(name, |routine| {
        for length in (0..=272).chain([511, 512, 2040, 2047, 2048, 2049, 4096, 5000]) {
            routine.timed = length == 256;
            for offset in [0, 1, 2, 0x7F, 0xFE, 0xFF] {
                case(routine, &mut random, length, offset);
            }
        }
    });
}

fn copy(routine: &mut Routine, random: &mut Rng, to: u16, from: u16, length: usize) {
    let bytes = random.noise(length);
    routine.lend(to, &random.noise(length));
    routine.put(from, &bytes);
    routine.call(&[to.into(), from.into(), length as i64]);
    assert_eq!(
        routine.get(to, length),
        bytes,
        "{length} bytes from {from:#X} to {to:#X}"
    );
}

#[test]
fn copies() {
    lengths("__memcpy", |routine, random, length, offset| {
        copy(routine, random, FIRST + offset, SECOND, length);
    });
    lengths("__memmove", |routine, random, length, offset| {
        copy(routine, random, SECOND + offset, SECOND, length);
        copy(routine, random, SECOND - offset, SECOND, length);
    });
}

#[test]
fn fills() {
    lengths("__memset", |routine, random, length, offset| {
        let (to, byte) = (FIRST + offset, random.noise(1)[0]);
        routine.lend(to, &vec![!byte; length]);
        routine.call(&[to.into(), byte.into(), length as i64]);
        assert_eq!(routine.get(to, length), vec![byte; length]);
    });
}

#[test]
fn comparisons() {
    lengths("__memcmp", |routine, random, length, offset| {
        let left = random.noise(length + 1);
        for equal in [
            0,
            random.usize(..length + 1),
            length.saturating_sub(1),
            length,
        ] {
            let right = [&left[..equal], &random.noise(length + 1 - equal)].concat();
            routine.put(FIRST + offset, &left);
            routine.put(SECOND, &right);
            let result = routine.call(&[(FIRST + offset).into(), SECOND.into(), length as i64]);
            assert_eq!(
                (result[0] as i16).cmp(&0),
                left[..length].cmp(&right[..length])
            );
        }
    });
}
