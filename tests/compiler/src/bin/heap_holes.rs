//! Searches a heap of 300 holes with interrupts on: alone, and then beside a handler that uses it too.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::hint::black_box;
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};

use rustrad::{debug, interrupt};

static SHARES: AtomicBool = AtomicBool::new(false);
/// The handler keeps blocks from one interrupt to the next, as many as a search passes between pauses.
static KEPT: [AtomicPtr<[u8; 4]>; 4] = [const { AtomicPtr::new(core::ptr::null_mut()) }; 4];

/// It takes the first holes and gives them back in turn, so some searches lose their place.
fn in_interrupt(tick: interrupt::Tick) {
    if SHARES.load(Relaxed) {
        for kept in &KEPT[..1 + tick.band().index() % 4] {
            let old = kept.load(Relaxed);
            if old.is_null() {
                kept.store(Box::into_raw(Box::new([0xEE; 4])), Relaxed);
            } else {
                kept.store(core::ptr::null_mut(), Relaxed);
                // SAFETY: an earlier interrupt made it from a box.
                assert!(*black_box(unsafe { Box::from_raw(old) }) == [0xEE; 4]);
            }
        }
    }
}

#[rustrad::entry]
fn main() -> ! {
    let mut blocks: Vec<_> = (0..600u16).map(|nth| Box::new([nth; 2])).collect();
    blocks.retain(|block| block[0] % 2 == 0);
    interrupt::start(in_interrupt);
    for mark in 1..=2 {
        debug::mark(mark);
        for round in 0..40u8 {
            let large = black_box(vec![round; 8 + usize::from(round)]);
            assert!(black_box(&large).iter().all(|&byte| byte == round));
        }
        SHARES.store(true, Relaxed);
    }
    let mut numbered = black_box(&blocks).iter().zip((0..).step_by(2));
    assert!(numbered.all(|(block, nth)| **block == [nth; 2]));
    debug::exit(0)
}
