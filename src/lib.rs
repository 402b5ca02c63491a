//! A runtime and game engine for the Amstrad CPC.

#![no_std]
#![cfg_attr(cpc, feature(allow_internal_unstable), allow(internal_features))]

#[cfg(not(cpc))]
extern crate std;

pub mod assets;
pub mod audio;
pub mod debug;
pub mod ecosystem;
pub mod engine;
pub mod gfx;
pub mod hw;
pub mod input;
mod rt;
pub mod storage;

pub use rt::{frame, interrupt};

/// The function starts with interrupts off and the firmware gone.
///
/// ```no_run
/// #![no_std]
/// #![no_main]
///
/// #[rustrad::entry]
/// fn main() -> ! {
///     rustrad::debug::write_bytes(b"hello\n");
///     rustrad::debug::exit(0)
/// }
/// ```
///
pub use rustrad_macros::entry;

/// What the macros expand to. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::engine::objects::{
        kind::slots_before,
        record::state_fits,
        table::{Storage, Table},
    };
    #[cfg(not(cpc))]
    pub use crate::rt::{
        host_asm as asm,
        start::{explain_missing_tests, run_on_host},
    };
    pub use rustrad_macros::{z80_asm, z80_global_asm};
}
