//! What leads to a sprite's data and its kernels.

use super::Form;
use crate::gfx::canvas::Area;
use crate::gfx::format::{Format, Packed};
use crate::gfx::kernels::address::{Extent, TARGET};
use crate::gfx::kernels::{Careful, JOB};
use crate::z80_asm;

/// What draws a sprite. `draw.asm` knows the order of the first two fields.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Blit {
    pub(in crate::gfx) extent: Extent,
    pub(in crate::gfx) stub: Stub,
    /// In a sprite that saves, this is a kernel that only `saving/cut.asm` can run.
    pub(super) careful: Careful,
    pub(in crate::gfx) form: Form,
}

/// Z80 code that loads a kernel's arguments and jumps to it, which is faster than code that reads
/// them: `ld hl,data`, then `jp kernel`, or `ld bc,table` and `jp kernel`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(in crate::gfx) struct Stub {
    load_data: u8,
    pub data: *const u8,
    load_table_or_jump: u8,
    table_or_kernel: *const u8,
    jump: u8,
    pub kernel: *const u8,
}

impl Stub {
    pub(super) const fn new(data: *const u8, table: Option<*const u8>, kernel: *const u8) -> Self {
        const LD_BC: u8 = 0x01;
        const LD_HL: u8 = 0x21;
        const JP: u8 = 0xC3;
        let (load_table_or_jump, table_or_kernel) = match table {
            Some(table) => (LD_BC, table),
            None => (JP, kernel),
        };
        Self {
            load_data: LD_HL,
            data,
            load_table_or_jump,
            table_or_kernel,
            jump: JP,
            kernel,
        }
    }

    /// Of no meaning for a form that has no table.
    pub(super) fn table(&self) -> *const u8 {
        self.table_or_kernel
    }

    /// # Safety
    /// `screen` must be in a screen's bank.
    #[inline(never)]
    pub unsafe fn run(&self, screen: u16) {
        // SAFETY: the caller's promise.
        unsafe {
            z80_asm!(
                "jp (hl)",
                inout("hl") self => _,
                inout("de") screen => _,
                out("a") _,
                out("bc") _,
                out("ix") _,
                options(returns, self_modifying, stack = 12),
            );
        }
    }
}

impl Blit {
    /// Draws on the current canvas.
    #[inline(never)]
    pub(in crate::gfx) fn draw<F: Format>(&self, x: i16, y: i16) {
        // SAFETY: the address is in the current screen's bank, and the stub's kernel suits its data.
        // The kernels are assembly throughout, so they have no frames that the back end should know of.
        unsafe {
            z80_asm!(
                include_str!("../../../asm/gfx/screen.asm"),
                include_str!("../../../asm/gfx/locate.asm"),
                include_str!("../../../asm/gfx/draw.asm"),
                inout("hl") self => _,
                inout("de") x => _,
                inout("bc") y => _,
                out("a") _,
                out("ix") _,
                out("iy") _,
                STRIDE = const F::WIDTH_BYTES,
                SHIFT = const F::PACKING.shift,
                target = sym TARGET,
                cut = sym draw_cut::<F>,
                options(returns, self_modifying, stack = 12),
            );
        }
    }

    /// # Safety
    /// The whole sprite must be on a screen, from this address.
    #[cfg(not(cpc_banks))]
    pub(in crate::gfx) unsafe fn run(&self, address: u16) {
        // SAFETY: the caller's promise.
        unsafe { self.stub.run(address) }
    }

    /// The part of the sprite that shows on the current canvas.
    pub(in crate::gfx) fn area<F: Format>(&self, column: i16, y: i16) -> Option<Area> {
        Area::of::<F>(column, y, self.extent.width::<F>(), self.extent.height())
    }

    /// # Safety
    /// `area` must be a part of this sprite, on a screen.
    pub(in crate::gfx) unsafe fn draw_part<F: Format>(&self, area: &Area) {
        // SAFETY: the caller's promise.
        unsafe { self.draw_part_with::<F>(self.careful, area) }
    }

    /// # Safety
    /// `area` must be a part of this sprite, and `kernel` its form's, for the area's surface.
    pub(in crate::gfx) unsafe fn draw_part_with<F: Format>(&self, kernel: Careful, area: &Area) {
        JOB.page.write((self.stub.table() as usize >> 8) as u8);
        let line_bytes = self.form.line_bytes(self.extent.width::<F>());
        // SAFETY: the caller's promise.
        unsafe { area.run(kernel, self.stub.data, line_bytes, self.form.is_mirrored()) }
    }
}

fn draw_cut<F: Format>(blit: &Blit, column: i16, y: i16) {
    if let Some(area) = blit.area::<F>(column, y) {
        // SAFETY: the area was just clipped from this sprite.
        unsafe { blit.draw_part::<F>(&area) }
    }
}
