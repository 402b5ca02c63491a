//! Pairs the values that cannot be computed: arguments, loads, and tests of those.

use rustc_hash::FxHashMap;

use super::arithmetic::noise;
use super::outline::{Action, Form, NodeId, Outline, Part};
use super::places::Key;
use crate::sort::Sort;

/// The place and the operator of an instruction that gives a truth.
pub fn comparison<'a>(outline: &Outline<'a>, id: NodeId) -> Option<(Key, &'a str)> {
    let node = &outline.nodes[id];
    match (&node.form, node.bits, node.name) {
        (&Form::Made(operator, _), 1, Some(_)) => Some((outline.steps[node.step].key()?, operator)),
        _ => None,
    }
}

/// LLVM drops arguments, and puts constants for others. So the first record of a variable is of
/// its argument only if no other has claimed that, and of a constant only if it never changes.
pub fn arguments(actual: &Outline, reference: &Outline) -> FxHashMap<NodeId, Option<NodeId>> {
    let mut claims = Vec::new();
    for (variable, records) in &reference.records {
        let is_argument = |it: &&(usize, Part)| reference.nodes[it.1.node].form == Form::Parameter;
        for (_, part) in records.iter().filter(is_argument) {
            let is_same = |it: &&(usize, Part)| {
                (it.1.offset, it.1.size, it.1.in_memory) == (part.offset, part.size, part.in_memory)
            };
            let first = actual
                .records
                .get(variable)
                .into_iter()
                .flatten()
                .find(is_same);
            let is_settled = records.iter().filter(is_same).count() == 1;
            let is_fit = |it: &NodeId| match actual.nodes[*it].form {
                Form::Parameter => true,
                _ => is_settled && actual.nodes[*it].name.is_none(),
            };
            let first = first.map(|it| it.1.node).filter(is_fit);
            if records.iter().find(is_same).map(|it| it.1) == Some(*part) {
                claims.push((*variable, part.node, first));
            }
        }
    }
    // Variables are numbered in the order of their first actual records.
    claims.order();
    let mut arguments = FxHashMap::<NodeId, Option<NodeId>>::default();
    for (_, argument, node) in claims {
        let is_taken = |&node: &NodeId| {
            actual.nodes[node].name.is_some() && arguments.values().any(|it| *it == Some(node))
        };
        let node = node.filter(|it| !is_taken(it));
        let known = arguments.entry(argument).or_default();
        *known = known.or(node);
    }
    arguments
}

/// For each load, what is stored to an address that is computed in the same way.
pub fn stored(outline: &Outline) -> FxHashMap<NodeId, Vec<(usize, NodeId)>> {
    let mut shapes = Vec::<u128>::new();
    for (id, node) in outline.nodes.iter().enumerate() {
        shapes.push(match (&node.form, outline.root(id)) {
            (Form::Made("offset", _), (root, Some(0))) => shapes[root],
            (Form::Made("offset", _), (root, Some(offset))) => noise((shapes[root], offset)),
            (Form::Made(operator, operands), _) => noise((
                operator,
                Vec::from_iter(operands.iter().map(|&it| shapes[it])),
            )),
            (&Form::Load(address), _) => noise(shapes[address]),
            _ => id as u128,
        });
    }
    let mut values = FxHashMap::<_, Vec<_>>::default();
    for (at, step) in outline.steps.iter().enumerate() {
        if let Action::Store { address, value, .. } = step.action
            && let Some(value) = value
        {
            let key = (shapes[address], outline.nodes[value].bits);
            values.entry(key).or_default().push((at, value));
        }
    }
    let loads = outline.nodes.iter().enumerate();
    let loads = loads.filter_map(|(id, node)| match node.form {
        Form::Load(address) => Some((id, values.get(&(shapes[address], node.bits))?.clone())),
        _ => None,
    });
    loads.collect()
}
