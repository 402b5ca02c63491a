//! The instruction set, the assembler and the reader of linked programs, from outside.

mod errors;
mod isa;
mod jumps;
mod linking;
mod other_assemblers;
mod support;
mod syntax;
