//! Finds the Rustrad that this command was built from, for a new game or a page's emulator to depend on.

use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::{
    env, fs,
    path::{self, Path, PathBuf},
    process::Stdio,
};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Where this package was when it was compiled.
const BUILT_IN: &str = env!("CARGO_MANIFEST_DIR");
/// The packages that a game needs. All but the first are in `tools/`.
const PACKAGES: [&str; 13] = [
    "rustrad",
    "rustrad-assets",
    "rustrad-banks",
    "rustrad-brief",
    "rustrad-build",
    "rustrad-codegen",
    "rustrad-dialects",
    "rustrad-harness",
    "rustrad-macros",
    "rustrad-media",
    "rustrad-stamp",
    "rustrad-test",
    "rustrad-z80",
];

#[derive(Debug, PartialEq, Eq)]
pub enum Origin {
    Checkout(PathBuf),
    Git {
        url: String,
        commit: Option<String>,
    },
    Registry,
    /// The files of `cargo package`, unpacked side by side in this folder.
    Packages(PathBuf),
}

impl Origin {
    pub fn named(place: &str) -> Result<Self> {
        if place.contains("://") {
            let url = place.to_owned();
            return Ok(Self::Git { url, commit: None });
        }
        let folder = path::absolute(place).with_context(|| format!("cannot find {place}"))?;
        if !is_checkout(&folder) {
            bail!("{place} is not a checkout of Rustrad\nhelp: name its top folder, or a git URL");
        }
        Ok(Self::Checkout(folder))
    }

    pub fn of_this_command() -> Result<Self> {
        if let Some(origin) = install_record().as_deref().and_then(Self::from_record) {
            return Ok(origin);
        }
        let built_in = Path::new(BUILT_IN);
        let above = |levels| built_in.ancestors().nth(levels).unwrap_or(built_in);
        if built_in.ends_with(format!("cargo-cpc-{VERSION}")) {
            let is_beside = |package: &&str| unpacked(above(1), package).is_dir();
            // Cargo's cache of a registry has the same layout, but is not ours to point into.
            return Ok(
                match PACKAGES.iter().all(is_beside) && !built_in.join(".cargo-ok").exists() {
                    true => Self::Packages(above(1).to_owned()),
                    false => Self::Registry,
                },
            );
        }
        if !is_checkout(above(2)) {
            bail!(
                "this command was built from {}, which is gone\n\
                 help: give a checkout or git URL of Rustrad {VERSION} as --rustrad",
                above(2).display()
            );
        }
        Ok(Self::Checkout(above(2).to_owned()))
    }

    /// The Rustrad that the game in `folder` depends on, wherever cargo has put it.
    pub fn of_game(folder: &Path) -> Result<Self> {
        let mut cargo = rustrad_build::cargo()?;
        cargo.current_dir(folder).stderr(Stdio::inherit());
        let output = cargo.args(["metadata", "--format-version=1"]).output()?;
        let metadata: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let root = packages
            .find(|package| package["name"] == "rustrad")
            .and_then(|package| Path::new(package["manifest_path"].as_str()?).parent())
            .context("cannot find the sources of the game's `rustrad`")?;
        Ok(match is_checkout(root) {
            true => Self::Checkout(root.to_owned()),
            false => Self::Registry,
        })
    }

    /// Reads a line such as `"cargo-cpc 0.1.0 (git+URL?branch=main#COMMIT)" = ["cargo-cpc"]`.
    fn from_record(record: &str) -> Option<Self> {
        let start = format!("\"cargo-cpc {VERSION} (");
        let line = record.lines().find_map(|line| line.strip_prefix(&start))?;
        let (kind, place) = line.rsplit_once(")\"")?.0.split_once('+')?;
        match kind {
            "registry" | "sparse" => Some(Self::Registry),
            "git" => {
                let (url, commit) = place.rsplit_once('#')?;
                Some(Self::Git {
                    url: url.split('?').next()?.to_owned(),
                    commit: Some(commit.to_owned()),
                })
            }
            _ => None,
        }
    }

    /// What stands after `package =` in a manifest.
    pub fn dependency(&self, package: &str) -> String {
        match self {
            Self::Checkout(root) => match package.strip_prefix("rustrad-") {
                Some(tool) => by_path(&root.join("tools").join(tool)),
                None => by_path(root),
            },
            Self::Git { url, commit } => {
                let rev = commit.as_ref().map(|it| format!(", rev = {}", quoted(it)));
                format!("{{ git = {}{} }}", quoted(url), rev.unwrap_or_default())
            }
            Self::Registry | Self::Packages(_) => quoted(VERSION),
        }
    }

    /// What a manifest must end with, if it needs `others` besides a game's packages.
    pub fn patches(&self, others: &[&str]) -> String {
        let Self::Packages(folder) = self else {
            return String::new();
        };
        let lines = PACKAGES
            .iter()
            .chain(others)
            .map(|it| format!("{it} = {}\n", by_path(&unpacked(folder, it))));
        format!("\n[patch.crates-io]\n{}", String::from_iter(lines))
    }

    /// A start for `Cargo.lock`, which cargo completes and prunes.
    pub fn lock_file(&self, others: &[&str]) -> Option<String> {
        match self {
            // The versions that Rustrad was tested with, which are downloaded already.
            Self::Checkout(root) => fs::read_to_string(root.join("Cargo.lock")).ok(),
            // A locked commit comes from cargo's cache, even if the URL no longer answers.
            Self::Git {
                url,
                commit: Some(commit),
            } => {
                let source = quoted(&format!("git+{url}?rev={commit}#{commit}"));
                let entries = PACKAGES.iter().chain(others).map(|name| {
                    format!(
                        "\n[[package]]\nname = \"{name}\"\nversion = \"{VERSION}\"\nsource = {source}\n"
                    )
                });
                Some(format!("version = 4\n{}", String::from_iter(entries)))
            }
            _ => None,
        }
    }
}

/// `cargo install` lists what it has put in `ROOT/bin`, and from where, in `ROOT/.crates.toml`.
fn install_record() -> Option<String> {
    let command = env::current_exe().ok()?;
    fs::read_to_string(command.parent()?.with_file_name(".crates.toml")).ok()
}

fn is_checkout(folder: &Path) -> bool {
    folder.join("tools/harness/Cargo.toml").is_file()
}

fn unpacked(folder: &Path, package: &str) -> PathBuf {
    folder.join(format!("{package}-{VERSION}"))
}

fn by_path(folder: &Path) -> String {
    format!("{{ path = {} }}", quoted(&folder.to_string_lossy()))
}

/// A JSON string is a TOML string too.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dependency(source: &str) -> Option<String> {
        let record = format!(
            "[v1]\n\"cargo-cpc-extra 1.0.0 (git+https://example.org/other#99)\" = [\"other\"]\n\
             \"cargo-cpc {VERSION} ({source})\" = [\"cargo-cpc\"]\n"
        );
        Some(Origin::from_record(&record)?.dependency("rustrad"))
    }

    #[test]
    fn cargos_record_of_the_install_gives_the_dependency() {
        assert_eq!(
            dependency("git+file:///a%20(b)?branch=main#12ab").unwrap(),
            r#"{ git = "file:///a%20(b)", rev = "12ab" }"#
        );
        let from_registry = dependency("sparse+https://example.org/index/");
        assert_eq!(from_registry, Some(format!("\"{VERSION}\"")));
        assert_eq!(dependency("path+file:///rustrad/tools/cargo-cpc"), None);
    }

    #[test]
    fn the_packages_include_all_that_they_depend_on() {
        for package in PACKAGES {
            let folder = package.strip_prefix("rustrad-").unwrap_or("..");
            let manifest = Path::new(BUILT_IN)
                .with_file_name(folder)
                .join("Cargo.toml");
            let manifest = fs::read_to_string(manifest).unwrap();
            let table = manifest
                .split("\n[")
                .find(|it| it.starts_with("dependencies]"));
            let lines = table.unwrap_or_default().lines();
            for name in lines.filter_map(|line| line.split([' ', '.']).next()) {
                assert!(
                    !name.starts_with("rustrad") || PACKAGES.contains(&name),
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn a_path_stays_one_string() {
        let origin = Origin::Checkout(r#"C:\my "games""#.into());
        assert_eq!(
            origin.dependency("rustrad"),
            r#"{ path = "C:\\my \"games\"" }"#
        );
    }
}
