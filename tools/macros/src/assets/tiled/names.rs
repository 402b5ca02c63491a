//! Makes Rust names from the names in a Tiled file. Only ASCII letters and digits reach the code.

use std::collections::BTreeSet;

use proc_macro2::Ident;

#[derive(Clone, Copy)]
pub enum Case {
    /// `SpikeTrap`
    Type,
    /// `spike_trap`
    Field,
    /// `SPIKE_TRAP`
    Constant,
}

/// The names in one scope of the generated code.
pub struct Names(BTreeSet<String>);

impl Names {
    pub fn with(taken: &[&str]) -> Names {
        Names(taken.iter().map(|&name| name.to_owned()).collect())
    }

    pub fn add(&mut self, text: &str, case: Case) -> Result<Ident, String> {
        let name = identifier(text, case)?;
        if !self.0.insert(name.to_string()) {
            return Err(format!(
                "{text:?} would be `{name}` in Rust, which is taken; rename it"
            ));
        }
        Ok(name)
    }
}

pub fn identifier(text: &str, case: Case) -> Result<Ident, String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for letter in text.chars() {
        let starts_word = !previous.is_ascii_alphanumeric()
            || previous.is_ascii_lowercase() && letter.is_ascii_uppercase();
        match words.last_mut() {
            _ if !letter.is_ascii_alphanumeric() => {}
            Some(word) if !starts_word => word.push(letter.to_ascii_lowercase()),
            _ => words.push(letter.to_ascii_uppercase().into()),
        }
        previous = letter;
    }
    let name = match case {
        Case::Type => words.concat(),
        Case::Field => words.join("_").to_ascii_lowercase(),
        Case::Constant => words.join("_").to_ascii_uppercase(),
    };
    let is_plain = text
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || " _-".contains(letter));
    // `gen` is reserved only in newer editions, so `syn` lets it by.
    syn::parse_str(&name).ok().filter(|_| is_plain && name != "gen").ok_or_else(|| {
        format!(
            "{text:?} cannot be a name in Rust; start with a letter, use only A to Z, digits, spaces, \
             `_` and `-`, and avoid keywords"
        )
    })
}
