//! A function's graph, and guesses at which way its branches go.

use super::{Block, Exit, Function, Op, Operand, Predicate};
use crate::flow::{Cfg, Loops, frequencies};

/// The chance of leaving a loop that gives no hint, at each test.
const LEAVING: f32 = 0.1;
/// The chance that two things are equal.
const EQUAL: f32 = 0.3;

impl Function {
    pub fn cfg(&self) -> Cfg {
        let successors = |block: &Block| {
            let blocks = block.exit.successors().into_iter();
            blocks.map(|to| to.index()).collect()
        };
        Cfg::new(self.blocks.iter().map(successors).collect())
    }

    /// The chance of each edge, parallel to `cfg.successors`.
    pub fn chances(&self, cfg: &Cfg, loops: &Loops) -> Vec<Vec<f32>> {
        let doomed = self.doomed(cfg);
        let of_block = |(at, block): (usize, &Block)| {
            let successors = &cfg.successors[at];
            let mut weights = match block.exit {
                Exit::Branch {
                    condition,
                    likelihood,
                    ..
                } if successors.len() == 2 => {
                    let stays = |to| loops.innermost[at].is_some_and(|id| loops.contains(id, to));
                    let guess = || match (stays(successors[0]), stays(successors[1])) {
                        (true, false) => 1.0 - LEAVING,
                        (false, true) => LEAVING,
                        _ => chance_of(block, condition),
                    };
                    let chance = likelihood.unwrap_or_else(guess).clamp(1e-4, 1.0 - 1e-4);
                    vec![chance, 1.0 - chance]
                }
                _ => vec![1.0; successors.len()],
            };
            if !doomed[at] {
                for (weight, &to) in weights.iter_mut().zip(successors) {
                    if doomed[to] {
                        *weight = 0.0;
                    }
                }
            }
            let total: f32 = weights.iter().sum();
            weights.into_iter().map(|weight| weight / total).collect()
        };
        self.blocks.iter().enumerate().map(of_block).collect()
    }

    /// The runs of each block for one call.
    pub fn frequencies(&self, cfg: &Cfg, loops: &Loops) -> Vec<f32> {
        frequencies(cfg, loops, &self.chances(cfg, loops))
    }

    /// The blocks from which every path soon ends in a trap.
    pub fn doomed(&self, cfg: &Cfg) -> Vec<bool> {
        let mut doomed = vec![false; self.blocks.len()];
        for &at in cfg.order.iter().rev() {
            let block = &self.blocks[at];
            doomed[at] = match block.exit {
                Exit::Trap(_) => true,
                // After a call that never returns, such as the game itself.
                Exit::Unreachable => block.instructions.is_empty(),
                Exit::Return(_) => false,
                _ => cfg.successors[at].iter().all(|&to| doomed[to]),
            };
        }
        doomed
    }
}

fn chance_of(block: &Block, condition: Operand) -> f32 {
    let defined = |value| {
        let mut instructions = block.instructions.iter().rev();
        instructions.find(|each| each.results == [value])
    };
    let op = |operand: Operand| operand.as_value().and_then(defined).map(|each| &each.op);
    match op(condition) {
        // A test of bits is as likely one way as the other.
        Some(&Op::Compare(_, left, _))
            if matches!(op(left), Some(Op::Binary(super::Binary::And, ..))) =>
        {
            0.5
        }
        Some(Op::Compare(Predicate::Eq, ..)) => EQUAL,
        Some(Op::Compare(Predicate::Ne, ..)) => 1.0 - EQUAL,
        _ => 0.5,
    }
}
