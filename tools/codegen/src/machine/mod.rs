//! Z80 code after the search: homes for spills, tidying, and the order of blocks.

mod code;
mod effects;
mod frame;
mod hoist;
mod jumps;
mod order;
mod peephole;
mod redundancy;
mod repeats;
mod spills;

pub use code::*;
pub use effects::{LiveRegisters, of_instruction};
pub use frame::{Saved, reserve_stack, save_for_interrupt};
pub use order::{Inline, Order, order};
pub use repeats::{Repeat, share_repeats};

/// Runs the passes on the search's code, and returns the size of the static frame.
pub fn finish(function: &mut Function, may_patch: bool) -> u16 {
    spills::remove_unread(function);
    tidy(function);
    jumps::simplify(function);
    hoist::hoist_arms(function);
    jumps::simplify(function);
    let frame = spills::give_homes(function, may_patch);
    tidy(function);
    frame
}

fn tidy(function: &mut Function) {
    redundancy::remove_reloads(function);
    peephole::tidy(function);
}
