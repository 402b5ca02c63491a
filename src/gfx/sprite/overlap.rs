//! Collision between two sprites, exact to the pixel.

use super::{Blit, Form, Sprite};
use crate::gfx::format::{Format, Packed, column_of};
use crate::gfx::renderer::Erase;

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

impl<F: Format, E: Erase> Sprite<F, E> {
    /// Where this sprite, drawn at `(x, y)`, and another would first cover the same pixel. It does
    /// not look at the screen. A sprite without a mask covers its whole rectangle.
    #[inline]
    pub fn overlap<O: Erase>(
        &self,
        (x, y): (i16, i16),
        other: &Sprite<F, O>,
        (other_x, other_y): (i16, i16),
    ) -> Option<Overlap> {
        search::<F>(
            &self.blit,
            (column_of::<F>(x), y),
            &other.blit,
            (column_of::<F>(other_x), other_y),
        )
    }
}

/// Where two runs meet: how far into each, and for how long.
struct Shared {
    into: u8,
    into_other: u8,
    length: u8,
}

fn shared(start: i16, length: u8, other_start: i16, other_length: u8) -> Option<Shared> {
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

#[inline(never)]
fn search<F: Format>(
    first: &Blit,
    (column, y): (i16, i16),
    second: &Blit,
    (other_column, other_y): (i16, i16),
) -> Option<Overlap> {
    let (width, other_width) = (first.extent.width::<F>(), second.extent.width::<F>());
    let across = shared(column, width, other_column, other_width)?;
    let down = shared(y, first.extent.height(), other_y, second.extent.height())?;
    for line in 0..down.length {
        let mut ours = Reader::new(first, width, across.into, down.into + line);
        let mut theirs = Reader::new(
            second,
            other_width,
            across.into_other,
            down.into_other + line,
        );
        for byte in 0..across.length {
            let both = match ours.covered() {
                0 => 0,
                covered => covered & theirs.covered(),
            };
            if both != 0 {
                let mut pixel = 0;
                while both & F::PACKING.mask(pixel) == 0 {
                    pixel += 1;
                }
                let mask = F::PACKING.mask(pixel);
                let column = column.wrapping_add(i16::from(across.into + byte));
                return Some(Overlap {
                    x: column << F::PACKING.shift | pixel as i16,
                    y: y.wrapping_add(i16::from(down.into + line)),
                    pen: F::PACKING.pen(ours.pixels() & mask),
                    other_pen: F::PACKING.pen(theirs.pixels() & mask),
                });
            }
            ours.advance();
            theirs.advance();
        }
    }
    None
}

/// Reads a line of a sprite from left to right, as it would be drawn. It must be read only at
/// columns and lines that the sprite has.
struct Reader {
    entry: *const u8,
    step: i8,
    table: *const u8,
    form: Form,
}

impl Reader {
    fn new(blit: &Blit, width: u8, column: u8, line: u8) -> Self {
        let form = blit.form;
        let backwards = form != Form::Linear && (line & 1 != 0) != form.is_mirrored();
        let size = form.line_bytes(1) as i8;
        let (nth, step) = if backwards {
            (width - 1 - column, -size)
        } else {
            (column, size)
        };
        let offset = usize::from(line) * usize::from(form.line_bytes(width));
        Self {
            entry: (blit.stub.data).wrapping_add(offset + usize::from(form.line_bytes(nth))),
            step,
            table: blit.stub.table(),
            form,
        }
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.entry = self.entry.wrapping_offset(self.step.into());
    }

    #[inline(always)]
    fn stored(&self, offset: usize) -> u8 {
        // SAFETY: the entry is in the sprite's data, and only forms with masks read its second byte.
        unsafe { *self.entry.add(offset) }
    }

    #[inline(always)]
    fn look_up(&self, page: usize, byte: u8) -> u8 {
        // SAFETY: each form looks only in the pages that its table has.
        unsafe { *self.table.add(page * 256 + usize::from(byte)) }
    }

    /// The bits of the pixels that are not clear.
    fn covered(&self) -> u8 {
        let byte = self.stored(0);
        match self.form {
            Form::Masked | Form::Sensing => !byte,
            Form::Table | Form::MaskedMirrored => !self.look_up(0, byte),
            Form::TableRecoloured | Form::TableMirrored => {
                !self.look_up(0, byte) | self.look_up(1, byte)
            }
            _ => 0xFF,
        }
    }

    fn pixels(&self) -> u8 {
        let byte = self.stored(usize::from(self.form.has_masks()));
        match self.form {
            Form::MaskedMirrored | Form::OpaqueRecoloured | Form::OpaqueMirrored => {
                self.look_up(0, byte)
            }
            Form::TableRecoloured | Form::TableMirrored => self.look_up(1, byte),
            _ => byte,
        }
    }
}
