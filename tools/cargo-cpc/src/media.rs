//! Joins a built program and its settings to the writers of each medium.

use crate::{files, page};
use anyhow::{Context, Result, anyhow, bail};
use rustrad_assets::{Mode, Palette, Picture};
use rustrad_build::Program;
use rustrad_media::{Disc, FileName, LoadingScreen, Release};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Format {
    /// A disc, for a Gotek, a real drive or an emulator
    Dsk,
    /// A tape image
    Cdt,
    /// The tape as sound, to play into a real CPC
    Wav,
    /// A snapshot, which emulators start at once
    Sna,
    /// A cartridge for the Plus and the GX4000
    Cpr,
    /// One file with an AMSDOS header
    Bin,
    /// One web page that plays it, emulator included
    Html,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Dsk => "dsk",
            Self::Cdt => "cdt",
            Self::Wav => "wav",
            Self::Sna => "sna",
            Self::Cpr => "cpr",
            Self::Bin => "bin",
            Self::Html => "html",
        }
    }

    /// `folder` is that of the program's manifest.
    pub fn write(self, release: &Release, program: &Program, folder: &Path) -> Result<Vec<u8>> {
        if let Some(files) = disc_files(program)
            && !matches!(self, Self::Dsk | Self::Bin | Self::Html)
        {
            bail!(
                "only a disc can carry `disc-files`, and the program has {files}\n\
                 help: use `--format dsk`; or put the data in a pack, which every medium can carry"
            );
        }
        Ok(match self {
            Self::Dsk => disc(release, program)?.to_bytes(),
            Self::Cdt => release.tape()?.to_cdt(),
            Self::Wav => release.tape()?.to_wav(),
            Self::Sna => release.try_snapshot()?,
            Self::Cpr => release.cartridge()?,
            Self::Bin => release.bin()?,
            Self::Html => page::write(release, program, folder)?,
        })
    }

    /// What the user should know of a file that can be made.
    pub fn warnings(self, release: &Release, program: &Program) -> Vec<String> {
        if self != Self::Bin {
            return Vec::new();
        }
        let needs = |files| format!("it needs the `disc-files` on the same disc: {files}");
        let files = disc_files(program).map(needs);
        release.bin_warning().into_iter().chain(files).collect()
    }
}

/// Their names, if there are any.
fn disc_files(program: &Program) -> Option<String> {
    let paths = program.settings().disc_files.iter();
    let names =
        Vec::from_iter(paths.map(|it| it.file_name().unwrap_or_default().to_string_lossy()));
    (!names.is_empty()).then(|| names.join(", "))
}

pub fn release(program: &Program) -> Result<Release> {
    let settings = program.settings();
    files::note_inputs(settings.disc_files.iter().chain(&settings.loading_screen));
    let release = Release::of_image(program.name(), program.image())?;
    Ok(match &settings.loading_screen {
        Some(path) => release.with_loading_screen(loading_screen(path)?),
        None => release,
    })
}

/// The program and its `disc-files`.
pub fn disc(release: &Release, program: &Program) -> Result<Disc> {
    let mut disc = release.disc()?;
    for path in &program.settings().disc_files {
        let contents = files::read(path)?;
        FileName::new(&path.file_name().unwrap_or_default().to_string_lossy())
            .and_then(|name| disc.add(name, &contents))
            .with_context(|| format!("cannot add {}", path.display()))?;
    }
    Ok(disc)
}

/// The same, or none if the packs fit only on a cartridge.
pub fn disc_unless_too_small(release: &Release, program: &Program) -> Result<Option<Disc>> {
    match disc(release, program) {
        Err(cause) if release.disc().is_err() && program.settings().disc_files.is_empty() => {
            release.cartridge()?;
            eprintln!("note: it runs from a cartridge, as there is no disc: {cause}");
            Ok(None)
        }
        disc => disc.map(Some),
    }
}

/// A loading screen's picture in the CPC's pixels, and its palette.
pub fn loading_picture(path: &Path) -> Result<(Picture, Palette)> {
    let picture = Picture::load(path)?;
    // With doubled pixels, it can be a screen in a coarser mode too, which has more pens.
    let screens = [Mode::Two, Mode::One, Mode::Zero]
        .into_iter()
        .filter_map(|mode| {
            let screen = picture
                .as_enlarged_screen(mode)
                .unwrap_or_else(|| picture.clone());
            let is_whole = (screen.width(), screen.height()) == (80 * mode.pixels_per_byte(), 200);
            is_whole.then(|| (screen.palette(mode), screen))
        });
    let mut screens: Vec<_> = screens.collect();
    let fitting = screens.iter().position(|(palette, _)| palette.is_ok());
    let Some(chosen) = fitting.or(screens.len().checked_sub(1)) else {
        bail!(
            "the loading screen {} is {}x{}\n\
             help: make it 160x200 for mode 0, 320x200 for mode 1 or 640x200 for mode 2",
            path.display(),
            picture.width(),
            picture.height()
        );
    };
    let (palette, picture) = screens.swap_remove(chosen);
    let palette = palette.map_err(|error| match picture.halved() {
        Err(undoubled) if picture.width() > 160 => {
            anyhow!("{error}\nhelp: if it is meant for a mode with more pens: {undoubled}")
        }
        _ => error.into(),
    })?;
    Ok((picture, palette))
}

fn loading_screen(path: &Path) -> Result<LoadingScreen> {
    let (picture, palette) = loading_picture(path)?;
    if let Some(warning) = picture.merged_shades() {
        eprintln!("warning: {warning}");
    }
    let mode = palette.mode();
    let colours: Vec<u8> = palette
        .colours()
        .iter()
        .map(|colour| colour.number())
        .collect();
    let lines = picture.to_bitmap(&palette)?.bytes(mode);
    Ok(LoadingScreen::new(mode.number(), &colours, &lines)?)
}
