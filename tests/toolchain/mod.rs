//! `cargo cpc` as a user runs it. This is a test of `tools/cargo-cpc`, which gives it the binary.

mod building;
mod faults;
mod foreign;
mod game;
mod refusals;
mod running;
mod support;
#[cfg(unix)]
mod toolchain;
#[cfg(target_os = "linux")]
mod window;
