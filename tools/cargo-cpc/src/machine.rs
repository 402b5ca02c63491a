//! The flags for the emulated CPC that `run` and `debug` share.

use crate::{memory, run::load::Setup};
use rustrad_harness::{CrtcType, Model};
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(id = "machine")]
pub struct Args {
    /// Open no window, and run as fast as possible
    #[arg(long)]
    pub headless: bool,
    /// A file of key presses, with lines such as `50 +space` and `52 -space`
    #[arg(long, value_name = "SCRIPT")]
    pub input: Option<PathBuf>,
    /// In the window, start without what the game has saved, and keep nothing
    #[arg(long, conflicts_with = "disc")]
    pub no_saves: bool,
    /// The CPC to emulate [default: 6128, or a snapshot's own]
    #[arg(long, value_name = "464|664|6128")]
    model: Option<Model>,
    #[command(flatten)]
    memory: memory::Args,
    /// The type of its CRT controller [default: 0, or a snapshot's own]
    #[arg(long, value_name = "0..4")]
    crtc: Option<CrtcType>,
    /// Let pass what would fail only on some real machines, such as reading unwritten memory
    #[arg(long)]
    lenient: bool,
}

impl Args {
    pub fn setup<'a>(&self) -> Setup<'a> {
        Setup {
            model: self.model,
            crtc: self.crtc,
            memory: self.memory,
            strict: !self.lenient,
            // In the window one key is both a cursor key and the joystick, which would make ghosts.
            ghosting: self.headless,
            firmware: None,
        }
    }
}
