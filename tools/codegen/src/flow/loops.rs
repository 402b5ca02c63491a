//! Natural loops. A cycle with two ways in is not a loop.

use super::Cfg;

/// The blocks that a header dominates and that can get back to it.
#[derive(Clone, Debug)]
pub struct Loop {
    pub header: usize,
    pub parent: Option<usize>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// In reverse postorder, with those of inner loops.
    pub blocks: Vec<usize>,
}

/// All the loops of a graph.
#[derive(Clone, Debug)]
pub struct Loops {
    /// Inner loops come before the loops round them.
    pub loops: Vec<Loop>,
    /// For each block.
    pub innermost: Vec<Option<usize>>,
}

impl Loops {
    pub fn new(cfg: &Cfg) -> Self {
        let mut loops: Vec<Loop> = Vec::new();
        let mut innermost = vec![None; cfg.successors.len()];
        for &header in cfg.order.iter().rev() {
            let entries = cfg.predecessors[header].iter().copied();
            let mut work: Vec<_> = entries.filter(|&at| cfg.dominates(header, at)).collect();
            if work.is_empty() {
                continue;
            }
            let id = loops.len();
            loops.push(Loop {
                header,
                parent: None,
                depth: 1,
                blocks: Vec::new(),
            });
            innermost[header] = Some(id);
            while let Some(block) = work.pop() {
                if let Some(mut outermost) = innermost[block] {
                    while let Some(parent) = loops[outermost].parent {
                        outermost = parent;
                    }
                    if outermost != id {
                        loops[outermost].parent = Some(id);
                        work.extend(&cfg.predecessors[loops[outermost].header]);
                    }
                } else if cfg.is_reachable(block) {
                    innermost[block] = Some(id);
                    work.extend(&cfg.predecessors[block]);
                }
            }
        }
        for id in (0..loops.len()).rev() {
            if let Some(parent) = loops[id].parent {
                loops[id].depth = loops[parent].depth + 1;
            }
        }
        for &block in &cfg.order {
            let mut around = innermost[block];
            while let Some(id) = around {
                loops[id].blocks.push(block);
                around = loops[id].parent;
            }
        }
        Self { loops, innermost }
    }

    /// Whether a block is in a loop, or in one inside it.
    pub fn contains(&self, id: usize, block: usize) -> bool {
        std::iter::successors(self.innermost[block], |&inner| self.loops[inner].parent)
            .find(|&around| around >= id)
            == Some(id)
    }

    /// How many loops are round a block.
    pub fn depth(&self, block: usize) -> u32 {
        self.innermost[block].map_or(0, |id| self.loops[id].depth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_nest() {
        let graph = vec![vec![1], vec![2], vec![2, 3], vec![1, 4], vec![]];
        let found = Loops::new(&Cfg::new(graph));
        let shapes = found.loops.iter().map(|l| (l.parent, l.depth, &l.blocks));
        assert!(shapes.eq([(Some(1), 2, &vec![2]), (None, 1, &vec![1, 2, 3])]));
        assert!(found.contains(1, 2) && !found.contains(0, 3) && !found.contains(1, 4));
    }

    #[test]
    fn a_cycle_with_two_ways_in_is_no_loop() {
        let cfg = Cfg::new(vec![vec![1, 2], vec![2], vec![1]]);
        assert!(Loops::new(&cfg).loops.is_empty());
    }
}
