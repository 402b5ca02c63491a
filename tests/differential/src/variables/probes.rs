//! A copy of a program for the host, which reports its variables at the start of each line.

use std::fmt::Write;

/// The static of every program that changes most.
pub const SHARED: &str = "NOISE";
/// The line that a static is said to be declared on.
pub const STATIC: u32 = 0;

#[derive(Clone, Copy, PartialEq)]
enum Block {
    Items,
    Arms,
    Statements,
}

/// The words of a line of Rust.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_')
        .filter(|it| !it.is_empty())
}

pub fn is_function(line: &str) -> bool {
    line.trim_start()
        .trim_start_matches("pub ")
        .starts_with("fn ")
}

/// The names that a pattern binds, or that a list of parameters does.
fn names(pattern: &str) -> Vec<&str> {
    let (mut names, mut depth, mut is_type, mut start) = (Vec::new(), 0, false, 0);
    for (at, letter) in pattern.char_indices().chain([(pattern.len(), ' ')]) {
        if letter.is_alphanumeric() || letter == '_' {
            continue;
        }
        let word = &pattern[start..at];
        if !is_type && word != "mut" && word.starts_with(|it: char| it.is_ascii_lowercase()) {
            names.push(word);
        }
        start = at + letter.len_utf8();
        match letter {
            ':' => is_type = true,
            '(' | '[' | '<' if is_type => depth += 1,
            ')' | ']' | '>' if is_type && !pattern[..at].ends_with('-') => depth -= 1,
            ',' if depth == 0 => is_type = false,
            _ => {}
        }
        if depth < 0 || letter == ')' && !is_type {
            break;
        }
    }
    names
}

fn changing_static(line: &str) -> Option<&str> {
    Some(line.strip_prefix("static ")?.split_once(": Global<")?.0)
}

/// Lines keep their numbers, which count from 1.
pub fn with_probes(source: &str) -> String {
    let lines = Vec::from_iter(source.lines().map(str::trim));
    let (mut out, mut blocks) = (String::new(), vec![Block::Items]);
    for (at, &line) in lines.iter().enumerate() {
        let (number, opens) = (at + 1, line.ends_with('{'));
        blocks.truncate(blocks.len() - usize::from(line.starts_with('}')));
        let around = blocks[blocks.len() - 1];
        let starts = around == Block::Statements
            && !(line.starts_with(['}', '#']) || line.starts_with("else "))
            && lines[at - 1].ends_with([';', '{', '}']);
        if starts {
            _ = write!(out, "visit({number}); ");
        }
        out += &line.replace("derive(", "derive(Debug, ");
        let unlabelled = line
            .strip_prefix('\'')
            .and_then(|it| it.split_once(": "))
            .map_or(line, |it| it.1);
        let is_loop =
            starts && opens && matches!(words(unlabelled).next(), Some("for" | "while" | "loop"));
        let pattern = match unlabelled.split_once(' ') {
            _ if is_function(line) && opens => line.split_once('(').map(|it| it.1),
            Some(("let", rest)) if starts && line.ends_with(';') => {
                rest.split_once(" = ").map(|it| it.0)
            }
            Some(("for", rest)) if is_loop => rest.split_once(" in ").map(|it| it.0),
            _ => None,
        };
        for name in names(pattern.unwrap_or_default()) {
            out += &watch(name, number);
        }
        if line.starts_with("pub fn run(") {
            let own = lines.iter().filter_map(|it| changing_static(it));
            for name in own.chain([SHARED]) {
                _ = write!(
                    out,
                    " let _watch = watch({name}.0.as_ptr(), {name:?}, {STATIC});"
                );
            }
        }
        if is_loop {
            _ = write!(out, " let _round = Round({number});");
        } else if is_function(line) && opens {
            _ = write!(out, " visit({number});");
        }
        out.push('\n');
        let first_arm = lines.get(number).and_then(|it| it.split_once(" => "));
        blocks.extend(opens.then_some(match around {
            _ if is_function(line) => Block::Statements,
            Block::Items => Block::Items,
            _ if line.starts_with("impl") => Block::Items,
            _ if first_arm.is_some_and(|it| !it.0.contains("match ")) => Block::Arms,
            _ => Block::Statements,
        }));
    }
    with_closure_probes(out)
}

fn with_closure_probes(mut text: String) -> String {
    let is_start = |&at: &usize| ["(", ", ", "= "].iter().any(|it| text[..at].ends_with(it));
    let starts = Vec::from_iter(text.match_indices('|').map(|it| it.0).filter(is_start));
    for start in starts.into_iter().rev() {
        let Some((pattern, rest)) = text[start + 1..].split_once('|') else {
            continue;
        };
        let (number, mut depth) = (text[..start].matches('\n').count() + 1, 0);
        let length = rest.find(|letter| {
            depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
            depth < 0 || depth == 0 && letter == ';'
        });
        let watches = String::from_iter(names(pattern).iter().map(|it| watch(it, number)));
        let body = text.len() - rest.len();
        text.insert_str(length.map_or(text.len(), |it| body + it), " }");
        text.insert_str(body, &format!(" {{{watches} let _end = enter({number});"));
    }
    text
}

fn watch(name: &str, line: usize) -> String {
    format!(" let _watch = watch(&raw const {name}, {name:?}, {line});")
}
