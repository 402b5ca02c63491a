//! Loads, stores, and the ways of pointing at a byte.

use rustrad_z80::isa::{Byte, Instruction, Pair, Reg};
use smallvec::SmallVec;

use super::search::{Candidate, Keep, Search, Ways};
use crate::bytes::{Address, Change, Val, Word};
use crate::machine::Imm;
use crate::registers::{MAIN_PAIRS, PAIRS, RegSet, high, low};

/// The furthest that a pair is stepped to reach a byte.
const LONGEST_WALK: i16 = 16;

/// A candidate that can name a byte of memory, how, and the registers that this takes.
pub type Pointing = (Candidate, Byte<Imm>, RegSet);

impl Search<'_> {
    /// The ways to name the byte at an address. `for_a` allows those that only `a` can use.
    pub fn point(
        &mut self,
        candidate: Candidate,
        at: Address,
        for_a: bool,
    ) -> SmallVec<[Pointing; 6]> {
        let mut ways = SmallVec::new();
        let state = candidate.state;
        if self.function.values.constant(at.base).is_some() && at.offset == 0 {
            if for_a {
                ways.push((candidate, Byte::Absolute(Imm::Word(at.base)), RegSet::EMPTY));
            }
            let held = MAIN_PAIRS
                .into_iter()
                .filter(|&pair| for_a && pair != Pair::Hl && state.holds_word(pair, at.base));
            ways.extend(held.map(|pair| (candidate, Byte::At(pair), RegSet::pair(pair))));
            if !for_a
                || self.is_free(
                    &state,
                    RegSet::pair(Pair::Hl),
                    RegSet::EMPTY,
                    Keep::Operands,
                )
            {
                let loaded = self.load_pair(candidate, Pair::Hl, at.base, RegSet::EMPTY);
                ways.extend(
                    loaded
                        .into_iter()
                        .map(|way| (way, Byte::At(Pair::Hl), RegSet::pair(Pair::Hl))),
                );
            }
            return ways;
        }
        let indexed = |way, pair| {
            (
                way,
                Byte::Indexed(pair, Imm::Number(at.offset.into())),
                RegSet::pair(pair),
            )
        };
        let mut in_index = false;
        for pair in [Pair::Ix, Pair::Iy]
            .into_iter()
            .filter(|&pair| state.word(pair) == at.base)
        {
            ways.push(indexed(candidate, pair));
            in_index = true;
        }
        let mut walkers: SmallVec<[(Candidate, Pair); 8]> = SmallVec::new();
        for pair in MAIN_PAIRS
            .into_iter()
            .filter(|&pair| state.word(pair) == at.base)
        {
            if for_a || pair == Pair::Hl {
                walkers.push((candidate, pair));
            }
            if pair == Pair::De && state.word(Pair::Hl) != at.base {
                let mut swapped = candidate;
                self.exchange(&mut swapped);
                walkers.push((swapped, Pair::Hl));
            }
        }
        let in_de_or_hl = state.word(Pair::Hl) == at.base
            || (state.word(Pair::De) == at.base && state.skew(Pair::De) != 0);
        let far = i16::from(at.offset).abs() > if at.same_page { 127 } else { LONGEST_WALK };
        if !in_de_or_hl && !far && (!in_index || at.offset == 0) {
            let loaded = self.load_pair(candidate, Pair::Hl, at.base, RegSet::EMPTY);
            walkers.extend(loaded.into_iter().map(|way| (way, Pair::Hl)));
            for pair in [Pair::De, Pair::Bc] {
                let half_there =
                    state.holds(low(pair), at.base.low) || state.holds(high(pair), at.base.high);
                let hl_busy = !self.is_free(
                    &state,
                    RegSet::pair(Pair::Hl),
                    RegSet::EMPTY,
                    Keep::OperandsBut(at.base),
                );
                let free = self.is_free(
                    &state,
                    RegSet::pair(pair),
                    RegSet::EMPTY,
                    Keep::OperandsBut(at.base),
                );
                if for_a && free && (half_there || hl_busy) && state.word(pair) != at.base {
                    walkers.extend(
                        self.load_pair(candidate, pair, at.base, RegSet::EMPTY)
                            .into_iter()
                            .map(|way| (way, pair)),
                    );
                }
            }
        }
        for (way, pair) in walkers {
            let distance = (i16::from(at.offset) - i16::from(way.state.skew(pair))).abs();
            let in_page = at.same_page && way.state.in_page(pair);
            let mut starts: Ways = smallvec::smallvec![way];
            // A long way is quicker by a sum, for which `a` may be worth emptying.
            if in_page && distance > 5 && !self.carry_live && way.state.get(Reg::A) != Val::NONE {
                let emptied = self.vacate(way, RegSet::A, Keep::Operands, RegSet::pair(pair));
                starts.extend(emptied.into_iter().map(|mut way| {
                    way.state.clear(Reg::A);
                    way
                }));
            }
            for mut way in starts
                .into_iter()
                .filter(|_| in_page || distance <= LONGEST_WALK)
            {
                self.walk(&mut way, pair, at.offset, at.same_page);
                ways.push((way, Byte::At(pair), RegSet::pair(pair)));
            }
        }
        if i16::from(at.offset).abs() > 2 && !in_index && !self.carry_live {
            self.point_by_adding(candidate, at, &mut ways);
        }
        let accesses = self.next_use(at.base.low).accesses
            + u8::from(at.offset != 0 && self.next_use(at.base.low).accesses < 255);
        if !in_index
            && (ways.is_empty()
                || accesses >= 3
                || self.next_use(at.base.low).home.meets(RegSet::INDEX))
        {
            let cost = |pair: &Pair| {
                let wanted = self.next_use(at.base.low).home.has(low(*pair));
                let free = self.is_free(
                    &state,
                    RegSet::pair(*pair),
                    RegSet::EMPTY,
                    Keep::OperandsBut(at.base),
                );
                (
                    !free,
                    !wanted,
                    std::cmp::Reverse(self.future.distance(state.get(low(*pair)))),
                )
            };
            let pair = [Pair::Ix, Pair::Iy]
                .into_iter()
                .min_by_key(cost)
                .expect("two pairs");
            ways.extend(
                self.load_pair(candidate, pair, at.base, RegSet::EMPTY)
                    .into_iter()
                    .map(|way| indexed(way, pair)),
            );
        }
        ways
    }

    /// `ld hl,offset` and `add hl,base`, which leaves the base where it is.
    fn point_by_adding(
        &mut self,
        candidate: Candidate,
        at: Address,
        ways: &mut SmallVec<[Pointing; 6]>,
    ) {
        let hl = RegSet::pair(Pair::Hl);
        let mut start = candidate;
        if start.state.holds_word(Pair::Hl, at.base) && !start.state.holds_word(Pair::Bc, at.base) {
            self.exchange(&mut start);
        }
        let Some(pair) = [Pair::De, Pair::Bc]
            .into_iter()
            .find(|&pair| start.state.holds_word(pair, at.base))
        else {
            return;
        };
        for mut way in self.vacate(start, hl, Keep::Operands, RegSet::pair(pair)) {
            self.emit(
                &mut way,
                Instruction::LdPair(Pair::Hl, Imm::Number(at.offset.into())),
            );
            self.emit(&mut way, Instruction::AddPair(Pair::Hl, pair));
            way.state.copy(Reg::L, low(pair));
            way.state.copy(Reg::H, high(pair));
            way.state.set_skew(Pair::Hl, at.offset, at.same_page);
            ways.push((way, Byte::At(Pair::Hl), hl));
        }
    }

    pub fn load_byte(
        &mut self,
        candidate: Candidate,
        to: Val,
        from: Address,
        out: &mut Vec<Candidate>,
    ) {
        let next = *self.next_use(to);
        for (way, memory, pointer) in self.point(candidate, from, true) {
            let mut targets = RegSet::A;
            if matches!(memory, Byte::At(Pair::Hl) | Byte::Indexed(..)) {
                let free = self.free_registers(
                    &way.state,
                    RegSet::MAIN - RegSet::A,
                    RegSet::EMPTY,
                    Keep::Later,
                );
                let a_will_do = next.accumulated
                    && self.future.distance(to) == 0
                    && way.state.get(Reg::A) == Val::NONE;
                targets |= match free.is_empty() {
                    true => self
                        .least_needed(&way.state, RegSet::MAIN - RegSet::A - pointer)
                        .into_iter()
                        .collect(),
                    false if a_will_do => free & next.home,
                    false => free,
                };
            }
            for reg in targets.iter() {
                for mut way in self.vacate(way, RegSet::of(reg), Keep::Later, pointer) {
                    self.ld(&mut way, reg, memory);
                    way.state.define(reg, to);
                    out.push(way);
                }
            }
        }
    }

    pub fn store_byte_at(
        &mut self,
        candidate: Candidate,
        to: Address,
        value: Val,
        out: &mut Vec<Candidate>,
    ) {
        let mut start = candidate;
        self.straighten(&mut start, &[value]);
        // A byte of the pointer itself must be out of the way before the pointer walks.
        let starts = match to.base.has(value) && self.is_variable(value) {
            true => self.load(start, Reg::A, value, RegSet::EMPTY),
            false => smallvec::smallvec![start],
        };
        for start in starts {
            for (mut way, memory, pointer) in self.point(start, to, true) {
                let holders = way.state.holders(value);
                if holders.is_empty() && self.is_variable(value) && !way.state.in_memory(value) {
                    continue;
                }
                let any_source = matches!(memory, Byte::At(Pair::Hl) | Byte::Indexed(..));
                let in_main = holders.meets(RegSet::MAIN);
                if !any_source
                    || (!in_main && (!holders.is_empty() || self.future.distance(value) <= 8))
                {
                    for mut way in self.load(way, Reg::A, value, pointer) {
                        self.emit(&mut way, Instruction::Ld(memory, Byte::Reg(Reg::A)));
                        out.push(way);
                    }
                }
                if any_source && (in_main || holders.is_empty()) {
                    let source = self.source(&mut way, value);
                    self.emit(&mut way, Instruction::Ld(memory, source));
                    out.push(way);
                }
            }
        }
    }

    pub fn modify(
        &mut self,
        candidate: Candidate,
        at: Address,
        change: Change,
        out: &mut Vec<Candidate>,
    ) {
        let apply = |operand| match change {
            Change::Increment => Instruction::Inc(operand),
            Change::Decrement => Instruction::Dec(operand),
            Change::Set(bit) => Instruction::Set(bit, operand),
            Change::Reset(bit) => Instruction::Res(bit, operand),
        };
        for (mut way, memory, _) in self.point(candidate, at, false) {
            self.emit(&mut way, apply(memory));
            out.push(way);
        }
        if self.function.values.constant(at.base).is_some() && at.offset == 0 {
            let memory = Byte::Absolute(Imm::Word(at.base));
            for mut way in self.vacate(candidate, RegSet::A, Keep::Later, RegSet::EMPTY) {
                self.ld(&mut way, Reg::A, memory);
                self.emit(&mut way, apply(Byte::Reg(Reg::A)));
                self.emit(&mut way, Instruction::Ld(memory, Byte::Reg(Reg::A)));
                way.state.clear(Reg::A);
                out.push(way);
            }
        }
    }

    /// The pairs worth trying for a new word, and the ways to empty each.
    pub fn fresh_pairs(
        &mut self,
        candidate: Candidate,
        word: Word,
    ) -> SmallVec<[(Candidate, Pair); 6]> {
        let next = *self.next_use(word.low);
        let is_free = |pair: Pair| {
            self.is_free(
                &candidate.state,
                RegSet::pair(pair),
                RegSet::EMPTY,
                Keep::Later,
            )
        };
        let crowded = !MAIN_PAIRS.into_iter().any(is_free);
        let worth = |&pair: &Pair| match pair {
            Pair::Hl => true,
            Pair::Ix | Pair::Iy => {
                next.home.has(low(pair)) || (is_free(pair) && (crowded || next.accesses >= 3))
            }
            _ => crowded || is_free(pair) || next.home == RegSet::of(low(pair)),
        };
        let pairs: SmallVec<[Pair; 5]> = PAIRS.into_iter().filter(worth).collect();
        let mut ways = SmallVec::new();
        if !is_free(Pair::Hl) && is_free(Pair::De) {
            let mut swapped = candidate;
            self.exchange(&mut swapped);
            ways.extend(
                self.vacate(swapped, RegSet::pair(Pair::Hl), Keep::Later, RegSet::EMPTY)
                    .into_iter()
                    .map(|way| (way, Pair::Hl)),
            );
        }
        for pair in pairs {
            ways.extend(
                self.vacate(candidate, RegSet::pair(pair), Keep::Later, RegSet::EMPTY)
                    .into_iter()
                    .map(|way| (way, pair)),
            );
        }
        ways
    }

    /// The pairs worth trying for a word that is to be read, and the ways to load each.
    pub fn held_pairs(
        &mut self,
        mut candidate: Candidate,
        word: Word,
    ) -> SmallVec<[(Candidate, Pair); 6]> {
        self.straighten(&mut candidate, &word.bytes());
        let state = candidate.state;
        let half_there = |pair: Pair| {
            [(low(pair), word.low), (high(pair), word.high)]
                .map(|(reg, half)| half != Val::NONE && state.holds(reg, half))
        };
        if let Some(pair) = PAIRS
            .into_iter()
            .find(|&pair| half_there(pair) == [word.low != Val::NONE, true])
        {
            return smallvec::smallvec![(candidate, pair)];
        }
        let mut ways = SmallVec::new();
        for pair in MAIN_PAIRS {
            let free = self.is_free(
                &state,
                RegSet::pair(pair),
                RegSet::EMPTY,
                Keep::OperandsBut(word),
            );
            if pair == Pair::Hl || free || half_there(pair) != [false; 2] {
                ways.extend(
                    self.load_pair(candidate, pair, word, RegSet::EMPTY)
                        .into_iter()
                        .map(|way| (way, pair)),
                );
            }
        }
        ways
    }
}
