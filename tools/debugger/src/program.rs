//! The program's statements and source files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rustrad_inspect::DebugInfo;
use rustrad_z80::{Address, Frame};

use crate::statements::{Statement, Statements};
use crate::{Result, refuse};

/// As a depth of inlining: the instruction itself, after all the statements that start there.
pub const INNERMOST: usize = usize::MAX;

pub struct Program {
    pub info: DebugInfo,
    pub statements: Statements,
    /// The folder of Rustrad's own source.
    engine: Option<PathBuf>,
    /// The files and lines of the macros that write a kind's `Behaviour` from Tiled.
    generated: Vec<(String, u32)>,
    folder: PathBuf,
}

impl Program {
    /// Paths are shown from `folder`.
    pub fn new(elf: &[u8], folder: &Path) -> Result<Self> {
        let info = DebugInfo::parse(elf)?;
        let mut engines =
            (info.stops().iter()).filter(|it| it.source.function.starts_with("rustrad::"));
        let engine = engines.find_map(|it| {
            let mut folders = Path::new(&it.source.file).ancestors();
            folders.find(|it| it.ends_with("src")).map(Path::to_owned)
        });
        let mut this = Self {
            info,
            statements: Statements::default(),
            engine,
            generated: Vec::new(),
            folder: folder.to_owned(),
        };
        let sources = this.info.stops().iter().map(|it| &it.source);
        let files = BTreeSet::from_iter(
            sources
                .filter(|it| this.is_own(it))
                .map(|it| it.file.clone()),
        );
        for file in files {
            let lines = (1..)
                .zip(lines_of(&file))
                .filter(|it| it.1.contains("include_kinds!"));
            this.generated.extend(lines.map(|it| (file.clone(), it.0)));
        }
        this.statements = Statements::new(&this.info, |it| this.is_own(it));
        Ok(this)
    }

    /// Whether it is a line that is not Rustrad's, the standard library's or a fetched package's.
    pub fn is_own(&self, source: &Frame) -> bool {
        let is_engine = |it: &PathBuf| Path::new(&source.file).starts_with(it);
        let is_generated = self
            .generated
            .iter()
            .any(|it| it.1 == source.line && it.0 == source.file);
        !is_generated
            && !self.engine.as_ref().is_some_and(is_engine)
            && !Frame::is_standard_library(&source.file)
            && within_fetched(&source.file).is_none()
    }

    /// How many inlined calls deep the code at `address` is.
    pub fn depth_at(&self, address: Address) -> usize {
        self.info.image().frames_at(address).len().saturating_sub(1)
    }

    /// How many inlined calls, from the outermost, hold both addresses. A jump back within those
    /// is a loop of the callee's, and does not start the calling lines again.
    pub fn shared_calls(&self, a: Address, b: Address) -> usize {
        let [a, b] = [a, b].map(|it| self.info.image().frames_at(it));
        let both = a.iter().skip(1).rev().zip(b.iter().skip(1).rev());
        both.take_while(|it| it.0 == it.1).count()
    }

    /// The stops of a line, or of the next that has code. `wanted` is a path or its last parts.
    pub fn stops_of_line(&self, wanted: &str, line: u32) -> Result<Vec<&Statement>> {
        let file = self.find_file(wanted)?;
        let stops = self.statements.iter();
        let stops = stops.filter(|it| it.source.file == file && it.source.line >= line);
        let Some(nearest) = stops.clone().map(|it| it.source.line).min() else {
            return refuse(format!(
                "{} has no code at line {line} or after it",
                self.short(file)
            ));
        };
        Ok(stops.filter(|it| it.source.line == nearest).collect())
    }

    /// The program's own files go before Rustrad's.
    pub fn find_file(&self, wanted: &str) -> Result<&str> {
        // For each file, whether it has a line of the program's own.
        let mut files = BTreeMap::<&str, bool>::new();
        for it in self.statements.iter() {
            *files.entry(&it.source.file).or_default() |= it.is_own;
        }
        let real = fs::canonicalize(self.folder.join(wanted)).ok();
        let is_it = |file: &&str| real.is_some() && fs::canonicalize(file).ok() == real;
        if let Some(file) = files.keys().copied().find(is_it) {
            return Ok(file);
        }
        let mut found = BTreeSet::from_iter(
            files
                .keys()
                .copied()
                .filter(|it| Path::new(it).ends_with(wanted)),
        );
        if found.iter().any(|it| files[it]) {
            found.retain(|it| files[it]);
        }
        match Vec::from_iter(found)[..] {
            [file] => Ok(file),
            [] => refuse(format!("the program has no code from a file `{wanted}`")),
            ref several => {
                let names = Vec::from_iter(several.iter().map(|it| self.short(it)));
                refuse(format!("`{wanted}` could be {}", names.join(" or ")))
            }
        }
    }

    /// A path as the user would write it.
    pub fn short(&self, file: &str) -> String {
        let path = Path::new(file);
        let in_engine = self
            .engine
            .as_ref()
            .and_then(|it| path.strip_prefix(it).ok());
        match (in_engine, after(file, "/library/")) {
            (Some(rest), _) => Path::new("rustrad/src").join(rest).display().to_string(),
            (_, Some(rest)) if Frame::is_standard_library(file) => rest.to_owned(),
            _ => match within_fetched(file) {
                Some(rest) => rest.to_owned(),
                None => path
                    .strip_prefix(&self.folder)
                    .unwrap_or(path)
                    .display()
                    .to_string(),
            },
        }
    }

    /// Such as `src/main.rs:12`.
    pub fn place(&self, source: &Frame) -> String {
        match source.line {
            0 => self.short(&source.file),
            line => format!("{}:{line}", self.short(&source.file)),
        }
    }

    /// The line of an instruction, or else its label.
    pub fn describe(&self, address: Address) -> String {
        let image = self.info.image();
        match (self.source_at(address), image.label_before(address)) {
            (Some(source), _) => self.place(&source),
            (None, Some(label)) => format!("{} ({address})", label.name),
            (None, None) => address.to_string(),
        }
    }

    /// The line of an instruction: the program's own, if it is in one.
    pub fn source_at(&self, address: Address) -> Option<Frame> {
        let sources = self.info.image().frames_at(address).into_iter();
        let sources = sources.filter(|it| it.line > 0 && !Frame::is_standard_library(&it.file));
        sources.min_by_key(|it| !self.is_own(it))
    }
}

/// The path from its package's folder on, if cargo has fetched that from a registry or by git.
fn within_fetched(file: &str) -> Option<&str> {
    let in_registry =
        after(file, "/registry/src/").and_then(|it| Some(it.split_once(['/', '\\'])?.1));
    in_registry.or_else(|| after(file, "/git/checkouts/"))
}

/// What follows these folders in a path, which may have either separator, or both.
fn after<'a>(file: &'a str, folders: &str) -> Option<&'a str> {
    let start = file.replace('\\', "/").find(folders)?;
    Some(&file[start + folders.len()..])
}

/// The lines of a source file: none if it cannot be read.
pub fn lines_of(file: &str) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap_or_default();
    text.lines().map(str::to_owned).collect()
}

/// A function's name without its generic arguments and trait: `game::Ship::update`.
pub fn plain_name(name: &str) -> String {
    let (mut plain, mut depth, mut is_trait) = (String::new(), 0_usize, false);
    let mut kept = usize::from(name.starts_with('<'));
    for (at, letter) in name.char_indices() {
        is_trait |= depth == 1 && name[at..].starts_with(" as ");
        match letter {
            '<' => depth += 1,
            '>' if !name[..at].ends_with('-') => {
                depth = depth.saturating_sub(1);
                kept = kept.min(depth);
            }
            _ if depth == 0 || depth == kept && !is_trait => plain.push(letter),
            _ => {}
        }
    }
    plain.replace("::::", "::").trim_end_matches(':').to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_lose_their_generics_and_traits() {
        let name = "<game::Ship<3> as engine::Behaviour<u8>>::update::<fn() -> u8>::{closure#0}";
        assert_eq!(super::plain_name(name), "game::Ship::update::{closure#0}");
    }
}
