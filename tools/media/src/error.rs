//! The one error type of this crate.

use std::fmt;

/// The result of reading or writing a medium.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a medium cannot be read or made. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// An [`Error`] from a format string.
macro_rules! error {
    ($($format:tt)*) => { $crate::Error(format!($($format)*)) };
}
pub(crate) use error;
