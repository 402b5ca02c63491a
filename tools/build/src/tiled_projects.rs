//! The asset macros look for Tiled's project files, and cargo notices only changes to files that were
//! read. So the macros also depend on a variable that lists the projects.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// How many folders down from a package's own the search goes.
const DEPTH: usize = 6;

pub(crate) fn announce(cargo: &mut Command, package: &Path) {
    let mut projects = Vec::new();
    for (height, folder) in package.ancestors().enumerate() {
        find(folder, if height == 0 { DEPTH } else { 0 }, &mut projects);
    }
    projects.sort();
    cargo.env("RUSTRAD_TILED_PROJECTS", format!("{projects:?}"));
}

fn find(folder: &Path, depth: usize, projects: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_foreign = || {
            let has = |name| path.join(name).exists();
            entry.file_name().as_encoded_bytes().starts_with(b".")
                || path.ends_with("target")
                || has("Cargo.toml")
                || has("CACHEDIR.TAG")
        };
        if (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("tiled-project")) {
            projects.push(path);
        } else if depth > 0 && entry.file_type().is_ok_and(|it| it.is_dir()) && !is_foreign() {
            find(&path, depth - 1, projects);
        }
    }
}
