//! A graph with its order and its dominator tree.

const UNREACHED: usize = usize::MAX;

/// A directed graph that is entered at node 0.
#[derive(Clone, Debug)]
pub struct Cfg {
    pub successors: Vec<Vec<usize>>,
    /// One entry for each edge, those from unreachable nodes included.
    pub predecessors: Vec<Vec<usize>>,
    /// The reachable nodes in reverse postorder.
    pub order: Vec<usize>,
    position: Vec<usize>,
    parent: Vec<usize>,
    /// The numbers of each node's subtree in a preorder of the dominator tree.
    subtree: Vec<std::ops::Range<usize>>,
}

impl Cfg {
    pub fn new(successors: Vec<Vec<usize>>) -> Self {
        let count = successors.len();
        let mut predecessors = vec![Vec::new(); count];
        for (from, targets) in successors.iter().enumerate() {
            for &to in targets {
                predecessors[to].push(from);
            }
        }
        let order = reverse_postorder(&successors);
        let mut position = vec![UNREACHED; count];
        for (index, &node) in order.iter().enumerate() {
            position[node] = index;
        }
        let mut cfg = Self {
            successors,
            predecessors,
            order,
            position,
            parent: vec![UNREACHED; count],
            subtree: vec![0..0; count],
        };
        if count > 0 {
            cfg.find_dominators();
            cfg.number_subtrees();
        }
        cfg
    }

    pub fn is_reachable(&self, node: usize) -> bool {
        self.position[node] != UNREACHED
    }

    /// Where a node stands in `order`; `usize::MAX` if it is unreachable.
    pub fn position(&self, node: usize) -> usize {
        self.position[node]
    }

    /// Whether every path to `b` passes `a`. A reachable node dominates itself.
    pub fn dominates(&self, a: usize, b: usize) -> bool {
        self.is_reachable(b) && self.subtree[a].contains(&self.subtree[b].start)
    }

    /// The nearest other node that dominates this one.
    pub fn idom(&self, node: usize) -> Option<usize> {
        (node != 0 && self.is_reachable(node)).then(|| self.parent[node])
    }

    /// The nearest node that dominates two reachable nodes.
    pub fn common_dominator(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            if self.position[a] > self.position[b] {
                a = self.parent[a];
            } else {
                b = self.parent[b];
            }
        }
        a
    }

    /// The iteration of Cooper, Harvey and Kennedy.
    fn find_dominators(&mut self) {
        self.parent[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &node in &self.order[1..] {
                let seen = self.predecessors[node].iter().copied();
                let parent = seen
                    .filter(|&from| self.parent[from] != UNREACHED)
                    .reduce(|a, b| self.common_dominator(a, b))
                    .expect("a node's first predecessor comes before it");
                changed |= std::mem::replace(&mut self.parent[node], parent) != parent;
            }
        }
    }

    fn number_subtrees(&mut self) {
        let mut size = vec![1; self.parent.len()];
        for &node in self.order[1..].iter().rev() {
            size[self.parent[node]] += size[node];
        }
        let mut next = vec![1; size.len()];
        self.subtree[0] = 0..size[0];
        for &node in &self.order[1..] {
            let start = next[self.parent[node]];
            next[self.parent[node]] += size[node];
            next[node] = start + 1;
            self.subtree[node] = start..start + size[node];
        }
    }
}

/// Visits successors last to first, so that a node's first successor tends to follow it.
fn reverse_postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let Some(first) = successors.first() else {
        return order;
    };
    let mut seen = vec![false; successors.len()];
    seen[0] = true;
    let mut path = vec![(0, first.iter())];
    while let Some((node, rest)) = path.last_mut() {
        if let Some(&next) = rest.next_back() {
            if !std::mem::replace(&mut seen[next], true) {
                path.push((next, successors[next].iter()));
            }
        } else {
            order.push(*node);
            path.pop();
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches_avoiding(successors: &[Vec<usize>], avoided: usize, goal: usize) -> bool {
        let mut seen = vec![false; successors.len()];
        let mut work = vec![0];
        while let Some(node) = work.pop() {
            if node != avoided && !std::mem::replace(&mut seen[node], true) {
                work.extend(&successors[node]);
            }
        }
        seen[goal]
    }

    #[test]
    fn dominance_agrees_with_its_definition_on_random_graphs() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut below = |limit: usize| random.usize(..limit);
        for _ in 0..300 {
            let count = 2 + below(9);
            let successors: Vec<Vec<usize>> = (0..count)
                .map(|_| (0..1 + below(2)).map(|_| 1 + below(count - 1)).collect())
                .collect();
            let cfg = Cfg::new(successors.clone());
            for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
                let expected =
                    reaches_avoiding(&successors, count, b) && !reaches_avoiding(&successors, a, b);
                assert_eq!(cfg.dominates(a, b), expected, "{a} {b} {successors:?}");
            }
        }
    }
}
