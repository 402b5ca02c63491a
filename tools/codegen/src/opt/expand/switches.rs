//! Turns switches into trees of comparisons, with jump tables where the cases are dense.

use super::lookups;
use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::Editor;
use crate::opt::range::{Known, Ranges};
use crate::sort::Sort;

/// A table takes as long as four comparisons, and as many bytes as three before its entries.
pub const FEWEST_FOR_TABLE: usize = 7;
const MOST_ENTRIES: u128 = 128;
/// An entry takes two bytes, a comparison and its jump four or five.
const ENTRIES_FOR_SPEED: u128 = 4;
const ENTRIES_FOR_SIZE: u128 = 2;

/// The values from `low` to `high` go to `target`. Values between runs cannot occur.
#[derive(Clone, Copy)]
pub struct Run {
    pub low: u128,
    pub high: u128,
    pub target: BlockId,
}

pub fn run(function: &mut Function, context: &mut Context) {
    if !(function.blocks.iter()).any(|block| matches!(block.exit, Exit::Switch { .. })) {
        return;
    }
    let ranges = Ranges::new(function, context.globals);
    let hot = context.hot_blocks(function, &ranges.cfg, &ranges.loops);
    let mut editor = Editor::new(function);
    for block in (0..editor.function.blocks.len()).map(BlockId::at) {
        let exit = editor.function.blocks[block].exit.clone();
        let Exit::Switch {
            value,
            cases,
            default,
        } = &exit
        else {
            continue;
        };
        let known = ranges.at(*value, block);
        let mut runs = runs(editor.function, cases, *default, known);
        editor.move_to(block);
        let value = editor.resize(*value, known.unsigned_width());
        lookups::replace(&mut editor, context.globals, value, &mut runs);
        let mut tree = Tree {
            value,
            entries_for_each_run: if hot[block] {
                ENTRIES_FOR_SPEED
            } else {
                ENTRIES_FOR_SIZE
            },
            blocks: vec![block],
            editor: &mut editor,
        };
        tree.build(block, &runs);
        let blocks = tree.blocks;
        reconnect(editor.function, &blocks, &exit);
    }
    editor.finish();
}

fn runs(
    function: &Function,
    cases: &[(u128, BlockId)],
    default: BlockId,
    known: Known,
) -> Vec<Run> {
    let mut cases: Vec<_> = cases.iter().filter(|case| known.contains(case.0)).collect();
    cases.order();
    let mut runs: Vec<Run> = Vec::new();
    let mut add = |low, high, target: BlockId| {
        let block = &function.blocks[target];
        let is_impossible = block.exit == Exit::Unreachable && block.instructions.is_empty();
        match runs.last_mut() {
            _ if is_impossible || low > high => {}
            Some(last) if last.target == target => last.high = high,
            _ => runs.push(Run { low, high, target }),
        }
    };
    let mut next = Some(known.low);
    for &(case, target) in cases {
        if let (Some(low), Some(high)) = (next, case.checked_sub(1)) {
            add(low, high, default);
        }
        add(case, case, target);
        next = case.checked_add(1);
    }
    if let Some(low) = next {
        add(low, known.high, default);
    }
    runs
}

/// Gives the phis of the targets an entry for each of `blocks` that now leads to them.
fn reconnect(function: &mut Function, blocks: &[BlockId], old: &Exit) {
    let edges: Vec<_> = (blocks.iter())
        .flat_map(|&from| {
            (function.blocks[from].exit.successors().into_iter()).map(move |to| (from, to))
        })
        .collect();
    for target in old.successors() {
        for phi in &mut function.blocks[target].phis {
            let operand = phi.from(blocks[0]);
            phi.incoming.retain(|entry| entry.0 != blocks[0]);
            let arriving = edges.iter().filter(|edge| edge.1 == target);
            phi.incoming.extend(arriving.map(|edge| (edge.0, operand)));
        }
    }
}

struct Tree<'a, 'f> {
    editor: &'a mut Editor<'f>,
    value: Operand,
    entries_for_each_run: u128,
    blocks: Vec<BlockId>,
}

impl Tree<'_, '_> {
    fn subtree(&mut self, runs: &[Run]) -> BlockId {
        if let [only] = runs {
            return only.target;
        }
        let block = self
            .editor
            .function
            .add_block(Block::new(Exit::Unreachable));
        self.editor.function.blocks[block].exit_place = self.editor.place;
        self.blocks.push(block);
        self.build(block, runs);
        block
    }

    fn build(&mut self, block: BlockId, runs: &[Run]) {
        let exit = match runs {
            [] => Exit::Unreachable,
            [only] => Exit::Jump(only.target),
            _ if self.is_dense(runs) => self.table(block, runs),
            // From zero the index needs no subtraction.
            [first, .., last]
                if first.low == 0 && first.high < 2 && self.is_dense(&runs[..runs.len() - 1]) =>
            {
                let table = self.subtree(&runs[..runs.len() - 1]);
                self.branch(block, Predicate::ULt, last.low, [table, last.target], 0.9)
            }
            [first, inner @ .., last] if first.target == last.target && self.is_dense(inner) => {
                let table = self.subtree(inner);
                self.range_test(block, inner, table, first.target)
            }
            [first, middle, last] if first.target == last.target => {
                self.range_test(block, &[*middle], middle.target, first.target)
            }
            [.., last] if self.is_dense(&runs[..runs.len() - 1]) => {
                let table = self.subtree(&runs[..runs.len() - 1]);
                self.branch(block, Predicate::ULt, last.low, [table, last.target], 0.9)
            }
            _ => self.divide(block, runs),
        };
        self.editor.function.blocks[block].exit = exit;
    }

    fn divide(&mut self, block: BlockId, runs: &[Run]) -> Exit {
        // A few single values among the runs of one target are picked out one by one.
        let usual = runs[runs.len() - 1].target;
        let odd: Vec<_> = runs.iter().filter(|run| run.target != usual).collect();
        if odd.len() <= 3 && odd.len() < runs.len() - 1 && odd.iter().all(|run| run.low == run.high)
        {
            let mut rest: Vec<_> = runs
                .iter()
                .copied()
                .filter(|run| run.low != odd[0].low)
                .collect();
            rest.dedup_by(|run, before| {
                (run.target == before.target)
                    .then(|| before.high = run.high)
                    .is_some()
            });
            let sides = [odd[0].target, self.subtree(&rest)];
            return self.branch(
                block,
                Predicate::Eq,
                odd[0].low,
                sides,
                1.0 / (odd.len() + 1) as f32,
            );
        }
        let (below, above) = runs.split_at(runs.len() / 2);
        let sides = [self.subtree(below), self.subtree(above)];
        let share = below.len() as f32 / runs.len() as f32;
        self.branch(block, Predicate::ULt, above[0].low, sides, share)
    }

    fn is_dense(&self, runs: &[Run]) -> bool {
        let [first, .., last] = runs else {
            return false;
        };
        let most = MOST_ENTRIES.min(self.entries_for_each_run * runs.len() as u128);
        let has_long_end = [first, last]
            .iter()
            .any(|run| run.high - run.low >= 2 * self.entries_for_each_run);
        runs.len() >= FEWEST_FOR_TABLE && last.high - first.low < most && !has_long_end
    }

    fn table(&mut self, block: BlockId, runs: &[Run]) -> Exit {
        let mut targets = Vec::new();
        for run in runs {
            targets.resize((run.high - runs[0].low + 1) as usize, run.target);
        }
        self.editor.move_to(block);
        let index = self.editor.by(Binary::Sub, self.value, runs[0].low);
        let index = self.editor.resize(index, 1);
        Exit::Table { index, targets }
    }

    fn range_test(
        &mut self,
        block: BlockId,
        runs: &[Run],
        inside: BlockId,
        outside: BlockId,
    ) -> Exit {
        let (low, high) = (runs[0].low, runs[runs.len() - 1].high);
        if low == high {
            return self.branch(block, Predicate::Eq, low, [inside, outside], 0.4);
        }
        self.editor.move_to(block);
        let offset = self.editor.by(Binary::Sub, self.value, low);
        Exit::Branch {
            condition: self.editor.test(Predicate::ULt, offset, high - low + 1),
            if_true: inside,
            if_false: outside,
            likelihood: Some(runs.len() as f32 / (runs.len() + 1) as f32),
        }
    }

    fn branch(
        &mut self,
        block: BlockId,
        predicate: Predicate,
        number: u128,
        to: [BlockId; 2],
        likelihood: f32,
    ) -> Exit {
        self.editor.move_to(block);
        Exit::Branch {
            condition: self.editor.test(predicate, self.value, number),
            if_true: to[0],
            if_false: to[1],
            likelihood: Some(likelihood),
        }
    }
}
