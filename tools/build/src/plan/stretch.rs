//! The stretches of memory that sections are packed into: the 64 KB, or else each block of 16.

use super::arena::{Arena, Group};
use super::{MEMORY, ORIGIN, SCREEN};
use crate::Settings;
use crate::placement::{self, Contents, Item, place};
use crate::sections::{Kind, START, Section};
use rustrad_z80::{Block, Blocks, Space};
use std::{collections::BTreeMap, ops::Range};

pub(crate) const BLOCK: u32 = 0x4000;
/// In the names of sections that must stay in view while a bank covers &4000 to &7FFF.
const BELOW_BANKS: &str = ".below_banks";

/// Memory that is filled from its start.
#[derive(Clone)]
pub(crate) struct Stretch {
    pub(crate) name: &'static str,
    /// What it serves as.
    pub(crate) blocks: Blocks,
    pub(crate) space: Space,
    /// With the restart vectors and the stack, if it has them.
    pub(crate) extent: Range<u32>,
    pub(crate) reserved: Vec<Range<u32>>,
    /// The bytes that the stack keeps at its end, if this is where it is.
    pub(crate) stack: Option<u32>,
    /// Whether the start-up code clears its variables. Elsewhere their zeros are loaded.
    pub(crate) is_cleared: bool,
}

/// A stretch with its sections in it, even if they run past its end.
pub(crate) struct Filled {
    pub(crate) stretch: Stretch,
    /// What the packs share of it.
    pub(crate) arena: Range<u32>,
    pub(crate) loaded_end: u32,
    pub(crate) zeroed_end: u32,
    /// The first free address.
    pub(crate) end: u32,
}

/// All that lies below the screens as one stretch, and any banks, which stay empty.
pub(super) fn flat(settings: &Settings, stack: u32) -> Vec<Stretch> {
    let whole = Stretch {
        name: "memory",
        blocks: Blocks::ALL,
        space: Space::MAIN,
        extent: 0..MEMORY.saturating_sub(SCREEN * u32::from(settings.screens)),
        reserved: settings.reserved_regions(),
        stack: Some(stack),
        is_cleared: true,
    };
    let unused = banks()
        .filter(|_| settings.has_banks())
        .map(|bank| Stretch {
            blocks: Blocks::NONE,
            ..bank
        });
    [whole].into_iter().chain(unused).collect()
}

/// Each block that is not a screen. The stack is at the end of the last resident one.
pub(super) fn banked(settings: &Settings, stack: u32) -> Vec<Stretch> {
    let mut stretches = vec![
        Stretch::block("resident", Block::Resident, 0),
        Stretch::block("home", Block::Home, BLOCK),
    ];
    stretches[0].reserved = settings.reserved_regions();
    if settings.screens == 1 {
        stretches.push(Stretch::block("upper resident", Block::Resident, 2 * BLOCK));
    }
    let last = stretches.len() - 1;
    stretches[last].is_cleared = true;
    stretches[if settings.screens == 1 { last } else { 0 }].stack = Some(stack);
    stretches.extend(banks());
    stretches
}

fn banks() -> impl Iterator<Item = Stretch> {
    let mut seven = Stretch::block("bank 7", Block::Bank7, BLOCK);
    seven.blocks = seven.blocks | Block::Bank7OnTop;
    let others = [
        ("bank 4", Block::Bank4),
        ("bank 5", Block::Bank5),
        ("bank 6", Block::Bank6),
    ];
    let others = others.map(|(name, block)| Stretch::block(name, block, BLOCK));
    others.into_iter().chain([seven])
}

impl Stretch {
    fn block(name: &'static str, block: Block, start: u32) -> Self {
        Self {
            name,
            blocks: block.into(),
            space: Space::of_map(block.map()),
            extent: start..start + BLOCK,
            reserved: Vec::new(),
            stack: None,
            is_cleared: false,
        }
    }

    /// What sections may use.
    pub(crate) fn usable(&self) -> Range<u32> {
        let stack = self.stack.unwrap_or(0);
        self.extent.start.max(ORIGIN)..self.extent.end.saturating_sub(stack)
    }

    /// The bytes that it has for sections.
    pub(crate) fn room(&self) -> u32 {
        let reserved = self.reserved.iter().map(|it| it.len());
        self.usable().len().saturating_sub(reserved.sum()) as u32
    }

    /// The most bytes that lie together from a multiple of `align`, between the reserved regions.
    pub(crate) fn widest(&self, align: u32) -> u32 {
        let usable = self.usable();
        let starts = self.reserved.iter().map(|it| it.end).chain([usable.start]);
        let gap = |start: u32| {
            let later = self.reserved.iter().filter(|it| it.end > start);
            let end = later.map(|it| it.start).fold(usable.end, u32::min);
            end.saturating_sub(start.next_multiple_of(align))
        };
        starts.map(gap).max().unwrap_or(0)
    }

    /// Gives each section, which comes with its packs, an address.
    pub(super) fn fill(&self, sections: &[(&Section, Vec<u8>)]) -> (Filled, Vec<u32>) {
        let mut groups: BTreeMap<&[u8], Vec<usize>> = BTreeMap::new();
        for (index, (_, packs)) in sections.iter().enumerate() {
            groups.entry(packs).or_default().push(index);
        }
        let own = groups.remove(&[][..]).unwrap_or_default();
        let item = |index: &usize| self.item(sections[*index].0);
        let mut addresses = vec![0; sections.len()];

        let loaded = |item: Item| Item {
            contents: Contents::Loaded,
            below: None,
            ..item
        };
        let overlays = Vec::from_iter(groups.iter().map(|(packs, members)| Group {
            packs,
            items: members.iter().map(item).map(loaded).collect(),
        }));
        let arena = Arena::new(&overlays);
        let aligns = overlays.iter().flat_map(|it| &it.items).map(|it| it.align);

        let mut items = Vec::from_iter(own.iter().map(item));
        items.extend(aligns.max().map(|align| Item {
            size: arena.size,
            align,
            contents: Contents::Uncleared,
            below: None,
        }));
        let space = placement::Space {
            extent: self.usable(),
            reserved: self.reserved.clone(),
        };
        let placement = place(&space, &items);
        let start = (placement.addresses.get(own.len())).map_or(placement.end, |&it| it);
        for (&index, offset) in (groups.values().flatten()).zip(arena.offsets.concat()) {
            addresses[index] = start + offset;
        }
        for (&index, &address) in own.iter().zip(&placement.addresses) {
            addresses[index] = address;
        }
        let filled = Filled {
            stretch: self.clone(),
            arena: start..start + arena.size,
            loaded_end: placement.loaded_end,
            zeroed_end: placement.zeroed_end,
            end: placement.end,
        };
        (filled, addresses)
    }

    fn item(&self, section: &Section) -> Item {
        Item {
            size: section.size,
            align: section.align,
            contents: match section.kind {
                Kind::Zeroed if self.is_cleared => Contents::Zeroed,
                Kind::Uncleared => Contents::Uncleared,
                _ => Contents::Loaded,
            },
            below: limit(section),
        }
    }
}

impl Filled {
    /// By how many bytes it is too full.
    pub(crate) fn excess(&self) -> u32 {
        (self.end + self.stretch.stack.unwrap_or(0)).saturating_sub(self.stretch.extent.end)
    }

    pub(crate) fn free(&self) -> u32 {
        self.stretch.usable().end.saturating_sub(self.end)
    }
}

/// Where a section must end at the latest.
pub(super) fn limit(section: &Section) -> Option<u32> {
    match section.name.as_str() {
        START => Some(ORIGIN.next_multiple_of(section.align) + section.size),
        name => name.contains(BELOW_BANKS).then_some(BLOCK),
    }
}
