//! What the package's other macros say of its files.
//!
//! Macros must agree on a picture's key and on the levels that share tiles, but each is given only its
//! own arguments. So each reads them all from the source: the answer is then the same in any order of
//! expansion, and in every crate of the package. Only what lies in `tests` is for those tests alone, so
//! that editing them neither changes the game nor has it built again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use proc_macro2::{TokenStream, TokenTree};
use rustrad_assets::{Rgb, files_in, tiled};
use syn::{LitStr, Result};

use super::Files;
use super::arguments::{Arguments, GivenPalette};
use super::files::{crate_root, is_in_rustc};

const MACROS: [&str; 6] = ["frames", "kinds", "level", "palette", "picture", "screen"];
const OPTIONS: [&str; 10] = [
    "behaviour",
    "clear",
    "doubled",
    "encoding",
    "kinds",
    "levels",
    "mode",
    "palette",
    "scroll",
    "size",
];

#[derive(Default)]
pub struct Mentions {
    /// Each of `numbering` that is given a key.
    keys: BTreeSet<(PathBuf, Rgb)>,
    /// The maps that share their tiles with any others.
    levels: BTreeSet<PathBuf>,
    /// Those that list the places to look in.
    listing: BTreeSet<(PathBuf, Vec<PathBuf>)>,
    /// The files whose own palettes some macro takes. The key of any other moves no pen.
    numbering: BTreeSet<PathBuf>,
}

impl Mentions {
    /// `at` is the path in the macro that asks.
    pub fn of_package(files: &mut Files, at: &LitStr) -> Result<Arc<Mentions>> {
        // One run of rustc is for one crate, which need be told only once what it depends on. An
        // editor's process lives on, through changes and other packages.
        static OF_THIS_RUN: OnceLock<Arc<Mentions>> = OnceLock::new();
        if let Some(mentions) = OF_THIS_RUN.get() {
            return Ok(mentions.clone());
        }
        let mentions = Arc::new(Self::from_sources(files, at)?);
        if is_in_rustc() {
            _ = OF_THIS_RUN.set(mentions.clone());
        }
        Ok(mentions)
    }

    fn from_sources(files: &mut Files, at: &LitStr) -> Result<Mentions> {
        let mut sources = files_in(&[files.root().to_owned()], &["rs"]).unwrap_or_default();
        if let Ok(tests) = files.root().join("tests").canonicalize()
            && crate_root().is_some_and(|root| !root.starts_with(&tests))
        {
            sources.retain(|source| !source.starts_with(&tests));
        }
        let mut mentions = Mentions::default();
        for source in &sources {
            let text = std::fs::read_to_string(source).unwrap_or_default();
            let lower = text.to_ascii_lowercase();
            let names_one = |extension| lower.contains(&format!(".{extension}\""));
            if (text.contains("include_") && text.contains("clear")
                || tiled::EXTENSIONS.into_iter().any(names_one))
                && let Ok(tokens) = text.parse()
            {
                mentions.read(tokens, false, files);
            }
        }
        // A program is rebuilt with its library, but a library would not be with its program.
        let is_unset = |name| std::env::var_os(name).is_none();
        if is_unset("CARGO_BIN_NAME") && is_unset("CARGO_TARGET_TMPDIR") {
            let read: Vec<PathBuf> = sources.union(&mentions.numbering).cloned().collect();
            files.note(&read, at)?;
        }
        Ok(mentions)
    }

    fn read(&mut self, tokens: TokenStream, is_in_macro: bool, files: &Files) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            match (token, &tokens[..at]) {
                (TokenTree::Group(group), [.., TokenTree::Ident(name), TokenTree::Punct(bang)])
                    if bang.as_char() == '!' =>
                {
                    let name = name.to_string();
                    let name = name.strip_prefix("include_").unwrap_or_default();
                    match Arguments::parse(group.stream(), &OPTIONS) {
                        Ok(arguments) if MACROS.contains(&name) => {
                            self.add(name, &arguments, files)
                        }
                        _ => self.read(group.stream(), true, files),
                    }
                }
                (TokenTree::Group(group), _) => self.read(group.stream(), is_in_macro, files),
                // The user's own macro may hand a path on to `include_level!`.
                (TokenTree::Literal(_), _) if is_in_macro => {
                    let path = syn::parse2(token.clone().into()).ok();
                    let path = path.and_then(|path| resolve(&path, files));
                    self.levels.extend(path.clone());
                    self.numbering.extend(path);
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, name: &str, arguments: &Arguments, files: &Files) {
        let Some(path) = resolve(&arguments.path, files) else {
            return;
        };
        if let Some(levels) = &arguments.levels {
            let places = levels.iter().map(|place| files.path(place));
            self.listing.insert((path.clone(), places.collect()));
        } else if name == "level" && !arguments.is_walls {
            self.levels.insert(path.clone());
        }
        let numbering = match &arguments.palette {
            Some(GivenPalette::File(palette)) => resolve(palette, files),
            Some(GivenPalette::Colours(..)) => None,
            None => Some(path),
        };
        self.keys.extend(numbering.clone().zip(arguments.clear));
        self.numbering.extend(numbering);
    }

    /// The key that some macro names for a picture, or else some tile set that is in use.
    pub fn key(&self, picture: &Path) -> Option<Rgb> {
        let picture = picture.canonicalize().ok()?;
        let given = self.keys.iter().find(|(path, _)| *path == picture);
        given.map(|&(_, key)| key).or_else(|| {
            let paths: Vec<PathBuf> = self.numbering.iter().cloned().collect();
            let sets = files_in(&paths, &tiled::EXTENSIONS)?;
            sets.iter().find_map(|set| tiled::key_of(&picture, set))
        })
    }

    /// Where to look for the maps that share tiles with one; `None` if the source shows no level of it.
    pub fn levels_beside(&self, map: &Path) -> Option<Vec<PathBuf>> {
        let map = map.canonicalize().ok()?;
        if self.levels.contains(&map) {
            return Some(self.levels.iter().cloned().collect());
        }
        let listing = self.listing.iter().find(|(path, _)| *path == map);
        listing.map(|(_, places)| places.clone())
    }
}

fn resolve(path: &LitStr, files: &Files) -> Option<PathBuf> {
    files
        .path(path)
        .canonicalize()
        .ok()
        .filter(|path| path.is_file())
}
