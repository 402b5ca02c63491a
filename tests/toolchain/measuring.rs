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

fn row<'a>(table: &'a Value, key: &str, name: impl Into<Value>) -> &'a Value {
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
