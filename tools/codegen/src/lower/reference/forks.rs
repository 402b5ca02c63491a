//! Which way each trial takes into a block where branches meet.
//!
//! LLVM drops the records within a branch, and removes a branch whose effect nothing reads. A
//! record from before the branch may then outlive it. So a way's value counts only in the trials
//! that take it, and every value that can come has some.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::arithmetic::noise;
use super::outline::{Fork, Form, NodeId, Outline};
use super::samples::{ALL, SMALL, Sample, Trials, each_trial, is_constant, trials_where};

/// These are given to the values that only small trials take, or none.
const SPARE: Trials = ALL / 0xF * 0b0100;

/// The blocks that lead to one from the last that dominates it, without going round a loop.
pub struct Approach {
    /// In order, and with that block last.
    blocks: Vec<usize>,
}

/// How a block or an edge is come to.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub trials: Trials,
    /// No constant rules it out.
    is_open: bool,
}

impl Approach {
    pub fn new(outline: &Outline, end: usize) -> Self {
        let (start, mut work) = (outline.cfg.idom(end), vec![end]);
        let mut blocks = BTreeSet::new();
        while let Some(block) = work.pop() {
            if blocks.insert(block) && Some(block) != start {
                let sources = outline.cfg.predecessors[block].iter();
                work.extend(sources.filter(|&&it| it < block));
            }
        }
        let blocks = blocks.into_iter().collect();
        Self { blocks }
    }

    fn onwards(&self, outline: &Outline, block: usize) -> Vec<usize> {
        let all = outline.cfg.successors[block].iter().copied();
        Vec::from_iter(all.filter(|it| *it > block && self.blocks.binary_search(it).is_ok()))
    }

    /// Its branch, if that chooses between ways.
    fn fork<'o>(&self, outline: &'o Outline, block: usize) -> Option<&'o Fork> {
        let is_choice = self.onwards(outline, block).len() > 1;
        outline.forks[block].as_ref().filter(|_| is_choice)
    }

    /// What decides the way.
    pub fn tests(&self, outline: &Outline) -> Vec<NodeId> {
        let forks = self.blocks.iter().filter_map(|&it| self.fork(outline, it));
        forks.map(|it| it.test).collect()
    }

    /// Each block that the end is entered from, with the trials that may come that way. `outcomes`
    /// gives what a test may be, and in which trials.
    pub fn ways<'s>(
        &self,
        outline: &Outline,
        outcomes: impl Fn(NodeId) -> Vec<(&'s Sample, Trials)>,
    ) -> Vec<(usize, Traffic)> {
        let (mut traffic, mut ways) = (vec![Traffic::default(); self.blocks.len()], Vec::new());
        (traffic[0].trials, traffic[0].is_open) = (ALL, true);
        for (at, &block) in self.blocks.iter().enumerate() {
            let (here, onwards) = (traffic[at], self.onwards(outline, block));
            let fork = self.fork(outline, block);
            let edges = fork.map(|it| divide(it, block, &onwards, &outcomes(it.test)));
            for (number, &next) in onwards.iter().enumerate() {
                let edge = edges.as_ref().map_or(here, |it| Traffic {
                    trials: here.trials & it[number].trials,
                    is_open: here.is_open && it[number].is_open,
                });
                let there = &mut traffic[self.blocks.partition_point(|&it| it < next)];
                there.trials |= edge.trials;
                there.is_open |= edge.is_open;
                ways.extend((self.blocks.last() == Some(&next)).then_some((block, edge)));
            }
        }
        ways
    }
}

/// For the blocks that have phis, and are no loop's first.
pub fn approaches(outline: &Outline) -> FxHashMap<usize, Approach> {
    let mut all = FxHashMap::default();
    for node in &outline.nodes {
        let block = outline.steps[node.step].block;
        let mut sources = outline.cfg.predecessors[block].iter();
        if matches!(node.form, Form::Phi(_)) && sources.all(|&it| it < block) {
            all.entry(block)
                .or_insert_with(|| Approach::new(outline, block));
        }
    }
    all
}

/// The values that a phi takes from some ways, each with its trials. `None` is for the ways that
/// bring nothing. One that only small trials take, or none, is given some others.
pub fn choices(
    ways: &[(usize, Traffic)],
    incoming: &[(usize, NodeId)],
) -> Vec<(Option<NodeId>, Trials)> {
    let mut choices = Vec::<(Option<NodeId>, Trials)>::new();
    for (from, traffic) in ways.iter().filter(|it| it.1.is_open) {
        let value = incoming.iter().find(|it| it.0 == *from).map(|it| it.1);
        match choices.iter_mut().find(|it| it.0 == value) {
            Some(known) => known.1 |= traffic.trials,
            None => choices.push((value, traffic.trials)),
        }
    }
    let is_untried = |&at: &usize| choices[at].0.is_some() && choices[at].1 & !SMALL == 0;
    let untried = Vec::from_iter((0..choices.len()).filter(is_untried));
    for (trial, &at) in each_trial(SPARE).zip(untried.iter().cycle()) {
        choices.iter_mut().for_each(|it| it.1 &= !(1 << trial));
        choices[at].1 |= 1 << trial;
    }
    choices
}

/// What a branch sends to each of `targets`.
fn divide(
    fork: &Fork,
    block: usize,
    targets: &[usize],
    outcomes: &[(&Sample, Trials)],
) -> Vec<Traffic> {
    let known = outcomes.iter().fold(0, |all, it| all | it.1);
    let is_settled = known == ALL && outcomes.iter().all(|it| is_constant(it.0));
    let toward = |(number, &target): (usize, &usize)| {
        // A trial that goes elsewhere never comes to the end, and so rules nothing out.
        let may_go = |to: usize| to == target || !targets.contains(&to);
        let taken = outcomes.iter().fold(0, |all, &(sample, trials)| {
            all | trials & trials_where(|it| may_go(fork.target(sample[it])))
        });
        // Nothing else follows this guess, so only a value that all the ways have will pass.
        let is_guessed = |it| noise((block, it)) as usize % targets.len() == number;
        let guessed = if known == ALL {
            0
        } else {
            trials_where(is_guessed)
        };
        Traffic {
            trials: taken | guessed & !known,
            is_open: taken != 0 || !is_settled,
        }
    };
    targets.iter().enumerate().map(toward).collect()
}
