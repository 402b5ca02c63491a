//! Kernels that fill or copy.
//!
//! # Safety
//! `screen` must be the address of a byte in a screen's bank, and sizes must not be 0. A function
//! then writes only in that bank.

use super::JOB;
use super::sprites::walk;
use crate::gfx::format::Format;
use crate::interrupt::must_be_on_time;
use crate::z80_asm;

/// A [`Fill`](super::Fill) for one size, which ignores its first argument.
#[inline(never)]
pub unsafe fn solid_box<F: Format, const W: usize, const H: usize>(
    size: u16,
    screen: u16,
    bytes: u16,
) {
    macro_rules! solid_box {
        ($on_time:literal) => {
            walk!(
                "../../../asm/gfx/box.asm",
                fill::<F>,
                [inout("hl") size => _, inout("de") screen => _, inout("bc") bytes => _,],
                WIDTH = const W,
                HEIGHT = const H,
                MIRROR = const 0,
                ON_TIME = const $on_time,
            )
        };
    }
    // SAFETY: the module's contract.
    unsafe {
        // A narrower one leaves interrupts on anyway.
        match W >= 6 && must_be_on_time() {
            true => solid_box!(1),
            false => solid_box!(0),
        }
    }
}

/// A [`Fill`](super::Fill) for any size.
#[inline(never)]
pub unsafe fn fill<F: Format>(size: u16, screen: u16, bytes: u16) {
    // SAFETY: the module's contract.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/screen.asm"),
            include_str!("../../../asm/gfx/fill.asm"),
            inout("hl") size => _,
            inout("de") screen => _,
            inout("bc") bytes => _,
            out("a") _,
            out("ix") _,
            STRIDE = const F::WIDTH_BYTES,
            options(self_modifying, stack = 2),
        );
    }
}

/// Fills the whole bank that holds `screen`.
#[inline(never)]
pub unsafe fn clear(screen: u16, byte: u8) {
    // SAFETY: the module's contract.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/clear.asm"),
            inout("hl") screen => _,
            in("c") byte,
            out("a") _,
            out("b") _,
            options(self_modifying, stack = 0),
        );
    }
}

/// # Safety
/// As for [`core::ptr::copy_nonoverlapping`], with a length that is not 0.
#[inline(never)]
pub unsafe fn copy(from: *const u8, to: *mut u8, length: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/copy.asm"),
            inout("hl") from => _,
            inout("de") to => _,
            inout("bc") length => _,
            out("a") _,
            options(self_modifying, stack = 0),
        );
    }
}
