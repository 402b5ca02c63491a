//! What the host's variables held at each line that it came to.

use super::probes::words;
use anyhow::{Context, Result};
use std::collections::HashMap;

/// Only so many of a program's first lines are reported.
pub const MOST_VISITS: usize = 400;

/// The start of a line, or either end of a closure that starts on it.
pub struct Visit {
    pub line: u32,
    pub is_closure: bool,
    /// The bytes that had been put out.
    pub output: usize,
    /// Those of all the calls under way, the oldest first.
    pub variables: Vec<Held>,
}

pub struct Held {
    /// Tells it from those of other calls.
    pub serial: usize,
    /// Where it is declared.
    pub line: u32,
    pub name: String,
    /// As `{:?}` writes it, if it can.
    pub text: String,
    /// The program goes on to read what it holds.
    pub is_in_use: bool,
}

/// The visits of each program, from what the host printed.
pub fn parse(printed: &str, sources: &[String]) -> Result<Vec<Vec<Visit>>> {
    let one = |(printed, source): (&str, &String)| {
        let mut visits: Vec<Visit> = Vec::new();
        for line in printed.lines() {
            if let Some(heading) = line.strip_prefix(['@', '|']) {
                let (number, output) = heading.split_once(' ')?;
                visits.push(Visit {
                    line: number.parse().ok()?,
                    is_closure: line.starts_with('|'),
                    output: output.parse().ok()?,
                    variables: Vec::new(),
                });
                continue;
            }
            let mut parts = line.splitn(4, ' ');
            visits.last_mut()?.variables.push(Held {
                serial: parts.next()?.parse().ok()?,
                line: parts.next()?.parse().ok()?,
                name: parts.next()?.to_owned(),
                text: parts.next()?.to_owned(),
                is_in_use: false,
            });
        }
        mark_uses(&mut visits, source);
        Some(visits)
    };
    let traces = printed.split_terminator("=\n").zip(sources).map(one);
    let traces = traces
        .collect::<Option<Vec<_>>>()
        .filter(|it| it.len() == sources.len());
    traces.context("the host did not report on every program")
}

/// A variable is in use if the next line to name it does more than give it a new value.
fn mark_uses(visits: &mut [Visit], source: &str) {
    let lines = Vec::from_iter(source.lines().map(str::trim));
    let mut is_read = HashMap::new();
    for visit in visits.iter_mut().rev().filter(|it| !it.is_closure) {
        let (text, mut nearer) = (lines[visit.line as usize - 1], Vec::new());
        for held in visit.variables.iter_mut().rev() {
            let mentions = words(text).filter(|&it| it == held.name).count();
            if mentions > 0 && held.line != visit.line && !nearer.contains(&held.name) {
                let is_overwritten =
                    mentions == 1 && text.starts_with(&format!("{} = ", held.name));
                is_read.insert(held.serial, !is_overwritten);
            }
            nearer.push(held.name.clone());
            held.is_in_use = is_read.get(&held.serial) == Some(&true);
        }
    }
}

/// Whether what a debugger shows is what the host does, apart from what it leaves out.
pub fn agrees(shown: &str, host: &str) -> bool {
    let (mut shown, mut host) = (shown, host);
    while !shown.is_empty() {
        if let Some(rest) = shown.strip_prefix("<gone>") {
            (shown, host) = (rest, after_item(host, true));
        } else if let Some(rest) = shown.strip_prefix("..") {
            (shown, host) = (rest.trim_start(), after_item(host, false).trim_start());
        } else if let Some(rest) = shown.strip_prefix('&').and_then(|it| it.get(4..)) {
            (shown, host) = (rest, after_item(host, true));
        } else if shown.as_bytes().first() == host.as_bytes().first() {
            (shown, host) = (&shown[1..], &host[1..]);
        } else {
            return false;
        }
    }
    host.is_empty()
}

/// The text from the end of the list that it starts within, or of the first item of that.
fn after_item(text: &str, only_one: bool) -> &str {
    let mut depth = 0;
    for (at, letter) in text.char_indices() {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ',' if depth == 0 && only_one => return &text[at..],
            '}' if depth == 0 => return &text[at.saturating_sub(1)..],
            ')' | ']' if depth == 0 => return &text[at..],
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
    }
    ""
}

#[test]
fn only_what_is_left_out_may_differ() {
    let host = "T { a: [1, 2, 3], b: Some((4, 5)) }";
    for shown in [
        host,
        "<gone>",
        "T { a: [1, ..], b: <gone> }",
        "T { a: <gone>, .. }",
    ] {
        assert!(agrees(shown, host), "{shown}");
    }
    for shown in [
        "T { a: [1, 2], b: <gone> }",
        "T { a: <gone>, b: Some((4, 6)) }",
        "T",
    ] {
        assert!(!agrees(shown, host), "{shown}");
    }
}
