//! Where the picture starts, and the split for a panel, which is kept up from the interrupt.
//!
//! With a panel, each 312 lines are two CRTC frames: the playfield's, and the panel's, which holds
//! VSYNC. Eight extra lines are shared between their ends. Moving some from after the playfield to
//! before it moves the playfield down, and leaves the panel and VSYNC where they were. VSYNC stays
//! at line 240, so the interrupts keep their lines too.
//!
//! The playfield's frame shows its memory down to the panel, nine lines more than the playfield.
//!
//! R5, which counts the extra lines, must never be 0 in the playfield: if it leaves 0 on a line's last
//! character, a type 1 CRTC takes the start anew on every line, and shows the panel there. So the
//! panel's last row is made of extra lines too. R5 leaves 0 only as the split begins, after VSYNC.
//!
//! The interrupt's work is kept out of line, so that a program with several handlers has it once. What decides
//! on that work is atomic and not volatile, so a program that never asks for it is spared the code.

use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU8};

use crate::gfx::colours::{self, SPLIT_TOP};
use crate::gfx::global::Global;
use crate::hw::crtc::{self, Register};
use crate::interrupt::{self, Band, Tick};
use crate::rt::{Volatile, overdue};
use crate::{frame, z80_asm};

/// R4 and R7 of the standard frame, from which a split starts.
const STANDARD_LAST_ROW: u8 = 38;
pub const STANDARD_SYNC: u8 = 30;
/// The rows of both frames, without the 16 extra lines; and those before VSYNC.
const ROWS: u8 = 37;
const ROWS_TO_VSYNC: u8 = 29;
/// A row that the counter never reaches.
pub const NEVER: u8 = 127;

// What the next picture should show.
static START: Volatile<u16> = Volatile::new(0);
static TOP: Volatile<u8> = Volatile::new(0);
/// The rows of the playfield's frame, or 0 for a screen that is not split.
static WANTED_ROWS: AtomicU8 = AtomicU8::new(0);
static PANEL_ROWS: Volatile<u8> = Volatile::new(0);
/// The panel's origin, as the CRTC takes it.
static PANEL_START: Volatile<u16> = Volatile::new(0);
/// The screen is not split, and `START` is left for the interrupt to set.
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);

// What this picture shows.
static SPLIT_ROWS: AtomicU8 = AtomicU8::new(0);
/// The split has ended, but the CRTC does not have the standard frame back yet.
static REJOINING: AtomicBool = AtomicBool::new(false);

static HAS_TICKED: AtomicBool = AtomicBool::new(false);
static HAS_HAD_A_PANEL: AtomicBool = AtomicBool::new(false);

/// Whether the view that has the screen has asked for a split.
static IS_SPLIT: Global<bool> = Global::new(false);

/// The panel's first byte, which the linker script gives.
pub fn panel_origin() -> u16 {
    let origin;
    // SAFETY: it only loads a number.
    unsafe { z80_asm!("ld hl,__panel", out("hl") origin, options(pure, nomem)) };
    origin
}

/// Splits the standard frame, from the next VSYNC.
pub fn split(start: u16, rows: u8, panel_rows: u8) {
    START.write(start);
    TOP.write(0);
    IS_SPLIT.set(true);
    HAS_HAD_A_PANEL.store(true, Relaxed);
    overdue::start_waiting();
    PANEL_ROWS.write(panel_rows);
    PANEL_START.write(crtc::start_for(panel_origin()));
    WANTED_ROWS.store(rows + 1, Relaxed);
}

/// Ends a split, which takes up to two frames.
pub fn join() {
    if !IS_SPLIT.get() {
        return;
    }
    IS_SPLIT.set(false);
    overdue::stop_waiting();
    WANTED_ROWS.store(0, Relaxed);
    for _ in 0..3u8 {
        if SPLIT_ROWS.load(Relaxed) == 0 && !REJOINING.load(Relaxed) {
            return;
        }
        if interrupt::last_band().is_some() {
            frame::wait();
        }
    }
    // The handler no longer calls `tick`, so the picture is lost already.
    SPLIT_ROWS.store(0, Relaxed);
    REJOINING.store(false, Relaxed);
    write(Register::VerticalTotal, STANDARD_LAST_ROW);
    write(Register::VerticalAdjust, 0);
    write(Register::VerticalSync, STANDARD_SYNC);
}

/// Starts the next picture at `start`, and at line `top` of that row if the screen is split. With
/// `after_vsync`, that is the picture after the next VSYNC, provided that the handler calls `tick`.
pub fn show(start: u16, top: u8, after_vsync: bool) {
    // This comes before the look at the band, since a wait for a split may follow that at any moment.
    if interrupt::is_top_awaited() && !IS_SPLIT.get() && !(after_vsync && HAS_TICKED.load(Relaxed))
    {
        crtc::offer_start(start);
    }
    // CRTC types disagree on a start that changes near the top of the picture.
    let is_near_top = interrupt::band() == Band::Line294;
    if IS_SPLIT.get()
        || ((after_vsync || is_near_top)
            && HAS_TICKED.load(Relaxed)
            && interrupt::last_band().is_some())
    {
        return leave_to_tick(start, top, after_vsync);
    }
    IS_DEFERRED.store(false, Relaxed);
    HAS_TICKED.store(false, Relaxed);
    if is_near_top {
        interrupt::leave_band(Band::Line294);
    }
    crtc::set_offered_start(start);
}

fn leave_to_tick(start: u16, top: u8, after_vsync: bool) {
    interrupt::ports_without_handler(|| {
        START.write(start);
        TOP.write(top);
    });
    IS_DEFERRED.store(!IS_SPLIT.get(), Relaxed);
    HAS_TICKED.store(false, Relaxed);
    if !after_vsync && interrupt::last_band() == Some(Band::Vsync) {
        overtake_tick();
    }
}

/// The interrupt has just prepared the next picture, but there is still time to change it.
fn overtake_tick() {
    let is_in_time = || interrupt::band() == Band::Vsync && SPLIT_ROWS.load(Relaxed) != 0;
    if interrupt::is_top_awaited() {
        // The wait for those splits could put the rest of these writes into the playfield's frame.
        return interrupt::without_handler(|| {
            if is_in_time() {
                crtc::HANDOVER.give(START.read(), Some(TOP.read()));
            }
        });
    }
    interrupt::free(|| {
        if is_in_time() {
            place_playfield();
        }
    });
}

/// Drives the CRTC for a view with a panel. A program that has one must call this from its interrupt
/// handler. Without a panel it is optional, and saves `flip` a wait near the top of the picture.
pub fn tick(tick: Tick) {
    match tick.band() {
        Band::Vsync => after_vsync(),
        Band::Line34 => near_top(),
        Band::Line138 => near_bottom(),
        _ => {}
    }
}

/// [`tick`], from the first panel on. A program that has no panel is spared all of it.
pub(crate) fn tick_for_panels(now: Tick) {
    if HAS_HAD_A_PANEL.load(Relaxed) {
        tick(now);
    }
}

/// In the panel's frame, if there is one: gives it its length, and prepares the playfield's.
#[inline(never)]
fn after_vsync() {
    HAS_TICKED.store(true, Relaxed);
    overdue::stop_waiting();
    let (old_rows, rows) = (SPLIT_ROWS.load(Relaxed), WANTED_ROWS.load(Relaxed));
    if rows != 0 {
        // As a split begins, this is the standard frame, which gives up its last row likewise.
        let last_row = match old_rows {
            0 => STANDARD_LAST_ROW - 1,
            _ => ROWS - 1 - old_rows,
        };
        crtc::write_in_interrupt(Register::VerticalTotal, last_row);
        crtc::write_in_interrupt(Register::VerticalDisplayed, rows);
        crtc::write_in_interrupt(Register::VerticalSync, NEVER);
        if rows != old_rows {
            SPLIT_ROWS.store(rows, Relaxed);
            share_writes(rows);
        }
        place_playfield();
    } else if old_rows != 0 {
        // With no extra lines, the last row is a row again.
        write(Register::VerticalTotal, ROWS - old_rows);
        write(Register::VerticalAdjust, 0);
        write(Register::VerticalDisplayed, old_rows - 1);
        write(Register::VerticalSync, STANDARD_SYNC);
        set_start_in_interrupt(START.read());
        SPLIT_ROWS.store(0, Relaxed);
        REJOINING.store(true, Relaxed);
        colours::share_crtc_writes(None);
    } else if IS_DEFERRED.load(Relaxed) {
        IS_DEFERRED.store(false, Relaxed);
        set_start_in_interrupt(START.read());
    }
}

/// In the panel's frame, with interrupts off.
#[inline(never)]
fn place_playfield() {
    let top = TOP.read();
    colours::share_top(top);
    crtc::write_in_interrupt(Register::VerticalAdjust, 15 - top);
    set_start_in_interrupt(START.read());
}

/// Colour splits may hold up `near_top` and `near_bottom`, and then write for them.
fn share_writes(rows: u8) {
    let ([a, b], [c, d]) = (playfield_length(rows, 0), panel_shape(rows));
    let [low, high] = PANEL_START.read().to_le_bytes();
    let (high, low) = ((Register::StartHigh, high), (Register::StartLow, low));
    colours::share_crtc_writes(Some([a, b, high, low, c, d]));
}

/// What ends the playfield's frame, which has `rows` and starts at line `top` of the first.
#[inline(always)] // So that the registers are constants.
fn playfield_length(rows: u8, top: u8) -> [(Register, u8); 2] {
    [
        (Register::VerticalTotal, rows.wrapping_sub(1)),
        (Register::VerticalAdjust, 1 + top),
    ]
}

/// What the panel's frame needs, after a playfield's of `rows`.
#[inline(always)] // As above.
fn panel_shape(rows: u8) -> [(Register, u8); 2] {
    [
        (Register::VerticalDisplayed, PANEL_ROWS.read()),
        (Register::VerticalSync, ROWS_TO_VSYNC.wrapping_sub(rows)),
    ]
}

#[inline(always)] // As above.
fn write_in_interrupt([first, second]: [(Register, u8); 2]) {
    crtc::write_in_interrupt(first.0, first.1);
    crtc::write_in_interrupt(second.0, second.1);
}

/// In the playfield's frame, before its counter reaches the length of the panel's.
#[inline(never)]
fn near_top() {
    let rows = SPLIT_ROWS.load(Relaxed);
    if rows != 0 {
        write_in_interrupt(playfield_length(rows, SPLIT_TOP.read()));
        set_start_in_interrupt(PANEL_START.read());
    } else if REJOINING.load(Relaxed) {
        write(Register::VerticalTotal, STANDARD_LAST_ROW);
        REJOINING.store(false, Relaxed);
    }
}

/// In the playfield's frame, once its counter has passed the rows that the panel's must stop at.
#[inline(never)]
fn near_bottom() {
    let rows = SPLIT_ROWS.load(Relaxed);
    if rows != 0 {
        write_in_interrupt(panel_shape(rows));
    }
}

#[inline(never)]
pub fn write(register: Register, value: u8) {
    crtc::write(register, value);
}

#[inline(never)]
fn set_start_in_interrupt(start: u16) {
    crtc::set_start_in_interrupt(start);
}
