//! A program's sections with their addresses, whether or not they fit.
//!
//! A plan is flat, with all that lies below the screens as one stretch, or else banked: then each
//! block of 16 KB is a stretch, and the sections are first shared out among them.

mod arena;
mod script;
mod share;
mod stretch;

use crate::sections::{self, Needed, Section};
use crate::{Demands, Error, ErrorKind, Result, Settings, Size};
use rustrad_z80::{Block, Blocks, Space};
use stretch::Stretch;
pub(crate) use stretch::{BLOCK, Filled};

pub(crate) const MEMORY: u32 = 0x1_0000;
pub(crate) const SCREEN: u32 = 0x4000;
/// The restart vectors lie below the program.
pub(crate) const ORIGIN: u32 = 0x40;
/// How the back end names a gap between two objects of one section.
pub(crate) const PADDING: &str = "__padding.";
/// An address in the ELF file has one byte for its pack, and 0 there means none.
const MOST_PACKS: usize = 255;
/// How often sections are shared out afresh, when padding makes a stretch too full.
const ATTEMPTS: usize = 12;

pub(crate) struct Plan {
    /// By space and address.
    pub(crate) sections: Vec<Placed>,
    /// Those of the first 64 KB in order, then any banks.
    pub(crate) stretches: Vec<Filled>,
    /// The names of the packs.
    pub(crate) packs: Vec<String>,
    pub(crate) is_banked: bool,
    pub(crate) size: Size,
    /// By how much it is too big.
    pub(crate) excess: u32,
    /// Lines that say why the banks could not take more.
    pub(crate) causes: Vec<String>,
    undefined: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Placed {
    pub(crate) section: Section,
    /// An index into [`Plan::stretches`].
    pub(crate) stretch: usize,
    pub(crate) space: Space,
    /// Every pack that has it, in order.
    pub(crate) packs: Vec<u8>,
    /// In a program that does not fit, it may lie past the end of its space.
    pub(crate) address: u32,
}

impl Plan {
    pub(crate) fn new(object: &[u8], settings: &Settings, demands: &Demands) -> Result<Self> {
        if demands.packs.len() > MOST_PACKS {
            let message = format!(
                "the program has {} packs, and {MOST_PACKS} is the most\nhelp: join some of them",
                demands.packs.len()
            );
            return Err(Error::new(ErrorKind::Link, message));
        }
        let needed = sections::read(object)?;
        let stack = needed.stack.max(settings.stack.into());
        if !settings.has_banks() || demands.blocks.is_empty() {
            let stretches = stretch::flat(settings, stack);
            let chosen = vec![0; needed.sections.len()];
            let flat = Self::filled(&needed, demands, &stretches, &chosen, false);
            if !settings.has_banks() || flat.excess == 0 {
                return flat.checked();
            }
        }
        let mut stretches = stretch::banked(settings, stack);
        // The end of a slice must not be the address 0, so the last byte under C1 stays free.
        let is_on_top = |it: &Blocks| it.contains(Block::Bank7OnTop) && !it.contains(Block::Bank7);
        if let Some(seven) = stretches
            .last_mut()
            .filter(|_| demands.blocks.values().any(is_on_top))
        {
            seven.extent.end -= 1;
        }
        Self::banked(&needed, demands, &stretches)?.checked()
    }

    fn banked(needed: &Needed, demands: &Demands, stretches: &[Stretch]) -> Result<Self> {
        // What is left of the resident blocks is the heap, and home is more use than a bank.
        let mut order = Vec::from_iter(0..stretches.len());
        order.sort_by_key(|&at| {
            let blocks = stretches[at].blocks;
            [Block::Resident, Block::Home].map(|it| blocks.contains(it))
        });
        let item = |section: &Section| {
            let allowed = demands.blocks_of(&section.name);
            let suits = |&at: &usize| match stretch::limit(section) {
                Some(_) => at == 0,
                None => (stretches[at].blocks & allowed).iter().next().is_some(),
            };
            let bins = Vec::from_iter(order.iter().copied().filter(suits));
            if bins.is_empty() {
                let message = format!("the section `{}` may go in no block", section.name);
                return Err(Error::new(ErrorKind::Link, message));
            }
            Ok(share::Item {
                size: section.size,
                packs: demands.packs_of(&section.name),
                bins,
            })
        };
        let items = (needed.sections.iter().map(item)).collect::<Result<Vec<_>>>()?;
        let attempt = |rooms: &mut [u32]| {
            let (chosen, loads) = share::share(rooms, &items);
            let plan = Self::filled(needed, demands, stretches, &chosen, true);
            for ((room, load), filled) in rooms.iter_mut().zip(loads).zip(&plan.stretches) {
                if filled.excess() > 0 {
                    *room = load.saturating_sub(filled.excess());
                }
            }
            plan
        };
        let mut rooms = Vec::from_iter(stretches.iter().map(Stretch::room));
        let mut best = attempt(&mut rooms);
        for _ in 1..ATTEMPTS {
            if best.excess > 0 {
                best = std::cmp::min_by_key(best, attempt(&mut rooms), |plan| plan.excess);
            }
        }
        Ok(best)
    }

    /// `chosen` has a stretch for each section.
    fn filled(
        needed: &Needed,
        demands: &Demands,
        stretches: &[Stretch],
        chosen: &[usize],
        is_banked: bool,
    ) -> Self {
        let (mut sections, mut filled) = (Vec::new(), Vec::new());
        for (index, stretch) in stretches.iter().enumerate() {
            let members = (needed.sections.iter().zip(chosen)).filter(|it| *it.1 == index);
            let members = Vec::from_iter(members.map(|(it, _)| (it, demands.packs_of(&it.name))));
            let (outcome, addresses) = stretch.fill(&members);
            filled.push(outcome);
            for ((section, packs), mut address) in members.into_iter().zip(addresses) {
                let mut map = stretch.space.map;
                if map == Block::Bank7.map()
                    && !demands.blocks_of(&section.name).contains(Block::Bank7)
                {
                    (map, address) = (Block::Bank7OnTop.map(), address + 2 * BLOCK);
                }
                sections.push(Placed {
                    section: section.clone(),
                    stretch: index,
                    space: Space {
                        pack: packs.first().copied(),
                        map,
                    },
                    packs,
                    address,
                });
            }
        }
        sections.sort_by_key(|it| (it.space, it.stretch, it.address, it.section.size));
        Self {
            size: Size::of(&sections, &filled),
            excess: filled.iter().map(Filled::excess).sum(),
            sections,
            stretches: filled,
            packs: demands.packs.iter().map(|it| it.name.clone()).collect(),
            is_banked,
            causes: Vec::new(),
            undefined: needed.undefined.clone(),
        }
    }

    fn checked(self) -> Result<Self> {
        for placed in &self.sections {
            let end = placed.address + placed.section.size;
            if let Some(limit) = stretch::limit(&placed.section).filter(|&it| end > it) {
                let message = format!(
                    "the section `{}` must end by &{limit:04X}, and there is no room for it there\n\
                     help: move what need not be in it to a section of another name",
                    placed.section.name
                );
                return Err(Error::new(ErrorKind::Link, message));
            }
        }
        Ok(self)
    }

    /// The stretch that ends in the stack.
    pub(crate) fn with_stack(&self) -> &Filled {
        let found = self.stretches.iter().find(|it| it.stretch.stack.is_some());
        found.unwrap_or(&self.stretches[0])
    }

    /// Whether an address may mean more than one thing.
    pub(crate) fn has_overlays(&self) -> bool {
        self.is_banked || !self.packs.is_empty()
    }
}

impl Placed {
    /// Its address as its stretch counts, which for bank 7 is from &4000.
    pub(crate) fn address_in_stretch(&self) -> u32 {
        match self.space.map == Block::Bank7OnTop.map() {
            true => self.address - 2 * BLOCK,
            false => self.address,
        }
    }
}

impl Settings {
    /// The bytes that a block has for code and data in a banked program. The stack is yet to be
    /// taken from the resident ones, and the two ways to see bank 7 share theirs.
    pub fn room(&self, block: Block) -> u32 {
        let stretches = stretch::banked(self, 0);
        let serving = stretches.iter().filter(|it| it.blocks.contains(block));
        serving.map(Stretch::room).sum()
    }

    /// The largest thing of this alignment that fits in the first block, which a panel cuts into pieces.
    pub(crate) fn widest_resident(&self, align: u32) -> u32 {
        stretch::banked(self, 0)[0].widest(align)
    }
}
