//! What a player does: keys, and scripts of them.

mod key;
mod script;

pub use self::key::Key;
pub use self::script::{Change, Script};

/// The start of a word from the user's file, made safe to print.
fn excerpt(word: &str) -> String {
    const LONGEST: usize = 24;
    let shown = word.chars().take(LONGEST).map(|c| {
        if c.is_control() {
            char::REPLACEMENT_CHARACTER
        } else {
            c
        }
    });
    shown
        .chain(word.chars().nth(LONGEST).map(|_| '…'))
        .collect()
}
