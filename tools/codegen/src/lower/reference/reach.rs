//! What can run before a step, and what after it.

use super::outline::Outline;

/// Each has an entry for every step.
pub struct Reach {
    /// The step may be yet to run when that one starts.
    pub is_due: Vec<bool>,
    /// It may have run by then.
    pub is_done: Vec<bool>,
}

impl Reach {
    /// It stays within one round of the loops round the step that are no deeper than `depth`, and
    /// stops short of the steps for which `ends` is true.
    pub fn new(outline: &Outline, step: usize, depth: u32, ends: &[bool]) -> Self {
        let loops = outline.loops_round(outline.steps[step].block);
        let loops = loops.map(|it| &outline.loops.loops[it]);
        let headers = Vec::from_iter(loops.filter(|it| it.depth <= depth).map(|it| it.header));
        let goes_round = |from: usize, to: usize| to <= from && headers.contains(&to);
        let walk = |neighbours: &dyn Fn(usize, &mut Vec<usize>)| {
            let (mut seen, mut work) = (vec![false; outline.steps.len()], Vec::new());
            neighbours(step, &mut work);
            while let Some(at) = work.pop() {
                if ends.get(at) != Some(&true) && !std::mem::replace(&mut seen[at], true) {
                    neighbours(at, &mut work);
                }
            }
            seen
        };
        let (blocks, cfg) = (&outline.blocks, &outline.cfg);
        let mut is_due = walk(&|at, work| match outline.steps[at].block {
            block if at > blocks[block].start => work.push(at - 1),
            block => {
                let sources = cfg.predecessors[block].iter();
                let sources = sources.filter(|&&it| !goes_round(it, block));
                work.extend(sources.map(|&it| blocks[it].end - 1));
            }
        });
        is_due[step] = true;
        let is_done = walk(&|at, work| match outline.steps[at].block {
            block if at + 1 < blocks[block].end => work.push(at + 1),
            block => {
                let targets = cfg.successors[block].iter();
                let targets = targets.filter(|&&it| !goes_round(block, it));
                work.extend(targets.map(|&it| blocks[it].start));
            }
        });
        Self { is_due, is_done }
    }
}
