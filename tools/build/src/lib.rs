//! Builds a Rust crate into an Amstrad CPC program.
//!
//! The pinned rustc turns the crate and all that it uses into one LLVM IR module ([`Build::ir`]).
//! Rustrad's back end compiles that for the Z80, and `rust-lld` links it ([`Ir::compile`]).
//!
//! ```no_run
//! let program = rustrad_build::Build::new("game/Cargo.toml").build()?;
//! println!("{} bytes are free", program.size().free);
//! # Ok::<(), rustrad_build::Error>(())
//! ```

#![forbid(unsafe_code)]

mod alphabets;
mod artifacts;
mod assembly_feature;
mod banking;
mod build;
mod cache;
mod cargo;
mod demands;
mod error;
mod far;
mod fit;
mod flags;
mod foreign_asm;
mod freshness;
mod ill_typed;
mod inlining;
mod ir;
mod link;
mod messages;
mod owners;
mod packs;
mod palettes;
mod parts;
mod placement;
mod plan;
mod program;
mod project;
mod sections;
mod settings;
mod size;
mod survey;
mod toolchain;
mod variables;
mod wrappers;

pub use build::Build;
pub use demands::{Demands, Pack};
pub use error::{Error, ErrorKind, Result};
pub use ir::Ir;
pub use link::{link, link_with};
pub use parts::{Part, PartKind, Region};
pub use program::Program;
pub use settings::{About, Optimize, Settings};
pub use size::Size;
pub use survey::Survey;
pub use toolchain::cargo;
