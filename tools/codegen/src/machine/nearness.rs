//! Moves runs of blocks to where their jumps reach by `jr`, and a closing tail call to the end,
//! where it may run on into its callee.

use std::ops::Range;

use super::{Block, Code, Dispatch, Exit, Function, Inline, Order, Weights};
use crate::bytes::Target;
use crate::lower::asm_text::words_of;
use crate::sort::Sort;

/// The reach of `jr`, less a little for the jumps on the way that turn out long.
const REACH: u32 = 123;
/// How many blocks may be priced in all, which bounds the time that a huge function takes.
const MOST_WORK: usize = 600_000;

/// How a block is left, once its inline arm is done.
#[derive(Clone, Copy)]
enum Way {
    Ends,
    TailCall,
    /// With the share of runs that get so far.
    To(usize, f32),
    /// The likelier block, its share, the other, and whether `jr` has the condition.
    Either(usize, f32, usize, bool),
}

#[derive(Clone, Copy)]
struct Shape {
    bytes: u32,
    way: Way,
    weights: Weights,
}

struct Layout<'a> {
    shapes: &'a [Shape],
    blocks: Vec<usize>,
    /// By block.
    starts: Vec<u32>,
}

pub fn bring_near(function: &Function, order: &mut Order) {
    let shapes = (0..function.blocks.len()).map(|it| shape(function, order, it));
    let shapes = Vec::from_iter(shapes);
    let mut layout = Layout::new(&shapes, std::mem::take(&mut order.blocks));
    let (mut cost, mut work) = (layout.cost(), 0);
    for _ in 0..2 {
        let heads = Vec::from_iter(layout.runs().skip(1).map(|run| layout.blocks[run.start]));
        for head in heads {
            let Some(run) = layout.runs().find(|run| layout.blocks[run.start] == head) else {
                continue;
            };
            let mut best = None;
            for place in layout.places_for(&run) {
                work += layout.blocks.len();
                if work > MOST_WORK {
                    break;
                }
                let moved = layout.with_run_at(&run, place);
                let moved_cost = moved.cost();
                if moved_cost + 1.0 < cost {
                    (cost, best) = (moved_cost, Some(moved));
                }
            }
            layout = best.unwrap_or(layout);
        }
    }
    order.blocks = layout.blocks;
}

impl Way {
    fn targets(self) -> impl Iterator<Item = usize> {
        let targets = match self {
            Way::Ends | Way::TailCall => [None, None],
            Way::To(to, _) => [Some(to), None],
            Way::Either(likely, _, other, _) => [Some(likely), Some(other)],
        };
        targets.into_iter().flatten()
    }
}

impl<'a> Layout<'a> {
    fn new(shapes: &'a [Shape], blocks: Vec<usize>) -> Self {
        let mut layout = Self {
            shapes,
            blocks,
            starts: vec![0; shapes.len()],
        };
        let mut address = 0;
        for at in 0..layout.blocks.len() {
            let block = layout.blocks[at];
            layout.starts[block] = address;
            address += shapes[block].bytes + 2 * layout.jumps(at).count() as u32;
        }
        layout
    }

    /// Where the block at a position must jump.
    fn jumps(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let next = self.blocks.get(at + 1).copied();
        let targets = self.shapes[self.blocks[at]].way.targets();
        targets.filter(move |&to| Some(to) != next)
    }

    fn end(&self, block: usize) -> u32 {
        self.starts[block] + self.shapes[block].bytes + 2
    }

    fn reaches(&self, from: usize, to: usize) -> bool {
        self.end(from).abs_diff(self.starts[to]) <= REACH
    }

    /// The stretches of positions in which each block runs on into the next.
    fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let runs_on = |a: &usize, b: &usize| self.shapes[*a].way.targets().any(|to| to == *b);
        self.blocks.chunk_by(runs_on).scan(0, |start, run| {
            *start += run.len();
            Some(*start - run.len()..*start)
        })
    }

    /// The positions before which a run might do better.
    fn places_for(&self, run: &Range<usize>) -> Vec<usize> {
        let (mut places, mut partners) = (Vec::new(), Vec::new());
        let inside = |block| self.blocks[run.clone()].contains(&block);
        for (at, &from) in self.blocks.iter().enumerate() {
            for to in self.jumps(at).filter(|&to| !self.reaches(from, to)) {
                if run.contains(&at) && !inside(to) {
                    partners.push(self.starts[to]);
                    places.extend(self.blocks.iter().position(|&it| it == to));
                } else if !run.contains(&at) && inside(to) {
                    partners.push(self.end(from));
                    places.push(at + 1);
                }
            }
        }
        for end in self.runs().map(|run| run.end) {
            let address = self.end(self.blocks[end - 1]);
            if partners.iter().any(|it| it.abs_diff(address) <= REACH) {
                places.push(end);
            }
        }
        let is_tail_call = |at: usize| matches!(self.shapes[self.blocks[at]].way, Way::TailCall);
        if is_tail_call(run.end - 1) {
            places.push(self.blocks.len());
        } else if is_tail_call(run.start - 1) {
            // The entry cannot move to the end, but what follows it may move into it.
            let last = self.jumps(run.end - 1).last();
            places.extend(self.blocks.iter().position(|&it| Some(it) == last));
        }
        places.order();
        places.dedup();
        places.retain(|&it| it > 0 && !(run.start..=run.end).contains(&it));
        places
    }

    fn with_run_at(&self, run: &Range<usize>, place: usize) -> Self {
        let mut blocks = self.blocks.clone();
        match place < run.start {
            true => blocks[place..run.end].rotate_right(run.len()),
            false => blocks[run.start..place].rotate_left(run.len()),
        }
        Self::new(self.shapes, blocks)
    }

    fn cost(&self) -> f64 {
        let cost = |(at, &block): (usize, &usize)| {
            let Shape { way, weights, .. } = self.shapes[block];
            let next = self.blocks.get(at + 1).copied();
            let bytes = |to| if self.reaches(block, to) { 2.0 } else { 3.0 };
            let jump = |to, share: f32| (3.0 * share, bytes(to));
            let branch = |to, share: f32, suits_jr| match suits_jr && self.reaches(block, to) {
                true => (2.0 + share, 2.0),
                false => (3.0, 3.0),
            };
            let (nops, bytes) = match way {
                // Only one caller can lie before each callee.
                Way::TailCall if next.is_none() => (-1.0, -2.0),
                Way::To(to, share) if Some(to) != next => jump(to, share),
                Way::Either(to, share, other, jr) if Some(to) == next => {
                    branch(other, 1.0 - share, jr)
                }
                Way::Either(to, share, other, jr) if Some(other) == next => branch(to, share, jr),
                Way::Either(to, share, other, jr) => {
                    let (first, second) = (branch(to, share, jr), jump(other, 1.0 - share));
                    (first.0 + second.0, first.1 + second.1)
                }
                _ => (0.0, 0.0),
            };
            f64::from(weights.of(nops, 0.0)) + f64::from(weights.of(0.0, bytes))
        };
        self.blocks.iter().enumerate().map(cost).sum()
    }
}

fn shape(function: &Function, order: &Order, index: usize) -> Shape {
    let block = &function.blocks[index];
    let (way, exit_bytes) = match (order.inline[index], &block.exit) {
        (Some((Inline::Return, _, _, other)), _) => (Way::To(other, block.share_to(other)), 1),
        (Some((_, _, _, other)), _) => (Way::To(other, 1.0), 3),
        _ if function.returns_after(index) && ends_in_call(function, block) => (Way::TailCall, 0),
        _ if function.returns_after(index) => (Way::Ends, 1),
        (_, &Exit::Jump(to)) => (Way::To(to, 1.0), 0),
        (
            _,
            &Exit::Branch {
                condition,
                taken,
                otherwise,
            },
        ) => {
            let (likely, other) = match block.taken_share < 0.5 {
                true => (otherwise, taken),
                false => (taken, otherwise),
            };
            let share = block.share_to(likely);
            (Way::Either(likely, share, other, condition.suits_jr()), 0)
        }
        (_, Exit::Table(Dispatch::PatchedJump, targets)) => (Way::Ends, 5 + 3 * targets.len()),
        (_, Exit::Table(Dispatch::Addresses, targets)) => (Way::Ends, 12 + 2 * targets.len()),
        (_, Exit::Trap(_)) => (Way::Ends, 3),
        _ => (Way::Ends, 0),
    };
    let lines = block.lines.iter().map(|line| bytes_of(function, line.code));
    Shape {
        bytes: (lines.sum::<usize>() + exit_bytes) as u32,
        way,
        weights: function.weights.at(block.frequency),
    }
}

fn ends_in_call(function: &Function, block: &Block) -> bool {
    block.lines.last().is_some_and(|line| match line.code {
        Code::Call(call) => matches!(function.calls[call as usize].target, Target::Direct(_)),
        code => matches!(code, Code::Repeat(_)),
    })
}

fn bytes_of(function: &Function, code: Code) -> usize {
    match code {
        Code::Z80(instruction) => instruction.cost().map_or(3, |cost| cost.bytes.into()),
        Code::Skip(_) => 2,
        Code::Land => 0,
        Code::Call(call) => match &function.calls[call as usize].target {
            // Only the assembler knows, so this is a guess.
            Target::Asm(asm) => {
                let words = words_of(&asm.text);
                2 * (words.filter(|it| it.operand_of.is_none() && !it.is_label)).count()
            }
            _ => 3,
        },
        _ => 3,
    }
}
