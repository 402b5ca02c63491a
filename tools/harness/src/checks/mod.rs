//! The checks that watch a program run, one a file. Each reads the record of the last instruction.

mod hang;
mod stack;

pub(crate) use self::hang::HangDetector;
pub(crate) use self::stack::StackGuard;
