//! Saving: the data goes to free blocks first, and the directory changes last.

use super::controller::{Controller, SECTOR_BYTES};
use super::directory::{self, DATA_BLOCKS, EXTENT_BYTES, Entry, RECORD_BYTES};
use crate::storage::{Error, FileName, Result};

/// Ends a text file that does not fill its last record.
const END_OF_TEXT: u8 = 0x1A;

#[inline(never)]
pub(super) fn save(controller: &mut Controller, name: &FileName, bytes: &[u8]) -> Result<()> {
    let mut is_used = [false; DATA_BLOCKS.end as usize];
    let (mut own, mut free, mut is_read_only) = (0u8, 0u8, false);
    directory::visit(controller, &mut |entry| {
        if entry.is_free() {
            free += 1;
            return false;
        }
        if entry.is_of(name) {
            own += 1;
            is_read_only |= entry.is_read_only();
        }
        for &block in &entry.blocks {
            if let Some(is_used) = is_used.get_mut(usize::from(block)) {
                *is_used = true;
            }
        }
        false
    })?;
    if is_read_only {
        return Err(Error::Protected);
    }

    // A slice has under 32 KB, so two extents are enough.
    let mut entries = [Entry::new(name, 0), Entry::new(name, 1)];
    let extents = 1 + u8::from(bytes.len() > EXTENT_BYTES);
    if own + free < extents {
        return Err(Error::Full);
    }
    let mut free_blocks = DATA_BLOCKS.filter(|&block| !is_used[usize::from(block)]);
    let (mut rest, mut index) = (bytes, 0u8);
    while !rest.is_empty() {
        let (piece, later) = rest.split_at(rest.len().min(SECTOR_BYTES));
        let (entry, place) = (&mut entries[usize::from(index / 32 % 2)], index % 32);
        if place % 2 == 0 {
            entry.blocks[usize::from(place / 2)] = free_blocks.next().ok_or(Error::Full)?;
        }
        entry.records += piece.len().div_ceil(RECORD_BYTES) as u8;
        controller.sector.fill(END_OF_TEXT);
        controller.sector[..piece.len()].copy_from_slice(piece);
        controller.write(directory::sector_of(entry, place)?)?;
        (rest, index) = (later, index + 1);
    }

    // The old entries are reused first, so a small file changes with the write of one sector.
    let mut to_add = extents.saturating_sub(own);
    let mut new = entries.iter().take(extents.into());
    directory::visit(controller, &mut |entry| {
        if to_add > 0 && entry.is_free() {
            to_add -= 1;
        } else if !entry.is_of(name) {
            return false;
        }
        match new.next() {
            Some(new) => *entry = *new,
            None => entry.free(),
        }
        true
    })
}
