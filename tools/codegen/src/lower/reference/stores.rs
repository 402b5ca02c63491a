//! Finds where memory is not as the source has it, since LLVM has put off, dropped or hastened a store.
//!
//! Each store of the reference is paired with the actual ones that stand for it. Its target cannot
//! be believed wherever one function may have made its store and the other is yet to.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Check;
use super::extents::Extent;
use super::outline::{Action, Form, NodeId, Outline, Step, loop_bit};
use super::reach::Reach;
use super::values::Values;
use crate::llvm::Source;

/// Some memory that is not to be believed.
pub struct Misplaced<'a> {
    /// An actual node with a distance from it, and a size, if all of those are known.
    pub bytes: Option<(NodeId, u16, u16)>,
    /// The local or the global that it lies in, if that is known.
    pub object: Option<NodeId>,
    pub global: Option<&'a str>,
    /// Where it may be in that global.
    pub extent: Option<Extent>,
    /// The actual steps before which that is so.
    pub steps: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Store {
    step: usize,
    address: NodeId,
    size: Option<u16>,
    root: NodeId,
    offset: Option<u16>,
}

impl Store {
    /// Within its root.
    fn bytes(&self) -> Option<Range<u16>> {
        Some(self.offset?..self.offset?.saturating_add(self.size?))
    }

    fn extent(&self, outline: &Outline, origin: NodeId) -> Option<Extent> {
        let start = self.offset.map_or((self.address, 0), |it| (self.root, it));
        Extent::new(outline, start, self.size, origin)
    }

    /// Whether two stores to one root may have a byte in common.
    fn is_near(&self, other: &Self) -> bool {
        let both = self.bytes().zip(other.bytes());
        both.is_none_or(|(a, b)| a.start < b.end && b.start < a.end)
    }
}

/// What an actual store is to one of the reference.
#[derive(Clone, Copy)]
enum Kinship {
    /// It has the same place.
    Twin,
    /// It has a place that no store of the reference has.
    Merged,
    /// It is a later one, which made the other needless.
    Overwriter,
}

fn stores(outline: &Outline) -> Vec<Store> {
    let one = |(step, it): (usize, &Step)| {
        let Action::Store { address, size, .. } = it.action else {
            return None;
        };
        let (root, offset) = outline.root(address);
        Some(Store {
            step,
            address,
            size,
            root,
            offset,
        })
    };
    outline.steps.iter().enumerate().filter_map(one).collect()
}

fn global<'a>(outline: &Outline<'a>, root: NodeId) -> Option<&'a str> {
    match outline.nodes[root].form {
        Form::Global(name) => Some(name),
        _ => None,
    }
}

/// Whether a store is to bytes of a local that no earlier store or call can have filled.
fn is_first(outline: &Outline, store: &Store, earlier: &[Store]) -> bool {
    let is_earlier_call = |&at: &usize| at < store.step && outline.steps[at].action == Action::Call;
    outline.is_local(store.root)
        && !(earlier.iter()).any(|it| it.root == store.root && it.is_near(store))
        && !outline.nodes[store.root].users.iter().any(is_earlier_call)
}

struct Pairing<'p, 'a> {
    actual: &'p Outline<'a>,
    reference: &'p Outline<'a>,
    values: &'p Values,
    source: &'p Source<'a>,
    /// For each step of the two, whether it is a call before which LLVM must make its stores to
    /// any global that is exposed.
    flushes: [Vec<bool>; 2],
    locals: &'p FxHashMap<NodeId, NodeId>,
    /// For each actual step, the first and the last of the reference's at its place.
    places: Vec<Option<[usize; 2]>>,
}

pub(super) fn find<'a>(
    source: &Source<'a>,
    actual: &Outline<'a>,
    check: &Check<'a>,
) -> Vec<Misplaced<'a>> {
    let (reference, twins) = (&check.reference, &check.twins);
    let own = |at: usize| Some([*twins[at].0.first()?, *twins[at].0.last()?]);
    let nearest = |at: usize| {
        let block = &actual.blocks[actual.steps[at].block];
        (at..block.end).chain((0..at).rev()).find_map(own)
    };
    let is_flush = |it: &Step| it.action == Action::Call && it.reads_all;
    let flushes = actual.steps.iter().filter(|it| is_flush(it));
    let flushes = FxHashSet::from_iter(flushes.filter_map(Step::key));
    let is_twin =
        |it: &Step| it.action == Action::Call && it.key().is_some_and(|it| flushes.contains(&it));
    let pairing = Pairing {
        source,
        flushes: [
            actual.steps.iter().map(is_flush).collect(),
            reference.steps.iter().map(is_twin).collect(),
        ],
        actual,
        reference,
        values: &check.values,
        locals: &check.homes.locals,
        places: (0..actual.steps.len()).map(nearest).collect(),
    };
    let (ours, theirs) = (stores(actual), stores(reference));
    let key = |outline: &Outline, it: &Store| outline.steps[it.step].key();
    let originals = FxHashSet::from_iter(theirs.iter().filter_map(|it| key(reference, it)));
    let mut found = Vec::new();
    for (at, wanted) in theirs.iter().enumerate() {
        let meets = |it: &&Store| pairing.may_meet(wanted, it);
        let is_twin =
            |it: &&Store| key(actual, it).is_some() && key(actual, it) == key(reference, wanted);
        let mut made = Vec::from_iter(ours.iter().filter(is_twin));
        if made.iter().any(meets) {
            made.retain(meets);
        }
        let has_twin = !made.is_empty();
        if !has_twin {
            let (reach, home) = (Reach::new(reference, wanted.step, 0, &[]), wanted.step);
            let block = |it: usize| reference.steps[it].block;
            let is_original = |store: &Store| {
                let is_it = |it: &Store| key(reference, it) == key(actual, store);
                theirs.iter().any(|it| is_it(it) && it.size == store.size)
            };
            // A later store stands for it, or one that is made of several.
            let is_heir = |store: &&Store| {
                pairing.places[store.step].is_some_and(|[_, it]| {
                    let is_larger = store.size.is_none() || store.size > wanted.size;
                    it == home
                        || reach.is_done[it]
                        || is_larger && block(it) == block(home) && !is_original(store)
                })
            };
            made.extend(ours.iter().filter(meets).filter(is_heir));
        }
        for store in &made {
            let is_original = key(actual, store).is_some_and(|it| originals.contains(&it));
            let kinship = match (has_twin, is_original) {
                (true, _) => Kinship::Twin,
                (false, true) => Kinship::Overwriter,
                (false, false) => Kinship::Merged,
            };
            found.push(pairing.moved(wanted, store, kinship));
        }
        // A local's first value may be built in place, by whatever made it.
        if let Some(rest) = pairing.unmade(wanted, &made, has_twin)
            && !is_first(reference, wanted, &theirs[..at])
        {
            found.extend(pairing.dropped(&rest));
        }
    }
    found.retain(|it| !it.steps.is_empty());
    found
}

impl<'a> Pairing<'_, 'a> {
    /// Those of `flushes` that hold for a store, and for the actual one that stands for it.
    fn flushes(&self, wanted: &Store, made: Option<&Store>) -> [Vec<bool>; 2] {
        let is_exposed = |&origin: &NodeId| match self.reference.nodes[origin].form {
            Form::Global(name) => self.source.is_exposed(name),
            Form::Number(0) => origin != wanted.root,
            _ => false,
        };
        if !self
            .reference
            .origins(&[wanted.root])
            .iter()
            .all(is_exposed)
        {
            return Default::default();
        }
        let mut borrowers = self.reference.steps[wanted.step].borrowers.clone();
        borrowers.extend(
            made.iter()
                .flat_map(|it| &self.actual.steps[it.step].borrowers),
        );
        let holds = |(step, &is_flush): (&Step, &bool)| {
            is_flush && !step.levels.iter().any(|it| borrowers.contains(&it.exact))
        };
        [(self.actual, 0), (self.reference, 1)].map(|(it, side)| {
            it.steps
                .iter()
                .zip(&self.flushes[side])
                .map(holds)
                .collect()
        })
    }

    /// LLVM numbers the parts of a static that it splits.
    fn is_split(&self, wanted: &Store, made: &Store) -> bool {
        let names = global(self.reference, wanted.root).zip(global(self.actual, made.root));
        let rest = names.and_then(|(whole, part)| part.strip_prefix(whole));
        rest.is_some_and(|it| it.starts_with('.'))
    }

    fn shares_root(&self, wanted: &Store, made: &Store) -> bool {
        match self.locals.get(&wanted.root) {
            Some(&home) => home == made.root,
            None => self.values.can_be(wanted.root, made.root),
        }
    }

    fn may_meet(&self, wanted: &Store, made: &Store) -> bool {
        self.is_split(wanted, made)
            || self.shares_root(wanted, made) && wanted.is_near(made)
            || !self.reference.is_local(wanted.root)
                && self.values.can_be(wanted.address, made.address)
    }

    /// The part of a store that the actual ones leave out. One at an index may meet it, but only a
    /// twin is taken to make it.
    fn unmade(&self, wanted: &Store, made: &[&Store], are_twins: bool) -> Option<Store> {
        // A store to one place is the heir to one round at most, or to one choice of the pointer.
        let is_fixed = |it: &&Store| {
            it.bytes()
                .is_some_and(|it| Some(it.len()) <= wanted.size.map(usize::from))
                && (self.actual.is_local(it.root) || global(self.actual, it.root).is_some())
        };
        let varies = || self.reference.origins(&[wanted.root]) != [wanted.root];
        if !are_twins && made.iter().all(is_fixed) && varies() {
            return Some(*wanted);
        }
        let Some(bytes) = wanted.bytes().filter(|_| !made.is_empty()) else {
            let is_in_object = self.reference.is_local(wanted.root)
                || global(self.reference, wanted.root).is_some();
            let makes_it = |it: &&Store| {
                are_twins
                    || !is_in_object
                    || it.size != wanted.size
                    || self.values.can_be(wanted.address, it.address)
            };
            return (!made.iter().any(makes_it)).then_some(*wanted);
        };
        let reach = |it: &&Store| match it.bytes() {
            Some(own) if self.shares_root(wanted, it) => own,
            _ if are_twins || it.offset.is_some() || !self.shares_root(wanted, it) => bytes.clone(),
            _ => 0..0,
        };
        let reaches = Vec::from_iter(made.iter().map(reach));
        let mut rest = bytes.filter(|byte| !reaches.iter().any(|it| it.contains(byte)));
        let first = rest.next()?;
        Some(Store {
            offset: Some(first),
            size: Some(rest.next_back().unwrap_or(first) - first + 1),
            ..*wanted
        })
    }

    fn moved(&self, wanted: &Store, made: &Store, kinship: Kinship) -> Misplaced<'a> {
        let (actual, reference) = (self.actual, self.reference);
        let depth_in = |of: &Outline, it: &Store| of.loops.depth(of.steps[it.step].block);
        let depths = [depth_in(actual, made), depth_in(reference, wanted)];
        // Both are in the same loop unless the store has left it, and outer ones may have gone.
        let is_in_round = |of: &Outline, it: &Store| of.loops.innermost[of.steps[it.step].block];
        let is_in_loop = is_in_round(actual, made).is_some_and(|id| {
            let own = is_in_round(reference, wanted);
            let blocks = actual.loops.loops[id].blocks.iter();
            let mut places = blocks.filter_map(|&it| self.places[actual.blocks[it].end - 1]);
            own.is_some_and(|own| {
                places.all(|it| reference.loops.contains(own, reference.steps[it[0]].block))
            })
        });
        let least = depths[0].min(depths[1]);
        let depths = if is_in_loop { depths } else { [least; 2] };
        let flushes = self.flushes(wanted, Some(made));
        let ours = Reach::new(actual, made.step, depths[0], &flushes[0]);
        let theirs = Reach::new(reference, wanted.step, depths[1], &flushes[1]);
        let is_misplaced = |&at: &usize| {
            let Some([first, last]) = self.places[at].filter(|_| flushes[0].get(at) != Some(&true))
            else {
                return false;
            };
            let is_late = ours.is_due[at] && theirs.is_done[first];
            let is_early = ours.is_done[at] && theirs.is_due[last];
            let is_missed = !ours.is_done[at] && theirs.is_done[first];
            let is_early = is_early && !self.is_test(first, wanted.step);
            match kinship {
                Kinship::Twin | Kinship::Merged => is_late || is_early,
                Kinship::Overwriter => is_late || is_missed,
            }
        };
        let base = (made.root, made.offset);
        let (node, offset) = base.1.map_or((made.address, 0), |it| (base.0, it));
        // One address would not do for all the rounds of a loop.
        let is_whole = wanted.offset.is_none()
            && (global(actual, made.root).is_some() || actual.is_local(made.root));
        let name = global(actual, made.root);
        let is_indexed = is_whole && name.is_some() && name == global(reference, wanted.root);
        Misplaced {
            bytes: made.size.filter(|_| !is_whole).map(|it| (node, offset, it)),
            object: actual.is_local(made.root).then_some(made.root),
            global: name,
            extent: wanted.extent(reference, wanted.root).filter(|_| is_indexed),
            steps: (0..actual.steps.len()).filter(is_misplaced).collect(),
        }
    }

    /// Whether a step is on the first line of a loop round a store, which is also run after it.
    fn is_test(&self, step: usize, store: usize) -> bool {
        let steps = &self.reference.steps;
        let within = self.reference.rounds_at(step, steps[step].own_depth());
        let mut loops = self.reference.loops_round(steps[store].block);
        loops.any(|it| {
            let is_inside = self.reference.loops.contains(it, steps[step].block);
            is_inside && within & loop_bit(it) == 0
        })
    }

    /// The actual locals that a pointer of the reference may lead to.
    fn locals_like(&self, pointer: NodeId) -> impl Iterator<Item = NodeId> {
        let is_local = |&it: &NodeId| matches!(self.actual.nodes[it].form, Form::Local(_));
        let locals = (0..self.actual.nodes.len()).filter(is_local);
        locals.filter(move |&it| self.values.can_be(pointer, it))
    }

    /// The actual locals whose addresses the reference puts in memory.
    fn captured(&self) -> Vec<NodeId> {
        let kept = (self.reference.steps.iter()).filter_map(|it| match it.action {
            Action::Store { value, .. } => value,
            _ => None,
        });
        let targets = self.reference.origins(&Vec::from_iter(kept));
        let homes = targets.iter().filter_map(|it| self.locals.get(it));
        homes.copied().collect()
    }

    /// The actual nodes that an origin of the reference's addresses stands for, and for each whether
    /// it is that very address. If not, it only lies in the same object.
    fn targets(&self, origin: NodeId) -> Vec<(NodeId, bool)> {
        if self.reference.is_local(origin) {
            return match self.locals.get(&origin) {
                Some(&home) => vec![(home, true)],
                None => self.locals_like(origin).map(|it| (it, true)).collect(),
            };
        }
        let (nodes, are_all) = self.values.actual_nodes(origin);
        if let Some(&first) = nodes.first()
            && !self.actual.is_local(first)
            && self.values.is_throughout(origin, first)
        {
            return vec![(first, true)];
        }
        // A pointer that cannot be told may lead to any local whose address is in memory.
        let others = if are_all { Vec::new() } else { self.captured() };
        let nodes = nodes.into_iter().map(|it| (it, are_all));
        nodes
            .chain(others.into_iter().map(|it| (it, false)))
            .collect()
    }

    /// There is nothing if its target is gone too.
    fn dropped(&self, wanted: &Store) -> Vec<Misplaced<'a>> {
        let (actual, reference) = (self.actual, self.reference);
        let flushes = self.flushes(wanted, None);
        let reach = Reach::new(reference, wanted.step, 0, &flushes[1]);
        let is_done = |it: [usize; 2]| reach.is_done[it[0]];
        let is_flush = |at: usize| flushes[0].get(at) == Some(&true);
        let steps = (0..actual.steps.len()).filter(|&at| self.places[at].is_some_and(is_done));
        let steps = Vec::from_iter(steps.filter(|&at| !is_flush(at)));
        let mut found = Vec::new();
        for origin in reference.origins(&[wanted.root]) {
            let extent = wanted.extent(reference, origin);
            match reference.nodes[origin].form {
                Form::Number(0) if origin != wanted.root => {}
                Form::Global(name) => found.push(Misplaced {
                    bytes: None,
                    object: None,
                    global: Some(name),
                    extent,
                    steps: steps.clone(),
                }),
                _ => found.extend(self.targets(origin).into_iter().map(|(node, is_exact)| {
                    // A pointer that walks, or is chosen, is not at one place.
                    let is_fixed = is_exact && origin == wanted.root;
                    let bytes = wanted.offset.zip(wanted.size).filter(|_| is_fixed);
                    let (root, start) = actual.root(node);
                    let extent = extent.clone().zip(start).filter(|_| is_exact);
                    Misplaced {
                        bytes: bytes.map(|it| (node, it.0, it.1)),
                        object: actual.is_local(root).then_some(root),
                        global: global(actual, root),
                        extent: extent.map(|it| it.0.shifted(it.1)),
                        steps: steps.clone(),
                    }
                })),
            }
        }
        found
    }
}
