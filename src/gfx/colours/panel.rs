//! What a view with a panel must write to the CRTC in each picture.
//!
//! Splits on any line can keep the handler from running until it is too late for that, so they make the
//! same writes as they wait. In a program with none, the optimiser leaves this module out.

use core::sync::atomic::AtomicU8;
use core::sync::atomic::Ordering::Relaxed;

use crate::hw::crtc::Register;
use crate::rt::Volatile;

/// The CRTC's cursor is not wired, so a write to its address changes nothing.
const CURSOR: u8 = 14;

/// Registers with their values: four for the top of the picture, and four for its bottom.
#[repr(C, align(16))]
pub struct Writes([[AtomicU8; 2]; 8]);

pub static WRITES: Writes = Writes([const { [AtomicU8::new(CURSOR), AtomicU8::new(0)] }; 8]);

/// The line of its row that this picture's playfield starts at.
pub static SPLIT_TOP: Volatile<u8> = Volatile::new(0);

/// The one value that changes from picture to picture: R5, which is 1 more than that line.
pub const EXTRA_LINES: &AtomicU8 = &WRITES.0[1][1];

pub const NO_WRITES: u8 = 0;
/// In their place, whatever the main program has left in the [`Handover`](crate::hw::crtc::Handover).
pub const HANDED_OVER: u8 = 0x80;

/// 1 more than the offset of the writes that may be made on a line, or [`NO_WRITES`].
pub const fn writes_on(line: i32) -> u8 {
    match line {
        16..86 => 1,
        138..=224 => 1 + size_of::<Writes>() as u8 / 2,
        _ => NO_WRITES,
    }
}

/// Takes the playfield's top line for the next picture.
pub fn share_top(top: u8) {
    SPLIT_TOP.write(top);
    EXTRA_LINES.store(1 + top, Relaxed);
}

/// Takes, as a split begins, the four writes that are due at line 34 and the two at line 138; `None`
/// once the panel is gone.
#[inline(always)]
pub fn share_crtc_writes(writes: Option<[(Register, u8); 6]>) {
    // Each index is a constant, so that nothing is left of a store that nobody reads.
    macro_rules! store {
        ($($index:literal)*) => {$(
            let (number, value) = match writes {
                Some(writes) => (writes[$index].0 as u8, writes[$index].1),
                None => (CURSOR, 0),
            };
            WRITES.0[$index][0].store(number, Relaxed);
            WRITES.0[$index][1].store(value, Relaxed);
        )*};
    }
    store!(0 1 2 3 4 5);
}
