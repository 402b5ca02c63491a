//! The instruction set, the assembler and the reader of linked programs, from outside.

mod isa;
