//! Counts a word down as two bytes, in two loops, so that most rounds cost one `djnz`.

use super::induction::{Induction, Test};
use super::prepare;
use crate::flow::Loops;
use crate::ir::Binary::*;
use crate::ir::*;
use crate::opt::edit::{Editor, definitions};

pub fn run(function: &mut Function) {
    if !prepare(function) {
        return;
    }
    let (cfg, uses) = (function.cfg(), function.use_counts());
    let inductions = Induction::of_all(function, &cfg, &Loops::new(&cfg), &definitions(function));
    let mut editor = Editor::new(function);
    for induction in inductions.iter().flatten() {
        let is_long_count =
            |test: &&Test| test.is_plain_count(induction, &uses) && editor.width(test.limit) == 2;
        if let Some(test) = induction.tests.iter().find(is_long_count) {
            split(&mut editor, induction, test);
        }
    }
    editor.finish();
}

fn split(e: &mut Editor, induction: &Induction, test: &Test) {
    let (entry, header, latch, count) = (
        induction.entry,
        induction.header,
        test.block,
        test.variable.start,
    );
    // The low byte runs out first, and 0 stands for 256 in both.
    e.move_to(entry);
    let rounded = e.by(Add, count, 255u8);
    let starts = [e.byte(count, 0), e.byte(rounded, 1)];
    let outer = e.function.add_block(Block::new(Exit::Jump(header)));
    let outer_latch = e.function.add_block(Block::new(Exit::Unreachable));
    e.function.blocks[outer_latch].exit_place = e.function.blocks[latch].exit_place;
    e.function.blocks[entry].exit = Exit::Jump(outer);
    e.function.blocks[test.exit].rename_predecessor(latch, outer_latch);

    let count = count.as_int().filter(|&count| count > 0);
    let outer_rounds = count.map_or(1.1, |count| count.div_ceil(256) as f32);
    let inner_rounds = count.map_or(20.0, |count| count as f32 / outer_rounds);
    let low = count_down(
        e,
        [outer, header, latch, outer_latch],
        starts[0],
        inner_rounds,
    );
    for index in 0..e.function.blocks[header].phis.len() {
        let phi = &e.function.blocks[header].phis[index];
        let (first, later) = match phi.result == low {
            true => (starts[0], Operand::Int(0, 1)),
            false => (phi.from(entry), phi.from(latch)),
        };
        let result = e.function.new_value(e.width(first));
        let incoming = vec![(entry, first), (outer_latch, later)];
        e.function.blocks[outer].phis.push(Phi { result, incoming });
        let entries = e.function.blocks[header].phis[index].incoming.iter_mut();
        (entries.filter(|entry| entry.0 != latch))
            .for_each(|entry| *entry = (outer, result.into()));
    }
    count_down(
        e,
        [entry, outer, outer_latch, test.exit],
        starts[1],
        outer_rounds,
    );
}

/// Makes the latch go back to the header until a new byte reaches zero. Returns its phi.
fn count_down(
    e: &mut Editor,
    [entry, header, latch, exit]: [BlockId; 4],
    start: Operand,
    rounds: f32,
) -> Value {
    let result = e.function.new_value(1);
    e.move_to(latch);
    let left = e.by(Sub, result.into(), 1u8);
    let incoming = vec![(entry, start), (latch, left)];
    e.function.blocks[header]
        .phis
        .push(Phi { result, incoming });
    e.function.blocks[latch].exit = Exit::Branch {
        condition: e.test(Predicate::Ne, left, 0),
        if_true: header,
        if_false: exit,
        likelihood: Some(1.0 - 1.0 / rounds),
    };
    result
}
