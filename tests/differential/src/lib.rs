//! Differential testing: random Rust programs must do on the Z80 what they do on the host.
//!
//! [`generate`] makes a program, a [`Workshop`] builds many into a [`Batch`], and [`shrink`] cuts
//! down one that fails. `docs/internals/differential.md` is the manual.

#![forbid(unsafe_code)]

mod batch;
mod generate;
mod marked;
pub mod planted;
mod random;
mod shrink;
mod variables;
mod workshop;

pub use batch::{Batch, Outcome, compile};
pub use generate::{NEIGHBOURS, generate, generate_long};
pub use marked::Marked;
pub use shrink::shrink;
pub use variables::{Findings, Watched};
pub use workshop::Workshop;

use rustrad_codegen::{Goal, Options};
use std::{fmt, fs, io, path::Path, path::PathBuf};

/// `cargo test` tries the seeds below this. Those from [`NEIGHBOURS`] on have floats.
pub const QUICK_SEEDS: u64 = 44;

/// The files of the programs that once failed, in order.
pub fn kept_failures() -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("failures"))?;
    let mut paths = entries
        .map(|it| Ok(it?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// A way to run the back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Setting {
    /// The default options
    Speed,
    /// A search budget of one
    Plain,
    /// Compiled for size
    Size,
    /// Scattered over the banks at random, and run with an interrupt after every instruction
    Banks,
}

impl Setting {
    /// Every setting.
    pub const ALL: [Self; 4] = [Self::Speed, Self::Plain, Self::Size, Self::Banks];

    fn options(self) -> Options {
        let mut options = Options::default();
        options.verify = true;
        match self {
            Self::Speed | Self::Banks => {}
            Self::Plain => options.search_budget = 1,
            Self::Size => options.goal = Goal::Size,
        }
        options
    }
}

/// How a program failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The back end or the linker gave an error, or panicked.
    Refused(String),
    /// It does not fit in memory.
    TooBig,
    /// The harness found a fault other than a panic.
    Fault(String),
    /// It ran, and did something else.
    Differs {
        /// What is right.
        host: Outcome,
        /// What it did.
        z80: Outcome,
    },
}

impl Failure {
    /// Whether the two may have one cause. Wrong code shows in many ways; a refusal has its words.
    pub fn resembles(&self, other: &Self) -> bool {
        let words = |text: &str| {
            text.chars()
                .filter(|c| c.is_alphabetic())
                .take(32)
                .collect::<String>()
        };
        match (self, other) {
            (Self::Refused(a), Self::Refused(b)) => words(a) == words(b),
            (Self::Fault(_) | Self::Differs { .. }, Self::Fault(_) | Self::Differs { .. }) => true,
            _ => self == other,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(message) | Self::Fault(message) => f.write_str(message),
            Self::TooBig => f.write_str("it does not fit in memory"),
            Self::Differs { host, z80 } => {
                let same = host
                    .output
                    .bytes()
                    .zip(z80.output.bytes())
                    .take_while(|(a, b)| a == b);
                let byte = same.count() / 2;
                let [host, z80] =
                    [host, z80].map(|outcome| outcome.to_string().split_off(byte * 2));
                write!(
                    f,
                    "from byte {byte} on, the host gives [{host:.32}] and the Z80 [{z80:.32}]"
                )
            }
        }
    }
}
