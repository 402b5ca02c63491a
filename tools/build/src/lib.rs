//! Builds a Rust crate into an Amstrad CPC program.

mod build;
mod cargo;
mod error;
mod flags;
mod ir;
mod project;
mod settings;
mod toolchain;

pub use build::Build;
pub use error::{Error, ErrorKind, Result};
pub use ir::Ir;
pub use settings::{Optimize, Settings};
