//! Kernels that draw tiles.
//!
//! # Safety
//! `screen` must be the address of a byte in a screen's bank. Tiles must be laid out as
//! `tile_lines.asm` describes, from the start of a page, and every cell must name one of them.

use crate::gfx::format::Format;
use crate::gfx::global::Global;
use crate::interrupt::must_be_on_time;
use crate::z80_asm;

/// Where SP waits between two tiles, if interrupts must stay on.
pub static SPARE: Global<u16> = Global::new(0);

#[inline(never)]
pub unsafe fn tile<const W: usize, const H: usize>(tile: *const u8, screen: u16) {
    // SAFETY: the module's contract.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/tile_lines.asm"),
            include_str!("../../../asm/gfx/tile.asm"),
            inout("hl") tile => _,
            inout("de") screen => _,
            out("a") _,
            out("bc") _,
            WIDTH = const W,
            HEIGHT = const H,
            options(self_modifying, stack = 0),
        );
    }
}

/// One byte of a tile that is cut. It is assembly so that the build has the screen in view.
pub unsafe fn byte(byte: u8, screen: u16) {
    // SAFETY: the module's contract.
    unsafe { z80_asm!(";banks shallow no-stores", "ld (hl),a", in("a") byte, in("hl") screen) }
}

#[inline(always)] // Most programs have only the second.
pub unsafe fn tile_map<F: Format, const W: usize>(
    page: u8,
    cells: *const u8,
    screen: u16,
    size: u16,
    skip: usize,
) {
    // SAFETY: the module's contract.
    unsafe {
        match must_be_on_time() {
            true => tile_rows::<F, W, true>(page, cells, screen, size, skip),
            false => tile_rows::<F, W, false>(page, cells, screen, size, skip),
        }
    }
}

#[inline(never)]
unsafe fn tile_rows<F: Format, const W: usize, const ON_TIME: bool>(
    page: u8,
    cells: *const u8,
    screen: u16,
    size: u16,
    skip: usize,
) {
    // SAFETY: the module's contract.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/screen.asm"),
            include_str!("../../../asm/gfx/tile_lines.asm"),
            include_str!("../../../asm/gfx/tile_map.asm"),
            inout("a") page => _,
            inout("hl") cells => _,
            inout("de") screen => _,
            inout("bc") size => _,
            inout("ix") skip => _,
            STRIDE = const F::WIDTH_BYTES,
            WIDTH = const W,
            HEIGHT = const 8,
            ON_TIME = const ON_TIME as u8,
            spare = sym SPARE,
            state = sym crate::rt::interrupt::STATE,
            options(self_modifying, stack = 2),
        );
    }
}

/// The last argument has the count of cells in its high byte, and the tiles' page in its low one.
#[inline(never)]
pub unsafe fn tile_slice<const W: usize>(offset: u8, cells: *const u8, screen: u16, run: u16) {
    // SAFETY: the module's contract.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/tile_lines.asm"),
            include_str!("../../../asm/gfx/tile_slice.asm"),
            inout("a") offset => _,
            inout("hl") cells => _,
            inout("de") screen => _,
            inout("bc") run => _,
            WIDTH = const W,
            HEIGHT = const 8,
            options(self_modifying, stack = 2),
        );
    }
}
