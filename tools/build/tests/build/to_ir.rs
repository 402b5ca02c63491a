//! From a crate to its IR, through cargo's caches.

use rustrad_build::{Build, ErrorKind};
use std::{fs, path::Path, thread};
use tempfile::TempDir;

const SOURCE: &str = r#"
#![no_std]
#![no_main]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
#[cfg(cpc)]
#[used]
static TEXT: &[u8] = include_bytes!("text.bin");
#[cfg(feature = "extra")]
#[used]
static EXTRA: &[u8] = b"the extra feature";
"#;

/// A package that needs nothing else, and holds `text`.
fn package(text: &[u8], manifest: &str) -> TempDir {
    let folder = tempfile::Builder::new()
        .prefix("a crate é")
        .tempdir()
        .unwrap();
    let head = "[package]\nname = 'one-name'\nedition = '2024'\n[features]\nextra = []\n";
    write(&folder, "Cargo.toml", format!("{head}{manifest}"));
    write(&folder, "src/main.rs", SOURCE);
    write(&folder, "src/text.bin", text);
    folder
}

fn write(folder: &TempDir, name: &str, contents: impl AsRef<[u8]>) {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

fn build(folder: &TempDir) -> Build {
    Build::new(folder).target_dir(Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("cpc"))
}

fn text(build: Build) -> String {
    build.ir().unwrap().text().to_owned()
}

#[test]
fn a_fresh_program_gets_its_own_ir_and_not_the_newest() {
    let folder = package(b"plain", "");
    let plain = text(build(&folder));
    assert!(text(build(&folder).feature("extra")).contains("the extra feature"));
    assert_eq!(text(build(&folder)), plain);
    assert!(plain.contains("plain") && !plain.contains("the extra feature"));
}

#[test]
fn a_change_to_an_included_file_is_seen() {
    let folder = package(b"\xFFbefore", "");
    assert!(text(build(&folder)).contains("before"));
    write(&folder, "src/text.bin", b"\xFFafter!");
    assert!(text(build(&folder)).contains("after!"));
}

#[test]
fn packages_of_one_name_build_in_parallel_and_stay_apart() {
    let folders = ["first", "second", "third"].map(|word| (word, package(word.as_bytes(), "")));
    thread::scope(|scope| {
        for (word, folder) in &folders {
            scope.spawn(move || assert!(text(build(folder)).contains(&format!("c\"{word}\""))));
        }
    });
}

#[test]
fn the_users_profile_and_config_change_nothing() {
    let folder = package(b"same", "");
    let before = build(&folder).ir().unwrap();
    assert!(before.libraries()[0].contains("@__mulsf3("));

    let manifest = fs::read_to_string(folder.path().join("Cargo.toml")).unwrap();
    let profile = "[profile.release]\nlto = false\npanic = 'unwind'\nopt-level = 0\n\
                   codegen-units = 16\nincremental = true\nstrip = true\ndebug = 2\n";
    write(&folder, "Cargo.toml", manifest + profile);
    let config = "[build]\ntarget = 'wasm32-unknown-unknown'\nrustflags = ['--no-such-flag']\n\
                  rustc-wrapper = 'no-such-wrapper'\nbuild-dir = 'elsewhere'\n\
                  [target.avr-none]\nlinker = 'no-such-linker'\n";
    write(&folder, ".cargo/config.toml", config);
    assert_eq!(text(build(&folder)), before.text());
}

#[test]
fn an_example_gets_its_features_and_settings() {
    let manifest = "[[example]]\nname = 'two-screens'\nrequired-features = ['extra']\n\
                    [package.metadata.cpc.example.two-screens]\nscreens = 2";
    let folder = package(b"main", manifest);
    write(&folder, "examples/two-screens.rs", SOURCE);
    write(&folder, "examples/text.bin", "example");
    let ir = build(&folder).example("two-screens").ir().unwrap();
    assert_eq!((ir.name(), ir.settings().screens), ("two-screens", 2));
    assert!(ir.text().contains("c\"example\"") && ir.text().contains("the extra feature"));
}

#[test]
fn mistakes_are_named() {
    let refusal = |build: Build, kind, phrase: &str| {
        let error = build.ir().map(drop).unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(phrase),
            "{error}"
        );
    };
    let folder = package(b"", "");
    refusal(
        Build::new(folder.path().join("src")),
        ErrorKind::Project,
        "no manifest at",
    );
    refusal(
        build(&folder).bin("other"),
        ErrorKind::Project,
        "the bins are one-name",
    );
    refusal(
        build(&folder).example("a"),
        ErrorKind::Project,
        "there are no examples",
    );
    refusal(
        build(&folder).package("a"),
        ErrorKind::Project,
        "no package `a`",
    );
    write(
        &folder,
        "src/bin/second.rs",
        "#![no_std]\n#![no_main]\nconst A: u8 = \"\";",
    );
    refusal(build(&folder), ErrorKind::Project, "several programs");
    refusal(
        build(&folder).bin("second"),
        ErrorKind::Rust,
        "second.rs:3:15",
    );
    let folder = package(b"", "[package.metadata.cpc]\nscreen = 2");
    refusal(
        build(&folder),
        ErrorKind::Project,
        "Cargo.toml: [package.metadata.cpc]: unknown key",
    );
    refusal(
        build(&package(b"", "[[[")),
        ErrorKind::Project,
        "Cargo.toml:6",
    );
}
