//! The one owner of the screen's memory and the CRTC.
//!
//! Each view holds a [`Display`], and one of them at a time has the screen. A view takes it as it is
//! made, and takes it back whenever it is used.

mod raster;
mod shape;

use core::marker::PhantomData;

use super::canvas::{Canvas, OWNER, Ticket};
use super::format::Format;
use super::global::Global;
use super::kernels::{memory, ring};
use super::tiles::grid::GRID;
use crate::hw::crtc::{self, Register};
use crate::hw::gate_array;
use crate::packed::Packed;
use crate::rt::In;
use crate::rt::interrupt::{STATE, State};
use crate::z80_asm;
pub use raster::tick;
pub(crate) use raster::tick_for_panels;

/// The bank that every program has for a screen, and the one that `screens = 2` adds.
pub const FIRST_BANK: u16 = 0xC000;
const SECOND_BANK: u16 = 0x8000;

/// The tickets of the views that exist.
static TICKETS: Global<u8> = Global::new(0);

/// Whether any view has had a panel. A program in which none can is spared the code.
static HAS_PANELS: Global<bool> = Global::new(false);
/// Likewise, whether any has had a height that moves VSYNC.
static MOVES_SYNC: Global<bool> = Global::new(false);

/// How many buffers a view has.
#[derive(Clone, Copy)]
pub enum Buffers {
    One,
    Two,
}

/// A view's claim on the screen, and how it wants that laid out.
#[derive(Debug)]
pub struct Display<F: Format> {
    ticket: Ticket,
    /// The high byte of the bank that is drawn on.
    bank: u8,
    /// What turns it into the bank that is shown: 0 with one buffer.
    other: u8,
    height: u8,
    panel_rows: u8,
    /// The pointer keeps a view from being sent to the interrupt.
    format: PhantomData<*const F>,
}

impl<F: Format> Display<F> {
    /// It does not have the screen until it calls [`take`](Self::take).
    pub fn new(buffers: Buffers, rows: u8, panel_rows: Option<u8>) -> Self {
        let bank = match buffers {
            Buffers::One => FIRST_BANK,
            Buffers::Two => second_bank(),
        };
        match panel_rows {
            Some(panel_rows) => check_split::<F>(rows, panel_rows, bank),
            None => check_rows::<F>(rows),
        }
        let ticket = new_ticket();
        match panel_rows {
            Some(_) => HAS_PANELS.set(true),
            None => note_height(rows),
        }
        Self {
            ticket,
            bank: (bank >> 8) as u8,
            other: ((bank ^ FIRST_BANK) >> 8) as u8,
            height: rows * 8,
            panel_rows: panel_rows.unwrap_or(0),
            format: PhantomData,
        }
    }

    /// Takes effect with the next [`take`](Self::take).
    pub fn set_rows(&mut self, rows: u8) {
        match self.panel_rows {
            0 => check_rows::<F>(rows),
            panel_rows => check_split::<F>(rows, panel_rows, self.bank() & self.shown()),
        }
        note_height(rows);
        self.height = rows * 8;
    }

    pub fn height(&self) -> u8 {
        self.height
    }

    pub fn bank(&self) -> u16 {
        u16::from(self.bank) << 8
    }

    /// The bank that is shown.
    fn shown(&self) -> u16 {
        u16::from(self.bank ^ self.other) << 8
    }

    pub fn is_double(&self) -> bool {
        self.other != 0
    }

    pub fn has_panel(&self) -> bool {
        HAS_PANELS.get() && self.panel_rows != 0
    }

    pub fn ticket(&self) -> Ticket {
        self.ticket
    }

    pub fn has_screen(&self) -> bool {
        OWNER.ticket.get() == self.ticket
    }

    /// Takes the screen from whichever view has it, and sets the mode and the picture's size. The
    /// picture starts at the first byte of the bank that is not drawn on. Another size takes up to two frames.
    pub fn take(&mut self) {
        let shown = self.shown();
        OWNER.hand_to(self.ticket, self.bank() & shown);
        GRID.forget();
        raster::join();

        let (characters, rows) = ((F::WIDTH_BYTES / 2) as u8, self.height / 8);
        let sync = match MOVES_SYNC.get() && !self.has_panel() {
            true => shape::centring_sync(rows),
            false => raster::STANDARD_SYNC,
        };
        shape::set(characters, rows, sync);
        gate_array::set_mode(F::MODE);
        raster::show(crtc::start_for(shown), 0, false);
        if MOVES_SYNC.get() {
            shape::move_sync(sync);
        } else {
            // Only the program's own write to the CRTC can have moved it.
            raster::write(Register::VerticalSync, sync);
        }
        if self.has_panel() {
            raster::split(crtc::start_for(shown), rows, self.panel_rows);
        }
    }

    /// Shows the bank that is drawn on, from `offset` and line `top` of its row, in the next picture
    /// or in that after the next VSYNC.
    pub fn show(&mut self, offset: u16, top: u8, after_vsync: bool) {
        let start = crtc::start_for(offset & 0x07FF) | u16::from(self.bank >> 2) << 8;
        raster::show(start, top, after_vsync);
    }

    /// Makes the other bank, if there is one, the one to draw on.
    pub fn swap(&mut self) {
        self.bank ^= self.other;
    }

    /// The playfield, from `offset` and line `top` of its row. The view must have the screen.
    pub fn playfield<'a>(&self, offset: u16, top: u8) -> Canvas<'a, F> {
        Canvas::at(self.ticket, self.bank() | offset, top, self.height)
    }

    /// The view must have the screen.
    pub fn panel<'a>(&self) -> Canvas<'a, F> {
        Canvas::at(self.ticket, raster::panel_origin(), 0, self.panel_rows * 8)
    }

    /// Fills every buffer with a byte. The view must have the screen.
    pub fn clear(&mut self, byte: u8) {
        ring::SHOWN_IN.set(0);
        // SAFETY: both are screens' banks.
        unsafe {
            memory::clear(self.bank(), byte);
            if self.is_double() {
                memory::clear(self.shown(), byte);
            }
        }
    }

    /// Replaces the bank that is drawn on. The view must have the screen.
    pub fn unpack(&mut self, picture: &Packed<0x4000, In<'_>>) {
        ring::SHOWN_IN.set(0);
        // SAFETY: a screen's bank is 16 KB, which no Rust value shares.
        unsafe { picture.unpack_to(core::ptr::with_exposed_provenance_mut(self.bank().into())) }
    }

    /// Fills the panel from the first rows of the bank that is drawn on. The view must have the screen.
    #[cold] // It runs seldom, and is smaller so.
    pub fn copy_to_panel(&mut self) {
        for strip in (0..0x4000).step_by(0x800) {
            // SAFETY: the panel has these bytes in each 2 KB, and is not in a bank of this view's.
            unsafe {
                core::ptr::copy_nonoverlapping::<u8>(
                    core::ptr::with_exposed_provenance(usize::from(self.bank()) + strip),
                    core::ptr::with_exposed_provenance_mut(
                        usize::from(raster::panel_origin()) + strip,
                    ),
                    usize::from(self.panel_rows) * F::WIDTH_BYTES,
                );
            }
        }
    }
}

/// After a split, giving the CRTC its one frame back takes up to two frames.
impl<F: Format> Drop for Display<F> {
    fn drop(&mut self) {
        TICKETS.set(TICKETS.get() & !self.ticket);
        if self.has_screen() {
            raster::join();
            OWNER.ticket.set(0);
        }
    }
}

fn note_height(rows: u8) {
    if shape::centring_sync(rows) != raster::STANDARD_SYNC {
        MOVES_SYNC.set(true);
    }
}

/// A bit that no other view has.
fn new_ticket() -> Ticket {
    // On the host this panics, before any variable is set.
    // SAFETY: it has no instructions.
    unsafe { z80_asm!("") };
    assert!(
        STATE.get() != State::Held,
        "a view cannot be made in the interrupt or in a critical section"
    );
    let taken = TICKETS.get();
    let ticket = !taken & taken.wrapping_add(1);
    assert!(ticket != 0, "there may be 8 views at most: drop an old one");
    TICKETS.set(taken | ticket);
    ticket
}

fn second_bank() -> u16 {
    let screens: u16;
    // SAFETY: it only loads a number that the linker script gives.
    unsafe { z80_asm!("ld hl,__screens", out("hl") screens, options(pure, nomem)) };
    assert!(
        screens == 2,
        "a second screen needs `screens = 2` in [package.metadata.cpc]"
    );
    SECOND_BANK
}

/// Each line of a row has 2 KB, and a canvas counts its lines in a byte.
pub const fn most_rows<F: Format>() -> u8 {
    let rows = 2048 / F::WIDTH_BYTES;
    if rows < 31 { rows as u8 } else { 31 }
}

fn check_rows<F: Format>(rows: u8) {
    assert!(
        (1..=most_rows::<F>()).contains(&rows),
        "a screen has 1 to 31 rows, and at most 2,048 bytes in rows * width"
    );
}

/// Panics unless the CRTC can show this split, and the memory map has room for its panel.
fn check_split<F: Format>(rows: u8, panel_rows: u8, lowest_bank: u16) {
    assert!(
        (16..=25.min(most_rows::<F>() - 2)).contains(&rows)
            && (1..=8).contains(&panel_rows)
            && rows + panel_rows <= 27,
        "this playfield and panel do not fit a split screen"
    );
    let strip: u16;
    // SAFETY: it only loads a number.
    unsafe { z80_asm!("ld hl,__panel_strip", out("hl") strip, options(pure, nomem)) };
    assert!(
        u16::from(panel_rows) * F::WIDTH_BYTES as u16 <= strip
            && (lowest_bank == FIRST_BANK || raster::panel_origin() < lowest_bank),
        "the panel needs room: set `panel` in [package.metadata.cpc] to its width in bytes times its lines"
    );
}
