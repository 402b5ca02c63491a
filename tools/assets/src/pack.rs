//! ZX0 compression, with a cache, since the search takes seconds.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::{Error, Result, file};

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
        let entry = cache.map(|folder| folder.join(format!("{:016x}.zx0-cache", hash(bytes))));
        let stream = entry
            .as_deref()
            .and_then(|entry| recall(entry, bytes))
            .unwrap_or_else(|| {
                let stream = zx0::Compressor::new().compress(bytes).output;
                if let Some(entry) = &entry {
                    // A cache that cannot be written only costs time.
                    let _ = remember(entry, bytes, &stream);
                }
                stream
            });
        Ok(Packed {
            stream,
            unpacked_size: bytes.len(),
        })
    }
}

/// An entry is the original, the stream and the stream's hash, so neither a clash of names nor damage can mislead.
fn recall(entry: &Path, original: &[u8]) -> Option<Vec<u8>> {
    let contents = fs::read(entry).ok()?;
    let (stream, check) = contents.strip_prefix(original)?.split_last_chunk()?;
    (hash((original, stream)).to_le_bytes() == *check).then(|| stream.to_vec())
}

fn remember(entry: &Path, original: &[u8], stream: &[u8]) -> std::io::Result<()> {
    static DRAFTS: AtomicU32 = AtomicU32::new(0);
    let draft = format!(
        "{}-{}",
        std::process::id(),
        DRAFTS.fetch_add(1, Ordering::Relaxed)
    );
    let draft = entry.with_extension(draft);
    fs::create_dir_all(entry.parent().unwrap_or(entry))?;
    fs::write(
        &draft,
        [original, stream, &hash((original, stream)).to_le_bytes()].concat(),
    )?;
    fs::rename(draft, entry)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
