//! Rust source with its structure marked, so that it can be cut down without being parsed.
//!
//! `«u8¦text»` is an expression of that type, and `«;¦text»` a statement or item that may go. `§`
//! stands before a name where it is defined. No name is defined twice.

use std::{collections::HashSet, ops::Range};

pub(crate) const STATEMENT: &str = ";";
/// A generated name is one of these letters and a number.
const NAME_LETTERS: [char; 5] = ['v', 'p', 'l', 'G', 'T'];

/// A generated program: the items of a module, among them `pub fn run()`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marked(pub(crate) String);

pub(crate) struct Span<'a> {
    pub kind: &'a str,
    /// With the marks round it.
    pub range: Range<usize>,
}

pub(crate) fn mark(kind: &str, text: &str) -> String {
    format!("«{kind}¦{text}»")
}

impl Marked {
    /// The program as plain Rust, indented.
    pub fn source(&self) -> String {
        let plain = self.plain().replace('§', "");
        let (mut source, mut depth) = (String::new(), 0_usize);
        for line in plain.lines().map(str::trim).filter(|line| !line.is_empty()) {
            depth = depth.saturating_sub(line.starts_with('}').into());
            source += &format!("{}{line}\n", "    ".repeat(depth));
            depth += usize::from(line.ends_with('{'));
        }
        source
    }

    fn plain(&self) -> String {
        let pieces = self.0.split('«');
        let texts = pieces.map(|piece| piece.split_once('¦').map_or(piece, |(_, text)| text));
        texts.collect::<String>().replace('»', "")
    }

    /// Every marked span, each before those within it.
    pub(crate) fn spans(&self) -> Vec<Span<'_>> {
        let (mut spans, mut open) = (Vec::new(), Vec::new());
        for (at, bracket) in self.0.match_indices(['«', '»']) {
            let after = at + bracket.len();
            if bracket == "«" {
                let kind = self.0[after..].split('¦').next().unwrap_or_default();
                open.push(spans.len());
                spans.push(Span {
                    kind,
                    range: at..at,
                });
            } else if let Some(index) = open.pop() {
                spans[index].range.end = after;
            }
        }
        spans
    }

    /// Whether every generated name that is used is also defined.
    pub(crate) fn is_closed(&self) -> bool {
        let plain = self.plain();
        let words = || plain.split(|c: char| !c.is_ascii_alphanumeric() && c != '§');
        let defined: HashSet<_> = words().filter_map(|word| word.strip_prefix('§')).collect();
        let is_name = |word: &&str| {
            let number = word.strip_prefix(NAME_LETTERS);
            number.is_some_and(|number| number.parse::<u32>().is_ok())
        };
        words().filter(is_name).all(|name| defined.contains(name))
    }
}
