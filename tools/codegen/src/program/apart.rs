//! Keeps the objects of a banked program apart, since all in one area must go in one bank.

use std::ops::Range;

use super::pack::{PAGE, Piece};
use crate::ir::{GlobalId, Module, Storage};
use crate::sort::Sort;

/// A local of this many bytes leaves the static frames, which are resident.
const LARGE_LOCAL: u16 = 128;
/// It then shares its memory with no other, so only this many bytes do.
const MOST_FREED: u32 = 12_000;
/// Variables up to this size may share pages with one another.
const SMALL_VARIABLE: u32 = 32;
/// How many of the hottest tables start a page each.
const MOST_PAGES: usize = 24;
/// A hot object up to this size is aligned so that it stays inside a page.
const SMALL_HOT: u32 = 63;

/// Makes the largest of `locals` into variables.
pub fn free_large_locals(module: &mut Module, locals: &[GlobalId]) {
    let (mut locals, mut freed) = (locals.to_vec(), 0);
    locals.order_by_key(|&id| std::cmp::Reverse(module.globals[id].size));
    for id in locals {
        let global = &mut module.globals[id];
        if global.size >= LARGE_LOCAL && freed < MOST_FREED {
            global.storage = Storage::Variable;
            freed += u32::from(global.size);
        }
    }
}

/// Takes out the pieces that are to be areas by themselves, with the alignment that their heat is worth.
/// Those of the `unpaged` sizes get none.
pub fn take(pieces: &mut Vec<Piece>, are_constant: bool, unpaged: &Range<u32>) -> Vec<Piece> {
    let mut alone =
        Vec::from_iter(pieces.extract_if(.., |it| are_constant || it.size > SMALL_VARIABLE));
    alone.order_by(Piece::priority);
    for (rank, piece) in alone.iter_mut().filter(|it| it.wants_page()).enumerate() {
        let is_worth_a_page = piece.dominant || piece.indexed && piece.size > SMALL_HOT;
        let span = match piece.size {
            size if unpaged.contains(&size) => 1,
            _ if rank < MOST_PAGES && is_worth_a_page => PAGE,
            size @ ..=SMALL_HOT => (size + 1).next_power_of_two(),
            _ => 1,
        };
        piece.align = piece.align.max(span);
    }
    alone
}
