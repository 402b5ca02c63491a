//! Removes phis that have one value, or that repeat another.

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::opt::edit::Replacements;

pub fn run(function: &mut Function) -> bool {
    let mut replacements = Replacements::default();
    let mut again = true;
    while std::mem::take(&mut again) {
        for block in &mut function.blocks {
            let mut seen = FxHashMap::default();
            let several = block.phis.len() > 1;
            block.phis.retain_mut(|phi| {
                phi.incoming.sort_unstable_by_key(|entry| entry.0);
                for (_, operand) in &mut phi.incoming {
                    *operand = replacements.resolve(*operand);
                }
                let own = Operand::Value(phi.result);
                let same = match sole_value(phi, function.widths[phi.result]) {
                    Some(operand) => operand,
                    None if several => *seen.entry(phi.incoming.clone()).or_insert(own),
                    None => own,
                };
                if same != own {
                    replacements.insert(phi.result, same);
                    again = true;
                }
                same == own
            });
        }
    }
    replacements.apply(function)
}

fn sole_value(phi: &Phi, width: u8) -> Option<Operand> {
    let operands = phi.incoming.iter().map(|entry| entry.1);
    let mut others = operands.filter(|&operand| operand != phi.result.into());
    let undefined = Operand::Undefined(width);
    let first = others
        .clone()
        .find(|&a| a != undefined)
        .unwrap_or(undefined);
    // Only a constant is sure to be at hand on the edges that bring nothing.
    let constant = first.as_value().is_none();
    (others.all(|a| a == first || constant && a == undefined)).then_some(first)
}
