//! Finds how far the locals in memory can be believed at each instruction.
//!
//! LLVM and `opt` leave out or put off a store that nothing reads in time, and keep no record of it.
//! So a byte is taken to be up to date only while it may yet be read.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::{Memory, Span, places_of};
use crate::ir::*;
use crate::program::CallGraph;

type Locals = BTreeSet<GlobalId>;

/// What one instruction does to the locals.
#[derive(Default)]
struct Effect {
    reads: Vec<Span>,
    overwrites: Vec<Span>,
    /// These include what it overwrites.
    writes: Vec<Span>,
    /// What a call reads only after it has written it.
    initialises: Vec<Span>,
}

struct Survey<'a> {
    module: &'a Module,
    function: &'a Function,
    /// Each local, and where its bytes start among those of all.
    starts: Vec<(GlobalId, usize)>,
    size: usize,
    /// The locals that each value may point into.
    roots: Vec<Locals>,
    unkept: &'a [Span],
}

/// Fills in the [`Memory`] of each moment. Copies and fills must not have been expanded yet.
pub fn survey_locals(module: &mut Module, graph: &CallGraph) {
    if module.catalogue.is_none() {
        return;
    }
    let trails = module.functions.iter().flat_map(|it| &it.trail);
    let unkept = Vec::from_iter(trails.flat_map(|it| &it.unkept).cloned());
    // A local's address may have become a constant in the functions that it is lent to.
    let mut named = vec![Locals::new(); module.functions.len()];
    for &id in graph.components.iter().flatten() {
        let blocks = &module.functions[id].blocks;
        let lent = |it: &Instruction| {
            let callees = graph.targets(module, id, it).into_iter();
            Locals::from_iter(callees.flat_map(|callee| &named[callee]).copied())
        };
        let mut all = Locals::from_iter(
            blocks
                .iter()
                .flat_map(Block::operands)
                .filter_map(global_of),
        );
        all.retain(|&it| matches!(module.globals[it].storage, Storage::Frame(_)));
        all.extend(blocks.iter().flat_map(|it| &it.instructions).flat_map(lent));
        let is_own = |it: &GlobalId| module.globals[*it].storage == Storage::Frame(id);
        let (own, foreign): (Locals, Locals) = all.into_iter().partition(is_own);
        let states = Survey::new(module, &module.functions[id], &own, &unkept).states(&lent);
        named[id] = foreign;
        let function = &mut module.functions[id];
        let Some(trail) = &mut function.trail else {
            continue;
        };
        for (place, memory) in function.blocks.iter_mut().flat_map(places_of).zip(states) {
            if let Some(moment) = trail.renew(place) {
                moment.memory = Some(memory);
            }
        }
    }
}

fn global_of(operand: Operand) -> Option<GlobalId> {
    match operand {
        Operand::Address(Symbol::Global(id), _) => Some(id),
        _ => None,
    }
}

impl<'a> Survey<'a> {
    fn new(module: &'a Module, function: &'a Function, own: &Locals, unkept: &'a [Span]) -> Self {
        let mut survey = Self {
            module,
            function,
            starts: Vec::new(),
            size: 0,
            roots: vec![Locals::new(); function.widths.len()],
            unkept,
        };
        for &local in own {
            survey.starts.push((local, survey.size));
            survey.size += usize::from(module.globals[local].size);
        }
        while survey.spread_roots() {}
        survey
    }

    /// The locals whose address an instruction puts in memory, where anything may then find it.
    fn captures(&self, each: &Instruction) -> Locals {
        match each.op {
            Op::Store(_, value) => self.roots_of([value]),
            Op::Asm(_) => self.roots_of(each.op.operands()),
            _ => Locals::new(),
        }
    }

    /// Those of each block's instructions.
    fn effects(&self, lent: &dyn Fn(&Instruction) -> Locals) -> Vec<Vec<Effect>> {
        let (cfg, blocks) = (self.function.cfg(), &self.function.blocks);
        let (mut starts, mut changed) = (vec![Locals::new(); blocks.len()], true);
        while std::mem::take(&mut changed) {
            for &at in &cfg.order {
                let mut end = starts[at].clone();
                end.extend(
                    blocks[at]
                        .instructions
                        .iter()
                        .flat_map(|it| self.captures(it)),
                );
                for &next in &cfg.successors[at] {
                    end.iter()
                        .for_each(|&it| changed |= starts[next].insert(it));
                }
            }
        }
        let of_block = |(block, mut captured): (&Block, Locals)| {
            Vec::from_iter(block.instructions.iter().map(|each| {
                captured.extend(self.captures(each));
                self.effect(each, &captured, lent)
            }))
        };
        blocks.iter().zip(starts).map(of_block).collect()
    }

    fn spread_roots(&mut self) -> bool {
        let mut changed = false;
        for block in &self.function.blocks {
            let phis = block.phis.iter();
            let phis =
                phis.map(|it| (it.result, Vec::from_iter(it.incoming.iter().map(|it| it.1))));
            let passes_on = |it: &&Instruction| !matches!(it.op, Op::Load(_) | Op::Compare(..));
            let others = block.instructions.iter().filter(passes_on).flat_map(|it| {
                (it.results.iter()).map(|&result| (result, it.op.operands().collect()))
            });
            for (result, operands) in phis.chain(others) {
                for root in self.roots_of(operands) {
                    changed |= self.roots[result].insert(root);
                }
            }
        }
        changed
    }

    fn start(&self, local: GlobalId) -> Option<usize> {
        let at = self.starts.binary_search_by_key(&local, |it| it.0).ok()?;
        Some(self.starts[at].1)
    }

    fn roots_of(&self, operands: impl IntoIterator<Item = Operand>) -> Locals {
        let mut roots = Locals::new();
        for operand in operands {
            roots.extend(global_of(operand).filter(|&it| self.start(it).is_some()));
            roots.extend(
                operand
                    .as_value()
                    .into_iter()
                    .flat_map(|it| &self.roots[it]),
            );
        }
        roots
    }

    fn wholes(&self, locals: impl IntoIterator<Item = GlobalId>) -> Vec<Span> {
        let own = locals.into_iter().filter(|&it| self.start(it).is_some());
        own.map(|it| (it, 0..self.module.globals[it].size))
            .collect()
    }

    /// What an access may reach, and whether it is sure to reach all of that.
    fn reach(
        &self,
        captured: &Locals,
        base: Operand,
        offset: i16,
        length: Option<u128>,
    ) -> (Vec<Span>, bool) {
        if let (Operand::Address(Symbol::Global(local), distance), Some(length)) = (base, length)
            && self.start(local).is_some()
        {
            let size = self.module.globals[local].size;
            let start = distance.wrapping_add_signed(offset).min(size);
            let end = start.saturating_add(length as u16).min(size);
            return (vec![(local, start..end)], true);
        }
        let mut roots = self.roots_of([base]);
        if roots.is_empty() && base.as_value().is_some() {
            roots = captured.clone();
        }
        (self.wholes(roots), false)
    }

    fn effect(
        &self,
        each: &Instruction,
        captured: &Locals,
        lent: &dyn Fn(&Instruction) -> Locals,
    ) -> Effect {
        let (mut effect, width) = (Effect::default(), |it| Some(self.function.width(it).into()));
        let (writes, is_sure) = match each.op {
            Op::Load(at) => {
                effect.reads = self
                    .reach(captured, at.base, at.offset, width(each.results[0].into()))
                    .0;
                return effect;
            }
            Op::Store(at, value) => self.reach(captured, at.base, at.offset, width(value)),
            Op::Fill { to, length, .. } => self.reach(captured, to, 0, length.as_int()),
            Op::Copy {
                to, from, length, ..
            } => {
                effect.reads = self.reach(captured, from, 0, length.as_int()).0;
                self.reach(captured, to, 0, length.as_int())
            }
            Op::LifetimeStart(local) | Op::LifetimeEnd(local) => (self.wholes([local]), true),
            Op::Call(..) | Op::Asm(_) => {
                let given = self.roots_of(each.op.operands());
                effect.reads = self.wholes(&(&given | captured) | &lent(each));
                let writes = effect.reads.clone();
                if let Some(trail) = &self.function.trail
                    && let Some(moment) = trail.moment(each.place)
                {
                    let point = &trail.points[moment.point];
                    if point.is_blind {
                        effect.reads = self.wholes(&given | &lent(each));
                    }
                    effect.reads.retain(|it| !point.unread.contains(&it.0));
                    effect.initialises.clone_from(&point.initialised);
                }
                (writes, false)
            }
            _ => return effect,
        };
        effect.overwrites = if is_sure { writes.clone() } else { Vec::new() };
        Effect { writes, ..effect }
    }

    fn mark(&self, live: &mut [bool], spans: &[Span], is_live: bool) {
        for (local, Range { start, end }) in spans {
            if let Some(first) = self.start(*local) {
                let size = self.module.globals[*local].size;
                let [start, end] = [start, end].map(|&it| first + usize::from(it.min(size)));
                live[start..end].fill(is_live);
            }
        }
    }

    /// From after an instruction to its start.
    fn step_back(&self, live: &mut [bool], effect: &Effect) {
        self.mark(live, &effect.overwrites, false);
        self.mark(live, &effect.reads, true);
        self.mark(live, &effect.initialises, false);
    }

    /// For each instruction and exit, in order, the state before it.
    fn states(&self, lent: &dyn Fn(&Instruction) -> Locals) -> Vec<Arc<Memory>> {
        let blocks = &self.function.blocks;
        let effects = self.effects(lent);
        let (live_at_ends, alive_at_starts) = (self.live_at_ends(&effects), self.alive_at_starts());
        let mut states: Vec<Arc<Memory>> = Vec::new();
        for (at, (mut live, first)) in live_at_ends.into_iter().zip(alive_at_starts).enumerate() {
            let mut alive = vec![first];
            for each in &blocks[at].instructions {
                alive.push(after(alive[alive.len() - 1].clone(), &each.op));
            }
            let start = states.len();
            states.push(Arc::new(self.memory(&live, &alive[alive.len() - 1])));
            for (effect, alive) in effects[at].iter().zip(&alive).rev() {
                self.step_back(&mut live, effect);
                let is_idle = effect.reads.is_empty() && effect.writes.is_empty();
                let memory = match is_idle {
                    true => states[states.len() - 1].clone(),
                    false => Arc::new(self.memory(&live, alive)),
                };
                states.push(memory);
            }
            states[start..].reverse();
        }
        states
    }

    fn live_at_ends(&self, effects: &[Vec<Effect>]) -> Vec<Vec<bool>> {
        let (cfg, blocks) = (self.function.cfg(), &self.function.blocks);
        let mut ends = vec![vec![false; self.size]; blocks.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &at in cfg.order.iter().rev() {
                let mut live = ends[at].clone();
                (effects[at].iter().rev()).for_each(|it| self.step_back(&mut live, it));
                for &from in &cfg.predecessors[at] {
                    for (old, &new) in ends[from].iter_mut().zip(&live) {
                        changed |= new && !*old;
                        *old |= new;
                    }
                }
            }
        }
        // A failed check finds all as it was when the check was made.
        let line = |at: usize| {
            let place = &self.module.places[blocks[at].exit_place?];
            Some((place.line, place.inlined_at))
        };
        for &at in cfg
            .order
            .iter()
            .filter(|&&at| matches!(blocks[at].exit, Exit::Trap(_)))
        {
            if let [from] = cfg.predecessors[at][..]
                && line(from) == line(at)
            {
                ends[at] = ends[from].clone();
            }
        }
        ends
    }

    /// The locals that are alive on every path to each block.
    fn alive_at_starts(&self) -> Vec<Locals> {
        let (cfg, blocks) = (self.function.cfg(), &self.function.blocks);
        let mut starts = vec![Locals::from_iter(self.starts.iter().map(|it| it.0)); blocks.len()];
        for each in blocks.iter().flat_map(|it| &it.instructions) {
            if let Op::LifetimeStart(local) = each.op {
                starts[0].remove(&local);
            }
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &at in &cfg.order {
                let ops = blocks[at].instructions.iter().map(|it| &it.op);
                let end = ops.fold(starts[at].clone(), after);
                for &next in &cfg.successors[at] {
                    changed |= !starts[next].is_subset(&end);
                    starts[next].retain(|it| end.contains(it));
                }
            }
        }
        starts
    }

    fn memory(&self, live: &[bool], alive: &Locals) -> Memory {
        let (mut memory, mut live) = (Memory::default(), live.to_vec());
        self.mark(&mut live, self.unkept, false);
        for &(local, first) in self.starts.iter().filter(|it| alive.contains(&it.0)) {
            memory.alive.push(local);
            let bytes = &live[first..][..self.module.globals[local].size.into()];
            let mut start = 0;
            for run in bytes.chunk_by(|a, b| a == b) {
                let end = start + run.len() as u16;
                memory
                    .stale
                    .extend((!run[0]).then_some((local, start..end)));
                start = end;
            }
        }
        memory
    }
}

fn after(mut alive: Locals, op: &Op) -> Locals {
    match *op {
        Op::LifetimeStart(local) => _ = alive.insert(local),
        Op::LifetimeEnd(local) => _ = alive.remove(&local),
        _ => {}
    }
    alive
}
