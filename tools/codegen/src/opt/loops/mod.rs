//! Passes on loops.

pub mod induction;
