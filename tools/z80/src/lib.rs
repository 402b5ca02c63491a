//! The Z80 instruction set, its costs on a CPC, an assembler and an ELF writer.
//!
//! - [`isa`] has the instructions as types, with their costs, text and machine code.
//! - [`assemble`] makes an [`Object`] for a linker, and [`assemble_at`] makes plain bytes.
//! - [`Image`] reads the linked program back, with the source line of each address.

mod asm;
mod error;
mod image;
pub mod isa;
mod object;

pub use crate::object::{Object, SectionKind, SymbolKind};
pub use asm::{Flat, assemble, assemble_at, quote};
pub use error::Error;
pub use image::{Frame, Image, ImageError, Section, Symbol};
