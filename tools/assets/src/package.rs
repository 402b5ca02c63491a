//! Looks through the folders of a package.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use crate::file::{self, canonical};

/// The most files and folders that are looked through.
pub(crate) const MAX_ENTRIES: usize = 100_000;

/// The files with these extensions among `places`, which are files and folders, by their canonical
/// paths. `None` if there are too many to look through.
pub fn files_in(places: &[PathBuf], extensions: &[&str]) -> Option<BTreeSet<PathBuf>> {
    let (mut waiting, mut found): (Vec<_>, Vec<_>) =
        (places.iter().map(|place| canonical(place))).partition(|place| place.is_dir());
    let mut seen = BTreeSet::new();
    while let Some(folder) = waiting.pop() {
        for entry in shown(&folder).filter(|entry| seen.insert(entry.path())) {
            let path = entry.path();
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => waiting.extend((!is_foreign(&path)).then_some(path)),
                // A link to a folder is not followed.
                Ok(kind) if kind.is_symlink() => found.push(canonical(&path)),
                _ => found.push(path),
            }
        }
        if seen.len() > MAX_ENTRIES {
            return None;
        }
    }
    found.retain(|path| file::has_extension(path, extensions) && path.is_file());
    Some(BTreeSet::from_iter(found))
}

/// Another package, or what a build left.
fn is_foreign(folder: &Path) -> bool {
    let has = |name| folder.join(name).exists();
    folder.ends_with("target") || has("Cargo.toml") || has("CACHEDIR.TAG")
}

/// What is in a folder, in order, but for what is hidden.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = shown(folder).map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn shown(folder: &Path) -> impl Iterator<Item = DirEntry> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
}
