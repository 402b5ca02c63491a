//! Paths, as users write them.

/// Whether `wanted` is the file `path`, or its last parts.
pub fn is_file(path: &str, wanted: &str) -> bool {
    let ([mut whole, mut ending], same) = ([path, wanted].map(parts), |a: &str, b: &str| {
        a == b || a.ends_with(':') && a.eq_ignore_ascii_case(b)
    });
    while let Some(last) = ending.pop() {
        if !whole.pop().is_some_and(|it| same(it, last)) {
            return false;
        }
    }
    !wanted.is_empty()
}

fn parts(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts
}

fn has_ending(path: &str, ending: &str) -> bool {
    let before = path.strip_suffix(ending);
    before.is_some_and(|it| it.is_empty() || it.ends_with("::"))
}

/// Whether `wanted` is `path` or its ending, perhaps without generic arguments and traits.
pub fn is_path(path: &str, wanted: &str) -> bool {
    // A condition asks this of every static at each pass, and `plain` is slow.
    let may_be = || path.contains(wanted.rsplit(':').next().unwrap_or(wanted));
    has_ending(path, wanted) || may_be() && has_ending(&plain(path), wanted)
}

/// The position of the path that is `wanted`, or else of the first that has that ending.
pub fn find<'a>(mut paths: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    let exact = paths.clone().position(|it| it == wanted);
    exact.or_else(|| paths.position(|it| is_path(it, wanted)))
}

/// `game::Ship::update` for `<game::Ship<3> as Behaviour>::update::<u8>#2`.
pub fn plain(path: &str) -> String {
    let (mut out, mut depth, mut is_trait) = (String::new(), 0_usize, false);
    let outermost = usize::from(path.starts_with('<'));
    let mut is_within = outermost == 1;
    for (at, letter) in path.char_indices() {
        match letter {
            '<' => depth += 1,
            '>' if !path[..at].ends_with('-') => {
                depth = depth.saturating_sub(1);
                is_within &= depth > 0;
            }
            '#' if depth == 0 && !out.contains('{') => break,
            _ if depth == 0 => out.push(letter),
            _ if is_within && depth == outermost => {
                is_trait |= path[at..].starts_with(" as ");
                out.extend((!is_trait).then_some(letter));
            }
            _ => {}
        }
    }
    out.replace("::::", "::").trim_end_matches(':').to_owned()
}

/// A type's name without the modules of the paths in it.
pub fn short(name: &str) -> String {
    let mut out = String::new();
    for part in name.split_inclusive("::") {
        out += match part.strip_suffix("::") {
            Some(part) => {
                part.trim_end_matches(|it: char| it.is_alphanumeric() || "_{}#".contains(it))
            }
            None => part,
        };
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_as_users_write_them() {
        let method = "<game::Ship<3> as engine::Behaviour<u8>>::update::<fn() -> u8>";
        assert!(is_path(method, "Ship::update") && is_path(method, "update"));
        assert!(!is_path(method, "date") && !is_path(method, "Behaviour::update"));
        assert!(is_path("game::step#2", "game::step"));
        assert!(is_file(
            "C:\\game\\src\\..\\src/main.rs",
            "c:/game/src/main.rs"
        ));
        assert!(is_file("/game/src/main.rs", "main.rs") && !is_file("/game/domain.rs", "main.rs"));
        assert_eq!(
            short("&mut core::option::Option<(game::a::Ship, u8)>"),
            "&mut Option<(Ship, u8)>"
        );
    }
}
