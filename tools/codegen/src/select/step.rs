//! Chooses the code for one operation.

use rustrad_z80::isa::{Instruction, Pair, Reg};

use super::future::NEAR;
use super::search::{Candidate, Keep, Search};
use crate::bytes::{Op, Val};
use crate::machine::Imm;
use crate::registers::RegSet;

impl Search<'_> {
    /// Every way worth trying to go on from `candidates` through `op`.
    pub fn operate(&mut self, candidates: &[Candidate], op: Op) -> Vec<Candidate> {
        self.operands = op.uses(&self.function.calls);
        self.carry_live = op.reads_carry();
        let mut out = Vec::with_capacity(8 * candidates.len());
        match op {
            Op::Arithmetic(arithmetic) => self.arithmetic(candidates, arithmetic, &mut out),
            Op::WordSum(sum) => self.word_sum(candidates, sum, &mut out),
            _ => candidates
                .iter()
                .for_each(|&candidate| self.operate_on(candidate, op, &mut out)),
        }
        self.operands.clear();
        // What follows may read the carry, so nothing from here on may change it.
        self.carry_live = true;
        for value in op.definitions(&self.function.calls) {
            self.spill_early(value, &mut out);
        }
        out
    }

    fn operate_on(&mut self, candidate: Candidate, op: Op, out: &mut Vec<Candidate>) {
        match op {
            Op::Load { to, from } => self.load_byte(candidate, to, from, out),
            Op::Store { to, value } => self.store_byte_at(candidate, to, value, out),
            Op::Modify { at, change } => self.modify(candidate, at, change, out),
            Op::Shift {
                kind,
                to,
                from,
                count,
                ..
            } => self.shift(candidate, kind, (to, from), count, out),
            Op::SignedLess {
                left,
                right,
                carry_in,
            } => self.signed_less(candidate, left, right, carry_in, out),
            Op::CarryMask { to } => self.carry_mask(candidate, to, out),
            Op::Call(call) => self.call(candidate, call, out),
            Op::LoadWord { to, .. } | Op::Restore(to) => {
                let mut ways = self.fresh_pairs(candidate, to);
                if to.low == Val::NONE {
                    ways.extend(
                        self.vacate(candidate, RegSet::A, Keep::Later, RegSet::EMPTY)
                            .into_iter()
                            .map(|way| (way, Pair::Af)),
                    );
                }
                for (mut way, pair) in ways {
                    self.emit(
                        &mut way,
                        match op {
                            Op::LoadWord { from, .. } => {
                                Instruction::LoadPair(pair, Imm::Word(from))
                            }
                            _ => Instruction::Pop(pair),
                        },
                    );
                    way.state.define_word(pair, to);
                    out.push(way);
                }
            }
            Op::StoreWord { value, .. } | Op::Save(value) => {
                let mut ways = self.held_pairs(candidate, value);
                if value.low == Val::NONE && candidate.state.holds(Reg::A, value.high) {
                    ways.push((candidate, Pair::Af));
                }
                for (mut way, pair) in ways {
                    self.emit(
                        &mut way,
                        match op {
                            Op::StoreWord { to, .. } => Instruction::StorePair(Imm::Word(to), pair),
                            _ => Instruction::Push(pair),
                        },
                    );
                    out.push(way);
                }
            }
            Op::StackAddress { to, offset } => {
                for (mut way, pair) in self.fresh_pairs(candidate, to) {
                    if !matches!(pair, Pair::De | Pair::Bc) {
                        self.emit(
                            &mut way,
                            Instruction::LdPair(pair, Imm::Number(offset as i16)),
                        );
                        self.emit(&mut way, Instruction::AddPair(pair, Pair::Sp));
                        way.state.define_word(pair, to);
                        out.push(way);
                    }
                }
            }
            Op::Arithmetic(_) | Op::WordSum(_) => unreachable!("these see the whole beam"),
        }
    }

    /// A byte is cheapest to store while it is still in `a`, so try that if its use is far off.
    fn spill_early(&mut self, value: Val, out: &mut Vec<Candidate>) {
        if !self.next_use(value).is_live() || self.future.distance(value) <= NEAR {
            return;
        }
        for index in 0..out.len() {
            let mut way = out[index];
            if way.state.holds(Reg::A, value) && !way.state.in_memory(value) {
                self.spill(&mut way, Reg::A, RegSet::ALL, Keep::Later);
                out.push(way);
            }
        }
    }
}
