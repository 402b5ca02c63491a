//! Finds the crate that a block of AVR assembly came from, which the IR does not say.

use std::fs;
use std::path::{Path, PathBuf};

/// These use `global_asm!` in ways that do no harm.
const KNOWN: &[&str] = &["core", "compiler_builtins", "rustrad"];

/// A library that a program was built with.
#[derive(Clone)]
pub(crate) struct Dependency {
    pub(crate) name: String,
    /// Its `lib.rs`.
    pub(crate) root: PathBuf,
    pub(crate) rlib: PathBuf,
}

/// A line for each dependency that uses `global_asm!`.
pub(crate) fn notes(dependencies: &[Dependency]) -> String {
    let mut notes = String::new();
    for Dependency { name, root, rlib } in
        dependencies.iter().filter(|it| !KNOWN.contains(&&*it.name))
    {
        let first = sources(rlib).into_iter().find_map(|path| {
            // A path may count from the root of a workspace.
            let read = |folder: &Path| fs::read_to_string(folder.join(&path)).ok();
            let line = root
                .ancestors()
                .find_map(read)?
                .lines()
                .position(uses_global_asm)?;
            Some(format!("{path}:{}", line + 1))
        });
        if let Some(place) = first {
            notes += &format!("\nnote: the crate `{name}` has `global_asm!` at {place}");
        }
    }
    notes
}

fn uses_global_asm(line: &str) -> bool {
    let before = line.split_once("global_asm!").map(|(before, _)| before);
    before.is_some_and(|before| !before.ends_with('_') && !before.contains("//"))
}

/// `libNAME-HASH.rlib` has its sources listed in `NAME-HASH.d`, each on a line that ends in `:`.
fn sources(library: &Path) -> Vec<String> {
    let stem = library.file_stem().unwrap_or_default().to_string_lossy();
    let list = library.with_file_name(format!("{}.d", stem.trim_start_matches("lib")));
    let list = fs::read_to_string(list).unwrap_or_default();
    let paths = list.lines().filter_map(|line| line.strip_suffix(':'));
    paths.map(|path| path.replace("\\ ", " ")).collect()
}
