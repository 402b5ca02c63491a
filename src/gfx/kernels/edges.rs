//! Kernels that draw and blank the edges of a view that scrolls.
//!
//! # Safety
//! `screen` must be in a screen's bank, and a multiple of the tiles' width. [`SOURCE`] must describe
//! the map that the cells are from, and the map must have them all. Counts must not be 0.

use super::tiles::SPARE;
use crate::gfx::format::Format;
use crate::gfx::global::Global;
use crate::interrupt::must_be_on_time;
use crate::z80_asm;

/// What the kernels know of the map. They know the order of the fields.
#[repr(C)]
pub struct Source {
    /// The cells in a row.
    pub pitch: Global<u16>,
    /// The page of the tiles.
    pub page: Global<u8>,
}

pub static SOURCE: Source = Source {
    pitch: Global::new(0),
    page: Global::new(0),
};

/// With `HALF`, `screen` may be odd.
#[inline(always)] // Most programs have only the second.
pub unsafe fn tile_columns<F: Format, const W: usize, const HALF: u8>(
    cells: *const u8,
    screen: u16,
    size: u16,
) {
    // SAFETY: the module's contract.
    unsafe {
        match must_be_on_time() {
            true => columns::<F, W, HALF, true>(cells, screen, size),
            false => columns::<F, W, HALF, false>(cells, screen, size),
        }
    }
}

#[inline(never)]
unsafe fn columns<F: Format, const W: usize, const HALF: u8, const ON_TIME: bool>(
    cells: *const u8,
    screen: u16,
    size: u16,
) {
    // SAFETY: the module's contract.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/screen.asm"),
            include_str!("../../../asm/gfx/tile_lines.asm"),
            include_str!("../../../asm/gfx/tile_columns.asm"),
            inout("hl") cells => _,
            inout("de") screen => _,
            inout("bc") size => _,
            out("a") _,
            out("ix") _,
            out("iy") _,
            STRIDE = const F::WIDTH_BYTES,
            WIDTH = const W,
            HEIGHT = const 8,
            HALF = const HALF,
            grid = sym SOURCE,
            ON_TIME = const ON_TIME as u8,
            spare = sym SPARE,
            state = sym crate::rt::interrupt::STATE,
            options(self_modifying, stack = 2),
        );
    }
}

/// The tiles must be compiled. `screen` is in the last row, and a screen must have room for the rows.
#[inline(never)]
pub unsafe fn compiled_columns<F: Format, const W: usize, const TABLES: u8>(
    cells: *const u8,
    screen: u16,
    size: u16,
) {
    // SAFETY: the module's contract.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/screen.asm"),
            include_str!("../../../asm/gfx/tile_lines.asm"),
            include_str!("../../../asm/gfx/compiled_columns.asm"),
            inout("hl") cells => _,
            inout("de") screen => _,
            inout("bc") size => _,
            out("a") _,
            out("ix") _,
            out("iy") _,
            STRIDE = const F::WIDTH_BYTES,
            WIDTH = const W,
            HEIGHT = const 8,
            TABLES = const TABLES,
            grid = sym SOURCE,
            options(returns, self_modifying, stack = 66),
        );
    }
}

/// [`map_lines`] for some tiles.
pub type MapLines = unsafe fn(lines: u8, cells: *const u8, screen: u16);

#[inline(never)]
pub unsafe fn map_lines<F: Format, const W: usize, const TABLES: u8>(
    lines: u8,
    cells: *const u8,
    screen: u16,
) {
    // SAFETY: the module's contract.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/screen.asm"),
            include_str!("../../../asm/gfx/tile_lines.asm"),
            include_str!("../../../asm/gfx/map_lines.asm"),
            inout("a") lines => _,
            inout("hl") cells => _,
            inout("de") screen => _,
            out("bc") _,
            out("ix") _,
            out("iy") _,
            STRIDE = const F::WIDTH_BYTES,
            WIDTH = const W,
            HEIGHT = const 8,
            TABLES = const TABLES,
            grid = sym SOURCE,
            options(returns, self_modifying, stack = 6),
        );
    }
}

#[inline(never)]
pub unsafe fn blank_lines<F: Format>(screen: u16, lines: u8) {
    // SAFETY: the module's contract.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/screen.asm"),
            include_str!("../../../asm/gfx/blank_lines.asm"),
            inout("a") lines => _,
            inout("de") screen => _,
            out("bc") _,
            out("hl") _,
            out("ix") _,
            STRIDE = const F::WIDTH_BYTES,
            options(self_modifying, stack = 0),
        );
    }
}

/// The lines must all be in one row.
#[inline(never)]
pub unsafe fn blank_cells(screen: u16, pairs: u8, lines: u8) {
    // SAFETY: the module's contract.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/blank_cells.asm"),
            inout("hl") screen => _,
            inout("c") pairs => _,
            inout("b") lines => _,
            out("a") _,
            out("de") _,
            out("ix") _,
        );
    }
}

/// `screen` may be any byte on the first line of a row.
#[inline(never)]
pub unsafe fn front_column(masks: *const u8, screen: u16) {
    // SAFETY: the module's contract.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/front_column.asm"),
            inout("hl") masks => _,
            inout("de") screen => _,
            out("a") _,
            out("bc") _,
        );
    }
}
