//! Merges phis that always hold the same value, which only shows by assuming it round their loops.
//!
//! LLVM leaves such twins where it inlines a method that keeps a field in a variable for a loop.
//! This is Simpson's optimistic value numbering in reverse postorder.

use rustc_hash::FxHashMap;

use super::edit::Replacements;
use crate::ir::*;
use crate::sort::Sort;

/// Each level of nested loops can take one more round.
const MOST_ROUNDS: usize = 16;

#[derive(PartialEq, Eq, Hash)]
enum Expression {
    Phi(usize, Vec<(BlockId, Operand)>),
    Op(Op, u8),
}

/// For each value, the first operand that is taken to equal it; `None` until it has been reached.
type Numbers = Vec<Option<Operand>>;

pub fn run(function: &mut Function) {
    if function.blocks.iter().all(|block| block.phis.len() < 2) {
        return;
    }
    let mut numbers: Numbers = vec![None; function.widths.len()];
    (function.params.iter()).for_each(|&param| numbers[param] = Some(param.into()));
    if (0..MOST_ROUNDS).all(|_| renumber(function, &mut numbers)) {
        return;
    }
    let mut replacements = Replacements::default();
    for block in &mut function.blocks {
        let mut firsts = FxHashMap::default();
        block.phis.retain(|phi| {
            let first = *firsts.entry(numbers[phi.result]).or_insert(phi.result);
            if first != phi.result {
                replacements.insert(phi.result, first.into());
            }
            first == phi.result
        });
    }
    replacements.apply(function);
}

/// One round through the blocks. Says whether any number changed.
fn renumber(function: &Function, numbers: &mut Numbers) -> bool {
    let before = numbers.clone();
    let mut seen: FxHashMap<Expression, Operand> = FxHashMap::default();
    let number = |numbers: &Numbers, operand: Operand| {
        operand
            .as_value()
            .map_or(Some(operand), |value| numbers[value])
    };
    for (at, block) in function.blocks.iter().enumerate() {
        let reached = |phi: &Phi| {
            let entries = phi.incoming.iter();
            let mut known: Vec<_> = entries
                .filter_map(|&(from, operand)| Some((from, number(numbers, operand)?)))
                .collect();
            known.order();
            known
        };
        // The phis of a block read their operands all at once.
        let incoming: Vec<_> = block.phis.iter().map(reached).collect();
        for (phi, known) in block.phis.iter().zip(incoming) {
            let own = phi.result.into();
            numbers[phi.result] = Some(*seen.entry(Expression::Phi(at, known)).or_insert(own));
        }
        for each in &block.instructions {
            (each.results.iter()).for_each(|&result| numbers[result] = Some(result.into()));
            if let (&[result], true) = (&each.results[..], each.op.is_pure()) {
                let mut op = each.op.clone();
                op.operands_mut()
                    .for_each(|operand| *operand = number(numbers, *operand).unwrap_or(*operand));
                let expression = Expression::Op(op, function.widths[result]);
                numbers[result] = Some(*seen.entry(expression).or_insert(result.into()));
            }
        }
    }
    *numbers != before
}
