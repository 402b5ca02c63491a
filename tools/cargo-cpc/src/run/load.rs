//! Gets the program to run, from a package or from a file.

use crate::{files, media, project};
use anyhow::{Context, Result, bail};
use rustrad_build::Build;
use rustrad_harness::{Config, Cpc, Image};
use rustrad_media::{Executable, Medium, Release};
use std::path::{Path, PathBuf};

pub struct Source {
    pub name: String,
    contents: Contents,
    origin: Origin,
}

enum Contents {
    Linked(Image),
    Bare(Executable),
    Snapshot(Vec<u8>),
}

enum Origin {
    Package(Build),
    File(PathBuf),
}

pub fn package(args: &project::Args) -> Result<Source> {
    let build = args.to_build()?;
    let program = build.build()?;
    project::show_warnings(&program);
    Ok(Source {
        name: program.name().to_owned(),
        contents: Contents::Linked(program.image().clone()),
        origin: Origin::Package(build),
    })
}

pub fn file(path: &Path) -> Result<Source> {
    if path.is_dir() || path.ends_with("Cargo.toml") {
        bail!(
            "{} is not a program for the CPC\nhelp: name a package with --manifest-path",
            path.display()
        );
    }
    let contents = contents(path, files::read(path)?).with_context(|| cannot_run(path))?;
    Ok(Source {
        name: path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        contents,
        origin: Origin::File(path.to_owned()),
    })
}

fn contents(path: &Path, file: Vec<u8>) -> Result<Contents> {
    if file.starts_with(b"\x7FELF") {
        return Ok(Contents::Linked(Image::parse(&file)?));
    }
    // The ELF of the same build gives names and lines to faults.
    let linked = files::read(&path.with_extension("elf")).ok();
    let linked = linked.and_then(|elf| Image::parse(&elf).ok());
    let linked = linked.and_then(|image| Some((media::executable(&image).ok()?, image)));

    if Medium::of(&file) == Some(Medium::Snapshot) {
        let is_source = |built| Release::new("", built).is_ok_and(|r| r.snapshot() == file);
        return Ok(match linked {
            Some((built, image)) if is_source(built.clone()) => Contents::Linked(image),
            _ => Contents::Snapshot(file),
        });
    }
    match (Executable::read(&file)?, linked) {
        (Some(program), Some((built, image))) if program == built => Ok(Contents::Linked(image)),
        (Some(program), _) => Ok(Contents::Bare(program)),
        (None, _) => {
            bail!("it has no program made by Rustrad, and others need the CPC's firmware to load")
        }
    }
}

impl Source {
    pub fn boot(&self, config: Config) -> Result<Cpc> {
        let cpc = match &self.contents {
            Contents::Linked(image) => Cpc::from_image(image, config),
            Contents::Bare(program) => {
                Cpc::from_bytes(program.load_address(), program.bytes(), config)
            }
            Contents::Snapshot(file) => Cpc::from_snapshot(file, config),
        };
        match &self.origin {
            Origin::File(path) => cpc.with_context(|| cannot_run(path)),
            Origin::Package(_) => Ok(cpc?),
        }
    }

    /// Where a screenshot goes that the user gave no name: never over one of their own pictures.
    pub fn screenshot_path(&self) -> Result<PathBuf> {
        Ok(match &self.origin {
            Origin::Package(build) => build.find_target_dir()?.join(format!("{}.png", self.name)),
            Origin::File(_) => format!("{}-screenshot.png", self.name).into(),
        })
    }
}

fn cannot_run(path: &Path) -> String {
    format!("cannot run {}", path.display())
}
