//! The Gate Array: the screen's mode and its colours.
//!
//! ```no_run
//! use rustrad::hw::{Colour, gate_array};
//!
//! gate_array::set_palette(&[Colour::Black, Colour::BrightYellow]);
//! gate_array::set_border(Colour::Black);
//! ```

use core::sync::atomic::{AtomicBool, AtomicU8, Ordering};

use super::Colour;
use crate::rt::interrupt::{is_on_and_awaited, uninterrupted};
use crate::z80_asm;

pub(crate) const BORDER: u8 = 0x10;
const PEN_BITS: u8 = 0x0F;
/// The command that sets the mode, with both ROMs off.
pub(crate) const MODE_COMMAND: u8 = 0x8C;

/// The palette is a fade's, and so are the colours that splits show.
pub(crate) static IS_FADED: AtomicBool = AtomicBool::new(false);

/// The last such command. In a program that never reads it, the optimiser leaves it out.
static LAST_MODE_COMMAND: AtomicU8 = AtomicU8::new(MODE_COMMAND | Mode::One as u8);

/// How the screen's bytes become pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Mode {
    /// 160 x 200 pixels in 16 pens.
    Zero,
    /// 320 x 200 pixels in 4 pens.
    One,
    /// 640 x 200 pixels in 2 pens.
    Two,
}

/// Changes the mode, from the next line on.
pub fn set_mode(mode: Mode) {
    LAST_MODE_COMMAND.store(MODE_COMMAND | mode as u8, Ordering::Relaxed);
    // SAFETY: the command leaves the ROMs off, so memory stays as it is.
    unsafe {
        z80_asm!(
            "ld b,&7F",
            "out (c),c",
            in("c") MODE_COMMAND | mode as u8,
            out("b") _,
            options(nomem),
        );
    }
}

/// What [`set_mode`] last sent. A ROM cannot be switched without sending a mode too.
pub(crate) fn mode_command() -> u8 {
    LAST_MODE_COMMAND.load(Ordering::Relaxed)
}

/// Gives a pen a colour, at once. Only the low four bits of `pen` count.
pub fn set_pen(pen: u8, colour: Colour) {
    set_ink(pen & PEN_BITS, colour);
}

/// Gives the border a colour, at once.
pub fn set_border(colour: Colour) {
    set_ink(BORDER, colour);
}

/// Gives pens 0, 1 and so on these colours. Any after the sixteenth are ignored.
pub fn set_palette(colours: &[Colour]) {
    IS_FADED.store(false, Ordering::Relaxed);
    set_pens(colours);
}

/// [`set_palette`] for a step of a fade.
#[inline]
pub(crate) fn set_pens(colours: &[Colour]) {
    for (pen, &colour) in (0..=PEN_BITS).zip(colours) {
        set_ink(pen, colour);
    }
}

/// Gives the pens from `first` up these colours, at 15 NOPs each.
///
/// # Safety
/// Interrupts must be off, and the pens end at 15 or before.
pub(crate) unsafe fn set_pens_in_interrupt(first: u8, colours: &[Colour]) {
    if colours.len() as u8 == 0 {
        return;
    }
    // SAFETY: a pen is at most 15 and a colour is &40 to &5F, so neither is a memory command.
    unsafe {
        z80_asm!(
            ";banks offscreen shallow no-calls no-stores", "ld b,&7F",
            ".Lpen:",
            "out (c),c",
            "inc b",
            "outi",
            "inc c",
            "dec a",
            "jr nz,.Lpen",
            inout("hl") colours.as_ptr() => _,
            inout("c") first => _,
            inout("a") colours.len() as u8 => _,
            out("b") _,
        );
    }
}

fn set_ink(ink: u8, colour: Colour) {
    if is_on_and_awaited() {
        // SAFETY: as below, and interrupts were on. `ei` takes effect after the last write.
        return unsafe {
            z80_asm!(
                "ld b,&7F",
                "di",
                "out (c),c",
                "ei",
                "out (c),a",
                in("c") ink,
                in("a") colour as u8,
                out("b") _,
                options(nomem),
            );
        };
    }
    // SAFETY: `ink` is at most &10 and a colour is &40 to &5F, so neither is a memory command.
    uninterrupted(|| unsafe {
        z80_asm!(
            "ld b,&7F",
            "out (c),c",
            "out (c),a",
            in("c") ink,
            in("a") colour as u8,
            out("b") _,
            options(nomem),
        );
    });
}
