//! Rust's names and paths, made short enough for a table.

use std::{env, path::Path};

/// Keeps the last two segments of a function's path, and the last one of each type's:
/// `<game::ship::Ship as rustrad::Behaviour>::update::<a::B>` gives `Ship::update<B>`.
pub fn short(name: &str) -> String {
    let mut text = String::new();
    let name = &*name.replace("::_::", "::");
    let mut rest = name;
    if let Some((ty, after)) = split_bracketed(name) {
        let ty = ty.rsplit_once(" as ").map_or(ty, |(ty, _)| ty);
        text = last_segments(ty, 1);
        rest = after;
    }
    let (path, arguments) = rest.split_at(rest.find("::<").unwrap_or(rest.len()));
    text += &match text.is_empty() {
        true => last_segments(path, 2 + path.matches("::{").count()),
        false => path.to_owned(),
    };
    text + &last_segments(arguments.trim_start_matches("::"), 1)
}

/// What is inside a leading `<..>`, and what follows it. The compiler may have cut a long name inside.
fn split_bracketed(name: &str) -> Option<(&str, &str)> {
    let inside = name.strip_prefix('<')?;
    let mut depth = 1;
    let end = inside.find(|c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0
    });
    Some(end.map_or((inside, "::.."), |end| (&inside[..end], &inside[end + 1..])))
}

/// Shortens every path in `text`.
fn last_segments(text: &str, count: usize) -> String {
    let ends_a_path = |c: char| !(c.is_alphanumeric() || "_:{}#".contains(c));
    let shorten = |piece: &str| match piece.rmatch_indices("::").nth(count - 1) {
        Some((at, _)) if at > 0 => piece[at + 2..].to_owned(),
        _ => piece.to_owned(),
    };
    text.split_inclusive(ends_a_path).map(shorten).collect()
}

/// From the current folder if it is below that, or else from its crate's folder.
pub fn short_file(file: &str) -> String {
    let path = Path::new(file);
    let here = env::current_dir().unwrap_or_default();
    let crate_parent = || {
        let source = path.ancestors().find(|folder| folder.ends_with("src"))?;
        path.strip_prefix(source.parent()?.parent()?).ok()
    };
    let short = path.strip_prefix(here).ok().or_else(crate_parent);
    short.unwrap_or(path).display().to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_keep_what_tells_them_apart() {
        for (name, short) in [
            ("__trap", "__trap"),
            ("game::art::FRAMES", "art::FRAMES"),
            ("a::b::draw::<a::Mode0, 8>", "b::draw<Mode0, 8>"),
            ("a::b::main::{closure#0}", "b::main::{closure#0}"),
            (
                "<a::World<b::Cave>>::fill::<b::Gem>",
                "World<Cave>::fill<Gem>",
            ),
            ("<a::Ship as b::Behaviour>::update", "Ship::update"),
            (
                "a::b::root::<<c::G as d::Game>::tick>",
                "b::root<<G as Game>::tick>",
            ),
            ("<a::Sprite<a::B> as b::Figure<a::Mode..", "Sprite<B>::.."),
            ("constants of a::b::c", "constants of b::c"),
        ] {
            assert_eq!(super::short(name), short);
        }
    }
}
