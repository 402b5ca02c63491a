//! The one error type of this crate.

use std::{fmt, io, path::Path};

/// The result of a build step.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Which step of a build failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The supported rustc, or a part of it, is not installed.
    Toolchain,
    /// The manifest is missing or wrong, or does not have the program that was asked for.
    Project,
    /// Cargo or rustc refused the source.
    Rust,
    /// The back end or the assembler refused the program.
    Codegen,
    /// The linker refused the program.
    Link,
    /// The program and its stack do not fit in memory.
    TooBig,
    /// A file could not be read or written.
    Io,
}

/// A failed build. The message is meant for the user: it gives the cause and the cure.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = match kind {
            // These are rustc's own, and each is needed.
            ErrorKind::Rust => message.into(),
            _ => rustrad_brief::message(message.into()),
        };
        Self { kind, message }
    }

    /// For `map_err`: `action` is a verb, such as "read".
    pub(crate) fn io(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        let attempt = format!("cannot {action} {}", path.display());
        move |cause| Self::new(ErrorKind::Io, format!("{attempt}: {cause}"))
    }

    /// Which step failed.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

// A test that returns this error prints it with `Debug`, and rustc's messages must stay readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
