//! The beam: candidates, their costs and code, and the choice of those that go on.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use rustrad_z80::isa::{Byte, Cond, Instruction, Reg};
use smallvec::SmallVec;

use super::Settings;
use super::future::{Future, Use};
use super::state::State;
use crate::bytes::{Function, Liveness, Rows, Slots, Val, Vals, Word};
use crate::machine::{Code, Dispatch, Imm, Weights, Z80, of_instruction};
use crate::registers::{RegSet, pair_of};

/// A candidate further than this behind the best, in instructions, is dropped.
const HOPELESS: f32 = 9.0;
const NO_LINK: u32 = u32::MAX;

/// One way of having run the operations so far.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub state: State,
    pub cost: f32,
    /// Costs that are expected elsewhere, and that only help to choose.
    pub bias: f32,
    pub leaving: Leaving,
    /// The registers whose price has been paid.
    pub touched: RegSet,
    /// The last code of the current operation, in [`Search::scratch`].
    link: u32,
    /// The end of the operation before, in [`Search::history`].
    parent: u32,
}

/// What the code for a block's exit decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaving {
    Plainly,
    /// The test holds on this condition.
    If(Cond),
    Through(Dispatch),
}

/// A few candidates.
pub type Ways = SmallVec<[Candidate; 6]>;

/// A candidate that survived an operation.
#[derive(Clone, Copy)]
pub struct Record {
    pub state: State,
    pub leaving: Leaving,
    code: (u32, u32),
    parent: u32,
}

/// Which values a change to the registers must not lose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// Those needed after the current instruction.
    Later,
    /// Its operands as well.
    Operands,
    /// The same, but for two bytes that the change itself puts in registers.
    OperandsBut(Word),
}

/// The state of the search through one function.
pub struct Search<'a> {
    pub function: &'a Function,
    pub liveness: &'a Liveness,
    pub slots: &'a Slots,
    pub rows: Rows,
    pub may_patch: bool,
    /// What it costs the function's callers if it destroys each register.
    pub prices: [f32; 11],
    pub width: usize,
    /// The weights in the current block.
    pub weights: Weights,
    pub future: Future,
    /// The constants that are worth remembering in this region, and the variables that it never changes.
    pub lasting: Vec<bool>,
    /// What the instruction being chosen reads.
    pub operands: Vals,
    /// What later instructions of the same operation read.
    pub pending: Vals,
    /// The instruction being chosen reads the carry.
    pub carry_live: bool,
    scratch: Vec<(u32, Code)>,
    history: Vec<Record>,
    codes: Vec<Code>,
    seen: FxHashMap<State, usize>,
}

impl Candidate {
    /// One whose code is only weighed.
    pub fn aside(state: State) -> Self {
        Self::start(state, RegSet::ALL)
    }

    pub fn start(state: State, touched: RegSet) -> Self {
        Self {
            state,
            touched,
            cost: 0.0,
            bias: 0.0,
            leaving: Leaving::Plainly,
            link: NO_LINK,
            parent: NO_LINK,
        }
    }
}

impl<'a> Search<'a> {
    pub fn new(
        function: &'a Function,
        liveness: &'a Liveness,
        slots: &'a Slots,
        settings: Settings,
    ) -> Self {
        Self {
            function,
            liveness,
            slots,
            rows: Rows::new(function),
            may_patch: settings.may_patch,
            prices: settings.prices,
            width: 1,
            weights: settings.weights,
            future: Future::new(function.values.count()),
            lasting: vec![false; function.values.count()],
            operands: Vals::new(),
            pending: Vals::new(),
            carry_live: false,
            scratch: Vec::new(),
            history: Vec::new(),
            codes: Vec::new(),
            seen: FxHashMap::default(),
        }
    }

    pub fn is_variable(&self, value: Val) -> bool {
        self.function.values.is_variable(value)
    }

    pub fn next_use(&self, value: Val) -> &Use {
        self.future.of(value)
    }

    /// Whether losing the last copy of `value` would be wrong.
    #[inline]
    pub fn needs(&self, value: Val, keep: Keep) -> bool {
        let later = || self.next_use(value).is_live() || self.pending.contains(&value);
        self.is_variable(value)
            && match keep {
                Keep::Later => later(),
                Keep::OperandsBut(word) if word.has(value) => false,
                _ => later() || self.operands.contains(&value),
            }
    }

    /// Appends an instruction. The caller records what it does to the registers.
    #[inline]
    pub fn emit(&mut self, candidate: &mut Candidate, instruction: Z80) {
        let cost = instruction
            .cost()
            .unwrap_or_else(|| unreachable!("{instruction:?} does not exist"));
        let writes = of_instruction(instruction).writes;
        if writes.meets(RegSet::ZERO) {
            candidate.state.zero = Val::NONE;
        }
        if !candidate.touched.covers(writes & RegSet::ALL) {
            candidate.cost += self.price(writes - candidate.touched);
            candidate.touched |= writes;
        }
        self.append(
            candidate,
            Code::Z80(instruction),
            cost.nops.into(),
            cost.bytes.into(),
        );
    }

    pub fn price(&self, registers: RegSet) -> f32 {
        registers.iter().map(|reg| self.prices[reg as usize]).sum()
    }

    pub fn append(&mut self, candidate: &mut Candidate, code: Code, nops: f32, bytes: f32) {
        candidate.cost += self.weights.of(nops, bytes);
        self.scratch.push((candidate.link, code));
        candidate.link = self.scratch.len() as u32 - 1;
    }

    /// The cheapest operand for a value: a register, a constant or its slot.
    pub fn source(&self, candidate: &mut Candidate, value: Val) -> Byte<Imm> {
        match candidate.state.holders(value).first() {
            Some(reg) => Byte::Reg(reg),
            None => Byte::Imm(self.immediate(candidate, value, false)),
        }
    }

    /// A constant or a slot as an immediate. A slot also costs a share of the store that patches
    /// it, less so if the instruction could read memory instead.
    pub fn immediate(&self, candidate: &mut Candidate, value: Val, could_load: bool) -> Imm {
        if !self.is_variable(value) {
            return Imm::Byte(value);
        }
        assert!(candidate.state.in_memory(value), "{value:?} is lost");
        let (nops, bytes) = if could_load { (0.7, 0.7) } else { (1.5, 1.5) };
        let nops = if !self.may_patch {
            3.0 * nops
        } else if self.lasting[value] {
            0.1
        } else {
            nops
        };
        candidate.cost += self.weights.of(nops, bytes);
        Imm::Slot(self.slots.of(value))
    }

    pub fn ld(&mut self, candidate: &mut Candidate, to: Reg, from: Byte<Imm>) {
        self.emit(candidate, Instruction::Ld(Byte::Reg(to), from));
    }

    /// Keeps the `width` most promising candidates, the best first.
    pub fn narrow(&mut self, candidates: &mut Vec<Candidate>, width: usize) {
        let unit = self.weights.of(1.0, 1.0);
        let mut ranked: Vec<(f32, usize)> = Vec::with_capacity(candidates.len());
        self.seen.clear();
        for (index, candidate) in candidates.iter().enumerate() {
            let cost = candidate.cost + candidate.bias;
            match self.seen.entry(candidate.state) {
                Entry::Occupied(entry) => {
                    let rank = *entry.get();
                    let rival = &candidates[ranked[rank].1];
                    let saving = rival.cost + rival.bias - cost;
                    if saving > 0.0 {
                        ranked[rank] = (ranked[rank].0 - saving, index);
                    }
                }
                Entry::Vacant(entry) => {
                    entry.insert(ranked.len());
                    ranked.push((cost - unit * self.promise(&candidate.state), index));
                }
            }
        }
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let limit = ranked
            .first()
            .expect("every operation has a way that always works")
            .0
            + unit * HOPELESS;
        let kept = ranked
            .iter()
            .take(width)
            .take_while(|entry| entry.0 <= limit);
        *candidates = kept.map(|entry| candidates[entry.1]).collect();
    }

    /// Ends an operation: forgets what is dead, narrows the beam and records the survivors.
    pub fn settle(&mut self, candidates: &mut Vec<Candidate>) {
        self.operands.clear();
        self.carry_live = false;
        candidates
            .iter_mut()
            .for_each(|candidate| self.forget_dead(candidate));
        self.narrow(candidates, self.width);
        for candidate in candidates {
            let start = self.codes.len();
            while let Some(&(link, code)) = self.scratch.get(candidate.link as usize) {
                self.codes.push(code);
                candidate.link = link;
            }
            self.codes[start..].reverse();
            let code = (start as u32, self.codes.len() as u32);
            let Candidate {
                state,
                leaving,
                parent,
                ..
            } = *candidate;
            self.history.push(Record {
                state,
                leaving,
                code,
                parent,
            });
            candidate.parent = self.history.len() as u32 - 1;
        }
        self.scratch.clear();
    }

    pub fn forget_dead(&mut self, candidate: &mut Candidate) {
        for (reg, _) in candidate.state.iter() {
            let value = candidate.state.get(reg);
            let useful = match self.is_variable(value) {
                true => self.needs(value, Keep::Operands),
                false => self.lasting[value] || candidate.state.is_skewed(reg),
            };
            if useful {
                continue;
            }
            let lost = candidate.state.spoiled_by(RegSet::of(reg));
            if lost.iter().any(|half| {
                !candidate.state.clean.has(half)
                    && self.endangered(&candidate.state, half, lost, Keep::Operands)
            }) {
                // This keeps the flags, and if it spoils a high half, that is the dead one.
                self.step_pair(candidate, pair_of(reg), 0, false);
            }
            candidate.state.clear(reg);
        }
        if !self.needs(candidate.state.zero, Keep::Operands) {
            candidate.state.zero = Val::NONE;
        }
    }

    /// Starts a new trace.
    pub fn restart(&mut self) {
        self.history.clear();
        self.codes.clear();
    }

    /// The record of each operation on the way to a settled candidate, in order.
    pub fn path(&self, candidate: &Candidate) -> Vec<Record> {
        let last = self.history.get(candidate.parent as usize);
        let mut path: Vec<Record> =
            std::iter::successors(last, |record| self.history.get(record.parent as usize))
                .copied()
                .collect();
        path.reverse();
        path
    }

    /// The state that a settled candidate had some stages ago.
    pub fn earlier_state(&self, candidate: &Candidate, stages: usize) -> State {
        let before = |record: u32, _| self.history[record as usize].parent;
        self.history[(0..stages).fold(candidate.parent, before) as usize].state
    }

    pub fn code(&self, record: &Record) -> &[Code] {
        &self.codes[record.code.0 as usize..record.code.1 as usize]
    }
}
