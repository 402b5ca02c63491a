//! The comparisons that are sure to come out one way, as after a mask. LLVM leaves those out.

use super::arithmetic::apply;
use super::outline::{Form, NodeId, Outline};
use crate::lower::builder::low_bits;

/// Operands are followed no deeper than this.
const DEEPEST: usize = 6;

/// A number that a node never exceeds.
fn most(outline: &Outline, id: NodeId, depth: usize) -> u128 {
    let (node, of) = (&outline.nodes[id], |it| most(outline, it, depth + 1));
    let number = |it: NodeId| outline.nodes[it].number();
    let bound = match &node.form {
        &Form::Number(number) => Some(number),
        Form::Made(operator, operands) if depth < DEEPEST => match (*operator, &operands[..]) {
            ("zext" | "trunc", &[a]) => Some(of(a)),
            ("and" | "umin", &[a, b]) => Some(of(a).min(of(b))),
            ("or" | "xor", &[a, b]) => {
                Some(u128::MAX.unbounded_shr((of(a) | of(b)).leading_zeros()))
            }
            ("urem", &[_, b]) => of(b).checked_sub(1),
            ("lshr", &[a, b]) => number(b).map(|it| of(a) >> it.min(127)),
            _ => None,
        },
        _ => None,
    };
    bound.unwrap_or(u128::MAX).min(low_bits(node.bits))
}

/// The result of a node, if it is such a comparison.
pub fn settled(outline: &Outline, id: NodeId) -> Option<u128> {
    let Form::Made(operator @ ("ult" | "ule" | "ugt" | "uge"), operands) = &outline.nodes[id].form
    else {
        return None;
    };
    let [a, b] = [0, 1].map(|at| {
        let least = outline.nodes[operands[at]].number().unwrap_or(0);
        [least, most(outline, operands[at], 0)]
    });
    let bits = outline.nodes[operands[0]].bits;
    let [first, second] = [[a[0], b[1]], [a[1], b[0]]].map(|it| apply(operator, &it, bits));
    (first == second).then_some(first)
}
