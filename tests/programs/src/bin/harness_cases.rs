//! Rust that the harness's own tests run: each case goes wrong in one way, or seems to.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::mem::MaybeUninit;
use rustrad::{debug, interrupt};

/// The test chooses the case here.
static mut CASE: u8 = 0xFF;
static TABLE: [u8; 4] = [1, 2, 3, 4];
/// Between this small program's variables and its stack.
const NEVER_WRITTEN: usize = 0x9000;

#[derive(Clone, Copy)]
struct Slot {
    used: bool,
    value: MaybeUninit<u16>,
}

#[inline(never)]
fn look_up(index: usize) -> u8 {
    TABLE[index] // out of bounds
}

#[inline(never)]
fn descend(depth: u16) -> u16 {
    if depth == 0 {
        0
    } else {
        black_box(descend(depth - 1)) ^ depth
    }
}

#[inline(never)]
fn spin() -> ! {
    #[expect(clippy::empty_loop)]
    loop {} // stuck
}

#[inline(never)]
fn trust_noise() {
    // SAFETY: none; this is the fault to be found.
    let noise = unsafe { (NEVER_WRITTEN as *const u8).read_volatile() };
    debug::write_byte(noise);
}

#[inline(never)]
fn change_constant() {
    // SAFETY: none; this is the fault to be found.
    unsafe { black_box(TABLE.as_ptr()).cast_mut().write_volatile(9) }
}

/// Copies slots whose values are noise, and uses only those that are not.
#[inline(never)]
fn carry_noise() -> u16 {
    // SAFETY: the address is RAM, and any bits will do for a `MaybeUninit`.
    let value = unsafe { (NEVER_WRITTEN as *const MaybeUninit<u16>).read_volatile() };
    let mut slots = [Slot { used: false, value }; 6];
    slots[black_box(2)] = Slot {
        used: true,
        value: MaybeUninit::new(42),
    };
    black_box(&mut slots).reverse();
    let used = black_box(slots).into_iter().filter(|slot| slot.used);
    // SAFETY: a used slot has its value.
    used.map(|slot| unsafe { slot.value.assume_init() }).sum()
}

#[rustrad::entry]
fn main() -> ! {
    // SAFETY: nothing else in the program touches it.
    let result = match unsafe { (&raw const CASE).read_volatile() } {
        0 => look_up(black_box(4)),
        1 => descend(black_box(u16::MAX)) as u8,
        2 => spin(),
        3 => {
            interrupt::start(rustrad::input::scan);
            spin()
        }
        4 => {
            trust_noise();
            0
        }
        5 => {
            change_constant();
            0
        }
        _ => carry_noise() as u8,
    };
    debug::exit(result)
}
