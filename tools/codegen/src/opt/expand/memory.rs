//! Copies and fills: loads and stores for a few bytes, then block instructions, then routines.

use rustrad_z80::isa::Reg::{self, *};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::{Editor, rewrite};
use crate::opt::range::Ranges;

/// The most bytes that go through registers.
const SMALL: u128 = 4;
/// The most bytes that hot code stores, or copies with `ldi`, one by one.
const UNROLLED: u128 = 8;

const HL: [Reg; 2] = [L, H];
const DE: [Reg; 2] = [E, D];
const BC: [Reg; 2] = [C, B];

/// Turns copies and fills of a few bytes into loads and stores, which other passes see through.
pub fn small(function: &mut Function) -> bool {
    rewrite(function, |editor, each| {
        match editor.resolved(&each.op) {
            Op::Copy {
                length: Operand::Int(0, _),
                ..
            }
            | Op::Fill {
                length: Operand::Int(0, _),
                ..
            } => {}
            Op::Copy {
                to,
                from,
                length: Operand::Int(length @ ..=SMALL, _),
                ..
            } => {
                let bytes = editor.emit(Op::Load(Access::new(from, 0)), length as u8);
                editor.add(Op::Store(Access::new(to, 0), bytes), &[]);
            }
            Op::Fill {
                to,
                byte,
                length: Operand::Int(length @ ..=SMALL, _),
            } => {
                store_each(editor, to, byte, length as u8);
            }
            _ => return None,
        }
        Some(Vec::new())
    })
}

fn store_each(editor: &mut Editor, to: Operand, byte: Operand, length: u8) {
    let bytes = editor.emit(Op::Concat(vec![byte; length.into()]), length);
    editor.add(Op::Store(Access::new(to, 0), bytes), &[]);
}

/// Expands all the copies and fills that are left.
pub fn run(function: &mut Function, context: &Context) {
    small(function);
    let mut instructions = function.blocks.iter().flat_map(|block| &block.instructions);
    if !instructions.any(|each| matches!(each.op, Op::Copy { .. } | Op::Fill { .. })) {
        return;
    }
    let ranges = Ranges::new(function, context.globals);
    let hot = context.hot_blocks(function, &ranges.cfg, &ranges.loops);
    rewrite(function, |editor, each| {
        let is_hot = hot[editor.block];
        match each.op {
            Op::Copy {
                to,
                from,
                length,
                may_overlap: true,
            } => {
                editor.call("__memmove", &[to, from, length], &[]);
            }
            Op::Copy {
                to, from, length, ..
            } => match length.as_int() {
                Some(count @ ..=UNROLLED) if is_hot => {
                    let text = vec!["ldi"; count as usize].join("\n");
                    block_move(editor, &text, vec![(HL, from), (DE, to)]);
                }
                _ if ranges.at(length, editor.block).low > 0 => {
                    block_move(editor, "ldir", vec![(HL, from), (DE, to), (BC, length)]);
                }
                _ => drop(editor.call("__memcpy", &[to, from, length], &[])),
            },
            Op::Fill { to, byte, length } => match length.as_int() {
                Some(count @ ..=UNROLLED) if is_hot => store_each(editor, to, byte, count as u8),
                _ => drop(editor.call("__memset", &[to, byte, length], &[])),
            },
            _ => return None,
        }
        Some(Vec::new())
    });
}

fn block_move(editor: &mut Editor, text: &str, inputs: Vec<([Reg; 2], Operand)>) {
    let asm = Asm {
        text: AsmText {
            pieces: vec![AsmPiece::Text(text.into())],
            file: None,
        },
        inputs: (inputs
            .into_iter()
            .map(|(pair, input)| (pair.to_vec(), input)))
        .collect(),
        clobbers: [BC, DE, HL].concat(),
        ..Asm::default()
    };
    editor.add(Op::Asm(Box::new(asm)), &[]);
}
