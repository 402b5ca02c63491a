//! Starts anyone's medium as its owner would: switch on, and type `RUN"`.

use anyhow::{Context, Result};
use rustrad_harness::{Config, Cpc, Drive, Firmware, Model};
use rustrad_media::{Disc, FileName, Medium, Tape};
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(id = "roms")]
#[command(next_help_heading = "Other people's programs")]
pub struct Args {
    /// Load FILE through the CPC's ROMs, from a folder with cpc6128.rom (or cpc464.rom,
    /// cpc664.rom) and amsdos.rom. Frames then count from power-on
    #[arg(long, value_name = "FOLDER", requires = "file")]
    firmware: Option<PathBuf>,
    /// What to type at BASIC's prompt [default: RUN" and the likeliest file]
    #[arg(long, value_name = "TEXT", requires = "firmware")]
    command: Option<String>,
}

/// The ROMs, and what to type.
pub struct Basic {
    firmware: Firmware,
    model: Model,
    command: Option<String>,
}

impl Args {
    pub fn load(&self, model: Model) -> Result<Option<Basic>> {
        let Some(folder) = &self.firmware else {
            return Ok(None);
        };
        Ok(Some(Basic {
            firmware: Firmware::load(folder, model).context("cannot load the firmware")?,
            model,
            command: self.command.clone(),
        }))
    }
}

impl Basic {
    pub fn start(&self, medium: Medium, file: &[u8], config: Config) -> Result<Cpc> {
        let mut cpc = Cpc::power_on(&self.firmware, config);
        let mut tape = None;
        let likeliest = match medium {
            Medium::Cartridge => return Ok(Cpc::from_cartridge(file, config.strict(false))?),
            Medium::Snapshot => {
                let mut cpc = Cpc::from_snapshot(file, config)?;
                cpc.fit_firmware(&self.firmware);
                return Ok(cpc);
            }
            Medium::Tape => {
                tape = Some(Tape::parse(file)?);
                "run\"".to_owned()
            }
            _ => {
                let disc = as_disc(medium, file)?;
                let command = likeliest_command(&disc);
                cpc.insert_disc(Drive::A, disc);
                command
            }
        };
        let command = self.command.as_ref().unwrap_or(&likeliest);
        eprintln!("note: typing {command}");
        cpc.run_frames(Firmware::BOOT_FRAMES)?;
        if tape.is_some() && self.model != Model::Cpc464 {
            cpc.type_text("|tape\n")?;
        }
        cpc.type_text(&format!("{command}\n"))?;
        if let Some(tape) = tape {
            // "Press PLAY then any key"
            cpc.insert_tape(&tape).type_text(" ")?;
        }
        Ok(cpc)
    }
}

fn as_disc(medium: Medium, file: &[u8]) -> Result<Disc> {
    if medium == Medium::Disc {
        return Ok(Disc::parse(file)?);
    }
    let mut disc = Disc::new();
    disc.add(FileName::new("program.bin")?, file)?;
    Ok(disc)
}

/// By custom a disc starts with `DISC`, or else its BASIC loader. Failing all, it is listed.
fn likeliest_command(disc: &Disc) -> String {
    let rank = |name: &FileName| {
        let kind = ["", "BAS", "BIN"]
            .iter()
            .position(|e| *e == name.extension())?;
        Some((!matches!(name.stem().as_str(), "DISC" | "DISK"), kind))
    };
    let names = disc.files().unwrap_or_default().into_iter();
    let best = names.filter(|name| rank(name).is_some()).min_by_key(rank);
    best.map_or("cat".to_owned(), |name| {
        format!("run\"{}", name.stem().to_lowercase())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_likeliest_file_is_run() {
        let mut disc = Disc::new();
        for (name, command) in [
            ("level.dat", "cat"),
            ("code.bin", "run\"code"),
            ("more.bin", "run\"code"),
            ("loader.bas", "run\"loader"),
            ("disc.bin", "run\"disc"),
        ] {
            disc.add(FileName::new(name).unwrap(), b"x").unwrap();
            assert_eq!(likeliest_command(&disc), command);
        }
    }
}
