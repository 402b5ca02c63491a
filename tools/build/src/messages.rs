//! Cuts down a program of unit tests whose panics have messages, which is much larger than one
//! whose panics are traps.

use crate::{Error, ErrorKind, Ir, Result, owners::module::unescaped};
use rustrad_z80::Frame;
use std::collections::{HashMap, HashSet};

/// `rustrad-test` stores the address of its table of tests in this.
const TABLE: &str = "@__rustrad_tests";
const POINTER: &str = "ptr @";

impl Ir {
    /// One of [`unit_tests_with_messages`](crate::Build::unit_tests_with_messages), with only the
    /// tests that have these indices. They keep their indices.
    pub fn with_only_tests(&self, wanted: &[u16]) -> Result<Self> {
        let text = keep_tests(&self.text, wanted).ok_or_else(|| {
            let message = "cannot find these tests in the program\n\
                 help: take `rustrad-test` from the same version of Rustrad as this command";
            Error::new(ErrorKind::Project, message)
        })?;
        Ok(Self {
            text,
            ..self.clone()
        })
    }

    /// Makes traps again of the panics that are on no line with this number, in any file. Those in
    /// the standard library's own functions stay.
    #[must_use]
    pub fn with_only_panics_on(self, line: u32) -> Self {
        Self {
            text: keep_panics(&self.text, line),
            ..self
        }
    }
}

/// Each other entry of the table becomes a copy of a wanted one, so nothing leads to its code.
fn keep_tests(text: &str, wanted: &[u16]) -> Option<String> {
    let is_store = |line: &&str| line.contains(TABLE) && line.contains("store volatile");
    let table = symbol(text.lines().find(is_store)?)?;
    let start = format!("{table} = ");
    let old = text.lines().find(|line| line.starts_with(&start))?;
    let mut pieces = old.split(POINTER);
    let mut new = pieces.next()?.to_owned();
    let entries = pieces.map(|piece| piece.split_at(name_length(piece)));
    let entries = Vec::from_iter(entries);
    let filler = entries.get(usize::from(*wanted.first()?))?.0;
    for (index, (name, rest)) in (0..).zip(entries) {
        let is_wanted = wanted.contains(&index);
        new.extend([POINTER, if is_wanted { name } else { filler }, rest]);
    }
    Some(text.replacen(old, &new, 1))
}

fn keep_panics(text: &str, wanted: u32) -> String {
    let nodes = Nodes::of(text);
    let is_library = |header: &&str| nodes.is_in_library(nodes.after(header, "!dbg "));
    let headers = text.lines().filter(|line| line.starts_with("define "));
    let library: HashSet<_> = headers.filter(is_library).filter_map(symbol).collect();
    let (mut kept, mut lines) = (String::new(), text.lines().peekable());
    while let Some(line) = lines.next() {
        let is_panic = (lines.peek()).is_some_and(|next| next.starts_with("  unreachable"))
            && line.contains("call ")
            && symbol(line).is_some_and(|callee| library.contains(callee));
        let own_line = is_panic.then(|| nodes.own_line(line)).flatten();
        // LLVM gives line 0 to a call that it has merged with others.
        if own_line.is_some_and(|it| it != wanted && it != 0) {
            let place = field(line, "!dbg ").unwrap_or_default();
            kept.extend(["  call void @llvm.trap(), !dbg ", place, "\n"]);
        } else {
            kept.extend([line, "\n"]);
        }
    }
    kept
}

/// The debug information: each node's text by its name, such as `!12`.
struct Nodes<'a>(HashMap<&'a str, &'a str>);

impl<'a> Nodes<'a> {
    fn of(text: &'a str) -> Self {
        let lines = text.lines().filter(|line| line.starts_with('!'));
        Self(lines.filter_map(|line| line.split_once(" = ")).collect())
    }

    /// The node that is named after `key`.
    fn after(&self, text: &str, key: &str) -> Option<&'a str> {
        self.0.get(field(text, key)?).copied()
    }

    fn is_in_library(&self, scope: Option<&str>) -> bool {
        let file = scope.and_then(|scope| self.after(scope, "file: "));
        let mut strings = file.unwrap_or_default().split('"').skip(1).step_by(2);
        let [name, folder] = [(); 2].map(|()| unescaped(strings.next().unwrap_or_default()));
        Frame::is_standard_library(&name) || Frame::is_standard_library(&format!("{folder}/{name}"))
    }

    /// An instruction's innermost line that is not the standard library's.
    fn own_line(&self, instruction: &str) -> Option<u32> {
        let innermost = self.after(instruction, "!dbg ");
        let mut places = std::iter::successors(innermost, |it| self.after(it, "inlinedAt: "));
        let own = places.find(|place| !self.is_in_library(self.after(place, "scope: ")))?;
        field(own, "line: ")?.parse().ok()
    }
}

fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (_, rest) = text.rsplit_once(key)?;
    Some(&rest[..name_length(rest)])
}

/// The first global that a line names, with its `@`.
fn symbol(line: &str) -> Option<&str> {
    let rest = &line[line.find('@')?..];
    Some(&rest[..name_length(rest)])
}

fn name_length(text: &str) -> usize {
    (text.find([' ', ',', '(', ')', ']'])).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_library_is_known_by_a_path_of_windows() {
        let nodes = Nodes::of(
            r#"!1 = !DIFile(filename: "src\\cell.rs", directory: "C:\\rust\\library\\core")"#,
        );
        assert!(nodes.is_in_library(Some("!DISubprogram(file: !1)")));
    }

    #[test]
    fn unwanted_tests_leave_the_table_and_the_others_keep_their_places() {
        let module = |[a, b, c]: [&str; 3]| {
            format!(
                "@t.10 = constant ptr @x\n@t.1 = constant [3 x ptr] [ptr @{a}, ptr @{b}, ptr @{c}]\n\
                 \x20 store volatile ptr @t.1, ptr @__rustrad_tests, align 1\n"
            )
        };
        let all = module(["a", "b", "c"]);
        assert_eq!(keep_tests(&all, &[2, 0]), Some(module(["a", "c", "c"])));
        assert_eq!(keep_tests(&all, &[3]), None);
        assert_eq!(keep_tests("", &[0]), None);
    }
}
