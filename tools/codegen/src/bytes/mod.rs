//! The byte IR, and the passes that lead from the middle IR to the search.

mod code;
mod fuse;
mod liveness;
mod prune;
mod recursion;
mod schedule;
mod slots;
mod split;
mod text;
mod values;

pub use code::*;
pub use liveness::Liveness;
pub use prune::prune;
pub use slots::{Slot, Slots};
pub use split::{Split, Surroundings, split};
pub use values::*;

/// Runs the passes on a function that has just been split.
pub fn prepare(function: &mut Function) {
    prune(function);
    fuse::reuse_carries(function);
    prune(function);
    schedule::schedule(function);
    fuse::fold_loads(function);
    recursion::save_across_recursion(function);
}
