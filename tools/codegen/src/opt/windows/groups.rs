//! Finds the bounds checks that look at one index, each with its own constant added.

use std::collections::BTreeMap;

use super::set::Set;
use crate::ir::Operand::Int;
use crate::ir::Predicate::*;
use crate::ir::*;
use crate::opt::loops::traps;
use crate::opt::range::Ranges;
use crate::opt::simplify::inverse;
use crate::sort::Sort;

const MOST_BLOCKS: usize = 48;
/// A window in a slice is no wider than this.
const WIDEST: i32 = 1024;
/// The two ways of missing a window in a slice, which stand in a [`Set`] for the index's values.
const TOO_LOW: u32 = 0;
const TOO_HIGH: u32 = 1;

/// A branch that panics.
#[derive(Clone)]
pub struct Check {
    pub block: BlockId,
    pub trap: BlockId,
    /// The cases in which it may pass, and those in which it may fail.
    pub passes: Set,
    pub fails: Set,
    offset: i32,
    nops: f32,
}

/// The test that all the checks of a group pass.
#[derive(Clone, Copy)]
pub enum Window {
    /// The index is at least the first, and below the second. A bound that is known is left out.
    Between(Option<u32>, Option<u32>),
    /// The index plus `ahead` is below `length`, and not below `span`.
    InSlice {
        ahead: i32,
        length: Operand,
        span: Option<u32>,
    },
}

pub struct Group {
    pub index: Value,
    pub window: Window,
    /// The cases that the window leaves out.
    pub outside: Set,
    /// The first dominates the others.
    pub checks: Vec<Check>,
    /// What lies after the first check, up to the others, in reverse postorder.
    pub between: Vec<BlockId>,
    /// The NOPs saved each time that the first check runs, and how often it does in a call.
    pub saving: f32,
    pub runs: f32,
}

/// Those that save most come first.
pub fn find(function: &Function, ranges: &Ranges) -> Vec<Group> {
    let runs = function.frequencies(&ranges.cfg, &ranges.loops);
    let mut families: BTreeMap<_, Vec<Check>> = BTreeMap::new();
    for &at in &ranges.cfg.order {
        if let Some((family, check)) = check(function, ranges, BlockId::at(at)) {
            families.entry(family).or_default().push(check);
        }
    }
    let mut groups = Vec::new();
    for ((index, length), mut left) in families {
        while left.len() > 1 {
            let (checks, between) = gather(ranges, index, length, &mut left);
            let head = checks[0].block.index();
            // The way round a window is not given a window of its own.
            let usual = ranges.loops.innermost[head].map_or(0, |id| ranges.loops.loops[id].header);
            if checks.len() > 1 && runs[head] > 0.01 * runs[usual] {
                groups.push(group(ranges, &runs, (index, length), checks, between));
            }
        }
    }
    groups.retain(|group| group.saving > 0.0);
    groups.order_by(|a, b| (b.saving * b.runs).total_cmp(&(a.saving * a.runs)));
    groups
}

/// The index of a check, and the length that it is compared with unless that is a number.
type Family = (Value, Option<Operand>);

fn check(function: &Function, ranges: &Ranges, block: BlockId) -> Option<(Family, Check)> {
    let Exit::Branch {
        condition,
        if_true,
        if_false,
        ..
    } = function.blocks[block].exit
    else {
        return None;
    };
    let &Op::Compare(predicate, a, b) = ranges.op(condition)? else {
        return None;
    };
    let (passes_if, trap) = match [if_true, if_false].map(|to| traps(function, to)) {
        [false, true] => ((predicate, a, b), if_false),
        [true, false] => (inverse(predicate, a, b), if_true),
        _ => return None,
    };
    let width = Some(function.width(a)).filter(|&width| width <= 2)?;
    let all = mask(width) as u32 + 1;
    let (tested, first, count, length) = match passes_if {
        (ULt, x, Int(n, _)) => (x, 0, n as u32, None),
        (ULe, Int(n, _), x) => (x, n as u32, all - n as u32, None),
        (Ne, x, Int(n, _)) => (x, n as u32 + 1, all - 1, None),
        (ULt, x, length @ Operand::Value(_)) => (x, 0, all, Some(length)),
        _ => return None,
    };
    let (mut index, added) = match ranges.op(tested) {
        Some(&Op::Binary(Binary::Add, index, Int(added, _), _)) => (index, added),
        _ => (tested, 0),
    };
    if let (Some(&Op::Cast(Cast::ZeroExtend, byte)), None) = (ranges.op(index), length) {
        index = byte;
    }
    let passes = Set::wrapping(first + all - added as u32, count, all);
    let check = Check {
        block,
        trap,
        fails: passes.not(),
        passes,
        offset: signed(added, width) as i32,
        nops: nops(
            width,
            added != 0,
            length.is_none() && (first | count) % 256 == 0,
        ),
    };
    Some(((index.as_value()?, length), check))
}

/// What a comparison and its jump take, with or without an addition before them. A word is compared
/// with a `round` number by its high byte alone.
fn nops(width: u8, adds: bool, round: bool) -> f32 {
    let comparing = if width == 1 || round { 5.0 } else { 9.0 };
    comparing + if adds { 2.0 * f32::from(width) } else { 0.0 }
}

fn values(ranges: &Ranges, index: Value, block: BlockId) -> Set {
    let known = ranges.at(index.into(), block);
    Set::run(known.low as u32, known.high as u32 + 1)
}

/// Takes the first check from `left`, with those that can share its window.
fn gather(
    ranges: &Ranges,
    index: Value,
    length: Option<Operand>,
    left: &mut Vec<Check>,
) -> (Vec<Check>, Vec<BlockId>) {
    let head = left.remove(0);
    let size = |set: &Set| set.longest_run().1 - set.longest_run().0;
    let mut window = head.passes.and(&values(ranges, index, head.block));
    // A window that shuts out many of the usual values would often be missed.
    let least = size(&window) / 2 + 1;
    let reach = WIDEST.min(mask(ranges.of(index.into()).width) as i32 / 4);
    let (mut checks, mut between) = (vec![head.clone()], Vec::new());
    left.retain(|check| {
        let narrower = window.and(&check.passes);
        let fits = match length {
            Some(_) => (check.offset - head.offset).abs() <= reach / 2,
            None => size(&narrower) >= least,
        };
        let Some(blocks) = with_way_to(ranges, head.block, check.block, &between).filter(|_| fits)
        else {
            return true;
        };
        (window, between) = (narrower, blocks);
        checks.push(check.clone());
        false
    });
    between.order_by_key(|at| ranges.cfg.position(at.index()));
    (checks, between)
}

/// `known`, with the blocks after `head` on the ways to `goal`, if those are few and hold no loop.
fn with_way_to(
    ranges: &Ranges,
    head: BlockId,
    goal: BlockId,
    known: &[BlockId],
) -> Option<Vec<BlockId>> {
    let cfg = &ranges.cfg;
    let (mut blocks, mut work) = (known.to_vec(), vec![goal]);
    while let Some(block) = work.pop() {
        if block == head || blocks.contains(&block) {
            continue;
        }
        let (at, sources) = (block.index(), &cfg.predecessors[block.index()]);
        let loops = sources
            .iter()
            .any(|&from| cfg.position(from) >= cfg.position(at));
        if loops || blocks.len() == MOST_BLOCKS || !cfg.dominates(head.index(), at) {
            return None;
        }
        blocks.push(block);
        work.extend(sources.iter().copied().map(BlockId::at));
    }
    Some(blocks)
}

fn group(
    ranges: &Ranges,
    runs: &[f32],
    (index, length): Family,
    mut checks: Vec<Check>,
    between: Vec<BlockId>,
) -> Group {
    let (head, width) = (checks[0].block, ranges.of(index.into()).width);
    let (window, outside, cost) = match length {
        None => {
            let values = values(ranges, index, head);
            let inside = (checks.iter()).fold(values.clone(), |set, check| set.and(&check.passes));
            let ((first, end), known) = (inside.longest_run(), values.longest_run());
            let bounds = (
                (first > known.0).then_some(first),
                (end < known.1).then_some(end),
            );
            (
                Window::Between(bounds.0, bounds.1),
                values.and(&Set::run(first, end).not()),
                nops(width, bounds.0.is_some() && bounds.1.is_some(), false),
            )
        }
        Some(length) => {
            let offsets = || checks.iter().map(|check| check.offset);
            let (behind, ahead) = (offsets().min().unwrap_or(0), offsets().max().unwrap_or(0));
            let span = (ahead - behind) as u32;
            let may_wrap = ranges.at(index.into(), head).plus(ahead as u128).low < span.into();
            let wrap_fails = ranges.at(length, head).high + u128::from(span) <= mask(width) + 1;
            let case = |case: u32, holds: bool| Set::run(case, case + u32::from(holds));
            let outside = case(TOO_LOW, may_wrap).or(&case(TOO_HIGH, true));
            for check in &mut checks {
                let low = case(TOO_LOW, check.offset != behind || !wrap_fails);
                check.passes = low.or(&case(TOO_HIGH, check.offset != ahead));
                check.fails = outside.clone();
            }
            let span = may_wrap.then_some(span);
            let cost =
                nops(width, ahead != 0, false) + span.map_or(0.0, |_| nops(width, false, false));
            (
                Window::InSlice {
                    ahead,
                    length,
                    span,
                },
                outside,
                cost,
            )
        }
    };
    let share = |check: &Check| check.nops * runs[check.block.index()] / runs[head.index()];
    Group {
        saving: checks.iter().map(share).sum::<f32>() - cost,
        runs: runs[head.index()],
        index,
        window,
        outside,
        checks,
        between,
    }
}
