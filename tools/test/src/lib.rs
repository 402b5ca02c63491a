//! Stands in for the standard `test` crate on the CPC, so that `cargo cpc test` can run ordinary
//! `#[test]` functions. The public names are those that rustc's expansion uses.
//!
//! A run does one test, the one whose index the host has put in `__rustrad_test`. With none, it
//! lists them: `ignored`, the place of one that should panic, the name and the expected message, with tabs
//! between and a NUL after.
//!
//! A panic is the same trap as in a game. To learn its message, the host builds the tests again with
//! `cfg(cpc_messages)`.

#![no_std]
#![cfg_attr(cpc, feature(lang_items), allow(internal_features))]

#[cfg(cpc)]
mod description;
#[cfg(cpc_messages)]
mod messages;
#[cfg(cpc)]
mod runner;

#[cfg(cpc)]
pub use {description::*, runner::*};
