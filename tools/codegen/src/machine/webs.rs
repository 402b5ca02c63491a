//! Groups spills and reloads: each reload with the spills that can have put its value there.

use std::collections::BTreeMap;

use super::effects::{Backwards, LiveRegisters};
use super::{Code, Function, Weights};
use crate::flow::Cfg;
use crate::registers::RegSet;
use crate::sort::Sort;

/// A spill or reload.
#[derive(Clone, Copy)]
pub struct Access {
    /// Its block and line.
    pub at: (usize, usize),
    pub code: Code,
    /// The bytes of its pair of slots that it touches: 1, 2 or both.
    pub halves: u8,
    /// The registers and flags that its expansion may destroy.
    pub scratch: RegSet,
    /// It is a spill of registers that are read again.
    pub outlives: bool,
    pub weights: Weights,
    /// For a spill, the [`bit`] of each reload that it reaches.
    pub reaches: u64,
}

/// Accesses to one pair of slots that no others have to do with, in the order of their places.
pub struct Web {
    /// Half the number of the first slot.
    pub word: u32,
    pub accesses: Vec<Access>,
}

/// What stands for an access of a web in a set. The last stands for all the rest as well.
pub fn bit(index: usize) -> u64 {
    1 << index.min(63)
}

impl Access {
    pub fn is_reload(&self) -> bool {
        self.code.reloaded().is_some()
    }
}

/// Every access of a function, in the order of their places.
pub fn accesses(function: &Function, cfg: &Cfg) -> Vec<Access> {
    let is_access = |code: Code| code.spilled().or(code.reloaded());
    if !function.codes().any(|code| is_access(code).is_some()) {
        return Vec::new();
    }
    let live = LiveRegisters::new(function, cfg);
    // Callers rely on the registers that the function has no other use for.
    let used = function.clobbers() | RegSet::A | RegSet::FLAGS;
    let mut accesses = Vec::new();
    for &index in &cfg.order {
        let block = &function.blocks[index];
        let mut walk = Backwards::from(live.end[index]);
        for (position, line) in block.lines.iter().enumerate().rev() {
            let after = walk.live;
            walk.pass(line.code, &function.calls);
            if let Some((slot, count)) = is_access(line.code) {
                // A reload overwrites its target, so that is no scratch even if nothing reads it.
                let effects = line.code.effects(&function.calls);
                accesses.push(Access {
                    at: (index, position),
                    code: line.code,
                    halves: if count == 2 { 3 } else { 1 << (slot.0 % 2) },
                    scratch: used - after - walk.live - effects.writes,
                    outlives: after.meets(effects.reads),
                    weights: function.weights.at(block.frequency),
                    reaches: 0,
                });
            }
        }
    }
    accesses.order_by_key(|access| access.at);
    accesses
}

/// The webs of a function. A line that copies one slot to another is in the second's only.
pub fn webs(function: &Function, cfg: &Cfg) -> Vec<Web> {
    let mut by_word: BTreeMap<u32, Vec<Access>> = BTreeMap::new();
    for access in accesses(function, cfg) {
        let slots = access.code.spilled().or(access.code.reloaded());
        let (slot, _) = slots.expect("it is an access");
        by_word.entry(slot.0 / 2).or_default().push(access);
    }
    let mut visits = Visits {
        last: vec![0; function.blocks.len()],
        count: 0,
    };
    let mut webs = Vec::new();
    for (word, accesses) in by_word {
        let mut links = Vec::new();
        for (reload, access) in accesses.iter().enumerate() {
            let halves = [1, 2].into_iter().filter(|half| access.halves & half != 0);
            for half in halves.filter(|_| access.code.spilled().is_none()) {
                let spills = visits.spills_before(cfg, &accesses, reload, half);
                links.extend(spills.into_iter().map(|spill| (spill, reload)));
            }
        }
        let parts = parts(accesses, &links).into_iter();
        webs.extend(parts.map(|accesses| Web { word, accesses }));
    }
    webs
}

/// The last walk that came to each block.
struct Visits {
    last: Vec<u32>,
    count: u32,
}

impl Visits {
    /// The spills of one half that come last on some path to a reload.
    fn spills_before(&mut self, cfg: &Cfg, all: &[Access], reload: usize, half: u8) -> Vec<usize> {
        let writes =
            |&index: &usize| all[index].code.spilled().is_some() && all[index].halves & half != 0;
        let mut spills: Vec<usize> = (0..all.len()).filter(writes).take(2).collect();
        if spills.len() < 2 {
            return spills;
        }
        spills.clear();
        self.count += 1;
        let mut pending = vec![all[reload].at];
        while let Some(end @ (block, _)) = pending.pop() {
            let [first, end] = [(block, 0), end].map(|at| all.partition_point(|it| it.at < at));
            if let Some(spill) = (first..end).rfind(writes) {
                spills.push(spill);
                continue;
            }
            for &from in &cfg.predecessors[block] {
                if std::mem::replace(&mut self.last[from], self.count) != self.count {
                    pending.push((from, usize::MAX));
                }
            }
        }
        spills
    }
}

/// Parts accesses into the groups that `links` join, each link a spill and a reload.
fn parts(mut accesses: Vec<Access>, links: &[(usize, usize)]) -> Vec<Vec<Access>> {
    let mut leaders: Vec<usize> = (0..accesses.len()).collect();
    let leader = |leaders: &mut [usize], mut index: usize| {
        while leaders[index] != index {
            leaders[index] = leaders[leaders[index]];
            index = leaders[index];
        }
        index
    };
    for &(spill, reload) in links {
        let [spill, reload] = [spill, reload].map(|it| leader(&mut leaders, it));
        leaders[spill.max(reload)] = spill.min(reload);
    }
    let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let mut bits = Vec::new();
    for index in 0..accesses.len() {
        let part = members.entry(leader(&mut leaders, index)).or_default();
        bits.push(bit(part.len()));
        part.push(index);
    }
    for &(spill, reload) in links {
        accesses[spill].reaches |= bits[reload];
    }
    let part = |members: Vec<usize>| members.into_iter().map(|it| accesses[it]).collect();
    members.into_values().map(part).collect()
}
