//! Finds the locals of an address without reading them all, as a condition must at every pass.

use std::collections::HashMap;

use crate::DebugInfo;
use crate::read::Local;

const STRETCH: u32 = 32;

/// For each stretch of code, the locals that are in scope or have a place there, in their order.
#[derive(Default)]
pub(crate) struct Nearby(HashMap<u32, Vec<usize>>);

impl Nearby {
    pub fn new(locals: &[Local]) -> Self {
        let mut stretches = HashMap::<_, Vec<_>>::new();
        for (number, local) in locals.iter().enumerate() {
            for range in (local.scope.iter()).chain(local.locations.iter().map(|it| &it.0)) {
                // No function is longer than the Z80's memory, whatever a damaged file says.
                let end = range.end.min(range.start.saturating_add(1 << 16));
                for stretch in range.start / STRETCH..end.div_ceil(STRETCH) {
                    let list = stretches.entry(stretch).or_default();
                    if list.last() != Some(&number) {
                        list.push(number);
                    }
                }
            }
        }
        Self(stretches)
    }
}

impl DebugInfo {
    /// All the locals of an address in the ELF file, among a few others.
    pub(crate) fn locals_near(&self, address: u32) -> impl Iterator<Item = &Local> {
        let numbers = self.nearby.0.get(&(address / STRETCH)).into_iter();
        numbers.flatten().map(|&it| &self.locals[it])
    }
}
