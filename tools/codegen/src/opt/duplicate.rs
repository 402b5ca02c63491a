//! Copies blocks, and restores single assignment afterwards.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::edit::homes;
use crate::ir::*;

/// Remembers the copies of each value until [`Self::finish`].
#[derive(Default)]
pub struct Duplicator {
    copies: BTreeMap<Value, Vec<(BlockId, Value)>>,
}

impl Duplicator {
    /// Gives the edge from `from` its own copy of `block`, which is not its own successor.
    pub fn copy_for_edge(
        &mut self,
        function: &mut Function,
        from: BlockId,
        block: BlockId,
    ) -> BlockId {
        let id = BlockId::at(function.blocks.len());
        let mut copy = function.blocks[block].clone();
        let mut renamed = FxHashMap::default();
        let results = copy
            .instructions
            .iter_mut()
            .flat_map(|each| &mut each.results);
        for value in (copy.phis.iter_mut().map(|phi| &mut phi.result)).chain(results) {
            let new = function.new_value(function.widths[*value]);
            self.copies.entry(*value).or_default().push((id, new));
            renamed.insert(Operand::Value(*value), new.into());
            *value = new;
        }
        let rename = |operand: Operand| renamed.get(&operand).copied().unwrap_or(operand);
        let body = copy
            .instructions
            .iter_mut()
            .flat_map(|each| each.op.operands_mut());
        body.chain(copy.exit.operands_mut())
            .for_each(|operand| *operand = rename(*operand));
        (copy.phis.iter_mut()).for_each(|phi| phi.incoming.retain(|entry| entry.0 == from));
        for phi in &mut function.blocks[block].phis {
            phi.incoming.retain(|entry| entry.0 != from);
        }
        for successor in copy.exit.successors() {
            for phi in &mut function.blocks[successor].phis {
                phi.incoming.push((id, rename(phi.from(block))));
            }
        }
        function.blocks[from].exit.retarget(block, id);
        function.add_block(copy)
    }

    /// Lets each use of a copied value read the copy that reaches it. Needs a clean-up after it.
    pub fn finish(self, function: &mut Function) {
        if self.copies.is_empty() {
            return;
        }
        let homes = homes(function);
        let mut repair = Repair {
            predecessors: function.cfg().predecessors,
            at_end: FxHashMap::default(),
            unfilled: Vec::new(),
            widths: std::mem::take(&mut function.widths),
        };
        for (&value, copies) in &self.copies {
            repair.at_end.insert((value, homes[value]), value);
            (repair.at_end).extend(
                copies
                    .iter()
                    .map(|&(block, copy)| ((value, block.index()), copy)),
            );
        }
        for (at, block) in function.blocks.iter_mut().enumerate() {
            let incoming = block.phis.iter_mut().flat_map(|phi| &mut phi.incoming);
            let body = block
                .instructions
                .iter_mut()
                .flat_map(|each| each.op.operands_mut());
            let own = body
                .chain(block.exit.operands_mut())
                .map(|operand| (at, operand));
            for (at, operand) in incoming
                .map(|(from, operand)| (from.index(), operand))
                .chain(own)
            {
                if let Some(value) = operand.as_value().filter(|v| self.copies.contains_key(v)) {
                    *operand = repair.read(value, at).into();
                }
            }
        }
        while let Some((value, at, result)) = repair.unfilled.pop() {
            let sources = repair.predecessors[at].clone().into_iter();
            let incoming = sources.map(|from| (BlockId::at(from), repair.read(value, from).into()));
            let incoming = incoming.collect();
            function.blocks[at].phis.push(Phi { result, incoming });
        }
        function.widths = repair.widths;
    }
}

struct Repair {
    predecessors: Vec<Vec<usize>>,
    at_end: FxHashMap<(Value, usize), Value>,
    /// New phis: for which value, in which block, and their results.
    unfilled: Vec<(Value, usize, Value)>,
    widths: Vec<u8>,
}

impl Repair {
    fn read(&mut self, value: Value, at: usize) -> Value {
        *self.at_end.entry((value, at)).or_insert_with(|| {
            let result = Value::at(self.widths.len());
            self.widths.push(self.widths[value]);
            self.unfilled.push((value, at, result));
            result
        })
    }
}
