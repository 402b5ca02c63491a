//! Tests of text in and text out. A file in a stage's `cases/` is named after its pass; in each
//! case the input comes before a line of `---` and the output after it, and `===` ends the case.
//! `RUSTRAD_RECORD=1` rewrites the outputs.

use std::path::Path;

use crate::ir::{AsmPiece, AsmText, FunctionId, Module, Symbol};

/// A program of middle IR, whose entry is its first function.
pub fn program(text: &str) -> Module {
    let mut module = Module::parse(text);
    module.global_asm.push(AsmText {
        pieces: vec![
            AsmPiece::Text("call ".to_owned()),
            AsmPiece::Address(Symbol::Function(FunctionId(0)), 0),
        ],
        file: None,
    });
    module.verify().unwrap();
    module
}

/// Holds what `run` makes of each input of a pass to the output that is stored with it.
pub fn check(stage: &str, pass: &str, run: impl Fn(&str) -> String) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("src")
        .join(stage);
    let path = folder.join(format!("cases/{}.txt", pass.replace(' ', "-")));
    let text = std::fs::read_to_string(&path).unwrap_or_else(|_| panic!("`{pass}` has no cases"));
    let is_recording = std::env::var_os("RUSTRAD_RECORD").is_some_and(|it| it == "1");
    let mut recorded = String::new();
    for case in text.replace('\r', "").split_terminator("===\n") {
        let (input, expected) = case.split_once("---\n").unwrap_or((case, ""));
        let found = run(input);
        recorded += &format!("{input}---\n{found}===\n");
        assert!(
            is_recording || found == expected,
            "`{pass}` made\n{found}\nof\n{input}"
        );
    }
    if is_recording {
        std::fs::write(path, recorded).unwrap();
    }
}
