//! Makes block copies again of large values that LLVM has taken apart.
//!
//! LLVM stores such a value one element at a time. If it is on its way to a `write_volatile`, each
//! element even gets a local of its own, a shard.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::bulk::{FEW, copy};
use crate::ir::{self, Access, Binary, GlobalId, Instruction, Op, Operand, Storage, Symbol};
use crate::llvm::Result;

/// A home, and an offset in it.
type Spot = (GlobalId, u16);

/// A store of one element.
struct Move {
    from: Spot,
    /// A base and an offset.
    to: (Operand, u16),
    length: u16,
    volatile: bool,
}

impl Move {
    fn leads_to(&self, next: &Self) -> bool {
        let after = |offset: u16| offset.wrapping_add(self.length);
        next.from == (self.from.0, after(self.from.1))
            && next.to == (self.to.0, after(self.to.1))
            && next.volatile == self.volatile
    }
}

fn address((home, offset): Spot) -> Operand {
    Operand::Address(Symbol::Global(home), offset)
}

fn global_at(operand: Operand) -> Option<GlobalId> {
    match operand {
        Operand::Address(Symbol::Global(id), _) => Some(id),
        _ => None,
    }
}

impl Builder<'_, '_, '_> {
    /// Turns the stores of a large value's elements into copies, and drops the homes that are only
    /// passed through.
    pub fn rejoin(&mut self) -> Result<()> {
        if self.bulk.homes.is_empty() {
            return Ok(());
        }
        // These homes do not change while an element is alive, as the one write of each dominates it.
        let (mut elements, mut sums) = (FxHashMap::default(), FxHashMap::default());
        for instruction in self.function.blocks.iter().flat_map(|it| &it.instructions) {
            let result = || Operand::Value(instruction.results[0]);
            match instruction.op {
                Op::Load(from) => elements.extend(self.spot_of(from).map(|spot| (result(), spot))),
                Op::Binary(Binary::Add, base, Operand::Int(offset, 2), _) => {
                    sums.insert(result(), (base, offset as u16));
                }
                _ => {}
            }
        }
        self.gather_shards(&elements)?;
        let mut blocks = std::mem::take(&mut self.function.blocks);
        for block in &mut blocks {
            self.join_stores(block, &elements, &sums);
        }
        self.function.blocks = blocks;
        self.drop_needless_homes();
        Ok(())
    }

    fn spot_of(&self, access: Access) -> Option<Spot> {
        let (home, offset) = self.bulk.home_of(access.base)?;
        Some((home, offset.wrapping_add_signed(access.offset)))
    }

    /// The locals of which more is done than to load and store at their start.
    fn exposed_locals(&self) -> FxHashSet<GlobalId> {
        let mut excess: FxHashMap<GlobalId, i32> = FxHashMap::default();
        for block in &self.function.blocks {
            for id in block.operands().filter_map(global_at) {
                *excess.entry(id).or_default() += 1;
            }
            for instruction in &block.instructions {
                if let Op::Load(access) | Op::Store(access, _) = instruction.op
                    && let (Operand::Address(Symbol::Global(id), 0), 0) =
                        (access.base, access.offset)
                {
                    *excess.entry(id).or_default() -= 1;
                }
            }
        }
        let exposed = excess.into_iter().filter(|it| it.1 != 0);
        exposed.map(|it| it.0).collect()
    }

    /// Puts the shards of each value side by side, in a new home.
    fn gather_shards(&mut self, elements: &FxHashMap<Operand, Spot>) -> Result<()> {
        let mut settled = self.exposed_locals();
        let mut copies: FxHashMap<Spot, u32> = FxHashMap::default();
        // For each copy of a value, its shards and where each starts and ends.
        let mut sets: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for instruction in self.function.blocks.iter().flat_map(|it| &it.instructions) {
            if let Op::Store(to, value) = instruction.op
                && let (Some(shard), Some(&spot)) = (global_at(to.base), elements.get(&value))
                && let global = &self.lowering.module.globals[shard]
                && global.storage == Storage::Frame(self.id)
                && global.size == u16::from(self.width(value))
                && settled.insert(shard)
            {
                let copy = copies.entry(spot).or_default();
                let set = sets.entry((spot.0, *copy)).or_default();
                set.push((shard, spot.1, spot.1 + global.size));
                *copy += 1;
            }
        }
        let mut places = FxHashMap::default();
        for shards in sets.into_values().filter(|it| it.len() > FEW as usize) {
            let start = shards.iter().map(|it| it.1).fold(u16::MAX, u16::min);
            let end = shards.iter().map(|it| it.2).fold(0, u16::max);
            let home = self.new_home((end - start).into())?;
            let home = global_at(home).expect("a home is a local");
            let place = |(shard, offset, _)| (shard, address((home, offset - start)));
            places.extend(shards.into_iter().map(place));
        }
        for block in &mut self.function.blocks {
            block.instructions.retain_mut(|it| match &mut it.op {
                Op::LifetimeStart(id) | Op::LifetimeEnd(id) => !places.contains_key(id),
                Op::Load(access) | Op::Store(access, _) => {
                    if let Some(&place) = global_at(access.base).and_then(|id| places.get(&id)) {
                        *access = Access::new(place, 0);
                    }
                    true
                }
                _ => true,
            });
        }
        Ok(())
    }

    /// `elements` has where each value was loaded from a home, and `sums` each pointer's base and offset.
    fn join_stores(
        &mut self,
        block: &mut ir::Block,
        elements: &FxHashMap<Operand, Spot>,
        sums: &FxHashMap<Operand, (Operand, u16)>,
    ) {
        let mut run: Vec<(Move, Instruction)> = Vec::new();
        // A shard can change, so it counts only if it has just been loaded.
        let mut shard = None;
        for instruction in std::mem::take(&mut block.instructions) {
            if let Op::Store(to, value) = instruction.op
                && let Some(from) = match shard.take() {
                    Some((loaded, spot)) if loaded == value => Some(spot),
                    _ => elements.get(&value).copied().filter(|_| !to.volatile),
                }
            {
                let (mut base, mut offset) = (to.base, to.offset.cast_unsigned());
                while let Some(&(inner, distance)) = sums.get(&base) {
                    (base, offset) = (inner, offset.wrapping_add(distance));
                }
                if let Operand::Address(symbol, distance) = base {
                    (base, offset) = (Operand::Address(symbol, 0), offset.wrapping_add(distance));
                }
                let next = Move {
                    from,
                    to: (base, offset),
                    length: self.width(value).into(),
                    volatile: to.volatile,
                };
                if run.last().is_some_and(|last| !last.0.leads_to(&next)) {
                    self.end_run(&mut run);
                }
                run.push((next, instruction));
                continue;
            }
            match instruction.op {
                Op::Load(from) => {
                    let spot = self.spot_of(from);
                    let writes = |spot: Spot| {
                        run.last()
                            .is_some_and(|it| global_at(it.0.to.0) == Some(spot.0))
                    };
                    if spot.is_none_or(writes) {
                        self.end_run(&mut run);
                    }
                    shard = spot
                        .map(|spot| (Operand::Value(instruction.results[0]), spot))
                        .filter(|it| !elements.contains_key(&it.0));
                }
                Op::Binary(..) | Op::Cast(..) | Op::Compare(..) => {}
                _ => {
                    shard = None;
                    self.end_run(&mut run);
                }
            }
            self.instructions.push(instruction);
        }
        self.end_run(&mut run);
        block.instructions = std::mem::take(&mut self.instructions);
    }

    fn end_run(&mut self, run: &mut Vec<(Move, Instruction)>) {
        let [(first, store), _, ..] = &run[..] else {
            return self.instructions.extend(run.pop().map(|it| it.1));
        };
        self.lowering.place = store.place;
        let (from, volatile) = (address(first.from), first.volatile);
        let to = match first.to {
            (Operand::Address(symbol, _), offset) => Operand::Address(symbol, offset),
            (base, offset) => self.by(Binary::Add, base, offset),
        };
        let length = run.drain(..).map(|it| u32::from(it.0.length)).sum();
        self.fenced(copy(to, from, length), volatile);
    }

    fn drop_needless_homes(&mut self) {
        let uses = self.function.use_counts();
        let mut mentions: FxHashMap<GlobalId, u32> = FxHashMap::default();
        for block in &mut self.function.blocks {
            block.instructions.retain(|it| match it.op {
                Op::Load(from) => uses[it.results[0]] > 0 || self.bulk.home_of(from.base).is_none(),
                _ => true,
            });
            for (home, _) in block.operands().filter_map(|it| self.bulk.home_of(it)) {
                *mentions.entry(home).or_default() += 1;
            }
        }
        let globals = &self.lowering.module.globals;
        for block in &mut self.function.blocks {
            for at in (0..block.instructions.len()).rev() {
                if let Op::Copy { to, .. } = block.instructions[at].op
                    && self.bulk.home_of(to).is_some_and(|it| mentions[&it.0] == 2)
                {
                    bypass(&mut block.instructions, at, globals);
                }
            }
        }
    }
}

/// If the copy into a home at `at` is followed by one of all of it out again, makes one of the two.
fn bypass(instructions: &mut Vec<Instruction>, at: usize, globals: &[ir::Global]) {
    let Op::Copy {
        to: home,
        from: source,
        length,
        ..
    } = instructions[at].op
    else {
        return;
    };
    let is_barrier = |it: &Instruction| {
        it.results.is_empty() && matches!(&it.op, Op::Asm(asm) if asm.text.pieces.is_empty())
    };
    let is_idle = |it: &Instruction| {
        is_barrier(it)
            || matches!(
                it.op,
                Op::Binary(..) | Op::Cast(..) | Op::Compare(..) | Op::LifetimeStart(_)
            )
    };
    let Some(next) = (at + 1..instructions.len()).find(|&it| !is_idle(&instructions[it])) else {
        return;
    };
    let Op::Copy {
        to,
        from,
        length: taken,
        ..
    } = instructions[next].op
    else {
        return;
    };
    if (from, taken) != (home, length) {
        return;
    }
    // A copy of a whole object can only overlap another exactly.
    let is_whole = |end| match end {
        Operand::Address(Symbol::Global(id), 0) => {
            length.as_int() == Some(globals[id.index()].size.into())
        }
        _ => false,
    };
    instructions[next].op = Op::Copy {
        to,
        from: source,
        length,
        may_overlap: !is_whole(to) && !is_whole(source),
    };
    // A volatile load has a barrier after it, which must stay there.
    if is_barrier(&instructions[at + 1]) {
        instructions.insert(next + 1, instructions[at + 1].clone());
    }
    instructions.remove(at);
}
