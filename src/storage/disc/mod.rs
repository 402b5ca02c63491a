//! Files on a disc in the AMSDOS data format.

mod controller;
mod directory;
mod save;

pub use controller::Drive;

use super::{Banks, Error, FileName, Result};
use controller::{Controller, SECTOR_BYTES};
use directory::{EXTENT_BYTES, RECORD_BYTES};

/// A drive with its motor on. Dropping it stops the motor.
///
/// Files are plain bytes with no header, as `disc-files` in `[package.metadata.cpc]` puts them on
/// a disc. The directory knows their length only in records of 128 bytes.
///
/// Interrupts are off for up to 0.4 s at a time, so stop the sound and any raster split first.
/// A sector that fails is tried five times.
pub struct Disc(Drive);

impl Disc {
    /// Starts the motor, which takes a second. An empty drive shows at the first use.
    #[inline(never)]
    pub fn open(drive: Drive) -> Result<Self> {
        Controller::new(drive).start()?;
        Ok(Self(drive))
    }

    /// Opens the first drive whose disc has this file. With a game's own file, that is the disc
    /// which it came from, so nothing is ever saved on someone else's.
    pub fn holding(name: &FileName) -> Result<Self> {
        let mut disc = Self::open(Drive::A)?;
        if let Err(in_a) = disc.look_for(name) {
            disc.0 = Drive::B;
            disc.look_for(name).map_err(|_| in_a)?;
        }
        Ok(disc)
    }

    /// Which drive this is.
    pub fn drive(&self) -> Drive {
        self.0
    }

    /// Reads a file until it ends or `buffer` is full, and returns how many bytes that was.
    pub fn load(&mut self, name: &FileName, buffer: &mut [u8]) -> Result<usize> {
        let mut filled = 0;
        self.read(name, &mut |piece| {
            let room = buffer.get_mut(filled..).unwrap_or_default();
            let count = room.len().min(piece.len());
            room[..count].copy_from_slice(&piece[..count]);
            filled += count;
            count < room.len()
        })?;
        Ok(filled)
    }

    /// Reads a whole file into the extra memory, and returns the address after it.
    pub fn load_into_banks(&mut self, name: &FileName, banks: Banks, address: u16) -> Result<u16> {
        let mut next = address;
        self.read(name, &mut |piece| {
            banks.write(next, piece);
            next = next.wrapping_add(piece.len() as u16);
            true
        })?;
        Ok(next)
    }

    /// Writes a file, in place of any of that name. The old one stays whole until the new one is
    /// written, so the disc needs room for both.
    #[inline(never)]
    pub fn save(&mut self, name: &FileName, bytes: &[u8]) -> Result<()> {
        save::save(&mut Controller::new(self.0), name, bytes)
    }

    #[inline(never)]
    fn look_for(&mut self, name: &FileName) -> Result<()> {
        directory::find(&mut Controller::new(self.0), name, 0).map(drop)
    }

    /// Hands `take` the file a sector at a time, for as long as it returns true.
    #[inline(never)]
    fn read(&mut self, name: &FileName, take: &mut dyn FnMut(&[u8]) -> bool) -> Result<()> {
        let controller = &mut Controller::new(self.0);
        for extent in 0..u8::MAX {
            let entry = match directory::find(controller, name, extent) {
                Err(Error::NotFound) if extent > 0 => break,
                found => found?,
            };
            let length = usize::from(entry.records) * RECORD_BYTES;
            let (mut left, mut index) = (length, 0);
            while left != 0 {
                controller.read(directory::sector_of(&entry, index)?)?;
                let count = left.min(SECTOR_BYTES);
                if !take(&controller.sector[..count]) {
                    return Ok(());
                }
                (left, index) = (left - count, index + 1);
            }
            if length < EXTENT_BYTES {
                break;
            }
        }
        Ok(())
    }
}

impl Drop for Disc {
    fn drop(&mut self) {
        controller::set_motor(false);
    }
}
