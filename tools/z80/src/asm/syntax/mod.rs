//! From text to statements, expressions and instructions.

pub mod cursor;
pub mod directive;
pub mod expression;
pub mod instruction;
pub mod operand;
pub mod source;

/// Calls `look_up` with `word` in lower case. No keyword is long, so this need not allocate.
fn keyword<T>(word: &str, look_up: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let mut buffer = [0; 12];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    look_up(std::str::from_utf8(lower).ok()?)
}
