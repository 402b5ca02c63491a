//! Lets the other edges into a join have a say in how it is entered.
//!
//! The first trace to reach a join settles its state. An edge that left that trace a little earlier
//! starts from a state that is known already, and so is what it will cost to agree.

use smallvec::SmallVec;

use super::edge::Edge;
use super::region::Selector;
use super::search::Candidate;
use super::state::State;
use crate::bytes::{Exit, Op, Val, Vals};
use crate::sort::Sort;

/// The most edges that are weighed at one join.
const MOST_RIVALS: usize = 3;
/// The most blocks back along the trace that an edge may have left it.
const MOST_BLOCKS: usize = 12;
/// An arm with more steps than this no longer has the state that it left with.
const MOST_STEPS: usize = 8;
/// How much of the reckoned cost is expected of an arm that has steps of its own.
const LIKELY: f32 = 0.6;

/// Another way from the trace to the join that it has reached.
pub struct Rival {
    /// The block that jumps to the join.
    block: usize,
    /// How many stages ago it left the trace.
    back: usize,
    /// Its arguments, but for those that it has yet to make.
    arguments: Vals,
    /// It does nothing but jump.
    is_bare: bool,
}

impl Selector<'_> {
    /// The likeliest rivals. `passed` has the trace's blocks so far.
    pub fn rivals(&self, passed: &[usize], target: usize) -> SmallVec<[Rival; MOST_RIVALS]> {
        let others = self.cfg.predecessors[target].iter().copied();
        let mut rivals: SmallVec<[Rival; MOST_RIVALS]> = others
            .filter(|from| Some(from) != passed.last() && self.cfg.is_reachable(*from))
            .filter_map(|from| self.rival(passed, from))
            .collect();
        let runs = |rival: &Rival| self.search.function.blocks[rival.block].frequency;
        rivals.order_by(|a, b| runs(b).total_cmp(&runs(a)));
        rivals.truncate(MOST_RIVALS);
        rivals
    }

    fn rival(&self, passed: &[usize], block: usize) -> Option<Rival> {
        let function = self.search.function;
        let Exit::Jump(_, arguments) = &function.blocks[block].exit else {
            return None;
        };
        let recent = &passed[passed.len().saturating_sub(MOST_BLOCKS)..];
        let (mut first, mut steps) = (block, 0);
        let fork = loop {
            let own = &function.blocks[first].steps;
            steps += own.len() + usize::from(first != block);
            if self.loops.innermost[first] != self.region
                || steps > MOST_STEPS
                || own
                    .iter()
                    .any(|step| matches!(step.op, Op::Call(_) | Op::Save(_)))
            {
                return None;
            }
            let above = self.cfg.idom(first)?;
            match recent.iter().position(|&it| it == above) {
                Some(fork) => break fork,
                None => first = above,
            }
        };
        if self.cfg.predecessors[first].len() > 1 || fork + 1 == recent.len() {
            return None;
        }
        let stages = |&block: &usize| function.blocks[block].steps.len() + 1;
        let is_known = |value: Val| {
            !self.search.is_variable(value) || self.search.liveness.is_live(first, value)
        };
        let known = |&value: &Val| if is_known(value) { value } else { Val::NONE };
        Some(Rival {
            block,
            back: recent[fork + 1..].iter().map(stages).sum::<usize>() - 1,
            arguments: arguments.iter().map(known).collect(),
            is_bare: steps == 0,
        })
    }

    /// The ways to be the first into a block, each with what its rivals will pay as a bias.
    pub fn found_join(
        &mut self,
        candidate: Candidate,
        edge: Edge,
        header: &State,
        rivals: &[Rival],
        out: &mut Vec<Candidate>,
    ) {
        let start = |rival: &Rival| self.search.earlier_state(&candidate, rival.back);
        let starts: SmallVec<[State; MOST_RIVALS]> = rivals.iter().map(start).collect();
        let mut theirs = None;
        if let Some(at) = rivals.iter().position(|rival| rival.is_bare) {
            let mut rival = Candidate::aside(starts[at]);
            let arguments = &rivals[at].arguments;
            self.search.straighten(&mut rival, arguments);
            let edge = Edge { arguments, ..edge };
            theirs = Some((self.search).join_state(&rival.state, edge, header, true, true));
        }
        let first = out.len();
        self.search.found_join(candidate, edge, header, theirs, out);
        for way in &mut out[first..] {
            for (rival, &start) in rivals.iter().zip(&starts) {
                let arguments = &rival.arguments;
                let edge = Edge { arguments, ..edge };
                let cost = self.cost_of_edge(start, rival.block, edge, &way.state);
                way.bias += cost * if rival.is_bare { 1.0 } else { LIKELY };
            }
        }
    }

    /// What it costs to get from `start` to `goal` at the end of a block.
    pub fn cost_of_edge(&mut self, start: State, from: usize, edge: Edge, goal: &State) -> f32 {
        let there = self.weights.at(self.search.function.blocks[from].frequency);
        let here = std::mem::replace(&mut self.search.weights, there);
        let mut trial = Candidate::aside(start);
        self.agree(&mut trial, from, edge, goal);
        self.search.weights = here;
        trial.cost
    }
}
