//! The toolchain chooses what is inlined, from the program alone.

use crate::support::{Folder, Ran, root, source};
use std::{fs, path::Path};

/// Gives the items to the host, and their text to the CPC.
macro_rules! shared {
    ($($item:item)*) => {
        $($item)*
        const ITEMS: &str = stringify!($($item)*);
    };
}

shared! {
    fn in_a_loop(sum: u16, with: u8) -> u16 {
        let sum = (sum.rotate_left(1) ^ u16::from(with)).wrapping_add(sum >> 8) ^ 0x1234;
        (sum ^ sum >> 2).wrapping_sub(sum << 3) ^ sum >> 9
    }

    fn run_once(mut sum: u16) -> u16 {
        for round in 0..9 {
            sum = (sum ^ sum >> 3).wrapping_mul(77).wrapping_add(round) ^ sum << 5;
        }
        sum
    }

    fn told_which(way: u8, sum: u16) -> u16 {
        match way {
            0 => (sum ^ sum >> 7).wrapping_add(sum << 8) ^ 0x0F0F,
            1 => (sum.swap_bytes() ^ sum << 1).wrapping_sub(sum >> 8) | 1,
            _ => sum.wrapping_mul(sum) % 1001 + (sum / 77) % (sum >> 4 | 1),
        }
    }

    #[inline(never)]
    fn marked_never(sum: u16) -> u16 {
        sum ^ 1
    }

    #[inline(always)]
    fn marked_always(mut sum: u16) -> u16 {
        for round in 0..7 {
            sum = (sum ^ sum >> 5).wrapping_mul(91).wrapping_sub(round) ^ sum << 3;
        }
        sum
    }

    fn mix(seed: u16, rounds: u8) -> u16 {
        let mut sum = run_once(run_once(run_once(seed)));
        sum = marked_always(marked_always(told_which(0, told_which(1, sum))));
        for y in 0..rounds {
            for x in 0..rounds {
                sum = marked_never(in_a_loop(in_a_loop(sum, x), y));
            }
        }
        sum
    }
}

fn program(rounds: u8) -> String {
    let sum = format!("mix(core::hint::black_box(12345), {rounds})");
    let main = format!("debug::write_decimal({sum}); debug::exit(0)");
    source(ITEMS, &main)
}

/// The program's bytes, and which of [`ITEMS`]' functions it still calls.
fn build(folder: &Folder, arguments: &str) -> (Vec<u8>, Vec<&'static str>) {
    let command = format!("build --out-dir out --format bin {arguments}");
    Ran::new(folder.command(&command).env("RUSTRAD_CACHE", "off")).assert(0, &[]);
    let symbols = folder.text("out/demo.sym");
    let mut names = vec!["in_a_loop", "run_once", "told_which"];
    names.extend(["marked_never", "marked_always"]);
    names.retain(|name| symbols.contains(name));
    (folder.read("out/demo.bin"), names)
}

#[test]
fn calls_are_inlined_where_that_pays_whatever_was_built_before() {
    let folder = Folder::with_package(&program(100), "");
    let first = build(&folder, "");
    assert_eq!(first.1, ["run_once", "marked_never"]);
    let ran = folder.cpc("run out/demo.elf --headless");
    assert_eq!(ran.assert(0, &[]).stdout, mix(12345, 100).to_string());

    // With one round there is no loop, and the choice is another.
    folder.write("src/main.rs", program(1));
    assert_eq!(
        build(&folder, "").1,
        ["in_a_loop", "run_once", "marked_never"]
    );
    folder.write("src/main.rs", program(100));
    assert!(build(&folder, "") == first, "after an edit and its undoing");
    // Now cargo has nothing to do, and the stages are written by one thread.
    assert!(build(&folder, "--emit stages") == first, "when fresh");
}

fn find_hints(path: &Path, hints: &mut Vec<String>) -> usize {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap().map(|it| it.unwrap().path());
        let entries = entries.filter(|path| !path.ends_with("target"));
        return entries.map(|path| find_hints(&path, hints)).sum();
    }
    if path.extension().is_none_or(|it| it != "rs") {
        return 0;
    }
    for (number, line) in (1..).zip(fs::read_to_string(path).unwrap().lines()) {
        let attribute = line.split_once("#[").map_or("", |it| it.1);
        let mut words = attribute.split(|it: char| !it.is_alphanumeric() && it != '_');
        if words.any(|word| word == "inline" || word == "cold") {
            hints.push(format!("{}:{number}", path.display()));
        }
    }
    1
}

#[test]
fn the_games_the_examples_and_the_template_have_no_hints() {
    let mut hints = Vec::new();
    for folder in [
        "games",
        "examples",
        "benches/platformer",
        "tools/cargo-cpc/template",
    ] {
        let files = find_hints(&root().join(folder), &mut hints);
        assert!(files > 0, "no Rust in {folder}");
    }
    assert!(hints.is_empty(), "users write plain Rust: {hints:#?}");
}

/// LLVM would take all of `main` for cold, and it would be compiled for size.
#[test]
fn a_loop_is_as_fast_after_a_cold_call_as_after_another() {
    let main = "set_up();
        loop {
            debug::mark(1);
            let mut cells = core::hint::black_box([3u16; 40]);
            cells.iter_mut().for_each(|cell| *cell = *cell * 10 + *cell / 64);
            core::hint::black_box(cells);
        }";
    let [cold, plain] = ["#[cold]", ""].map(|attribute| {
        let items = format!("{attribute} #[inline(never)] fn set_up() {{ debug::mark(0) }}");
        let ran =
            Folder::with_package(&source(&items, main), "").cpc("run --headless --frames 2 --json");
        let json = ran.assert(0, &[]).json();
        let time = |nth: usize| json["marks"][nth]["nops"].as_u64().unwrap();
        time(2) - time(1)
    });
    assert_eq!(cold, plain);
}
