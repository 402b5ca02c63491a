//! What can run after an instruction.

use super::touches::Point;
use crate::ir::*;
use crate::sort::Sort;

/// The instructions and exits that a walk has come to.
pub struct Reached(Vec<Vec<bool>>);

impl Reached {
    /// Walks from each of `starts`, and stops short of each instruction for which `stops` holds.
    pub fn new(
        function: &Function,
        starts: impl Iterator<Item = Point>,
        stops: impl Fn(Point, &Op) -> bool,
    ) -> Self {
        let unseen = |block: &Block| vec![false; block.instructions.len() + 1];
        let mut seen: Vec<_> = function.blocks.iter().map(unseen).collect();
        let mut work: Vec<Point> = starts.collect();
        while let Some((at, step)) = work.pop() {
            let block = &function.blocks[at];
            let each = block.instructions.get(step);
            if each.is_some_and(|each| stops((at, step), &each.op))
                || std::mem::replace(&mut seen[at][step], true)
            {
                continue;
            }
            match each {
                Some(_) => work.push((at, step + 1)),
                None => work.extend(block.exit.successors().iter().map(|to| (to.index(), 0))),
            }
        }
        Self(seen)
    }

    pub fn has(&self, (at, step): Point) -> bool {
        self.0[at][step]
    }
}

/// Each instruction, with where it is.
pub fn points(function: &Function) -> impl Iterator<Item = (Point, &Instruction)> {
    let blocks = function.blocks.iter().enumerate();
    blocks.flat_map(|(at, block)| {
        let steps = block.instructions.iter().enumerate();
        steps.map(move |(step, each)| ((at, step), each))
    })
}

pub fn instruction(function: &Function, (at, step): Point) -> Option<&Instruction> {
    function.blocks[at].instructions.get(step)
}

/// Removes instructions that have no results.
pub fn remove(function: &mut Function, mut points: Vec<Point>) {
    points.order();
    points.dedup();
    for &(at, step) in points.iter().rev() {
        function.blocks[at].instructions.remove(step);
    }
}
