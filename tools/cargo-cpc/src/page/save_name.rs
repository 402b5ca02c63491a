//! What a browser keeps a game's saves under.
//!
//! A host may give all its authors' games one storage, and each upload a new address. So the name must be one
//! that no other game has, and that every later version does. Only a file in the package can carry that.

use crate::files;
use anyhow::{Result, bail};
use rustrad_build::Program;
use std::{fs, path::Path, process::Command};
use xxhash_rust::xxh64::xxh64;

const FILE: &str = "save-name.txt";
const HEADING: &str =
    "# Browsers keep this game's saves under this name. Commit the file, and leave it as it is.";

pub fn of(program: &Program) -> Result<String> {
    let about = &program.settings().about;
    if let Some(name) = &about.save_name {
        return Ok(name.clone());
    }
    let mut symbols = program.image().symbols().iter();
    let uses_disc = symbols.any(|symbol| symbol.name.contains("rustrad::storage::disc::"));
    let name = of_package(&about.package, &about.folder, uses_disc)?;
    // A package that is renamed takes this program with it.
    Ok(match program.name() == about.package {
        true => name,
        false => format!("{name}/{}", program.name()),
    })
}

/// The name in the package's file. If there is none, a new one, which `must_last` has written there.
fn of_package(package: &str, folder: &Path, must_last: bool) -> Result<String> {
    let path = folder.join(FILE);
    if path.exists() {
        return read(&path);
    }
    let origin = repository(folder).unwrap_or_else(|| place(folder));
    // Unlike the standard library's hash, this is the same in every release of Rust.
    let name = format!("{package}-{:016x}", xxh64(origin.as_bytes(), 0));
    if must_last {
        match files::replace(&path, format!("{HEADING}\n{name}\n").as_bytes()) {
            Ok(()) => eprintln!(
                "note: wrote {}; commit it, so that later versions of the page find the players' saves",
                path.display()
            ),
            Err(cause) => eprintln!(
                "warning: {cause:#}\nhelp: so that later versions of the page find the players' saves \
                 wherever they are built, add `save-name = \"{name}\"` under [package.metadata.cpc]"
            ),
        }
    }
    Ok(name)
}

fn read(path: &Path) -> Result<String> {
    let bytes = files::read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let lines = text.lines().map(str::trim);
    match Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with('#')))[..] {
        [name] if !name.contains(char::is_control) => Ok(name.to_owned()),
        _ => bail!(
            "{} must have one line of UTF-8 with the name that browsers keep the game's saves under\n\
             help: restore the file; or, if the page was never published, delete it",
            path.display()
        ),
    }
}

/// The owner and name of the git repository that the package was cloned from, and its path there. So a
/// server that builds each version in a new clone, and commits nothing, always comes to the same name.
fn repository(folder: &Path) -> Option<String> {
    let git = |arguments: &[&str]| {
        let output = Command::new("git")
            .current_dir(folder)
            .args(arguments)
            .output();
        let output = output.ok().filter(|it| it.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    // A package may merely lie in a clone of someone else's repository.
    git(&["ls-files", "--error-unmatch", "Cargo.toml"])?;
    let url = git(&["config", "--get", "remote.origin.url"])?.to_lowercase();
    // What comes before differs with the protocol, and may hold a password.
    let url = url.trim_end_matches('/').trim_end_matches(".git");
    let [name, owner, ..] = Vec::from_iter(url.rsplit(['/', ':']))[..] else {
        return None;
    };
    Some(format!(
        "{owner}/{name}/{}",
        git(&["rev-parse", "--show-prefix"])?
    ))
}

/// Two authors may have one path, but did not make it at the same instant.
fn place(folder: &Path) -> String {
    let made = fs::metadata(folder).and_then(|it| it.created().or_else(|_| it.modified()));
    format!("{} {:?}", files::resolve(folder).display(), made.ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use tempfile::{TempDir, tempdir};

    fn name(folder: &TempDir) -> String {
        of_package("game", folder.path(), true).unwrap()
    }

    fn clone_of(url: &str, tracked: &str) -> TempDir {
        let folder = tempdir().unwrap();
        for file in ["Cargo.toml", "README"] {
            fs::write(folder.path().join(file), "").unwrap();
        }
        for arguments in [
            &["init"][..],
            &["add", tracked],
            &["remote", "add", "origin", url],
        ] {
            let mut git = Command::new("git");
            let output = git.current_dir(&folder).args(arguments).output();
            assert!(output.unwrap().status.success());
        }
        folder
    }

    #[test]
    fn games_of_one_name_differ_and_each_keeps_its_own_when_it_is_moved_and_renamed() {
        let [ours, theirs, moved] = [(); 3].map(|()| tempdir().unwrap());
        let first = name(&ours);
        assert_ne!(first, name(&theirs));
        fs::copy(ours.path().join(FILE), moved.path().join(FILE)).unwrap();
        assert_eq!(of_package("dodge", moved.path(), true).unwrap(), first);
    }

    #[test]
    fn new_clones_of_one_repository_agree() {
        let ours = "git@example.org:ada/game.git";
        let first = name(&clone_of(ours, "Cargo.toml"));
        // Pages that are published depend on this.
        assert_eq!(first, "game-19c6d5b4f386ebad");
        let again = clone_of("https://job:123@example.org/Ada/game/", "Cargo.toml");
        assert_eq!(name(&again), first);
        let theirs = clone_of("git@example.org:bob/game.git", "Cargo.toml");
        assert_ne!(name(&theirs), first);
        assert_ne!(name(&clone_of(ours, "README")), first);
    }

    #[test]
    fn a_game_that_never_saves_gets_no_file() {
        let folder = tempdir().unwrap();
        of_package("game", folder.path(), false).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }

    #[test]
    fn a_damaged_file_is_refused_and_left() {
        let folder = tempdir().unwrap();
        let path = folder.path().join(FILE);
        for text in ["", "<<<<<<< ours\na\n=======\nb\n", "a\0b\0"] {
            fs::write(&path, text).unwrap();
            let error = of_package("game", folder.path(), true).unwrap_err();
            assert!(error.to_string().contains(FILE), "{error}");
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
        fs::write(&path, "\u{FEFF}# As Windows saves it\r\nname\r\n").unwrap();
        assert_eq!(name(&folder), "name");
    }
}
