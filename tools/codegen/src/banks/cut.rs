//! Cuts large functions into parts, which can lie in different banks and run under different maps.
//!
//! LLVM folds each function that has one caller into it, so much of a program may be its `main`.

use std::collections::{BTreeMap, BTreeSet};

use super::regions;
use crate::flow::Cfg;
use crate::ir::*;
use crate::opt::{self, size};
use crate::sort::Sort;

/// A block is divided once it has this many bytes and its source changes, and at the latest at the second figure.
const STRETCH: (f32, f32) = (24.0, 200.0);

pub fn large_functions(module: &mut Module) {
    for id in (0..module.functions.len()).map(FunctionId::at) {
        let function = &mut module.functions[id];
        if function.section.is_some() || !regions::is_too_large(function, &module.globals) {
            continue;
        }
        divide_blocks(function, &module.places);
        for number in 1.. {
            let Some(region) = regions::best(&module.functions[id], &module.globals) else {
                break;
            };
            extract(module, id, &region, &format!("part {number}"));
        }
        opt::clean(&mut module.functions[id]);
    }
}

/// Makes room for regions to start and end: the entry and each return are blocks by themselves.
fn divide_blocks(function: &mut Function, places: &[Place]) {
    let source = |each: &Instruction| Some(places[each.place?.index()].inlined_at);
    for at in (0..function.blocks.len()).map(BlockId::at) {
        let block = &function.blocks[at];
        let (mut cuts, mut bytes, mut last) = (Vec::from_iter((at.0 == 0).then_some(0)), 0.0, None);
        for (position, each) in block.instructions.iter().enumerate() {
            let is_new = source(each).is_some_and(|it| last.replace(it) != Some(it));
            let starts = matches!(each.op, Op::LifetimeStart(_));
            let ends = matches!(each.op, Op::LifetimeEnd(_));
            if !ends && (bytes > STRETCH.1 || bytes > STRETCH.0 && (is_new || starts)) {
                cuts.push(position);
                bytes = 0.0;
            }
            let width = each.results.first().map_or(0, |&it| function.widths[it]);
            bytes += size::of_op(function, &each.op, width);
            // Each table may have to be read under a map of its own.
            if let Op::Copy {
                from: Operand::Address(..),
                ..
            }
            | Op::Binary(_, Operand::Address(..), ..) = each.op
            {
                bytes += STRETCH.0;
            }
        }
        if matches!(block.exit, Exit::Return(_)) {
            cuts.push(block.instructions.len());
        }
        for position in cuts.into_iter().rev() {
            opt::split_block(function, at, position);
        }
    }
}

/// A region on its way out of a function. Values keep their numbers on both sides.
struct Extraction<'a> {
    parent: &'a mut Function,
    cfg: Cfg,
    /// The blocks, the way in first.
    region: &'a [usize],
    part: Function,
    arguments: Vec<Operand>,
    /// The block that will call the part.
    caller: Block,
}

/// Makes a region a function, whose call takes the place of its first block. Needs a clean-up after it.
pub fn extract(module: &mut Module, id: FunctionId, region: &[usize], name: &str) {
    let part_id = FunctionId::at(module.functions.len());
    let parent = &mut module.functions[id];
    let blocks = region.iter().map(|&at| &parent.blocks[at]);
    let place = blocks
        .flat_map(|it| &it.instructions)
        .find_map(|it| it.place);
    let mut extraction = Extraction {
        cfg: parent.cfg(),
        region,
        part: Function {
            name: format!("{}::{{{name}}}", parent.name),
            promised: parent.promised.clone(),
            place: parent.place,
            cold: parent.cold,
            trail: parent.trail.clone(),
            ..Function::default()
        },
        arguments: Vec::new(),
        caller: Block::new(Exit::Unreachable),
        parent,
    };
    extraction.share_locals(&mut module.globals, id, part_id);
    extraction.copy_blocks();
    let results = extraction.make_exits();
    let call = Op::Call(Callee::Direct(Symbol::Function(part_id)), Vec::new());
    extraction.caller.instructions.push(Instruction {
        results,
        op: call,
        place,
    });
    let mut part = extraction.finish(&module.globals, id);
    opt::clean(&mut part);
    module.functions.push(part);
}

pub fn marked(op: &Op) -> Option<GlobalId> {
    match *op {
        Op::LifetimeStart(id) | Op::LifetimeEnd(id) => Some(id),
        _ => None,
    }
}

impl Extraction<'_> {
    fn is_inside(&self, block: BlockId) -> bool {
        self.region.contains(&block.index())
    }

    fn blocks(&self, inside: bool) -> impl Iterator<Item = (usize, &Block)> {
        let reachable = self
            .cfg
            .order
            .iter()
            .map(|&at| (at, &self.parent.blocks[at]));
        reachable.filter(move |it| self.region.contains(&it.0) == inside)
    }

    fn pass(&mut self, argument: Operand) -> Value {
        let parameter = self.parent.new_value(self.parent.width(argument));
        self.part.params.push(parameter);
        self.arguments.push(argument);
        parameter
    }

    fn locals(&self, inside: bool, globals: &[Global], owner: FunctionId) -> BTreeSet<GlobalId> {
        let mut locals = BTreeSet::new();
        for (_, block) in self.blocks(inside) {
            locals.extend(block.instructions.iter().filter_map(|it| marked(&it.op)));
            locals.extend(block.operands().filter_map(|operand| match operand {
                Operand::Address(Symbol::Global(id), _) => Some(id),
                _ => None,
            }));
        }
        locals.retain(|id| globals[id.index()].storage == Storage::Frame(owner));
        locals
    }

    /// Whether a local's life starts in the region, and has ended wherever that is left.
    fn lives_inside(&self, local: GlobalId) -> bool {
        let last_mark = |at: usize| {
            let mut ops = self.parent.blocks[at].instructions.iter().map(|it| &it.op);
            ops.rfind(|op| marked(op) == Some(local))
        };
        let starts = |&at: &usize| {
            let mut all = self.parent.blocks[at].instructions.iter();
            all.any(|it| it.op == Op::LifetimeStart(local))
        };
        let is_started = |at: &usize| matches!(last_mark(*at), Some(Op::LifetimeStart(_)));
        let mut work = Vec::from_iter(self.region.iter().copied().filter(is_started));
        let mut seen = BTreeSet::new();
        while let Some(at) = work.pop() {
            for &next in &self.cfg.successors[at] {
                if !self.region.contains(&next) && !is_bare_end(&self.parent.blocks[next]) {
                    return false;
                }
                if seen.insert(next) && last_mark(next).is_none() {
                    work.push(next);
                }
            }
        }
        self.region.iter().any(starts)
    }

    /// The part gets the locals that live only in it, and a pointer to each other that it uses.
    fn share_locals(&mut self, globals: &mut [Global], parent: FunctionId, part: FunctionId) {
        let outside = self.locals(false, globals, parent);
        for local in self.locals(true, globals, parent) {
            if !outside.contains(&local) && self.lives_inside(local) {
                globals[local.index()].storage = Storage::Frame(part);
                continue;
            }
            let is_mark = |it: &Instruction| marked(&it.op) == Some(local);
            if self
                .blocks(true)
                .any(|it| it.1.instructions.iter().any(is_mark))
            {
                let blocks = self.parent.blocks.iter_mut();
                blocks.for_each(|block| block.instructions.retain(|it| !is_mark(it)));
            }
        }
    }

    /// Block 0 of the part is a new entry, and the region's follow in their order.
    fn copy_blocks(&mut self) {
        let mut start = Block::new(Exit::Jump(BlockId(1)));
        let mut blocks =
            Vec::from_iter(self.region.iter().map(|&at| self.parent.blocks[at].clone()));
        for phi in &mut blocks[0].phis {
            let outer = Vec::from_iter(phi.incoming.extract_if(.., |it| !self.is_inside(it.0)));
            let result = self.parent.new_value(self.parent.widths[phi.result]);
            self.caller.phis.push(Phi {
                result,
                incoming: outer,
            });
            phi.incoming.push((BlockId(u32::MAX), result.into()));
        }
        for block in &mut blocks {
            for (from, _) in block.phis.iter_mut().flat_map(|phi| &mut phi.incoming) {
                *from = self.moved(*from).unwrap_or(BlockId(0));
            }
        }
        start.exit_place = self.parent.place;
        self.part.blocks = [vec![start], blocks].concat();
    }

    fn moved(&self, block: BlockId) -> Option<BlockId> {
        let position = self.region.iter().position(|&at| at == block.index())?;
        Some(BlockId::at(position + 1))
    }

    /// Turns each way out into a return, and gives the values that the call defines: which way it
    /// was, the values that are used later, and those for the phis that it leads to.
    fn make_exits(&mut self) -> Vec<Value> {
        let caller = BlockId::at(self.region[0]);
        let mut targets = Vec::from_iter(self.blocks(true).flat_map(|it| it.1.exit.successors()));
        targets.retain(|&to| !self.is_inside(to) && !is_bare_end(&self.parent.blocks[to]));
        targets.order();
        targets.dedup();
        let homes = self
            .blocks(true)
            .flat_map(|(at, it)| it.results().map(move |value| (value, at)));
        let homes = BTreeMap::from_iter(homes);
        let mut later = BTreeSet::new();
        for (_, block) in self.blocks(false) {
            let incoming = block.phis.iter().flat_map(|phi| &phi.incoming);
            let incoming = incoming.filter(|it| !self.is_inside(it.0)).map(|it| it.1);
            let body = block.instructions.iter().flat_map(|it| it.op.operands());
            later.extend(
                incoming
                    .chain(body)
                    .chain(block.exit.operands())
                    .filter_map(Operand::as_value),
            );
        }
        later.extend(self.caller.operands().filter_map(Operand::as_value));
        later.retain(|value| homes.contains_key(value));

        for (position, &from) in self.region.iter().enumerate() {
            let mut exit = self.parent.blocks[from].exit.clone();
            let mut returns = BTreeMap::new();
            for target in exit.targets_mut() {
                let to = *target;
                *target = self.moved(to).unwrap_or_else(|| {
                    *returns.entry(to).or_insert_with(|| {
                        let mut block = self.parent.blocks[to].clone();
                        if let Some(way) = targets.iter().position(|&it| it == to) {
                            let given = self.given(from, way, &targets, &later, &homes);
                            block = Block::new(Exit::Return(given));
                            block.exit_place = self.parent.blocks[from].exit_place;
                        }
                        self.part.add_block(block)
                    })
                });
            }
            self.part.blocks[position + 1].exit = exit;
        }

        let way = self
            .parent
            .new_value(if targets.len() > 256 { 2 } else { 1 });
        let mut results =
            Vec::from_iter((targets.len() > 1).then_some(way).into_iter().chain(later));
        for &to in &targets {
            for at in 0..self.parent.blocks[to].phis.len() {
                let width = self.parent.widths[self.parent.blocks[to].phis[at].result];
                let result = self.parent.new_value(width);
                let incoming = &mut self.parent.blocks[to].phis[at].incoming;
                incoming.retain(|it| !self.region.contains(&it.0.index()));
                incoming.push((caller, result.into()));
                results.push(result);
            }
        }
        self.caller.exit = match targets.split_last() {
            None => Exit::Unreachable,
            Some((&only, [])) => Exit::Jump(only),
            Some((&default, others)) => Exit::Switch {
                value: way.into(),
                cases: (0..).zip(others.iter().copied()).collect(),
                default,
            },
        };
        self.part.results = results.iter().map(|&it| self.parent.widths[it]).collect();
        results
    }

    /// What the part returns when it leaves the block `from` for one of `targets`.
    fn given(
        &self,
        from: usize,
        way: usize,
        targets: &[BlockId],
        later: &BTreeSet<Value>,
        homes: &BTreeMap<Value, usize>,
    ) -> Vec<Operand> {
        let undefined = |value: Value| Operand::Undefined(self.parent.widths[value]);
        let which = Operand::Int(way as u128, if targets.len() > 256 { 2 } else { 1 });
        let mut given = Vec::from_iter((targets.len() > 1).then_some(which));
        given.extend(
            later
                .iter()
                .map(|&value| match self.cfg.dominates(homes[&value], from) {
                    true => value.into(),
                    false => undefined(value),
                }),
        );
        for (number, &to) in targets.iter().enumerate() {
            given.extend(
                self.parent.blocks[to]
                    .phis
                    .iter()
                    .map(|phi| match number == way {
                        true => phi.from(BlockId::at(from)),
                        false => undefined(phi.result),
                    }),
            );
        }
        given
    }

    /// Passes in what the part uses and does not define, and puts the call in the region's place.
    fn finish(mut self, globals: &[Global], owner: FunctionId) -> Function {
        let defined = BTreeSet::from_iter(self.part.blocks.iter().flat_map(Block::results));
        let mut blocks = std::mem::take(&mut self.part.blocks);
        let (mut passed, mut start) = (BTreeMap::new(), Vec::new());
        for operand in blocks.iter_mut().flat_map(Block::operands_mut) {
            let (whole, offset) = match *operand {
                Operand::Value(value) if !defined.contains(&value) => (*operand, 0),
                Operand::Address(symbol @ Symbol::Global(id), offset)
                    if globals[id.index()].storage == Storage::Frame(owner) =>
                {
                    (Operand::Address(symbol, 0), offset)
                }
                _ => continue,
            };
            let base = *passed
                .entry(whole)
                .or_insert_with(|| self.pass(whole).into());
            *operand = *passed.entry(*operand).or_insert_with(|| {
                let result = self.parent.new_value(2);
                let facts = Facts {
                    in_bounds: is_within(whole, offset, globals),
                    ..Facts::default()
                };
                start.push(Instruction {
                    results: vec![result],
                    op: Op::Binary(Binary::Add, base, Operand::Int(offset.into(), 2), facts),
                    place: None,
                });
                result.into()
            });
        }
        blocks[0].instructions = start;
        (self.part.blocks, self.part.widths) = (blocks, self.parent.widths.clone());
        if let Some(Op::Call(_, arguments)) =
            self.caller.instructions.last_mut().map(|it| &mut it.op)
        {
            *arguments = self.arguments;
        }
        for &at in self.region {
            self.parent.blocks[at] = Block::new(Exit::Unreachable);
        }
        self.parent.blocks[self.region[0]] = self.caller;
        self.part
    }
}

fn is_within(local: Operand, offset: u16, globals: &[Global]) -> bool {
    matches!(local, Operand::Address(Symbol::Global(id), _) if offset <= globals[id.index()].size)
}

/// A panic that each side can have a copy of.
fn is_bare_end(block: &Block) -> bool {
    let is_end = matches!(block.exit, Exit::Trap(_) | Exit::Unreachable);
    is_end && block.phis.is_empty() && block.instructions.is_empty()
}
