//! `cargo cpc debug` on a user's package. `tools/debugger/tests` has the debugger itself.

use crate::support::{Folder, Ran, source};
use std::fs::File;

fn debug(package: &Folder, commands: &str) -> Ran {
    debug_with(package, "", commands)
}

pub fn debug_with(package: &Folder, flags: &str, commands: &str) -> Ran {
    package.write("commands.txt", commands);
    let commands = File::open(package.path("commands.txt")).unwrap();
    Ran::new(
        package
            .command(&format!("debug --headless {flags}"))
            .stdin(commands),
    )
}

#[test]
fn lists_and_texts_are_shown_as_what_they_hold() {
    let items = "extern crate alloc;
        use alloc::{string::String, vec::Vec};
        type Short = (heapless::Vec<u16, 4>, heapless::String<8>);
        #[inline(never)]
        fn look(all: &(Vec<Option<u8>>, String, &Short, &heapless::VecView<u16>)) {
            core::hint::black_box(all);
        }";
    let main = r#"let short: Short = ([700, 8].into(), "bee".try_into().unwrap());
        look(&([Some(3), None].into(), "né".into(), &short, short.0.as_view()));
        debug::exit(0)"#;
    let package = Folder::with_package(&source(items, main), "");
    let manifest = package.text("Cargo.toml");
    let more = ", features = ['alloc'] }\nheapless = '0.9'\n";
    package.write("Cargo.toml", manifest.replacen(" }\n", more, 1));

    let ran = debug(&package, "break look\ncontinue\nprint all\n");
    let text = &ran.assert(0, &[]).stdout;
    let shown = r#"= ([Some(3), None], "né", ([700, 8], "bee"), [700, 8])"#;
    assert!(text.contains(shown), "{text}");
}

/// rustc inlines much of the code for text, and would choose otherwise if it described all of it.
#[test]
fn a_program_that_writes_text_has_its_variables() {
    let items = "use rustrad::gfx::{CLEAR, Font, Mode0, Screen};
        #[inline(never)]
        fn look(lives: &u8) {
            core::hint::black_box(lives);
        }";
    let main = r#"let mut screen = Screen::<Mode0>::single();
        screen.canvas().text(&Font::WIDE, 0, 0, 15, CLEAR, "A");
        screen.canvas().paragraph(&Font::WIDE, 0, 8, 144, 9, 0, "B c");
        look(&core::hint::black_box(37));
        debug::exit(0)"#;
    let package = Folder::with_package(&source(items, main), "");
    let ran = debug(&package, "break look\ncontinue\nprint *lives\nobjects\n");
    let text = &ran.assert(0, &[]).stdout;
    for phrase in ["= 37", "has no `objects!`"] {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}
