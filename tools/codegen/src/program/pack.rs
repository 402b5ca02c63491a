//! Packs objects into pages.
//!
//! Inside one page a pointer moves by `inc l`, and at the start of one an index is the low byte of
//! the address. Objects that gain nothing fill the gaps.

use std::cmp::Ordering;

use crate::ir::GlobalId;
use crate::sort::Sort;

pub const PAGE: u32 = 256;
/// A gap this small is always accepted to start a page with an indexed object.
const SMALL_GAP: u32 = 24;

/// An object to be placed.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub id: GlobalId,
    pub size: u32,
    pub align: u32,
    /// How often its addresses are computed; 0 if that is too seldom to matter.
    pub heat: f32,
    /// The code computes addresses inside it, however seldom.
    pub computed: bool,
    /// Much of the heat is from adding an index to its address.
    pub indexed: bool,
    /// That takes a good part of the whole run.
    pub dominant: bool,
}

impl Piece {
    pub fn wants_page(&self) -> bool {
        self.heat > 0.0 && (self.size < PAGE || self.indexed)
    }

    /// The order of placing: the hottest first, then the largest.
    pub fn priority(&self, other: &Self) -> Ordering {
        let heat = |piece: &Self| if piece.wants_page() { piece.heat } else { 0.0 };
        heat(other)
            .total_cmp(&heat(self))
            .then(other.size.cmp(&self.size))
    }

    /// Whether starting a page is worth wasting `gap` bytes.
    pub fn is_worth(&self, gap: u32) -> bool {
        let accepted = match self.size {
            PAGE => PAGE,
            size => SMALL_GAP.max(size / 4),
        };
        self.heat > 0.0 && self.indexed && gap <= accepted
    }

    /// The first offset from `from` on that is aligned, and keeps a hot piece inside a page.
    pub fn first_fit(&self, from: u32) -> u32 {
        let offset = from.next_multiple_of(self.align);
        if self.heat > 0.0 && self.size < PAGE && offset % PAGE + self.size >= PAGE {
            return offset.next_multiple_of(PAGE);
        }
        offset
    }
}

/// Places, from `start` on, every piece that wants a page, and those others that fill a gap. The
/// rest stay in `pieces`.
pub fn pack(pieces: &mut Vec<Piece>, start: u32) -> Vec<(GlobalId, u32)> {
    pieces.order_by(Piece::priority);
    let (mut placed, mut end) = (Vec::new(), start);
    while pieces.first().is_some_and(Piece::wants_page) {
        let boundary = end.next_multiple_of(PAGE);
        let fits = |piece: &Piece| piece.first_fit(end) + piece.size <= boundary;
        let (index, offset) = match pieces.iter().position(fits) {
            Some(index) => (index, pieces[index].first_fit(end)),
            None => match pieces
                .iter()
                .position(|piece| piece.is_worth(boundary - end))
            {
                Some(index) => (index, boundary.next_multiple_of(pieces[index].align)),
                None => (0, pieces[0].first_fit(end)),
            },
        };
        let piece = pieces.remove(index);
        placed.push((piece.id, offset));
        end = offset + piece.size;
    }
    placed
}
