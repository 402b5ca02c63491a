//! ZX0 compression, with a cache, since the search takes seconds.

use std::path::Path;

use crate::{Error, Result, cache, file};

/// The most bytes that can be packed as one: the longest array that Rust allows on the CPC.
pub const MAX_PACKED_BYTES: usize = 0x7FFF;

/// Bytes compressed with version 2 of ZX0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packed {
    /// The compressed bytes.
    pub stream: Vec<u8>,
    /// How many bytes they unpack to.
    pub unpacked_size: usize,
}

impl Packed {
    /// Packs a file as it is. See [`of_bytes`](Self::of_bytes).
    pub fn of_file(path: impl AsRef<Path>, cache: Option<&Path>) -> Result<Packed> {
        Packed::of_bytes(&path, &file::read(path.as_ref())?, cache)
    }

    /// Packs bytes that came from the file `path`. The result is kept in the folder `cache`, if
    /// that is given and can be written, and taken from there the next time.
    pub fn of_bytes(path: impl AsRef<Path>, bytes: &[u8], cache: Option<&Path>) -> Result<Packed> {
        if !(1..=MAX_PACKED_BYTES).contains(&bytes.len()) {
            let cure = if bytes.is_empty() {
                "put something in it"
            } else {
                "split it"
            };
            let message = format!(
                "the file has {} bytes, and 1 to {MAX_PACKED_BYTES} can be packed; {cure}",
                bytes.len()
            );
            return Err(Error::new(path.as_ref(), message));
        }
        let stream = cache::through(cache, "zx0-cache", bytes, || {
            Ok(zx0::Compressor::new().compress(bytes).output)
        })?;
        Ok(Packed {
            stream,
            unpacked_size: bytes.len(),
        })
    }
}
