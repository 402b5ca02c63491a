//! What the tests share.

use rustrad_z80::assemble_at;
use std::path::{Path, PathBuf};
use std::process::Command;

#[track_caller]
pub fn bytes(source: &str) -> Vec<u8> {
    assemble_at(source, 0x4000).unwrap().bytes
}

/// An empty folder for one test.
pub fn folder(test: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("z80")
        .join(test);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// Whether an outside program can be run. In CI it must.
pub fn installed(program: &str) -> bool {
    let found = Command::new(program).arg("--version").output().is_ok();
    assert!(
        found || std::env::var_os("CI").is_none(),
        "CI needs {program}"
    );
    if !found {
        eprintln!("skipped: {program} is not installed");
    }
    found
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn run(folder: &Path, program: impl AsRef<Path>, arguments: &[&str]) -> String {
    let output = Command::new(program.as_ref())
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
