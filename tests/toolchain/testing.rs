//! `cargo cpc test`.

use crate::support::*;

const LIBRARY: &str = r#"#![no_std]
#[test]
fn pointers_have_16_bits() { rustrad::debug::write_str("unseen"); assert_eq!(usize::BITS, 16) }
#[test]
fn bad_sum() {
    rustrad::debug::write_str("adding");
    assert!(core::hint::black_box(2) + 2 == 5);
}
#[test]
fn bad_result() -> Result<(), u8> { Err(7) }
#[test]
fn bad_exit() { rustrad::debug::exit(0) }
#[test]
fn bad_loop() { loop {} }
#[test]
#[should_panic]
fn bad_calm() {}
#[test]
#[should_panic(expected = "this")]
fn bad_reason() { panic!("that") }
#[test]
#[should_panic(expected = "overflow")]
fn overflow_is_checked() { core::hint::black_box(core::hint::black_box(255u8) + 1); }
#[test]
#[ignore]
fn slow() {}
"#;

#[test]
fn tests_run_on_the_z80_and_are_reported_as_rust_reports_them() {
    let package = Folder::with_package(SAMPLE, "");
    std::fs::remove_file(package.path("src/main.rs")).unwrap();
    package.write("src/lib.rs", LIBRARY);
    package.cpc("test").assert(1, &["add `rustrad-test`"]);
    let runner = format!(
        "\n[dev-dependencies]\nrustrad-test = {{ path = {:?} }}",
        root().join("tools/test")
    );
    package.write("Cargo.toml", package.text("Cargo.toml") + &runner);

    let all = package.cpc("test");
    let text = &all.assert(101, &["test failed"]).stdout;
    for phrase in [
        "running 9 tests",
        "test pointers_have_16_bits ... ok",
        "test overflow_is_checked - should panic ... ok",
        "test slow ... ignored",
        "---- bad_sum stdout ----\nadding\npanic in demo::bad_sum",
        "lib.rs:7",
        "Error: 7",
        "exited with code 0",
        "hang in demo::bad_loop",
        "did not panic",
        "should contain \"this\"",
        "FAILED. 2 passed; 6 failed; 1 ignored; 0 measured; 0 filtered out",
    ] {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
    assert!(!text.contains("unseen"));

    let some = package.cpc("test --json o -- --skip bad --include-ignored --nocapture");
    let phrases = ["unseen", "ok. 3 passed; 0 failed; 0 ignored", "6 filtered"];
    let json = some.assert(0, &phrases).json();
    assert_eq!(json["tests"][2]["name"], "slow");
}
