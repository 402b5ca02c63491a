//! Keeps results that are slow to make, since a game's macros run again in each of its builds.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::{Result, trim};

/// Beyond this, the entries that have gone longest unused are deleted.
const MOST_BYTES: u64 = 64 << 20;

/// What `make` gives, or gave before if there is a `folder`. It must depend on nothing but `input`.
pub(crate) fn through(
    folder: Option<&Path>,
    extension: &str,
    input: &[u8],
    make: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let Some(folder) = folder else {
        return make();
    };
    let entry = folder.join(format!("{:016x}.{extension}", hash(input)));
    if let Some(result) = recall(&entry, input) {
        _ = trim::mark_as_used(&entry);
        return Ok(result);
    }
    let result = make()?;
    // A cache that cannot be written only costs time.
    _ = remember(&entry, input, &result).and_then(|()| trim::to_size(folder, MOST_BYTES));
    Ok(result)
}

/// All that `value` would give to a hasher, as an input for [`through`].
pub(crate) fn bytes_of(value: impl Hash) -> Vec<u8> {
    struct Recorder(Vec<u8>);
    impl Hasher for Recorder {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        fn finish(&self) -> u64 {
            hash(&self.0)
        }
    }
    let mut recorder = Recorder(Vec::new());
    value.hash(&mut recorder);
    recorder.0
}

/// An entry is the input, the result and the result's hash, so neither a clash of names nor damage can mislead.
fn recall(entry: &Path, input: &[u8]) -> Option<Vec<u8>> {
    let contents = fs::read(entry).ok()?;
    let (result, check) = contents.strip_prefix(input)?.split_last_chunk()?;
    (hash((input, result)).to_le_bytes() == *check).then(|| result.to_vec())
}

fn remember(entry: &Path, input: &[u8], result: &[u8]) -> std::io::Result<()> {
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
        [input, result, &hash((input, result)).to_le_bytes()].concat(),
    )?;
    fs::rename(draft, entry)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
