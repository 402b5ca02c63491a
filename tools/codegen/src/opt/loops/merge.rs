//! Keeps one of the variables that step together, a constant apart.

use super::induction::{Induction, Variable};
use crate::flow::Loops;
use crate::ir::*;
use crate::opt::edit::{Editor, definitions};
use crate::opt::simplify::Sum;
use crate::sort::Sort;

pub fn run(function: &mut Function) {
    let cfg = function.cfg();
    let inductions = Induction::of_all(function, &cfg, &Loops::new(&cfg), &definitions(function));
    let mut e = Editor::new(function);
    for induction in inductions.iter().flatten() {
        let mut left = induction.variables.clone();
        while let Some(first) = left.pop() {
            let mut group = vec![(first, 0)];
            left.retain(|other| {
                apart(&e, other, &first)
                    .map(|apart| group.push((*other, apart)))
                    .is_none()
            });
            // The one that trails is inside its object whenever one of the others is.
            group.order_by_key(|&(variable, apart)| apart * variable.step.signum());
            let (kept, origin) = group[0];
            for &(variable, apart) in &group[1..] {
                let apart = apart - origin;
                let facts = Facts {
                    in_bounds: kept.facts.in_bounds && variable.facts.in_bounds,
                    ..Facts::default()
                };
                e.move_to(induction.header);
                let [now, next] = [apart, apart + kept.step].map(|n| {
                    e.binary_with(
                        Binary::Add,
                        kept.phi.into(),
                        Operand::int(n as u128, e.width(kept.start)),
                        facts,
                    )
                });
                e.flush_to_start();
                e.replace(variable.phi, now);
                e.replace(variable.next, next);
            }
        }
    }
    e.finish();
}

/// How far `a` is ahead of `b` in every round, if an index register reaches that far.
fn apart(e: &Editor, a: &Variable, b: &Variable) -> Option<i128> {
    let width = e.width(a.start);
    if a.step != b.step || width != e.width(b.start) {
        return None;
    }
    let sum = Sum::difference(a.start, b.start, |operand| e.op(operand), 0)?;
    Some(signed(sum.number, width)).filter(|apart| apart.abs() < 100)
}
