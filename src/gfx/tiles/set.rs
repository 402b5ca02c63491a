//! A set of tiles, and drawing one.

use core::marker::PhantomData;

use crate::gfx::canvas::Canvas;
use crate::gfx::format::Format;
use crate::gfx::kernels::address::{Extent, TARGET, address};
use crate::gfx::kernels::edges::MapLines;
use crate::gfx::kernels::tiles;

/// Draws some columns and rows of cells, from a first column and row.
pub type Paint = unsafe fn(column: u8, row: u8, columns: u8, rows: u8);

/// A set of opaque tiles, each `W` bytes (2, 4 or 8) by `H` lines (4 or 8), made by
/// [`tiles!`](crate::gfx::tiles).
#[derive(Debug)]
pub struct Tiles<F: Format, const W: usize, const H: usize> {
    pub(in crate::gfx) set: Set,
    format: PhantomData<F>,
}

/// Where the parts of a set are, which `sheet.rs` lays out, and the code that only some sets need.
#[derive(Debug)]
pub struct Set {
    /// The first tile. It starts a page.
    pub data: *mut u8,
    pub count: u16,
    /// The kernel for its tables of lines, if it has them.
    pub lines: Option<MapLines>,
    /// What draws its tiles from their code, if they are compiled.
    pub compiled: Option<Paint>,
    pub life: Option<Life>,
}

// SAFETY: only a view writes to a set, and so only the main program.
unsafe impl Sync for Set {}
// SAFETY: as above.
unsafe impl Send for Set {}

/// Draws the foreground again over a sprite, which is at a column of bytes and a line of the playfield.
pub type Cover = unsafe fn(sprite: &Extent, column: i16, y: i16);

/// The parts of a set that has a foreground or animations.
#[derive(Debug)]
pub struct Life {
    pub masks: *const u8,
    pub survey: *mut u8,
    /// A byte for each tile, in each.
    pub marks: *const u8,
    pub fronts: *mut u8,
    pub clocks: *mut u8,
    pub clock_count: u16,
    /// The pages in each table of lines.
    pub tables: u8,
    /// Surveys a map of the set, from its cells and its rows, as it comes on the screen.
    pub enter: unsafe fn(&Set, &Life, *const u8, u16),
    pub cover: Option<Cover>,
    pub animate: Option<unsafe fn()>,
}

impl<F: Format, const W: usize, const H: usize> Tiles<F, W, H> {
    pub(super) const fn new(set: Set) -> Self {
        Self {
            set,
            format: PhantomData,
        }
    }

    /// How many there are.
    pub const fn count(&self) -> usize {
        self.set.count as usize
    }
}

impl<F: Format> Canvas<'_, F> {
    /// Draws one tile on the grid of its own size, which starts at the character row that holds
    /// the canvas's first line.
    /// One that an edge of the canvas cuts is clipped, which is much slower.
    ///
    /// # Panics
    /// If the set has no such tile.
    pub fn tile<const W: usize, const H: usize>(
        &mut self,
        set: &Tiles<F, W, H>,
        index: u8,
        column: u8,
        row: u8,
    ) {
        self.check();
        assert!(usize::from(index) < set.count(), "the set has no such tile");
        let tile = set.set.data.wrapping_add(usize::from(index) * W * H);
        let top = TARGET.top.read();
        let y = i16::from(row) * H as i16 - i16::from(top % 8);
        if usize::from(column) < F::WIDTH_BYTES / W
            && u8::try_from(y).is_ok_and(|y| (TARGET.height.read().checked_sub(y)) >= Some(H as u8))
        {
            let screen = address::<F>(column * W as u8, top.wrapping_add(y as u8));
            // A view that has scrolled by narrower tiles may put one across the end of a page.
            if W == 2 || screen as u8 <= (W as u8).wrapping_neg() {
                // SAFETY: the tile is in the set, and the address is on the screen, at an even column.
                return unsafe { tiles::tile::<W, H>(tile, screen) };
            }
        }
        // SAFETY: the tile is in the set, and the canvas is the current one.
        unsafe { draw_cut::<F, W, H>(tile, column, y) }
    }
}

/// Draws the part of a tile that is on the canvas. `tile_lines.asm` has the order of its bytes.
///
/// # Safety
/// `tile` must be one of a set's, and the current canvas's view have the screen.
#[cold]
unsafe fn draw_cut<F: Format, const W: usize, const H: usize>(tile: *const u8, column: u8, y: i16) {
    if usize::from(column) >= F::WIDTH_BYTES.div_ceil(W) {
        return;
    }
    for at in 0..(W * H) as u8 {
        let (stored, across) = (at / W as u8, at % W as u8);
        let across = if stored % 2 == 0 {
            across
        } else {
            W as u8 - 1 - across
        };
        let (byte, y) = (
            column * W as u8 + across,
            y + i16::from(stored ^ stored >> 1),
        );
        if let Ok(y) = u8::try_from(y)
            && y < TARGET.height.read()
            && (F::WIDTH_BYTES.is_multiple_of(W) || usize::from(byte) < F::WIDTH_BYTES)
        {
            let screen = address::<F>(byte, TARGET.top.read().wrapping_add(y));
            // SAFETY: the byte is in the tile, and the address on the screen.
            unsafe { tiles::byte(tile.add(at.into()).read(), screen) }
        }
    }
}
