//! How often each block runs, by the method of Wu and Larus.

use super::{Cfg, Loops};

const MOST_ROUNDS: f32 = 256.0;
const ENDLESS_ROUNDS: f32 = 64.0;
/// Keeps deep nests of loops finite.
const MOST_RUNS: f32 = 1e12;

/// The runs of each block for one run of the entry. `chances` is parallel to `cfg.successors`.
pub fn frequencies(cfg: &Cfg, loops: &Loops, chances: &[Vec<f32>]) -> Vec<f32> {
    let mut flow = Flow {
        cfg,
        chances,
        rounds: vec![1.0; cfg.successors.len()],
        leaving_scale: vec![1.0; loops.loops.len()],
        runs: vec![0.0; cfg.successors.len()],
        loops,
    };
    for (id, each) in loops.loops.iter().enumerate() {
        let leaving = 1.0 - flow.spread(&each.blocks, Some(id));
        let rounds = if leaving < 1e-5 {
            ENDLESS_ROUNDS
        } else {
            leaving.recip().min(MOST_ROUNDS)
        };
        flow.rounds[each.header] = rounds;
        if leaving >= 1e-5 {
            flow.leaving_scale[id] = leaving.recip() / rounds;
        }
    }
    flow.spread(&cfg.order, None);
    flow.runs
}

struct Flow<'a> {
    cfg: &'a Cfg,
    loops: &'a Loops,
    chances: &'a [Vec<f32>],
    /// For each header that has been dealt with, its runs for each entry.
    rounds: Vec<f32>,
    /// Makes what leaves a loop equal what entered it, where its rounds were capped.
    leaving_scale: Vec<f32>,
    runs: Vec<f32>,
}

impl Flow<'_> {
    /// Enters the first of `blocks` once, and returns how much comes back to it.
    fn spread(&mut self, blocks: &[usize], within: Option<usize>) -> f32 {
        let Some(&first) = blocks.first() else {
            return 0.0;
        };
        for &block in blocks {
            self.runs[block] = 0.0;
        }
        self.runs[first] = 1.0;
        let mut back = 0.0;
        for &block in blocks {
            self.runs[block] = (self.runs[block] * self.rounds[block]).min(MOST_RUNS);
            for (&to, chance) in self.cfg.successors[block].iter().zip(&self.chances[block]) {
                let mut share = self.runs[block] * chance;
                let mut left = self.loops.innermost[block];
                while let Some(id) = left.filter(|&id| !self.loops.contains(id, to)) {
                    share *= self.leaving_scale[id];
                    left = self.loops.loops[id].parent;
                }
                if to == first {
                    back += share;
                } else if self.cfg.position(to) > self.cfg.position(block)
                    && within.is_none_or(|id| self.loops.contains(id, to))
                {
                    self.runs[to] += share;
                }
            }
        }
        back
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(edges: &[&[(usize, f32)]]) -> Vec<f32> {
        let (successors, chances): (Vec<_>, Vec<_>) =
            edges.iter().map(|out| out.iter().copied().unzip()).unzip();
        let cfg = Cfg::new(successors);
        frequencies(&cfg, &Loops::new(&cfg), &chances)
    }

    #[test]
    fn nested_loops_multiply() {
        let inner = [(2, 0.75), (3, 0.25)];
        let found = runs(&[&[(1, 1.0)], &[(2, 1.0)], &inner, &[(1, 0.5), (4, 0.5)], &[]]);
        assert_eq!(found, [1.0, 2.0, 8.0, 2.0, 1.0]);
    }

    #[test]
    fn long_loops_are_capped_and_still_left_once() {
        let seldom = 1.0 / 1024.0;
        let found = runs(&[&[(1, 1.0)], &[(1, 1.0 - seldom), (2, seldom)], &[(2, 1.0)]]);
        assert_eq!(found, [1.0, 256.0, 64.0]);
    }
}
