//! The 6845 CRTC: the picture's size and place, and where in memory it starts.
//!
//! It counts in characters, which are 2 bytes wide and last 1 NOP. No value harms the program, but
//! a monitor holds the picture only with 64 characters to a line and 312 lines to a frame.
//!
//! ```no_run
//! use rustrad::hw::crtc;
//!
//! // Scrolls the screen left by one character.
//! crtc::set_start(crtc::start_for(0xC002));
//! ```

use crate::rt::interrupt::uninterrupted;
use crate::z80_asm;

/// A register, with the value that the standard screen gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
pub enum Register {
    /// R0: characters in a line, less one (63).
    HorizontalTotal,
    /// R1: characters shown in a line (40).
    HorizontalDisplayed,
    /// R2: the character where HSYNC starts (46). Raising it moves the picture left.
    HorizontalSync,
    /// R3: VSYNC's lines in the high nibble, HSYNC's characters in the low (&8E).
    SyncWidths,
    /// R4: character rows in a frame, less one (38).
    VerticalTotal,
    /// R5: extra lines after the last row (0).
    VerticalAdjust,
    /// R6: rows shown (25).
    VerticalDisplayed,
    /// R7: the row where VSYNC starts (30). Raising it moves the picture up.
    VerticalSync,
    /// R8: interlace and skew (0).
    Interlace,
    /// R9: lines in a row, less one (7).
    MaxRaster,
    /// R12: the high byte of the start (&30). See [`set_start`].
    StartHigh = 12,
    /// R13: the low byte of the start (0).
    StartLow,
}

/// Sets one register.
#[inline]
pub fn write(register: Register, value: u8) {
    uninterrupted(|| write_number(register as u8, value));
}

/// Sets where the picture starts, from the top of the next one. See [`start_for`].
///
/// CRTC types differ in what they do if this changes during the picture's first character row or
/// the line before it; just after VSYNC is safe on all.
#[inline]
pub fn set_start(start: u16) {
    let [low, high] = start.to_le_bytes();
    uninterrupted(|| {
        write_number(Register::StartHigh as u8, high);
        write_number(Register::StartLow as u8, low);
    });
}

/// The start that puts the byte at `address` in the top left corner. The address must be even and
/// in the first 2 KB of its 16 KB; other bits are ignored.
#[inline]
pub const fn start_for(address: u16) -> u16 {
    (address & 0xC000) >> 2 | (address & 0x07FF) >> 1
}

/// Restores the standard screen: 80 bytes by 200 lines, at &C000.
pub fn reset() {
    static STANDARD: [u8; 10] = [63, 40, 46, 0x8E, 38, 0, 25, 30, 0, 7];
    for (number, &value) in (0..).zip(&STANDARD) {
        uninterrupted(|| write_number(number, value));
    }
    set_start(start_for(0xC000));
}

#[inline(always)]
fn write_number(number: u8, value: u8) {
    // SAFETY: the ports select only the CRTC, which only reads memory.
    unsafe {
        z80_asm!(
            "ld b,&BC",
            "out (c),c",
            "inc b",
            "out (c),a",
            in("c") number,
            in("a") value,
            out("b") _,
            options(nomem),
        );
    }
}
