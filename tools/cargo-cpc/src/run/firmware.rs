//! Starts anyone's medium as its owner would: switch on, and type `RUN"`.

use super::catalogue;
use crate::files;
use anyhow::{Context, Result};
use rustrad_harness::{Config, Cpc, Drive, Firmware, Model};
use rustrad_media::{Disc, FileName, Medium, Tape};
use std::{fs, path::PathBuf};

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

/// What is left to do at BASIC's prompt.
pub struct Typing {
    model: Model,
    command: String,
    tape: Option<Tape>,
}

impl Args {
    pub fn if_given(&self) -> Option<&Self> {
        self.firmware.is_some().then_some(self)
    }

    pub fn load(&self, model: Model) -> Result<Firmware> {
        let folder = self.firmware.clone().unwrap_or_default();
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let is_rom = |path: &PathBuf| path.extension().is_some_and(|it| it == "rom");
        files::note_inputs(entries.map(|it| it.path()).filter(is_rom));
        Firmware::load(folder, model).context("cannot load the firmware")
    }

    /// `title` is the name of the file.
    pub fn switch_on(
        &self,
        model: Model,
        config: Config,
        medium: Medium,
        file: &[u8],
        title: &str,
    ) -> Result<(Cpc, Option<Typing>)> {
        if medium == Medium::Cartridge {
            return Ok((Cpc::from_cartridge(file, config.strict(false))?, None));
        }
        let mut cpc = Cpc::power_on(&self.load(model)?, config);
        let mut tape = None;
        match medium {
            Medium::Tape => tape = Some(Tape::parse(file)?),
            Medium::Disc => _ = cpc.insert_disc(Drive::A, Disc::parse(file)?),
            _ => {
                let mut disc = Disc::new();
                disc.add(FileName::new("program.bin")?, file)?;
                cpc.insert_disc(Drive::A, disc);
            }
        }
        let command = match (&self.command, cpc.disc(Drive::A)) {
            (Some(command), _) => command.clone(),
            (None, None) => "run\"".to_owned(),
            (None, Some(disc)) => {
                let choice = catalogue::choose(disc, title);
                if let Some(doubt) = choice.doubt {
                    eprintln!("warning: {doubt}");
                }
                choice.command
            }
        };
        let typing = Typing {
            model,
            command,
            tape,
        };
        Ok((cpc, Some(typing)))
    }
}

impl Typing {
    pub fn start(&self, cpc: &mut Cpc) -> Result<()> {
        eprintln!("note: typing {}", self.command);
        cpc.run_frames(Firmware::BOOT_FRAMES)?;
        let has_a_drive = self.model != Model::Cpc464 || cpc.disc(Drive::A).is_some();
        if self.tape.is_some() && has_a_drive {
            cpc.type_text("|tape\n")?;
        }
        cpc.type_text(&format!("{}\n", self.command))
            .context("cannot type the command")?;
        if let Some(tape) = &self.tape {
            // "Press PLAY then any key"
            cpc.insert_tape(tape).type_text(" ")?;
        }
        Ok(())
    }
}
