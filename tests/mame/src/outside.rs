//! Finds the programs and files from outside the project that some tests need.

use std::{
    env,
    io::{self, Write},
    path::{Path, PathBuf},
};

/// The path of an installed program. If there is none, this says that the test is skipped.
///
/// # Panics
/// If it is missing and the environment variable `CI` is set.
pub fn program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    // Debian puts MAME where root's PATH does not look.
    let mut folders = env::split_paths(&path).chain([PathBuf::from("/usr/games")]);
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    let found = folders.find_map(|folder| Some(folder.join(&file)).filter(|p| p.is_file()));
    found.or_else(|| skip(&format!("`{name}` is not installed")))
}

/// The folder with the CPC's ROMs, as `.ci/firmware` leaves it. Otherwise like [`program`].
pub fn firmware() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.firmware/cpc464");
    let found = folder.join("cpc6128.rom").is_file().then_some(folder);
    found.or_else(|| skip("the CPC's firmware is missing; .ci/firmware fetches it"))
}

fn skip(reason: &str) -> Option<PathBuf> {
    assert!(env::var_os("CI").is_none(), "CI may not skip: {reason}");
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    // `eprintln!` would be captured, and hidden as the test passes.
    _ = writeln!(io::stderr(), "SKIPPED {test}: {reason}");
    None
}
