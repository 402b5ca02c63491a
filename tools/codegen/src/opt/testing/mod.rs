//! What the tests of the passes share.

mod generate;
mod interpret;
mod routines;

pub use generate::{BINARIES, PREDICATES, Random, generate};
pub use interpret::{Outcome, interpret};

use super::{Context, clean};
use crate::Goal;
use crate::ir::*;

/// Runs a pass and the clean-up on the first function, and compares its text with `expected`.
#[track_caller]
pub(super) fn check(pass: impl FnOnce(&mut Function, &mut Context), text: &str, expected: &str) {
    let mut module = Module::parse(text);
    module.verify().unwrap();
    let function = &mut module.functions[0];
    let mut context = Context {
        id: FunctionId(0),
        goal: Goal::Speed,
        calls: 100.0,
        globals: &mut module.globals,
        places: &module.places,
    };
    pass(function, &mut context);
    clean::tidy(function);
    function.verify().unwrap();
    assert_text(&function.to_string(), expected);
}

/// Compares all but blanks round the lines, and the first line of `found`.
#[track_caller]
pub fn assert_text(found: &str, expected: &str) {
    let wanted = expected.trim().lines().map(str::trim);
    assert!(
        found.lines().skip(1).map(str::trim).eq(wanted),
        "found:\n{found}"
    );
}
