//! High scores.

mod name;
mod table;

pub use name::NameEntry;
pub use table::{Score, ScoreTable};
