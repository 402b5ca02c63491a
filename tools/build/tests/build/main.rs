//! The two halves of a build, each on its own.

mod linking;
mod to_ir;
