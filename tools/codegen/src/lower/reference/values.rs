//! Finds which values of the actual function each value of the reference can be.
//!
//! Arguments, loads and calls are paired by their places, and the rest is computed from them. In
//! each trial, a merge is the value of the way that its tests choose. An actual phi of a loop is
//! taken for the reference's if it starts alike, and must then be seen to go round alike.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds;
use super::candidates::{Candidate, When, as_merge, interleaved};
use super::forks::{self, Approach, Traffic};
use super::outline::{Action, Form, NodeId, Outline, Part, Stage, loop_bit};
use super::pairs::{arguments, comparison, stored};
use super::places::Key;
use super::samples::{ALL, SampleId, Samples, Trials};
use super::settled::Settled;
use crate::lower::builder::low_bits;
use crate::sort::Sort;

/// The most candidates of a node that are actual values, and the most others. What is left out
/// is hidden, as it is at the limits below.
const MOST_ACTUAL: usize = 12;
const MOST_OTHERS: usize = 6;
/// The most choices of operands for one node.
const MOST_CHOICES: usize = 48;
/// The most passes over the function, and the most fresh starts after a phi was mistaken.
const MOST_PASSES: usize = 16;
const MOST_STARTS: usize = 8;

pub struct Values {
    samples: Samples,
    /// For each node of the reference.
    candidates: Vec<Vec<Candidate>>,
    answers: FxHashMap<(Part, Part, Stage), bool>,
}

/// The ways into a block, for each time at which its tests are known.
type Ways = Vec<(When, Vec<(usize, Traffic)>)>;

struct Search<'s, 'a> {
    actual: &'s Outline<'a>,
    reference: &'s Outline<'a>,
    homes: &'s FxHashMap<NodeId, NodeId>,
    samples: Samples,
    candidates: Vec<Vec<Candidate>>,
    /// The actual calls and loads at each place, and the loads from each address.
    at_place: FxHashMap<Key, Vec<NodeId>>,
    from_address: FxHashMap<SampleId, Vec<NodeId>>,
    /// The actual comparisons of each kind at each place.
    tests_at: FxHashMap<(Key, &'a str), Vec<NodeId>>,
    /// The actual locals that are used at each place, apart from those of `homes`.
    locals_at: FxHashMap<Key, Vec<NodeId>>,
    /// The actual values of the reference's arguments, where the first records tell.
    arguments: FxHashMap<NodeId, Option<NodeId>>,
    /// For each load of the reference, the values that are stored to its address, with their steps.
    stored: FxHashMap<NodeId, Vec<(usize, NodeId)>>,
    /// For each block of the reference where branches meet.
    approaches: FxHashMap<usize, Approach>,
    /// The ways into those blocks, as far as this pass has needed them.
    ways: FxHashMap<usize, Ways>,
    loop_phis: Vec<NodeId>,
    /// Nodes of the reference with the actual phis that they are taken for, or were in error.
    pairs: FxHashSet<(NodeId, NodeId)>,
    mistakes: FxHashSet<(NodeId, NodeId)>,
}

impl Values {
    /// `homes` has the actual locals of those that hold variables.
    pub fn new(
        actual: &Outline,
        reference: &Outline,
        homes: &FxHashMap<NodeId, NodeId>,
        settled: &Settled,
    ) -> Self {
        let mut search = Search::new(actual, reference, homes);
        let wanted = search.wanted(settled);
        for start in 0..=MOST_STARTS {
            if start == MOST_STARTS {
                search.loop_phis.clear();
            }
            search.run(&wanted);
            let pairs = std::mem::take(&mut search.pairs).into_iter();
            let mistakes = Vec::from_iter(pairs.filter(|&it| !search.goes_round_alike(it)));
            if mistakes.is_empty() {
                break;
            }
            search.mistakes.extend(mistakes);
        }
        Self {
            samples: search.samples,
            candidates: search.candidates,
            answers: FxHashMap::default(),
        }
    }

    /// Whether an actual part of a variable is what the reference has, at some stage of its loops.
    pub fn agree(&mut self, part: &Part, wanted: &[Part], stage: Stage) -> bool {
        let mut done = part.offset;
        let meets = |it: &&Part| it.offset < part.end() && part.offset < it.end();
        for other in wanted.iter().filter(meets) {
            let key = (*part, *other, stage);
            let known = self.answers.get(&key).copied();
            let is_alike = known.unwrap_or_else(|| self.is_alike(part, other, stage));
            self.answers.insert(key, is_alike);
            if !is_alike || other.offset > done {
                return false;
            }
            done = other.end();
        }
        // A value that is all of its variable has only so many bytes.
        let width = self.samples.of_node[part.node].map_or(0, |it| self.samples.width(it));
        done >= part.end() || !part.in_memory && done >= part.offset.saturating_add(width)
    }

    /// Only the bytes that both have count.
    fn is_alike(&self, part: &Part, other: &Part, stage: Stage) -> bool {
        let is_comparable = part.in_memory == other.in_memory;
        let Some(sample) = self.samples.of_node[part.node].filter(|_| is_comparable) else {
            return false;
        };
        let start = part.offset.max(other.offset);
        let width = self.samples.width(sample);
        let end = (part.end().min(other.end())).min(part.offset.saturating_add(width));
        let cut = |of: &Part, number: u128| match of.in_memory {
            true => number.wrapping_add((start - of.offset).into()) & 0xFFFF,
            false => {
                let number = number.unbounded_shr(8 * u32::from(start - of.offset));
                number & low_bits(8 * u32::from(end.saturating_sub(start)))
            }
        };
        let candidates = self.candidates[other.node].iter();
        let candidates = candidates.filter(|it| it.when.between & stage.within == 0);
        let is_equal = |it, trial: usize| {
            cut(other, self.samples[it][trial]) == cut(part, self.samples[sample][trial])
        };
        let when = as_merge(candidates, is_equal);
        // In an unrolled loop, nothing ties a later round's value to those of the other variables.
        when.is_some_and(|it| it.before & !stage.entering == 0 && it.later & stage.unrolled == 0)
    }

    /// Whether a node of the reference can be an actual one.
    pub fn can_be(&self, node: NodeId, actual: NodeId) -> bool {
        let sample = self.samples.of_node[actual];
        (self.candidates[node].iter()).any(|it| Some(it.sample) == sample)
    }

    /// Whether it can be that in every trial, and in every round of its loops.
    pub fn is_throughout(&self, node: NodeId, actual: NodeId) -> bool {
        let wanted = (self.samples.of_node[actual], ALL, 0);
        (self.candidates[node].iter())
            .any(|it| (Some(it.sample), it.trials, it.when.between) == wanted)
    }

    /// The actual nodes that one of the reference can be, the likeliest first, and whether those are
    /// all that it can be. They are not if they only stand for some rounds of a loop.
    pub fn actual_nodes(&self, node: NodeId) -> (Vec<NodeId>, bool) {
        let all = &self.candidates[node];
        let nodes = all
            .iter()
            .filter_map(|it| self.samples.actual.get(it.sample));
        let is_told = |it: &Candidate| self.samples.is_actual(it.sample) && it.when.between == 0;
        (
            nodes.copied().collect(),
            !all.is_empty() && all.iter().all(is_told),
        )
    }
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(
        actual: &'s Outline<'a>,
        reference: &'s Outline<'a>,
        homes: &'s FxHashMap<NodeId, NodeId>,
    ) -> Self {
        let mut this = Self {
            actual,
            reference,
            homes,
            samples: Samples::new(actual),
            candidates: Vec::new(),
            at_place: FxHashMap::default(),
            from_address: FxHashMap::default(),
            tests_at: FxHashMap::default(),
            locals_at: FxHashMap::default(),
            arguments: arguments(actual, reference),
            stored: stored(reference),
            approaches: forks::approaches(reference),
            ways: FxHashMap::default(),
            loop_phis: Vec::from_iter((0..actual.nodes.len()).filter(|&it| actual.is_loop_phi(it))),
            pairs: FxHashSet::default(),
            mistakes: FxHashSet::default(),
        };
        for (id, node) in actual.nodes.iter().enumerate() {
            if let Form::Call | Form::Load(_) = node.form
                && let Some(key) = actual.steps[node.step].key()
            {
                this.at_place.entry(key).or_default().push(id);
            }
            if let Some(key) = comparison(actual, id) {
                this.tests_at.entry(key).or_default().push(id);
            }
            if matches!(node.form, Form::Local(_)) && !homes.values().any(|&it| it == id) {
                for key in node.users.iter().filter_map(|&it| actual.steps[it].key()) {
                    this.locals_at.entry(key).or_default().push(id);
                }
            }
            if let Form::Load(address) = node.form
                && let Some(address) = this.samples.of_node[address]
            {
                this.from_address.entry(address).or_default().push(id);
            }
        }
        this
    }

    fn inputs(&self, id: NodeId) -> Vec<NodeId> {
        match &self.reference.nodes[id].form {
            Form::Made(_, operands) => operands.clone(),
            Form::Phi(ways) => {
                let block = self.reference.steps[self.reference.nodes[id].step].block;
                let tests = self
                    .approaches
                    .get(&block)
                    .map(|it| it.tests(self.reference));
                let values = ways.iter().map(|it| it.1);
                values.chain(tests.into_iter().flatten()).collect()
            }
            &Form::Load(address) => {
                let stored = self.stored.get(&id).into_iter().flatten();
                stored.map(|it| it.1).chain([address]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The nodes that variables and stores' addresses depend on, in order, with their inputs.
    fn wanted(&self, settled: &Settled) -> Vec<(NodeId, Vec<NodeId>)> {
        let records = self.reference.records.values().flatten();
        let addresses = self
            .reference
            .steps
            .iter()
            .filter_map(|it| match it.action {
                Action::Store { address, .. } => Some(address),
                _ => None,
            });
        let mut work = Vec::from_iter(records.map(|it| it.1.node).chain(addresses));
        work.extend(settled.values());
        let mut inputs = vec![None; self.reference.nodes.len()];
        while let Some(id) = work.pop() {
            if inputs[id].is_none() {
                work.extend(inputs[id].insert(self.inputs(id)).iter());
            }
        }
        let all = inputs.into_iter().enumerate();
        all.filter_map(|(id, inputs)| Some((id, inputs?))).collect()
    }

    fn run(&mut self, wanted: &[(NodeId, Vec<NodeId>)]) {
        self.candidates = vec![Vec::new(); self.reference.nodes.len()];
        let mut changed_in = vec![None; self.reference.nodes.len()];
        for pass in 0..MOST_PASSES {
            self.ways.clear();
            for (id, inputs) in wanted {
                let is_new = |it: &NodeId| {
                    changed_in[*it].is_some_and(|then| then + usize::from(it >= id) >= pass)
                };
                if pass == 0 || inputs.iter().any(is_new) {
                    let found = self.find(*id);
                    if found != self.candidates[*id] {
                        (self.candidates[*id], changed_in[*id]) = (found, Some(pass));
                    }
                }
            }
            if !changed_in.contains(&Some(pass)) {
                break;
            }
        }
    }

    /// The likeliest come first.
    fn find(&mut self, id: NodeId) -> Vec<Candidate> {
        let mut found = Vec::<Candidate>::new();
        for new in self.given(id) {
            let covers = |a: &Candidate, b: &Candidate| {
                a.sample == b.sample && a.when.rank() <= b.when.rank() && b.trials & !a.trials == 0
            };
            if new.trials == 0 || found.iter().any(|it| covers(it, &new)) {
                continue;
            }
            let is_same = |it: &Candidate| (it.sample, it.when) == (new.sample, new.when);
            match found.iter_mut().find(|it| is_same(it) || covers(&new, it)) {
                Some(old) => (old.when, old.trials) = (new.when, old.trials | new.trials),
                None => found.push(new),
            }
        }
        self.add_merges(id, &mut found);
        while self.add_loop_phi(id, &mut found) {
            self.add_merges(id, &mut found);
        }
        found.order_by_key(|it| it.when.rank());
        let mut room = [MOST_OTHERS, MOST_ACTUAL];
        found.retain(|it| {
            let room = &mut room[usize::from(self.samples.is_actual(it.sample))];
            room.checked_sub(1).map(|less| *room = less).is_some()
        });
        found
    }

    /// What follows from the node's inputs.
    fn given(&mut self, id: NodeId) -> Vec<Candidate> {
        let (actual, reference) = (self.actual, self.reference);
        let node = &reference.nodes[id];
        let plain = |sample| Candidate::new(sample, When::default());
        if let Some(truth) = bounds::settled(reference, id) {
            return vec![plain(self.samples.truth(truth))];
        }
        let of_nodes = |samples: &Samples, nodes: &[NodeId]| {
            let alike = nodes
                .iter()
                .filter(|&&it| actual.nodes[it].bits == node.bits);
            Vec::from_iter(alike.filter_map(|&it| samples.of_node[it]).map(plain))
        };
        let step = &reference.steps[node.step];
        let at_place = step.key().and_then(|it| self.at_place.get(&it));
        let at_place = of_nodes(&self.samples, at_place.map_or(&[], |it| it));
        let round = reference.loops.innermost[step.block].map_or(0, loop_bit);
        match &node.form {
            Form::Made(operator, operands) => self.computed(operator, operands, node.bits),
            Form::Parameter => match self.arguments.get(&id) {
                Some(known) => of_nodes(&self.samples, known.as_slice()),
                None => {
                    let all = 0..actual.nodes.len();
                    let all = all.take_while(|&it| actual.nodes[it].form == Form::Parameter);
                    let is_free = |it: &NodeId| !self.arguments.values().any(|by| *by == Some(*it));
                    of_nodes(&self.samples, &Vec::from_iter(all.filter(is_free)))
                }
            },
            Form::Local(_) => {
                let keys = node
                    .users
                    .iter()
                    .filter_map(|&it| reference.steps[it].key());
                let near = keys.filter_map(|it| self.locals_at.get(&it)).flatten();
                let home = self.homes.get(&id);
                let all = home.into_iter().chain(near.filter(|_| home.is_none()));
                let alike = all.filter(|&&it| actual.nodes[it].form == node.form);
                of_nodes(&self.samples, &Vec::from_iter(alike.copied()))
            }
            Form::Call => at_place,
            Form::Phi(ways) if self.approaches.contains_key(&step.block) => {
                self.merged(step.block, ways)
            }
            Form::Phi(ways) => {
                let round = if reference.is_loop_phi(id) { round } else { 0 };
                let passed = |&(from, value): &(usize, NodeId)| {
                    let is_later = from >= step.block;
                    self.passed(value, When::of_way(round, is_later), is_later)
                };
                interleaved(ways.iter().map(passed).collect())
            }
            &Form::Load(address) => {
                let mut found = at_place;
                if found.is_empty() {
                    let addresses = self.candidates[address].iter();
                    for address in addresses {
                        let loads = self.from_address.get(&address.sample);
                        let loads = of_nodes(&self.samples, loads.map_or(&[], |it| it));
                        found.extend(loads.iter().map(|it| Candidate {
                            sample: it.sample,
                            ..*address
                        }));
                    }
                }
                for &(at, value) in self.stored.get(&id).into_iter().flatten().rev() {
                    let is_later = at > node.step;
                    if !is_later || round != 0 {
                        let when = When::of_way(if is_later { round } else { 0 }, is_later);
                        found.extend(self.passed(value, when, true));
                    }
                }
                found
            }
            _ => self.samples.constant(node).map(plain).into_iter().collect(),
        }
    }

    fn ways_into(&self, block: usize) -> Ways {
        let (approach, mut times) = (&self.approaches[&block], vec![When::default()]);
        let tests = approach.tests(self.reference);
        for it in tests.iter().flat_map(|&it| &self.candidates[it]) {
            times.extend((!times.contains(&it.when)).then_some(it.when));
        }
        let ways_at = |when: When| {
            let outcomes = |test: NodeId| {
                let all = self.candidates[test].iter();
                let all = all.filter(|it| it.when.and(when) == when);
                let mut all = Vec::from_iter(all.map(|it| (it.sample, it.trials)));
                if self.candidates[test].is_empty() {
                    all.extend(self.same_test(test).map(|it| (it, ALL)));
                }
                Vec::from_iter(all.into_iter().map(|it| (&self.samples[it.0], it.1)))
            };
            (when, approach.ways(self.reference, outcomes))
        };
        times.into_iter().map(ways_at).collect()
    }

    /// The one actual comparison of the same kind at the same place, for when the operands are not known.
    fn same_test(&self, test: NodeId) -> Option<SampleId> {
        let mut alike = self
            .tests_at
            .get(&comparison(self.reference, test)?)?
            .iter();
        self.samples.of_node[*alike.next().filter(|_| alike.next().is_none())?]
    }

    fn merged(&mut self, block: usize, incoming: &[(usize, NodeId)]) -> Vec<Candidate> {
        if !self.ways.contains_key(&block) {
            self.ways.insert(block, self.ways_into(block));
        }
        let mut lists = Vec::new();
        for (when, ways) in &self.ways[&block] {
            for (value, trials) in forks::choices(ways, incoming) {
                // A way that brings nothing may bring anything.
                let any = incoming.iter().map(|it| it.1).filter(|_| value.is_none());
                for value in any.chain(value) {
                    let mut list = self.passed(value, *when, false);
                    list.iter_mut().for_each(|it| it.trials &= trials);
                    lists.push(list);
                }
            }
        }
        interleaved(lists)
    }

    /// What comes round a loop must be an actual value, or there would be no end of them.
    fn passed(&self, from: NodeId, when: When, only_actual: bool) -> Vec<Candidate> {
        let all = self.candidates[from].iter();
        let all = all.filter(|it| !only_actual || self.samples.is_actual(it.sample));
        Vec::from_iter(all.map(|it| Candidate {
            when: it.when.and(when),
            ..*it
        }))
    }

    fn computed(&mut self, operator: &str, operands: &[NodeId], bits: u32) -> Vec<Candidate> {
        // The sum of their positions, when and in which trials they hold, and their samples.
        let mut choices = vec![(0, When::default(), ALL, Vec::new())];
        for &operand in operands {
            let longer = |(rank, when, trials, samples): &(usize, When, Trials, Vec<SampleId>)| {
                let all = self.candidates[operand].iter().zip(*rank..);
                let all = all.filter(|it| it.0.trials & trials != 0);
                Vec::from_iter(all.map(|(it, rank)| {
                    let samples = [samples, &[it.sample][..]].concat();
                    (rank, when.and(it.when), trials & it.trials, samples)
                }))
            };
            choices = choices.iter().flat_map(longer).collect();
            choices.order_by_key(|it| it.0);
            choices.truncate(MOST_CHOICES);
        }
        let made = |(_, when, trials, operands): (_, _, _, Vec<_>)| Candidate {
            sample: self.samples.made(operator, &operands, bits),
            when,
            trials,
        };
        choices.into_iter().map(made).collect()
    }

    fn merge_of(&self, sample: SampleId, candidates: &[Candidate]) -> Option<When> {
        let is_equal = |it, trial: usize| self.samples[it][trial] == self.samples[sample][trial];
        as_merge(candidates.iter(), is_equal)
    }

    fn add_merges(&self, id: NodeId, found: &mut Vec<Candidate>) {
        // Every truth would pass for a merge of the two.
        if found.len() < 2 || self.reference.nodes[id].bits == 1 {
            return;
        }
        let alike = found.iter().flat_map(|it| self.samples.like(it.sample));
        let mut alike = Vec::from_iter(alike.copied());
        alike.order_by(|a, b| b.cmp(a));
        alike.dedup();
        alike.retain(|&sample| {
            found
                .iter()
                .all(|it| (it.sample, it.trials) != (sample, ALL))
        });
        let merges = Vec::from_iter(alike.into_iter().filter_map(|sample| {
            let when = self.merge_of(sample, found)?;
            Some(Candidate::new(sample, when))
        }));
        found.splice(0..0, merges);
    }

    /// When an actual phi's first values hold as candidates, or its later ones.
    fn ways_in(&self, phi: NodeId, are_later: bool, found: &[Candidate]) -> Option<When> {
        let node = &self.actual.nodes[phi];
        let (Form::Phi(ways), block) = (&node.form, self.actual.steps[node.step].block) else {
            return None;
        };
        let ways = ways.iter().filter(|it| (it.0 >= block) == are_later);
        // Where several ways come in together, none of them is for all trials.
        let mut found = found.to_vec();
        if ways.clone().count() > 1 {
            found.iter_mut().for_each(|it| it.trials = ALL);
        }
        let ways = ways.map(|it| self.merge_of(self.samples.of_node[it.1]?, &found));
        ways.reduce(|a, b| Some(a?.merged(b?)))?
    }

    /// A load counts as a phi, since LLVM may keep what it reads in one.
    fn add_loop_phi(&mut self, id: NodeId, found: &mut Vec<Candidate>) -> bool {
        let node = &self.reference.nodes[id];
        let round = self.reference.loops.innermost[self.reference.steps[node.step].block];
        let can_be = self.reference.is_loop_phi(id) || self.stored.contains_key(&id);
        let Some(round) = round.filter(|_| can_be).map(loop_bit) else {
            return false;
        };
        let new = self.loop_phis.iter().find_map(|&phi| {
            let sample = self.samples.of_node[phi]?;
            let is_new = self.actual.nodes[phi].bits == node.bits
                && found
                    .iter()
                    .all(|it| it.sample != sample || it.when.between & round != 0)
                && !self.mistakes.contains(&(id, phi));
            is_new.then_some(())?;
            let mut when = self.ways_in(phi, false, found)?;
            for loops in [&mut when.between, &mut when.before, &mut when.later] {
                *loops &= !round;
            }
            Some((phi, Candidate::new(sample, when)))
        });
        let Some((phi, candidate)) = new else {
            return false;
        };
        self.pairs.insert((id, phi));
        found.retain(|it| it.sample != candidate.sample);
        found.insert(0, candidate);
        true
    }

    fn goes_round_alike(&self, (id, phi): (NodeId, NodeId)) -> bool {
        let inputs = self.inputs(id).into_iter();
        let is_value = |&it: &NodeId| self.reference.nodes[id].form != Form::Load(it);
        let all = inputs.filter(is_value).chain([id]);
        let all = Vec::from_iter(all.flat_map(|it| &self.candidates[it]).copied());
        self.ways_in(phi, true, &all).is_some()
    }
}
