//! What the graphics benchmarks draw: the pictures that CPCtelera's times were measured on.

#![no_std]

use rustrad::gfx::CLEAR;

/// An ellipse that fills `width` pixels by `N / width` lines, in diagonal bands of pens 1 to 4.
pub const fn ellipse<const N: usize>(width: usize) -> [u8; N] {
    let (p, h) = (width as i64, (N / width) as i64);
    let mut pens = [CLEAR; N];
    let mut at = 0;
    while at < N {
        let (x, y) = (at as i64 % p, at as i64 / p);
        if ((2 * x + 1 - p) * h).pow(2) + ((2 * y + 1 - h) * p).pow(2) <= (p * h).pow(2) {
            pens[at] = 1 + ((x / 3 + y / 2) % 4) as u8;
        }
        at += 1;
    }
    pens
}

/// The ellipse as a picture, from its width in bytes of mode 0 and its height.
#[macro_export]
macro_rules! shape {
    ($bytes:literal, $lines:literal) => {
        rustrad::gfx::Picture::new(
            2 * $bytes,
            $lines,
            &$crate::ellipse::<{ 2 * $bytes * $lines }>(2 * $bytes),
        )
    };
}

/// `N` numbers below `limit`, after the first `skip`, from v = (75v + 74) mod 65537 and v = 1.
pub const fn numbers<const N: usize>(skip: usize, limit: u32) -> [u8; N] {
    let mut numbers = [0; N];
    let (mut v, mut at) = (1, 0);
    while at < skip + N {
        v = (75 * v + 74) % 65537;
        if at >= skip {
            numbers[at - skip] = (v % limit) as u8;
        }
        at += 1;
    }
    numbers
}

/// The pens of the test screen's 16 tiles of 8 by 8 pixels, one under another.
pub const TILE_PENS: [u8; 1024] = numbers(0, 4);
