//! A runtime and game engine for the Amstrad CPC.
//!
//! `cargo cpc new DIR` makes a game to start from, and `cargo cpc run` plays it. The manual is the
//! folder `docs` of this crate: start with `tutorial.md`, and see `cpc.md` for the machine and for the
//! words used here. This is a whole program:
//!
//! ```no_run
//! #![no_std]
//! #![no_main]
//!
//! use rustrad::gfx::{Font, Mode1, Screen};
//!
//! #[rustrad::entry]
//! fn main() -> ! {
//!     let mut screen = Screen::<Mode1>::single();
//!     screen.canvas().text(&Font::WIDE, 112, 96, 1, 0, "Hello, world");
//!     loop {
//!         rustrad::frame::wait();
//!     }
//! }
//! ```
//!
//! | For | See |
//! |---|---|
//! | Objects, collisions and the flow of a game | [`engine`] |
//! | Drawing, keys and sound | [`gfx`], [`input`], [`audio`] |
//! | Pictures, maps and songs from files | [`assets`] |
//! | Levels that are loaded as they are needed | [`pack`] |
//! | Keeping time | [`frame`], [`interrupt`] |
//! | The disc drive, and the 6128's extra memory | [`storage`] |
//! | The chips, and Z80 code | [`hw`], [`z80_asm!`] |
//! | Printing and timing in the emulator | [`debug`] |
//! | The traits of other embedded crates | [`ecosystem`] |
//!
//! Time is given in *NOPs*, which are microseconds. The monitor draws a *frame* every 19,968 NOPs, and
//! a *pass* is one round of a game's loop. *The harness* is Rustrad's emulator, and *the host* is the
//! computer that you build on. A program links only what it uses.

#![no_std]
#![cfg_attr(
    cpc,
    feature(allow_internal_unstable, core_intrinsics, min_specialization),
    allow(internal_features)
)]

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
pub mod pack;
mod packed;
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
        lending::Loan,
        record::state_fits,
        table::{Clearings, Storage, Table},
    };
    pub use crate::pack::{
        root::{Description, Root},
        shape::{Field, Leaf, PlainLeaf, Shape},
    };
    pub use crate::rt::far::Tag;
    #[cfg(not(cpc))]
    pub use crate::rt::{
        host_asm as asm,
        start::{explain_missing_tests, run_on_host},
    };
    pub use rustrad_macros::{place_of, z80_asm, z80_global_asm};
}
