//! A debugger for Rust on the Amstrad CPC, which also runs backwards.
//!
//! [`Debugger`] is the core. It keeps checkpoints of the emulator and the input between them, so any
//! recent moment can be had again. A [`Front`] drives it: the terminal's [`Prompt`], or the
//! [`Adapter`] for editors.

#![forbid(unsafe_code)]

mod backward;
mod bits;
mod breakpoint;
mod console;
mod dap;
mod debugger;
mod expression;
mod forward;
mod frames;
mod hardware;
mod history;
mod journal;
mod lookout;
mod motion;
mod objects;
mod pixel;
mod program;
mod prompt;
mod scene;
mod statements;
mod story;

use std::fmt::{self, Display, Formatter};

pub use breakpoint::{Breakpoint, Rules, Target};
pub use dap::Adapter;
pub use debugger::Debugger;
pub use frames::{Frame, drop_callers_of_parts};
pub use history::KEPT_FRAMES;
pub use motion::{Motion, Reason, Stride};
pub use prompt::Prompt;
pub use scene::{Item, Scene, Seen};

/// What a user works the debugger through.
pub trait Front {
    /// Obeys what has been asked, and runs the program for a frame at most. If there is nothing to
    /// do and it `may_wait`, it waits for a request. Returns whether the session goes on.
    fn tick(&mut self, debugger: &mut Debugger, may_wait: bool) -> bool;

    /// Sets the program going, on a word from elsewhere.
    fn start(&mut self, debugger: &mut Debugger, motion: Motion);

    /// Ends the session, on a word from elsewhere.
    fn close(&mut self);

    /// What has gone wrong with the session, if that should fail the command.
    fn failure(&self) -> Option<Error> {
        None
    }
}

/// Why a request cannot be met.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

/// The result of a request.
pub type Result<T> = std::result::Result<T, Error>;

fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error(message.into()))
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&rustrad_brief::message(&self.0))
    }
}

impl std::error::Error for Error {}

impl From<rustrad_inspect::Error> for Error {
    fn from(error: rustrad_inspect::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<rustrad_harness::Error> for Error {
    fn from(error: rustrad_harness::Error) -> Self {
        Self(error.to_string())
    }
}
