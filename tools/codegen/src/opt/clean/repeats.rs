//! Value numbering: a pure operation that has been done on every path is not done again.

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::opt::edit::Replacements;

/// How many earlier copies of an operation are tried.
const MOST_TRIED: usize = 8;

pub fn run(function: &mut Function) -> bool {
    let cfg = function.cfg();
    let mut replacements = Replacements::default();
    let mut seen: FxHashMap<(Op, u8), Vec<(usize, usize)>> = FxHashMap::default();
    for &at in &cfg.order {
        for mut each in std::mem::take(&mut function.blocks[at].instructions) {
            for operand in each.op.operands_mut() {
                *operand = replacements.resolve(*operand);
            }
            if let (true, Some(&result)) = (each.op.is_pure(), each.results.first()) {
                let key = (without_facts(&each.op), function.widths[result]);
                let copies = seen.entry(key).or_default();
                let mut recent = copies.iter().rev().take(MOST_TRIED);
                if let Some(&(home, index)) = recent.find(|copy| cfg.dominates(copy.0, at)) {
                    let first = &mut function.blocks[home].instructions[index];
                    keep_common_facts(&mut first.op, &each.op);
                    for (&old, &new) in each.results.iter().zip(&first.results) {
                        replacements.insert(old, new.into());
                    }
                    continue;
                }
                copies.push((at, function.blocks[at].instructions.len()));
            }
            function.blocks[at].instructions.push(each);
        }
    }
    replacements.apply(function)
}

fn without_facts(op: &Op) -> Op {
    match *op {
        Op::Binary(binary, a, b, _) => Op::Binary(binary, a, b, Facts::default()),
        _ => op.clone(),
    }
}

fn keep_common_facts(kept: &mut Op, dropped: &Op) {
    if let (Op::Binary(.., facts), Op::Binary(.., other)) = (kept, dropped) {
        facts.no_unsigned_wrap &= other.no_unsigned_wrap;
        facts.no_signed_wrap &= other.no_signed_wrap;
        facts.in_bounds &= other.in_bounds;
        facts.same_page &= other.same_page;
    }
}
