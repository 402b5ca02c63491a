//! The arguments that name a program, for every command that builds one.

use crate::{files, report};
use anyhow::{Context, Result, ensure};
use rustrad_build::{Build, Ir, Program};
use std::{env, path::PathBuf};

#[derive(clap::Args)]
#[group(id = "project")]
#[command(next_help_heading = "Which program")]
pub struct Args {
    /// The package's Cargo.toml [default: the nearest one]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// A package of the workspace
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// An example, in place of the package's binary
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
    /// One of several binaries
    #[arg(long, value_name = "NAME", conflicts_with = "example")]
    bin: Option<String>,
    /// Cargo features to switch on
    #[arg(short = 'F', long, value_name = "LIST", value_delimiter = ',')]
    features: Vec<String>,
}

impl Args {
    fn manifest(&self) -> Result<PathBuf> {
        self.manifest_path.clone().map_or_else(nearest_manifest, Ok)
    }

    /// The folder of the manifest.
    pub fn folder(&self) -> Result<PathBuf> {
        let mut path = std::path::absolute(self.manifest()?)?;
        ensure!(
            path.exists(),
            "there is no manifest at {}\nhelp: give the path of a package's Cargo.toml",
            path.display()
        );
        if !path.is_dir() {
            path.pop();
        }
        Ok(path)
    }

    pub fn to_build(&self) -> Result<Build> {
        let build = Build::new(self.manifest()?).show_progress(true);
        let build = self.package.iter().fold(build, Build::package);
        let build = self.example.iter().fold(build, Build::example);
        let build = self.bin.iter().fold(build, Build::bin);
        Ok(self.features.iter().fold(build, Build::feature))
    }
}

pub fn nearest_manifest() -> Result<PathBuf> {
    let here = env::current_dir().context("cannot find the current folder")?;
    let mut manifests = here.ancestors().map(|folder| folder.join("Cargo.toml"));
    manifests.find(|path| path.is_file()).with_context(|| {
        format!(
            "there is no Cargo.toml in {} or above it\n\
             help: go to a package's folder, give --manifest-path, or make a game with `cargo cpc new`",
            here.display()
        )
    })
}

/// The first half of a build. No output may then replace a file that it read.
pub fn ir(build: &Build) -> Result<Ir> {
    let ir = build.ir()?;
    files::note_inputs(ir.sources());
    Ok(ir)
}

pub fn show_warnings(program: &Program) {
    report::warn(program.warnings());
}
