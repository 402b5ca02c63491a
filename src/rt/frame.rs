//! Keeping time with the display, at 50 frames a second.
//!
//! ```no_run
//! use rustrad::frame::{Clock, Rate};
//!
//! rustrad::interrupt::start(|_| {});
//! let mut clock = Clock::new(Rate::Hz50);
//! loop {
//!     clock.wait();
//!     // Move and draw.
//! }
//! ```

use core::sync::atomic::Ordering::Relaxed;

use super::interrupt::{BAND, Band, COUNTS_WRAPS, FRAMES, STATE, State, WRAPS, without_handler};
use super::mask::{disable, enable};
use super::overdue;
use super::vsync::wait_for_vsync;
use crate::{debug, z80_asm};

/// The frames since interrupts were started. It wraps after 22 minutes, so for something that
/// repeats use [`cycle`], and not a remainder of this.
pub fn count() -> u16 {
    without_handler(|| FRAMES.read())
}

/// A count of frames that runs from 0 to `length - 1`, and round again: the place in an animation, say.
/// A constant `length` is fastest, and a power of two then needs no division.
///
/// # Panics
/// If `length` is 0.
#[inline(always)] // So that a constant length folds.
pub fn cycle(length: usize) -> usize {
    if length.is_power_of_two() {
        return usize::from(count()) % length;
    }
    COUNTS_WRAPS.store(true, Relaxed);
    let (wraps, frames) = without_handler(|| (WRAPS.read(), FRAMES.read()));
    remainder(wraps, frames, length as u16).into()
}

/// That of the 32 bits `high` and `low`. For a short length it takes one division of 16 bits.
#[inline(always)] // As above.
fn remainder(high: u16, low: u16, length: u16) -> u16 {
    if length > 256 {
        return ((u32::from(high) << 16 | u32::from(low)) % u32::from(length)) as u16;
    }
    let worth = |bit: u32| ((1 << bit) % u32::from(length)) as u16;
    let add = |sum: u16, byte: u8, bit: u32| match sum.overflowing_add(u16::from(byte) * worth(bit))
    {
        (sum, true) => sum + worth(16),
        (sum, false) => sum,
    };
    let [third, fourth] = high.to_le_bytes();
    add(add(low, third, 16), fourth, 24) % length
}

/// Waits for the next frame's VSYNC, with or without interrupts.
pub fn wait() {
    if STATE.get() == State::On {
        wait_for(Band::Vsync);
    } else {
        overdue::count_frame();
        wait_for_vsync();
    }
}

/// Waits until the handler has next run for `band`.
///
/// # Panics
/// If interrupts are not on.
pub fn wait_for(band: Band) {
    Clock::new(Rate::Hz50).at(band).wait();
}

/// How often a game's loop runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
pub enum Rate {
    /// Every frame: 19,968 NOPs a pass.
    Hz50 = 1,
    /// Every other frame: 39,936 NOPs a pass.
    Hz25 = 2,
}

/// Locks a loop to the display, and tells the harness of each pass that misses its frame.
#[derive(Clone, Debug)]
pub struct Clock {
    rate: Rate,
    band: Band,
    /// The frame in which the next pass should start, once there has been one.
    due: Option<u16>,
}

impl Clock {
    /// A clock whose passes start at VSYNC.
    pub const fn new(rate: Rate) -> Self {
        Self {
            rate,
            band: Band::Vsync,
            due: None,
        }
    }

    /// Starts each pass at `band` instead, to choose where the beam is while the game draws.
    #[must_use]
    pub const fn at(mut self, band: Band) -> Self {
        self.band = band;
        self
    }

    /// Forgets the last pass, so that the time since, loading a level say, does not count as late.
    pub fn restart(&mut self) {
        self.due = None;
    }

    /// Waits for the start of the next pass. Returns false if that moment had already gone; the
    /// pass then starts in the next frame, and those after it keep step with that one.
    ///
    /// # Panics
    /// If interrupts are not on.
    #[inline(never)] // LLVM would copy assembly of any size.
    pub fn wait(&mut self) -> bool {
        assert!(
            STATE.get() == State::On,
            "a clock needs `interrupt::start` first"
        );
        let soonest = next_frame_to_reach(self.band);
        let due = self.due.unwrap_or(soonest);
        let on_time = due.wrapping_sub(soonest) < self.rate as u16;
        let start = if on_time { due } else { soonest };
        sleep_until(start as u8, self.band);
        if !on_time {
            debug::port::late(self.rate as u8);
        }
        self.due = Some(start.wrapping_add(self.rate as u16));
        on_time
    }
}

/// The first frame whose `band` is still to come. Interrupts must be on.
fn next_frame_to_reach(band: Band) -> u16 {
    disable();
    let (frame, last) = (FRAMES.read(), BAND.read());
    // SAFETY: interrupts were on.
    unsafe { enable() };
    if last < band {
        frame
    } else {
        frame.wrapping_add(1)
    }
}

/// Sleeps until the handler has run for `band` of the frame whose count ends in `frame`. Interrupts must
/// be on. They are held off for no longer than it takes to look, since that makes splits late.
fn sleep_until(frame: u8, band: Band) {
    // SAFETY: it only reads. No interrupt is taken between `ei` and `halt`, so none is slept through.
    unsafe {
        z80_asm!(
            ";banks offscreen no-stores", "look: di",
            "      ld a,({band})",
            "      cp c",
            "      ld a,({frames})",
            "      sbc a,b",
            "      jp p,done",
            "      ei",
            "      halt",
            "      jr look",
            "done: ei",
            in("b") frame,
            in("c") band as u8,
            out("a") _,
            band = sym BAND,
            frames = sym FRAMES,
        );
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_remainder_is_what_wider_numbers_give() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in (1..300).chain([1000, u16::MAX]) {
            let some = (0..200).map(|_| random.u32(..));
            for count in some.chain([0, 0xFFFF, 0x1_0000, 0xFF_FFFF, u32::MAX]) {
                let remainder = super::remainder((count >> 16) as u16, count as u16, length);
                assert_eq!(u32::from(remainder), count % u32::from(length));
            }
        }
    }
}
