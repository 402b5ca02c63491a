//! LLVM IR in; the middle IR, or a refusal, out.

mod arithmetic;
mod assembly;
mod bulk;
mod malformed;
mod panics;
mod text;
mod unknown;

use crate::ir::Module;

/// The lines of `module asm` for a block of global assembly.
pub fn global_asm(text: &str) -> String {
    let lines = [".end", ";z80"]
        .into_iter()
        .chain(text.lines())
        .chain([super::global_asm::END]);
    lines
        .map(|line| format!("module asm \"{line}\"\n"))
        .collect()
}

/// Lowers a program that starts at `@f`.
fn try_lower(text: &str, libraries: &[&str]) -> Result<Module, String> {
    let program = global_asm(".global _start\n_start: jp f") + text;
    let module = super::lower(&program, libraries).map_err(|error| error.to_string())?;
    module.verify().unwrap();
    Ok(module)
}

#[track_caller]
pub fn lowered(text: &str) -> Module {
    try_lower(text, &[]).unwrap()
}

#[track_caller]
fn refusal(text: &str) -> String {
    try_lower(text, &[]).unwrap_err()
}

#[track_caller]
fn check(text: &str, expected: &str) {
    let found = lowered(text).to_string();
    let lines = |text: &str| {
        text.trim()
            .lines()
            .map(|it| it.trim().to_owned())
            .collect::<Vec<_>>()
    };
    assert!(lines(&found) == lines(expected), "found:\n{found}");
}

/// Line tables in which `!10` is `game::f`, and `!11` is its line 7, in `core` code inlined there.
const LINES: &str = r#"
!1 = !DIFile(filename: "src/main.rs", directory: "/game")
!2 = !DIFile(filename: "src/cell.rs", directory: "/rust/library/core")
!3 = !DINamespace(name: "game", scope: null)
!4 = distinct !DISubprogram(name: "get", linkageName: "_RNvNtCs1_4core4cell3get", file: !2, line: 50)
!5 = distinct !DILexicalBlock(scope: !10, file: !1, line: 6, column: 5)
!6 = distinct !DILocation(line: 7, column: 9, scope: !5)
!10 = distinct !DISubprogram(name: "f", scope: !3, file: !1, line: 5, flags: A | B)
!11 = !DILocation(line: 51, column: 3, scope: !4, inlinedAt: !6)
"#;
