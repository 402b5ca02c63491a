//! Builds and runs Rust programs for the Amstrad CPC.
