//! What the tests of the passes share.

mod generate;
mod interpret;
mod routines;

pub use generate::{BINARIES, Draw, PREDICATES, generate};
pub use interpret::{Outcome, interpret};

/// Compares all but blanks round the lines, and the first line of `found`.
#[track_caller]
pub fn assert_text(found: &str, expected: &str) {
    let wanted = expected.trim().lines().map(str::trim);
    assert!(
        found.lines().skip(1).map(str::trim).eq(wanted),
        "found:\n{found}"
    );
}
