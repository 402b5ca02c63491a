//! Strongly connected components, by Tarjan's algorithm.

/// The components that `roots` reach, each after all that it has an edge to.
pub fn components(edges: &[Vec<usize>], roots: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    const UNSEEN: usize = usize::MAX;
    const DONE: usize = usize::MAX - 1;
    // A node's number is its place on `open`.
    let mut lowest = vec![UNSEEN; edges.len()];
    let (mut open, mut path, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for root in roots {
        let mut entering = Some(root).filter(|&root| lowest[root] == UNSEEN);
        loop {
            if let Some(node) = entering.take() {
                lowest[node] = open.len();
                path.push((node, open.len(), edges[node].iter().peekable()));
                open.push(node);
            }
            let Some((node, number, rest)) = path.last_mut() else {
                break;
            };
            match rest.peek() {
                Some(&&next) if lowest[next] == UNSEEN => entering = Some(next),
                Some(&&next) => {
                    lowest[*node] = lowest[*node].min(lowest[next]);
                    rest.next();
                }
                None => {
                    if lowest[*node] == *number {
                        let component = open.split_off(*number);
                        component.iter().for_each(|&member| lowest[member] = DONE);
                        found.push(component);
                    }
                    path.pop();
                }
            }
        }
    }
    found
}
