//! Collision between two sprites, exact to the pixel.

use core::mem::MaybeUninit;

use super::blit::Blit;
use super::{Erase, Form, Sprite, held};
use crate::gfx::format::{Format, Packed, column_of};
use crate::gfx::kernels;
use crate::rt::In;
use crate::rt::far::Map;
use crate::z80_asm;

/// The first pixel, in reading order, that two sprites both cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlap {
    /// Its x, as the sprites' positions were given.
    pub x: i16,
    /// Its y.
    pub y: i16,
    /// The first sprite's pen there, which can tell a shield from a weak spot.
    pub pen: u8,
    /// The other sprite's.
    pub other_pen: u8,
}

impl<F: Format, E: Erase> Sprite<F, E, In<'_>> {
    /// Where this sprite, drawn at `(x, y)`, and another would first cover the same pixel. It does
    /// not look at the screen. A sprite without a mask covers its whole rectangle.
    /// Each x is rounded as `draw` rounds it, so after `draw_fine` test the shifted sprite that was drawn.
    pub fn overlap<O: Erase>(
        &self,
        (x, y): (i16, i16),
        other: &Sprite<F, O, In<'_>>,
        (other_x, other_y): (i16, i16),
    ) -> Option<Overlap> {
        held::search::<F>(
            self.blit(),
            (column_of::<F>(x), y),
            other.blit(),
            (column_of::<F>(other_x), other_y),
        )
    }
}

/// Where two runs meet: how far into each, and for how long.
pub(super) struct Shared {
    into: u8,
    into_other: u8,
    length: u8,
}

pub(super) fn shared(start: i16, length: u8, other_start: i16, other_length: u8) -> Option<Shared> {
    let gap = u8::try_from(start.abs_diff(other_start)).ok()?;
    let (into, into_other) = if start < other_start {
        (gap, 0)
    } else {
        (0, gap)
    };
    let length = (length.saturating_sub(into)).min(other_length.saturating_sub(into_other));
    (length > 0).then_some(Shared {
        into,
        into_other,
        length,
    })
}

/// A sprite's record, and the map under which its data is in view.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub blit: &'a Blit,
    pub map: Map,
}

#[cfg(not(cpc_banks))]
pub(super) fn search<F: Format>(
    first: &Blit,
    place: (i16, i16),
    second: &Blit,
    other_place: (i16, i16),
) -> Option<Overlap> {
    let source = |blit| Source { blit, map: Map() };
    // SAFETY: there is only one map.
    unsafe { search_sources::<F>(source(first), place, source(second), other_place) }
}

/// # Safety
/// It selects either map, so it is only for a scope.
#[inline(always)]
pub(super) unsafe fn search_sources<F: Format>(
    Source { blit: first, map }: Source,
    (column, y): (i16, i16),
    Source {
        blit: second,
        map: other_map,
    }: Source,
    (other_column, other_y): (i16, i16),
) -> Option<Overlap> {
    let (width, other_width) = (first.extent.width::<F>(), second.extent.width::<F>());
    let across = shared(column, width, other_column, other_width)?;
    let down = shared(y, first.extent.height(), other_y, second.extent.height())?;
    let ours = |byte, line| entry(first, width, across.into + byte, down.into + line);
    let theirs = |byte, line| {
        entry(
            second,
            other_width,
            across.into_other + byte,
            down.into_other + line,
        )
    };

    // Every other line is stored backwards, so the even lines are searched, and then the odd ones
    // above whatever that found.
    let (mut end, mut found) = (down.length, None);
    for start in 0..2 {
        let lines = end / 2 + (end & !start & 1);
        if lines != 0 {
            let mut scans = [const { MaybeUninit::uninit() }; 2];
            let [our_scan, their_scan] = &mut scans;
            aim(
                our_scan,
                Source { blit: first, map },
                ours(0, start),
                width,
                across.length,
                down.into + start,
            );
            aim(
                their_scan,
                Source {
                    blit: second,
                    map: other_map,
                },
                theirs(0, start),
                other_width,
                across.length,
                down.into_other + start,
            );
            // SAFETY: both sprites have these columns, and every other line of these.
            let left = unsafe { scan(&scans, kernels::size(across.length, lines)) };
            let [columns_left, lines_left] = left.to_le_bytes();
            if lines_left != 0 {
                end = start + 2 * (lines - lines_left);
                found = Some(across.length - columns_left);
            }
        }
    }

    let byte = found?;
    let ours = Reader {
        blit: first,
        map,
        entry: ours(byte, end),
    };
    let theirs = Reader {
        blit: second,
        map: other_map,
        entry: theirs(byte, end),
    };
    let both = ours.covered() & theirs.covered();
    let (mut x, mut mask) = (
        column.wrapping_add(i16::from(across.into + byte)) << F::PACKING.shift,
        F::PACKING.mask(0),
    );
    while both & mask == 0 {
        (x, mask) = (x + 1, mask >> 1);
    }
    Some(Overlap {
        x,
        y: y.wrapping_add(i16::from(down.into + end)),
        pen: ours.pen::<F>(mask),
        other_pen: theirs.pen::<F>(mask),
    })
}

/// How `overlap.asm` reads one sprite.
#[repr(C)]
struct Scan {
    find_clear_bits: [u8; 4],
    advance: [u8; 2],
    gap: u16,
    first: *const u8,
    map: Map,
    page: u8,
}

/// # Safety
/// The scans must be filled in, and stay within their sprites for a rectangle of this size, which must not be empty.
#[inline(never)]
unsafe fn scan(scans: &[MaybeUninit<Scan>; 2], size: u16) -> u16 {
    let left;
    // SAFETY: the caller's promise.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/overlap.asm"),
            inout("hl") scans => _,
            inout("bc") size => left,
            out("a") _,
            out("de") _,
            BANKS = const cfg!(cpc_banks) as u8,
            options(self_modifying, stack = 4),
        );
    }
    left
}

const NOP: u8 = 0x00;
const INC_DE: u8 = 0x13;
const DEC_DE: u8 = 0x1B;

/// By [`Form`], the code that turns a stored byte into its clear bits.
static FIND_CLEAR_BITS: [[u8; 4]; Form::Sensing as usize + 1] = {
    const INC_H: u8 = 0x24;
    const DEC_H: u8 = 0x25;
    const LD_A_AT_HL: u8 = 0x7E;
    const XOR_AT_HL: u8 = 0xAE;
    const XOR_A: u8 = 0xAF;
    let mut code = [[XOR_A, NOP, NOP, NOP]; _];
    code[Form::Masked as usize] = [NOP; 4];
    code[Form::Sensing as usize] = [NOP; 4];
    code[Form::Table as usize] = [LD_A_AT_HL, NOP, NOP, NOP];
    code[Form::MaskedMirrored as usize] = [LD_A_AT_HL, NOP, NOP, NOP];
    code[Form::TableRecoloured as usize] = [LD_A_AT_HL, INC_H, XOR_AT_HL, DEC_H];
    code[Form::TableMirrored as usize] = [LD_A_AT_HL, INC_H, XOR_AT_HL, DEC_H];
    code
};

fn is_backwards(form: Form, line: u8) -> bool {
    form != Form::Linear && (line & 1 != 0) != form.is_mirrored()
}

/// Where the byte that is drawn at this column and line is stored.
fn entry(blit: &Blit, width: u8, column: u8, line: u8) -> *const u8 {
    let nth = if is_backwards(blit.form, line) {
        width - 1 - column
    } else {
        column
    };
    let index = usize::from(line) * usize::from(width) + usize::from(nth);
    let offset = if blit.form.has_masks() {
        2 * index
    } else {
        index
    };
    blit.stub.data.wrapping_add(offset)
}

/// Fills in a scan of `columns` bytes from `first`, which is on `line`, on every other line.
fn aim(
    scan: &mut MaybeUninit<Scan>,
    Source { blit, map }: Source,
    first: *const u8,
    width: u8,
    columns: u8,
    line: u8,
) {
    let form = blit.form;
    let (step, gap) = if is_backwards(form, line) {
        (DEC_DE, u16::from(2 * width) + u16::from(columns))
    } else {
        (INC_DE, u16::from(2 * width - columns))
    };
    let (second_step, gap) = if form.has_masks() {
        (step, 2 * gap)
    } else {
        (NOP, gap)
    };
    scan.write(Scan {
        find_clear_bits: FIND_CLEAR_BITS[form as usize],
        advance: [step, second_step],
        gap,
        first,
        map,
        page: (blit.stub.table() as usize >> 8) as u8,
    });
}

/// Reads one entry of a sprite's data.
struct Reader<'a> {
    blit: &'a Blit,
    map: Map,
    entry: *const u8,
}

impl Reader<'_> {
    fn stored(&self, offset: usize) -> u8 {
        // SAFETY: the entry is in the sprite's data, and only forms with masks read its second byte.
        // Only `search_sources` makes a reader.
        unsafe { *self.map.select(self.entry).add(offset) }
    }

    fn look_up(&self, page: usize, byte: u8) -> u8 {
        // SAFETY: each form looks only in the pages that its table has.
        unsafe { *self.blit.stub.table().add(page * 256 + usize::from(byte)) }
    }

    /// The bits of the pixels that are not clear.
    fn covered(&self) -> u8 {
        let byte = self.stored(0);
        match self.blit.form {
            Form::Masked | Form::Sensing => !byte,
            Form::Table | Form::MaskedMirrored => !self.look_up(0, byte),
            Form::TableRecoloured | Form::TableMirrored => {
                !self.look_up(0, byte) | self.look_up(1, byte)
            }
            _ => 0xFF,
        }
    }

    /// The pen of the pixel that has these bits.
    fn pen<F: Format>(&self, mask: u8) -> u8 {
        F::PACKING.pen(self.pixels() & mask)
    }

    fn pixels(&self) -> u8 {
        let byte = self.stored(usize::from(self.blit.form.has_masks()));
        match self.blit.form {
            Form::MaskedMirrored | Form::OpaqueRecoloured | Form::OpaqueMirrored => {
                self.look_up(0, byte)
            }
            Form::TableRecoloured | Form::TableMirrored => self.look_up(1, byte),
            _ => byte,
        }
    }
}
