//! How much room the search for a placement is told that it has, which each failed plan corrects.

use crate::{Settings, plan::Plan, sections::Needed};
use rustrad_banks::{Decision, Role, Room, Unit};
use rustrad_z80::Block;
use std::collections::BTreeSet;

/// A program that names one of these has a heap, or uses its free memory.
const HEAP: [&str; 2] = ["__heap_start", "__free_start"];
/// The resident bytes that are kept for recursion, if there is room.
const RECURSION: u32 = 2048;
/// What crossings are expected to add to the stack.
const STACK_MARGIN: u32 = 24;
/// The search is random, and another go at it may find this many bytes.
const NEAR_MISS: u32 = 256;

/// The room that a decision is allowed.
pub(super) struct Budget {
    pub(super) whole: Room,
    /// The resident bytes that are to be left for the heap and for recursion.
    pub(super) reserve: u32,
    /// For each block, the bytes by which its code was smaller than expected, and those lost to gaps.
    saved: [i32; 6],
    lost: [i32; 6],
    /// What each block lacked in the last plan, and what is to be taken from its room for that.
    lacked: [u32; 6],
    overflow: [i32; 6],
}

/// The blocks that have room of their own.
const BLOCKS: [Block; 6] = [
    Block::Resident,
    Block::Home,
    Block::Bank4,
    Block::Bank5,
    Block::Bank6,
    Block::Bank7,
];

fn position(block: Block) -> usize {
    (BLOCKS.iter().position(|&it| it == block)).unwrap_or(BLOCKS.len() - 1)
}

impl Budget {
    pub(super) fn new(settings: &Settings, needed: &Needed, is_bounded: bool) -> Self {
        let stack = (needed.stack + STACK_MARGIN).max(settings.stack.into());
        let [resident, home, banks @ ..] = BLOCKS.map(|block| settings.room(block));
        let upper = if settings.screens == 1 { home } else { 0 };
        let has_heap = HEAP
            .iter()
            .any(|&name| needed.undefined.iter().any(|it| it == name));
        let mut whole = Room {
            resident: [resident - upper, upper],
            widest: settings.widest_resident(1),
            home,
            banks,
        };
        take(&mut whole.resident, stack);
        Self {
            reserve: match (has_heap, is_bounded) {
                (true, _) => resident * 3 / 8,
                (false, false) => RECURSION,
                (false, true) => 0,
            },
            whole,
            saved: [0; 6],
            lost: [0; 6],
            lacked: [0; 6],
            overflow: [0; 6],
        }
    }

    pub(super) fn room(&self) -> Room {
        let mut room = self.whole.clone();
        take(&mut room.resident, self.reserve);
        let rooms = [&mut room.resident[0], &mut room.home]
            .into_iter()
            .chain(&mut room.banks);
        for (at, room) in rooms.enumerate() {
            *room = room.saturating_add_signed(self.saved[at] - self.lost[at]);
        }
        room
    }

    /// Whether the units would leave less than a tenth of all the room.
    pub(super) fn is_tight(&self, units: &[Unit]) -> bool {
        let room = self.room();
        let room = room.resident.iter().chain(&room.banks).sum::<u32>() + room.home;
        units.iter().map(|it| it.size).sum::<u32>() > room / 10 * 9
    }

    /// Says whether there was any to give up.
    pub(super) fn give_up_reserve(&mut self, excess: u32) -> bool {
        let before = self.reserve;
        self.reserve = before.saturating_sub(excess.next_multiple_of(256));
        self.reserve < before
    }

    /// Says whether another attempt could do better.
    pub(super) fn learn(&mut self, decision: &Decision, plan: &Plan, units: &[Unit]) -> bool {
        let before: i32 = self.saved.iter().sum();
        self.saved = [0; 6];
        for &(block, bytes) in &decision.code {
            self.saved[position(block)] += bytes as i32;
        }
        let others = units.iter().filter(|it| it.role != Role::Code);
        let others = BTreeSet::from_iter(others.flat_map(|it| &it.sections));
        let block_of = |stretch: usize| {
            plan.stretches[stretch]
                .stretch
                .blocks
                .iter()
                .next()
                .map_or(0, position)
        };
        for placed in plan
            .sections
            .iter()
            .filter(|it| !others.contains(&it.section.name))
        {
            self.saved[block_of(placed.stretch)] -= placed.section.size as i32;
        }
        let mut lacked = [0; 6];
        for (at, filled) in plan.stretches.iter().enumerate() {
            lacked[block_of(at)] += filled.excess();
        }
        self.note_lack(lacked);
        if decision.excess > 0 {
            let gained = self.saved.iter().sum::<i32>() - before;
            let has_hope = self.reserve > 0 || gained > decision.excess as i32 / 2;
            return has_hope || plan.excess <= NEAR_MISS;
        }
        self.allow_for_overflow();
        true
    }

    fn note_lack(&mut self, lacked: [u32; 6]) {
        for (at, overflow) in self.overflow.iter_mut().enumerate() {
            *overflow = match lacked[at] {
                0 => 0,
                // The last step moved nothing that matters, such as what does not fit between a panel's strips.
                again if again == self.lacked[at] => *overflow * 3,
                bytes => bytes as i32 + 16,
            };
        }
        self.lacked = lacked;
    }

    /// A decision that has not `failed` already, if less room where the last overflowed leads to one.
    pub(super) fn decide_anew(
        &mut self,
        failed: &[Decision],
        mut decide: impl FnMut(&Room) -> Decision,
    ) -> Decision {
        loop {
            let decision = decide(&self.room());
            if decision.excess > 0 || !decision.is_among(failed) || !self.allow_for_overflow() {
                return decision;
            }
        }
    }

    /// Takes it from the room once more. Says whether there was any left to take.
    fn allow_for_overflow(&mut self) -> bool {
        let before = self.room();
        for (lost, overflow) in self.lost.iter_mut().zip(self.overflow) {
            *lost += overflow;
        }
        self.room() != before
    }
}

/// Takes bytes from the end of the resident memory, where the stack is.
fn take(resident: &mut [u32; 2], bytes: u32) {
    let last = usize::from(resident[1] > 0);
    resident[last] = resident[last].saturating_sub(bytes);
}

#[cfg(test)]
mod tests {
    use super::*;

    const NINE_IN_BANK_4: [u32; 6] = [0, 0, 9, 0, 0, 0];

    fn after_an_overflow_in_bank_4() -> Budget {
        let mut budget = Budget {
            whole: Room {
                resident: [0x4000, 0],
                widest: 0x4000,
                home: 0x4000,
                banks: [0x4000; 4],
            },
            reserve: 0,
            saved: [0; 6],
            lost: [0; 6],
            lacked: [0; 6],
            overflow: [0; 6],
        };
        budget.note_lack(NINE_IN_BANK_4);
        budget
    }

    fn all_in(block: Block) -> Decision {
        Decision {
            blocks: vec![block.into()],
            routing: Default::default(),
            excess: 0,
            code: Vec::new(),
            free: 0,
        }
    }

    #[test]
    fn room_is_taken_until_the_decision_is_none_of_those_that_failed() {
        let failed = [Block::Bank4, Block::Bank5].map(all_in);
        let decide = |room: &Room| match room.banks[0] {
            16_000.. => all_in(Block::Bank4),
            15_000.. => all_in(Block::Bank5),
            _ => all_in(Block::Bank6),
        };
        let mut budget = after_an_overflow_in_bank_4();
        let decision = budget.decide_anew(&failed, decide);
        assert_eq!(decision.blocks, [Block::Bank6.into()]);
        assert_eq!(budget.room().banks, [14_984, 0x4000, 0x4000, 0x4000]);
    }

    #[test]
    fn a_block_that_keeps_lacking_the_same_few_bytes_soon_gives_up_a_large_thing() {
        let mut budget = after_an_overflow_in_bank_4();
        for _ in 0..5 {
            budget.allow_for_overflow();
            budget.note_lack(NINE_IN_BANK_4);
        }
        assert!(budget.room().banks[0] < 0x4000 - 2048);
    }

    #[test]
    fn a_decision_that_no_room_changes_is_given_back() {
        let failed = [all_in(Block::Bank4)];
        let decision = after_an_overflow_in_bank_4().decide_anew(&failed, |_| failed[0].clone());
        assert!(decision.is_among(&failed));
    }
}
