//! `cargo cpc profile` and `cargo cpc size`, on a program whose costs are known by hand.

use crate::support::*;
use serde_json::Value;

/// `spin` takes 4 NOPs for each count, less 1.
const ITEMS: &str = r#"static TABLE: [u8; 3000] = [7; 3000];
static mut SCRATCH: [u8; 500] = [0; 500];
#[inline(always)]
fn spin(count: u8) {
    unsafe { z80_asm!("1: djnz 1b", inout("b") count => _) }
}"#;
const MAIN: &str = "core::hint::black_box((&TABLE, &raw mut SCRATCH));
    interrupt::start(|_| {});
    let mut clock = frame::Clock::new(frame::Rate::Hz50);
    loop {
        clock.wait();
        spin(if frame::count() == 20 { 250 } else { 50 });
    }";

pub fn row<'a>(table: &'a Value, key: &str, name: impl Into<Value>) -> &'a Value {
    let name = name.into();
    let found = table.as_array().unwrap().iter().find(|it| it[key] == name);
    found.unwrap_or_else(|| panic!("no {name} in {table}"))
}

#[test]
fn time_and_memory_are_given_to_their_owners() {
    let package = Folder::with_package(&source(ITEMS, MAIN), "");
    let ran = package.cpc("profile --from 5 --frames 28 --out-dir out --json");
    let json = ran.assert(0, &["0 late"]).json();
    let passes = json["passes"].as_array().unwrap().len() as f64;
    let spin = row(&json["functions"], "function", "demo::spin");
    // The count may be loaded inside the function or before it.
    let usual = (spin["own_average"].as_f64().unwrap() * passes - 800.0) / passes;
    assert!((198.9..204.0).contains(&usual), "{usual}");
    assert!((999..1004).contains(&spin["own_worst"].as_u64().unwrap()));
    assert_eq!(row(&json["lines"], "function", "demo::spin")["line"], 8);
    assert!(json["worst"]["frame"].as_u64().unwrap().abs_diff(20) <= 1);
    assert!(json["average"].as_f64().unwrap() < 2000.0, "waiting counts");
    assert!(package.text("out/demo.flame.svg").contains("demo::spin"));

    let json = package
        .cpc("size --out-dir out --json")
        .assert(0, &[])
        .json();
    assert_eq!(
        row(&json["constants"], "name", "demo::TABLE")["bytes"],
        3000
    );
    assert_eq!(
        row(&json["variables"], "name", "demo::SCRATCH")["bytes"],
        500
    );
    let parts = json["map"].as_array().unwrap().iter();
    let end = parts.fold(0, |next, part| {
        assert_eq!(part["address"], next);
        next + part["bytes"].as_u64().unwrap()
    });
    assert_eq!(end, 65_536);
    assert!(package.text("out/demo.memory.svg").contains("demo::TABLE"));
}

#[test]
fn the_callers_of_the_loop_take_no_rows_of_a_profile() {
    let items = format!("{ITEMS}\nfn outer() -> ! {{ play() }}\nfn play() -> ! {{ {MAIN} }}");
    let package = Folder::with_package(&source(&items, "outer()"), "");
    let ran = package.cpc("profile --from 5 --frames 28 --out-dir out");
    let text = &ran.assert(0, &[]).stdout;
    let table = text.split("average  worst").nth(1).unwrap();
    for (name, is_shown) in [("outer", false), ("play", true), ("spin", true)] {
        assert_eq!(table.contains(&format!("demo::{name}")), is_shown, "{text}");
    }
}

/// Unoptimised, rustc gives this `None` the type of a pointer to data.
#[test]
fn constants_are_named_in_a_program_with_an_option_of_a_function() {
    let items = "use core::hint::black_box;
    const NOTES: [u8; 300] = [9; 300];
    #[inline(always)]
    fn nothing() -> Option<fn()> { None }";
    let main = "black_box(nothing());
    black_box(&NOTES);
    debug::exit(0)";
    let package = Folder::with_package(&source(items, main), "");
    let ran = package.cpc("size --out-dir out --json");
    let json = ran.assert(0, &[]).json();
    assert_eq!(row(&json["constants"], "bytes", 300)["name"], "NOTES");
}

#[test]
fn a_long_stretch_that_is_left_out_is_named() {
    let main = "interrupt::start(|_| {});
    for pass in 0_u8.. {
        frame::wait();
        for _ in 0..if pass == 10 { 80 } else { 1 } { spin(250) }
    }
    loop {}";
    let package = Folder::with_package(&source(ITEMS, main), "");
    let ran = package.cpc("profile --frames 40 --out-dir out --json");
    let json = ran.assert(0, &["left out as loading: 1 "]).json();
    assert!(json["left_out"][0]["work"].as_u64().unwrap() > 80 * 999);
    assert!(json["worst"]["work"].as_u64().unwrap() < 3000);
}

#[test]
fn a_game_is_profiled_with_its_disc() {
    let main = r#"let mut count = [0];
    interrupt::start(|_| {});
    let name = storage::FileName::new("count");
    if storage::Disc::holding(&name).and_then(|mut disc| disc.load(&name, &mut count)).is_err() {
        count = [1];
    }
    let mut clock = frame::Clock::new(frame::Rate::Hz50);
    loop {
        clock.wait();
        spin(count[0]);
    }"#;
    let package = Folder::with_package(&source(ITEMS, main), "disc-files = ['count']");
    package.write("count", [100]);
    let mut other = rustrad_media::Disc::new();
    let name = rustrad_media::FileName::new("count").unwrap();
    other.add(name, &[200]).unwrap();
    package.write("other.dsk", other.to_bytes());
    package.cpc("build --out-dir out").assert(0, &[]);
    for (arguments, count) in [
        ("--model 464", 100),
        ("out/demo.elf", 100),
        ("out/demo.dsk", 100),
        ("out/demo.elf --disc other.dsk", 200),
    ] {
        let ran = package.cpc(&format!(
            "profile {arguments} --frames 200 --out-dir out --json"
        ));
        let json = ran.assert(0, &["0 late"]).json();
        let spin = &row(&json["functions"], "function", "demo::spin")["own_worst"];
        assert_eq!((spin.as_u64().unwrap() + 1) / 4, count, "{arguments}");
    }
    let missing = package.cpc("profile out/demo.elf --disc none.dsk");
    missing.assert(1, &["none.dsk"]);
}

/// Assets behind a static, a const, references and a macro call, each with a size of its own.
const ASSETS: &str = r#"use core::hint::black_box as keep;
static FOLDED: &[u8] = include_bytes!("301.bin");
static NESTED: [&[&[u8]]; 1] = [&[&[2; 302], &[3; 303]]];
const PLAIN: &[u8] = &[4; 304];
const OTHER: &[u8] = &[5; 305];
const LATER: &[u8] = &[6; 306];
static SONG: audio::Song = assets::include_song!("theme.tune");
static BULK: [[u8; 30000]; 1] = [[1; 30000]];
static MORE: [u8; 30000] = [2; 30000];
#[inline(never)]
fn both(first: &[u8], second: &[u8]) {
    keep((first.as_ptr(), second.as_ptr()));
}"#;
const USES: &str = r#"both(FOLDED, NESTED[0][0]);
    both(NESTED[0][1], b"some text");
    both(
        PLAIN,
        OTHER,
    );
    let later = LATER;
    keep(later);
    keep(include_bytes!("307.bin"));
    keep(SONG);
    keep((&BULK, &MORE));
    debug::exit(0)"#;

#[test]
fn every_asset_has_its_name_even_in_a_program_that_does_not_fit() {
    let package = Folder::with_package(&source(ASSETS, USES), "");
    package.write("src/301.bin", [1; 301]);
    package.write("src/307.bin", [7; 307]);
    let song = root().join("tools/cargo-cpc/template/garden/assets/theme.tune");
    package.write("theme.tune", std::fs::read(song).unwrap());

    let ran = package.cpc("size --out-dir out --json");
    let json = ran.assert(0, &["too big by", " padding\n"]).json();
    for (name, bytes) in [
        ("demo::FOLDED", 301),
        ("demo::NESTED", 302 + 303),
        ("PLAIN", 304),
        ("OTHER", 305),
        ("LATER", 306),
        ("include_bytes!(\"307.bin\") in demo::main", 307),
        ("constants of demo::main", 9),
        ("demo::BULK", 30000),
    ] {
        assert_eq!(row(&json["constants"], "name", name)["bytes"], bytes);
    }
    assert!(row(&json["constants"], "name", "demo::SONG")["bytes"].as_u64() > Some(20));
    assert!(row(&json["sources"], "name", "demo::both")["bytes"].as_u64() > Some(0));
    let by = format!("too big for memory by {} bytes", json["excess"]);
    let phrases = [&by, "605  demo::NESTED", "`cargo cpc size`"];
    package.cpc("build").assert(1, &phrases);
}

/// Four tables that the compiler would start on pages, the last of `bytes`.
fn with_tables(bytes: u64) -> String {
    let table = |(name, first, bytes)| {
        format!(
            "static {name}: [u8; {bytes}] = {{ let mut all = [0; {bytes}]; all[9] = {first}; all }};"
        )
    };
    let tables = [
        ("A", 1, 12_040),
        ("B", 2, 12_040),
        ("C", 4, 12_040),
        ("D", 8, bytes),
    ];
    let main = "let mut sum = 0u8;
        for at in 0..200u8 {
            let at = usize::from(core::hint::black_box(at));
            sum = sum.wrapping_add(A[at] + B[at] + C[at] + D[at]);
        }
        debug::exit(sum)";
    source(&tables.map(table).concat(), main)
}

#[test]
fn a_program_fits_once_the_bytes_that_it_was_over_by_are_removed() {
    let package = Folder::with_package(&with_tables(13_500), "");
    let excess = || {
        let json = package.cpc("size --out-dir out --json").json();
        json["excess"].as_u64().unwrap()
    };
    let over = excess();
    package.write("src/main.rs", with_tables(13_500 - over + 1));
    assert_eq!(excess(), 1);
    package.write("src/main.rs", with_tables(13_500 - over));
    let ran = package.cpc("run --headless");
    ran.assert(15, &["fits only without the padding"]);
}
