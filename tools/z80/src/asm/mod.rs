//! The assembler: [`syntax`] cuts the source into statements, [`read`] obeys them once each,
//! [`relax`] picks the length of jumps, and [`finish`] gives out addresses and fills in numbers.

mod evaluate;
mod finish;
mod read;
mod relax;
mod sections;
mod symbols;
mod syntax;
mod value;

use crate::error::Error;
use crate::object::{Binding, Object, SectionKind};
use std::collections::BTreeMap;
use syntax::source::Source;

pub use syntax::cursor::quote;

/// Assembles `source` for a linker to place. Names that it does not define are left to the linker.
///
/// # Errors
/// The first fault found in the source.
pub fn assemble(source: &str) -> Result<Object, Error> {
    build(source, None)
}

/// A program at a fixed address, from [`assemble_at`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flat {
    /// The address of the first byte.
    pub origin: u16,
    /// The sections in order of first use. Uninitialised ones follow these and have no bytes here.
    pub bytes: Vec<u8>,
    /// The labels and equates that are not private.
    pub symbols: BTreeMap<String, u16>,
}

/// Assembles `source` to run at `origin`, with no linker.
///
/// ```
/// let flat = rustrad_z80::assemble_at("start: ld a,hi(start)\n jmp start", 0x4000)?;
/// assert_eq!(flat.bytes, [0x3E, 0x40, 0x18, 0xFC]);
/// assert_eq!(flat.symbols["start"], 0x4000);
/// # Ok::<(), rustrad_z80::Error>(())
/// ```
///
/// # Errors
/// The first fault found in the source; here a name with no definition is one.
pub fn assemble_at(source: &str, origin: u16) -> Result<Flat, Error> {
    let object = build(source, Some(origin))?;
    let loaded = object
        .sections
        .into_iter()
        .filter(|section| section.kind != SectionKind::Bss);
    let public = object
        .symbols
        .into_iter()
        .filter(|symbol| symbol.binding != Binding::Private);
    Ok(Flat {
        origin,
        bytes: loaded.flat_map(|section| section.bytes).collect(),
        symbols: public.map(|symbol| (symbol.name, symbol.value)).collect(),
    })
}

fn build(text: &str, origin: Option<u16>) -> Result<Object, Error> {
    let source = Source::split(text)?;
    let mut program = read::read(&source)?;
    relax::choose_jumps(&mut program);
    finish::finish(&source, &program, origin)
}
