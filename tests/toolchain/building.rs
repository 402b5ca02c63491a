//! `cargo cpc build`: its files and its JSON.

use crate::support::*;
use rustrad_harness::Picture;
use rustrad_mame::{Machine, Mame};
use rustrad_media::{Disc, FileName};
use serde_json::Value;
use std::path::Path;

fn bytes(json: &Value, parts: &[&str]) -> u64 {
    parts
        .iter()
        .map(|part| json["size"][part].as_u64().unwrap())
        .sum()
}

fn assert_covers_memory(json: &Value) {
    assert_eq!(
        bytes(json, &["code", "rodata", "data", "bss", "stack", "free"]),
        65_536
    );
}

#[test]
fn the_sample_builds_outside_the_project_in_under_300_bytes() {
    let (package, elsewhere) = (Folder::with_package(SAMPLE, ""), Folder::new());
    let mut command = elsewhere.command("cpc build --json --out-dir out --manifest-path");
    let json = Ran::new(command.arg(package.path("Cargo.toml")))
        .assert(0, &[])
        .json();

    let names = ["bin", "dsk", "elf", "map", "sna", "sym"].map(|kind| format!("demo.{kind}"));
    assert_eq!(elsewhere.list("out"), names);
    let files = json["files"].as_array().unwrap();
    assert_eq!(files.len(), names.len());
    assert!(
        files
            .iter()
            .all(|file| Path::new(file.as_str().unwrap()).is_file())
    );

    assert_covers_memory(&json);
    let image = bytes(&json, &["code", "rodata", "data"]);
    assert!(image < 300, "{image} bytes");
    assert_eq!(elsewhere.read("out/demo.bin").len() as u64, 128 + image);
    assert!(bytes(&json, &["bss"]) >= 16_384);
    assert!(elsewhere.text("out/demo.sym").contains("_start #0040\n"));
    assert!(elsewhere.text("out/demo.map").contains(".text.start"));
}

#[test]
fn every_format_runs_as_the_package_does() {
    let package = Folder::with_package(SAMPLE, "");
    let build = "build --out-dir out --format dsk,cdt,sna,cpr,bin --format wav --emit llvm-ir,asm";
    let built = package.cpc(build);
    assert!(
        built
            .assert(0, &[])
            .stdout
            .contains("demo.dsk  (RUN\"DEMO)")
    );
    assert!(package.text("out/demo.ll").contains("target datalayout"));
    assert!(
        package
            .text("out/demo.asm")
            .contains(r#"write_bytes(b"hello"#)
    );
    assert!(package.read("out/demo.wav").starts_with(b"RIFF"));

    let direct = package.cpc("run --headless --json").assert(0, &[]).json();
    for kind in ["elf", "dsk", "cdt", "sna", "cpr", "bin"] {
        // Alone, as a player gets it.
        package.write(
            &format!("{kind}/game"),
            package.read(&format!("out/demo.{kind}")),
        );
        let ran = package.cpc(&format!("run {kind}/game --headless --json"));
        assert_eq!(ran.assert(0, &[]).json(), direct, "{kind}");
    }
}

#[test]
fn neither_the_folder_nor_the_environment_changes_the_bytes() {
    let [plain, hostile] = [(); 2].map(|()| Folder::with_package(SAMPLE, ""));
    plain.cpc("build --out-dir out").assert(0, &[]);
    let mut command = hostile.command("build --out-dir out");
    command.envs([
        ("RUSTFLAGS", "-Ctarget-cpu=native"),
        ("CARGO_ENCODED_RUSTFLAGS", "-Copt-level=0"),
        ("CARGO_PROFILE_RELEASE_LTO", "off"),
        ("CARGO_PROFILE_RELEASE_PANIC", "unwind"),
        ("CARGO_BUILD_TARGET", "wasm32-unknown-unknown"),
        ("CARGO_INCREMENTAL", "1"),
        ("RUSTC_WRAPPER", "no-such-wrapper"),
        ("CARGO_BUILD_RUSTC_WORKSPACE_WRAPPER", "no-such-wrapper"),
    ]);
    Ran::new(&mut command).assert(0, &[]);
    assert!(plain.read("out/demo.dsk") == hostile.read("out/demo.dsk"));
}

#[test]
fn settings_shape_memory_and_the_disc() {
    let settings = "screens = 2\nstack = 1000\ndisc-files = ['data/level1.dat']";
    let package = Folder::with_package(SAMPLE, settings);
    package.write("data/level1.dat", [7; 256]);
    let json = package
        .cpc("build --json --out-dir out")
        .assert(0, &[])
        .json();
    assert_covers_memory(&json);
    assert!(bytes(&json, &["bss"]) >= 32_768 && bytes(&json, &["stack"]) == 1000);
    let disc = Disc::parse(&package.read("out/demo.dsk")).unwrap();
    assert_eq!(
        disc.read(FileName::new("level1.dat").unwrap()).unwrap(),
        [7; 256]
    );
}

#[test]
fn a_loading_screen_with_doubled_pixels_makes_the_same_disc() {
    let package = Folder::with_package(
        &source("", "debug::exit(0)"),
        "loading-screen = 'loading.png'",
    );
    let disc = |across: u32, down: u32| {
        let colour = |x| [1, 2, 4].map(|bit| if (x / across) & bit == 0 { 0 } else { 255 });
        package.write(
            "loading.png",
            crate::support::png(160 * across, 200 * down, colour),
        );
        package
            .cpc("build --out-dir out --format dsk")
            .assert(0, &[]);
        package.read("out/demo.dsk")
    };
    let single = disc(1, 1);
    assert!(disc(2, 1) == single && disc(4, 2) == single);
}

#[test]
fn a_program_past_one_load_boots_behind_its_loading_screen() {
    let items = "static A: [u8; 23_000] = *include_bytes!(\"a\");\n\
                 static B: [u8; 23_000] = *include_bytes!(\"b\");";
    let main = "let all = core::hint::black_box([&A, &B]).into_iter().flatten();\n\
                debug::exit(all.fold(0, |sum: u8, byte| sum.rotate_left(1) ^ byte))";
    let package = Folder::with_package(&source(items, main), "loading-screen = 'loading.png'");
    let data: Vec<u8> = (0..46_000u32)
        .map(|i| (i % 1009 * (i / 3000 + 1)) as u8)
        .collect();
    package.write("src/a", &data[..23_000]);
    package.write("src/b", &data[23_000..]);
    package.write("loading.png", stripes_png(160, 200));
    let sum = data
        .iter()
        .fold(0, |sum: u8, byte| sum.rotate_left(1) ^ byte);

    package
        .cpc("build --out-dir out --format dsk")
        .assert(0, &[]);
    package
        .cpc("run out/demo.dsk --headless")
        .assert(sum.into(), &[]);

    let Some(mame) = Mame::new(Machine::Cpc6128) else {
        return;
    };
    // Pen 1 in both pixels of the last byte of the picture.
    let loading = mame
        .disc(&package.read("out/demo.dsk"))
        .command("run\"demo");
    let outcome = loading
        .wait_for_ram(0xFFCF, &[0xC0])
        .wait(8)
        .capture()
        .wait_for_exit()
        .run();
    assert_eq!(outcome.exit, Some(sum));
    let shown = Picture::load_png(outcome.screenshot(0))
        .unwrap()
        .standard_area();
    let (red, white) = (6, 26);
    assert!((0..640).all(|x| shown.colour(x, 99) == [red, white][x / 4 / 8 % 2]));
}

#[test]
fn an_asset_is_described_and_previewed() {
    let folder = Folder::new();
    folder.write("a.png", stripes_png(24, 5));
    let json = folder
        .cpc("asset a.png --mode 2 --preview b.png --json")
        .assert(0, &[])
        .json();
    assert_eq!(
        json,
        serde_json::json!({"width": 24, "height": 5, "pens": 2})
    );
    let preview = Picture::load_png(folder.path("b.png")).unwrap();
    assert_eq!(preview, Picture::load_png(folder.path("a.png")).unwrap());
    folder
        .cpc("asset c.png --preview d.png")
        .assert(1, &["c.png"]);
    assert_eq!(folder.list(""), ["a.png", "b.png"]);
}

#[test]
fn a_song_is_described_with_its_subsongs_and_instruments() {
    let folder = Folder::new();
    let song = include_str!("../../tools/assets/src/music/arkos/songs/three.aks");
    folder.write("a.aks", song);
    let json = folder
        .cpc("asset a.aks --subsong silence --json")
        .assert(0, &[])
        .json();
    assert_eq!((&json["frames"], &json["hertz"]), (&6.into(), &50.0.into()));
    assert_eq!(json["subsongs"][1]["name"], "silence");
    assert_eq!(
        json["instruments"][2],
        serde_json::json!({"number": 3, "name": "Drum"})
    );
    folder
        .cpc("asset a.aks --subsong 99")
        .assert(1, &["a.aks", "there is no subsong 99"]);
}

#[test]
fn quitting_gives_a_basic_that_can_run_the_disc_again() {
    // It overwrites the firmware's variables first, as a large program would.
    let main = "debug::mark(1);\nunsafe { core::ptr::write_bytes(0xA000 as *mut u8, 0x55, 0x1F00) };\n\
                hw::quit_to_basic()";
    let package = Folder::with_package(&source("", main), "");
    package.cpc("build --out-dir out").assert(0, &[]);
    let Some(mame) = Mame::new(Machine::Cpc6128) else {
        return;
    };
    let quit = mame
        .disc(&package.read("out/demo.dsk"))
        .command("run\"demo")
        .wait_for_exit();
    let outcome = quit.wait(100).command("run\"demo").wait(250).run();
    assert_eq!(outcome.marks, [1, 1]);
}

#[test]
fn common_calls_use_the_restart_vectors_unless_the_program_has_its_own() {
    let items = "#[inline(never)] fn say(byte: u8) { debug::write_bytes(&[byte]) }";
    let calls = String::from_iter((b'A'..=b'Z').map(|byte| format!("say({byte});")));
    // It plants a `ret` in every vector, and calls one.
    let own = r#"unsafe { z80_asm!("ld hl,8", "1: ld (hl),&C9", "inc l", "ld a,l", "cp &38",
        "jr nz,1b", "rst 8", out("hl") _, out("a") _) };"#;
    let package = Folder::with_package("", "");
    // A few calls may be shared, or go to another callee.
    for (first, restarts) in [("", 20..=26), (own, 1..=1)] {
        let main = format!("{first} {calls} debug::exit(0)");
        package.write("src/main.rs", source(items, &main));
        let ran = package.cpc("build --format sna --emit asm --out-dir out");
        ran.assert(0, &[]);
        let listing = package.text("out/demo.asm");
        let lines = listing.lines().filter(|it| it.trim().starts_with("rst 8"));
        let count = lines.count();
        assert!(restarts.contains(&count), "{count} restarts");
        let json = package.cpc("run --headless --json").assert(0, &[]).json();
        assert_eq!(json["output"], "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    }
}

/// rustc would give the `None` of the search the type of the function's, and the linker would abort.
#[test]
fn references_are_searched_in_a_program_with_an_option_of_a_function() {
    let main = "black_box(black_box(None::<u8>).map(|_| frame::wait as fn()));
    let notes = black_box(&[3u8, 5, 7]);
    let find = |least| (0..3).map(|at| &notes[at]).find(|note| **note > least);
    assert!(find(black_box(7)).is_none());
    debug::exit(*find(black_box(4)).unwrap())";
    let package = Folder::with_package(&source("use core::hint::black_box;", main), "");
    package.cpc("run --headless").assert(5, &[]);
}

/// With both kinds of `None` in one crate, rustc gives one of them the wrong type. Here that reaches
/// a phi, an argument and a pair.
const SEARCHES: &str = "use core::hint::black_box;
    type Rule = fn(u8) -> u8;
    #[inline(never)]
    fn none<T>() -> Option<T> { black_box(0); None }
    #[inline(never)]
    fn apply(rule: Option<Rule>) -> u8 { rule.map_or(1, |rule| rule(3)) }
    #[inline(never)]
    fn read(note: Option<&u8>) -> u8 { note.map_or(2, |note| *note) }
    #[inline(never)]
    pub fn search(least: u8) -> u8 {
        let rules: &[Rule] = black_box(&[|it| it * 2, |it| it * it]);
        let notes: &[u8] = black_box(&[4, 20]);
        let rule = (0..rules.len()).map(|at| rules[at]).find(|rule| rule(5) > least);
        let note = (0..notes.len()).map(|at| &notes[at]).find(|note| **note > least);
        let pair = rules.iter().copied().zip(notes.iter().copied()).find(|it| it.1 > least);
        apply(rule) + read(note) + black_box(pair).map_or(0, |it| it.0(2)) + apply(none()) + read(none())
    }";
const SEARCHED: &str = "debug::exit(search(core::hint::black_box(10)) + search(25))";
const FOUND: i32 = (9 + 20 + 4 + 1 + 2) + (1 + 2 + 1 + 2);

#[test]
fn functions_are_searched_by_value_with_one_run_of_rustc() {
    let package = Folder::with_package(&source(SEARCHES, SEARCHED), "");
    let ran = package.cpc("run --headless");
    assert_eq!(ran.assert(FOUND, &[]).stderr.matches("Finished").count(), 1);
}

/// What a static points to is compiled with the library.
#[test]
fn functions_and_references_are_searched_behind_a_table_of_a_library() {
    let main = "debug::exit(core::hint::black_box(&demo::TABLE)[0](10) + demo::search(25))";
    let package = Folder::with_package(&source("", main), "");
    let table = "pub static TABLE: [fn(u8) -> u8; 1] = [search];";
    package.write("src/lib.rs", format!("#![no_std]\n{table}\n{SEARCHES}"));
    package.cpc("run --headless").assert(FOUND, &[]);
}
