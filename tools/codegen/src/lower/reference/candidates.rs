//! What a value of the reference may be, and when that holds.

use super::outline::LoopSet;
use super::samples::{ALL, SampleId, TRIALS, Trials};
use crate::sort::Sort;

/// What a node of the reference may be.
#[derive(Clone, Copy, PartialEq)]
pub struct Candidate {
    pub sample: SampleId,
    pub when: When,
    /// Those that take the ways which lead to it.
    pub trials: Trials,
}

impl Candidate {
    pub fn new(sample: SampleId, when: When) -> Self {
        Self {
            sample,
            when,
            trials: ALL,
        }
    }
}

/// When a candidate holds, if not always.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct When {
    /// Before the first round of these loops or after one, and not within a round.
    pub between: LoopSet,
    /// Only before the first round of these.
    pub before: LoopSet,
    /// It has been round these.
    pub later: LoopSet,
}

impl When {
    /// For what enters a loop, or comes round it.
    pub fn of_way(round: LoopSet, is_later: bool) -> Self {
        let (before, later) = if is_later { (0, round) } else { (round, 0) };
        Self {
            between: round,
            before,
            later,
        }
    }

    /// For what is computed from both.
    pub fn and(self, other: Self) -> Self {
        Self {
            between: self.between | other.between,
            before: self.before | other.before,
            later: self.later | other.later,
        }
    }

    /// For what is sometimes one and sometimes the other. A way that passes a loop by does not show
    /// that the value follows its rounds.
    pub fn merged(self, other: Self) -> Self {
        let followed = |it: Self| it.between & !it.before;
        Self {
            between: self.between | other.between,
            before: (self.before | other.before) & !followed(self) & !followed(other),
            later: self.later | other.later,
        }
    }

    pub fn rank(self) -> u32 {
        let limits = self.between.count_ones() + self.before.count_ones();
        limits * LoopSet::BITS + self.later.count_ones()
    }
}

/// When a value holds that is one of the candidates in each trial.
pub fn as_merge<'c>(
    candidates: impl Iterator<Item = &'c Candidate> + Clone,
    is_equal: impl Fn(SampleId, usize) -> bool,
) -> Option<When> {
    let best = |trial: usize| {
        let holding = candidates.clone().filter(|it| it.trials >> trial & 1 != 0);
        let equal = holding.filter(|it| is_equal(it.sample, trial));
        equal.map(|it| it.when).min_by_key(|it| it.rank())
    };
    let first = best(0)?;
    (1..TRIALS).try_fold(first, |when, trial| Some(when.merged(best(trial)?)))
}

/// The first of each list, then the second of each, and so on.
pub fn interleaved(lists: Vec<Vec<Candidate>>) -> Vec<Candidate> {
    let mut all = Vec::from_iter(lists.into_iter().flat_map(|it| it.into_iter().enumerate()));
    all.order_by_key(|it| it.0);
    all.into_iter().map(|it| it.1).collect()
}
