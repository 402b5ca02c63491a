//! `cargo cpc test`.

use crate::support::*;
use std::process::Command;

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

fn add_runner(package: &Folder) {
    let runner = format!(
        "\n[dev-dependencies]\nrustrad-test = {{ path = {:?} }}",
        root().join("tools/test")
    );
    package.write("Cargo.toml", package.text("Cargo.toml") + &runner);
}

#[test]
fn tests_run_on_the_z80_and_are_reported_as_rust_reports_them() {
    let package = Folder::with_package(SAMPLE, "");
    std::fs::remove_file(package.path("src/main.rs")).unwrap();
    package.write("src/lib.rs", LIBRARY);
    package.cpc("test").assert(1, &["add `rustrad-test`"]);
    add_runner(&package);

    let all = package.cpc("test");
    let text = &all.assert(101, &["test failed"]).stdout;
    for phrase in [
        "running 9 tests",
        "test pointers_have_16_bits ... ok",
        "test overflow_is_checked - should panic ... ok",
        "test slow ... ignored",
        "---- bad_sum stdout ----\nadding\n\nthread 'bad_sum' panicked at src/lib.rs:7:5:\n",
        "0: demo::bad_sum at ",
        "Error: 7",
        "exited with code 0",
        "hang in demo::bad_loop",
        "did not panic",
        "expected substring: \"this\"",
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

/// The lines of a report that are the same on any machine.
fn without_particulars(report: &str) -> Vec<String> {
    let mut in_backtrace = false;
    let common = |line: &str| {
        in_backtrace = line == "stack backtrace:" || in_backtrace && line.starts_with("  ");
        if in_backtrace || line.is_empty() || line.contains("RUST_BACKTRACE") {
            return None;
        }
        Some(match line.split_once(" panicked at ") {
            // The host's threads have numbers, and its library lies elsewhere.
            Some((thread, place)) => {
                let name = thread.split('\'').nth(1).unwrap();
                format!("{name} at {}", place.rsplit("/library/").next().unwrap())
            }
            None => line.split("; finished in").next().unwrap().to_owned(),
        })
    };
    report.lines().filter_map(common).collect()
}

/// Runs the library's tests here and on the Z80, and expects the same report.
fn assert_reported_as_on_the_host(library: &str, result: &str) {
    let package = library_package(library);
    let mut rustc = Command::new("rustc");
    rustc.args(["--test", "--edition=2024", "src/lib.rs", "-o", "host.exe"]);
    Ran::new(rustc.current_dir(package.path(""))).assert(0, &[]);
    let mut host = Command::new(package.path("host.exe"));
    host.arg("--test-threads=1").env("RUST_BACKTRACE", "0");
    let host = Ran::new(host.env_remove("RUST_TEST_NOCAPTURE"));
    assert!(host.stdout.contains(result), "{}", host.stdout);

    let cpc = package.cpc("test");
    let [ours, theirs] = [cpc.assert(101, &[]), &host].map(|it| without_particulars(&it.stdout));
    assert!(ours == theirs, "{}\nagainst\n{}", cpc.stdout, host.stdout);
}

fn library_package(library: &str) -> Folder {
    let package = Folder::with_package("", "");
    std::fs::remove_file(package.path("src/main.rs")).unwrap();
    package.write("src/lib.rs", library);
    add_runner(&package);
    package
}

#[test]
fn panics_are_worded_and_judged_as_on_the_host() {
    let library = include_str!("panicking_tests.rs");
    assert_reported_as_on_the_host(library, "6 passed; 23 failed");
}

/// Tests that leave no room for `core::fmt`, unless they are apart or lose their other panics.
const CROWDED: &str = r#"#![no_std]
use core::hint::black_box;
#[cfg(target_os = "none")]
use rustrad as _;
static A: [u8; 23_000] = [1; 23_000];
static B: [u8; 16_000] = [2; 16_000];
static C: [u8; 7_000] = [3; 7_000];
#[test]
fn first() { assert_eq!(black_box(&A)[9], 0) }
#[test]
fn second() { assert_eq!(black_box(&B)[9], black_box(&C)[9]) }
#[test]
fn unformatted_float() {
    assert_eq!(black_box(&A)[9], 1, "{:?}", black_box(0.5));
    assert_eq!(black_box(&B)[9], 3);
}
"#;

#[test]
fn tests_that_only_just_fit_have_their_messages() {
    assert_reported_as_on_the_host(CROWDED, "0 passed; 3 failed");
}

#[test]
fn a_second_run_that_fails_or_differs_is_reported() {
    let library = CROWDED.to_owned()
        + r#"#[test]
        fn odd_size() { black_box((&A, &B, &C)); panic!("at {}", black_box(5u8)) }
        #[test]
        fn odd_place() {
            assert!(rustrad::hw::free_memory().start < 40_000, "crowded");
            panic!("alone")
        }"#;
    let report = library_package(&library).cpc("test odd");
    let text = &report.assert(101, &[]).stdout;
    for phrase in [
        ": at {}\n",
        "only the panic's reason",
        "too big",
        "alone\nnote: that is from a second run",
        ": crowded\n",
    ] {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}
