//! Makes the interrupt's handler keep every register, and save each only on the paths that use it.

use rustrad_z80::isa::{Instruction, Pair, Plain};

use super::frame::{prepend, wrap};
use super::{Block, Code, Exit, Function, Line, LiveRegisters, Weights, Z80};
use crate::bytes::Call;
use crate::flow::{Cover, cheapest_covers};
use crate::registers::{MAIN_PAIRS, PAIRS, RegSet};
use crate::sort::Sort;

/// Some registers, kept on the stack while the blocks of a cover run.
struct Saving {
    cover: Cover,
    save: Vec<Z80>,
    restore: Vec<Z80>,
}

/// `uses_shadow` says if a call uses the second registers.
pub fn save_registers(function: &mut Function, uses_shadow: impl Fn(&Call) -> bool) {
    let cfg = function.cfg();
    let live = LiveRegisters::new(function, &cfg);
    let mut savings = Vec::new();
    let mut plan = |need: Vec<bool>,
                    may_start: &dyn Fn(usize) -> bool,
                    weights: Weights,
                    save: &[_],
                    restore: &[_]| {
        let need: Vec<u16> = need.into_iter().map(u16::from).collect();
        let cost = |block: usize, _| match block {
            0 => weights.of(7.0, 2.0),
            // Leaving a cover may take a jump of its own.
            _ if may_start(block) => weights.at(function.blocks[block].frequency).of(9.0, 4.0),
            _ => f32::INFINITY,
        };
        let covers = cheapest_covers(&cfg, &need, cost);
        savings.extend(covers.into_iter().map(|cover| Saving {
            cover,
            save: save.to_vec(),
            restore: restore.to_vec(),
        }));
    };

    for pair in PAIRS {
        let halves = RegSet::pair(pair);
        if !function.clobbers().meets(halves) {
            continue;
        }
        let uses = |(index, block): (usize, &Block)| {
            let lines = block.lines.iter();
            let effects = lines.map(|line| line.code.effects(&function.calls));
            let mut effects = effects.chain([block.exit.effects()]);
            live.entry[index].meets(halves) || effects.any(|it| it.writes.meets(halves))
        };
        let need = function.blocks.iter().enumerate().map(uses).collect();
        let may_start = |block: usize| !live.entry[block].meets(halves);
        let (save, restore) = ([Instruction::Push(pair)], [Instruction::Pop(pair)]);
        plan(need, &may_start, function.weights, &save, &restore);
    }

    let calls_shadow = |block: &Block| {
        let mut codes = block.lines.iter().map(|line| line.code);
        codes
            .any(|code| matches!(code, Code::Call(it) if uses_shadow(&function.calls[it as usize])))
    };
    let need: Vec<bool> = function.blocks.iter().map(calls_shadow).collect();
    if need.contains(&true) {
        let swap = [Plain::Exx, Plain::ExAf].map(Instruction::Plain);
        let pairs = [Pair::Af, MAIN_PAIRS[0], MAIN_PAIRS[1], MAIN_PAIRS[2]];
        let (pushes, mut pops) = (pairs.map(Instruction::Push), pairs.map(Instruction::Pop));
        pops.reverse();
        let [save, restore] = [pushes, pops].map(|code| [&swap[..], &code, &swap].concat());
        // They take 36 NOPs of every interrupt, so even a program that is built for size spares those.
        let Weights { nop, byte } = function.weights;
        let nop = nop.max(byte);
        plan(need, &|_| true, Weights { nop, byte }, &save, &restore);
    }

    // Inner covers go first, so that where several end together the stack unwinds in order.
    savings.order_by_key(|saving| std::cmp::Reverse(cfg.position(saving.cover.first)));
    savings.iter().for_each(|saving| saving.insert(function));
    wrap(
        function,
        &[Instruction::Push(Pair::Af)],
        &[Instruction::Pop(Pair::Af)],
    );
}

impl Saving {
    fn insert(&self, function: &mut Function) {
        let (cover, restore) = (&self.cover, &self.restore);
        if cover.first == 0 {
            return wrap(function, &self.save, restore);
        }
        let cfg = function.cfg();
        prepend(&mut function.blocks[cover.first], &self.save);
        for index in cover.blocks(&cfg) {
            let exit_place = function.blocks[index].exit_place;
            let line = |&instruction: &Z80| Line {
                code: Code::Z80(instruction),
                place: exit_place,
            };
            let mut exit = function.blocks[index].exit.clone();
            let leaves = |&target: &usize| cover.is_left_for(&cfg, target);
            if matches!(exit, Exit::Return(_)) || matches!(exit, Exit::Jump(to) if leaves(&to)) {
                function.blocks[index]
                    .lines
                    .extend(restore.iter().map(line));
                continue;
            }
            for target in exit.targets_mut().into_iter().filter(|it| leaves(it)) {
                let block = &function.blocks[index];
                let edge = Block {
                    lines: restore.iter().map(line).collect(),
                    exit: Exit::Jump(*target),
                    frequency: block.frequency * block.share_to(*target),
                    ..*block
                };
                *target = function.blocks.len();
                function.blocks.push(edge);
            }
            function.blocks[index].exit = exit;
        }
    }
}
