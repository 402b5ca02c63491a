//! The memory that packs overlay each other in.
//!
//! A group that several packs have needs one address in all. Each group lies above the earlier ones
//! of its packs, so a poor order leaves holes in some of them.

use super::MEMORY;
use crate::placement::{Item, Space, place};
use std::cmp::Reverse;

/// The most times that the search for an order may look at a group of a pack.
const MOST_WORK: usize = 200_000;

/// The items that the same packs have.
pub(super) struct Group<'a> {
    pub(super) packs: &'a [u8],
    pub(super) items: Vec<Item>,
}

pub(super) struct Arena {
    pub(super) size: u32,
    /// For each item of each group, from the arena's start.
    pub(super) offsets: Vec<Vec<u32>>,
}

impl Arena {
    pub(super) fn new(groups: &[Group]) -> Self {
        let mut order = Vec::from_iter(0..groups.len());
        order.sort_by_key(|&at| Reverse(groups[at].packs.len()));
        let first = Self::in_order(groups, &order);
        match improved(groups, order).map(|order| Self::in_order(groups, &order)) {
            // The search knows nothing of alignment.
            Some(second) if second.size < first.size => second,
            _ => first,
        }
    }

    fn in_order(groups: &[Group], order: &[usize]) -> Self {
        let mut offsets = vec![Vec::new(); groups.len()];
        let (size, _) = stack(groups, order, |at, start| {
            let space = Space {
                extent: start..MEMORY,
                reserved: Vec::new(),
            };
            let placement = place(&space, &groups[at].items);
            offsets[at] = placement.addresses;
            placement.end
        });
        Self { size, offsets }
    }
}

/// The highest end of any pack, and the sum of the squares of all their ends, which falls first.
/// `end_of` says where a group ends if it starts at an offset.
fn stack(
    groups: &[Group],
    order: &[usize],
    mut end_of: impl FnMut(usize, u32) -> u32,
) -> (u32, u64) {
    let mut ends = [0; 256];
    let (mut highest, mut squares) = (0, 0);
    for &at in order {
        let packs = groups[at].packs.iter().map(|&it| usize::from(it));
        let end = end_of(at, packs.clone().map(|it| ends[it]).max().unwrap_or(0));
        for pack in packs {
            squares += u64::from(end).pow(2) - u64::from(ends[pack]).pow(2);
            ends[pack] = end;
        }
        highest = end.max(highest);
    }
    (highest, squares)
}

/// Of the groups that have the most packs, each is the one that would start lowest.
fn lowest_first(groups: &[Group], sizes: &[u32]) -> Vec<usize> {
    let mut ends = [0; 256];
    let mut order = Vec::from_iter(0..groups.len());
    for next in 0..order.len() {
        let rank = |place: usize| {
            let packs = groups[order[place]].packs;
            let start = packs.iter().map(|&it| ends[usize::from(it)]).max();
            (Reverse(packs.len()), start.unwrap_or(0), place)
        };
        let (_, start, place) = (next..order.len()).map(rank).fold(rank(next), Ord::min);
        order[next..=place].rotate_right(1);
        for &pack in groups[order[next]].packs {
            ends[usize::from(pack)] = start + sizes[order[next]];
        }
    }
    order
}

/// Moves one group at a time, for as long as that helps. `None` if the arena gets no smaller.
fn improved(groups: &[Group], mut order: Vec<usize>) -> Option<Vec<usize>> {
    let size = |group: &Group| group.items.iter().map(|it| it.size).sum::<u32>();
    let sizes = Vec::from_iter(groups.iter().map(size));
    let mut totals = [0; 256];
    for (group, size) in groups.iter().zip(&sizes) {
        (group.packs.iter()).for_each(|&it| totals[usize::from(it)] += size);
    }
    let least = totals.into_iter().max()?;
    let badness = |order: &[usize]| stack(groups, order, |at, start| start + sizes[at]);
    let first = badness(&order);
    if first.0 == least {
        return None;
    }
    order = std::cmp::min_by_key(lowest_first(groups, &sizes), order, |it| badness(it));

    let count = groups.len();
    let tries = MOST_WORK.checked_div(groups.iter().map(|it| it.packs.len()).sum())?;
    let (mut best, mut last_gain) = (badness(&order), 0);
    for turn in 0..tries {
        if best.0 == least || turn > last_gain + count * count {
            break;
        }
        let mut other = order.clone();
        let moved = other.remove(turn / count % count);
        other.insert(turn % count, moved);
        let new = badness(&other);
        if new < best {
            (order, best, last_gain) = (other, new, turn);
        }
    }
    (best.0 < first.0).then_some(order)
}
