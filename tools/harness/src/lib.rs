//! An emulated Amstrad CPC for tests: exact to the NOP, with a beam-accurate picture and sound, and
//! stricter than the hardware. It needs no firmware ROM.
//!
//! [`Cpc`] is the machine. Time is in NOPs of one microsecond, counted from the program's entry.

#![forbid(unsafe_code)]

mod board;
#[cfg(feature = "build")]
mod build;
mod calls;
mod checks;
mod chips;
mod config;
mod cpc;
mod cpu;
mod debug_ports;
mod error;
mod fault;
mod files;
mod firmware;
mod input;
mod objects;
mod overlays;
mod profile;
mod screen;
mod snapshot;
mod sound;
mod symbols;
mod view;
mod warning;
mod watch;

#[cfg(feature = "build")]
pub use build::{build_bin, build_example, build_package};
pub use config::{Config, CrtcType, Model};
pub use cpc::{Cpc, Drive, Interrupts, Pass, Passes, Place, Returned, Value};
pub use cpu::Registers;
pub use error::{Error, Result};
pub use fault::{Fault, FaultKind, Location};
pub use firmware::Firmware;
pub use input::{Change, Key, Script};
pub use objects::{Object, ObjectTable};
pub use profile::Profile;
#[cfg(feature = "build")]
pub use rustrad_build::Program;
pub use rustrad_media::{Disc, Medium, Tape};
pub use rustrad_z80::{Address, Image, Space};
pub use screen::{Gif, Picture};
pub use snapshot::Snapshot;
pub use sound::Sound;
pub use warning::{Warning, WarningKind};
pub use watch::{Mark, PortWrite, PsgWrite, Stored, Write};

/// The length of a line of the picture.
pub const NOPS_PER_LINE: u64 = 64;
/// The length of a frame of 312 lines: there are 50.08 a second.
pub const NOPS_PER_FRAME: u64 = 312 * NOPS_PER_LINE;
