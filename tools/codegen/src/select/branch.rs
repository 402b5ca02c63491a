//! Tests, and the other ways out of a block.

use rustrad_z80::isa::{Alu, Byte, Cond, Instruction, Pair, Plain, Reg};

use super::search::{Candidate, Keep, Leaving, Search};
use crate::bytes::{Test, Val, Word};
use crate::machine::{Code, Dispatch, Imm};
use crate::registers::RegSet;

/// The most targets that a `jr` reaches in a list of `jp`.
const PATCHED_TARGETS: usize = 42;

fn leave(mut candidate: Candidate, condition: Cond, out: &mut Vec<Candidate>) {
    candidate.leaving = Leaving::If(condition);
    out.push(candidate);
}

impl Search<'_> {
    /// Sets the flags for a test.
    pub fn test(&mut self, candidates: &[Candidate], test: Test, out: &mut Vec<Candidate>) {
        let Some(from) = test.address() else {
            return candidates
                .iter()
                .for_each(|&candidate| self.test_values(candidate, test, out));
        };
        let (loaded, other) = match test {
            Test::Compare {
                less, left, right, ..
            } => {
                for &candidate in candidates {
                    for (mut way, memory, _) in self.accumulate_beside(candidate, left, from) {
                        self.emit(&mut way, Instruction::Alu(Alu::Cp, memory));
                        leave(way, if less { Cond::C } else { Cond::Z }, out);
                    }
                }
                (right, left)
            }
            Test::BitSet { bit, value, .. } => {
                for &candidate in candidates {
                    for (mut way, memory, _) in self.point(candidate, from, false) {
                        self.emit(&mut way, Instruction::Bit(bit, memory));
                        leave(way, Cond::Nz, out);
                    }
                }
                (value, Val::NONE)
            }
            _ => unreachable!("no other test reads memory"),
        };
        self.after_loading(candidates, loaded, from, other, |search, candidate| {
            search.test_values(candidate, test, out)
        });
    }

    fn test_values(&mut self, mut candidate: Candidate, test: Test, out: &mut Vec<Candidate>) {
        let operands = self.operands.clone();
        self.straighten(&mut candidate, &operands);
        match test {
            Test::Carry => leave(candidate, Cond::C, out),
            Test::ModifiedToZero => leave(candidate, Cond::Z, out),
            Test::Zero(value) => self.test_zero(candidate, value, out),
            Test::BitSet { bit, value, .. } => self.test_bit(candidate, bit, value, out),
            Test::Compare {
                less, left, right, ..
            } => self.compare(candidate, less, left, right, out),
            Test::EqualWords(left, right) => {
                self.compare_words(candidate, left, right, out);
                self.subtract_words(candidate, left, right, out);
                self.subtract_from_loaded(candidate, left, right, out);
            }
        }
    }

    fn test_zero(&mut self, mut candidate: Candidate, value: Val, out: &mut Vec<Candidate>) {
        let holders = candidate.state.holders(value);
        if candidate.state.zero == value {
            // `djnz` saves a byte.
            candidate.cost -= if holders.has(Reg::B) {
                self.weights.byte
            } else {
                0.0
            };
            return leave(candidate, Cond::Z, out);
        }
        for mut way in self.load(candidate, Reg::A, value, RegSet::EMPTY) {
            self.emit(&mut way, Instruction::Alu(Alu::Or, Byte::Reg(Reg::A)));
            way.state.zero = value;
            leave(way, Cond::Z, out);
        }
        if let Some(reg) = holders.first().filter(|&reg| reg != Reg::A) {
            self.emit(&mut candidate, Instruction::Inc(Byte::Reg(reg)));
            self.emit(&mut candidate, Instruction::Dec(Byte::Reg(reg)));
            candidate.state.zero = value;
            leave(candidate, Cond::Z, out);
        }
    }

    fn test_bit(&mut self, candidate: Candidate, bit: u8, value: Val, out: &mut Vec<Candidate>) {
        if bit == 7 && candidate.state.zero == value {
            // Only `jp` tests the sign.
            let mut way = candidate;
            way.cost += self.weights.of(0.5, 1.0);
            leave(way, Cond::M, out);
        }
        if let Some(reg) = (candidate.state.holders(value) & RegSet::MAIN).first() {
            let mut way = candidate;
            self.emit(&mut way, Instruction::Bit(bit, Byte::Reg(reg)));
            leave(way, Cond::Nz, out);
            if reg != Reg::A {
                return;
            }
        }
        for mut way in self.load(candidate, Reg::A, value, RegSet::EMPTY) {
            if matches!(bit, 0 | 7)
                && self.is_free(&way.state, RegSet::A, RegSet::EMPTY, Keep::Later)
            {
                self.emit(
                    &mut way,
                    Instruction::Plain(if bit == 0 { Plain::Rrca } else { Plain::Rlca }),
                );
                way.state.clear(Reg::A);
                leave(way, Cond::C, out);
            } else {
                self.emit(&mut way, Instruction::Bit(bit, Byte::Reg(Reg::A)));
                leave(way, Cond::Nz, out);
            }
        }
    }

    fn compare(
        &mut self,
        candidate: Candidate,
        less: bool,
        left: Val,
        right: Val,
        out: &mut Vec<Candidate>,
    ) {
        let state = candidate.state;
        for (first, second) in
            [(left, right), (right, left)]
                .into_iter()
                .take(if less { 1 } else { 2 })
        {
            for mut way in self.load(candidate, Reg::A, first, RegSet::EMPTY) {
                let operand = self.source(&mut way, second);
                self.emit(&mut way, Instruction::Alu(Alu::Cp, operand));
                leave(way, if less { Cond::C } else { Cond::Z }, out);
            }
        }
        let expendable = |search: &Self, reg| {
            search.is_free(&state, RegSet::of(reg), RegSet::EMPTY, Keep::Later)
        };
        if less && left != right && state.holds(Reg::A, right) && expendable(self, Reg::A) {
            // right - left - 1 borrows unless left < right.
            let mut way = candidate;
            let operand = self.source(&mut way, left);
            self.emit(&mut way, Instruction::Plain(Plain::Scf));
            self.emit(&mut way, Instruction::Alu(Alu::Sbc, operand));
            way.state.clear(Reg::A);
            leave(way, Cond::Nc, out);
        }
        if !less
            && matches!(right.as_number(), Some(1 | 255))
            && let Some(reg) = state
                .holders(left)
                .iter()
                .find(|&reg| expendable(self, reg))
        {
            let mut way = candidate;
            self.emit(
                &mut way,
                if right == Val::ONES {
                    Instruction::Inc(Byte::Reg(reg))
                } else {
                    Instruction::Dec(Byte::Reg(reg))
                },
            );
            way.state.clear(reg);
            leave(way, Cond::Z, out);
        }
    }

    /// Compares the low bytes, and the high ones only if those are equal.
    fn compare_words(
        &mut self,
        candidate: Candidate,
        left: Word,
        right: Word,
        out: &mut Vec<Candidate>,
    ) {
        let (left, right) = if candidate.state.holds(Reg::A, right.low) {
            (right, left)
        } else {
            (left, right)
        };
        self.pending.extend([left.high, right.high]);
        let mut ready = Vec::new();
        for way in self.load(candidate, Reg::A, left.low, RegSet::EMPTY) {
            ready.extend(self.vacate(way, RegSet::A, Keep::Later, RegSet::EMPTY));
        }
        self.pending.clear();
        for mut way in ready {
            let operand = self.source(&mut way, right.low);
            self.emit(&mut way, Instruction::Alu(Alu::Cp, operand));
            way.state.clear(Reg::A);
            self.append(&mut way, Code::Skip(Cond::Nz), 0.5, 2.0);
            let weights = self.weights;
            self.weights = weights.at(0.2);
            let first = self.source(&mut way, left.high);
            self.ld(&mut way, Reg::A, first);
            let second = self.source(&mut way, right.high);
            self.emit(&mut way, Instruction::Alu(Alu::Cp, second));
            self.weights = weights;
            self.append(&mut way, Code::Land, 0.0, 0.0);
            leave(way, Cond::Z, out);
        }
    }

    /// `sbc hl,rr`, which is the shorter if both words are in place and one may go.
    fn subtract_words(
        &mut self,
        mut candidate: Candidate,
        left: Word,
        right: Word,
        out: &mut Vec<Candidate>,
    ) {
        let state = candidate.state;
        let (left, right) = if state.holds_word(Pair::Hl, right) {
            (right, left)
        } else {
            (left, right)
        };
        let other = [Pair::De, Pair::Bc]
            .into_iter()
            .find(|&pair| state.holds_word(pair, right));
        if let Some(other) = other.filter(|_| state.holds_word(Pair::Hl, left)) {
            self.emit(&mut candidate, Instruction::Alu(Alu::Or, Byte::Reg(Reg::A)));
            self.emit(&mut candidate, Instruction::SbcHl(other));
            if self.is_free(&state, RegSet::pair(Pair::Hl), RegSet::EMPTY, Keep::Later) {
                candidate.state.define_word(Pair::Hl, Word::NONE);
            } else {
                self.emit(&mut candidate, Instruction::AddPair(Pair::Hl, other));
            }
            leave(candidate, Cond::Z, out);
        }
    }

    /// `sbc hl,rr` with one word in place, and the other loaded into a pair that is free.
    fn subtract_from_loaded(
        &mut self,
        candidate: Candidate,
        left: Word,
        right: Word,
        out: &mut Vec<Candidate>,
    ) {
        let state = candidate.state;
        let is_free = |search: &Self, pair, keep| {
            search.is_free(&state, RegSet::pair(pair), RegSet::EMPTY, keep)
        };
        for (held, loaded) in [(left, right), (right, left)] {
            for other in [Pair::De, Pair::Bc] {
                let (from, into) = match state.holds_word(Pair::Hl, held) {
                    true => (Pair::Hl, other),
                    false => (other, Pair::Hl),
                };
                if !state.holds_word(from, held)
                    || !is_free(self, into, Keep::Operands)
                    || !is_free(self, Pair::Hl, Keep::Later)
                {
                    continue;
                }
                for mut way in self.load_pair(candidate, into, loaded, RegSet::pair(from)) {
                    let (hl, none) = (RegSet::pair(Pair::Hl), RegSet::EMPTY);
                    if self.is_free(&way.state, hl, none, Keep::Later) {
                        self.emit(&mut way, Instruction::Alu(Alu::Or, Byte::Reg(Reg::A)));
                        self.emit(&mut way, Instruction::SbcHl(other));
                        way.state.define_word(Pair::Hl, Word::NONE);
                        leave(way, Cond::Z, out);
                    }
                }
            }
        }
    }

    /// Scales the index of a jump table into `a`.
    pub fn dispatch(
        &mut self,
        mut candidate: Candidate,
        index: Val,
        targets: usize,
        out: &mut Vec<Candidate>,
    ) {
        self.straighten(&mut candidate, &[index]);
        let entries = targets as f32;
        for loaded in self.load(candidate, Reg::A, index, RegSet::EMPTY) {
            let patchable = self.may_patch && targets <= PATCHED_TARGETS;
            for dispatch in [Dispatch::Addresses, Dispatch::PatchedJump]
                .into_iter()
                .take(1 + usize::from(patchable))
            {
                let (lost, keep, cost) = match dispatch {
                    Dispatch::Addresses => (
                        RegSet::A | RegSet::pair(Pair::Hl),
                        Keep::Later,
                        self.weights.of(15.0, 12.0 + 2.0 * entries),
                    ),
                    Dispatch::PatchedJump => (
                        RegSet::A,
                        Keep::Operands,
                        self.weights.of(10.0, 5.0 + 3.0 * entries),
                    ),
                };
                for mut way in self.vacate(loaded, lost, keep, RegSet::A) {
                    self.emit(&mut way, Instruction::Alu(Alu::Add, Byte::Reg(Reg::A)));
                    lost.iter().for_each(|reg| way.state.clear(reg));
                    if dispatch == Dispatch::PatchedJump {
                        let once_more: Byte<Imm> = self.source(&mut way, index);
                        self.emit(&mut way, Instruction::Alu(Alu::Add, once_more));
                    }
                    way.cost += cost;
                    way.leaving = Leaving::Through(dispatch);
                    out.push(way);
                }
            }
        }
    }
}
