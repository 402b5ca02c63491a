//! What can go wrong.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::Fault;

/// The result of anything in the harness, and a handy one for a test to return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault of the program, or a request that the harness cannot meet.
#[non_exhaustive]
pub enum Error {
    /// The program panicked, hung or did something that fails on hardware.
    Fault(Box<Fault>),
    /// The program did not build or assemble.
    Build(Box<dyn std::error::Error + Send + Sync>),
    /// The program exited before what the run was waiting for.
    Exited {
        /// Its exit code.
        code: u8,
        /// What the run was waiting for.
        awaited: String,
    },
    /// A file could not be read or written.
    File {
        /// The file.
        path: PathBuf,
        /// Why not.
        source: std::io::Error,
    },
    /// A bad script, picture, snapshot, name or argument. The text says what and where.
    Invalid(String),
}

impl Error {
    /// The program's fault, if that is what this is.
    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Fault(fault) => Some(fault),
            _ => None,
        }
    }

    pub(crate) fn file(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::File {
            path: path.to_owned(),
            source,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault(fault) => fault.fmt(f),
            Self::Build(error) => error.fmt(f),
            Self::Exited { code, awaited } => {
                write!(f, "the program exited with code {code} before {awaited}")
            }
            Self::File { path, source } => write!(f, "{}: {source}", path.display()),
            Self::Invalid(message) => f.write_str(&rustrad_brief::message(message)),
        }
    }
}

/// The same as `Display`, since this is what a failed test prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<rustrad_z80::Error> for Error {
    fn from(error: rustrad_z80::Error) -> Self {
        Self::Build(Box::new(error))
    }
}
