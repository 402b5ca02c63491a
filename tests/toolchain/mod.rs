//! `cargo cpc` as a user runs it. This is a test of `tools/cargo-cpc`, which gives it the binary.

mod banks;
mod benchmarks;
mod building;
mod caching;
mod carrying;
mod debugging;
mod dialects;
mod examples;
mod faults;
mod foreign;
mod game;
mod inlining;
mod limits;
mod measuring;
mod outputs;
mod refusals;
mod running;
mod saving;
mod starting;
mod support;
mod testing;
#[cfg(unix)]
mod toolchain;
#[cfg(target_os = "linux")]
mod window;
