//! What a [`Sprite`](super::Sprite) holds with banks: its size, and the way to its record. That is
//! [far data](crate::rt::far), with its pixels and code. Each item stands for its namesake in `near.rs`.

use super::overlap::{self, Overlap, Source};
use super::{Form, blit, noted, saver};
use crate::gfx::canvas::Area;
use crate::gfx::format::Format;
use crate::gfx::kernels::address::Extent;
use crate::gfx::kernels::{Careful, ring};
use crate::rt::far::{self, Bank, Map, Restore, Tag};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Blit {
    pub(in crate::gfx) extent: Extent,
    bank: Bank,
    record: *const blit::Blit,
    pub(in crate::gfx) form: Form,
}

/// Its record is the one in a [`saver::Saver`].
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Saver {
    pub(super) blit: Blit,
}

#[derive(Clone, Copy)]
pub struct Stamp {
    bank: Bank,
    record: *const ring::Stamp,
}

const fn to(record: &'static blit::Blit, bank: Bank) -> Blit {
    Blit {
        extent: record.extent,
        bank,
        record,
        form: record.form,
    }
}

pub(super) const fn blit(tag: &'static Tag<blit::Blit>) -> Blit {
    to(tag.data, tag.bank())
}

pub(super) const fn saver(tag: &'static Tag<saver::Saver>) -> Saver {
    let mut blit = to(&tag.data.blit, tag.bank());
    // This pointer may reach all of the `Saver`.
    blit.record = (&raw const *tag.data)
        .wrapping_byte_add(core::mem::offset_of!(saver::Saver, blit))
        .cast();
    Saver { blit }
}

pub(super) const fn stamp(tag: &'static Tag<ring::Stamp>) -> Stamp {
    Stamp {
        bank: tag.bank(),
        record: tag.data,
    }
}

/// The body of a scope that only calls a function, which must leave BC' and HL' alone.
/// The operands are its arguments, and any index registers that it changes.
macro_rules! call {
    ($map:expr, $routine:path, $($operands:tt)*) => {
        crate::z80_asm!(
            include_str!("../../../asm/far_call.asm"),
            inout("a") $map.0 => _,
            $($operands)*
            routine = sym $routine,
        )
    };
}

/// A scope round a function that takes a record and a position.
macro_rules! placing {
    ($name:ident, $routine:path, $record:ty) => {
        far::scope! {
            unsafe fn $name<F: Format>(map: Map, record: *const $record, x: i16, y: i16) {
                // SAFETY: the caller's promise, and that the map is the record's.
                unsafe {
                    call!(
                        map,
                        $routine,
                        inout("hl") record => _,
                        inout("de") x => _,
                        inout("bc") y => _,
                        out("ix") _,
                        out("iy") _,
                    );
                }
            }
        }
    };
}

placing!(draw_far, blit::Blit::draw::<F>, blit::Blit);
placing!(draw_far_noted, noted::draw::<F>, blit::Blit);
placing!(enter_far, saver::enter::<F>, u8);
placing!(enter_far_lasting, saver::enter_lasting::<F>, u8);
placing!(put_far, ring::put::<F>, ring::Stamp);

far::scope! {
    unsafe fn run_far(map: Map, stub: *const blit::Stub, address: u16) {
        // SAFETY: the caller's promise, and that the map is the stub's.
        unsafe {
            call!(
                map,
                blit::Stub::run,
                inout("hl") stub => _,
                inout("de") address => _,
                out("bc") _,
                out("ix") _,
            );
        }
    }
}

far::scope! {
    /// With no `kernel`, it takes the record's.
    unsafe fn draw_far_part<F: Format>(
        map: Map,
        record: *const blit::Blit,
        kernel: Option<Careful>,
        area: &Area,
    ) {
        let _restore = Restore::new();
        // SAFETY: the caller's promise, and that the map is the record's.
        unsafe {
            let record = &*map.select(record);
            record.draw_part_with::<F>(kernel.unwrap_or(record.careful), area);
        }
    }
}

impl Blit {
    pub(in crate::gfx) fn draw<F: Format>(&self, x: i16, y: i16) {
        // SAFETY: the map is the record's.
        unsafe { draw_far::<F>(self.bank.map(), self.record, x, y) }
    }

    pub(in crate::gfx) unsafe fn run(&self, address: u16) {
        // SAFETY: the caller's promise.
        unsafe { run_far(self.bank.map(), &raw const (*self.record).stub, address) }
    }

    pub(in crate::gfx) fn area<F: Format>(&self, column: i16, y: i16) -> Option<Area> {
        Area::of::<F>(column, y, self.extent.width::<F>(), self.extent.height())
    }

    pub(in crate::gfx) unsafe fn draw_part<F: Format>(&self, area: &Area) {
        // SAFETY: the caller's promise.
        unsafe { draw_far_part::<F>(self.bank.map(), self.record, None, area) }
    }

    pub(in crate::gfx) unsafe fn draw_part_with<F: Format>(&self, kernel: Careful, area: &Area) {
        // SAFETY: the caller's promise.
        unsafe { draw_far_part::<F>(self.bank.map(), self.record, Some(kernel), area) }
    }
}

pub unsafe fn draw_noted<F: Format>(blit: &Blit, x: i16, y: i16) {
    // SAFETY: the caller's promise, and the map is the record's.
    unsafe { draw_far_noted::<F>(blit.bank.map(), blit.record, x, y) }
}

impl Saver {
    pub(in crate::gfx) unsafe fn draw<F: Format>(&self, x: i16, y: i16) {
        // SAFETY: the caller's promise.
        unsafe {
            let places = saver::places_of(self.blit.record);
            enter_far::<F>(self.blit.bank.map(), places, x, y);
        }
    }

    pub(in crate::gfx) unsafe fn draw_lasting<F: Format>(&self, x: i16, y: i16) {
        // SAFETY: the caller's promise.
        unsafe {
            let places = saver::places_of(self.blit.record);
            enter_far_lasting::<F>(self.blit.bank.map(), places, x, y);
        }
    }
}

pub unsafe fn put<F: Format>(stamp: &Stamp, x: i16, y: i16) {
    // SAFETY: the caller's promise.
    unsafe { put_far::<F>(stamp.bank.map(), stamp.record, x, y) }
}

pub(super) fn search<F: Format>(
    first: &Blit,
    (column, y): (i16, i16),
    second: &Blit,
    (other_column, other_y): (i16, i16),
) -> Option<Overlap> {
    // Most pairs are told apart here, with no change of map.
    let (ours, theirs) = (first.extent, second.extent);
    overlap::shared(column, ours.width::<F>(), other_column, theirs.width::<F>())?;
    overlap::shared(y, ours.height(), other_y, theirs.height())?;
    // SAFETY: each map is its record's.
    unsafe {
        search_far::<F>(
            (first.bank.map(), first.record),
            (column, y),
            (second.bank.map(), second.record),
            (other_column, other_y),
        )
    }
}

far::scope! {
    unsafe fn search_far<F: Format>(
        (map, record): (Map, *const blit::Blit),
        place: (i16, i16),
        (other_map, other_record): (Map, *const blit::Blit),
        other_place: (i16, i16),
    ) -> Option<Overlap> {
        let _restore = Restore::new();
        // SAFETY: the caller's promise.
        unsafe {
            let blit = map.select(record).read();
            let first = Source { blit: &blit, map };
            let blit = other_map.select(other_record).read();
            let second = Source { blit: &blit, map: other_map };
            overlap::search_sources::<F>(first, place, second, other_place)
        }
    }
}
