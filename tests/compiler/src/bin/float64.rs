//! `f64`.

#![no_std]
#![no_main]

use compiler_tests::{float_operations, pairs};

#[rustrad::entry]
fn main() -> ! {
    let samples = float_operations!(f64, f32);
    pairs!(samples, |a, b|
        to_wide: (a as i64, b as u64),
        from_wide: (a.to_bits() as f64).to_bits(),
    );
    rustrad::debug::exit(0)
}
