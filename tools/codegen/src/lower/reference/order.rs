//! Finds the instructions that run when the source comes to their lines.
//!
//! The calls and the branches that both functions have are landmarks. An instruction is in order if
//! it comes after the same ones in both.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Check;
use super::outline::{Action, Form, LoopSet, Outline, Step};
use super::places::{Key, is_outside_loop};

/// For each step, the landmarks that may have been passed last. The entry is 0.
type Latest = Vec<Rc<[Key]>>;

/// Stands for every call that only one of the functions has.
const STRAY: Key = Key::MAX;

pub(super) fn check(actual: &Outline, check: &Check) -> Vec<bool> {
    let (reference, twins) = (&check.reference, &check.twins);
    let both = [actual, reference];
    let [calls, their_calls] = latest_in(both, |it| it == Action::Call);
    let [forks, their_forks] = latest_in(both, |it| matches!(it, Action::Call | Action::Branch));
    let is_in_order = |at: usize| {
        let (step, (twins, agreeing)) = (&actual.steps[at], &twins[at]);
        let follows = |theirs: &Latest, key| twins.iter().any(|&it| theirs[it].contains(key));
        let is_jump = |&it: &usize| *agreeing > step.levels.len() && starts_line(reference, it);
        *agreeing > step.own_depth()
            && !step.levels[step.own_depth()].is_merged
            && calls[at].iter().all(|it| follows(&their_calls, it))
            // A branch may be decided beforehand on some of the ways here.
            && forks[at].iter().any(|it| *it != STRAY && follows(&their_forks, it))
            && (step.action != Action::Jump || twins.iter().all(is_jump))
            && !twins.iter().any(|&it| has_left_loop(both, [at, it], check.kept_loops))
            && (!has_passed_effect(actual, at) || twins.iter().any(|&it| reference.is_loop_line(it)))
    };
    (0..actual.steps.len()).map(is_in_order).collect()
}

/// Whether a step is a store that LLVM has put behind its loop. If that loop has gone, the sign is
/// that the way round it comes to the store too.
fn has_left_loop(both: [&Outline; 2], [at, twin]: [usize; 2], kept: LoopSet) -> bool {
    let [actual, reference] = both;
    let (step, theirs) = (&actual.steps[at], reference.steps[twin].block);
    let Action::Store {
        value: Some(value), ..
    } = step.action
    else {
        return false;
    };
    let value = &actual.nodes[value];
    is_outside_loop(both, [at, twin], kept)
        || matches!(value.form, Form::Phi(_))
            && actual.steps[value.step].block == step.block
            && actual.loops.depth(step.block) < reference.loops.depth(theirs)
}

/// Whether a step that only computes has come behind a call or a store of a later line.
fn has_passed_effect(outline: &Outline, at: usize) -> bool {
    let step = &outline.steps[at];
    let earlier = outline.steps[outline.blocks[step.block].start..at].iter();
    let has_effect = |it: &&Step| matches!(it.action, Action::Call | Action::Store { .. });
    !has_effect(&step)
        && earlier.filter(has_effect).any(|effect| {
            let mut levels = step.levels.iter().zip(effect.levels.iter());
            let parting = levels.find(|(own, other)| own.exact != other.exact);
            parting.is_some_and(|(own, other)| !own.is_standard && own.number < other.number)
        })
}

/// Whether a step is a jump that stands for its line. That at the end of a block of the source has
/// the place of the opening brace, and LLVM gives its own jumps the places of their neighbours.
fn starts_line(outline: &Outline, at: usize) -> bool {
    let step = &outline.steps[at];
    let depth = step.own_depth();
    let line = |at: usize| Some(outline.steps[at].levels.get(depth)?.number).filter(|&it| it > 0);
    let mut earlier = outline.blocks[step.block].start..at;
    let is_onwards = match earlier.clone().rev().find_map(line) {
        Some(before) => Some(before) <= line(at),
        None => !step.follows_records && !earlier.any(|it| outline.steps[it].follows_records),
    };
    let goes_round = (outline.cfg.successors[step.block].iter()).any(|&it| it <= step.block);
    step.action == Action::Jump && (is_onwards || goes_round)
}

fn latest_in(both: [&Outline; 2], counts: fn(Action) -> bool) -> [Latest; 2] {
    let key = |it: &Step| it.key().filter(|_| counts(it.action));
    let [ours, theirs] = both.map(|it| FxHashSet::from_iter(it.steps.iter().filter_map(key)));
    let is_shared = |it: &Key| ours.contains(it) && theirs.contains(it);
    both.map(|outline| {
        latest(outline, |at, before| {
            let step = &outline.steps[at];
            match key(step).filter(is_shared) {
                Some(landmark) => Rc::from([landmark]),
                None if step.action != Action::Call || before.contains(&STRAY) => before,
                None => before.iter().copied().chain([STRAY]).collect(),
            }
        })
    })
}

fn latest(outline: &Outline, pass: impl Fn(usize, Rc<[Key]>) -> Rc<[Key]>) -> Latest {
    let mut all = vec![Rc::<[Key]>::default(); outline.steps.len()];
    all[0] = Rc::from([0]);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (block, steps) in outline.blocks.iter().enumerate() {
            let mut now = all[steps.start].clone();
            for at in steps.clone() {
                all[at] = now.clone();
                now = pass(at, now);
            }
            for &next in &outline.cfg.successors[block] {
                let old = &mut all[outline.blocks[next].start];
                let new = now.iter().filter(|it| !old.contains(it));
                if new.clone().next().is_some() {
                    *old = old.iter().chain(new).copied().collect();
                    changed |= next <= block;
                }
            }
        }
    }
    all
}
