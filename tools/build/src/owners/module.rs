//! Who refers to which unnamed constant, from the lines of a module of LLVM IR.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Module<'a> {
    /// The type and value of each unnamed constant.
    unnamed: HashMap<&'a str, &'a str>,
    /// Each static's path, and the globals that it points to.
    pub(super) statics: Vec<(String, Vec<&'a str>)>,
    pub(super) uses: Vec<Use<'a>>,
    metadata: HashMap<&'a str, &'a str>,
}

/// An instruction that has unnamed constants among its operands.
pub(super) struct Use<'a> {
    pub(super) function: String,
    pub(super) constants: Vec<&'a str>,
    location: Option<&'a str>,
}

impl<'a> Module<'a> {
    /// LLVM prints all variables before the first function.
    pub(crate) fn scan(text: &'a str) -> Self {
        let (mut module, mut function) = (Self::default(), "");
        for line in text.lines() {
            let definition = || line.split_once(" = ").unwrap_or((line, ""));
            match line.as_bytes().first() {
                Some(b'@') => module.add_variable(&definition().0[1..], definition().1),
                Some(b'!') => _ = module.metadata.insert(definition().0, definition().1),
                _ if line.starts_with("define ") => function = globals(line).next().unwrap_or(""),
                Some(b' ') if line.contains('@') => module.add_use(function, line),
                _ => {}
            }
        }
        module
    }

    fn add_variable(&mut self, name: &'a str, rest: &'a str) {
        if rest.starts_with("private ") && rustc_demangle::try_demangle(unquoted(name)).is_err() {
            let value = rest.split_once("constant ").map_or(rest, |it| it.1);
            let value = value.rsplit_once(", align ").map_or(value, |it| it.0);
            self.unnamed.insert(unquoted(name), value);
        } else if !name.starts_with("llvm.") {
            let path = path(unquoted(name));
            // Neither the fields that LLVM splits off nor rustc's inner allocations are the user's.
            let path = path.split("::{nested").next().unwrap_or(&path);
            let path = path.split('.').next().unwrap_or(path);
            self.statics
                .push((path.to_owned(), globals(rest).collect()));
        }
    }

    fn add_use(&mut self, function: &str, line: &'a str) {
        let constants = Vec::from_iter(globals(line).filter(|it| self.unnamed.contains_key(it)));
        if constants.is_empty() {
            return;
        }
        self.uses.push(Use {
            function: path(function),
            constants,
            location: location(line),
        });
    }

    /// What is the same for a constant in every module: rustc's hash, or else its value.
    pub(super) fn key(&self, name: &'a str) -> &'a str {
        let value = (self.unnamed.get(name)).filter(|_| !name.starts_with("alloc_"));
        value.copied().unwrap_or(name)
    }

    /// The keys of the unnamed constants that `roots` are or lead to, without passing a static.
    pub(super) fn reach(&self, roots: &[&'a str]) -> Vec<&'a str> {
        let (mut work, mut seen) = (roots.to_vec(), HashSet::new());
        while let Some(name) = work.pop() {
            if let Some(value) = self.unnamed.get(name).filter(|_| !seen.contains(name)) {
                seen.insert(name);
                work.extend(globals(value));
            }
        }
        seen.into_iter().map(|name| self.key(name)).collect()
    }

    /// The bytes of a constant that is only bytes, with LLVM's escapes.
    pub(super) fn text(&self, name: &str) -> Option<&'a str> {
        let value = self.unnamed.get(name)?.strip_prefix('[')?;
        value.split_once(" x i8] c\"")?.1.strip_suffix('"')
    }

    /// The file and line of an instruction.
    pub(super) fn place(&self, it: &Use) -> Option<(PathBuf, usize)> {
        self.place_of(self.metadata.get(it.location?)?)
    }

    /// Those of the instruction on this line, and then of each call that it was inlined into.
    pub(crate) fn inlined_places(&self, line: &str) -> Vec<(PathBuf, usize)> {
        let first = location(line).and_then(|it| self.metadata.get(it));
        let outer = |it: &&&str| self.metadata.get(field(it, "inlinedAt: ")?);
        let locations = std::iter::successors(first, outer);
        locations.filter_map(|it| self.place_of(it)).collect()
    }

    fn place_of(&self, location: &str) -> Option<(PathBuf, usize)> {
        let scope = self.metadata.get(field(location, "scope: ")?)?;
        let file = self.metadata.get(field(scope, " file: ")?)?;
        let mut strings = file.split('"').skip(1).step_by(2);
        let (name, folder) = (strings.next()?, strings.next()?);
        let [name, folder] = [name, folder].map(unescaped);
        let line = field(location, "line: ")?.parse().ok()?;
        Some((Path::new(&folder).join(name), line))
    }
}

fn location(instruction: &str) -> Option<&str> {
    instruction.rsplit_once("!dbg ")?.1.split(',').next()
}

fn field<'a>(node: &'a str, key: &str) -> Option<&'a str> {
    node.split_once(key)?.1.split([',', ')']).next()
}

pub(crate) fn unescaped(text: &str) -> String {
    String::from_utf8_lossy(&unescaped_bytes(text)).into_owned()
}

/// LLVM writes a backslash twice, and other odd bytes as a backslash and two hex digits.
pub(crate) fn unescaped_bytes(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let byte = (after.get(..2)).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(byte.unwrap_or(b'\\'));
        rest = (after.get(if byte.is_some() { 2 } else { 1 }..)).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    bytes
}

fn unquoted(name: &str) -> &str {
    name.trim_matches('"')
}

fn path(symbol: &str) -> String {
    match symbol {
        "__rustrad_main" => "main".to_owned(),
        _ => format!("{:#}", rustc_demangle::demangle(symbol)),
    }
}

/// The names after each `@` that is not in a string.
fn globals(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let at = rest.find(['@', '"'])?;
            let (is_name, after) = (rest[at..].starts_with('@'), &rest[at + 1..]);
            let quoted = if is_name {
                after.strip_prefix('"')
            } else {
                Some(after)
            };
            let is_plain = |it: char| it.is_ascii_alphanumeric() || "-$._".contains(it);
            let word;
            (word, rest) = match quoted {
                Some(inside) => inside.split_once('"')?,
                None => after.split_at(after.find(|it| !is_plain(it)).unwrap_or(after.len())),
            };
            if is_name {
                return Some(word);
            }
        }
    })
}
