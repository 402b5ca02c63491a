//! Writes into code or constants, outside the stretches that are declared self-modifying.

use std::sync::Arc;

use crate::FaultKind;
use crate::chips::memory::Store;
use crate::fault::{Verdict, found};
use crate::symbols::Symbols;

#[derive(Clone)]
pub(super) struct CodeGuard {
    /// By offset in RAM, up to the last byte that is.
    read_only: Arc<[bool]>,
}

impl CodeGuard {
    pub fn new(symbols: &Symbols) -> Self {
        let sections = symbols.read_only();
        let mut read_only = vec![
            false;
            sections
                .iter()
                .map(|section| section.end)
                .max()
                .unwrap_or(0)
        ];
        for section in sections {
            read_only[section].fill(true);
        }
        for offset in symbols.self_modifying().into_iter().flatten() {
            if let Some(byte) = read_only.get_mut(offset) {
                *byte = false;
            }
        }
        Self {
            read_only: read_only.into(),
        }
    }

    #[inline]
    pub fn check(&self, store: &Store, symbols: &Symbols) -> Verdict {
        if self.read_only.get(store.offset as usize) != Some(&true) {
            return Ok(());
        }
        let message = format!(
            "&{:02X} was written to {}, which is code or a constant; assembly that changes itself must say `self_modifying`",
            store.value,
            symbols.describe(store.address),
        );
        found(FaultKind::WriteToCode, message)
    }
}
