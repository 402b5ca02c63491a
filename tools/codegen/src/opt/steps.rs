//! LLVM computes `x + 1` and `x + 2` both from `x`, which then stays alive beside them. Where it
//! lets `x` die, this computes later values, and tests them, from the earlier sum.

use super::Context;
use super::edit::rewrite_values;
use super::range::Ranges;
use crate::ir::Binary::Add;
use crate::ir::Operand::Int;
use crate::ir::*;

/// A value with more uses than this is left alone.
const MOST_USES: usize = 64;

/// Where a value is read: its block, the step in it, and the instruction unless it is the exit.
type Use<'a> = (usize, usize, Option<&'a Instruction>);

pub fn run(function: &mut Function, context: &mut Context) {
    let mut uses: Vec<Vec<Use>> = vec![Vec::new(); function.widths.len()];
    for (at, block) in function.blocks.iter().enumerate() {
        let incoming = block.phis.iter().flat_map(|phi| &phi.incoming);
        let incoming = incoming.map(|&(from, operand)| (operand, (from.index(), usize::MAX, None)));
        let body = block.instructions.iter().enumerate();
        let body = body
            .flat_map(|(step, each)| each.op.operands().map(move |a| (a, (at, step, Some(each)))));
        let exit = block
            .exit
            .operands()
            .map(|operand| (operand, (at, usize::MAX, None)));
        for (operand, place) in body.chain(exit).chain(incoming) {
            if let Some(value) = operand.as_value() {
                uses[value].push(place);
            }
        }
    }
    let ranges = std::cell::LazyCell::new(|| Ranges::new(function, context.globals));
    let mut rebased = vec![None; function.widths.len()];
    let mut bases = vec![false; function.widths.len()];
    for all in uses
        .iter()
        .filter(|all| (2..=MOST_USES).contains(&all.len()))
    {
        for &(at, step, each) in all {
            let Some(sum) = each.filter(
                |each| matches!(each.op, Op::Binary(Add, _, Int(..), facts) if !facts.in_bounds),
            ) else {
                continue;
            };
            let later = all.iter().filter(|other| {
                if other.0 == at {
                    other.1 > step
                } else {
                    ranges.cfg.dominates(at, other.0)
                }
            });
            let moved: Option<Vec<_>> = later
                .map(|&(at, _, each)| {
                    Some((each?.results.first()?, rebase(&each?.op, sum, &ranges, at)?))
                })
                .collect();
            for (&result, op) in moved.into_iter().flatten() {
                rebased[result] = Some(op);
                bases[sum.results[0]] = true;
            }
        }
    }
    drop(ranges);
    rewrite_values(function, |editor, op, result| {
        let mut op = rebased[result]
            .take()
            .or_else(|| bases[result].then(|| op.clone()))?;
        if let Op::Binary(.., facts) = &mut op {
            *facts = Facts::default();
        }
        Some(editor.add(op, &[editor.width(result.into())])[0])
    });
}

/// An operation on `x`, as one on `sum`, which is `x` plus a number.
fn rebase(op: &Op, sum: &Instruction, ranges: &Ranges, at: usize) -> Option<Op> {
    let Op::Binary(_, x, Int(added, width), _) = sum.op else {
        return None;
    };
    let base = sum.results[0].into();
    let moved = |number: u128| Operand::int(number.wrapping_add(added), width);
    match *op {
        Op::Binary(Add, _, Int(number, _), facts) if !facts.in_bounds => Some(Op::Binary(
            Add,
            base,
            Operand::int(number.wrapping_sub(added), width),
            facts,
        )),
        Op::Compare(test @ (Predicate::Eq | Predicate::Ne), _, Int(number, _)) => {
            Some(Op::Compare(test, base, moved(number)))
        }
        Op::Compare(Predicate::ULt, _, Int(number, _)) => {
            let known = ranges.at(x, BlockId::at(at));
            let (low, high) = (
                moved(known.low.min(number)).as_int()?,
                moved(known.high.max(number)).as_int()?,
            );
            (low <= high).then_some(Op::Compare(Predicate::ULt, base, moved(number)))
        }
        _ => None,
    }
}
