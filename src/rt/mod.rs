//! The lowest layer: start-up, panics and inline assembly.

mod asm;
#[cfg(not(cpc))]
#[doc(hidden)]
pub mod host_asm;
mod panic;
pub(crate) mod start;
