//! The Z80 instruction set, its costs on a CPC, an assembler and an ELF writer.

pub mod isa;
