//! Work that the main program and the interrupt both do, each in frames of its own.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::sync::atomic::{AtomicU8, AtomicU16, Ordering::Relaxed};

use compiler_tests::show;
use rustrad::{debug, interrupt};

/// Has locals in memory, spills, a wide division, and more arguments than there are registers.
#[inline(never)]
fn mix(seed: u32, salt: u32, step: u16, rounds: u8) -> u32 {
    let mut bytes = black_box(seed.to_le_bytes());
    let (mut a, mut b) = (seed, salt);
    for round in 0..rounds {
        bytes[usize::from(round & 3)] ^= a as u8;
        (a, b) = (b.rotate_left(5) ^ u32::from(step), a.wrapping_add(b / 1000));
    }
    u32::from_le_bytes(black_box(bytes)) ^ a ^ b
}

#[inline(never)]
fn nested(depth: u8, seed: u32) -> u32 {
    let kept = black_box([seed, !seed]);
    let inner = match depth {
        0 => mix(seed, 0x1234_5678, 999, 2),
        _ => black_box(nested as fn(u8, u32) -> u32)(depth - 1, seed ^ 0x55),
    };
    inner.wrapping_add(black_box(&kept)[usize::from(depth & 1)])
}

/// Each copy has a static frame, since only one side calls it.
#[inline(never)]
fn own<const SIDE: u8>(seed: u32) -> u32 {
    let kept = black_box([seed, SIDE.into()]);
    nested(1, seed) ^ black_box(&kept)[0] ^ kept[1]
}

/// Both bytes of each are always the same, unless an access is torn.
static FROM_INTERRUPT: [AtomicU16; 2] = [const { AtomicU16::new(0) }; 2];
static FROM_MAIN: [AtomicU16; 2] = [const { AtomicU16::new(0) }; 2];
static EXPECTED: AtomicU16 = AtomicU16::new(0);
static FAULTS: AtomicU8 = AtomicU8::new(0);

fn check_words(words: &[AtomicU16; 2]) {
    for word in [&words[0], black_box(&words[1])] {
        let [low, high] = word.load(Relaxed).to_le_bytes();
        if low != high {
            FAULTS.store(1, Relaxed);
        }
    }
}

fn change_words(words: &[AtomicU16; 2]) {
    for word in [&words[0], black_box(&words[1])] {
        let next = (word.load(Relaxed) as u8).wrapping_add(1);
        word.store(u16::from_le_bytes([next; 2]), Relaxed);
    }
}

#[rustrad::entry]
fn main() -> ! {
    EXPECTED.store(own::<1>(black_box(7)) as u16, Relaxed);
    if cfg!(cpc) {
        interrupt::start(|_| {
            if own::<2>(black_box(7)) as u16 ^ 3 != EXPECTED.load(Relaxed) {
                FAULTS.store(2, Relaxed);
            }
            check_words(&FROM_MAIN);
            change_words(&FROM_INTERRUPT);
        });
    }
    debug::mark(1);
    let result = own::<1>(black_box(0xDEAD_BEEF));
    check_words(&FROM_INTERRUPT);
    change_words(&FROM_MAIN);
    debug::mark(2);
    show!(result);
    debug::exit(FAULTS.load(Relaxed))
}
