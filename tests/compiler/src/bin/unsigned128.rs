//! `u128`, and the still wider integers that LLVM makes of it.

#![no_std]
#![no_main]

use compiler_tests::{integer_operations, pairs};

#[rustrad::entry]
fn main() -> ! {
    integer_operations!(u128);
    pairs!(&[0u128, 9, 1 << 70, u128::MAX / 7, u128::MAX], |a, b|
        upper_half: a.carrying_mul(b, 0).1,
        triangle: (0..a & 0xFF).fold(b, u128::wrapping_add),
    );
    rustrad::debug::exit(0)
}
