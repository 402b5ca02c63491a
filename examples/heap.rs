//! `Vec` and `Box` on the CPC, from the main program and the interrupt at once. Needs the feature `alloc`.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::{boxed::Box, vec::Vec};
use core::hint::black_box;

use rustrad::{debug, interrupt};

#[rustrad::entry]
fn main() -> ! {
    interrupt::start(|tick| drop(black_box(Box::new([tick.band(); 10]))));
    debug::mark(1);

    let mut primes: Vec<u8> = Vec::new();
    for number in 2..60 {
        if primes.iter().all(|prime| number % prime != 0) {
            primes.push(number);
        }
    }
    for &prime in &primes {
        debug::write_decimal(prime);
        debug::write_byte(b' ');
    }
    debug::mark(2);

    // Running out is an ordinary error, and whatever is dropped can be had again.
    for _ in 0..2 {
        let mut blocks: Vec<Vec<u8>> = Vec::with_capacity(48);
        let mut block = Vec::new();
        while blocks.len() < 48 && block.try_reserve_exact(1024).is_ok() {
            blocks.push(core::mem::take(&mut block));
        }
        debug::write_decimal(black_box(blocks).len());
        debug::write_str("K ");
    }
    debug::exit(0)
}
