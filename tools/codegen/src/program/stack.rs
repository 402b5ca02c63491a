//! Moves the locals of a re-entrant function to the stack.

use std::cmp::Reverse;

use super::CallGraph;
use super::lifetimes::Lifetimes;
use crate::Error;
use crate::ir::{
    Binary, Block, Facts, Function, Global, GlobalId, Instruction, Module, Op, Operand, PlaceId,
    Storage, Symbol,
};
use crate::sort::Sort;

/// `locals` is sorted.
pub fn move_to_stack(
    function: &mut Function,
    globals: &[Global],
    locals: &[GlobalId],
) -> Result<(), Error> {
    // The stack pointer may be odd, so an aligned local has room to be rounded up in.
    let globals: Vec<&Global> = locals.iter().map(|id| &globals[id.index()]).collect();
    let sizes: Vec<u32> = globals
        .iter()
        .map(|it| u32::from(it.size) + u32::from(it.align) - 1)
        .collect();
    let mut order: Vec<usize> = (0..locals.len()).collect();
    order.order_by_key(|&local| Reverse(sizes[local]));
    let offsets = Lifetimes::new(function, locals, |_| 0).place(&order, &sizes, |_, offset| offset);
    let end = offsets
        .iter()
        .zip(&sizes)
        .map(|(offset, size)| offset + size)
        .max();
    function.stack_frame = u16::try_from(end.unwrap_or(0)).map_err(|_| {
        Error::new(format!(
            "the locals of `{}` do not fit in 64 KB\nhelp: make them smaller",
            function.name
        ))
    })?;

    if let Some(trail) = &mut function.trail {
        let plain = (0..locals.len()).filter(|&at| globals[at].align == 1);
        trail
            .stack
            .extend(plain.map(|at| (locals[at], offsets[at] as u16)));
    }
    let mut rewriter = Rewriter {
        slots: offsets
            .iter()
            .zip(globals)
            .map(|(&offset, it)| (offset as u16, it.align))
            .collect(),
        locals,
        blocks: std::mem::take(&mut function.blocks),
        function,
    };
    rewriter.run();
    Ok(())
}

struct Rewriter<'f> {
    function: &'f mut Function,
    blocks: Vec<Block>,
    locals: &'f [GlobalId],
    /// The offset and alignment of each local.
    slots: Vec<(u16, u16)>,
}

impl Rewriter<'_> {
    /// An address is computed at each use: keeping it would cost a register.
    fn run(&mut self) {
        let mut blocks = std::mem::take(&mut self.blocks);
        for block in &mut blocks {
            for mut instruction in std::mem::take(&mut block.instructions) {
                for operand in instruction.op.operands_mut() {
                    self.rewrite(operand, instruction.place, &mut block.instructions);
                }
                block.instructions.push(instruction);
            }
            for operand in block.exit.operands_mut() {
                self.rewrite(operand, block.exit_place, &mut block.instructions);
            }
        }
        for at in 0..blocks.len() {
            let mut phis = std::mem::take(&mut blocks[at].phis);
            for (from, operand) in phis.iter_mut().flat_map(|phi| &mut phi.incoming) {
                let from = &mut blocks[*from];
                self.rewrite(operand, from.exit_place, &mut from.instructions);
            }
            blocks[at].phis = phis;
        }
        self.function.blocks = blocks;
    }

    fn rewrite(
        &mut self,
        operand: &mut Operand,
        place: Option<PlaceId>,
        code: &mut Vec<Instruction>,
    ) {
        let Operand::Address(Symbol::Global(id), distance) = *operand else {
            return;
        };
        let Ok(local) = self.locals.binary_search(&id) else {
            return;
        };
        let mut emit = |op| {
            let result = self.function.new_value(2);
            code.push(Instruction {
                results: vec![result],
                op,
                place,
            });
            Operand::Value(result)
        };
        let with = |op, left, right: u16| {
            Op::Binary(op, left, Operand::Int(right.into(), 2), Facts::default())
        };
        *operand = match self.slots[local] {
            (offset, 1) => emit(Op::StackAddress(offset.wrapping_add(distance))),
            (offset, align) => {
                let beyond = emit(Op::StackAddress(offset + (align - 1)));
                let start = emit(with(Binary::And, beyond, align.wrapping_neg()));
                match distance {
                    0 => start,
                    _ => emit(with(Binary::Add, start, distance)),
                }
            }
        };
    }
}

/// The optimiser gives a local's address to its callees if its function is never re-entered. The
/// calls through pointers may since have become harder to follow, so that it seems to be; such a
/// local becomes a static.
pub fn keep_lent_locals(module: &mut Module, graph: &CallGraph) {
    for &id in graph.components.iter().flatten() {
        for operand in module.functions[id].blocks.iter().flat_map(Block::operands) {
            if let Operand::Address(Symbol::Global(local), _) = operand
                && let Storage::Frame(owner) = module.globals[local].storage
                && owner != id
                && graph.info[owner].is_reentrant()
            {
                module.globals[local].storage = Storage::Variable;
            }
        }
    }
}
