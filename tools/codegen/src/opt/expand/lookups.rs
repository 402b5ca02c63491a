//! Neighbouring arms of a switch that only yield constants become one look into a table.

use super::switches::{FEWEST_FOR_TABLE, Run};
use crate::ir::*;
use crate::opt::edit::Editor;
use crate::sort::Sort;

const MOST_ENTRIES: u128 = 128;
/// The bytes of a comparison and its jump, and of the code that reads a byte from a table.
const COMPARING: i32 = 4;
const READING: i32 = 8;

/// The block where an arm ends, and what it gives that block's phis.
type Yield = (BlockId, Vec<Operand>);

/// Puts one run that leads to a table in the place of those that it saves most on, if any.
pub fn replace(e: &mut Editor, globals: &mut Vec<Global>, value: Operand, runs: &mut Vec<Run>) {
    let yields: Vec<_> = runs.iter().map(|run| yielded(e, run.target)).collect();
    // What is left must not need a jump table, which would serve for these arms too.
    let kept = FEWEST_FOR_TABLE - 2;
    let parts = (0..=kept.min(runs.len())).flat_map(|start| {
        let ends = runs.len().saturating_sub(kept - start).max(start + 3)..=runs.len();
        ends.map(move |end| start..end)
    });
    let saving = |part: std::ops::Range<usize>| {
        Some((saving(e, &runs[part.clone()], &yields[part.clone()])?, part))
    };
    let best = parts.filter_map(saving).max_by_key(|it| it.0);
    let Some((_, part)) = best.filter(|it| it.0 > 0 && e.width(value) <= 2) else {
        return;
    };
    let (low, high) = (runs[part.start].low, runs[part.end - 1].high);
    let (join, switch) = (yields[part.start].0, e.block);
    let target = e.function.add_block(Block::new(Exit::Jump(join)));
    e.function.blocks[target].exit_place = e.place;
    e.move_to(target);
    for column in 0..e.function.blocks[join].phis.len() {
        let mut entries = Vec::new();
        for (run, (_, given)) in runs[part.clone()].iter().zip(&yields[part.clone()]) {
            entries.resize((run.high - low + 1) as usize, given[column]);
        }
        let found = match entries.iter().all(|&entry| entry == entries[0]) {
            true => entries[0],
            false => look_up(e, globals, &entries, value, low),
        };
        e.function.blocks[join].phis[column]
            .incoming
            .push((target, found));
    }
    e.move_to(switch);
    runs.splice(part, [Run { low, high, target }]);
}

fn yielded(e: &Editor, arm: BlockId) -> Yield {
    let block = &e.function.blocks[arm];
    let (from, join) = match block.exit {
        Exit::Jump(join) if block.phis.is_empty() && block.instructions.is_empty() => (arm, join),
        _ => (e.block, arm),
    };
    let phis = e.function.blocks[join].phis.iter();
    (join, phis.map(|phi| phi.from(from)).collect())
}

/// The bytes that a table saves on these runs, if it can stand for them.
fn saving(e: &Editor, runs: &[Run], yields: &[Yield]) -> Option<i32> {
    let entries =
        Some(runs[runs.len() - 1].high - runs[0].low).filter(|&it| it < MOST_ENTRIES)? + 1;
    let (join, first) = &yields[0];
    yields.iter().all(|it| it.0 == *join).then_some(())?;
    let mut arms: Vec<_> = runs.iter().map(|run| run.target).collect();
    arms.order();
    arms.dedup();
    let mut saving = COMPARING * (runs.len() as i32 - 1) + 2 * arms.len() as i32;
    for (column, &operand) in first.iter().enumerate() {
        if yields.iter().any(|it| it.1[column] != operand) {
            let is_number = |it: &Yield| matches!(it.1[column], Operand::Int(_, 1 | 2));
            let width = yields
                .iter()
                .all(is_number)
                .then(|| i32::from(e.width(operand)))?;
            saving +=
                (1 + width) * arms.len() as i32 - width * entries as i32 - READING - 4 * width;
        }
    }
    Some(saving)
}

fn look_up(
    e: &mut Editor,
    globals: &mut Vec<Global>,
    entries: &[Operand],
    value: Operand,
    first: u128,
) -> Operand {
    let width = e.width(entries[0]);
    let bytes = |entry: &Operand| {
        entry
            .as_int()
            .unwrap_or(0)
            .to_le_bytes()
            .into_iter()
            .take(width.into())
    };
    let bytes: Vec<_> = entries.iter().flat_map(bytes).collect();
    let table = GlobalId::at(globals.len());
    globals.push(Global {
        name: format!("{}::{{match#{}}}", e.function.name, table.0),
        size: bytes.len() as u16,
        align: 1,
        storage: Storage::Constant,
        bytes,
        pointers: Vec::new(),
        section: None,
        page: None,
    });
    let index = e.by(Binary::Sub, value, first);
    let index = e.resize(index, 2);
    let offset = e.by(Binary::Mul, index, width);
    let facts = Facts {
        in_bounds: true,
        ..Facts::default()
    };
    let start = Operand::Address(Symbol::Global(table), 0);
    let entry = e.binary_with(Binary::Add, start, offset, facts);
    e.emit(Op::Load(Access::new(entry, 0)), width)
}
