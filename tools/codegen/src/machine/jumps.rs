//! Simplifies the flow: jumps to jumps, and endings that several blocks have in common.

use rustc_hash::FxHashMap;

use super::{Block, Code, Exit, Function};
use crate::sort::Sort;

/// The most blocks that one block's ending is compared with.
const RIVALS: usize = 24;

/// Threads jumps, shares endings, and joins blocks that always run together.
pub fn simplify(function: &mut Function) {
    thread(function);
    join(function);
    share_endings(function);
    thread(function);
    join(function);
}

fn thread(function: &mut Function) {
    let blocks = &mut function.blocks;
    let onward = |block: &Block| match block.exit {
        Exit::Jump(target) if block.lines.is_empty() => Some(target),
        _ => None,
    };
    let next: Vec<Option<usize>> = blocks.iter().map(onward).collect();
    // The limit ends the walk in an empty endless loop.
    let last = |first: usize| {
        std::iter::successors(Some(first), |&block| next[block])
            .take(16)
            .last()
            .unwrap_or(first)
    };
    for join in &mut function.joins {
        join.block = last(join.block);
    }
    for block in blocks.iter_mut() {
        block
            .exit
            .targets_mut()
            .into_iter()
            .for_each(|target| *target = last(*target));
        if let Exit::Branch {
            taken, otherwise, ..
        } = block.exit
            && taken == otherwise
        {
            block.exit = Exit::Jump(taken);
        }
    }
}

fn join(function: &mut Function) {
    let (cfg, is_join) = (function.cfg(), function.join_blocks());
    for &index in &cfg.order {
        while let Exit::Jump(target) = function.blocks[index].exit {
            let entries = cfg.predecessors[target]
                .iter()
                .filter(|&&from| cfg.is_reachable(from))
                .count();
            if entries != 1 || target == index || is_join[target] {
                break;
            }
            let gone = Block {
                lines: Vec::new(),
                exit: Exit::Unreachable,
                ..function.blocks[target]
            };
            let next = std::mem::replace(&mut function.blocks[target], gone);
            let block = &mut function.blocks[index];
            block.lines.extend(next.lines);
            (block.exit, block.exit_place, block.taken_share) =
                (next.exit, next.exit_place, next.taken_share);
        }
    }
    let cfg = function.cfg();
    for (index, block) in function
        .blocks
        .iter_mut()
        .enumerate()
        .filter(|(index, _)| !cfg.is_reachable(*index))
    {
        assert_ne!(index, 0);
        (block.lines, block.exit) = (Vec::new(), Exit::Unreachable);
    }
}

/// Lets blocks with the same exit and the same last lines run one copy of them.
fn share_endings(function: &mut Function) {
    let mut by_exit: FxHashMap<Exit, Vec<usize>> = FxHashMap::default();
    let mut pending = function.cfg().order;
    pending.order_by(|&a, &b| {
        function.blocks[a]
            .frequency
            .total_cmp(&function.blocks[b].frequency)
    });
    while let Some(index) = pending.pop() {
        let block = &function.blocks[index];
        if !matches!(
            block.exit,
            Exit::Jump(_) | Exit::Return(_) | Exit::Branch { .. }
        ) {
            continue;
        }
        let rivals = by_exit.entry(block.exit.clone()).or_default();
        let shared = rivals
            .iter()
            .take(RIVALS)
            .map(|&rival| (common_ending(function, rival, index), rival));
        let best = shared.max_by_key(|&((bytes, _), rival)| (bytes, std::cmp::Reverse(rival)));
        // A block that jumped anyway now jumps earlier; any other gains a jump.
        let weights = function.weights.at(block.frequency);
        let jump = if matches!(block.exit, Exit::Jump(_)) {
            weights.of(1.5, 0.0)
        } else {
            weights.of(3.0, 1.0)
        };
        // One that is all ending is no longer gone to at all.
        let pays = |bytes: usize, length: usize| {
            weights.of(0.0, bytes as f32) > jump
                || bytes > 0 && length == block.lines.len() && index != 0
        };
        match best.filter(|&((bytes, length), _)| pays(bytes, length)) {
            Some(((_, length), rival)) => {
                let ending = split_off(function, rival, length);
                rivals
                    .iter_mut()
                    .filter(|entry| **entry == rival)
                    .for_each(|entry| *entry = ending);
                if ending != rival {
                    pending.push(rival);
                }
                function.blocks[ending].frequency += function.blocks[index].frequency;
                let block = &mut function.blocks[index];
                block.lines.truncate(block.lines.len() - length);
                block.exit = Exit::Jump(ending);
                pending.push(index);
            }
            None => rivals.push(index),
        }
    }
}

/// The bytes and the number of the last lines that two blocks have in common.
fn common_ending(function: &Function, a: usize, b: usize) -> (usize, usize) {
    let lines = |block: usize| {
        function.blocks[block]
            .lines
            .iter()
            .rev()
            .map(|line| line.code)
    };
    let size = |(a, b): (Code, Code)| match (a, b) {
        (Code::Call(a), Code::Call(b)) => {
            let (a, b) = (&function.calls[a as usize], &function.calls[b as usize]);
            let registers = |call: &crate::bytes::Call| {
                call.inputs.iter().map(|input| input.0).collect::<Vec<_>>()
            };
            (a.target == b.target
                && registers(a) == registers(b)
                && a.enters == b.enters
                && a.site == b.site)
                .then_some(3)
        }
        _ if a != b => None,
        (Code::Z80(instruction), _) => instruction.cost().map(|cost| cost.bytes.into()),
        (Code::Spill(..) | Code::SpillPair(..), _) => Some(3),
        _ => None,
    };
    let sizes: Vec<usize> = lines(a).zip(lines(b)).map_while(size).collect();
    // The stack's depth is counted within each block, so an ending may not pop what came before it.
    let depths = lines(a).take(sizes.len()).scan(0, |depth, code| {
        *depth += code.pushed();
        Some(*depth)
    });
    let length = depths
        .enumerate()
        .filter(|&(_, depth)| depth == 0)
        .last()
        .map_or(0, |(position, _)| position + 1);
    (
        if a == 0 && length == function.blocks[0].lines.len() {
            0
        } else {
            sizes[..length].iter().sum()
        },
        length,
    )
}

/// Makes a block of the last lines and the exit of another.
fn split_off(function: &mut Function, index: usize, length: usize) -> usize {
    let ending = function.blocks.len();
    let block = &mut function.blocks[index];
    if block.lines.len() == length {
        return index;
    }
    let lines = block.lines.split_off(block.lines.len() - length);
    let exit = std::mem::replace(&mut block.exit, Exit::Jump(ending));
    let tail = Block {
        lines,
        exit,
        ..*block
    };
    function.blocks.push(tail);
    ending
}
