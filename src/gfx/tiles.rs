//! Tiles, and maps of them.

use core::marker::PhantomData;

use super::canvas::Canvas;
use super::format::{Format, Packing};
use super::kernels::address::{TARGET, address};
use super::kernels::{self, tiles};
use super::picture::Picture;
use super::shapes::{line_below, moved};
use super::sprite::tables::Pages;

/// Makes [`Tiles`](crate::gfx::Tiles) at build time, from a format, a tile's width in bytes and
/// height in lines, and a constant sheet of up to 256 tiles, which are numbered in reading order.
///
/// ```
/// use rustrad::gfx::{Mode0, Picture, Tiles, tiles};
///
/// const SHEET: Picture = Picture::from_art(&["11112222", "10012002", "10012002", "11112222"]);
/// static BRICKS: Tiles<Mode0, 2, 4> = tiles!(Mode0, 2, 4, SHEET);
/// assert_eq!(BRICKS.count(), 2);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __gfx_tiles {
    ($format:ty, $width:expr, $height:expr, $sheet:expr $(,)?) => {{
        type __Tiles = $crate::gfx::Tiles<$format, { $width }, { $height }>;
        const __SHEET: $crate::gfx::Picture<'static> = $sheet;
        #[allow(long_running_const_eval)]
        const __DATA: &$crate::gfx::__private::Pages<{ __Tiles::data_len(&__SHEET) }> =
            &__Tiles::arrange(&__SHEET);
        const { __Tiles::from_pages(__DATA) }
    }};
}

/// The line that a tile stores in each place, as `tile_lines.asm` explains; and the reverse.
const LINE_AT: [u8; 8] = [0, 1, 3, 2, 6, 7, 5, 4];
const PLACE_OF: [u8; 8] = [0, 1, 3, 2, 7, 6, 4, 5];

/// A set of opaque tiles, each `W` bytes (2, 4 or 8) by `H` lines (4 or 8), made by
/// [`tiles!`](super::tiles).
#[derive(Debug)]
pub struct Tiles<F: Format, const W: usize, const H: usize> {
    /// It starts a page.
    data: &'static [u8],
    format: PhantomData<F>,
}

impl<F: Format, const W: usize, const H: usize> Tiles<F, W, H> {
    const BYTES: usize = {
        assert!(
            matches!(W, 2 | 4 | 8) && matches!(H, 4 | 8),
            "a tile is 2, 4 or 8 bytes wide, and 4 or 8 lines high"
        );
        assert!(
            F::WIDTH_BYTES % W == 0,
            "the screen's width must be a multiple of the tiles'"
        );
        W * H
    };

    /// How many there are.
    pub const fn count(&self) -> usize {
        self.data.len() / Self::BYTES
    }

    #[doc(hidden)]
    pub const fn data_len(sheet: &Picture) -> usize {
        let count = sheet.frames(W * F::PIXELS_PER_BYTE, H);
        assert!(count <= 256, "a set may have 256 tiles at most");
        count * Self::BYTES
    }

    #[doc(hidden)]
    pub const fn arrange<const N: usize>(sheet: &Picture) -> Pages<N> {
        let mut data = [0; N];
        let mut index = 0;
        while index < N / Self::BYTES {
            let tile = sheet.frame(W * F::PIXELS_PER_BYTE, H, index);
            let mut at = 0;
            while at < Self::BYTES {
                let (place, nth) = (at / W, at % W);
                let column = if place % 2 == 0 { nth } else { W - 1 - nth };
                let byte = tile.byte(Packing::of(F::MODE), column, LINE_AT[place] as usize);
                data[index * Self::BYTES + at] = byte.pixels;
                at += 1;
            }
            index += 1;
        }
        Pages(data)
    }

    #[doc(hidden)]
    pub const fn from_pages<const N: usize>(pages: &'static Pages<N>) -> Self {
        Self {
            data: &pages.0,
            format: PhantomData,
        }
    }
}

/// A grid of cells, each the number of a tile that is `W` bytes by 8 lines.
#[derive(Debug)]
pub struct Map<'a, F: Format, const W: usize = 4> {
    tiles: &'static [u8],
    cells: &'a [u8],
    width: u16,
    height: u16,
    /// The cell at the canvas's top left.
    column: u16,
    row: u16,
    format: PhantomData<F>,
}

impl<F: Format, const W: usize> Clone for Map<'_, F, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F: Format, const W: usize> Copy for Map<'_, F, W> {}

impl<'a, F: Format, const W: usize> Map<'a, F, W> {
    /// A map that is `width` cells across, from its cells in reading order.
    ///
    /// # Panics
    /// If the cells do not make whole rows, or one names a tile that the set lacks.
    pub const fn new(tiles: &Tiles<F, W, 8>, width: usize, cells: &'a [u8]) -> Self {
        assert!(
            width > 0 && cells.len().is_multiple_of(width),
            "a map's cells must make whole rows"
        );
        let mut rest = cells;
        while let [cell, later @ ..] = rest {
            assert!(
                (*cell as usize) < tiles.count(),
                "a map's cell names a tile that its set lacks"
            );
            rest = later;
        }
        Self {
            tiles: tiles.data,
            cells,
            width: width as u16,
            height: (cells.len() / width) as u16,
            column: 0,
            row: 0,
            format: PhantomData,
        }
    }

    /// The cells across.
    pub const fn width(&self) -> u16 {
        self.width
    }

    /// The cells down.
    pub const fn height(&self) -> u16 {
        self.height
    }

    /// The tile in a cell, if the map has that cell.
    pub const fn cell(&self, column: u16, row: u16) -> Option<u8> {
        if column < self.width && row < self.height {
            Some(self.cells[(row * self.width + column) as usize])
        } else {
            None
        }
    }

    /// The same map, to be drawn with this cell at the canvas's top left.
    #[must_use]
    pub const fn at(mut self, column: u16, row: u16) -> Self {
        (self.column, self.row) = (column, row);
        self
    }

    /// The cells under some columns of tiles and some lines of the current canvas, which must
    /// have those.
    #[inline(never)]
    pub(super) fn block(&self, column: u8, columns: u8, y: u8, lines: u8) -> Option<Block> {
        let top = TARGET.top.read();
        let line = y + top % 8;
        let across = self.column.checked_add(column.into())?;
        let down = self.row.checked_add((line / 8).into())?;
        if across >= self.width || down >= self.height || columns == 0 || lines == 0 {
            return None;
        }
        let lines_left = (self.height - down).min(32) * 8 - u16::from(line % 8);
        Some(Block {
            first: down * self.width + across,
            address: address::<F>(column * W as u8, top.wrapping_add(y)),
            columns: (self.width - across).min(columns.into()) as u8,
            lines: lines_left.min(lines.into()) as u8,
        })
    }

    /// # Safety
    /// The block must be from this map, wherever it was [`at`](Self::at).
    #[inline(never)]
    pub(super) unsafe fn draw_block(&self, block: &Block) {
        let Block {
            first,
            mut address,
            columns,
            mut lines,
        } = *block;
        let page = (self.tiles.as_ptr() as usize >> 8) as u8;
        let mut cells = self.cells.as_ptr().wrapping_add(first.into());
        while lines > 0 {
            let line = (address >> 11) as u8 % 8;
            if line == 0 && lines >= 8 {
                let (rows, skip) = (lines / 8, usize::from(self.width - u16::from(columns)));
                let size = kernels::size(columns, rows);
                // SAFETY: the block lies in the map, whose cells all name tiles, and on a screen.
                unsafe { tiles::tile_map::<F, W>(page, cells, address, size, skip) };
                lines %= 8;
                if lines > 0 {
                    for _ in 0..rows {
                        cells = cells.wrapping_add(self.width.into());
                        address = moved(address, F::WIDTH_BYTES as u16);
                    }
                }
            } else {
                let place = PLACE_OF[usize::from(line)];
                let left = place * W as u8 + if place % 2 == 0 { 0 } else { W as u8 - 1 };
                // SAFETY: as above.
                unsafe { tiles::tile_slice::<W>(left, cells, address, columns, page) };
                if line == 7 {
                    cells = cells.wrapping_add(self.width.into());
                }
                address = line_below::<F>(address);
                lines -= 1;
            }
        }
    }

    /// Draws what [`block`](Self::block) gives.
    pub(super) fn draw(&self, column: u8, columns: u8, y: u8, lines: u8) {
        if let Some(block) = self.block(column, columns, y, lines) {
            // SAFETY: it is this map's.
            unsafe { self.draw_block(&block) }
        }
    }

    pub(super) const COLUMNS: u8 = (F::WIDTH_BYTES / W) as u8;
}

/// Some cells of a map, and the screen memory that they belong in.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    first: u16,
    /// The top left byte, which need not be on a tile's first line.
    address: u16,
    columns: u8,
    lines: u8,
}

impl<F: Format> Canvas<'_, F> {
    /// Draws one tile on the grid of its own size, which starts at the character row that holds
    /// the canvas's first line. A tile that is not wholly on the canvas is left out.
    ///
    /// # Panics
    /// If the set has no such tile.
    #[inline]
    pub fn tile<const W: usize, const H: usize>(
        &mut self,
        set: &Tiles<F, W, H>,
        index: u8,
        column: u8,
        row: u8,
    ) {
        assert!(usize::from(index) < set.count(), "the set has no such tile");
        let top = TARGET.top.read();
        let (line, hidden) = (u16::from(row) * H as u16, u16::from(top % 8));
        if usize::from(column) < F::WIDTH_BYTES / W
            && line >= hidden
            && line - hidden + H as u16 <= self.height().into()
        {
            let screen = address::<F>(column * W as u8, (top & !7).wrapping_add(line as u8));
            let tile = set.data.as_ptr().wrapping_add(usize::from(index) * W * H);
            // SAFETY: the tile is in the set, and the address is on the screen, at an even column.
            unsafe { tiles::tile::<W, H>(tile, screen) }
        }
    }

    /// Draws as much of a map as the canvas shows, on the grid that [`tile`](Self::tile) uses.
    pub fn map<const W: usize>(&mut self, map: &Map<'_, F, W>) {
        map.draw(0, Map::<F, W>::COLUMNS, 0, self.height());
    }
}
