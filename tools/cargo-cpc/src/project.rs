//! The arguments that name a program, for every command that builds one.

use anyhow::{Context, Result};
use rustrad_build::{Build, Program};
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
    pub fn to_build(&self) -> Result<Build> {
        let manifest = self
            .manifest_path
            .clone()
            .map_or_else(nearest_manifest, Ok)?;
        let build = Build::new(manifest).show_progress(true);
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
             help: go to a package's folder, or give --manifest-path",
            here.display()
        )
    })
}

pub fn show_warnings(program: &Program) {
    for warning in program.warnings() {
        eprintln!("warning: {warning}");
    }
}
