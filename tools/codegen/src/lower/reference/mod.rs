//! Holds LLVM's account of the variables against the same program without optimisation.
//!
//! LLVM drops debug records, moves them, and leaves some on values that it has changed. It also
//! moves instructions and stores away from their lines. So none of that is believed by itself. The
//! *reference* has been through no pass that does such things, and has the same calls inlined. It
//! says what each variable is, and what has been done, at each place in the source.

mod arithmetic;
mod bounds;
mod candidates;
mod exits;
mod extents;
mod forks;
mod homes;
mod order;
mod outline;
mod pairs;
mod places;
mod reach;
mod samples;
mod settled;
mod stores;
mod values;

use rustc_hash::FxHashSet;

use super::shape::Shape;
use crate::llvm::{Item, Result, Signature, Source};
use homes::Homes;
pub use outline::{Form, Node, NodeId, Part};
use outline::{LoopSet, Outline};
pub use places::Names;
use settled::Settled;
pub use stores::Misplaced;
use values::Values;

/// A function as it is compiled, beside its reference.
pub struct Comparison<'a> {
    pub actual: Outline<'a>,
    /// `None` if there is no reference for it, so that no variable can be believed.
    check: Option<Check<'a>>,
}

struct Check<'a> {
    reference: Outline<'a>,
    values: Values,
    homes: Homes,
    settled: Settled,
    premature: FxHashSet<NodeId>,
    /// For each actual step, those of the reference at its place, and how many of its levels agree.
    twins: Vec<(Vec<usize>, usize)>,
    /// Those of the reference that are still loops.
    kept_loops: LoopSet,
}

impl<'a> Comparison<'a> {
    pub fn new(
        names: &mut Names,
        (source, signature, shape): (&Source<'a>, &Signature<'a>, &Shape<'_, 'a>),
        reference: Option<&Source<'a>>,
    ) -> Result<Self> {
        let actual = Outline::new(names, source, signature, shape);
        let symbol = signature.subprogram.and_then(|it| source.symbol_of(it));
        let item = reference.zip(symbol).and_then(|(it, name)| it.item(name));
        let (Some(source), Some((_, Item::Function { header, body }))) = (reference, item) else {
            let check = None;
            return Ok(Self { actual, check });
        };
        let body = source.body(body)?;
        let shape = Shape::new(&body, |_| Ok(false))?;
        let reference = Outline::new(names, source, &source.signature(header)?, &shape);
        let twins = places::twins(&actual, &reference);
        let locals = homes::locals(&actual, &reference);
        let settled = Settled::new(&reference);
        let values = Values::new(&actual, &reference, &locals, &settled);
        let check = Some(Check {
            homes: Homes::new([&actual, &reference], &twins, &values, locals),
            values,
            settled,
            premature: exits::premature(&actual),
            kept_loops: places::kept_loops([&actual, &reference], &twins),
            twins,
            reference,
        });
        Ok(Self { actual, check })
    }

    /// The parts of a variable, which is `depth` calls deep, that are right before a step.
    pub fn parts(&mut self, (variable, depth): (usize, usize), step: usize) -> Vec<Part> {
        let Some(check) = &mut self.check else {
            return Vec::new();
        };
        let mut parts = self.actual.parts(variable, step);
        let (twins, agreeing) = &check.twins[step];
        let both = [&self.actual, &check.reference];
        parts.retain(|it| !(self.actual.is_home(it) && check.homes.is_lent(both, it, step, twins)));
        parts.retain(|it| !check.homes.is_usurped(&self.actual, variable, it, step));
        // Further into a line or a call, the variable may have changed.
        let is_exact = *agreeing > self.actual.steps[step].levels.len();
        let twins = twins.iter().take(if is_exact { usize::MAX } else { 1 });
        let wanted = Vec::from_iter(twins.filter(|_| depth < *agreeing).map(|&twin| {
            let parts = check.reference.parts(variable, twin);
            let as_value = |&it: &Part| check.settled.as_value(&check.reference, it, twin);
            let values = Vec::from_iter(parts.iter().map(|it| as_value(it).unwrap_or(*it)));
            let both = [&self.actual, &check.reference];
            let is_outside = places::is_outside_loop(both, [step, twin], check.kept_loops);
            let stage = (check.reference).stage_at(twin, depth, check.kept_loops, is_outside);
            (parts, values, stage)
        }));
        parts.retain(|it| {
            !check.premature.contains(&it.node) && exits::is_carried_to(&self.actual, it.node, step)
        });
        let is_elsewhere = |it: &Part| it.in_memory && !check.reference.is_home(it);
        parts.retain(|part| {
            wanted.iter().any(|(parts, values, stage)| {
                match self.actual.is_home(part) && !parts.iter().any(is_elsewhere) {
                    true => check.homes.holds(variable, parts),
                    false if part.in_memory => check.values.agree(part, parts, *stage),
                    false => check.values.agree(part, values, *stage),
                }
            })
        });
        parts
    }

    /// Whether each step runs when the source comes to its line.
    pub fn order(&self) -> Vec<bool> {
        let Some(check) = &self.check else {
            return vec![true; self.actual.steps.len()];
        };
        let mut order = order::check(&self.actual, check);
        for &node in &check.premature {
            order[self.actual.nodes[node].step] = false;
        }
        order
    }

    /// The memory that is not as the source has it, and where.
    pub fn misplaced_stores(&self, source: &Source<'a>) -> Vec<Misplaced<'a>> {
        let find = |it: &Check<'a>| stores::find(source, &self.actual, it);
        self.check.as_ref().map(find).unwrap_or_default()
    }
}
