//! From a picture and a method to a sprite's data, table and kernel, all at build time.

#![allow(missing_docs, reason = "public only for the macros")]

use core::mem::MaybeUninit;

use super::blit::{Blit, Stub};
use super::erase::{Erase, Filler, Way};
use super::saver::Saver;
use super::tables::{MASKS, MIRRORS, Pages, Translation};
use super::{Form, Sprite, held};
use crate::gfx::format::{Format, Packing};
use crate::gfx::kernels::address::Extent;
use crate::gfx::kernels::{Kernel, memory, saving, sprites};
use crate::gfx::picture::{Byte, CLEAR, Picture, SAME_PENS};
use crate::rt::far::Tag;

/// The word in `sprite!` that picks a method.
#[allow(non_camel_case_types)]
#[derive(Clone, Copy, Debug)]
pub enum Method {
    compiled,
    masked,
    masked_no_stack,
    table,
    opaque,
    ldi,
    compact,
    xor,
    or,
    and,
    sensing,
}

/// Everything about a sprite that is settled before its arrays' lengths are known.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    method: Method,
    pub(super) packing: Packing,
    pub(super) stride: usize,
    /// As it is stored.
    picture: Picture<'a>,
    /// The picture in reading order, if that has been worked out.
    bytes: &'a [Byte],
    form: Form,
    /// What a table does to the pens, while drawing.
    pens: [u8; 16],
    /// Its kernel saves what it covers.
    pub(super) saves: bool,
}

impl<'a> Plan<'a> {
    pub const fn new<F: Format>(method: Method, picture: Picture<'a>) -> Self {
        let packing = Packing::of(F::MODE);
        let picture = picture.padded(packing);
        Extent::new::<F>(picture.width() / packing.pixels(), picture.height());
        // The search's arrays must fit in the 32 KB that the target allows a value.
        assert!(
            !matches!(method, Method::compiled)
                || (picture.width() / packing.pixels() + 2) * picture.height() <= 2000,
            "this picture is too large to compile: (bytes + 2) * lines may be 2,000 at most"
        );
        let form = match method {
            Method::compiled if uses_pen_0(&picture) => Form::Masked,
            Method::compiled | Method::table => Form::Table,
            Method::masked | Method::masked_no_stack => Form::Masked,
            Method::opaque | Method::compact => Form::Opaque,
            Method::ldi => Form::Linear,
            Method::xor => Form::Xor,
            Method::or => Form::Or,
            Method::and => Form::And,
            Method::sensing => Form::Sensing,
        };
        Self {
            method,
            packing,
            stride: F::WIDTH_BYTES,
            picture,
            bytes: &[],
            form,
            pens: SAME_PENS,
            saves: false,
        }
    }

    /// The same sprite, for a renderer that saves what it covers. This comes after any option.
    pub const fn saving(mut self) -> Self {
        self.saves = true;
        self.form = match (self.method, self.form) {
            (Method::compiled, _) => Form::Masked,
            (_, Form::Linear) => Form::Opaque,
            (_, form) => form,
        };
        self
    }

    /// Which of a sprite's two plans `E` needs.
    pub const fn is_for<E: Erase>(&self) -> bool {
        self.saves == matches!(E::WAY, Way::Saved { .. })
    }

    /// Mirrors while drawing where the method can, so that both directions share their data.
    pub const fn mirrored(mut self) -> Self {
        assert!(!self.form.is_mirrored(), "`mirrored` is given twice");
        match self.method {
            Method::opaque => self.form = Form::OpaqueMirrored,
            Method::table => self.form = Form::TableMirrored,
            Method::masked => self.form = Form::MaskedMirrored,
            _ => self.picture = self.picture.mirrored(),
        }
        self
    }

    /// Recolours while drawing where the method can, so that all colours share their data.
    pub const fn recolour(mut self, pens: [u8; 16]) -> Self {
        if !matches!(self.method, Method::opaque | Method::table) {
            self.picture = self.picture.recoloured(pens);
            if matches!(self.method, Method::compiled) && uses_pen_0(&self.picture) {
                self.form = Form::Masked;
            }
            return self;
        }
        let mut pen = 0;
        while pen < self.packing.pens() as usize {
            if self.pens[pen] != CLEAR {
                self.pens[pen] = pens[self.pens[pen] as usize];
            }
            assert!(
                self.pens[pen] < self.packing.pens() || self.pens[pen] == CLEAR,
                "`recolour` gives a pen that the mode lacks"
            );
            pen += 1;
        }
        self.form = match self.form {
            Form::Opaque => Form::OpaqueRecoloured,
            Form::Table => Form::TableRecoloured,
            translated => translated,
        };
        self
    }

    /// In bytes.
    pub const fn width(&self) -> usize {
        self.picture.width() / self.packing.pixels()
    }

    pub const fn height(&self) -> usize {
        self.picture.height()
    }

    /// All the picture's bytes. rustc takes long over each, and data and code read it many times.
    pub const fn bytes<const N: usize>(&self) -> [Byte; N] {
        let (mut bytes, width) = ([Byte { mask: 0, pixels: 0 }; N], self.width());
        let mut at = 0;
        while at < N {
            bytes[at] = self.picture.byte(self.packing, at % width, at / width);
            at += 1;
        }
        bytes
    }

    /// The same plan, with the result of [`bytes`](Self::bytes) at hand. This comes after any option.
    pub const fn knowing(mut self, bytes: &'a [Byte]) -> Self {
        self.bytes = bytes;
        self
    }

    pub(super) const fn byte(&self, column: usize, y: usize) -> Byte {
        match self.bytes {
            [] => self.picture.byte(self.packing, column, y),
            bytes => bytes[y * self.width() + column],
        }
    }

    /// It is even, since the kernels pop two bytes at a time.
    pub const fn data_len(&self) -> usize {
        (self.form.line_bytes(self.width() as u8) as usize * self.height()).next_multiple_of(2)
    }

    pub const fn data<const N: usize>(&self) -> [u8; N] {
        let mut data = [0; N];
        self.write_data(&mut data, 0);
        data
    }

    /// Stores the picture in `data` from `at` on.
    pub const fn write_data(&self, data: &mut [u8], mut at: usize) {
        let (width, height) = (self.width(), self.height());
        let has_masks = self.form.has_masks();
        let mut y = 0;
        while y < height {
            let backwards = y % 2 == 1 && !matches!(self.form, Form::Linear);
            let mut nth = 0;
            while nth < width {
                let column = if backwards { width - 1 - nth } else { nth };
                let byte = self.byte(column, y);
                if has_masks {
                    data[at] = byte.mask;
                    at += 1;
                }
                data[at] = match self.form {
                    Form::And => byte.pixels | byte.mask,
                    _ => byte.pixels,
                };
                at += 1;
                nth += 1;
            }
            y += 1;
        }
    }

    pub const fn table_len(&self) -> usize {
        match self.form {
            Form::TableRecoloured | Form::TableMirrored => 512,
            Form::Table | Form::OpaqueRecoloured | Form::OpaqueMirrored | Form::MaskedMirrored => {
                256
            }
            _ => 0,
        }
    }

    pub const fn table<const N: usize>(&self) -> Pages<N> {
        let mut table = [0; N];
        let mode = self.packing.shift as usize - 1;
        match self.form {
            Form::Table => table.copy_from_slice(&MASKS[mode]),
            Form::MaskedMirrored => table.copy_from_slice(&MIRRORS[mode]),
            _ => self.write_table(&mut table),
        }
        Pages(table)
    }

    /// Equal tables are merged when the program is linked, so most sprites share one.
    const fn write_table(&self, table: &mut [u8]) {
        let translation = Translation {
            packing: self.packing,
            mirror: self.form.is_mirrored(),
            pens: self.pens,
            pen_0_is_clear: table.len() == 512,
        };
        let (mut index, is_needed) = (0, !table.is_empty());
        while index < 256 && is_needed {
            let byte = translation.apply(index as u8);
            match self.form {
                Form::TableRecoloured | Form::TableMirrored => {
                    table[index] = byte.mask | byte.pixels;
                    table[256 + index] = byte.pixels;
                }
                _ => table[index] = byte.pixels,
            }
            index += 1;
        }
    }

    pub(super) const fn is_compiled(&self) -> bool {
        matches!(self.method, Method::compiled)
    }

    /// What compiled code calls where a row may cross a page.
    pub(super) const fn check<F: Format, const W: usize, const H: usize>(&self) -> Kernel {
        match self.form {
            Form::Masked => sprites::check_masked::<F, W, H>,
            _ => sprites::check_table::<F, W, H>,
        }
    }

    const fn kernel<F: Format, const W: usize, const H: usize>(&self) -> Kernel {
        match (self.method, self.form) {
            (Method::compact, _) => sprites::compact::<F, W, H>,
            (Method::masked_no_stack, _) => sprites::masked_no_stack::<F, W, H, false>,
            (_, Form::Linear) => sprites::ldi::<F, W, H, false>,
            (_, Form::Opaque) => sprites::opaque::<F, W, H, false>,
            (_, Form::Xor) => sprites::xor::<F, W, H, false>,
            (_, Form::Or) => sprites::or::<F, W, H, false>,
            (_, Form::And) => sprites::and::<F, W, H, false>,
            (_, Form::Table) => sprites::table::<F, W, H, false>,
            (_, Form::OpaqueRecoloured) => sprites::opaque_translated::<F, W, H, false>,
            (_, Form::TableRecoloured) => sprites::table_translated::<F, W, H, false>,
            (_, Form::OpaqueMirrored) => sprites::opaque_translated::<F, W, H, true>,
            (_, Form::TableMirrored) => sprites::table_translated::<F, W, H, true>,
            (_, Form::MaskedMirrored) => sprites::masked_mirrored::<F, W, H, true>,
            (_, Form::Masked) => sprites::masked::<F, W, H, false>,
            (_, Form::Sensing) => sprites::sensing::<F, W, H, false>,
        }
    }

    const fn saving_kernel<F: Format, const W: usize, const H: usize, const STEPS: u8>(
        &self,
    ) -> saving::Draw {
        match self.form {
            Form::Linear | Form::Opaque => saving::opaque::<F, W, H, false, STEPS>,
            Form::Xor => saving::xor::<F, W, H, false, STEPS>,
            Form::Or => saving::or::<F, W, H, false, STEPS>,
            Form::And => saving::and::<F, W, H, false, STEPS>,
            Form::Table => saving::table::<F, W, H, false, STEPS>,
            Form::OpaqueRecoloured => saving::opaque_translated::<F, W, H, false, STEPS>,
            Form::TableRecoloured => saving::table_translated::<F, W, H, false, STEPS>,
            Form::OpaqueMirrored => saving::opaque_translated::<F, W, H, true, STEPS>,
            Form::TableMirrored => saving::table_translated::<F, W, H, true, STEPS>,
            Form::MaskedMirrored => saving::masked_mirrored::<F, W, H, true, STEPS>,
            Form::Masked => saving::masked::<F, W, H, false, STEPS>,
            Form::Sensing => saving::sensing::<F, W, H, false, STEPS>,
        }
    }

    /// The record of a plan that does not save.
    ///
    /// # Safety
    /// `F`, `W` and `H` must be the plan's own, and the slices what it made: `code` by `Code::link`.
    pub const unsafe fn blit<F: Format, E: Erase, const W: usize, const H: usize>(
        &self,
        data: &'static [u8],
        table: &'static [u8],
        code: &'static [MaybeUninit<u8>],
    ) -> Blit {
        let kernel = if self.is_compiled() {
            code.as_ptr().cast()
        } else if self.saves {
            self.saving_kernel::<F, W, H, { saving::IN_PAGE }>() as *const u8
        } else {
            self.kernel::<F, W, H>() as *const u8
        };
        let table = if table.is_empty() {
            None
        } else {
            Some(table.as_ptr())
        };
        Blit {
            extent: Extent::new::<F>(W, H),
            stub: Stub::new(data.as_ptr(), table, kernel),
            careful: match self.saves {
                true => self.form.part::<F>(),
                false => self.form.careful::<F>(),
            },
            form: self.form,
        }
    }

    /// The record of a plan that saves. It is of no use unless the plan is [for `E`](Self::is_for).
    ///
    /// # Safety
    /// As for [`blit`](Self::blit).
    pub const unsafe fn saver<F: Format, E: Erase, const W: usize, const H: usize>(
        &self,
        data: &'static [u8],
        table: &'static [u8],
        code: &'static [MaybeUninit<u8>],
    ) -> Saver {
        Saver::new::<F, W, H>(
            // SAFETY: the caller's promise.
            unsafe { self.blit::<F, E, W, H>(data, table, code) },
            match E::WAY {
                Way::Saved { place_bytes } => place_bytes,
                _ => usize::MAX,
            },
            self.saving_kernel::<F, W, H, { saving::CAREFUL }>(),
            self.is_compiled(),
            match self.restores_itself() {
                true => code.len() as u16 - 1,
                false => 0,
            },
        )
    }

    /// # Safety
    /// The tag must name the record of a plan for `F`, `E`, `W` and `H`, with its data and code.
    pub const unsafe fn plain_sprite<F: Format, E: Erase, const W: usize, const H: usize>(
        tag: &'static Tag<Blit>,
    ) -> Sprite<F, E> {
        let (blit, fill) = (held::blit(tag), memory::solid_box::<F, W, H>);
        // SAFETY: each way has that type for its body.
        Sprite::from_body(unsafe {
            match E::WAY {
                Way::Plain => cast(&blit),
                Way::Filled => cast(&Filler { blit, fill }),
                _ => panic!("this backdrop needs sprites of its own method"),
            }
        })
    }

    /// # Safety
    /// As for [`plain_sprite`](Self::plain_sprite).
    pub const unsafe fn saved_sprite<F: Format, E: Erase, const W: usize, const H: usize>(
        tag: &'static Tag<Saver>,
    ) -> Sprite<F, E> {
        // SAFETY: a plan that saves is only for a way that has this body.
        Sprite::from_body(unsafe { cast(&held::saver(tag)) })
    }

    /// Room enough for compiled code; none for other methods.
    pub const fn code_capacity(&self) -> usize {
        if self.is_compiled() {
            // Sparse code is followed by its restoring, and its shape.
            let more = if self.saves && self.width() <= saving::NARROW {
                25
            } else {
                0
            };
            (14 * self.width() + 20 + more) * self.height() + 24
        } else {
            0
        }
    }

    /// The most constants that the code can use.
    pub const fn use_capacity(&self) -> usize {
        self.code_capacity() / 6
    }
}

/// # Safety
/// The two types must be the same.
const unsafe fn cast<From, To>(value: &From) -> To {
    // SAFETY: the caller's promise.
    unsafe { core::mem::transmute_copy(value) }
}

/// Whether the picture needs masks of its own, since a table would take pen 0 for clear.
const fn uses_pen_0(picture: &Picture) -> bool {
    let mut y = 0;
    while y < picture.height() {
        let mut x = 0;
        while x < picture.width() {
            if picture.pen(x, y) == 0 {
                return true;
            }
            x += 1;
        }
        y += 1;
    }
    false
}
