//! `f32`.

#![no_std]
#![no_main]

use compiler_tests::{float_operations, pairs};

#[rustrad::entry]
fn main() -> ! {
    let samples = float_operations!(f32, f64);
    pairs!(samples, |a, b|
        rem: Some(a % b).filter(|it| !it.is_nan()).map(f32::to_bits),
        to_wide: (a as i64, b as u128),
        from_wide: (i64::from(a.to_bits().cast_signed()) << 20) as f32 as i64,
    );
    rustrad::debug::exit(0)
}
