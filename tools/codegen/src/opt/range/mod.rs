//! What can be known of each value: its bounds, signed and unsigned, and some of its bits.
//!
//! An operation whose [`Facts`](crate::ir::Facts) fail has no result that matters, so it may be
//! taken to lie anywhere.

mod conditions;
mod known;
mod solve;
mod transfer;

pub use known::Known;
pub use solve::Ranges;
