//! Gets the program to run, from a package or from a file, into a machine.

use super::firmware::Basic;
use crate::{files, media, project};
use anyhow::{Context, Result, bail};
use rustrad_build::{Build, Program};
use rustrad_harness::{Config, Cpc, Drive, Image, Model};
use rustrad_media::{Disc, Executable, Medium, Release};
use std::path::{Path, PathBuf};

pub enum Source {
    Package(Build, Box<Program>),
    File(PathBuf, Vec<u8>),
}

impl Source {
    pub fn build(args: &project::Args) -> Result<Self> {
        let build = args.to_build()?;
        let program = build.build()?;
        project::show_warnings(&program);
        Ok(Self::Package(build, program.into()))
    }

    pub fn read(path: &Path) -> Result<Self> {
        if path.is_dir() || path.ends_with("Cargo.toml") {
            bail!(
                "{} is not a program for the CPC\nhelp: name a package with --manifest-path",
                path.display()
            );
        }
        Ok(Self::File(path.to_owned(), files::read(path)?))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Package(_, program) => program.name().to_owned(),
            Self::File(path, _) => path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
        }
    }

    pub fn boot(&self, model: Model, config: Config, basic: Option<&Basic>) -> Result<Cpc> {
        match self {
            Self::Package(_, program) => {
                let mut cpc = Cpc::boot(program, config)?;
                // A 464 has no drive, unless the program comes with files to read.
                if model != Model::Cpc464 || !program.settings().disc_files.is_empty() {
                    cpc.insert_disc(Drive::A, media::with_files(Disc::new(), program)?);
                }
                Ok(cpc)
            }
            Self::File(path, file) => match (basic, Medium::of(file)) {
                (Some(basic), Some(medium)) => basic.start(medium, file, config),
                _ => boot_without_firmware(path, file, config),
            }
            .with_context(|| format!("cannot run {}", path.display())),
        }
    }

    /// Where files go that the user gave no folder.
    pub fn out_dir(&self) -> Result<PathBuf> {
        Ok(match self {
            Self::Package(build, _) => build.find_target_dir()?,
            Self::File(..) => PathBuf::new(),
        })
    }

    /// Where a screenshot goes that the user gave no name: never over one of their own pictures.
    pub fn screenshot_path(&self) -> Result<PathBuf> {
        let name = self.name();
        Ok(match self {
            Self::Package(build, _) => build.find_target_dir()?.join(format!("{name}.png")),
            Self::File(..) => format!("{name}-screenshot.png").into(),
        })
    }
}

fn boot_without_firmware(path: &Path, file: &[u8], config: Config) -> Result<Cpc> {
    if file.starts_with(b"\x7FELF") {
        return Ok(Cpc::from_image(&Image::parse(file)?, config)?);
    }
    let medium = Medium::of(file);
    if medium == Some(Medium::Snapshot) {
        let is_its_source = |built| Release::new("", built).is_ok_and(|r| r.snapshot() == file);
        return Ok(match image_beside(path, is_its_source) {
            Some(image) => Cpc::from_image(&image, config)?,
            None => Cpc::from_snapshot(file, config.strict(false))?,
        });
    }
    let mut cpc = match Executable::read(file)? {
        Some(program) => match image_beside(path, |built| built == program) {
            Some(image) => Cpc::from_image(&image, config)?,
            None => Cpc::from_bytes(
                program.load_address(),
                program.bytes(),
                config.strict(false),
            )?,
        },
        None if medium == Some(Medium::Cartridge) => {
            Cpc::from_cartridge(file, config.strict(false))?
        }
        None => bail!(
            "it has no program made by Rustrad, and others need the CPC's firmware\n\
             help: give a folder with the ROMs as --firmware"
        ),
    };
    if medium == Some(Medium::Disc) {
        cpc.insert_disc(Drive::A, Disc::parse(file)?);
    }
    Ok(cpc)
}

/// The ELF of the same build. It gives names and lines to faults, and tells the strict checks
/// which memory is what.
fn image_beside(path: &Path, is_the_same: impl FnOnce(Executable) -> bool) -> Option<Image> {
    let image = Image::parse(&files::read(&path.with_extension("elf")).ok()?).ok()?;
    is_the_same(media::executable(&image).ok()?).then_some(image)
}
