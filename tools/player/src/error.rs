//! What can go wrong in opening and playing.

use std::error::Error;
use std::fmt;

/// Why there is no window.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OpenError {
    /// This computer has no display that can be used, for the reason given. Running headless still works.
    NoDisplay(String),
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let OpenError::NoDisplay(reason) = self;
        write!(f, "there is no display: {reason}")
    }
}

impl Error for OpenError {}

/// Why play broke off.
#[derive(Debug)]
pub enum PlayError<E> {
    /// The machine could not run a frame.
    Machine(E),
    /// The window could not show one, for the reason given.
    Window(String),
}

impl<E: fmt::Display> fmt::Display for PlayError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PlayError::Machine(error) => error.fmt(f),
            PlayError::Window(reason) => write!(f, "cannot draw in the window: {reason}"),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> Error for PlayError<E> {}
