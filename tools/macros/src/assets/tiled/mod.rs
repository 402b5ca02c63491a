//! The macros for Tiled's files, which expand to items.

mod kinds;
mod level;
mod names;
mod property;

pub use kinds::kinds;
pub use level::level;
