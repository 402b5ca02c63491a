//! Chooses the short or the long form of each `jmp` and `djmp`.
//!
//! All start short, and one grows when it does not reach. That can only affect the few short jumps
//! within reach of it, so only those are looked at again, and the time is linear. Padding counts
//! at its greatest, so that no length ever shrinks.

use super::evaluate::Expr;
use super::read::Program;
use super::sections::{Fragment, MAX_SECTION_BYTES, Tail};

/// How far a relative jump reaches backwards; forwards it is one less.
const REACH: i64 = 128;

pub fn choose_jumps(program: &mut Program) {
    for (index, section) in program.sections.iter_mut().enumerate() {
        let fragments = &mut section.fragments;
        let local_target = |fragment: &Fragment| {
            let Some((
                Tail::Jump {
                    target,
                    long: false,
                    ..
                },
                _,
            )) = &fragment.tail
            else {
                return None;
            };
            let Expr::At(at) = program.symbols.settle(target)? else {
                return None;
            };
            let inside = || (0..=fragments[at.fragment].bytes.len() as i64).contains(&at.offset);
            (at.section == index && inside()).then_some((at.fragment, at.offset))
        };
        let targets: Vec<_> = fragments.iter().map(local_target).collect();
        relax(fragments, &targets);
    }
}

/// `targets` has the fragment and offset that each jump aims at, if it may be short.
fn relax(fragments: &mut [Fragment], targets: &[Option<(usize, i64)>]) {
    let mut waiting: Vec<bool> = fragments.iter().map(is_short).collect();
    let mut queue: Vec<usize> = (0..fragments.len()).filter(|&at| waiting[at]).collect();
    while let Some(jump) = queue.pop() {
        waiting[jump] = false;
        if targets[jump].is_some_and(|target| reaches(fragments, jump, target)) {
            continue;
        }
        if let Some((Tail::Jump { long, .. }, _)) = &mut fragments[jump].tail {
            *long = true;
        }
        let before = within_reach(fragments, (0..jump).rev());
        let after = within_reach(fragments, jump + 1..fragments.len());
        for near in before.chain(after) {
            if is_short(&fragments[near]) && !std::mem::replace(&mut waiting[near], true) {
                queue.push(near);
            }
        }
    }
}

fn is_short(fragment: &Fragment) -> bool {
    matches!(fragment.tail, Some((Tail::Jump { long: false, .. }, _)))
}

fn greatest_length(fragment: &Fragment) -> i64 {
    let tail = match &fragment.tail {
        None => 0,
        Some((Tail::Jump { kind, long, .. }, _)) => kind.length(*long),
        Some((Tail::Align { to, .. }, _)) => to - 1,
        Some((Tail::Space { .. }, _)) => MAX_SECTION_BYTES,
    };
    fragment.bytes.len() as i64 + tail
}

/// The leading fragments of `run` that start within reach of its beginning.
fn within_reach(
    fragments: &[Fragment],
    run: impl Iterator<Item = usize>,
) -> impl Iterator<Item = usize> {
    run.scan(0, |passed, at| {
        let near = *passed <= REACH;
        *passed += greatest_length(&fragments[at]);
        near.then_some(at)
    })
}

fn reaches(fragments: &[Fragment], jump: usize, (target, offset): (usize, i64)) -> bool {
    let (between, room) = match target > jump {
        true => (&fragments[jump + 1..target], REACH - 1 - offset),
        false => (&fragments[target..=jump], REACH + offset),
    };
    let take = |room: i64, fragment| Some(room - greatest_length(fragment)).filter(|&r| r >= 0);
    room >= 0 && between.iter().try_fold(room, take).is_some()
}
