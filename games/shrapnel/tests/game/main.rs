//! Shrapnel, built for the CPC and played in the harness.

mod art;
mod controls;
mod front;
#[path = "../../src/marks.rs"]
mod marks;
mod overlaps;
mod pilot;
mod replays;
mod scores;
mod soak;
mod support;
mod timing;
