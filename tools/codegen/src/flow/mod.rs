//! Control flow on plain graphs: dominators, loops and how often each block runs.

mod cfg;
mod frequency;
mod loops;

pub use cfg::*;
pub use frequency::*;
pub use loops::*;
