//! Lets the things in a long list of references lie in different banks.
//!
//! `PAGES[n]` may be any page, so all would have to be in view. Here the code that uses the choice
//! becomes a function, which has a call for each stretch of the list, and so a map for each.

use std::collections::BTreeSet;

use rustrad_z80::isa::Reg;

use super::{Holds, cut};
use crate::flow::Cfg;
use crate::ir::*;
use crate::opt::{self, Duplicator, size, split_block};
use crate::sort::Sort;

/// A list is divided if it leads to more bytes than this, into stretches that lead to about so many.
const WIDE: u32 = 12_000;
const STRETCH: u32 = 4000;
/// The code that uses a choice runs under several maps, so it is resident. This is the most of it.
const MOST_CODE: f32 = 3000.0;
/// How often a choice may meet other values on its way, as that of a `match` meets its default.
const MOST_JOINS: usize = 4;

pub fn divide(module: &mut Module) {
    let mut at = 0;
    while let Some(function) = module.functions.get(at) {
        let (id, mut number) = (FunctionId::at(at), 0);
        let choices = choices(function, &module.globals);
        for (value, list) in &choices {
            divide_at(module, id, *value, list, &mut number);
        }
        if !choices.is_empty() {
            opt::clean(&mut module.functions[id]);
        }
        at += 1;
    }
}

struct List {
    id: GlobalId,
    /// The offset at which each stretch but the first starts.
    bounds: Vec<u16>,
}

impl List {
    fn new(id: GlobalId, globals: &[Global]) -> Option<Self> {
        let is_plain = |it: &Global| it.storage == Storage::Constant && it.section.is_none();
        let list = Some(&globals[id.index()]).filter(|it| is_plain(it) && it.size < 0x4000)?;
        let mut pointers = list.pointers.clone();
        pointers.order();
        let (mut seen, mut bounds, mut total, mut last) = (BTreeSet::from([id]), Vec::new(), 0, 0);
        for (offset, target, _) in pointers {
            let (before, mut work) = (total, vec![target]);
            while let Some(symbol) = work.pop() {
                if let Symbol::Global(id) = symbol
                    && is_plain(&globals[id.index()])
                    && seen.insert(id)
                {
                    total += u32::from(globals[id.index()].size);
                    work.extend(globals[id.index()].pointers.iter().map(|it| it.1));
                }
            }
            if total - last > STRETCH && before > last {
                bounds.push(offset);
                last = before;
            }
        }
        (total > WIDE && !bounds.is_empty()).then_some(Self { id, bounds })
    }
}

/// Each value that is the address of some item of a wide list: by an index, or by a walk.
fn choices(function: &Function, globals: &[Global]) -> Vec<(Value, List)> {
    let instructions = || function.blocks.iter().flat_map(|it| &it.instructions);
    let indexed = instructions().filter_map(|it| match it.op {
        Op::Binary(Binary::Add, Operand::Address(Symbol::Global(id), _), _, facts) => {
            facts.in_bounds.then_some((it.results[0], id))
        }
        _ => None,
    });
    let is_step = |from: Value, to: Operand| {
        let definition = instructions().find(|it| it.results.iter().any(|&it| to == it.into()));
        matches!(definition.map(|it| &it.op),
            Some(&Op::Binary(Binary::Add, base, Operand::Int(..), _)) if base == from.into())
    };
    let phis = function.blocks.iter().flat_map(|it| &it.phis);
    let walking = phis.filter_map(|phi| {
        let mut incoming = phi.incoming.iter().map(|it| it.1);
        let first = incoming
            .clone()
            .find(|it| matches!(it, Operand::Address(..)))?;
        let Operand::Address(Symbol::Global(id), _) = first else {
            return None;
        };
        incoming
            .all(|it| it == first || is_step(phi.result, it))
            .then_some((phi.result, id))
    });
    let all = indexed
        .chain(walking)
        .filter(|_| function.section.is_none());
    all.filter_map(|(value, id)| Some((value, List::new(id, globals)?)))
        .collect()
}

/// The values and locals that may hold a pointer which came of a choice.
struct Holders {
    values: BTreeSet<Value>,
    locals: BTreeSet<GlobalId>,
}

impl Holders {
    /// `None` if such a pointer is kept where it may outlive the function.
    fn of(choice: Value, function: &Function, globals: &[Global]) -> Option<Self> {
        let mut holders = Self {
            values: BTreeSet::from([choice]),
            locals: BTreeSet::new(),
        };
        loop {
            let before = holders.values.len() + holders.locals.len();
            for block in &function.blocks {
                for phi in &block.phis {
                    if phi.incoming.iter().any(|it| holders.has(it.1)) {
                        holders.values.insert(phi.result);
                    }
                }
                for each in &block.instructions {
                    holders.pass_on(each, globals)?;
                }
                if matches!(&block.exit, Exit::Return(all) if all.iter().any(|&it| holders.has(it)))
                {
                    return None;
                }
            }
            if holders.values.len() + holders.locals.len() == before {
                return Some(holders);
            }
        }
    }

    fn has(&self, operand: Operand) -> bool {
        match operand {
            Operand::Value(value) => self.values.contains(&value),
            Operand::Address(Symbol::Global(id), _) => self.locals.contains(&id),
            _ => false,
        }
    }

    fn pass_on(&mut self, each: &Instruction, globals: &[Global]) -> Option<()> {
        let local = |operand| match operand {
            Operand::Address(Symbol::Global(id), _) => {
                matches!(globals[id.index()].storage, Storage::Frame(_)).then_some(id)
            }
            _ => None,
        };
        let is_passed = match each.op {
            Op::Binary(Binary::Add, base, ..) => self.has(base),
            Op::Select(_, a, b) => self.has(a) || self.has(b),
            Op::Load(from) => from.holds == Holds::Pointer && self.has(from.base),
            Op::Store(to, value) if self.has(value) => {
                self.locals.insert(local(to.base)?);
                false
            }
            // What is copied elsewhere is most likely the bytes that the list leads to.
            Op::Copy {
                to, from, length, ..
            } if self.has(from) => {
                let is_small = length.as_int().is_some_and(|it| it <= 32);
                self.locals.extend(local(to).filter(|_| is_small));
                false
            }
            _ => false,
        };
        self.values
            .extend(each.results.iter().filter(|_| is_passed));
        Some(())
    }

    fn is_used_by(&self, each: &Instruction) -> bool {
        let is_memory = !each.op.is_pure();
        is_memory && each.op.operands().any(|it| self.has(it))
    }

    fn is_ended_by(&self, each: &Instruction) -> bool {
        matches!(each.op, Op::LifetimeEnd(id) if self.locals.contains(&id))
    }
}

/// The blocks that `from` leads to along `edges`, short of `stop`.
fn reached(from: Vec<usize>, edges: &[Vec<usize>], stop: usize) -> BTreeSet<usize> {
    let (mut seen, mut work) = (BTreeSet::new(), from);
    while let Some(at) = work.pop() {
        if at != stop && seen.insert(at) {
            work.extend(&edges[at]);
        }
    }
    seen
}

/// Gives up, with the function's meaning unchanged, if the choice is used too far and wide.
fn divide_at(
    module: &mut Module,
    id: FunctionId,
    choice: Value,
    list: &List,
    number: &mut u32,
) -> Option<()> {
    let function = &mut module.functions[id];
    let mut blocks = function.blocks.iter();
    let home = blocks.position(|it| it.results().any(|it| it == choice))?;
    let mut instructions = function.blocks[home].instructions.iter();
    let after = instructions.position(|it| it.results == [choice]);
    let entry = split_block(function, BlockId::at(home), after.map_or(0, |it| it + 1)).index();
    for _ in 0..=MOST_JOINS {
        let function = &mut module.functions[id];
        let holders = Holders::of(choice, function, &module.globals)?;
        let (cfg, mut region) = uses(function, &holders, home, entry)?;
        let code = region
            .iter()
            .map(|&at| size::of_block(function, &function.blocks[at]));
        let join = region.iter().copied().find(|&at| !cfg.dominates(entry, at));
        if code.sum::<f32>() > MOST_CODE || join.is_some_and(|it| cfg.dominates(it, home)) {
            return None;
        }
        let first = join.unwrap_or(entry);
        region.retain(|&at| cfg.dominates(first, at));
        start_locals_in(function, &region, &holders.locals);
        *number += 1;
        cut::extract(module, id, &region, &format!("choice {number}"));

        let function = &mut module.functions[id];
        let Some(join) = join else {
            dispatch(
                function,
                BlockId::at(home),
                BlockId::at(entry),
                choice,
                list,
            );
            return Some(());
        };
        let cfg = function.cfg();
        let sources = cfg.predecessors[join]
            .iter()
            .filter(|&&it| cfg.dominates(entry, it));
        let sources = Vec::from_iter(sources.map(|&it| BlockId::at(it)));
        let mut duplicator = Duplicator::default();
        duplicator.copy_blocks(function, &sources, &[BlockId::at(join)]);
        duplicator.finish(function);
    }
    None
}

/// The blocks from `entry` to the last uses, in order. Each is first cut after its own last use.
fn uses(
    function: &mut Function,
    holders: &Holders,
    home: usize,
    entry: usize,
) -> Option<(Cfg, Vec<usize>)> {
    let cfg = function.cfg();
    let later = reached(vec![entry], &cfg.successors, home);
    let mut users = Vec::new();
    for &at in &cfg.order {
        let is_later = later.contains(&at);
        let mut instructions = function.blocks[at].instructions.iter();
        if let Some(last) = instructions
            .rposition(|it| holders.is_used_by(it) || is_later && holders.is_ended_by(it))
        {
            users.push(is_later.then_some(at)?);
            split_block(function, BlockId::at(at), last + 1);
        }
    }
    let cfg = function.cfg();
    let later = reached(vec![entry], &cfg.successors, home);
    let earlier = reached(users, &cfg.predecessors, home);
    let region = cfg
        .order
        .iter()
        .filter(|it| later.contains(it) && earlier.contains(it));
    let region = Vec::from_iter(region.copied());
    let mut all = region
        .iter()
        .flat_map(|&at| &function.blocks[at].instructions);
    let is_tied = all.any(|it| matches!(&it.op, Op::Asm(asm) if asm.returns));
    (!region.is_empty() && !is_tied).then_some((cfg, region))
}

/// The locals that only a region names start their lives in it, so that its function can have them
/// for itself. One that is still alive where the region is left loses all its marks on extraction.
fn start_locals_in(function: &mut Function, region: &[usize], locals: &BTreeSet<GlobalId>) {
    for &local in locals {
        let names = |it| matches!(it, Operand::Address(Symbol::Global(id), _) if id == local);
        let outside = Vec::from_iter((0..function.blocks.len()).filter(|at| !region.contains(at)));
        let is_named = outside
            .iter()
            .any(|&at| function.blocks[at].operands().any(names));
        let mut all = outside
            .iter()
            .flat_map(|&at| &function.blocks[at].instructions);
        let start = all.find(|it| it.op == Op::LifetimeStart(local)).cloned();
        if let Some(start) = start.filter(|_| !is_named) {
            for at in outside {
                (function.blocks[at].instructions).retain(|it| cut::marked(&it.op) != Some(local));
            }
            function.blocks[region[0]].instructions.insert(0, start);
        }
    }
}

/// Gives each stretch its own copy of the block `caller`, which `home` jumps to.
fn dispatch(function: &mut Function, home: BlockId, caller: BlockId, choice: Value, list: &List) {
    let place = function.blocks[caller].instructions[0].place;
    let add = |function: &mut Function, block: BlockId, op: Op, width: u8| {
        let result = function.new_value(width);
        let results = vec![result];
        function.blocks[block]
            .instructions
            .push(Instruction { results, op, place });
        Operand::from(result)
    };
    let start = Operand::Address(Symbol::Global(list.id), 0);
    let offset = Op::Binary(Binary::Sub, choice.into(), start, Facts::default());
    let offset = add(function, home, offset, 2);
    let (mut incoming, mut work) = (Vec::new(), vec![(home, 0, list.bounds.len())]);
    while let Some((block, first, last)) = work.pop() {
        if first == last {
            let low = first.checked_sub(1).map_or(0, |it| list.bounds[it]);
            let high = list.bounds.get(last).map_or(0x4000, |it| it - 1);
            incoming.push((block, add(function, block, narrowing(choice, low, high), 2)));
            continue;
        }
        let middle = (first + last) / 2;
        let test = Op::Compare(
            Predicate::ULt,
            offset,
            Operand::Int(list.bounds[middle].into(), 2),
        );
        let [if_true, if_false] =
            [(); 2].map(|()| function.add_block(Block::new(Exit::Jump(caller))));
        function.blocks[block].exit = Exit::Branch {
            condition: add(function, block, test, 1),
            if_true,
            if_false,
            likelihood: None,
        };
        work.extend([(if_true, first, middle), (if_false, middle + 1, last)]);
    }
    let sources = Vec::from_iter(incoming.iter().map(|it| it.0));
    let result = function.new_value(2);
    let block = &mut function.blocks[caller];
    let arguments = block.instructions[0].op.operands_mut();
    arguments
        .filter(|it| **it == choice.into())
        .for_each(|it| *it = result.into());
    block.phis.push(Phi { result, incoming });
    let mut duplicator = Duplicator::default();
    for &source in &sources[1..] {
        duplicator.copy_blocks(function, &[source], &[caller]);
    }
    duplicator.finish(function);
}

/// No instruction, but word to the analysis that a pointer lies between two offsets of its object.
fn narrowing(pointer: Value, low: u16, high: u16) -> Op {
    Op::Asm(Box::new(Asm {
        text: AsmText {
            pieces: vec![AsmPiece::Text(format!(";banks inert {low}..={high}"))],
            file: None,
        },
        inputs: vec![(vec![Reg::L, Reg::H], pointer.into())],
        outputs: vec![vec![Reg::L, Reg::H]],
        input_types: vec![Holds::Pointer],
        output_types: vec![Holds::Pointer],
        ..Asm::default()
    }))
}
