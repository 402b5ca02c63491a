//! Cuts a failing program down, by edits that keep it valid Rust.

use crate::marked::{Marked, STATEMENT, mark};
use anyhow::Result;
use std::{cmp::Reverse, collections::HashSet, ops::Range};

/// How many programs are tried in one build.
const AT_ONCE: usize = 24;

#[derive(Clone)]
struct Edit {
    range: Range<usize>,
    text: String,
}

impl Edit {
    fn overlaps(&self, other: &Self) -> bool {
        self.range.start < other.range.end && other.range.start < self.range.end
    }
}

/// The smallest program found that still fails. `fails` is given sources, and judges each.
pub fn shrink(
    mut program: Marked,
    mut fails: impl FnMut(&[String]) -> Result<Vec<bool>>,
) -> Result<Marked> {
    // An edit that cured the failure once is not tried again.
    let mut cures = HashSet::new();
    loop {
        let key = |edit: &Edit| (program.0[edit.range.clone()].to_owned(), edit.text.clone());
        let untried = edits(&program)
            .into_iter()
            .filter(|edit| !cures.contains(&key(edit)));
        let valid = untried.filter(|edit| apply(&program, std::slice::from_ref(edit)).is_closed());
        let tried: Vec<_> = valid.take(AT_ONCE).collect();
        if tried.is_empty() {
            return Ok(program);
        }
        let sources: Vec<_> = tried
            .chunks(1)
            .map(|edit| apply(&program, edit).source())
            .collect();
        let mut good: Vec<Edit> = Vec::new();
        for (edit, still_fails) in tried.into_iter().zip(fails(&sources)?) {
            if !still_fails {
                cures.insert(key(&edit));
            } else if !good.iter().any(|other| other.overlaps(&edit)) {
                good.push(edit);
            }
        }

        // Edits that keep the failure one by one mostly keep it together too.
        let merged = (1..=good.len()).map(|count| apply(&program, &good[..count]));
        let mut merged: Vec<_> = merged.filter(Marked::is_closed).collect();
        if merged.len() > 1 {
            let verdicts = fails(&merged.iter().map(Marked::source).collect::<Vec<_>>())?;
            merged.truncate(1 + verdicts.iter().rposition(|&failed| failed).unwrap_or(0));
        }
        program = merged.pop().unwrap_or(program);
    }
}

/// Every edit that shortens the program, the largest cuts first.
fn edits(program: &Marked) -> Vec<Edit> {
    let (spans, mut edits) = (program.spans(), Vec::new());
    for (index, span) in spans.iter().enumerate() {
        let mut texts = simplest(span.kind);
        // The span may give way to one of its own kind that lies directly within it.
        let mut covered = 0;
        for inner in spans[index + 1..]
            .iter()
            .take_while(|inner| inner.range.end <= span.range.end)
        {
            if inner.kind == span.kind && inner.range.start >= covered {
                covered = inner.range.end;
                texts.push(program.0[inner.range.clone()].to_owned());
            }
        }
        let shorter = texts
            .into_iter()
            .filter(|text| text.len() < span.range.len());
        edits.extend(shorter.map(|text| Edit {
            range: span.range.clone(),
            text,
        }));
    }
    edits.sort_by_key(|edit| Reverse(edit.range.len() - edit.text.len()));
    edits
}

fn simplest(kind: &str) -> Vec<String> {
    let constants = match kind {
        STATEMENT => return vec![String::new()],
        "bool" => ["true".to_owned(), "false".to_owned()],
        _ if kind.starts_with(['i', 'u', 'f']) => {
            [format!("1{kind}"), format!("black_box(93{kind})")]
        }
        _ => return Vec::new(),
    };
    constants.iter().map(|text| mark(kind, text)).collect()
}

fn apply(program: &Marked, edits: &[Edit]) -> Marked {
    let (mut text, mut edits) = (program.0.clone(), edits.to_vec());
    edits.sort_by_key(|edit| Reverse(edit.range.start));
    for edit in edits {
        text.replace_range(edit.range, &edit.text);
    }
    Marked(text)
}
