//! `--format html`: a page that plays the program.

mod emulator;
mod poster;
mod save_name;

use crate::media;
use anyhow::Result;
use rustrad_build::Program;
use rustrad_harness::{Config, Cpc, Drive};
use rustrad_media::{Medium, Release};
use rustrad_web::{Game, Page};
use std::path::Path;

/// `folder` is that of the program's manifest.
pub fn write(release: &Release, program: &Program, folder: &Path) -> Result<Vec<u8>> {
    let disc = media::disc_unless_too_small(release, program)?;
    let (medium, extension, file) = match &disc {
        Some(disc) => (Medium::Disc, "dsk", disc.to_bytes()),
        None => (Medium::Cartridge, "cpr", release.cartridge()?),
    };
    let poster = match &program.settings().loading_screen {
        Some(path) => poster::of_loading_screen(path)?,
        None => {
            let config = Config::default().strict(false);
            let mut cpc = Cpc::from_release(program.image(), release, medium, config)?;
            if let Some(disc) = disc {
                cpc.insert_disc(Drive::A, disc);
            }
            poster::of_program(cpc)
        }
    };
    let about = &program.settings().about;
    let [keys, joystick] = rustrad_player::web_bindings();
    let page = Page {
        title: &about.title,
        description: &about.description,
        how_to_play: &about.how_to_play,
        save_name: &save_name::of(program)?,
        game: &Game {
            elf: program.elf().to_vec(),
            additions: release.additions(medium)?.to_vec(),
            poster,
        },
        medium: &file,
        file_name: &format!("{}.{extension}", program.name()),
        emulator: &emulator::build(folder)?,
        keys: &keys,
        joystick: &joystick,
    };
    Ok(page.to_html().into_bytes())
}
