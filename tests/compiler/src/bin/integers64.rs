//! Integers of 64 bits.

#![no_std]
#![no_main]

use compiler_tests::{integer_operations, pairs};

#[rustrad::entry]
fn main() -> ! {
    integer_operations!(u64, i64);
    pairs!(&[0u64, 3, 1 << 40, u64::MAX], |a, b|
        whole_product: u128::from(a) * u128::from(b),
        logarithm: a.checked_ilog10(),
        duration: core::time::Duration::from_micros(a).checked_div(b as u32),
    );
    rustrad::debug::exit(0)
}
