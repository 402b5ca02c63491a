//! Integers of 8, 16 and 32 bits.

#![no_std]
#![no_main]

use compiler_tests::{integer_operations, pairs};

#[rustrad::entry]
fn main() -> ! {
    integer_operations!(u8, i8, u16, i16, u32, i32);
    pairs!(&[0i32, 1, -2, 10, 46341, i32::MIN, i32::MAX], |a, b|
        saturating_mul: (a as i16).saturating_mul(b as i16),
        euclid: (a.checked_div_euclid(b), a.checked_rem_euclid(b)),
        power: a.checked_pow(b as u32 & 7),
        roots: (a.checked_isqrt(), (b as u16).isqrt()),
        logarithms: (a.checked_ilog10(), b.checked_ilog2()),
        midpoint: a.midpoint(b),
        signs: (a.signum(), b.wrapping_abs(), b.saturating_neg()),
        powers_of_two: (a as u16).checked_next_power_of_two(),
        three_bytes: [a as u8, b as u8, (a >> 8) as u8].map(|byte| byte ^ 0x5A),
    );
    rustrad::debug::exit(0)
}
