//! Keeps a folder of results that can be made again within a size.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

/// Deletes the files that have gone longest unused, until the rest have at most `most_bytes`. What an
/// interrupted write has left goes in its turn.
pub fn to_size(folder: &Path, most_bytes: u64) -> io::Result<()> {
    let files = fs::read_dir(folder)?.filter_map(|entry| {
        let path = entry.ok()?.path();
        let metadata = fs::metadata(&path).ok()?;
        Some((Reverse(metadata.modified().ok()?), metadata.len(), path))
    });
    let mut files = Vec::from_iter(files);
    files.sort();
    let mut total = 0;
    for (_, length, path) in files {
        total += length;
        if total > most_bytes {
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}

/// Makes a file the last to go.
pub fn mark_as_used(path: &Path) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    file.set_modified(SystemTime::now())
}
