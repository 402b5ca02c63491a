//! Turns branches on combinations of truth values into chains of branches on comparisons.

use crate::ir::*;
use crate::opt::edit::{Editor, definitions};

/// How deep a combination is looked into to see that it is a truth value.
const DEPTH: u32 = 6;
/// The most branches that one may become.
const MOST_BRANCHES: usize = 16;

pub fn run(function: &mut Function) {
    let definitions = definitions(function);
    let mut work = Vec::new();
    for first in (0..function.blocks.len()).map(BlockId::at) {
        let limit = function.blocks.len() + MOST_BRANCHES;
        work.push(first);
        while let Some(block) = work.pop() {
            if function.blocks.len() < limit {
                split(function, &definitions, block, &mut work);
            }
        }
    }
    let mut editor = Editor::new(function);
    for block in (0..editor.function.blocks.len()).map(BlockId::at) {
        if let Exit::Branch { condition, .. } = editor.function.blocks[block].exit {
            editor.move_to(block);
            let test = editor.test(Predicate::Ne, condition, 0);
            (editor.function.blocks[block].exit.operands_mut()).for_each(|operand| *operand = test);
        }
    }
    editor.finish();
}

fn op(definitions: &[Option<Op>], operand: Operand) -> Option<&Op> {
    definitions[operand.as_value()?.index()].as_ref()
}

fn is_truth(definitions: &[Option<Op>], operand: Operand, depth: u32) -> bool {
    let both = |a, b| depth > 0 && [a, b].iter().all(|&x| is_truth(definitions, x, depth - 1));
    match op(definitions, operand) {
        Some(Op::Compare(..)) => true,
        Some(
            &Op::Binary(Binary::And | Binary::Or | Binary::Xor, a, b, _) | &Op::Select(_, a, b),
        ) => both(a, b),
        _ => matches!(operand, Operand::Int(0 | 1, 1)),
    }
}

/// What a branch on a combination does once its first part is known.
#[derive(Clone, Copy)]
enum Then {
    Goes(bool),
    Tests(Operand),
    TestsNot(Operand),
}

fn split(
    function: &mut Function,
    definitions: &[Option<Op>],
    block: BlockId,
    work: &mut Vec<BlockId>,
) {
    let Exit::Branch {
        condition,
        if_true,
        if_false,
        likelihood,
    } = function.blocks[block].exit
    else {
        return;
    };
    let truth = |operand| is_truth(definitions, operand, DEPTH);
    let then = |operand: Operand| {
        operand
            .as_int()
            .map_or(Then::Tests(operand), |n| Then::Goes(n != 0))
    };
    let branch = |condition, [if_true, if_false]: [BlockId; 2], likelihood| Exit::Branch {
        condition,
        if_true,
        if_false,
        likelihood,
    };
    let (first, sides) = match op(definitions, condition) {
        Some(&Op::Binary(Binary::Xor, a, Operand::Int(1, _), _)) => {
            function.blocks[block].exit =
                branch(a, [if_false, if_true], likelihood.map(|p| 1.0 - p));
            return work.push(block);
        }
        Some(&Op::Binary(Binary::Or, a, b, _)) if truth(a) || truth(b) => {
            (a, [Then::Goes(true), then(b)])
        }
        Some(&Op::Binary(Binary::And, a, b, _)) if truth(a) && truth(b) => {
            (a, [then(b), Then::Goes(false)])
        }
        Some(&Op::Binary(Binary::Xor, a, b, _)) if truth(a) && truth(b) => {
            (a, [Then::TestsNot(b), Then::Tests(b)])
        }
        Some(&Op::Select(a, b, c)) => (a, [then(b), then(c)]),
        _ => return,
    };
    // Each side gets a block; the clean-up removes those that only jump.
    let place = function.blocks[block].exit_place;
    let sides = sides.map(|side| {
        let exit = match side {
            Then::Goes(holds) => Exit::Jump(if holds { if_true } else { if_false }),
            Then::Tests(second) => branch(second, [if_true, if_false], likelihood),
            Then::TestsNot(second) => branch(second, [if_false, if_true], None),
        };
        let targets = exit.successors();
        let added = function.add_block(Block::new(exit));
        function.blocks[added].exit_place = place;
        for target in targets {
            for phi in &mut function.blocks[target].phis {
                phi.incoming.push((added, phi.from(block)));
            }
        }
        added
    });
    for target in [if_true, if_false] {
        for phi in &mut function.blocks[target].phis {
            phi.incoming.retain(|entry| entry.0 != block);
        }
    }
    let is_select =
        matches!(op(definitions, condition), Some(Op::Select(_, a, _)) if a.as_int() == Some(0));
    function.blocks[block].exit = branch(first, sides, likelihood.filter(|_| !is_select));
    work.extend([sides[0], sides[1], block]);
}
