//! Changing the picture's size and place, on a screen that is not split.
//!
//! The CRTC compares its counters with its registers for equality. So a register that is lowered past the
//! beam is missed, and the picture has no end or no sync; one that is raised past it is met twice.

use super::raster::{NEVER, write};
use crate::hw::crtc::{Register, written};
use crate::interrupt::{self, Band};
use crate::{frame, z80_asm};

/// The R7 that puts so many rows in the middle of the monitor.
pub const fn centring_sync(rows: u8) -> u8 {
    (rows + 36) / 2
}

/// Sets the size. If that changes, or VSYNC is to move to row `sync`, it first waits for the flyback.
pub fn set(characters: u8, rows: u8, sync: u8) {
    // A type 2 CRTC loses VSYNC if HSYNC, which lasts 14, reaches the end of the line.
    let line_sync = (26 + characters / 2).min(49);
    if written(Register::HorizontalDisplayed) != characters
        || written(Register::VerticalDisplayed) != rows
        || written(Register::VerticalSync) != sync
    {
        frame::wait();
    }
    write(Register::HorizontalDisplayed, characters);
    write(Register::HorizontalSync, line_sync);
    write(Register::VerticalDisplayed, rows);
}

/// Moves VSYNC to a row from 18 to 33. Call it straight after [`set`].
///
/// This frame gains the rows that the next loses before its VSYNC, or the other way round. So that
/// comes after 312 lines as ever, and neither the monitor nor the interrupts lose step.
pub fn move_sync(row: u8) {
    let (old, last_row) = (
        written(Register::VerticalSync),
        written(Register::VerticalTotal),
    );
    if old == row {
        return;
    }
    write(Register::VerticalSync, NEVER);
    let passing_last_row = last_row.wrapping_add(old).wrapping_sub(row);
    write(Register::VerticalTotal, passing_last_row);
    wait_for_next_frame();
    write(Register::VerticalTotal, last_row);
    write(Register::VerticalSync, row);
}

/// From VSYNC, waits for about 200 lines. The next frame has then begun, and has reached neither its
/// new VSYNC nor the last frame's length.
fn wait_for_next_frame() {
    const ROUNDS: u16 = 190 * 64 / 7;
    if interrupt::last_band().is_some() {
        return frame::wait_for(Band::Line138);
    }
    // SAFETY: it only counts, at 7 NOPs a round.
    unsafe {
        z80_asm!(
            "round: dec bc",
            "       ld a,b",
            "       or c",
            "       jr nz,round",
            inout("bc") ROUNDS => _,
            out("a") _,
            options(nomem),
        );
    }
}
