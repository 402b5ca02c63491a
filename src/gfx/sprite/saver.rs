//! Sprites that save what they cover. `asm/gfx/saving/records.asm` explains the records.

use core::mem::{MaybeUninit, offset_of};

use super::blit::Blit;
use super::{Form, held};
use crate::gfx::canvas::Span;
use crate::gfx::format::{Format, Packed};
use crate::gfx::global::Global;
use crate::gfx::kernels::address::{LOWEST_BANK, TARGET};
use crate::gfx::kernels::saving;
use crate::z80_asm;

/// The frame's free places.
pub static LEFT: Global<u8> = Global::new(0);
/// The sprites that are being erased are known to have their code still.
pub static HAVE_CODE: Global<bool> = Global::new(false);

/// A sprite whose kernel saves what it covers. `saving/entry.asm` knows the order of the fields.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Saver {
    /// Whether a narrow sprite is compiled, or a wide one can be swapped. Bit 7 says that its code restores too.
    flag: u8,
    /// How many of the renderer's places it takes.
    places: u8,
    pub(super) blit: Blit,
    /// Its careful kernel, if it has one.
    across: Option<saving::Draw>,
    by_width: ByWidth,
}

#[derive(Clone, Copy)]
#[repr(C)]
union ByWidth {
    /// If it is wide: what restores it where it crosses a page.
    restore_wide: unsafe fn(),
    /// If it is narrow: how far into its code its shape ends, or 0 unless that code restores too.
    shape_end: u16,
}

impl Saver {
    pub(super) const fn new<F: Format, const W: usize, const H: usize>(
        blit: Blit,
        place_bytes: usize,
        careful: saving::Draw,
        is_compiled: bool,
        shape_end: u16,
    ) -> Self {
        let places = ((W * H).next_multiple_of(2) + saving::OVERHEAD).div_ceil(place_bytes);
        assert!(
            places <= 255,
            "this sprite is far too large for its `Saved<BYTES>`: raise BYTES"
        );
        // The start of a page that one row leaves must not lie under another row of the sprite.
        let (stride, rows) = (F::WIDTH_BYTES, (H + 14) / 8);
        let spares_itself = 256 % stride == 0 || 256 % stride >= W || rows <= 256 / stride;
        let (flag, across) = if W <= saving::NARROW && W * H <= 16 {
            // It is so small that drawing it in parts is fast enough.
            (false, None)
        } else if W <= saving::NARROW {
            (is_compiled, Some(careful))
        } else {
            (spares_itself && rows * stride <= 2048 - 256, None)
        };
        Self {
            flag: flag as u8 | ((flag && shape_end != 0) as u8) << 7,
            across,
            places: places as u8,
            blit,
            by_width: match W {
                ..=saving::NARROW => ByWidth { shape_end },
                _ => ByWidth {
                    restore_wide: saving::restore::<F, W, H, { saving::WIDE }>,
                },
            },
        }
    }

    /// # Safety
    /// A frame must be open on the current canvas, for the backdrop that this was made for.
    #[cfg(not(cpc_banks))]
    pub(in crate::gfx) unsafe fn draw<F: Format>(&self, x: i16, y: i16) {
        let saver = (&raw const *self).cast::<u8>();
        // SAFETY: the caller's promise.
        unsafe { enter::<F>(saver.add(offset_of!(Self, places)), x, y) }
    }

    /// As [`draw`](Self::draw), with records that need nothing of the sprite's to erase it.
    ///
    /// # Safety
    /// The same.
    #[cfg(not(cpc_banks))]
    pub(in crate::gfx) unsafe fn draw_lasting<F: Format>(&self, x: i16, y: i16) {
        let saver = (&raw const *self).cast::<u8>();
        // SAFETY: the caller's promise.
        unsafe { enter_lasting::<F>(saver.add(offset_of!(Self, places)), x, y) }
    }
}

/// # Safety
/// `blit` must be that field of a [`Saver`].
#[cfg(cpc_banks)]
pub(super) unsafe fn places_of(blit: *const Blit) -> *const u8 {
    // SAFETY: the caller's promise.
    unsafe {
        blit.cast::<u8>()
            .sub(offset_of!(Saver, blit) - offset_of!(Saver, places))
    }
}

/// # Safety
/// A frame must be open, and `places` be that field of a [`Saver`] for its backdrop.
#[inline(never)]
pub(super) unsafe fn enter<F: Format>(places: *const u8, x: i16, y: i16) {
    // SAFETY: the caller's promise. A sprite is drawn only if its places are free, and they have room
    // for its records. The kernels are assembly throughout, so they have no frames.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/screen.asm"),
            include_str!("../../../asm/gfx/saving/entry.asm"),
            include_str!("../../../asm/gfx/saving/swapped.asm"),
            include_str!("../../../asm/gfx/saving/cut.asm"),
            inout("hl") places => _,
            inout("de") x => _,
            inout("bc") y => _,
            out("a") _,
            out("ix") _,
            out("iy") _,
            STRIDE = const F::WIDTH_BYTES,
            SHIFT = const F::PACKING.shift,
            target = sym TARGET,
            left = sym LEFT,
            size = sym saving::PART_SIZE,
            KERNEL = const offset_of!(Blit, careful),
            FORM = const offset_of!(Blit, form),
            FIRST_MIRRORED = const Form::OpaqueMirrored as u8,
            FIRST_MASKED = const Form::MaskedMirrored as u8,
            lowest_bank = sym LOWEST_BANK,
            swap_down = sym saving::swap_record::<F, false>,
            swap_up = sym saving::swap_record::<F, true>,
            RESTORE = const offset_of!(Saver, by_width) - offset_of!(Saver, blit.stub),
            ACROSS = const offset_of!(Saver, across) - offset_of!(Saver, blit.stub),
            options(returns, self_modifying, stack = 14),
        );
    }
}

/// # Safety
/// As for [`enter`].
#[inline(never)]
pub(super) unsafe fn enter_lasting<F: Format>(places: *const u8, x: i16, y: i16) {
    // SAFETY: as in `enter`. A sprite has a shape only if its places have room for that too.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/saving/lasting.asm"),
            inout("hl") places => _,
            inout("de") x => _,
            inout("bc") y => _,
            out("a") _,
            out("ix") _,
            out("iy") _,
            enter = sym enter::<F>,
            row_above = sym saving::row_above::<F>,
            have_code = sym HAVE_CODE,
            BANKS = const cfg!(cpc_banks) as u8,
            NARROW = const saving::NARROW,
            STRIDE = const F::WIDTH_BYTES,
            CODE = const offset_of!(Saver, blit.stub.kernel) - offset_of!(Saver, places),
            SHAPE_END = const offset_of!(Saver, by_width) - offset_of!(Saver, places),
            options(returns, self_modifying, stack = 6),
        );
    }
}

/// Has sprites add their records at `end` and below, with `places` free, and keep the newest at `top`.
///
/// # Safety
/// Both addresses must stay good for as long as sprites are drawn.
unsafe fn open(top: *mut *mut u16, end: *mut u16, places: u8) {
    LEFT.set(places);
    // SAFETY: the caller's promise.
    unsafe {
        top.write(end);
        z80_asm!(";banks resident offscreen shallow no-calls no-stores", "ld (__saving_from+2),hl", "ld (__saving_to+2),hl", in("hl") top);
    }
}

/// With no renderer, a few lines at a time are saved and then forgotten.
///
/// # Safety
/// No frame may be open.
pub(super) unsafe fn draw_unsaved<F: Format>(saver: &held::Saver, x: i16, y: i16) {
    const BYTES: u8 = 128;
    /// The `top`, and then as in a renderer's records.
    #[repr(align(2))]
    struct Room(#[allow(dead_code)] [u8; 2 + saving::SPARE + saving::OVERHEAD + BYTES as usize]);

    let (extent, top, height) = (saver.blit.extent, TARGET.top.read(), TARGET.height.read());
    let Some(mut rest) = Span::clip(y, extent.height(), height) else {
        return;
    };
    let (mut band, mut columns) = (BYTES, 1);
    while columns < extent.width::<F>() {
        (band, columns) = (band / 2, columns * 2);
    }
    let mut room = MaybeUninit::<Room>::uninit();
    let room = room.as_mut_ptr();
    while rest.length != 0 {
        let lines = rest.length.min(band);
        TARGET.top.write(top.wrapping_add(rest.start));
        TARGET.height.write(lines);
        // SAFETY: the caller's promise. What shows of the sprite in these lines has `BYTES` at most.
        unsafe {
            open(room.cast(), room.add(1).cast(), u8::MAX);
            saver.draw::<F>(x, y - i16::from(rest.start));
        }
        (rest.start, rest.length) = (rest.start + lines, rest.length - lines);
    }
    TARGET.top.write(top);
    TARGET.height.write(height);
}
