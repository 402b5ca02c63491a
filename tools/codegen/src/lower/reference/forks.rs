//! The merges of the reference whose branch the actual function has lost.
//!
//! LLVM removes a branch whose effect nothing reads, and the records within it. One from before the
//! branch may then outlive it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Action, Form, NodeId, Outline};

pub struct LostFork {
    /// What the branch tests.
    pub test: NodeId,
    /// The values that are merged.
    pub ways: Vec<NodeId>,
}

/// By the phis of the reference.
pub fn lost(actual: &Outline, reference: &Outline) -> FxHashMap<NodeId, LostFork> {
    let branches = actual.steps.iter().filter(|it| it.action == Action::Branch);
    let kept = FxHashSet::from_iter(branches.filter_map(|it| it.key()));
    let is_lost = |at: &&usize| {
        let step = &reference.steps[**at];
        step.action == Action::Branch && step.key().is_some_and(|it| !kept.contains(&it))
    };
    let mut tests = FxHashMap::default();
    for (id, node) in reference.nodes.iter().enumerate() {
        tests.extend(node.users.iter().filter(is_lost).map(|&at| (at, id)));
    }
    let one = |id: NodeId| {
        let node = &reference.nodes[id];
        let (Form::Phi(ways), false) = (&node.form, reference.is_loop_phi(id)) else {
            return None;
        };
        let fork = reference.cfg.idom(reference.steps[node.step].block)?;
        let test = *tests.get(&(reference.blocks[fork].end - 1))?;
        let ways = ways.iter().map(|it| it.1).collect();
        Some((id, LostFork { test, ways }))
    };
    (0..reference.nodes.len()).filter_map(one).collect()
}
