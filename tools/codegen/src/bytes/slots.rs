//! Gives every variable a place to be when it is in no register.
//!
//! A phi shares its slot with its arguments where their lives allow, so that an edge need not copy
//! memory, and the halves of a word get neighbouring slots.

use rustc_hash::FxHashSet;

use super::{Exit, Function, Liveness, Val, Word};
use crate::flow::Cfg;
use crate::index::index_type;
use crate::sort::Sort;

index_type!(/** A byte of spill memory. An even slot and the next one make a word. */ Slot(u32));

/// The slot of each variable.
#[derive(Clone)]
pub struct Slots {
    of: Vec<Slot>,
    /// The first slot that no variable has; it and those after it are for temporary use.
    pub spare: Slot,
}

impl Slots {
    pub fn new(function: &Function, cfg: &Cfg, liveness: &Liveness) -> Self {
        let mut by_frequency = cfg.order.clone();
        by_frequency.order_by(|&a, &b| {
            function.blocks[b]
                .frequency
                .total_cmp(&function.blocks[a].frequency)
        });
        let mut copies = Vec::new();
        for &block in &by_frequency {
            if let Exit::Jump(target, arguments) = &function.blocks[block].exit {
                let pairs = function.blocks[*target]
                    .phis
                    .iter()
                    .copied()
                    .zip(arguments.iter().copied());
                copies.extend(pairs.filter(|copy| function.values.is_variable(copy.1)));
            }
        }
        let mut webs = Classes::new(function.values.count());
        copies
            .iter()
            .for_each(|&(phi, argument)| webs.join(phi, argument));
        let conflicts = conflicts(function, cfg, liveness, &webs);

        let mut classes = Classes::new(function.values.count());
        for (phi, argument) in copies {
            let (small, large) = classes.by_size(phi, argument);
            let clash = |&member: &Val| {
                conflicts[member]
                    .iter()
                    .any(|&other| classes.leader[other] == large)
            };
            if small != large && !classes.members[small].iter().any(clash) {
                classes.join(phi, argument);
            }
        }

        let mut of: Vec<Option<Slot>> = vec![None; function.values.count()];
        let mut next = 0;
        let steps = by_frequency
            .iter()
            .flat_map(|&block| &function.blocks[block].steps);
        let used = steps.flat_map(|step| step.op.words(&function.calls));
        for word in used.chain(function.words.iter().copied()) {
            let [low, high] = word.bytes().map(|value| classes.leader[value]);
            if low != high
                && [low, high]
                    .iter()
                    .all(|&half| function.values.is_variable(half) && of[half].is_none())
            {
                (of[low], of[high]) = (Some(Slot(next)), Some(Slot(next + 1)));
                next += 2;
            }
        }
        let mut fresh = || {
            next += 2;
            Slot(next - 2)
        };
        let of = classes
            .leader
            .iter()
            .map(|&leader| *of[leader].get_or_insert_with(&mut fresh))
            .collect();
        Self {
            of,
            spare: Slot(next),
        }
    }

    pub fn of(&self, value: Val) -> Slot {
        self.of[value]
    }

    /// Whether the bytes of `word` lie side by side, in order. Constants never do.
    pub fn is_pair(&self, word: Word) -> bool {
        self.of[word.high].0 == self.of[word.low].0 | 1 && self.of[word.low].0.is_multiple_of(2)
    }
}

/// For each value, the others of its web that are live where it is defined, and the reverse.
fn conflicts(function: &Function, cfg: &Cfg, liveness: &Liveness, webs: &Classes) -> Vec<Vec<Val>> {
    let mut conflicts = vec![Vec::new(); function.values.count()];
    let in_web = |value: &Val| webs.members[webs.leader[*value]].len() > 1;
    let mut define = |values: &[Val], live: &mut FxHashSet<Val>| {
        live.extend(values.iter().copied().filter(in_web));
        for &value in values.iter().filter(|value| in_web(value)) {
            live.remove(&value);
            for &other in live
                .iter()
                .filter(|&&other| webs.leader[other] == webs.leader[value])
            {
                conflicts[value].push(other);
                conflicts[other].push(value);
            }
        }
    };
    for &index in &cfg.order {
        let block = &function.blocks[index];
        let mut live = liveness.before_exit(function, index);
        live.retain(in_web);
        for step in block.steps.iter().rev() {
            // A step may store one result before it has read its last operand.
            live.extend(step.op.uses(&function.calls).into_iter().filter(in_web));
            define(&step.op.definitions(&function.calls), &mut live);
        }
        define(&block.phis, &mut live);
        if index == 0 {
            define(
                &function
                    .params
                    .iter()
                    .map(|param| param.1)
                    .collect::<Vec<_>>(),
                &mut live,
            );
        }
    }
    conflicts
}

/// Disjoint sets of values.
struct Classes {
    leader: Vec<Val>,
    members: Vec<Vec<Val>>,
}

impl Classes {
    fn new(count: usize) -> Self {
        let leader: Vec<Val> = (0..count).map(Val::at).collect();
        Self {
            members: leader.iter().map(|&value| vec![value]).collect(),
            leader,
        }
    }

    /// The leaders of two values' sets, the smaller set first.
    fn by_size(&self, a: Val, b: Val) -> (Val, Val) {
        let (a, b) = (self.leader[a], self.leader[b]);
        if self.members[a].len() <= self.members[b].len() {
            (a, b)
        } else {
            (b, a)
        }
    }

    fn join(&mut self, a: Val, b: Val) {
        let (small, large) = self.by_size(a, b);
        if small != large {
            let moved = std::mem::take(&mut self.members[small]);
            moved.iter().for_each(|&member| self.leader[member] = large);
            self.members[large].extend(moved);
        }
    }
}
