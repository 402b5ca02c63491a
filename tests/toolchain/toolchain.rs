//! The wrong rustc, and one without `rust-src`. Shell scripts stand in for rustc and rustup.

use crate::support::*;
use std::{fs, os::unix::fs::PermissionsExt};

fn build_with(release: &str, rustup: &str) -> (Folder, Ran) {
    let folder = Folder::with_package(SAMPLE, "");
    let rustc = format!(
        "case $1 in -vV) echo 'host: any'; echo 'release: {release}';; *) echo '{}';; esac",
        folder.path("toolchains/mine").display()
    );
    for (name, text) in [("bin/rustc", rustc.as_str()), ("bin/rustup", rustup)] {
        folder.write(name, format!("#!/bin/sh\n{text}\n"));
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let ran = Ran::new(
        folder
            .command("build")
            .env_remove("RUSTC")
            .env("PATH", folder.path("bin")),
    );
    (folder, ran)
}

#[test]
fn another_rustc_is_refused_with_the_cure() {
    let pinned = fs::read_to_string(root().join("rust-toolchain.toml")).unwrap();
    let cure = format!(
        "rustup toolchain install {}",
        pinned.split('"').nth(1).unwrap()
    );
    for release in ["1.92.0", "1.97.0"] {
        let phrases = ["from 1.93 to 1.96", &format!("is version {release}"), &cure];
        build_with(release, "").1.assert(1, &phrases);
    }
}

#[test]
fn missing_library_sources_are_asked_of_rustup() {
    let (folder, ran) = build_with(
        "1.95.0",
        "echo \"$@\" > asked; echo 'no network' >&2; exit 1",
    );
    ran.assert(
        1,
        &[
            "Adding rust-src",
            "no network",
            "rustup component add rust-src",
        ],
    );
    assert_eq!(
        folder.text("asked"),
        "component add rust-src --toolchain mine\n"
    );
}
