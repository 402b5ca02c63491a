//! The locals of the reference that are in memory only so that they can be lent and read.
//!
//! LLVM may pass the value instead, so that the actual function has the variable in no memory.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Action, Form, Node, NodeId, Outline, Part};

/// For each such local, the step of its one store, and the value that fills it.
pub struct Settled(FxHashMap<NodeId, (usize, NodeId)>);

impl Settled {
    pub fn new(outline: &Outline) -> Self {
        let is_derived =
            |it: &&Node| it.name.is_some() && !matches!(it.form, Form::Parameter | Form::Load(_));
        let deriving = outline.nodes.iter().filter(is_derived).map(|it| it.step);
        let deriving = FxHashSet::from_iter(deriving);
        let one = |(local, node): (NodeId, &Node)| {
            let Form::Local(whole) = node.form else {
                return None;
            };
            let may_change = |&&at: &&usize| match outline.steps[at].action {
                Action::Call | Action::Store { .. } => outline.steps[at].written.contains(&local),
                _ => deriving.contains(&at),
            };
            let [&at] = Vec::from_iter(node.users.iter().filter(may_change))[..] else {
                return None;
            };
            match outline.steps[at].action {
                Action::Store {
                    address,
                    size,
                    value,
                } if address == local && u32::from(size?) == whole => Some((local, (at, value?))),
                _ => None,
            }
        };
        Self(outline.nodes.iter().enumerate().filter_map(one).collect())
    }

    pub fn values(&self) -> impl Iterator<Item = NodeId> {
        self.0.values().map(|it| it.1)
    }

    /// A part as the value that it holds before a step, if it is such a local and has been filled.
    pub fn as_value(&self, outline: &Outline, part: Part, step: usize) -> Option<Part> {
        let &(store, node) = self.0.get(&part.node).filter(|_| part.in_memory)?;
        let [first, second] = [store, step].map(|it| outline.steps[it].block);
        (store < step && outline.cfg.dominates(first, second)).then_some(Part {
            node,
            in_memory: false,
            ..part
        })
    }
}
