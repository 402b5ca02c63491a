//! When each local of a function holds something, and so what it may share its memory with.

use std::collections::BTreeSet;

use crate::ir::{Function, GlobalId, Instruction, Op};

/// Which of a function's locals are in use together. They are known by their place in its list.
pub struct Lifetimes {
    pub overlaps: Vec<BTreeSet<usize>>,
    /// For each local, the largest `need` of an instruction during its life.
    pub greatest_need: Vec<u32>,
}

impl Lifetimes {
    /// `locals` is sorted. One with no marker for its start lives from the entry.
    pub fn new(
        function: &Function,
        locals: &[GlobalId],
        need: impl Fn(&Instruction) -> u32,
    ) -> Self {
        let index = |id: GlobalId| locals.binary_search(&id).ok();
        let step = |live: &mut BTreeSet<usize>, op: &Op| match *op {
            Op::LifetimeStart(id) => live.extend(index(id)),
            Op::LifetimeEnd(id) => _ = index(id).map(|local| live.remove(&local)),
            _ => {}
        };
        let mut at_entry: BTreeSet<usize> = (0..locals.len()).collect();
        for instruction in function.blocks.iter().flat_map(|block| &block.instructions) {
            if let Op::LifetimeStart(id) = instruction.op {
                step(&mut at_entry, &Op::LifetimeEnd(id));
            }
        }

        let cfg = function.cfg();
        let mut live_in = vec![BTreeSet::new(); function.blocks.len()];
        live_in[0] = at_entry;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &cfg.order {
                let mut live = live_in[block].clone();
                function.blocks[block]
                    .instructions
                    .iter()
                    .for_each(|it| step(&mut live, &it.op));
                for &next in &cfg.successors[block] {
                    live.iter()
                        .for_each(|&local| changed |= live_in[next].insert(local));
                }
            }
        }

        let mut lifetimes = Self {
            overlaps: vec![BTreeSet::new(); locals.len()],
            greatest_need: vec![0; locals.len()],
        };
        live_in[0]
            .iter()
            .for_each(|&local| lifetimes.begins(local, &live_in[0]));
        for (block, mut live) in function.blocks.iter().zip(live_in) {
            for instruction in &block.instructions {
                step(&mut live, &instruction.op);
                match instruction.op {
                    Op::LifetimeStart(id) => index(id)
                        .into_iter()
                        .for_each(|it| lifetimes.begins(it, &live)),
                    Op::Call(..) | Op::Asm(_) => {
                        let need = need(instruction);
                        for &local in &live {
                            lifetimes.greatest_need[local] =
                                need.max(lifetimes.greatest_need[local]);
                        }
                    }
                    _ => {}
                }
            }
        }
        lifetimes
    }

    fn begins(&mut self, local: usize, live: &BTreeSet<usize>) {
        for &other in live.iter().filter(|&&other| other != local) {
            self.overlaps[local].insert(other);
            self.overlaps[other].insert(local);
        }
    }

    /// Gives each local, in `order`, the lowest offset that is free for all its life and above its
    /// greatest need. `fit` gives the first offset from some point on that suits a local.
    pub fn place(
        &self,
        order: &[usize],
        sizes: &[u32],
        fit: impl Fn(usize, u32) -> u32,
    ) -> Vec<u32> {
        let mut offsets: Vec<Option<u32>> = vec![None; sizes.len()];
        for &local in order {
            let placed = self.overlaps[local].iter();
            let placed = placed.filter_map(|&other| Some((offsets[other]?, sizes[other])));
            let mut offset = fit(local, self.greatest_need[local]);
            for (start, size) in placed.collect::<BTreeSet<_>>() {
                if offset + sizes[local] > start && offset < start + size {
                    offset = fit(local, start + size);
                }
            }
            offsets[local] = Some(offset);
        }
        offsets.into_iter().flatten().collect()
    }
}
