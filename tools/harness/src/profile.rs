//! Where the time goes: every NOP is charged to its instruction and the calls that led there.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rustrad_z80::{Address, Space};

use crate::Location;
use crate::calls::CallStack;
use crate::symbols::Symbols;

/// The NOPs of a stretch of a run, from [`Cpc::take_profile`](crate::Cpc::take_profile).
///
/// Time in `halt` is charged to the `halt`, and taking an interrupt to the handler's first
/// instruction. Every list comes with the largest time first, and sums to [`total`](Self::total).
#[derive(Clone, Default)]
pub struct Profile {
    symbols: Arc<Symbols>,
    /// Each list of call sites seen, outermost first, with its index in `times`.
    stacks: HashMap<Vec<Address>, usize>,
    times: Vec<BTreeMap<Key, u64>>,
    /// The call stack's version when last seen, and its index.
    current: Option<(u64, usize)>,
}

/// An [`Address`] as one number, which is quicker to compare.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u32);

impl From<Address> for Key {
    fn from(Address { space, cpu }: Address) -> Self {
        let ([low, high], pack) = (cpu.to_le_bytes(), space.pack.unwrap_or(u8::MAX));
        Self(u32::from_le_bytes([low, high, space.map, pack]))
    }
}

impl Key {
    fn address(self) -> Address {
        let [low, high, map, pack] = self.0.to_le_bytes();
        let pack = Some(pack).filter(|&it| it != u8::MAX);
        Space { pack, map }.at(u16::from_le_bytes([low, high]))
    }
}

impl Profile {
    pub(crate) fn new(symbols: Arc<Symbols>) -> Self {
        Self {
            symbols,
            ..Self::default()
        }
    }

    pub(crate) fn charge(&mut self, calls: &CallStack, address: u16, nops: u64) {
        let stack = match self.current {
            Some((version, stack)) if version == calls.version => stack,
            _ => self.index_of(calls.sites().collect()),
        };
        self.current = Some((calls.version, stack));
        *self.times[stack]
            .entry(calls.view.at(address).into())
            .or_default() += nops;
    }

    fn index_of(&mut self, sites: Vec<Address>) -> usize {
        *self.stacks.entry(sites).or_insert_with(|| {
            self.times.push(BTreeMap::new());
            self.times.len() - 1
        })
    }

    /// Adds another stretch of the same program.
    pub fn merge(&mut self, other: &Self) {
        self.symbols = Arc::clone(&other.symbols);
        for (sites, theirs) in &other.stacks {
            let ours = self.index_of(sites.clone());
            for (address, nops) in &other.times[*theirs] {
                *self.times[ours].entry(*address).or_default() += nops;
            }
        }
    }

    /// Leaves out the time in `halt` and in the waits of `rustrad::frame`, but not the interrupts
    /// that came meanwhile. It needs the program's ELF.
    #[must_use]
    pub(crate) fn without_waiting(mut self) -> Self {
        let waits = self.symbols.waits();
        let is_waiting = |address: &Address| waits.iter().any(|wait| wait.contains(address));
        for (sites, stack) in &self.stacks {
            let under_a_wait = sites.iter().any(is_waiting);
            self.times[*stack].retain(|key, _| {
                let address = key.address();
                !(under_a_wait || is_waiting(&address) || self.symbols.is_halt(address))
            });
        }
        self
    }

    /// All the NOPs that passed.
    pub fn total(&self) -> u64 {
        self.times.iter().flat_map(BTreeMap::values).sum()
    }

    /// NOPs for each instruction.
    pub fn by_address(&self) -> Vec<(Address, u64)> {
        ranked(
            self.times
                .iter()
                .flatten()
                .map(|(key, nops)| (key.address(), *nops)),
        )
    }

    /// NOPs for each function as compiled: with what is inlined into it, without what it calls.
    pub fn by_function(&self) -> Vec<(String, u64)> {
        let name = |address: Address| {
            self.symbols
                .function(address)
                .map_or_else(|| address.to_string(), str::to_owned)
        };
        ranked(
            self.by_address()
                .into_iter()
                .map(|(address, nops)| (name(address), nops)),
        )
    }

    /// NOPs for each source line, inlined code at its own line. The standard library's time goes
    /// to the line that inlined it. The address is that of the line's costliest instruction.
    pub fn by_line(&self) -> Vec<(Location, u64)> {
        let mut lines = BTreeMap::new();
        for (address, nops) in self.by_address() {
            let (location, _) = self.symbols.explain(&[address]);
            let line = (
                location.file.clone(),
                location.line,
                location.function.clone(),
            );
            lines.entry(line).or_insert((location, 0)).1 += nops;
        }
        let mut lines: Vec<_> = lines.into_values().collect();
        lines.sort_by_key(|(_, nops)| std::cmp::Reverse(*nops));
        lines
    }

    /// NOPs for each chain of functions, outermost first and inlined ones included: the input of
    /// a flame graph. An interrupt starts a chain of its own. What is inlined from the standard
    /// library counts as the function that used it.
    pub fn stacks(&self) -> Vec<(Vec<String>, u64)> {
        let mut names: HashMap<Address, Vec<String>> = HashMap::new();
        let mut chains = Vec::new();
        for (sites, stack) in &self.stacks {
            for (key, nops) in &self.times[*stack] {
                let trail = sites.iter().copied().chain([key.address()]).rev();
                let mut chain = Vec::new();
                for address in self.symbols.as_written(trail).iter().rev() {
                    chain.extend_from_slice(
                        names
                            .entry(*address)
                            .or_insert_with(|| self.functions_at(*address)),
                    );
                }
                chains.push((chain, *nops));
            }
        }
        ranked(chains.into_iter())
    }

    fn functions_at(&self, address: Address) -> Vec<String> {
        let outermost_first = self.symbols.locations(address).into_iter().rev();
        outermost_first
            .enumerate()
            .filter(|(depth, location)| *depth == 0 || !location.is_in_standard_library())
            .map(|(_, location)| location.function.unwrap_or_else(|| address.to_string()))
            .collect()
    }
}

/// Sums equal keys, and puts the largest first.
fn ranked<K: Ord>(times: impl Iterator<Item = (K, u64)>) -> Vec<(K, u64)> {
    let mut sums = BTreeMap::new();
    for (key, nops) in times {
        *sums.entry(key).or_default() += nops;
    }
    let mut sums: Vec<_> = sums.into_iter().collect();
    sums.sort_by_key(|(_, nops)| std::cmp::Reverse(*nops));
    sums
}
