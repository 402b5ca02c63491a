//! Orders each block for a machine with one accumulator: a byte is made just before its use.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use rustrad_z80::isa::Alu;
use smallvec::SmallVec;

use super::{Address, Block, Call, Exit, Function, Op, Step, Test, Val, Vals, Values, Word};
use crate::sort::Sort;

/// How many units an operation may be moved past, which keeps the time linear.
const WINDOW: usize = 48;

/// Steps that must stay together: a carry chain, or one step.
pub struct Unit {
    pub steps: SmallVec<[Step; 2]>,
    pub uses: Vals,
    pub definitions: Vals,
}

/// Reorders every block.
pub fn schedule(function: &mut Function) {
    let counts = function.use_counts();
    let Function {
        values,
        blocks,
        calls,
        ..
    } = function;
    for block in blocks {
        let mut units = units(std::mem::take(&mut block.steps), calls);
        let pinned = matches!(
            block.exit,
            Exit::Branch {
                test: Test::Carry,
                ..
            }
        )
        .then(|| units.pop())
        .flatten();
        let mut scheduler = Scheduler {
            values,
            counts: &counts,
            units,
            remaining: FxHashMap::default(),
        };
        scheduler.run(block, pinned);
        block.steps = scheduler
            .units
            .into_iter()
            .flat_map(|unit| unit.steps)
            .collect();
    }
}

/// Groups steps into the units that can move.
pub fn units(steps: Vec<Step>, calls: &[Call]) -> Vec<Unit> {
    let mut units: Vec<Unit> = Vec::new();
    for step in steps {
        if !step.op.reads_carry() {
            units.push(Unit {
                steps: SmallVec::new(),
                uses: Vals::new(),
                definitions: Vals::new(),
            });
        }
        let unit = units
            .last_mut()
            .expect("a carry comes from the step before");
        unit.uses.extend(step.op.uses(calls));
        unit.definitions.extend(step.op.definitions(calls));
        unit.steps.push(step);
    }
    units
}

struct Scheduler<'a> {
    values: &'a Values,
    counts: &'a Vec<u32>,
    units: Vec<Unit>,
    /// For each value, its uses in the units not yet passed and in other blocks.
    remaining: FxHashMap<Val, u32>,
}

impl Scheduler<'_> {
    fn run(&mut self, block: &Block, pinned: Option<Unit>) {
        self.sink_updates();
        let mut tested = match &block.exit {
            Exit::Jump(..) => Vals::new(),
            exit => exit.uses(),
        };
        let mut source = std::mem::take(&mut self.units);
        source.extend(pinned);
        // Each entry is a tree of units that ends in its root.
        let mut trees: Vec<Vec<Unit>> = Vec::new();
        for unit in source {
            let operands = self.operands_in_order(&unit);
            let commutes = matches!(unit.steps[..], [Step { op: Op::Arithmetic(it), .. }] if !matches!(it.op, Alu::Sub | Alu::Cp));
            let mut tree = self.gather(&mut trees, &operands, unit.definitions.len(), commutes);
            unit.uses.iter().for_each(|&value| self.count_use(value));
            tree.push(unit);
            trees.push(tree);
        }
        if !matches!(
            block.exit,
            Exit::Branch {
                test: Test::Carry,
                ..
            }
        ) {
            tested.reverse();
            let last = self.gather(&mut trees, &tested, 0, false);
            trees.push(last);
        }
        self.units = trees.into_iter().flatten().collect();
        if let Exit::Branch {
            test: Test::Zero(value),
            ..
        } = block.exit
        {
            self.sink_to_end(value);
        }
    }

    /// The operands in the order to make them: the one for the accumulator last.
    fn operands_in_order(&self, unit: &Unit) -> Vals {
        let mut operands = unit.uses.clone();
        if unit.steps.len() > 1 && matches!(unit.steps[0].op, Op::Arithmetic(_) | Op::Shift { .. })
        {
            let first = unit.steps[0].op.uses(&[]).len();
            operands.rotate_left(first);
        }
        operands
    }

    fn count_use(&mut self, value: Val) {
        let remaining = self.remaining.entry(value).or_insert(self.counts[value]);
        *remaining = remaining.saturating_sub(1);
    }

    /// Takes the trees that only make `operands` out of `trees`, where that is safe and no burden.
    fn gather(
        &self,
        trees: &mut Vec<Vec<Unit>>,
        operands: &[Val],
        results: usize,
        commutes: bool,
    ) -> Vec<Unit> {
        let mut taken: Vec<Vec<Unit>> = Vec::new();
        let only_here = |value: &Val| {
            operands.iter().filter(|&other| other == value).count() as u32 == self.counts[*value]
        };
        for operand in operands
            .iter()
            .filter(|&operand| self.values.is_variable(*operand) && only_here(operand))
        {
            let first = trees.len().saturating_sub(WINDOW);
            let makes = |tree: &Vec<Unit>| {
                tree.last()
                    .is_some_and(|root| root.definitions.contains(operand))
            };
            let Some(index) = trees[first..]
                .iter()
                .rposition(makes)
                .map(|index| first + index)
            else {
                continue;
            };
            let (tree, passed) = (&trees[index], &trees[index + 1..]);
            let root = &tree[tree.len() - 1];
            let passes = |unit: &Unit| {
                passed
                    .iter()
                    .flatten()
                    .all(|later| may_pass(self.values, unit, later))
            };
            if tree.len() <= WINDOW
                && root.definitions.iter().all(only_here)
                && tree.iter().all(|unit| is_movable(unit) && passes(unit))
                && (passed.is_empty() || self.dying_leaves(tree) <= root.definitions.len())
            {
                taken.push(trees.remove(index));
            }
        }
        // A lone load goes last, where the operation can read memory itself; before it, the
        // larger tree goes first, while more registers are free. Two loads go by address.
        if results <= 1 && taken.len() == 2 && operands.len() == 2 {
            taken.order_by_key(|tree| match tree[tree.len() - 1].steps[0].op {
                Op::Load { from, .. } => Some(if commutes { from.offset } else { 0 }),
                _ => None,
            });
        }
        // The operands of a wider operation go the same way, so that loads come just before it.
        if operands.len() > 2 {
            taken.order_by_key(|tree| Reverse(tree.iter().filter(|it| !reads_memory(it)).count()));
        }
        taken.into_iter().flatten().collect()
    }

    /// How many values a tree reads that nothing later does, so that moving it keeps them alive.
    fn dying_leaves(&self, tree: &[Unit]) -> usize {
        let inner = |value: &Val| tree.iter().any(|unit| unit.definitions.contains(value));
        let mut leaves: Vals = tree.iter().flat_map(|unit| &unit.uses).copied().collect();
        leaves.retain(|value| {
            self.values.is_variable(*value) && !inner(value) && self.remaining[value] == 0
        });
        leaves.order();
        leaves.dedup();
        leaves.len()
    }

    /// Moves `next = old + 1` past the last use of `old`, so that both can have one register.
    fn sink_updates(&mut self) {
        for index in (0..self.units.len()).rev() {
            let unit = &self.units[index];
            if !is_movable(unit) || reads_memory(unit) {
                continue;
            }
            let changed: Vals = match unit.steps[0].op {
                Op::WordSum(sum) => sum.left.bytes().into_iter().collect(),
                Op::Arithmetic(arithmetic) => [arithmetic.left].into_iter().collect(),
                _ => continue,
            };
            let later = self.units[index + 1..].iter().take(WINDOW);
            let before_use = later.take_while(|later| {
                !later
                    .uses
                    .iter()
                    .any(|value| unit.definitions.contains(value))
            });
            let reads_old = |later: &Unit| {
                later
                    .uses
                    .iter()
                    .any(|value| self.values.is_variable(*value) && changed.contains(value))
            };
            let last = before_use
                .enumerate()
                .filter(|(_, later)| reads_old(later))
                .last();
            if let Some((distance, _)) = last {
                self.units[index..=index + distance + 1].rotate_left(1);
            }
        }
    }

    /// Puts the operation that makes `value` last, so that the branch can use its flags.
    fn sink_to_end(&mut self, value: Val) {
        let Some(index) = self
            .units
            .iter()
            .rposition(|unit| unit.definitions[..] == [value])
        else {
            return;
        };
        let (unit, later) = (&self.units[index], &self.units[index + 1..]);
        let unread = later.iter().all(|later| !later.uses.contains(&value));
        if is_movable(unit) && !reads_memory(unit) && unread && later.len() <= WINDOW {
            self.units[index..].rotate_left(1);
        }
    }
}

fn is_movable(unit: &Unit) -> bool {
    unit.steps.iter().all(|step| !step.op.has_effect())
}

fn reads_memory(unit: &Unit) -> bool {
    matches!(unit.steps[0].op, Op::Load { .. } | Op::LoadWord { .. })
}

/// Whether `unit`, which has no effect, can run after `later` and not before it.
pub fn may_pass(values: &Values, unit: &Unit, later: &Unit) -> bool {
    let written = match later.steps[0].op {
        Op::Call(_) => return false,
        op @ (Op::Store { .. } | Op::StoreWord { .. } | Op::Modify { .. }) => extent(op),
        Op::Load {
            from: Address { volatile: true, .. },
            ..
        }
        | Op::LoadWord { volatile: true, .. } => {
            return !reads_memory(unit);
        }
        _ => None,
    };
    match (extent(unit.steps[0].op), written) {
        (Some(read), Some(written)) => !may_overlap(values, read, written),
        _ => true,
    }
}

/// The base, offset and length of the memory that an operation touches.
fn extent(op: Op) -> Option<(Word, i16, i16)> {
    match op {
        Op::LoadWord { from: base, .. } | Op::StoreWord { to: base, .. } => Some((base, 0, 2)),
        _ => op.address().map(|at| (at.base, at.offset.into(), 1)),
    }
}

fn may_overlap(
    values: &Values,
    (a, a_offset, a_length): (Word, i16, i16),
    (b, b_offset, b_length): (Word, i16, i16),
) -> bool {
    let distance = match (values.constant(a), values.constant(b)) {
        _ if a == b => b_offset - a_offset,
        (Some(a), Some(b)) if a.anchor == b.anchor => b.offset.wrapping_sub(a.offset) as i16,
        // Overlaid locals have different names for one place, so no more is known.
        _ => return true,
    };
    distance < a_length && distance > -b_length
}
