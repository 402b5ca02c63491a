//! Talks to the harness: text, a timed span and an exit code.
//!
//! `cargo cpc run --example hello --headless`

#![no_std]
#![no_main]

use rustrad::debug;

#[rustrad::entry]
fn main() -> ! {
    debug::mark(1);
    let sum: u16 = (1..=core::hint::black_box(100)).sum();
    debug::mark(2);
    debug::write_str("1 + 2 + .. + 100 = ");
    debug::write_decimal(sum);
    debug::write_byte(b'\n');
    debug::exit(0)
}
