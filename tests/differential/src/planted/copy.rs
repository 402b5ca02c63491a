//! The copy of the repository that has the faults in it.

use super::measure::output_of;
use super::{planted_files, root};
use anyhow::{Result, ensure};
use std::process::Command;
use std::{env, fs, path::Path, path::PathBuf};

/// Cargo builds a package's programs for its tests.
const TESTER: &[&str] = &["test", "--test=differential"];
const UNIT_TESTS: &[&str] = &["test", "--package=rustrad-codegen", "--lib"];

pub struct PlantedCopy {
    folder: PathBuf,
}

impl PlantedCopy {
    /// Brings the copy up to date, and builds it.
    pub fn new(with_unit_tests: bool) -> Result<Self> {
        let copy = Self {
            folder: root().join("target/planted"),
        };
        copy.write_files()?;
        copy.build(TESTER)?;
        if with_unit_tests {
            copy.build(UNIT_TESTS)?;
        }
        Ok(copy)
    }

    pub fn tester(&self, fault: &str) -> Command {
        let mut tester = Command::new(self.folder.join("target/debug/rustrad-differential"));
        tester.env("PLANTED_FAULT", fault);
        tester
    }

    pub fn unit_tests(&self, fault: &str) -> Command {
        let mut cargo = self.cargo(UNIT_TESTS);
        cargo
            .env("PLANTED_FAULT", fault)
            .env_remove("RUSTRAD_RECORD");
        cargo
    }

    fn write_files(&self) -> Result<()> {
        let (planted, mut git) = (planted_files()?, Command::new("git"));
        git.args([
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
        ]);
        let listed = output_of(git.current_dir(root()))?;
        ensure!(listed.status.success(), "this needs a git checkout");
        for path in str::from_utf8(&listed.stdout)?.split_terminator('\0') {
            let (from, to) = (root().join(path), self.folder.join(path));
            let bytes = match planted.get(Path::new(path)) {
                Some(text) => text.clone().into_bytes(),
                None if from.is_file() => fs::read(from)?,
                None => continue,
            };
            // Cargo builds again whatever is written again.
            if fs::read(&to).ok().as_ref() != Some(&bytes) {
                fs::create_dir_all(to.parent().unwrap_or(&self.folder))?;
                fs::write(&to, bytes)?;
            }
        }
        Ok(())
    }

    fn cargo(&self, arguments: &[&str]) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", self.folder.join("target"))
            .args(arguments);
        cargo
    }

    fn build(&self, tests: &[&str]) -> Result<()> {
        let output = output_of(
            self.cargo(tests)
                .args(["--no-run", "--message-format=short"]),
        )?;
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "the copy does not build:\n{messages}"
        );
        Ok(())
    }
}
