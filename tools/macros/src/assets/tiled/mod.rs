//! The macros for Tiled's files, which expand to items.

mod course;
mod kinds;
mod level;
mod names;
mod property;

pub use course::course;
pub use kinds::kinds;
pub use level::level;
