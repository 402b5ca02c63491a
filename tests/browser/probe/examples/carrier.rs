//! Has more packs than the banks hold, and marks the sum of each. With the feature `huge` there are
//! too many for a disc.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use rustrad::debug;
use rustrad::pack::{Contents, Pack, Packs, pack};

const BYTES: usize = 12_000;

#[derive(Contents)]
struct Load<'a>(&'a [u8]);

include!("../../../programs/src/noise.rs");

macro_rules! loads {
    ($($name:ident $seed:literal)*) => {
        [$(pack!($name: Load = Load(&const { noise::<BYTES>($seed) }))),*]
    };
}

#[cfg(not(feature = "huge"))]
static LOADS: [Pack<Load>; 9] = loads!(a 0 b 1 c 2 d 3 e 4 f 5 g 6 h 7 i 8);
#[cfg(feature = "huge")]
static LOADS: [Pack<Load>; 16] =
    loads!(a 0 b 1 c 2 d 3 e 4 f 5 g 6 h 7 i 8 j 9 k 10 l 11 m 12 n 13 o 14 p 15);

#[rustrad::entry]
fn main() -> ! {
    let mut packs = Packs::take();
    for pack in &LOADS {
        let Ok(load) = packs.load(pack) else {
            debug::exit(1)
        };
        debug::mark(load.0.iter().fold(0, |sum, &byte| sum.wrapping_add(byte)));
    }
    debug::exit(0)
}
