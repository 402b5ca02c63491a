//! The variables that the actual function keeps in its locals in memory.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Action, Form, NodeId, Outline, Part};
use super::values::Values;

#[derive(Default)]
pub struct Homes {
    /// The actual local that stands for one of the reference.
    pub locals: FxHashMap<NodeId, NodeId>,
    /// For each variable that the reference has in values, and that misses an assignment in its
    /// local, what it holds until it is first assigned.
    neglected: FxHashMap<usize, FxHashSet<Part>>,
}

impl Homes {
    pub fn new(actual: &Outline, reference: &Outline, values: &Values) -> Self {
        let mut this = Self::default();
        for (&variable, records) in &actual.records {
            let Some((_, home)) = records.iter().find(|it| actual.is_home(&it.1)) else {
                continue;
            };
            let (local, start) = actual.root(home.node);
            let is_stored = |part: &Part| {
                let offset = start.map(|it| it.wrapping_add(part.offset).wrapping_sub(home.offset));
                actual.steps.iter().any(|it| match it.action {
                    Action::Store { address, value, .. } => {
                        actual.root(address) == (local, offset)
                            && value.is_some_and(|it| values.can_be(part.node, it))
                    }
                    _ => false,
                })
            };
            let (mut first, mut is_neglected) = (FxHashSet::<Part>::default(), false);
            for (_, part) in reference.records.get(&variable).into_iter().flatten() {
                if reference.is_home(part) {
                    let (original, offset) = reference.root(part.node);
                    this.locals
                        .extend((offset == start).then_some((original, local)));
                } else if first
                    .iter()
                    .all(|it| it.end() <= part.offset || part.end() <= it.offset)
                {
                    first.insert(*part);
                } else if !matches!(reference.nodes[part.node].form, Form::Phi(_)) {
                    is_neglected |= !is_stored(part);
                }
            }
            this.neglected
                .extend(is_neglected.then_some((variable, first)));
        }
        this
    }

    /// Whether a step lends a local to a call, which its twins do not: to build a result there, say.
    pub fn is_lent(&self, both: [&Outline; 2], home: &Part, step: usize, twins: &[usize]) -> bool {
        let [actual, reference] = both;
        let local = actual.root(home.node).0;
        let is_lent_too = |(&original, &own): (&NodeId, &NodeId)| {
            own == local && (twins.iter()).any(|it| reference.nodes[original].users.contains(it))
        };
        actual.steps[step].action == Action::Call
            && actual.nodes[local].users.contains(&step)
            && !self.locals.iter().any(is_lent_too)
    }

    /// Whether its local has a variable where the reference has these parts of it.
    pub fn holds(&self, variable: usize, wanted: &[Part]) -> bool {
        self.neglected.get(&variable).is_none_or(|first| {
            first.len() == wanted.len() && wanted.iter().all(|it| first.contains(it))
        })
    }
}
