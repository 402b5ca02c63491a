//! How the passes on the middle IR keep a function's [`Trail`] true. Without one, these do nothing.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Doubt, Form, GhostId, Timing, Trail, places_of};
use crate::ir::*;
use crate::sort::Sort;

/// A value that changes by the same amount in each round of a loop.
#[derive(Clone, Copy)]
pub struct Stepping {
    pub phi: Value,
    pub start: Operand,
    pub step: i128,
}

/// `value` has given way to an operand that is equal to it.
pub fn replaced(function: &mut Function, value: Value, by: Operand) {
    if let Some(trail) = &mut function.trail
        && let Some(ghost) = trail.release(value)
    {
        let by = trail.ghost(by, &function.widths);
        trail.ghosts[ghost].forms.push(Form::Same(by));
    }
}

/// Notes how some values are computed, so that a debugger can do it if the program no longer does.
pub fn remember(function: &mut Function, is_wanted: impl Fn(Value) -> bool) {
    let Some(trail) = &mut function.trail else {
        return;
    };
    let all = function.blocks.iter().flat_map(|it| &it.instructions);
    for each in all.rev() {
        if let Op::Binary(..) | Op::Cast(..) | Op::Compare(..) | Op::Concat(_) | Op::Select(..) =
            each.op
            && is_wanted(each.results[0])
            && let Some(ghost) = trail.known(each.results[0])
        {
            let mut op = each.op.clone();
            (op.operands_mut()).for_each(|it| *it = trail.ghost(*it, &function.widths));
            let (form, forms) = (Form::Made(op), &mut trail.ghosts[ghost].forms);
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
    }
}

/// `numbers` has the new name of each value that is left.
pub fn renumbered(function: &mut Function, numbers: &[Option<Value>]) {
    if let Some(trail) = &mut function.trail {
        let old = std::mem::replace(&mut trail.of_value, vec![None; function.widths.len()]);
        for (ghost, number) in old.into_iter().zip(numbers) {
            number.iter().for_each(|&it| trail.of_value[it] = ghost);
        }
    }
}

/// From now on only so many low bytes of `value` will be what the source means.
pub fn blur(function: &mut Function, value: Value, bytes: u8) {
    if let Some(trail) = &mut function.trail
        && let Some(exact) = trail.release(value)
        && bytes > 0
        && let Operand::Value(rough) = trail.ghost(value.into(), &function.widths)
    {
        trail.ghosts[exact].forms.push(Form::Low(rough, bytes));
    }
}

/// Blurs `changed`, and all that is computed from them as far as `kept` gives a number of bytes.
pub fn blur_onwards(
    function: &mut Function,
    changed: &[Value],
    kept: impl Fn(Value) -> Option<u8>,
) {
    if function.trail.is_none() || changed.is_empty() {
        return;
    }
    remember(function, |_| true);
    let mut users = vec![Vec::new(); function.widths.len()];
    for block in &function.blocks {
        for phi in &block.phis {
            let sources = phi.incoming.iter().filter_map(|it| it.1.as_value());
            sources.for_each(|it| users[it].push(phi.result));
        }
        for each in block.instructions.iter().filter(|it| it.op.is_pure()) {
            let sources = each.op.operands().filter_map(Operand::as_value);
            sources.for_each(|it| users[it].extend(&each.results));
        }
    }
    let (mut work, mut seen) = (changed.to_vec(), vec![false; function.widths.len()]);
    while let Some(value) = work.pop() {
        if let Some(bytes) = kept(value).filter(|_| !std::mem::replace(&mut seen[value], true)) {
            blur(function, value, bytes);
            work.extend(&users[value]);
        }
    }
}

/// Lets `variable` be worked out from `other`, which comes to no value twice.
pub fn in_step(function: &mut Function, variable: Stepping, other: Stepping) {
    let (Some(trail), widths) = (&mut function.trail, &function.widths) else {
        return;
    };
    let Some(ghost) = trail.known(variable.phi).filter(|_| other.step != 0) else {
        return;
    };
    let [now, first, start] =
        [other.phi.into(), other.start, variable.start].map(|it| trail.ghost(it, widths));
    let (narrow, width) = (widths[other.phi], widths[variable.phi]);
    let way = match other.step > 0 {
        true => binary(trail, Binary::Sub, now, first),
        false => binary(trail, Binary::Sub, first, now),
    };
    let stride = Operand::int(other.step.unsigned_abs(), narrow);
    let rounds = binary(trail, Binary::UDiv, way, stride);
    let rounds = trail.made(Op::Cast(Cast::ZeroExtend, rounds), width);
    let step = Operand::int(variable.step as u128, width);
    let travel = binary(trail, Binary::Mul, rounds, step);
    let value = binary(trail, Binary::Add, start, travel);
    trail.ghosts[ghost].forms.push(Form::Same(value));
}

fn binary(trail: &mut Trail, binary: Binary, a: Operand, b: Operand) -> Operand {
    trail.made(Op::Binary(binary, a, b, Facts::default()), trail.width(a))
}

/// The instruction with this place no longer runs where the source has it.
pub fn moved(function: &mut Function, place: &mut Option<PlaceId>, timing: Timing) {
    if let Some(moment) = function.trail.as_mut().and_then(|it| it.renew(place))
        && moment.timing != Timing::Earlier
    {
        moment.timing = timing;
    }
}

/// A store to some bytes of a local is being left out, since nothing reads them.
pub fn unkept(function: &mut Function, local: GlobalId, (start, end): (u32, u32)) {
    if let Some(trail) = &mut function.trail {
        let [start, end] = [start, end].map(|it| u16::try_from(it).unwrap_or(u16::MAX));
        trail.unkept.push((local, start..end));
    }
}

/// The bytes at `base + offset` are not as the source has them before some instructions and exits,
/// which are given by their blocks and their positions there.
pub fn doubt(
    function: &mut Function,
    (base, offset, size): (Operand, u16, u16),
    is_during: impl Fn((usize, usize)) -> bool,
) {
    let Some(trail) = &mut function.trail else {
        return;
    };
    let doubt = Doubt {
        bytes: Some((trail.ghost(base, &function.widths), offset, size)),
        object: matches!(base, Operand::Address(..)).then_some(base),
    };
    for (at, block) in function.blocks.iter_mut().enumerate() {
        for (_, place) in places_of(block)
            .enumerate()
            .filter(|it| is_during((at, it.0)))
        {
            if let Some(moment) = trail.renew(place) {
                moment.doubts.push(doubt);
            }
        }
    }
}

/// The ghosts of values that are about to have several definitions, which then get new ones.
pub fn release(
    function: &mut Function,
    values: impl Iterator<Item = Value>,
) -> FxHashMap<Value, GhostId> {
    let Some(trail) = &mut function.trail else {
        return FxHashMap::default();
    };
    (values.filter_map(|value| Some((value, trail.release(value)?)))).collect()
}

/// In `block`, each of these ghosts is the operand beside it. A `round` other than 0 names a copy
/// of a loop's round.
pub fn rebind(function: &mut Function, block: BlockId, pairs: &[(GhostId, Operand)], round: u32) {
    let Some(trail) = &mut function.trail else {
        return;
    };
    let mut alias = |&(old, operand): &(GhostId, Operand)| {
        let new = trail.ghost(operand, &function.widths);
        (
            old,
            trail.add_ghost(trail.width(new), vec![Form::Same(new)]),
        )
    };
    let aliases = pairs.iter().map(&mut alias).collect();
    add_aliases(trail, &mut function.blocks[block], aliases, round);
}

fn add_aliases(trail: &mut Trail, block: &mut Block, aliases: FxHashMap<Value, Value>, round: u32) {
    let aliases = (!aliases.is_empty()).then(|| Arc::new(aliases));
    for place in places_of(block) {
        if let Some(moment) = trail.renew(place) {
            moment.aliases.extend(aliases.clone());
            moment.round = moment.round.max(round);
        }
    }
}

/// A name for one more copy of a loop's round.
pub fn new_round(function: &mut Function) -> u32 {
    function.trail.as_mut().map_or(0, |trail| {
        trail.rounds += 1;
        trail.rounds
    })
}

/// A loop that counted `[phi, next]` down by one is to have `copies` bodies, and count `groups`.
pub struct Unrolling {
    counter: Option<GhostId>,
    groups: Value,
    copies: u128,
}

impl Unrolling {
    pub fn new(
        function: &mut Function,
        [phi, next]: [Value; 2],
        groups: Value,
        copies: u128,
    ) -> Self {
        remember(function, |_| true);
        let released = release(function, [phi, next].into_iter());
        let counter = released.get(&phi).copied();
        let this = Self {
            counter,
            groups,
            copies,
        };
        if let Some(trail) = &mut function.trail
            && let Some(counter) = counter
        {
            let last = this.count(trail, &function.widths, copies - 1);
            trail.ghosts[counter].forms.push(Form::Same(last));
        }
        this
    }

    fn count(&self, trail: &mut Trail, widths: &[u8], copy: u128) -> Operand {
        let (groups, width) = (
            trail.ghost(self.groups.into(), widths),
            widths[self.groups.index()],
        );
        let first = binary(trail, Binary::Mul, groups, Operand::int(self.copies, width));
        binary(trail, Binary::Sub, first, Operand::int(copy, width))
    }

    /// The blocks from `first` on are the copy with this number, in which `values` have new names.
    pub fn copied(
        &self,
        function: &mut Function,
        (copy, first): (u128, BlockId),
        values: &FxHashMap<Operand, Operand>,
    ) {
        let round = new_round(function);
        let Some(trail) = &mut function.trail else {
            return;
        };
        let mut renamed = Vec::from_iter(values.iter().map(|(&old, &new)| (old, new)));
        renamed.order();
        let mut pairs = Vec::new();
        for (old, new) in renamed {
            if let Some(old) = old.as_value().and_then(|it| trail.known(it)) {
                pairs.push((old, trail.ghost(new, &function.widths)));
            }
        }
        pairs.extend(
            self.counter
                .map(|it| (it, self.count(trail, &function.widths, copy))),
        );
        let alias = |(old, new)| {
            (
                old,
                trail.add_ghost(trail.width(new), vec![Form::Same(new)]),
            )
        };
        let aliases: FxHashMap<_, _> = pairs.into_iter().map(alias).collect();
        for block in &mut function.blocks[first.index()..] {
            add_aliases(trail, block, aliases.clone(), round);
        }
    }
}

/// Finds the instructions that some pass has taken past a call or a store within their block.
fn note_moves(trail: &mut Trail, block: &Block) {
    let all = block.instructions.iter();
    let all = Vec::from_iter(all.filter_map(|it| Some((it.place?.moment()?, it.op.has_effect()))));
    let forwards = all.iter().copied();
    for (order, timing) in [
        (Vec::from_iter(forwards.clone()), Timing::Later),
        (Vec::from_iter(forwards.rev()), Timing::Earlier),
    ] {
        let mut passed = None;
        for (id, has_effect) in order {
            let moment = &mut trail.moments[id];
            let (copy, point) = (moment.round, moment.point);
            let is_crossed = |(its_copy, its_point): (_, usize)| {
                its_copy == copy
                    && its_point != point
                    && (its_point > point) == (timing == Timing::Later)
            };
            if moment.timing == Timing::InPlace && has_effect {
                passed = Some((copy, point));
            } else if moment.timing == Timing::InPlace && passed.is_some_and(is_crossed) {
                moment.timing = timing;
            }
        }
    }
}

/// Ends the middle IR's part: each instruction gets a moment of its own, numbered in order.
pub fn seal(function: &mut Function) {
    remember(function, |_| true);
    let Some(trail) = &mut function.trail else {
        return;
    };
    for block in &mut function.blocks {
        places_of(block).for_each(|place| _ = trail.renew(place));
        note_moves(trail, block);
        // What has been moved finds memory as the next instruction does.
        let (mut memory, mut doubts) = (None, Vec::new());
        for id in places_of(block)
            .rev()
            .filter_map(|place| (*place)?.moment())
        {
            let moment = &mut trail.moments[id];
            match moment.timing {
                Timing::InPlace => {
                    (memory, doubts) = (moment.memory.clone(), moment.doubts.clone())
                }
                _ => (moment.memory, moment.doubts) = (memory.clone(), doubts.clone()),
            }
        }
    }
}
