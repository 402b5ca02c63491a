//! Builds a Rust crate into an Amstrad CPC program.
