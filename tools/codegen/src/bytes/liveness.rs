//! Which variables each block needs on entry.

use rustc_hash::FxHashSet;

use super::{Function, Val};
use crate::flow::Cfg;

/// The live variables at each block's entry, sorted, without the block's own phis.
pub struct Liveness {
    pub entry: Vec<Vec<Val>>,
}

impl Liveness {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut first_uses: Vec<Vec<usize>> = vec![Vec::new(); function.values.count()];
        let mut defined_in: Vec<Vec<usize>> = vec![Vec::new(); function.values.count()];
        for &index in &cfg.order {
            let block = &function.blocks[index];
            block
                .phis
                .iter()
                .for_each(|&phi| defined_in[phi].push(index));
            let steps = block.steps.iter().map(|step| {
                (
                    step.op.uses(&function.calls),
                    step.op.definitions(&function.calls),
                )
            });
            for (uses, definitions) in steps.chain([(block.exit.uses(), Default::default())]) {
                for value in uses {
                    if function.values.is_variable(value)
                        && defined_in[value].last() != Some(&index)
                    {
                        first_uses[value].push(index);
                    }
                }
                definitions
                    .into_iter()
                    .for_each(|value| defined_in[value].push(index));
            }
        }
        let mut entry: Vec<Vec<Val>> = vec![Vec::new(); function.blocks.len()];
        for (value, mut pending) in first_uses.into_iter().enumerate() {
            let value = Val::at(value);
            while let Some(block) = pending.pop() {
                if entry[block].last() != Some(&value) {
                    entry[block].push(value);
                    pending.extend(
                        cfg.predecessors[block]
                            .iter()
                            .filter(|block| !defined_in[value].contains(block)),
                    );
                }
            }
        }
        Self { entry }
    }

    pub fn is_live(&self, block: usize, value: Val) -> bool {
        self.entry[block].binary_search(&value).is_ok()
    }

    /// The variables that are live just before a block's exit.
    pub fn before_exit(&self, function: &Function, block: usize) -> FxHashSet<Val> {
        let exit = &function.blocks[block].exit;
        let later = exit
            .successors()
            .into_iter()
            .flat_map(|next| self.entry[next].iter().copied());
        later
            .chain(exit.uses())
            .filter(|&value| function.values.is_variable(value))
            .collect()
    }
}
