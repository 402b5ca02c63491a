//! What some functions do on entry and undo on return.

use rustrad_z80::isa::{Instruction, Pair, Plain};

use super::{Code, Exit, Function, Imm, Line, Z80};
use crate::bytes::{Anchor, Constant};
use crate::registers::{MAIN_PAIRS, PAIRS, RegSet};

/// What an interrupt changes besides registers, and so must save.
pub struct Saved {
    pub shadow_registers: bool,
    pub shared_frames: u16,
    pub transfer: u16,
}

/// Takes `bytes` from the stack for the function's locals. No argument or result is in `iy`.
pub fn reserve_stack(function: &mut Function, bytes: u16) {
    let adjust = |bytes: u16| {
        vec![
            Instruction::LdPair(Pair::Iy, Imm::Number(bytes as i16)),
            Instruction::AddPair(Pair::Iy, Pair::Sp),
            Instruction::LdSp(Pair::Iy),
        ]
    };
    if bytes <= 6 {
        let words = usize::from(bytes.div_ceil(2));
        wrap(
            function,
            vec![Instruction::Push(Pair::Af); words],
            vec![Instruction::Pop(Pair::Iy); words],
        );
    } else {
        wrap(function, adjust(bytes.wrapping_neg()), adjust(bytes));
    }
}

/// Makes a function leave no trace, and returns the bytes that this pushes.
pub fn save_for_interrupt(function: &mut Function, saved: &Saved) -> u16 {
    let memory = [
        (Anchor::SharedFrames, saved.shared_frames),
        (Anchor::Transfer, saved.transfer),
    ];
    let words = memory
        .into_iter()
        .flat_map(|(anchor, size)| (0..size).step_by(2).map(move |offset| (anchor, offset)));
    let words: Vec<Imm> = words
        .map(|(anchor, offset)| {
            Imm::Word(function.values.word(Constant {
                anchor: Some(anchor),
                offset,
                page_aligned: false,
            }))
        })
        .collect();
    let clobbers = function.clobbers()
        | RegSet::A
        | if words.is_empty() {
            RegSet::EMPTY
        } else {
            RegSet::pair(Pair::Hl)
        };

    let mut steps: Vec<(Vec<Z80>, Vec<Z80>)> = Vec::new();
    let save = |pair| (vec![Instruction::Push(pair)], vec![Instruction::Pop(pair)]);
    steps.extend(
        [Pair::Af]
            .into_iter()
            .chain(PAIRS)
            .filter(|&pair| RegSet::pair(pair).meets(clobbers))
            .map(save),
    );
    if saved.shadow_registers {
        let swap = vec![
            Instruction::Plain(Plain::Exx),
            Instruction::Plain(Plain::ExAf),
        ];
        steps.push((swap.clone(), swap.clone()));
        steps.extend([Pair::Af].into_iter().chain(MAIN_PAIRS).map(save));
        steps.push((swap.clone(), swap));
    }
    for word in words {
        let (push, pop) = save(Pair::Hl);
        steps.push((
            [vec![Instruction::LoadPair(Pair::Hl, word)], push].concat(),
            [pop, vec![Instruction::StorePair(word, Pair::Hl)]].concat(),
        ));
    }
    let entry: Vec<Z80> = steps.iter().flat_map(|step| step.0.clone()).collect();
    let pushed = entry
        .iter()
        .map(|&instruction| Code::Z80(instruction).pushed())
        .sum::<i32>();
    wrap(
        function,
        entry,
        steps.into_iter().rev().flat_map(|step| step.1).collect(),
    );
    pushed as u16
}

/// Runs `entry` first, and `exit` at a return that all paths share.
fn wrap(function: &mut Function, entry: Vec<Z80>, exit: Vec<Z80>) {
    let lines = |code: Vec<Z80>, place| {
        code.into_iter().map(move |instruction| Line {
            code: Code::Z80(instruction),
            place,
        })
    };
    let first = &mut function.blocks[0];
    let place = first
        .lines
        .first()
        .map_or(first.exit_place, |line| line.place);
    first.lines.splice(0..0, lines(entry, place));

    let end = function.blocks.len();
    let mut results = RegSet::EMPTY;
    let mut last = None;
    for block in &mut function.blocks {
        if let Exit::Return(registers) = block.exit {
            results |= registers;
            block.exit = Exit::Jump(end);
            last = Some(block.exit_place);
        }
    }
    if let Some(exit_place) = last {
        let lines = lines(exit, exit_place).collect();
        function.blocks.push(super::Block {
            lines,
            exit: Exit::Return(results),
            exit_place,
            frequency: 1.0,
            taken_share: 0.0,
        });
    }
}
