//! Keeps messages short, whatever they quote.
//!
//! A message goes through [`message`] where it leaves a tool, so the code that words it may quote
//! freely. What is cut is the middle: the place comes first, and the cure last.

#![forbid(unsafe_code)]

use std::fmt::Display;

/// How much of a piece of text may stand, and how much of each end stays if there is more.
struct Limit {
    most: usize,
    head: usize,
    tail: usize,
}

/// In characters. A whole path on Windows fits.
const WORD: Limit = Limit {
    most: 300,
    head: 60,
    tail: 40,
};
const LINE: Limit = Limit {
    most: 800,
    head: 350,
    tail: 150,
};
const WHOLE: Limit = Limit {
    most: 4000,
    head: 2000,
    tail: 600,
};
/// In lines. A fault with its backtrace fits.
const LINES: Limit = Limit {
    most: 32,
    head: 16,
    tail: 6,
};
const MOST_LISTED: usize = 12;
const MOST_MESSAGES: usize = 20;

/// `text` in at most 32 lines and 4,000 characters, with nothing that a terminal would obey.
pub fn message(text: impl Display) -> String {
    let text = text.to_string();
    let lines = || {
        text.split_terminator('\n')
            .map(|it| it.trim_end_matches('\r'))
    };
    let count = lines().count();
    let kept: Vec<String> = if count > LINES.most {
        let gap = format!("[{} more lines]", count - LINES.head - LINES.tail);
        let head = lines().take(LINES.head).map(line);
        let tail = lines().skip(count - LINES.tail).map(line);
        head.chain([gap]).chain(tail).collect()
    } else {
        lines().map(line).collect()
    };
    cut(&kept.join("\n"), &WHOLE)
}

/// The first 20 of `all`, each as a [`message`], and then one that counts the rest.
pub fn messages(all: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    let mut all = all.into_iter();
    let mut kept = Vec::from_iter(all.by_ref().take(MOST_MESSAGES).map(message));
    match all.count() {
        0 => {}
        more => kept.push(format!("and {more} more")),
    }
    kept
}

/// `a, b, c`; or the first 12 of many, `and 288 more`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let kept = items.by_ref().take(MOST_LISTED).map(|it| it.to_string());
    let kept = Vec::from_iter(kept).join(", ");
    match items.count() {
        0 => kept,
        more => format!("{kept} and {more} more"),
    }
}

fn line(text: &str) -> String {
    let words = String::from_iter(text.split_inclusive(' ').map(|word| cut(word, &WORD)));
    cut(&words, &LINE).replace(|c: char| c.is_control() && c != '\t', "\u{FFFD}")
}

fn cut(text: &str, limit: &Limit) -> String {
    let count = text.chars().count();
    if count <= limit.most {
        return text.to_owned();
    }
    let head = String::from_iter(text.chars().take(limit.head));
    let tail = String::from_iter(text.chars().skip(count - limit.tail));
    format!("{head}[...]{tail}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ordinary_message_stays_as_it_is() {
        let text = format!(
            "{}é.tmx:3: wrong\n\n\tld a,b\nhelp: mend it",
            "d/".repeat(125)
        );
        assert_eq!(message(&text), text);
    }

    #[test]
    fn place_and_cure_outlast_anything_that_is_quoted() {
        let long_line = "word ".repeat(150) + "\n";
        for piece in ["x", "é", "語 ", "a\n", "\r\n", "\x1B[2J", &long_line] {
            for count in [1, 20, 33, 301, 801, 5000] {
                let short = message(format!(
                    "a.tmx: `{}` is wrong; mend it",
                    piece.repeat(count)
                ));
                assert!(short.starts_with("a.tmx: `") && short.ends_with("` is wrong; mend it"));
                assert!(short.chars().count() <= 4000 && short.lines().count() <= 32);
                assert!(!short.contains(['\x1B', '\r']), "{short}");
            }
        }
    }

    #[test]
    fn what_is_left_out_is_counted() {
        assert_eq!(list(1..=3), "1, 2, 3");
        assert!(list(1..=12).ends_with("11, 12"));
        assert!(list(1..=300).ends_with("11, 12 and 288 more"));
        assert_eq!(messages(1..=20).len(), 20);
        assert_eq!(messages(1..=300)[19..], ["20", "and 280 more"]);
    }
}
