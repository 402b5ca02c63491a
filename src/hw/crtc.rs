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

use core::cell::UnsafeCell;

use crate::rt::Volatile;
use crate::rt::interrupt::{is_on_and_awaited, is_top_awaited, uninterrupted, without_handler};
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

/// R0 to R9 of the standard screen.
const STANDARD: [u8; 10] = [63, 40, 46, 0x8E, 38, 0, 25, 30, 0, 7];

/// The chip cannot be read, so this has what was last written to it.
///
/// It is not volatile, so that in a program that never reads it the optimiser drops every write.
struct Written(UnsafeCell<[u8; 10]>);

// SAFETY: there is one CPU, each access is to a single byte, and no reference to one exists. The
// host never writes it, since the port access before each write panics there.
unsafe impl Sync for Written {}

static WRITTEN: Written = Written(UnsafeCell::new(STANDARD));

/// What the main program leaves for splits that wait from line 294 to write first. It cannot itself
/// make several writes before the picture starts without holding that interrupt off.
// `line_splits.asm` knows the order of the fields.
#[repr(C)]
pub(crate) struct Handover {
    /// Bit 0 for the start, and bit 1 for the top line too. The handler clears it at VSYNC.
    jobs: Volatile<u8>,
    high: Volatile<u8>,
    low: Volatile<u8>,
    top: Volatile<u8>,
}

pub(crate) static HANDOVER: Handover = Handover {
    jobs: Volatile::new(0),
    high: Volatile::new(0),
    low: Volatile::new(0),
    top: Volatile::new(0),
};

impl Handover {
    /// `top` is the line of its row that a playfield over a panel starts at. The handler must be held.
    pub fn give(&self, start: u16, top: Option<u8>) {
        let [low, high] = start.to_le_bytes();
        self.take_back();
        self.high.write(high);
        self.low.write(low);
        self.top.write(top.unwrap_or(0));
        self.jobs.write(if top.is_some() { 0b11 } else { 0b01 });
    }

    fn take_back(&self) {
        self.jobs.write(0);
    }
}

/// Sets one register.
pub fn write(register: Register, value: u8) {
    write_and_note(register as u8, value);
}

/// Sets where the picture starts, from the top of the next one. See [`start_for`].
///
/// CRTC types differ in what they do if this changes during the picture's first character row or
/// the line before it; just after VSYNC is safe on all.
pub fn set_start(start: u16) {
    offer_start(start);
    set_offered_start(start);
}

/// The first half of [`set_start`]. Without it, a wait for a split between the two registers could show a picture
/// with only one of them.
pub(crate) fn offer_start(start: u16) {
    if is_top_awaited() {
        without_handler(|| HANDOVER.give(start, None));
    }
}

/// The second half.
pub(crate) fn set_offered_start(start: u16) {
    if is_on_and_awaited() {
        // A split may come after a register is chosen, and choose the cursor's, which is not wired.
        // It cannot spoil both tries.
        without_handler(|| (0..2u8).for_each(|_| set_start_in_interrupt(start)));
    } else {
        uninterrupted(|| set_start_in_interrupt(start));
    }
    if is_top_awaited() {
        HANDOVER.take_back();
    }
}

/// As [`set_start`], for code that the interrupt cannot break into.
pub(crate) fn set_start_in_interrupt(start: u16) {
    let [low, high] = start.to_le_bytes();
    write_number(Register::StartHigh as u8, high);
    write_number(Register::StartLow as u8, low);
}

/// The start that puts the byte at `address` in the top left corner. The address must be even and
/// in the first 2 KB of its 16 KB; other bits are ignored.
pub const fn start_for(address: u16) -> u16 {
    (address & 0xC000) >> 2 | (address & 0x07FF) >> 1
}

/// Restores the standard screen: 80 bytes by 200 lines, at &C000.
pub fn reset() {
    for (number, &value) in (0..).zip(&STANDARD) {
        write_and_note(number, value);
    }
    set_start(start_for(0xC000));
}

/// Whether the present frame is only a part of the picture: it is short, or has no VSYNC.
pub(super) fn is_split() -> bool {
    let last_row = written(Register::VerticalTotal);
    last_row < FrameLength::whole().last_row || last_row < written(Register::VerticalSync)
}

/// R4 and R5.
#[derive(Clone, Copy)]
pub(super) struct FrameLength {
    last_row: u8,
    extra_lines: u8,
}

impl FrameLength {
    pub fn now() -> Self {
        Self {
            last_row: written(Register::VerticalTotal),
            extra_lines: written(Register::VerticalAdjust),
        }
    }

    /// 312 lines. R5 is 0 only if it is so in this frame, since type 1 can mind it leaving 0, now or
    /// when this frame is put back.
    pub fn stretched(self) -> Self {
        let whole = Self::whole();
        if self.extra_lines == 0 && whole.extra_lines > written(Register::MaxRaster) {
            return Self {
                last_row: whole.last_row.wrapping_add(1),
                extra_lines: 0,
            };
        }
        whole
    }

    /// 312 lines, in rows of the present height, of which R5 counts the last.
    fn whole() -> Self {
        let height = u16::from(written(Register::MaxRaster)) + 1;
        let (mut last_row, mut left) = (0u8, 312 - height);
        while left > height {
            (last_row, left) = (last_row.wrapping_add(1), left - height);
        }
        Self {
            last_row,
            extra_lines: left as u8,
        }
    }

    pub fn set(self) {
        write(Register::VerticalTotal, self.last_row);
        write(Register::VerticalAdjust, self.extra_lines);
    }
}

/// What one of R0 to R9 was last set to.
#[inline(always)]
pub(crate) fn written(register: Register) -> u8 {
    // SAFETY: see `Written`.
    unsafe { (*WRITTEN.0.get())[register as usize] }
}

fn write_and_note(number: u8, value: u8) {
    if is_on_and_awaited() {
        // SAFETY: as in `write_number`, and interrupts were on. `ei` takes effect after the last write.
        unsafe {
            z80_asm!(
                "ld b,&BC",
                "di",
                "out (c),c",
                "inc b",
                "ei",
                "out (c),a",
                in("c") number,
                in("a") value,
                out("b") _,
                options(nomem),
            );
        }
    } else {
        uninterrupted(|| write_number(number, value));
    }
    note(number, value);
}

/// As [`write`], for code that the interrupt cannot break into. It takes half the time.
#[inline(always)] // With a constant register it takes 16 NOPs, and as a call 40.
pub(crate) fn write_in_interrupt(register: Register, value: u8) {
    write_number(register as u8, value);
    note(register as u8, value);
}

#[inline(always)] // As above.
fn note(number: u8, value: u8) {
    if usize::from(number) < STANDARD.len() {
        // SAFETY: see `Written`.
        unsafe { (*WRITTEN.0.get())[usize::from(number)] = value };
    }
}

#[inline(always)] // As above.
fn write_number(number: u8, value: u8) {
    // SAFETY: the ports select only the CRTC, which only reads memory.
    unsafe {
        z80_asm!(
            "out (c),c",
            "inc b",
            "out (c),a",
            inout("bc") u16::from_le_bytes([number, 0xBC]) => _,
            in("a") value,
            options(nomem),
        );
    }
}
