//! Keeps each output off the command's inputs and its other outputs, however they are spelled.

use anyhow::{Result, bail};
use std::{
    collections::BTreeMap,
    fs,
    path::{self, Component, Path, PathBuf},
    sync::Mutex,
};

/// As many links as Linux follows.
const MOST_LINKS: u32 = 40;
const INPUT: &str = "this command also reads it";

/// The files that no output may replace, with the reason. Much of the command reads files, and a
/// process runs only one command.
static TAKEN: Mutex<BTreeMap<PathBuf, &str>> = Mutex::new(BTreeMap::new());

pub fn note_inputs(paths: impl IntoIterator<Item = impl AsRef<Path>>) {
    let places = paths.into_iter().map(|it| (key(it.as_ref()), INPUT));
    TAKEN.lock().unwrap().extend(places);
}

pub fn reserve_standard_output() {
    let place = key(Path::new("/dev/stdout"));
    TAKEN.lock().unwrap().insert(place, "the JSON goes there");
}

pub(super) fn is_input(path: &Path) -> bool {
    TAKEN.lock().unwrap().get(&key(path)) == Some(&INPUT)
}

pub(super) fn require_free<'a>(outputs: impl Iterator<Item = &'a Path>) -> Result<()> {
    let mut earlier = Vec::<(PathBuf, &Path)>::new();
    let outputs = outputs.map(|path| (key(path), path));
    for (place, path) in outputs.filter(|it| it.0 != Path::new("/dev/null")) {
        let name = path.display();
        if let Some(reason) = TAKEN.lock().unwrap().get(&place) {
            bail!("cannot write {name}: {reason}\nhelp: give the output another path");
        }
        let clashes = |other: &Path| other.starts_with(&place) || place.starts_with(other);
        if let Some((_, other)) = earlier.iter().find(|it| clashes(&it.0)) {
            bail!(
                "cannot write both {} and {name}: one would replace the other\n\
                 help: give each output a path of its own",
                other.display()
            );
        }
        earlier.push((place, path));
    }
    Ok(())
}

/// The same for all spellings of a file. Hard links differ, as an output replaces only its own name.
fn key(path: &Path) -> PathBuf {
    match cfg!(any(windows, target_os = "macos")) {
        true => resolve(path).to_string_lossy().to_lowercase().into(),
        false => resolve(path),
    }
}

/// Where `path` leads, through `..` and links, whether or not the file and its folders exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    follow(&path, &mut { MOST_LINKS })
}

fn follow(path: &Path, links_left: &mut u32) -> PathBuf {
    if let Ok(real) = fs::canonicalize(path) {
        return real;
    }
    let mut real = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        match fs::read_link(&real) {
            Ok(target) if *links_left > 0 => {
                *links_left -= 1;
                real = follow(&real.with_file_name(target), links_left);
            }
            // A drive with no root after it means its current folder.
            _ if real.has_root() => real = fs::canonicalize(&real).unwrap_or(real),
            _ => {}
        }
    }
    real
}
