//! Puts blocks in the order that needs the fewest jumps.

use rustrad_z80::isa::Cond;

use super::nearness::bring_near;
use super::{Code, Exit, Function};
use crate::bytes::Target;
use crate::sort::Sort;

/// A block that a branch does in one conditional instruction, and which therefore needs no place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inline {
    Trap,
    Return,
    /// It only calls, and then joins the other arm.
    Call,
}

/// The blocks to emit, in order.
#[derive(Default)]
pub struct Order {
    pub blocks: Vec<usize>,
    /// For each branch with an inline arm: what it is, its condition and block, and the other block.
    pub inline: Vec<Option<(Inline, Cond, usize, usize)>>,
}

/// Chains blocks along their costliest jumps.
pub fn order(function: &Function) -> Order {
    let (cfg, is_join) = (function.cfg(), function.join_blocks());
    let count = function.blocks.len();
    let mut inline = vec![None; count];
    let mut needed = vec![false; count];
    needed[0] = true;
    let mut edges: Vec<(f32, usize, usize)> = Vec::new();
    for &index in &cfg.order {
        let block = &function.blocks[index];
        let weights = function.weights.at(block.frequency);
        inline[index] = inline_arm(function, &cfg, index)
            .filter(|&(kind, _, arm, _)| kind != Inline::Call || !is_join[arm]);
        let mut add = |to: usize, nops: f32, bytes: f32| {
            needed[to] = true;
            // A loop that can end in its own test is best left so, for `djnz` and for its entry.
            let backwards = cfg.position(to) <= cfg.position(index) && nops <= 1.0;
            edges.push((
                weights.of(nops, bytes) * if backwards { 0.01 } else { 1.0 },
                index,
                to,
            ));
        };
        match (&block.exit, inline[index]) {
            (_, Some((Inline::Return, _, _, other))) => add(other, block.share_to(other), 0.5),
            (_, Some((_, _, _, other))) => add(other, 3.0, 2.0),
            (&Exit::Jump(to), _) if !function.is_bare_return(to) => add(to, 3.0, 2.0),
            (
                &Exit::Branch {
                    taken, otherwise, ..
                },
                _,
            ) => {
                add(taken, block.taken_share, 1.0);
                add(otherwise, 1.0 - block.taken_share, 1.0);
            }
            (Exit::Table(_, targets), _) => targets.iter().for_each(|&to| needed[to] = true),
            _ => {}
        }
    }
    edges.retain(|edge| needed[edge.1]);
    edges.order_by(|a, b| b.0.total_cmp(&a.0));

    let mut next: Vec<Option<usize>> = vec![None; count];
    let mut is_head = vec![true; count];
    // For the two ends of each chain, the other end.
    let mut other_end: Vec<usize> = (0..count).collect();
    for (_, from, to) in edges {
        if next[from].is_none() && is_head[to] && other_end[from] != to {
            (next[from], is_head[to]) = (Some(to), false);
            let (head, tail) = (other_end[from], other_end[to]);
            (other_end[head], other_end[tail]) = (tail, head);
        }
    }
    let chain = |head: usize| std::iter::successors(Some(head), |&block| next[block]);
    let mut heads: Vec<usize> = cfg
        .order
        .iter()
        .copied()
        .filter(|&block| needed[block] && is_head[block])
        .collect();
    // A chain goes where it is first entered, which keeps most jumps within the reach of `jr`.
    let first_entry = |&head: &usize| {
        let entries = chain(head)
            .flat_map(|block| &cfg.predecessors[block])
            .filter(|&&from| cfg.is_reachable(from));
        (head != 0, entries.map(|&from| cfg.position(from)).min())
    };
    heads.order_by_cached_key(first_entry);
    let mut order = Order {
        blocks: heads.into_iter().flat_map(chain).collect(),
        inline,
    };
    bring_near(function, &mut order);
    order
}

fn inline_arm(
    function: &Function,
    cfg: &crate::flow::Cfg,
    index: usize,
) -> Option<(Inline, Cond, usize, usize)> {
    let block = &function.blocks[index];
    let Exit::Branch {
        condition,
        taken,
        otherwise,
    } = block.exit
    else {
        return None;
    };
    let weights = function.weights.at(block.frequency);
    [
        (condition, taken, otherwise),
        (condition.negate(), otherwise, taken),
    ]
    .into_iter()
    .find_map(|(condition, arm, other)| {
        let target = &function.blocks[arm];
        let kind = match (&target.lines[..], &target.exit) {
            // A `jr` that is not taken is a NOP quicker than a `call`, for two more bytes.
            ([], Exit::Trap(_)) if weights.nop < 12.0 * weights.byte || !condition.suits_jr() => {
                Inline::Trap
            }
            ([], Exit::Return(_)) => Inline::Return,
            ([line], &Exit::Jump(after)) if after == other && cfg.predecessors[arm].len() == 1 => {
                match line.code {
                    Code::Call(call)
                        if !matches!(function.calls[call as usize].target, Target::Asm(_)) =>
                    {
                        Inline::Call
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some((kind, condition, arm, other))
    })
}
