//! Puts a function that ends in a jump to another just before that, so that it needs no jump.

use rustc_hash::FxHashMap;

use super::listing::{Base, Listing};
use crate::ir::FunctionId;
use crate::sort::Sort;

/// A function or a repeat.
pub struct Body<'a> {
    pub name: Base,
    /// For a repeat, one of the functions that it came from.
    pub id: FunctionId,
    pub listing: &'a Listing,
    pub section: String,
    /// The program did not choose its section.
    pub may_move: bool,
    pub block: Option<u8>,
    pub modifies_itself: bool,
    pub frequency: f32,
}

/// Indices of `bodies`, in lists in which each ends in a jump to the next.
pub fn chains(bodies: &[Body]) -> Vec<Vec<usize>> {
    let movable = || (0..bodies.len()).filter(|&at| bodies[at].may_move);
    let by_name: FxHashMap<_, _> = movable().map(|at| (bodies[at].name, at)).collect();
    let mut callers = Vec::from_iter(movable());
    callers.order_by(|&a, &b| bodies[b].frequency.total_cmp(&bodies[a].frequency));
    let (mut next, mut is_head) = (vec![None; bodies.len()], vec![true; bodies.len()]);
    for caller in callers {
        let callee = bodies[caller].listing.last_jump();
        if let Some(&callee) = callee.and_then(|(_, to)| by_name.get(&to))
            && is_head[callee]
            && bodies[callee]
                .block
                .is_some_and(|it| Some(it) == bodies[caller].block)
            && !std::iter::successors(Some(callee), |&it| next[it]).any(|it| it == caller)
        {
            (next[caller], is_head[callee]) = (Some(callee), false);
        }
    }
    let chain = |head| std::iter::successors(Some(head), |&it| next[it]).collect();
    (0..bodies.len())
        .filter(|&at| is_head[at])
        .map(chain)
        .collect()
}
