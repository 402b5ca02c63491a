//! Gets the program to run, from a package or from a file, into a machine.

use super::firmware::{self, Typing};
use crate::{files, media, project};
use anyhow::{Context, Result, anyhow, bail};
use rustrad_build::{Build, Program};
use rustrad_harness::{Config, Cpc, CrtcType, Drive, Image, Model, Snapshot};
use rustrad_media::{Disc, Executable, Medium, Release, Tape};
use std::path::{Path, PathBuf};

const GIVE_FIRMWARE: &str = "give a folder with the ROMs as --firmware";

pub enum Source {
    Package(Build, Box<Program>, Box<Media>),
    File(PathBuf, Vec<u8>),
}

/// What a package's program runs from.
pub struct Media {
    release: Release,
    /// None if its packs need a cartridge.
    disc: Option<Disc>,
}

/// What the user has said about the machine.
#[derive(Clone, Copy, Default)]
pub struct Setup<'a> {
    pub model: Option<Model>,
    pub crtc: Option<CrtcType>,
    pub memory: crate::memory::Args,
    pub strict: bool,
    pub ghosting: bool,
    pub firmware: Option<&'a firmware::Args>,
}

impl Setup<'_> {
    /// `machine`, with what the user has said of all but its model.
    fn adjust(&self, machine: Config) -> Config {
        let machine = self.crtc.into_iter().fold(machine, Config::crtc);
        let machine = self.memory.fit(machine);
        machine.strict(self.strict).ghosting(self.ghosting)
    }
}

impl Source {
    pub fn build(args: &project::Args) -> Result<Self> {
        let build = args.to_build()?;
        let ir = project::ir(&build)?;
        let program = ir.compile(&ir.options())?;
        Self::built(build, program)
    }

    pub fn built(build: Build, program: Program) -> Result<Self> {
        project::show_warnings(&program);
        let release = media::release(&program)?;
        let disc = media::disc_unless_too_small(&release, &program)?;
        let media = Media { release, disc };
        Ok(Self::Package(build, program.into(), media.into()))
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

    /// For a `.elf`, the disc of the same build if it lies beside it, as that has the program's files.
    pub fn or_its_disc(self) -> Self {
        let Self::File(path, _) = &self else {
            return self;
        };
        let disc = path.with_extension("dsk");
        let is_elf = path.extension().is_some_and(|it| it == "elf");
        match files::read(&disc) {
            Ok(file) if is_elf && image_beside(&disc, &file).is_some() => Self::File(disc, file),
            _ => self,
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Package(_, program, _) => program.name().to_owned(),
            Self::File(path, _) => path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
        }
    }

    /// A machine that has not run yet, and what has to be typed on it.
    pub fn boot(&self, setup: &Setup) -> Result<(Cpc, Option<Typing>)> {
        let model = setup.model.unwrap_or_default();
        let config = setup.adjust(Config::new(model));
        let (path, file) = match self {
            Self::File(path, file) => (path, file),
            Self::Package(_, program, media) => {
                let Media { release, disc } = &**media;
                let medium = disc.as_ref().map_or(Medium::Cartridge, |_| Medium::Disc);
                let mut cpc = Cpc::from_release(program.image(), release, medium, config)?;
                // A 464 has no drive, unless the program comes with files to read.
                if let Some(disc) = disc
                    && (model != Model::Cpc464 || !program.settings().disc_files.is_empty())
                {
                    cpc.insert_disc(Drive::A, disc.clone());
                }
                return Ok((cpc, None));
            }
        };
        let untyped = |cpc| (cpc, None);
        match (Medium::of(file), setup.firmware) {
            (Some(Medium::Snapshot), _) => boot_snapshot(path, file, setup).map(untyped),
            (Some(medium), Some(firmware)) => {
                firmware.switch_on(model, config, medium, file, &self.name())
            }
            _ => boot_without_firmware(path, file, config).map(untyped),
        }
        .with_context(|| format!("cannot run {}", path.display()))
    }

    /// The file, if it is a disc that Rustrad did not make.
    pub fn foreign_disc(&self) -> Option<&[u8]> {
        let Self::File(_, file) = self else {
            return None;
        };
        // Others' programs load where ours do too, but their images come from other tools.
        let is_our_image = Disc::parse(file).ok()?.to_bytes() == *file;
        let is_ours = is_our_image && matches!(Executable::read(file), Ok(Some(_)));
        (!is_ours).then_some(file)
    }

    /// Where files go that the user gave no folder.
    pub fn out_dir(&self) -> Result<PathBuf> {
        Ok(match self {
            Self::Package(build, ..) => build.find_target_dir()?,
            Self::File(..) => PathBuf::new(),
        })
    }

    /// Where a screenshot goes that the user gave no name: never over one of their own pictures.
    pub fn screenshot_path(&self) -> Result<PathBuf> {
        let name = self.name();
        Ok(match self {
            Self::Package(build, ..) => build.find_target_dir()?.join(format!("{name}.png")),
            Self::File(..) => format!("{name}-screenshot.png").into(),
        })
    }

    /// Where the window keeps the game's saves: out of the reach of `cargo clean`, and in the same
    /// place for a package as for the disc in its target folder.
    pub fn saves_path(&self) -> Result<PathBuf> {
        let folder = match self {
            Self::Package(build, ..) => build.find_workspace_root()?,
            Self::File(path, _) => {
                let path = path.canonicalize().unwrap_or_else(|_| path.clone());
                let is_cargos =
                    |it: &&Path| it.ends_with("target") && it.with_file_name("Cargo.toml").exists();
                path.ancestors()
                    .find(is_cargos)
                    .unwrap_or(&path)
                    .with_file_name("")
            }
        };
        Ok(folder.join(".cpc-saves").join(self.name() + ".saves"))
    }
}

fn boot_snapshot(path: &Path, file: &[u8], setup: &Setup) -> Result<Cpc> {
    let snapshot = Snapshot::parse(file)?;
    let other_model = setup.model.filter(|model| Some(*model) != snapshot.model());
    let config = setup.adjust(match other_model {
        Some(model) => Config::new(model).crtc(snapshot.crtc().unwrap_or_default()),
        None => snapshot.config(),
    });
    if snapshot.is_of_a_plus() {
        eprintln!(
            "warning: the snapshot is of a Plus, whose sprites, colours and DMA are not emulated"
        );
    }
    if setup.firmware.is_none()
        && let Some((image, release)) = image_beside(path, file)
    {
        return Ok(Cpc::from_release(
            &image,
            &release,
            Medium::Snapshot,
            config,
        )?);
    }

    let mut cpc = Cpc::from_snapshot(file, config.strict(false))?;
    match (setup.firmware, snapshot.firmware()) {
        (Some(firmware), needed) => {
            let roms = other_model.or(needed).or(snapshot.model());
            if let Some(needed) = needed.filter(|needed| Some(*needed) != roms) {
                eprintln!(
                    "warning: the snapshot has a {needed}'s firmware in its memory, which fails \
                     with another model's ROMs\nhelp: leave out --model"
                );
            }
            cpc.fit_firmware(&firmware.load(roms.unwrap_or_default())?);
        }
        (None, Some(needed)) => {
            eprintln!("note: the snapshot may need a {needed}'s firmware; if so, {GIVE_FIRMWARE}");
        }
        (None, None) => {}
    }
    Ok(cpc)
}

fn boot_without_firmware(path: &Path, file: &[u8], config: Config) -> Result<Cpc> {
    if file.starts_with(b"\x7FELF") {
        return Ok(Cpc::from_image(&Image::parse(file)?, config)?);
    }
    let medium = Medium::of(file);
    let disc = (medium == Some(Medium::Disc)).then(|| Disc::parse(file));
    let disc = disc.transpose()?;
    // What would be damage on our own medium is the custom on other people's.
    let program = Executable::read(file).map_err(|error| match medium {
        Some(Medium::Disc | Medium::Tape | Medium::Binary)
            if !error.to_string().contains("help:") =>
        {
            anyhow!("{error}\nhelp: if Rustrad did not make it, {GIVE_FIRMWARE}")
        }
        _ => error.into(),
    })?;
    let mut cpc = match program.zip(medium) {
        Some((program, medium)) => {
            let mut cpc = match image_beside(path, file) {
                Some((image, release)) => Cpc::from_release(&image, &release, medium, config)?,
                None => {
                    let (address, config) = (program.load_address(), config.strict(false));
                    let mut cpc = Cpc::from_bytes(address, program.bytes(), config)?;
                    cpc.load_segments(&rustrad_media::read_banks(file)?);
                    cpc
                }
            };
            // Packs come from the file itself.
            match medium {
                Medium::Tape => _ = cpc.insert_tape(&Tape::parse(file)?.after_the_program()),
                Medium::Cartridge => _ = cpc.insert_cartridge(file)?,
                _ => {}
            }
            cpc
        }
        None if medium == Some(Medium::Cartridge) => {
            Cpc::from_cartridge(file, config.strict(false))?
        }
        None => bail!(
            "it has no program made by Rustrad, and others need the CPC's firmware\n\
             help: {GIVE_FIRMWARE}"
        ),
    };
    if let Some(disc) = disc {
        cpc.insert_disc(Drive::A, disc);
    }
    Ok(cpc)
}

/// The ELF of the same build. It gives names and lines to faults, and tells the strict checks
/// which memory is what.
fn image_beside(path: &Path, file: &[u8]) -> Option<(Image, Release)> {
    let image = Image::parse(&files::read(&path.with_extension("elf")).ok()?).ok()?;
    let release = Release::of_image(&path.file_stem()?.to_string_lossy(), &image).ok()?;
    release.is_on(file).then_some((image, release))
}
