//! Strength reduction: `base + index * size` becomes a pointer that walks, where there are
//! registers for it. The loop's test is then chosen anew, so that the index can go.

use std::collections::BTreeMap;

use super::affine::Affines;
use super::count::{Counting, Walker};
use super::induction::{Induction, Test, Variable};
use super::{prepare, traps};
use crate::debug::follow::{self, Stepping};
use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::{Editor, homes};
use crate::opt::range::Ranges;
use crate::sort::Sort;

/// The bytes that a loop can carry in registers and still have room to work.
const ROOM: u32 = 6;
/// The NOPs that it costs in each round to keep a variable in memory.
const SPILL_COST: f32 = 9.0;

pub fn run(function: &mut Function, context: &mut Context) {
    if !prepare(function) {
        return;
    }
    let ranges = Ranges::new(function, context.globals);
    let (homes, uses) = (homes(function), function.use_counts());
    let runs = function.frequencies(&ranges.cfg, &ranges.loops);
    let inductions = ranges.inductions.iter().enumerate();
    let plans: Vec<_> = (inductions.filter_map(|(id, each)| Some((id, each.as_ref()?))))
        .map(|(id, induction)| {
            let affines = Affines::new(function, &ranges, &homes, id, induction);
            let mut plan = Plan {
                pressure: pressure(function, &ranges, id),
                test: last_test(function, induction, &ranges),
                chosen: Vec::new(),
                freed: Vec::new(),
                has_one_end: induction
                    .exits
                    .iter()
                    .filter(|edge| !traps(function, edge.1))
                    .count()
                    == 1,
                id,
                affines,
                induction,
            };
            let share = |value: Value| runs[homes[value]] / runs[induction.header].max(1e-9);
            for variable in &induction.variables {
                plan.choose(function, variable, &ranges, &uses, share);
            }
            plan
        })
        .collect();
    follow::remember(function, |_| true);
    let mut editor = Editor::new(function);
    for plan in plans {
        plan.carry_out(&mut editor, &ranges, &homes);
    }
    editor.finish();
}

/// The test that the loop is meant to end by.
fn last_test(function: &Function, induction: &Induction, ranges: &Ranges) -> Option<Test> {
    let is_normal = |test: &&Test| !traps(function, test.exit);
    let mut tests = induction.tests.iter().filter(is_normal);
    tests
        .rfind(|test| induction.repeats(test, ranges).is_some())
        .copied()
}

/// The bytes of registers that a loop needs from one round to the next.
fn pressure(function: &Function, ranges: &Ranges, id: usize) -> u32 {
    let shape = &ranges.loops.loops[id];
    let calls = |&at: &usize| {
        let mut instructions = function.blocks[at].instructions.iter();
        instructions.any(|each| {
            matches!(
                each.op,
                Op::Call(..) | Op::Asm(_) | Op::Copy { .. } | Op::Fill { .. }
            )
        })
    };
    let is_crowded = shape
        .blocks
        .iter()
        .any(|at| ranges.loops.innermost[*at] != Some(id) || calls(at));
    let phis = function.blocks[shape.header].phis.iter();
    let carried = phis.map(|phi| u32::from(ranges.of(phi.result.into()).unsigned_width()));
    carried.sum::<u32>() + if is_crowded { ROOM } else { 0 }
}

struct Plan<'a> {
    induction: &'a Induction,
    affines: Affines<'a>,
    test: Option<Test>,
    pressure: u32,
    /// The values that become variables of their own.
    chosen: Vec<Value>,
    /// The variables that nothing in the loop needs any more, except perhaps its test.
    freed: Vec<Variable>,
    /// Every way out but one is a trap.
    has_one_end: bool,
    id: usize,
}

fn step_cost(step: i128, width: u8) -> f32 {
    f32::from(width) * step.unsigned_abs().min(3) as f32
}

impl Plan<'_> {
    /// The values made from a variable that anything but the loop's own stepping needs.
    fn roots(
        &self,
        function: &Function,
        variable: &Variable,
        ranges: &Ranges,
        uses: &[u32],
    ) -> Vec<Value> {
        let family =
            || (self.affines.values.iter()).filter(|(_, affine)| affine.variable == variable.phi);
        let mut needs: BTreeMap<Value, u32> = family()
            .map(|(&value, _)| (value, uses[value.index()]))
            .collect();
        if self.has_one_end && self.test.is_some() {
            // Their final values can be computed without the loop.
            let blocks = ranges.loops.loops[self.id].blocks.iter();
            let inside = blocks.flat_map(|&at| function.blocks[at].operands());
            for value in [variable.phi, variable.next] {
                needs.entry(value).and_modify(|count| *count = 0);
            }
            for value in inside
                .filter_map(Operand::as_value)
                .filter(|v| [variable.phi, variable.next].contains(v))
            {
                needs.entry(value).and_modify(|count| *count += 1);
            }
        }
        let condition = self
            .test
            .and_then(|test| function.blocks[test.block].exit.operands().next());
        let only_tested = condition.filter(|c| c.as_value().is_some_and(|v| uses[v.index()] == 1));
        let tested = only_tested
            .and_then(|condition| ranges.op(condition))
            .into_iter()
            .flat_map(Op::operands);
        let sources = family().filter_map(|(_, affine)| affine.source);
        for value in sources
            .chain([variable.next])
            .chain(tested.filter_map(Operand::as_value))
        {
            needs.entry(value).and_modify(|count| *count -= 1);
        }
        let mut roots: Vec<_> = (needs.into_iter().filter(|need| need.1 > 0))
            .map(|(mut value, _)| {
                while let Some(affine) = self
                    .affines
                    .values
                    .get(&value)
                    .filter(|affine| affine.is_offset)
                {
                    value = affine.source.unwrap_or(value);
                }
                value
            })
            .collect();
        roots.order();
        roots.dedup();
        roots
    }

    fn choose(
        &mut self,
        function: &Function,
        variable: &Variable,
        ranges: &Ranges,
        uses: &[u32],
        share: impl Fn(Value) -> f32,
    ) {
        let roots = self.roots(function, variable, ranges, uses);
        let values = &self.affines.values;
        let width = |value: Value| ranges.of(value.into()).unsigned_width();
        let gain = |&root: &Value| {
            let chain = std::iter::successors(Some(root), |value| {
                values[value].source.filter(|v| !roots.contains(v))
            });
            let cost: f32 = chain.map(|value| values[&value].cost * share(value)).sum();
            (root, cost - step_cost(values[&root].step, width(root)))
        };
        let mut gains: Vec<_> = roots
            .iter()
            .filter(|&&root| root != variable.phi)
            .map(gain)
            .collect();
        gains.order_by(|a, b| b.1.total_cmp(&a.1));

        let bytes: u32 = roots.iter().map(|&root| u32::from(width(root))).sum();
        let after = self.pressure + bytes - u32::from(width(variable.phi));
        let total = gains.iter().map(|gain| gain.1).sum::<f32>()
            + step_cost(variable.step, width(variable.phi));
        // A counter can live in half of an index register.
        let spills = (after.saturating_sub(ROOM + 1).div_ceil(2) as usize)
            .min(roots.len().saturating_sub(1));
        if !roots.contains(&variable.phi) && total >= SPILL_COST * spills as f32 {
            self.chosen.extend(&roots);
            self.pressure = after;
            self.freed.push(*variable);
            return;
        }
        for (root, gain) in gains {
            let after = self.pressure + u32::from(width(root));
            if gain > if after < ROOM { 1.0 } else { SPILL_COST } {
                self.chosen.push(root);
                self.pressure = after;
            }
        }
    }

    fn carry_out(&self, editor: &mut Editor, ranges: &Ranges, homes: &[usize]) {
        let induction = self.induction;
        let latch = induction.latches[0];
        let mut counting = self.test.map(|test| Counting {
            is_freed: self.freed.contains(&test.variable),
            is_crowded: self.pressure >= ROOM,
            has_one_end: self.has_one_end,
            walker: None,
            induction,
            ranges,
            test,
        });
        for &root in &self.chosen {
            let (affine, width) = (self.affines.values[&root], editor.width(root.into()));
            let variable = induction
                .variables
                .iter()
                .find(|each| each.phi == affine.variable);
            let variable = variable.expect("an affine value has a variable");
            // An address that every round computes starts inside its object.
            let in_bounds = ranges.cfg.dominates(homes[root.index()], latch.index())
                && matches!(ranges.op(root.into()), Some(Op::Binary(.., facts)) if facts.in_bounds);
            editor.move_to(induction.entry);
            let start = self
                .affines
                .evaluate(editor, root, variable.start, in_bounds);
            let phi = editor.function.new_value(width);
            let mut facts = Facts {
                in_bounds,
                ..Facts::default()
            };
            let counting = counting
                .as_mut()
                .filter(|c| c.test.variable == *variable && c.walker.is_none());
            let ending = counting.and_then(|counting| {
                let last = counting.last_of(editor, variable)?;
                let last = self.affines.evaluate(editor, root, last, false);
                let bytes = counting
                    .bytes_to_test(affine.step, width)
                    .filter(|&bytes| counting.prefers_walker(bytes))?;
                // A pointer that is compared whole must not wrap within its page.
                facts.in_bounds &= bytes == 1;
                Some((counting, last, bytes))
            });
            editor.move_to(latch);
            let next = editor.binary_with(
                Binary::Add,
                phi.into(),
                Operand::int(affine.step as u128, width),
                facts,
            );
            let incoming = vec![(induction.entry, start), (latch, next)];
            editor.function.blocks[induction.header].phis.push(Phi {
                result: phi,
                incoming,
            });
            editor.replace(root, phi.into());
            if in_bounds {
                let step = affine.step;
                induction.follow(editor.function, Stepping { phi, start, step });
            }
            if let Some((counting, last, bytes)) = ending {
                counting.walker = Some(Walker {
                    phi: phi.into(),
                    next,
                    step: affine.step,
                    last,
                    bytes,
                });
            }
        }
        if let Some(counting) = counting {
            counting.rewrite_test(editor);
            for variable in self
                .freed
                .iter()
                .filter(|&&each| each != counting.test.variable)
            {
                counting.finish(editor, variable);
            }
        }
    }
}
