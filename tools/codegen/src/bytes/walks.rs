//! Orders neighbouring loads, or stores, through one pointer so that it has the least way to walk.

use rustrad_z80::isa::Alu;
use smallvec::SmallVec;

use super::{Address, Block, Exit, Function, Op, Step, Word};
use crate::sort::Sort;

/// How many steps ahead the pointer's next use is looked for.
const LOOK_AHEAD: usize = 32;
/// More loads than this are best left in the order of their use, as registers run short.
const MOST_LOADS: usize = 3;
/// How many pointers are followed at once.
const MOST_POINTERS: usize = 4;
/// A longer way within a page costs no more than this, since it is made by a sum.
const LONGEST_WAY: u16 = 4;

/// The offset of the last access through each pointer, the latest last.
type Positions = SmallVec<[(Word, i8); MOST_POINTERS]>;

/// Reorders each run of accesses that gains by it.
pub fn shorten_walks(function: &mut Function) {
    let cfg = function.cfg();
    let mut ends = vec![Positions::new(); function.blocks.len()];
    for &index in &cfg.order {
        let mut positions = match cfg.predecessors[index][..] {
            [only] => ends[only].clone(),
            _ => Positions::new(),
        };
        let block = &mut function.blocks[index];
        let mut start = 0;
        while start < block.steps.len() {
            let end = start + run_length(&block.steps[start..]);
            if let Some(at) = block.steps[start].op.address().filter(|_| end > start + 1) {
                let from = positions.iter().find(|it| it.0 == at.base);
                let to = next_offset(block, end, at.base);
                reorder(&mut block.steps[start..end], from.map_or(0, |it| it.1), to);
            }
            note(&mut positions, block.steps[end - 1].op.address());
            start = end;
        }
        note(&mut positions, tested(block));
        ends[index] = positions;
    }
}

fn note(positions: &mut Positions, access: Option<Address>) {
    if let Some(at) = access {
        positions.retain(|it| it.0 != at.base);
        if positions.len() == MOST_POINTERS {
            positions.remove(0);
        }
        positions.push((at.base, at.offset));
    }
}

fn tested(block: &Block) -> Option<Address> {
    match block.exit {
        Exit::Branch { test, .. } => test.address(),
        _ => None,
    }
}

/// How many of `steps` can run in any order, being all loads or all stores of different bytes.
fn run_length(steps: &[Step]) -> usize {
    let access = |step: &Step| match step.op {
        Op::Load { from, .. } if !from.volatile => Some((false, from.base, from.offset)),
        Op::Store { to, .. } if !to.volatile => Some((true, to.base, to.offset)),
        _ => None,
    };
    let Some((stores, base, _)) = access(&steps[0]) else {
        return 1;
    };
    let mut seen = [false; 256];
    let is_next = |it: &(bool, Word, i8)| {
        (it.0, it.1) == (stores, base) && !std::mem::replace(&mut seen[it.2 as u8 as usize], true)
    };
    steps.iter().map_while(access).take_while(is_next).count()
}

/// Where the pointer is wanted next in its block: for an access, or as the start of another.
fn next_offset(block: &Block, from: usize, base: Word) -> Option<i8> {
    let through = |at: Option<Address>| at.filter(|at| at.base == base).map(|at| at.offset);
    let offset = |step: &Step| match step.op {
        Op::WordSum(sum) if sum.left == base && sum.op == Alu::Add => {
            i8::try_from(sum.right.as_number()? as i16).ok()
        }
        Op::Arithmetic(it) if it.left == base.low && it.op == Alu::Add => {
            Some(it.right.as_number()? as i8)
        }
        op => through(op.address()),
    };
    let mut later = block.steps[from..].iter().take(LOOK_AHEAD);
    later.find_map(offset).or(through(tested(block)))
}

fn reorder(run: &mut [Step], from: i8, to: Option<i8>) {
    let address = |step: &Step| step.op.address().expect("it is an access");
    let most = if address(&run[0]).same_page {
        LONGEST_WAY
    } else {
        u16::MAX
    };
    let length = |run: &[Step]| {
        let stops = run.iter().map(|step| address(step).offset).chain(to);
        let ways = stops.scan(from, |at, next| {
            Some(std::mem::replace(at, next).abs_diff(next))
        });
        ways.map(|way| u16::from(way).min(most)).sum::<u16>()
    };
    // The last load is the one that is wanted in `a`, so another order may cost a move.
    let loads = matches!(run[0].op, Op::Load { .. });
    if loads && run.len() > MOST_LOADS {
        return;
    }
    let margin = u16::from(loads);
    let mut upwards = run.to_vec();
    upwards.order_by_key(|step| address(step).offset);
    let downwards = upwards.iter().rev().cloned().collect();
    let best = [upwards, downwards].into_iter().min_by_key(|it| length(it));
    if let Some(best) = best.filter(|best| length(best) + margin < length(run)) {
        run.clone_from_slice(&best);
    }
}
