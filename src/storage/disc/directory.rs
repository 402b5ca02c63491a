//! The CP/M directory of a disc in the AMSDOS data format.

use super::controller::{Controller, SECTOR_BYTES};
use crate::storage::{Error, FileName, Result};

/// Blocks have two sectors. The first two blocks are the directory.
const DIRECTORY_SECTORS: u16 = 4;
pub(super) const DATA_BLOCKS: core::ops::Range<u8> = 2..180;
pub(super) const RECORD_BYTES: usize = 128;
pub(super) const EXTENT_BYTES: usize = 16 * 1024;
/// The user number of an entry that is not in use.
const UNUSED: u8 = 0xE5;
/// The top bits of a name hold flags. This one's says "read-only".
const READ_ONLY_AT: usize = 8;

/// One extent of a file: up to 16 KB.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Entry {
    user: u8,
    name: [u8; 11],
    pub extent: u8,
    reserved: [u8; 2],
    pub records: u8,
    pub blocks: [u8; 16],
}

impl Entry {
    pub fn new(name: &FileName, extent: u8) -> Self {
        Self {
            user: 0,
            name: name.0,
            extent,
            reserved: [0; 2],
            records: 0,
            blocks: [0; 16],
        }
    }

    #[inline(never)]
    pub fn is_of(&self, name: &FileName) -> bool {
        self.user == 0
            && self
                .name
                .iter()
                .zip(&name.0)
                .all(|(own, other)| own & 0x7F == *other)
    }

    pub fn is_free(&self) -> bool {
        self.user == UNUSED
    }

    pub fn free(&mut self) {
        self.user = UNUSED;
    }

    pub fn is_read_only(&self) -> bool {
        self.name[READ_ONLY_AT] >= 0x80
    }
}

/// Shows each entry to `visit`, which returns whether it has changed it.
#[inline(never)]
pub(super) fn visit(
    controller: &mut Controller,
    visit: &mut dyn FnMut(&mut Entry) -> bool,
) -> Result<()> {
    for number in 0..DIRECTORY_SECTORS {
        controller.read(number)?;
        const ENTRIES: usize = SECTOR_BYTES / size_of::<Entry>();
        // SAFETY: an entry is 32 plain bytes, so sixteen are exactly a sector.
        let entries = unsafe { &mut *controller.sector.as_mut_ptr().cast::<[Entry; ENTRIES]>() };
        if entries
            .iter_mut()
            .fold(false, |changed, entry| visit(entry) | changed)
        {
            controller.write(number)?;
        }
    }
    Ok(())
}

pub(super) fn find(controller: &mut Controller, name: &FileName, extent: u8) -> Result<Entry> {
    let mut found = Err(Error::NotFound);
    visit(controller, &mut |entry| {
        if entry.extent == extent && entry.is_of(name) {
            found = Ok(*entry);
        }
        false
    })?;
    found
}

/// The sector that holds an extent's `index`th 512 bytes.
pub(super) fn sector_of(entry: &Entry, index: u8) -> Result<u16> {
    match entry.blocks.get(usize::from(index / 2)) {
        Some(block) if DATA_BLOCKS.contains(block) => {
            Ok(u16::from(*block) * 2 + u16::from(index % 2))
        }
        _ => Err(Error::Damaged),
    }
}
