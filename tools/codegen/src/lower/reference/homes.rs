//! The variables that the actual function keeps in memory.
//!
//! rustc and LLVM give a copy the memory of its original once that is no longer read, and drop
//! assignments that nothing reads. The records go on saying that the variable is there.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Action, Form, NodeId, Outline, Part, Step};
use super::reach::Reach;
use super::values::Values;

pub struct Homes {
    /// The actual local that stands for one of the reference.
    pub locals: FxHashMap<NodeId, NodeId>,
    /// For each variable that the reference has in values, and that misses an assignment in its
    /// local, what it holds until it is first assigned.
    neglected: FxHashMap<usize, FxHashSet<Part>>,
    /// For a variable and an actual object that it lies in, whether something else may have been
    /// put there before each step.
    usurped: FxHashMap<(usize, NodeId), Vec<bool>>,
}

/// The steps of a function that may change each of its objects.
struct Writers {
    /// For each step.
    objects: Vec<Vec<NodeId>>,
    steps: FxHashMap<NodeId, Vec<usize>>,
}

impl Writers {
    fn new(outline: &Outline) -> Self {
        let all = outline.steps.iter();
        let objects = Vec::from_iter(all.map(|it| outline.origins(&it.written)));
        let mut steps = FxHashMap::<_, Vec<_>>::default();
        for (at, objects) in objects.iter().enumerate() {
            (objects.iter()).for_each(|&it| steps.entry(it).or_default().push(at));
        }
        Self { objects, steps }
    }

    fn of(&self, object: NodeId) -> &[usize] {
        self.steps.get(&object).map_or(&[], |it| it)
    }
}

/// The objects that some records put a variable in.
fn objects(outline: &Outline, records: &[(usize, Part)]) -> FxHashSet<NodeId> {
    let parts = records.iter().map(|it| it.1).filter(|it| it.in_memory);
    parts.map(|it| outline.root(it.node).0).collect()
}

/// The first of a variable's parts that is ever in a local.
fn home<'r>(outline: &Outline, records: &'r [(usize, Part)]) -> Option<&'r Part> {
    records
        .iter()
        .map(|it| &it.1)
        .find(|it| outline.is_home(it))
}

/// The actual local that stands for each of the reference that holds a variable.
pub fn locals(actual: &Outline, reference: &Outline) -> FxHashMap<NodeId, NodeId> {
    let mut locals = FxHashMap::default();
    for (variable, records) in &actual.records {
        let Some((local, start)) = home(actual, records).map(|it| actual.root(it.node)) else {
            continue;
        };
        let wanted = reference.records.get(variable).into_iter().flatten();
        for (_, part) in wanted.filter(|it| reference.is_home(&it.1)) {
            let (original, offset) = reference.root(part.node);
            locals.extend((offset == start).then_some((original, local)));
        }
    }
    locals
}

/// Whether a record only says that a variable's own values have met.
fn is_merge(outline: &Outline, &(step, part): &(usize, Part), all: &[(usize, Part)]) -> bool {
    let node = &outline.nodes[part.node];
    let is_own = |value: NodeId| {
        all.iter()
            .any(|it| (it.1.offset, it.1.node) == (part.offset, value))
    };
    matches!(&node.form, Form::Phi(ways) if ways.iter().all(|it| is_own(it.1)))
        && outline.steps[node.step].block == outline.steps[step].block
}

/// The lines that the assignment of a record may be on. It has no place of its own.
fn lines_near(outline: &Outline, record: usize) -> RangeInclusive<u32> {
    let (before, after) = outline.steps.split_at(record);
    let first = before.iter().rev().find_map(Step::own_line).unwrap_or(0);
    let last = after
        .iter()
        .find_map(Step::own_line)
        .filter(|&it| it >= first);
    first..=last.unwrap_or(u32::MAX)
}

/// The actual stores that make the assignments of a variable that the reference has in values. With
/// them come its first parts, if any later assignment has no store.
fn assignments(
    [actual, reference]: [&Outline; 2],
    values: &Values,
    (home, writers): (&Part, &Writers),
    wanted: &[(usize, Part)],
) -> (Vec<usize>, Option<FxHashSet<Part>>) {
    let (local, start) = actual.root(home.node);
    let (mut made, mut first, mut is_neglected) = (Vec::new(), FxHashSet::<Part>::default(), false);
    for record @ (step, part) in wanted.iter().filter(|it| !reference.is_home(&it.1)) {
        let offset = start.map(|it| it.wrapping_add(part.offset).wrapping_sub(home.offset));
        let (lines, known) = (lines_near(reference, *step), made.len());
        made.extend(writers.of(local).iter().filter(|&&at| {
            let step = &actual.steps[at];
            matches!(step.action, Action::Store { address, value: Some(value), .. }
                if actual.root(address) == (local, offset) && values.can_be(part.node, value))
                && step.own_line().is_some_and(|it| lines.contains(&it))
        }));
        if first
            .iter()
            .all(|it| it.end() <= part.offset || part.end() <= it.offset)
        {
            first.insert(*part);
        } else {
            is_neglected |= made.len() == known && !is_merge(reference, record, wanted);
        }
    }
    (made, is_neglected.then_some(first))
}

/// Tells whether a write is not to a variable, and comes when that has been set. It is given the
/// steps of the reference at the write's place.
fn intruders<'r>(
    reference: &'r Outline,
    writers: &'r Writers,
    wanted: &[(usize, Part)],
) -> impl Fn(&[usize]) -> bool + 'r {
    let own = objects(reference, wanted);
    let filled = Vec::from_iter(own.iter().flat_map(|&it| writers.of(it)).copied());
    let lets_out = |&at: &usize| {
        let step = &reference.steps[at];
        step.action == Action::Call || step.written.len() > 1
    };
    let is_private = own.iter().all(|&it| reference.is_local(it)) && !filled.iter().any(lets_out);
    let given = wanted.iter().filter(|it| !reference.is_home(&it.1));
    let settings = Vec::from_iter(given.map(|it| it.0).chain(filled));
    move |twins| {
        let is_apart = |it: &NodeId| match reference.nodes[*it].form {
            _ if own.contains(it) => false,
            Form::Load(_) | Form::Call | Form::Made(..) => is_private,
            _ => true,
        };
        let follows_setting = |&twin: &usize| {
            let reach = Reach::new(reference, twin, u32::MAX, &[]);
            settings.iter().any(|&it| reach.is_due[it])
        };
        let targets = Vec::from_iter(twins.iter().flat_map(|&it| &writers.objects[it]));
        (own.is_empty() || !targets.is_empty() && targets.into_iter().all(is_apart))
            && twins.first().is_some_and(follows_setting)
    }
}

impl Homes {
    pub fn new(
        both: [&Outline; 2],
        twins: &[(Vec<usize>, usize)],
        values: &Values,
        locals: FxHashMap<NodeId, NodeId>,
    ) -> Self {
        let ([actual, reference], [ours, theirs]) = (both, both.map(Writers::new));
        let (mut neglected, mut usurped) =
            (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (&variable, records) in &actual.records {
            let wanted = reference.records.get(&variable).map_or(&[][..], |it| it);
            let made =
                home(actual, records).map(|it| assignments(both, values, (it, &ours), wanted));
            let (made, first) = made.unwrap_or_default();
            neglected.extend(first.map(|it| (variable, it)));
            let is_intruder = intruders(reference, &theirs, wanted);
            for object in objects(actual, records) {
                let others = ours.of(object).iter().filter(|it| !made.contains(it));
                for &at in others.filter(|&&it| is_intruder(&twins[it].0)) {
                    let mut later = Reach::new(actual, at, 0, &[]).is_done;
                    later[at] |= actual.steps[at].action == Action::Call;
                    let known = usurped.entry((variable, object)).or_default();
                    known.resize(later.len(), false);
                    known.iter_mut().zip(later).for_each(|it| *it.0 |= it.1);
                }
            }
        }
        Self {
            locals,
            neglected,
            usurped,
        }
    }

    /// Whether the memory of a part of a variable may hold something else by a step.
    pub fn is_usurped(&self, actual: &Outline, variable: usize, part: &Part, step: usize) -> bool {
        let steps = self.usurped.get(&(variable, actual.root(part.node).0));
        part.in_memory && steps.is_some_and(|it| it[step])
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
        let is_first = |first: &FxHashSet<Part>| {
            first.len() == wanted.len() && wanted.iter().all(|it| first.contains(it))
        };
        !wanted.is_empty() && self.neglected.get(&variable).is_none_or(is_first)
    }
}
