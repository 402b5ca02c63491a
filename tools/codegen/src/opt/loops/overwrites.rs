//! Removes the fill that Rust asks of a new array when the next loop writes all of it anyway.

use super::induction::Induction;
use crate::debug::follow;
use crate::ir::*;
use crate::opt::Context;
use crate::opt::range::Ranges;

/// The largest element whose bytes are accounted for.
const LARGEST_STEP: i128 = 64;

pub fn run(function: &mut Function, context: &mut Context) {
    let mut instructions = function.blocks.iter().flat_map(|block| &block.instructions);
    if !instructions.any(|each| {
        matches!(
            each.op,
            Op::Fill {
                to: Operand::Address(..),
                ..
            }
        )
    }) {
        return;
    }
    let ranges = Ranges::new(function, context.globals);
    for (shape, induction) in ranges.loops.loops.iter().zip(&ranges.inductions) {
        let Some(induction) = induction.as_ref().filter(|each| each.exits.len() == 1) else {
            continue;
        };
        let body = || {
            shape
                .blocks
                .iter()
                .flat_map(|&at| &function.blocks[at].instructions)
        };
        let entry = &function.blocks[induction.entry];
        let is_overwritten = |(at, each): (usize, &Instruction)| {
            let Op::Fill {
                to: to @ Operand::Address(symbol, _),
                length: Operand::Int(length, _),
                ..
            } = each.op
            else {
                return false;
            };
            let mut later = entry.instructions[at + 1..].iter().chain(body());
            entry.exit == Exit::Jump(induction.header)
                && written(function, &shape.blocks, induction, to, &ranges) >= length
                && !later.any(|each| may_read(&each.op, symbol, &ranges, induction))
        };
        let fills = entry.instructions.iter().enumerate();
        let dead = Vec::from_iter(fills.filter(|&it| is_overwritten(it)).map(|it| it.0));
        for step in dead.into_iter().rev() {
            let instructions = &mut function.blocks[induction.entry].instructions;
            if let Op::Fill { to, length, .. } = instructions.remove(step).op {
                let size = length.as_int().unwrap_or(0) as u16;
                follow::doubt(function, (to, 0, size), |(at, position)| {
                    shape.blocks.contains(&at) || at == induction.entry.index() && position >= step
                });
            }
        }
    }
}

/// How many bytes from `start` on the loop is sure to write.
fn written(
    function: &Function,
    blocks: &[usize],
    induction: &Induction,
    start: Operand,
    ranges: &Ranges,
) -> u128 {
    let mut variables = induction.variables.iter();
    let pointer =
        variables.find(|each| each.start == start && (1..=LARGEST_STEP).contains(&each.step));
    let (Some(pointer), [test]) = (pointer, induction.tests.as_slice()) else {
        return 0;
    };
    let mut missing = vec![true; pointer.step as usize];
    let in_every_round = blocks
        .iter()
        .filter(|&&at| ranges.cfg.dominates(at, test.block.index()));
    for each in in_every_round.flat_map(|&at| &function.blocks[at].instructions) {
        if let Op::Store(access, value) = each.op
            && access.base == pointer.phi.into()
            && access.offset >= 0
        {
            let bytes = missing.iter_mut().skip(access.offset as usize);
            bytes
                .take(function.width(value).into())
                .for_each(|byte| *byte = false);
        }
    }
    let repeats = induction
        .repeats(test, ranges)
        .filter(|_| !missing.contains(&true));
    repeats.map_or(0, |(fewest, _)| (fewest + 1) * pointer.step as u128)
}

fn may_read(op: &Op, symbol: Symbol, ranges: &Ranges, induction: &Induction) -> bool {
    let is_elsewhere = |mut pointer: Operand| {
        if let Some(&Op::Binary(Binary::Add, base, _, facts)) = ranges.op(pointer)
            && facts.in_bounds
        {
            pointer = base;
        }
        let mut variables = induction.variables.iter();
        let walker = variables.find(|each| pointer == each.phi.into() && each.facts.in_bounds);
        matches!(walker.map_or(pointer, |each| each.start), Operand::Address(other, _) if other != symbol)
    };
    match *op {
        Op::Load(Access {
            base: from,
            volatile: false,
            ..
        })
        | Op::Copy { from, .. } => !is_elsewhere(from),
        Op::Store(access, _) => access.volatile,
        Op::Fill { .. } | Op::LifetimeStart(_) | Op::LifetimeEnd(_) => false,
        _ => !op.is_pure(),
    }
}
