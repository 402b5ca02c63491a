//! Runs the standard library's own tests on the Z80, from the toolchain's `rust-src`.
//!
//! The host's rustc lists the tests, and each must pass or be named in `exclusions.txt`.
//! `docs/internals/standard-library.md` is the manual.

#![forbid(unsafe_code)]

mod cache;
mod exclusions;
mod group;
mod module;
mod package;
mod report;
mod run;
mod suite;
mod verdict;

pub use report::Report;
pub use run::{Choice, Runner};
