//! Moves each computation down to the block that needs it, so that it runs less often and its
//! result holds a register for less time.

use rustc_hash::FxHashSet;

use crate::debug::{Timing, follow};
use crate::flow::{Cfg, Loops};
use crate::ir::*;
use crate::sort::Sort;

/// How many blocks are searched for a store that a load may not pass.
const MOST_PASSED: usize = 16;

/// Leaves empty blocks for the clean-up.
pub fn run(function: &mut Function) {
    open_edges(function);
    let cfg = function.cfg();
    let loops = Loops::new(&cfg);
    let mut sinker = Sinker {
        runs: function.frequencies(&cfg, &loops),
        writes: (function
            .blocks
            .iter()
            .map(|block| block.instructions.iter().any(|i| i.op.has_effect())))
        .collect(),
        needed_in: vec![None; function.widths.len()],
        uses: function.use_counts(),
        cfg,
        loops,
    };
    for (at, block) in function.blocks.iter().enumerate() {
        let incoming = block.phis.iter().flat_map(|phi| &phi.incoming);
        incoming.for_each(|&(from, operand)| sinker.note(operand, from.index()));
        block
            .exit
            .operands()
            .for_each(|operand| sinker.note(operand, at));
    }
    // Backwards, so that every user has found its place first.
    let mut placed = vec![Vec::new(); function.blocks.len()];
    for at in sinker.cfg.order.clone().into_iter().rev() {
        let mut written_after = false;
        for mut each in std::mem::take(&mut function.blocks[at].instructions)
            .into_iter()
            .rev()
        {
            let to = sinker
                .place(function, &each, at, written_after)
                .unwrap_or(at);
            written_after |= each.op.has_effect();
            each.op
                .operands()
                .for_each(|operand| sinker.note(operand, to));
            if to != at {
                follow::moved(function, &mut each.place, Timing::Later);
            }
            placed[to].push(each);
        }
    }
    for (block, mut instructions) in function.blocks.iter_mut().zip(placed) {
        instructions.reverse();
        block.instructions = instructions;
        delay_steps(block);
    }
}

/// Moves each addition of a number that only later blocks need behind the uses of its operand,
/// so that it can be done in place.
fn delay_steps(block: &mut Block) {
    let test = block
        .instructions
        .pop_if(|last| matches!(last.op, Op::Compare(..)));
    let read: FxHashSet<_> = block
        .instructions
        .iter()
        .flat_map(|each| each.op.operands())
        .collect();
    let is_step = |each: &mut Instruction| {
        matches!(each.op, Op::Binary(Binary::Add, _, Operand::Int(..), _))
            && !read.contains(&each.results[0].into())
    };
    let mut steps: Vec<_> = block.instructions.extract_if(.., is_step).collect();
    let is_tested = |step: &Instruction| {
        test.iter()
            .flat_map(|test| test.op.operands())
            .any(|a| a == step.results[0].into())
    };
    steps.order_by_key(is_tested);
    block.instructions.extend(steps.into_iter().chain(test));
}

/// Gives a block to each forward edge from a branch to a phi, so that work can sink onto it.
pub fn open_edges(function: &mut Function) {
    let cfg = function.cfg();
    for &from in &cfg.order {
        for &to in cfg.successors[from]
            .iter()
            .filter(|_| cfg.successors[from].len() == 2)
        {
            if cfg.position(to) > cfg.position(from) && !function.blocks[to].phis.is_empty() {
                function.split_edge(BlockId::at(from), BlockId::at(to));
            }
        }
    }
}

struct Sinker {
    cfg: Cfg,
    loops: Loops,
    runs: Vec<f32>,
    /// Whether each block may change memory.
    writes: Vec<bool>,
    /// For each value, the last block that dominates all of its uses.
    needed_in: Vec<Option<usize>>,
    uses: Vec<u32>,
}

impl Sinker {
    fn note(&mut self, operand: Operand, block: usize) {
        if let Some(value) = operand.as_value() {
            let other = self.needed_in[value].unwrap_or(block);
            self.needed_in[value] = Some(self.cfg.common_dominator(other, block));
        }
    }

    fn place(
        &self,
        function: &Function,
        each: &Instruction,
        home: usize,
        written_after: bool,
    ) -> Option<usize> {
        let is_load = matches!(each.op, Op::Load(access) if !access.volatile) && !written_after;
        let needs = each
            .results
            .iter()
            .filter_map(|&result| self.needed_in[result]);
        let last = needs.reduce(|a, b| self.cfg.common_dominator(a, b))?;
        if last == home || !(each.op.is_pure() || is_load) {
            return None;
        }
        // Bytes that stay alive on the way if it moves, and if it does not.
        let own = each
            .op
            .operands()
            .filter_map(Operand::as_value)
            .filter(|&v| self.uses[v] == 1);
        let held: u32 = own.map(|value| u32::from(function.widths[value])).sum();
        let shared = each
            .op
            .operands()
            .filter_map(Operand::as_value)
            .filter(|&v| self.uses[v] > 1);
        let freed: u32 = each
            .results
            .iter()
            .map(|&value| u32::from(function.widths[value]))
            .sum();
        let is_lighter = held + (shared.count() as u32).saturating_sub(1) <= freed
            && !matches!(each.op, Op::Cast(Cast::Truncate, _) | Op::Call(..))
            && !is_load;
        let is_test = matches!(each.op, Op::Compare(..));
        let suits = |&to: &usize| {
            let outside_new_loops =
                self.loops.innermost[to].is_none_or(|id| self.loops.contains(id, home));
            let is_rarer = self.runs[to] < 0.8 * self.runs[home];
            outside_new_loops
                && (is_rarer || (is_lighter || is_test) && self.runs[to] <= 1.01 * self.runs[home])
                && (!is_load || self.is_unwritten(home, to))
        };
        let upwards = std::iter::successors(Some(last), |&block| self.cfg.idom(block));
        upwards
            .take_while(|&block| block != home)
            .take(MOST_PASSED)
            .find(suits)
    }

    /// Whether memory stays as it is from the end of `from` to the start of `to`.
    fn is_unwritten(&self, from: usize, to: usize) -> bool {
        let mut seen = vec![from];
        let mut work = self.cfg.predecessors[to].clone();
        while let Some(block) = work.pop() {
            if !seen.contains(&block) {
                if self.writes[block] || seen.len() > MOST_PASSED {
                    return false;
                }
                seen.push(block);
                work.extend(&self.cfg.predecessors[block]);
            }
        }
        true
    }
}
