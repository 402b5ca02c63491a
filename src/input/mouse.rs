//! The AMX mouse, which pulses the first joystick's direction lines once for each step.

use super::matrix;
use crate::interrupt::{Band, Tick, without_handler};
use crate::rt::Volatile;
use crate::z80_asm;

const UP: u8 = 0x01;
const DOWN: u8 = 0x02;
const LEFT: u8 = 0x04;
const RIGHT: u8 = 0x08;

/// The lines that have been low at any time in this frame.
static SEEN: Volatile<u8> = Volatile::new(0);
static STEPS_RIGHT: Volatile<i8> = Volatile::new(0);
static STEPS_DOWN: Volatile<i8> = Volatile::new(0);

/// Use this in the handler instead of [`scan`](super::scan) to read an AMX mouse as well. It looks
/// at the joystick port in all six interrupts, since the mouse keeps no count of its own.
///
/// The mouse then works [`Controls::JOYSTICK`](super::Controls::JOYSTICK): a direction is held in
/// each frame in which it moved that way, and its left button is fire. A joystick works as before.
#[inline(always)] // A call would have every interrupt save its registers.
pub fn scan_with_mouse(tick: Tick) {
    let levels: u8;
    // SAFETY: a `Tick` shows that interrupts are off, and the PPI is left as it was found.
    unsafe {
        z80_asm!(
            include_str!("../../asm/keyboard_open.asm"),
            "ld c,&49",
            "out (c),c",
            "ld b,&F4",
            "in e,(c)",
            "ld b,&F6",
            "out (c),a",
            "ld bc,&F782",
            "out (c),c",
            out("e") levels,
            out("a") _, out("bc") _,
            options(nomem),
        );
    }
    let low = !levels;
    if low != 0 {
        SEEN.write(SEEN.read() | low);
        count(&STEPS_RIGHT, low, LEFT, RIGHT);
        count(&STEPS_DOWN, low, UP, DOWN);
    }
    if tick.band() == Band::Line190 {
        matrix::scan_with_joystick_row(tick, !SEEN.read());
        SEEN.write(0);
    }
}

fn count(steps: &Volatile<i8>, low: u8, less: u8, more: u8) {
    if low & less != 0 {
        steps.write(steps.read().saturating_sub(1));
    }
    if low & more != 0 {
        steps.write(steps.read().saturating_add(1));
    }
}

/// The steps that the mouse has made to the right and down since the last call, for a pointer.
/// There are at most six a frame; they stop adding up at the ends of an `i8`.
pub fn take_mouse_steps() -> (i8, i8) {
    without_handler(|| {
        let steps = (STEPS_RIGHT.read(), STEPS_DOWN.read());
        STEPS_RIGHT.write(0);
        STEPS_DOWN.write(0);
        steps
    })
}
