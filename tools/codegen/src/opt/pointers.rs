//! Keeps a pointer in one form, as a base with an offset beside it, so that it takes one pair.

use super::edit::{Editor, homes};
use super::sink::open_edges;
use crate::debug::{Timing, follow};
use crate::flow::Loops;
use crate::ir::Binary::Add;
use crate::ir::*;
use crate::sort::Sort;

/// `phi(p + a, p + b)` becomes `p + phi(a, b)`, where that offset is at hand or saves additions.
pub fn from_phis(function: &mut Function) {
    let (cfg, uses) = (function.cfg(), function.use_counts());
    let homes = homes(function);
    let mut e = Editor::new(function);
    for &at in &cfg.order {
        let block = BlockId::at(at);
        for phi in e.function.blocks[block].phis.clone() {
            let Some((base, incoming)) = offsets(&e, &phi) else {
                continue;
            };
            let home = base.as_value().map(|value| homes.get(value.index()));
            let is_before = |&home: &usize| home != at && cfg.dominates(home, at);
            let is_own = |entry: &(BlockId, Operand)| {
                entry.1 == base || entry.1.as_value().is_some_and(|value| uses[value] == 1)
            };
            let is_offset = |other: &&Phi| {
                incoming
                    .iter()
                    .all(|it| e.resolve(other.from(it.0)) == it.1)
            };
            let existing = e.function.blocks[block].phis.iter().find(is_offset);
            let in_cycle = incoming.iter().any(|it| cfg.dominates(at, it.0.index()));
            let offset = match existing.map(|phi| phi.result) {
                _ if !home.is_none_or(|home| home.is_some_and(is_before)) => continue,
                _ if incoming.iter().all(|entry| entry.1 == incoming[0].1) => incoming[0].1,
                _ if incoming.iter().all(|entry| entry.1.as_int().is_some()) => continue,
                Some(existing) => existing.into(),
                None if !in_cycle && home.is_none() && phi.incoming.iter().all(is_own) => {
                    let result = e.function.new_value(2);
                    e.function.blocks[block].phis.push(Phi { result, incoming });
                    result.into()
                }
                None => continue,
            };
            let facts = Facts {
                in_bounds: true,
                ..Facts::default()
            };
            e.move_to(block);
            let pointer = e.binary_with(Add, base, offset, facts);
            e.flush_to_start();
            e.replace(phi.result, pointer);
        }
    }
    e.finish();
}

/// The pointer that all of a phi's operands are made from, and what each adds to it.
fn offsets(e: &Editor, phi: &Phi) -> Option<(Operand, Vec<(BlockId, Operand)>)> {
    let sum = |operand| match e.op(operand) {
        Some(&Op::Binary(Add, base, offset, facts)) if facts.in_bounds => {
            Some((e.resolve(base), e.resolve(offset)))
        }
        _ => None,
    };
    let base = phi.incoming.iter().find_map(|entry| sum(entry.1))?.0;
    let offset = |&(from, operand): &(BlockId, Operand)| match e.resolve(operand) == base {
        true => Some((from, Operand::Int(0, 2))),
        false => sum(operand)
            .filter(|it| it.0 == base)
            .map(|it| (from, it.1)),
    };
    Some((
        base,
        phi.incoming.iter().map(offset).collect::<Option<_>>()?,
    ))
}

/// Where a value is read: the block, and the instruction in it. The exit comes after them all.
#[derive(Clone, Copy)]
struct Reader {
    block: usize,
    step: usize,
}

/// A block that runs less often than this, against another, is not worth a register there.
const SELDOM: f32 = 0.01;
/// The most blocks that each get a sum of their own.
const MOST_COPIES: usize = 3;

/// Adds a number to a word in each block that needs the sum, where the word is still at hand.
pub fn near_uses(function: &mut Function) {
    open_edges(function);
    let (cfg, homes) = (function.cfg(), homes(function));
    let runs = function.frequencies(&cfg, &Loops::new(&cfg));
    let mut readers = vec![Vec::new(); function.widths.len()];
    for (at, block) in function.blocks.iter().enumerate() {
        let incoming = block.phis.iter().flat_map(|phi| &phi.incoming);
        let incoming = incoming.map(|&(from, operand)| (operand, from.index(), usize::MAX));
        let body = block.instructions.iter().enumerate();
        let body = body.flat_map(|(step, each)| each.op.operands().map(move |a| (a, at, step)));
        let exit = block.exit.operands().map(|a| (a, at, usize::MAX));
        for (operand, block, step) in incoming.chain(body).chain(exit) {
            if let Some(value) = operand.as_value() {
                readers[value].push(Reader { block, step });
            }
        }
    }
    let mut moves = Vec::new();
    for each in function.blocks.iter().flat_map(|block| &block.instructions) {
        let Op::Binary(Add, Operand::Value(base), Operand::Int(_, 2), _) = each.op else {
            continue;
        };
        let (sum, home) = (each.results[0], homes[each.results[0]]);
        let mut later = readers[sum].clone();
        later.retain(|it| it.block != home);
        later.order_by_key(|it| (it.block, it.step));
        later.dedup_by_key(|it| it.block);
        let is_usual = |it: &&Reader| runs[it.block] > SELDOM * runs[home];
        let usual = || later.iter().filter(is_usual);
        if later.is_empty()
            || usual().count() > MOST_COPIES
            || usual().map(|it| runs[it.block]).sum::<f32>() > 1.01 * runs[home]
        {
            continue;
        }
        // The blocks that the word is kept through for the sake of other readers.
        let mut kept = vec![false; function.blocks.len()];
        let others = || readers[base].iter().filter(is_usual);
        let mut work: Vec<_> = others().map(|it| it.block).collect();
        while let Some(at) = work.pop() {
            for &from in cfg.predecessors[at].iter().filter(|_| at != homes[base]) {
                work.extend((!std::mem::replace(&mut kept[from], true)).then_some(from));
            }
        }
        let has_base = |reader: &Reader| {
            kept[reader.block]
                || others().any(|it| it.block == reader.block && it.step >= reader.step)
        };
        if kept[home] && usual().all(has_base) {
            moves.extend(later.iter().map(|it| (it.block, each.clone())));
        }
    }
    for (at, sum) in moves {
        repeat_in(function, BlockId::at(at), sum);
    }
}

/// Gives a block its own copy of a sum, just before it is needed.
fn repeat_in(function: &mut Function, at: BlockId, mut sum: Instruction) {
    follow::moved(function, &mut sum.place, Timing::Later);
    let (old, new) = (Operand::Value(sum.results[0]), function.new_value(2));
    let rename = |operand: &mut Operand| {
        *operand = if *operand == old {
            new.into()
        } else {
            *operand
        }
    };
    for to in function.blocks[at].exit.successors() {
        let incoming = function.blocks[to]
            .phis
            .iter_mut()
            .flat_map(|phi| &mut phi.incoming);
        incoming
            .filter(|entry| entry.0 == at)
            .for_each(|entry| rename(&mut entry.1));
    }
    let block = &mut function.blocks[at];
    let mut body = block.instructions.iter();
    let step = body.position(|each| each.op.operands().any(|a| a == old));
    let body = block
        .instructions
        .iter_mut()
        .flat_map(|each| each.op.operands_mut());
    body.chain(block.exit.operands_mut()).for_each(rename);
    sum.results = vec![new];
    block
        .instructions
        .insert(step.unwrap_or(block.instructions.len()), sum);
}
