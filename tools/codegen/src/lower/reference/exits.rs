//! Which round's value a variable has when its loop ends.
//!
//! LLVM may do the last sum of a round before the test that ends the loop, with its record. The
//! variable then seems to leave the loop a round ahead. Only the code's own uses tell.

use rustc_hash::FxHashSet;

use super::outline::{Form, NodeId, Outline};

fn block_of(outline: &Outline, id: NodeId) -> usize {
    outline.steps[outline.nodes[id].step].block
}

fn is_used_outside(outline: &Outline, id: NodeId, round: usize) -> bool {
    let mut users = outline.nodes[id].users.iter();
    users.any(|&it| !outline.loops.contains(round, outline.steps[it].block))
}

/// The values for the next round that are made before the test, while the loop ends with the old ones.
pub fn premature(outline: &Outline) -> FxHashSet<NodeId> {
    let mut found = FxHashSet::default();
    for (phi, node) in outline.nodes.iter().enumerate() {
        let header = block_of(outline, phi);
        let (Form::Phi(ways), Some(round)) = (&node.form, outline.loops.innermost[header]) else {
            continue;
        };
        let is_premature = |&&(from, next): &&(usize, NodeId)| {
            let mut successors = outline.cfg.successors[from].iter();
            let is_only_for_it = match outline.nodes[next].form {
                Form::Made(..) => outline.nodes[next].users.len() == 1,
                // Variables that change places have no sum to tell by.
                Form::Phi(_) => from == header && next != phi,
                _ => false,
            };
            from >= header
                && is_only_for_it
                && outline.nodes[next].name.is_some()
                && block_of(outline, next) == from
                && successors.any(|&it| !outline.loops.contains(round, it))
                && is_used_outside(outline, phi, round)
        };
        found.extend(ways.iter().filter(is_premature).map(|it| it.1));
    }
    found
}

/// Whether a value is needed where a step is, if it comes from a loop that has ended by then.
pub fn is_carried_to(outline: &Outline, id: NodeId, step: usize) -> bool {
    match (&outline.nodes[id].form, outline.nodes[id].name) {
        (Form::Made(_, operands), None) => {
            operands.iter().all(|&it| is_carried_to(outline, it, step))
        }
        (Form::Made(..) | Form::Phi(_), Some(_)) => outline.loops.innermost[block_of(outline, id)]
            .is_none_or(|round| {
                outline.loops.contains(round, outline.steps[step].block)
                    || is_used_outside(outline, id, round)
            }),
        _ => true,
    }
}
