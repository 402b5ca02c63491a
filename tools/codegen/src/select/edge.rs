//! Jumps: agreeing with a block that other edges enter too, or deciding how it is entered.

use rustrad_z80::isa::{Byte, Pair, Reg};
use smallvec::SmallVec;

use super::moves::Wants;
use super::search::{Candidate, Search};
use super::state::State;
use crate::bytes::{Kind, Slot, Val, Vals, Word};
use crate::machine::{Code, Imm};
use crate::registers::{PAIRS, REGISTERS, RegSet, high, low, pair_of};
use crate::sort::Sort;

/// A jump: the block that it goes to, and a value for each of that block's phis.
#[derive(Clone, Copy)]
pub struct Edge<'a> {
    pub target: usize,
    pub arguments: &'a [Val],
}

impl Search<'_> {
    /// Turns a candidate's state into `goal`, the state in which the edge's target starts.
    pub fn agree(&mut self, candidate: &mut Candidate, edge: Edge, goal: &State) {
        let phis = &self.function.blocks[edge.target].phis;
        let source = |value: Val| {
            phis.iter()
                .position(|&phi| phi == value)
                .map_or(value, |index| edge.arguments[index])
        };
        let mut wants: Wants = goal
            .iter()
            .map(|(reg, value)| (reg, source(value)))
            .filter(|want| want.1 != Val::NONE)
            .collect();

        let mut stores: SmallVec<[(Slot, Val); 8]> = SmallVec::new();
        for (_, value) in candidate.state.iter() {
            let store = (self.slots.of(value), value);
            let stays = self.is_variable(value) && self.liveness.is_live(edge.target, value);
            if stays
                && !candidate.state.in_memory(value)
                && goal.in_memory(value)
                && !stores.contains(&store)
            {
                stores.push(store);
            }
        }
        for (&phi, &argument) in phis.iter().zip(edge.arguments) {
            let there = self.is_variable(argument)
                && self.slots.of(argument) == self.slots.of(phi)
                && candidate.state.in_memory(argument);
            let store = (self.slots.of(phi), argument);
            if goal.in_memory(phi) && !there && argument != Val::NONE && !stores.contains(&store) {
                stores.push(store);
            }
        }

        // A pointer that stays in its pair walks straight to where it is wanted.
        let mut kept = RegSet::EMPTY;
        for pair in goal.skewed_pairs() {
            let word = goal.word(pair);
            let uses = wants
                .iter()
                .map(|want| want.1)
                .chain(stores.iter().map(|store| store.1))
                .filter(|&value| word.has(value))
                .count();
            if candidate.state.word(pair) == word && uses == 2 {
                let state = &candidate.state;
                let is_whole = !state.in_page(pair);
                if is_whole && goal.in_page(pair) && !self.rows.reach(word, goal.skew(pair)) {
                    self.walk(candidate, pair, 0, false);
                }
                self.walk(candidate, pair, goal.skew(pair), goal.in_page(pair));
                wants.retain(|want| pair_of(want.0) != pair);
                kept |= RegSet::pair(pair);
            }
        }
        let sources: Vals = wants
            .iter()
            .map(|want| want.1)
            .chain(stores.iter().map(|store| store.1))
            .collect();
        self.straighten(candidate, &sources);
        for pair in candidate
            .state
            .skewed_pairs()
            .filter(|&pair| !kept.has(low(pair)))
        {
            candidate.state.clear(low(pair));
        }

        // A slot that is still to be read gets its new contents last, by way of a spare one.
        let state = candidate.state;
        let read = |slot: Slot| {
            sources.iter().any(|&value| {
                self.is_variable(value) && self.slots.of(value) == slot && (state.in_memory(value))
            })
        };
        let mut spare = self.slots.spare;
        let mut late: SmallVec<[(Slot, Slot); 2]> = SmallVec::new();
        for store in stores.iter_mut().filter(|store| read(store.0)) {
            late.push((store.0, spare));
            store.0 = spare;
            spare.0 += 2;
        }
        self.store_all(candidate, &mut stores, &wants, kept);
        self.shuffle(candidate, &wants, kept, spare);
        for (slot, spare) in late {
            self.append(
                candidate,
                Code::Spill(slot, Byte::Imm(Imm::Slot(spare))),
                10.0,
                7.0,
            );
        }
        for pair in goal.skewed_pairs().filter(|&pair| !kept.has(low(pair))) {
            self.walk(candidate, pair, goal.skew(pair), goal.in_page(pair));
        }
        candidate.state = *goal;
    }

    /// Makes the stores, words at one go, and uses only registers that no store or want still reads.
    fn store_all(
        &mut self,
        candidate: &mut Candidate,
        stores: &mut SmallVec<[(Slot, Val); 8]>,
        wants: &[(Reg, Val)],
        kept: RegSet,
    ) {
        stores.order_by_key(|&(slot, value)| {
            let holders = candidate.state.holders(value);
            (holders.is_empty(), !holders.has(Reg::A), slot)
        });
        while !stores.is_empty() {
            let (slot, value) = stores.remove(0);
            let state = candidate.state;
            let other = stores.iter().position(|store| store.0.0 == slot.0 ^ 1);
            let word = other.map(|other| {
                if slot.0.is_multiple_of(2) {
                    Word::new(value, stores[other].1)
                } else {
                    Word::new(stores[other].1, value)
                }
            });
            let still_read = |reg: Reg, lost: RegSet| {
                let held = state.get(reg);
                let read = held == value
                    || stores.iter().any(|store| store.1 == held)
                    || wants.iter().any(|want| want.1 == held);
                read && self.is_variable(held) && (state.holders(held) - lost).is_empty()
            };
            let pair = word.and_then(|word| {
                let free = |&pair: &Pair| {
                    !kept.has(low(pair))
                        && !RegSet::pair(pair)
                            .iter()
                            .any(|reg| still_read(reg, RegSet::pair(pair)))
                };
                let whole = self.function.values.constant(word).is_some()
                    || (self.slots.is_pair(word)
                        && word
                            .bytes()
                            .iter()
                            .all(|&half| state.holders(half).is_empty()));
                let held = PAIRS.into_iter().find(|&pair| state.holds_word(pair, word));
                held.or(PAIRS.into_iter().take(3).find(free).filter(|_| whole))
            });
            if let (Some(other), Some(word), Some(pair)) = (other, word, pair) {
                stores.remove(other);
                let halves = [(low(pair), word.low), (high(pair), word.high)];
                self.shuffle(
                    candidate,
                    &halves,
                    RegSet::ALL - RegSet::pair(pair),
                    self.slots.spare,
                );
                self.store_pair(candidate, Slot(slot.0 & !1), pair);
            } else {
                let a_is_free = !still_read(Reg::A, RegSet::A);
                self.store_byte(candidate, slot, value, a_is_free);
            }
        }
    }

    /// The ways to be the first into a block, which settles the state that other edges must reach.
    pub fn found_join(
        &mut self,
        mut candidate: Candidate,
        edge: Edge,
        entry: &State,
        proposed: Option<State>,
        out: &mut Vec<Candidate>,
    ) {
        self.straighten(&mut candidate, edge.arguments);
        let mut goals: SmallVec<[State; 4]> = SmallVec::new();
        let own = [(true, true), (false, true), (true, false)]
            .map(|(use_a, skew)| self.join_state(&candidate.state, edge, entry, use_a, skew));
        for goal in own.into_iter().chain(proposed) {
            if !goals.contains(&goal) {
                goals.push(goal);
                let mut way = candidate;
                self.agree(&mut way, edge, &goal);
                out.push(way);
            }
        }
    }

    /// A state close to `state` that asks little of other edges: one copy of each live value.
    pub fn join_state(
        &self,
        state: &State,
        edge: Edge,
        entry: &State,
        use_a: bool,
        keep_skew: bool,
    ) -> State {
        let mut goal = State::EMPTY;
        let stays =
            |value: Val| self.is_variable(value) && self.liveness.is_live(edge.target, value);
        let best = |value: Val, among: RegSet| {
            let home = self.next_use(value).home;
            (among & home)
                .first()
                .or((among - RegSet::A).first())
                .or(among.first())
        };
        for (reg, value) in state.iter() {
            let exact = state.holders(value);
            let indexed =
                RegSet::INDEX.has(reg) && self.next_use(state.word(pair_of(reg)).low).accesses > 0;
            let chosen = stays(value)
                && (indexed
                    || best(
                        value,
                        if exact.is_empty() {
                            state.mentions(value)
                        } else {
                            exact
                        },
                    ) == Some(reg));
            // A stored value is kept only if it is cheap for other edges, or soon of use.
            let worth = !state.in_memory(value)
                || entry.get(reg) == value
                || self.future.distance(value) <= 12;
            let page = matches!(self.function.values.kind(value), Kind::Page(..))
                && RegSet::HIGH_HALVES.has(reg);
            let soon = keep_skew
                && page
                && self.future.distance(value) <= 12
                && self.next_use(value).home.has(reg);
            let constant =
                !self.is_variable(value) && (value == entry.get(reg) || soon) && exact.has(reg);
            if (chosen && worth && (exact.has(reg) || !state.in_memory(value))) || constant {
                goal.set(reg, value, stays(value) && state.in_memory(value));
            }
        }
        for pair in state.skewed_pairs().filter(|_| keep_skew) {
            let word = state.word(pair);
            let alone = |half: Val| {
                !self.is_variable(half)
                    || (stays(half) && goal.mentions(half) - RegSet::pair(pair) == RegSet::EMPTY)
            };
            if goal.get(low(pair)) == word.low
                && word.bytes().into_iter().all(alone)
                && state.skew(pair).unsigned_abs() <= 8
            {
                goal.set(
                    high(pair),
                    word.high,
                    stays(word.high) && state.in_memory(word.high),
                );
                goal.set_skew(pair, state.skew(pair), state.in_page(pair));
            }
        }

        let phis = || {
            self.function.blocks[edge.target]
                .phis
                .iter()
                .copied()
                .zip(edge.arguments.iter().copied())
        };
        let empty =
            |goal: &State| goal.mentions(Val::NONE) - if use_a { RegSet::EMPTY } else { RegSet::A };
        for (phi, argument) in phis().filter(|&(_, argument)| self.is_variable(argument)) {
            let places = state.holders(argument) & empty(&goal);
            let in_a = places.has(Reg::A)
                && self.next_use(phi).accumulated
                && self.future.distance(phi) <= 1;
            if let Some(reg) = if in_a {
                Some(Reg::A)
            } else {
                best(phi, places)
            } {
                goal.define(reg, phi);
            }
        }
        for (phi, argument) in phis() {
            let stored = self.is_variable(argument)
                && self.slots.of(argument) == self.slots.of(phi)
                && state.holders(argument).is_empty();
            if !goal.mentions(phi).is_empty() || stored {
                continue;
            }
            let (next, empty) = (self.next_use(phi), empty(&goal));
            let beside = (goal.mentions(next.partner) - RegSet::A)
                .first()
                .filter(|_| next.partner != Val::NONE);
            let beside = beside.and_then(|reg| (RegSet::pair(pair_of(reg)) & empty).first());
            let soon =
                next.accumulated && self.future.distance(phi) <= 1 && next.partner == Val::NONE;
            let roomy =
                |&reg: &Reg| next.partner == Val::NONE || empty.covers(RegSet::pair(pair_of(reg)));
            let place = (empty & RegSet::A)
                .first()
                .filter(|_| soon)
                .or(beside)
                .or((empty & next.home).iter().find(roomy));
            let anywhere = || {
                REGISTERS[1..]
                    .iter()
                    .chain(&[Reg::A])
                    .copied()
                    .find(|&reg| empty.has(reg))
            };
            if let Some(reg) = place.or_else(anywhere) {
                goal.define(reg, phi);
            }
        }
        goal
    }
}
