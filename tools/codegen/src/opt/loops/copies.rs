//! Turns a loop that only copies bytes forwards into `ldir`, which overlaps in the same way.

use super::count::emit_repeats;
use super::induction::Induction;
use super::prepare;
use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::Editor;
use crate::opt::expand::memory::copy_forwards;
use crate::opt::range::Ranges;

pub fn run(function: &mut Function, context: &mut Context) {
    if !function
        .blocks
        .iter()
        .any(|block| accesses(block).is_some())
        || !prepare(function)
    {
        return;
    }
    let (ranges, uses) = (
        Ranges::new(function, context.globals),
        function.use_counts(),
    );
    let mut editor = Editor::new(function);
    for induction in ranges.inductions.iter().flatten() {
        replace(&mut editor, induction, &ranges, &uses);
    }
    editor.finish();
}

/// Where a block loads a byte and stores it, if that is all it does with memory.
fn accesses(block: &Block) -> Option<[Access; 2]> {
    let mut impure = block.instructions.iter().filter(|each| !each.op.is_pure());
    let (load, store, None) = (impure.next()?, impure.next()?, impure.next()) else {
        return None;
    };
    match (&load.op, &store.op) {
        (&Op::Load(from), &Op::Store(to, byte)) if byte == load.results[0].into() => {
            (!from.volatile && !to.volatile).then_some([from, to])
        }
        _ => None,
    }
}

fn replace(e: &mut Editor, induction: &Induction, ranges: &Ranges, uses: &[u32]) -> Option<()> {
    let (header, [test]) = (induction.header, induction.tests.as_slice()) else {
        return None;
    };
    let block = &e.function.blocks[header];
    let load = block
        .instructions
        .iter()
        .find(|each| matches!(each.op, Op::Load(_)))?;
    let all_uses: u32 = block.results().map(|value| uses[value.index()]).sum();
    let own_uses = block
        .operands()
        .filter(|&a| block.results().any(|value| a == value.into()))
        .count();
    if induction.latches != [header]
        || e.width(load.results[0].into()) != 1
        || all_uses != own_uses as u32
        || e.width(test.limit) > 2
    {
        return None;
    }
    let start = |access: Access| {
        let mut variables = induction.variables.iter();
        let variable = variables.find(|each| access.base == each.phi.into() && each.step == 1)?;
        Some((variable.start, access.offset as u16))
    };
    let [from, to] = accesses(block)?.map(start);
    let starts = [from?, to?];
    e.move_to(induction.entry);
    let repeats = emit_repeats(e, induction, test, ranges)?;
    let length = if induction.repeats(test, ranges)?.1 < mask(e.width(repeats)) {
        repeats
    } else {
        e.resize(repeats, 2)
    };
    let length = e.by(Binary::Add, length, 1u8);
    let length = e.resize(length, 2);
    let [from, to] = starts.map(|(start, offset)| e.by(Binary::Add, start, offset));
    copy_forwards(e, to, from, length);
    e.function.blocks[header] = Block::new(Exit::Jump(test.exit));
    Some(())
}
