//! Shrapnel, built for the CPC and played in the harness.

mod controls;
mod front;
#[path = "../../src/marks.rs"]
mod marks;
mod pilot;
mod replays;
#[path = "../../src/score.rs"]
#[allow(dead_code, reason = "only its sums are tested on the host")]
mod score;
mod soak;
mod support;
