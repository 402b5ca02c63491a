//! Readable, unique names that do not depend on symbol hashes.

use rustc_hash::FxHashMap;

/// Paths are cut at this length; iterator adaptors make some that fill a page.
const LONGEST: usize = 200;

/// The names that are taken, and how often each was asked for.
#[derive(Default)]
pub struct Names(FxHashMap<String, u32>);

impl Names {
    /// `name`, or `name#2` and so on if that is taken.
    pub fn unique(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        while let Some(count) = self.0.get_mut(&candidate) {
            *count += 1;
            candidate = format!("{candidate}#{count}");
        }
        self.0.insert(candidate.clone(), 1);
        candidate
    }

    /// `stem.1`, then `stem.2` and so on.
    pub fn numbered(&mut self, stem: &str) -> String {
        let count = self.0.entry(format!("{stem}.")).or_default();
        *count += 1;
        let name = format!("{stem}.{count}");
        self.unique(&name)
    }
}

/// The Rust path of a mangled symbol.
pub fn demangle(symbol: &str) -> Option<String> {
    if !(symbol.starts_with("_R") || symbol.starts_with("_ZN")) {
        return None;
    }
    let mut path = format!("{:#}", rustc_demangle::try_demangle(symbol).ok()?);
    if path.len() > LONGEST {
        path.truncate(path.floor_char_boundary(LONGEST));
        path.push_str("..");
    }
    Some(path)
}

/// The crate that a path such as `<game::Ship as core::Clone>::clone` starts in.
pub fn crate_of(path: &str) -> &str {
    let qualifier = path.split("::").next().unwrap_or(path);
    let before = |it: char| !(it.is_alphanumeric() || it == '_');
    qualifier.rsplit(before).next().unwrap_or(qualifier)
}
