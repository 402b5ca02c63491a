//! Code with operands in fixed registers, and the values that must outlive it.

use rustrad_z80::isa::{Instruction, Pair, Reg};
use smallvec::SmallVec;

use super::search::{Candidate, Keep, Search};
use super::state::State;
use crate::bytes::{Call, Val, Vals};
use crate::machine::Code;
use crate::registers::{PAIRS, RegSet, high, low};
use crate::sort::Sort;

/// Pairs that are pushed before a call, each with the pair that it is popped into.
type Pushes = SmallVec<[(Pair, Pair); 6]>;

/// The byte registers of a pair.
fn bytes_of(pair: Pair) -> RegSet {
    RegSet::pair(pair) & RegSet::ALL
}

impl Search<'_> {
    pub fn call(&mut self, mut candidate: Candidate, index: usize, out: &mut Vec<Candidate>) {
        let call = &self.function.calls[index];
        let arguments: Vals = call.inputs.iter().map(|input| input.1).collect();
        self.straighten(&mut candidate, &arguments);
        let lost = destroyed(&candidate.state, call);
        for pair in candidate
            .state
            .skewed_pairs()
            .filter(|&pair| bytes_of(pair).meets(lost))
        {
            let word = candidate.state.word(pair);
            let needed: Vals = word
                .bytes()
                .into_iter()
                .filter(|&half| self.needs(half, Keep::Later))
                .collect();
            self.straighten(&mut candidate, &needed);
        }
        for pair in candidate
            .state
            .skewed_pairs()
            .filter(|&pair| bytes_of(pair).meets(lost))
        {
            candidate.state.clear(low(pair));
        }
        let lost = destroyed(&candidate.state, call);
        let mut plans: SmallVec<[Pushes; 3]> = smallvec::smallvec![Pushes::new()];
        for even_clean in [false, true] {
            let pushes = self.plan_pushes(&candidate.state, call, lost, even_clean);
            if !plans.contains(&pushes) {
                plans.push(pushes);
            }
        }
        for pushes in plans {
            self.call_with_pushes(candidate, index, lost, &pushes, out);
        }
    }

    /// Pushes each pair that has a value in danger, if there is a pair to pop it into.
    fn plan_pushes(&self, state: &State, call: &Call, lost: RegSet, even_clean: bool) -> Pushes {
        let mut taken: RegSet = call.outputs.iter().map(|output| output.0).collect();
        let mut unsaved = lost;
        let mut pushed: SmallVec<[Pair; 6]> = SmallVec::new();
        for pair in PAIRS.into_iter().chain([Pair::Af]) {
            let at_risk = |reg: Reg| {
                self.endangered(state, reg, unsaved, Keep::Later)
                    && (even_clean || !state.clean.has(reg))
            };
            if (bytes_of(pair) & lost).iter().any(at_risk) {
                pushed.push(pair);
                unsaved = unsaved - bytes_of(pair);
            }
        }
        pushed.order_by_key(|&pair| bytes_of(pair).meets(taken));
        let mut pushes = Pushes::new();
        for pair in pushed {
            let fits = |&to: &Pair| {
                !bytes_of(to).meets(taken) && (to == pair || lost.covers(bytes_of(to)))
            };
            if let Some(to) = [pair, Pair::De, Pair::Bc, Pair::Hl].into_iter().find(fits) {
                taken |= bytes_of(to);
                pushes.push((pair, to));
            }
        }
        pushes
    }

    fn call_with_pushes(
        &mut self,
        candidate: Candidate,
        index: usize,
        lost: RegSet,
        pushes: &Pushes,
        out: &mut Vec<Candidate>,
    ) {
        let call = &self.function.calls[index];
        let pushed = pushes
            .iter()
            .fold(RegSet::EMPTY, |all, push| all | bytes_of(push.0));
        let inputs: RegSet = call.inputs.iter().map(|input| input.0).collect();
        let locked = lost | pushed | inputs;
        let tested = (call.outputs.iter()).find(|output| call.tests_result && output.0 == Reg::A);

        // Copies in registers that the call destroys must not pass for safe ones, so each pair is
        // emptied together with those before it.
        let mut ways = vec![candidate];
        let mut emptied = RegSet::EMPTY;
        for pair in [Pair::Af].into_iter().chain(PAIRS) {
            emptied |= (bytes_of(pair) & lost) - pushed;
            let at_risk =
                |way: &Candidate, reg| self.endangered(&way.state, reg, emptied, Keep::Later);
            if ways.iter().any(|way| {
                (emptied & bytes_of(pair))
                    .iter()
                    .any(|reg| at_risk(way, reg))
            }) {
                ways = ways
                    .iter()
                    .flat_map(|&way| self.vacate(way, emptied, Keep::Later, locked))
                    .collect();
                ways.order_by(|a, b| a.cost.total_cmp(&b.cost));
                ways.truncate(self.width.min(3));
            }
        }
        for mut way in ways {
            let before = way.state;
            pushes
                .iter()
                .for_each(|&(pair, _)| self.emit(&mut way, Instruction::Push(pair)));
            let occupied = before.occupied();
            self.shuffle(
                &mut way,
                &call.inputs,
                (occupied - lost - inputs) | (RegSet::DE_HL - lost),
                self.slots.spare,
            );
            self.append(&mut way, Code::Call(index as u32), 0.0, 0.0);
            (call.clobbers & RegSet::ALL)
                .iter()
                .for_each(|reg| way.state.clear(reg));
            call.outputs
                .iter()
                .for_each(|&(reg, value)| way.state.define(reg, value));
            way.state.zero = tested.map_or(Val::NONE, |output| output.1);
            for &(from, to) in pushes.iter().rev() {
                self.emit(&mut way, Instruction::Pop(to));
                way.state.set(
                    high(to),
                    before.get(high(from)),
                    before.clean.has(high(from)),
                );
                if to != Pair::Af {
                    way.state.set(
                        low(to),
                        before.word(from).low,
                        from != Pair::Af && before.clean.has(low(from)),
                    );
                }
            }
            out.push(way);
        }
    }

    /// Puts a function's results in their registers.
    pub fn give_back(
        &mut self,
        mut candidate: Candidate,
        results: &[(Reg, Val)],
        out: &mut Vec<Candidate>,
    ) {
        let values: Vals = results.iter().map(|result| result.1).collect();
        self.straighten(&mut candidate, &values);
        self.shuffle(&mut candidate, results, RegSet::EMPTY, self.slots.spare);
        out.push(candidate);
    }
}

/// The registers that a call, or loading its arguments, overwrites.
fn destroyed(state: &State, call: &Call) -> RegSet {
    let loaded = call
        .inputs
        .iter()
        .filter(|&&(reg, value)| !state.holds(reg, value))
        .map(|input| input.0);
    (call.clobbers & RegSet::ALL) | loaded.collect()
}
