//! The CRTC's part in scrolling, which is done from the interrupt.
//!
//! With a panel, each 312 lines are two CRTC frames: the playfield's, and the panel's, which holds
//! VSYNC. Eight extra lines are shared between their ends. Moving some from after the playfield to
//! before it moves the playfield down, and leaves the panel and VSYNC where they were. VSYNC stays
//! at line 240, so the interrupts keep their lines too.

use crate::gfx::screen::SECOND_BANK;
use crate::hw::crtc::{self, Register};
use crate::interrupt::{Band, Shared, Tick};
use crate::rt::Volatile;

/// The rows of both frames, without the extra lines; and those before VSYNC.
const ROWS: u8 = 38;
const ROWS_TO_VSYNC: u8 = 29;
/// A row that the counter never reaches.
const NEVER: u8 = 127;

/// What the next picture should show.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub start: u16,
    /// How far to move the playfield down: 0 to 7.
    pub lines_down: u8,
    /// The rows of the playfield's frame, or 0 for a screen that is not split.
    pub rows: u8,
    pub panel_rows: u8,
}

pub(super) static REQUEST: Shared<Option<Request>> = Shared::new(None);

/// The request that this picture follows. Only the interrupt writes these.
static SPLIT_ROWS: Volatile<u8> = Volatile::new(0);
static PANEL_ROWS: Volatile<u8> = Volatile::new(0);
static LINES_DOWN: Volatile<u8> = Volatile::new(0);
/// The split has ended, but the CRTC does not have the standard frame back yet.
static REJOINING: Volatile<bool> = Volatile::new(false);

pub(super) fn is_split() -> bool {
    SPLIT_ROWS.read() != 0 || REJOINING.read()
}

/// Drives the CRTC for a [`Scroller`](super::Scroller). A program that has one must call this from
/// its interrupt handler.
#[inline]
pub fn tick(tick: Tick) {
    match tick.band() {
        Band::Vsync => after_vsync(),
        Band::Line34 => near_top(),
        Band::Line138 => near_bottom(),
        _ => {}
    }
}

/// In the panel's frame, if there is one: gives it its length, and prepares the playfield's.
fn after_vsync() {
    let old_rows = SPLIT_ROWS.read();
    if old_rows != 0 {
        write(Register::VerticalTotal, ROWS - 1 - old_rows);
    }
    let Some(request) = REQUEST.get() else {
        if old_rows != 0 {
            write(Register::VerticalAdjust, 0);
            write(Register::VerticalDisplayed, 25);
            write(Register::VerticalSync, 30);
            SPLIT_ROWS.write(0);
            REJOINING.write(true);
        }
        return;
    };
    crtc::set_start(request.start);
    if request.rows != 0 {
        write(Register::VerticalAdjust, request.lines_down);
        write(Register::VerticalDisplayed, request.rows);
        write(Register::VerticalSync, NEVER);
        SPLIT_ROWS.write(request.rows);
        PANEL_ROWS.write(request.panel_rows);
        LINES_DOWN.write(request.lines_down);
    }
}

/// In the playfield's frame, before its counter reaches the length of the panel's.
fn near_top() {
    let rows = SPLIT_ROWS.read();
    if rows != 0 {
        write(Register::VerticalTotal, rows - 1);
        write(Register::VerticalAdjust, 8 - LINES_DOWN.read());
        crtc::set_start(crtc::start_for(SECOND_BANK));
    } else if REJOINING.read() {
        write(Register::VerticalTotal, ROWS);
        REJOINING.write(false);
    }
}

/// In the playfield's frame, once its counter has passed the rows that the panel's must stop at.
fn near_bottom() {
    let rows = SPLIT_ROWS.read();
    if rows != 0 {
        write(Register::VerticalDisplayed, PANEL_ROWS.read());
        write(Register::VerticalSync, ROWS_TO_VSYNC - rows);
    }
}

#[inline(never)]
fn write(register: Register, value: u8) {
    crtc::write(register, value);
}
