//! Drops the stores on the way to a panic that nothing on the rest of the way reads.

use super::paths::{Reached, instruction, points, remove};
use super::touches::{Kind, Point, Root, Touches};
use crate::debug::follow;
use crate::ir::*;

pub fn drop_stores(function: &mut Function, globals: &[Global]) -> bool {
    let doomed = function.doomed(&function.cfg());
    let late: Vec<_> = points(function).filter(|it| doomed[it.0.0]).collect();
    let is_store =
        |it: &&(Point, &Instruction)| matches!(it.1.op, Op::Store(to, _) if !to.volatile);
    if !late.iter().any(|it| is_store(&it)) {
        return false;
    }
    let touches = Touches::new(function, globals, &[]);
    let is_unseen = |&&(store, _): &&(Point, &Instruction)| {
        let later = Reached::new(function, [store].into_iter(), |_, _| false);
        let mut later = late.iter().filter(|it| later.has(it.0));
        later.all(|&(at, each)| match each.op {
            Op::Load(access) => !access.volatile && are_apart(function, &touches, [store, at]),
            Op::Store(access, _) => !access.volatile,
            Op::Fill { .. } | Op::LifetimeStart(_) | Op::LifetimeEnd(_) => true,
            ref op => op.is_pure(),
        })
    };
    let unseen = late.iter().filter(is_store).filter(is_unseen);
    let unseen: Vec<_> = unseen.map(|it| it.0).collect();
    let (changed, is_followed) = (!unseen.is_empty(), function.trail.is_some());
    for &at in unseen.iter().filter(|_| is_followed) {
        if let Some(&Op::Store(to, value)) = instruction(function, at).map(|it| &it.op) {
            let later = Reached::new(function, [at].into_iter(), |_, _| false);
            let size = function.width(value).into();
            let bytes = (to.base, to.offset.cast_unsigned(), size);
            follow::doubt(function, bytes, |it| later.has(it));
        }
    }
    remove(function, unseen);
    changed
}

/// Whether two accesses that no loop lies between have no byte in common.
fn are_apart(function: &Function, touches: &Touches, points: [Point; 2]) -> bool {
    let span = |at| {
        let each = instruction(function, at)?;
        let (access, width) = match each.op {
            Op::Store(access, value) => (access, function.width(value)),
            Op::Load(access) => (access, function.widths[each.results[0]]),
            _ => return None,
        };
        let start = i32::from(access.offset);
        Some((access.base, start, start + i32::from(width)))
    };
    if let [Some(a), Some(b)] = points.map(span)
        && a.0 == b.0
    {
        return a.2 <= b.1 || b.2 <= a.1;
    }
    let touch = |at: Point| {
        let mut list = touches.list.iter();
        let touch = list.find(|it| it.at == at && it.kind != Kind::Escape);
        touch.filter(|_| !touches.roaming.contains(&at))
    };
    let [Some(a), Some(b)] = points.map(touch) else {
        return false;
    };
    let is_unaliased = |root| matches!(root, Root::Param(it) if function.unaliased.contains(&it));
    match (a.root, b.root) {
        (x, y) if x == y => !a.extent.overlaps(b.extent),
        (Root::Global(_), Root::Global(_)) => true,
        (x, y) => is_unaliased(x) || is_unaliased(y),
    }
}
