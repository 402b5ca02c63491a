//! The routines on values of 1 to 32 bytes.

use fastrand::Rng;

use crate::machine::Routine;
use crate::random::Values;

/// Each crosses a page, for all but the shortest values.
const PLACES: [u16; 3] = [0x40FD, 0x50FE, 0x60FB];

fn sizes(name: &'static str, case: impl Fn(&mut Routine, &mut Rng, usize)) {
    let mut random = Rng::with_seed(1);
    Routine::test(name, |routine| {
        for size in 1..=32 {
            routine.timed = size == 8;
            for _ in 0..if size <= 8 { 500 } else { 30 } {
                case(routine, &mut random, size);
            }
        }
    });
}

/// `left * right + addend` in full.
fn multiply_add(left: &[u8], right: &[u8], addend: &[u8]) -> Vec<u8> {
    let mut columns: Vec<u32> = addend.iter().map(|&byte| byte.into()).collect();
    columns.resize(left.len() + right.len(), 0);
    for (i, &a) in left.iter().enumerate() {
        for (j, &b) in right.iter().enumerate() {
            columns[i + j] += u32::from(a) * u32::from(b);
        }
    }
    let carry_on = |sum: &mut u32, column| {
        *sum = (*sum >> 8) + column;
        Some(*sum as u8)
    };
    columns.into_iter().scan(0, carry_on).collect()
}

#[test]
fn products() {
    sizes("__mul_wide", |routine, random, size| {
        let (left, right) = (random.value(size), random.value(size));
        routine.lend(PLACES[0], &random.noise(size));
        routine.put(PLACES[1], &left);
        routine.put(PLACES[2], &right);
        routine.call(&[
            PLACES[0].into(),
            PLACES[1].into(),
            PLACES[2].into(),
            size as i64,
        ]);
        let expected = &multiply_add(&left, &right, &[])[..size];
        assert_eq!(routine.get(PLACES[0], size), expected, "{left:?} {right:?}");
    });
}

#[test]
fn quotients() {
    sizes("__udivmod_wide", |routine, random, size| {
        let (mut dividend, divisor) = (random.value(size), random.value(size));
        if divisor.iter().all(|&byte| byte == 0) {
            return;
        }
        routine.lend(PLACES[0], &dividend);
        routine.put(PLACES[1], &divisor);
        routine.lend(PLACES[2], &random.noise(size));
        routine.call(&[
            PLACES[0].into(),
            PLACES[1].into(),
            PLACES[2].into(),
            size as i64,
        ]);
        let (quotient, remainder) = (routine.get(PLACES[0], size), routine.get(PLACES[2], size));
        assert!(
            remainder.iter().rev().lt(divisor.iter().rev()),
            "{dividend:?} {divisor:?}"
        );
        dividend.resize(2 * size, 0);
        assert_eq!(
            multiply_add(quotient, &divisor, remainder),
            dividend,
            "by {divisor:?}"
        );
    });
}

/// `source` gives the bit that lands at an index, for a count and a width; outside is zero.
fn shift(name: &'static str, source: fn(usize, usize, usize) -> Option<usize>) {
    sizes(name, |routine, random, size| {
        let (value, count) = (random.noise(size), random.usize(..8 * size));
        let mut expected = vec![0; size];
        for to in 0..8 * size {
            let from = source(to, count, 8 * size).filter(|&from| from < 8 * size);
            expected[to / 8] |=
                from.map_or(0, |from| value[from / 8] >> (from % 8) & 1) << (to % 8);
        }
        routine.lend(PLACES[0], &value);
        routine.call(&[PLACES[0].into(), size as i64, count as i64]);
        assert_eq!(
            routine.get(PLACES[0], size),
            expected,
            "{value:?} by {count}"
        );
    });
}

#[test]
fn shifts() {
    shift("__shl_wide", |to, count, _| to.checked_sub(count));
    shift("__lshr_wide", |to, count, _| Some(to + count));
    shift("__ashr_wide", |to, count, width| {
        Some((to + count).min(width - 1))
    });
}
