//! Constants of any size, no two alike.

#![allow(dead_code, unused_macros, reason = "each program uses some")]

include!("../../../../programs/src/noise.rs");

pub const fn letters<const N: usize>(seed: u16) -> [u8; N] {
    let (mut bytes, mut at) = (noise::<N>(seed), 0);
    while at < N {
        bytes[at] = b'a' + bytes[at] % 26;
        at += 1;
    }
    bytes
}

/// A `&'static str` of so many letters.
macro_rules! text {
    ($seed:expr, $length:literal) => {
        const {
            match core::str::from_utf8(&const { crate::noise::letters::<$length>($seed) }) {
                Ok(text) => text,
                Err(_) => panic!(),
            }
        }
    };
}
