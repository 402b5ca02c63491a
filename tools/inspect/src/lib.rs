//! Reads the frames, variables and statements of a running program from its DWARF.
//!
//! [`DebugInfo`] is what the ELF file says. With a [`Machine`] that stands still it gives a [`View`],
//! which has the stack and every [`Value`]. What is not known for certain is shown as gone.
//!
//! The program must have been built with `variables`, or there are only frames and no stops.
#![forbid(unsafe_code)]

mod assembly;
mod children;
mod display;
mod evaluate;
mod flags;
mod location;
mod machine;
mod names;
mod nearby;
mod pointers;
mod read;
mod unwind;
mod value;
mod view;

use std::fmt::{self, Display, Formatter};

use rustrad_z80::debug::Type;
pub use rustrad_z80::debug::TypeId;
use rustrad_z80::{Address, Image, SymbolKind};

pub use machine::{Machine, Registers};
pub use unwind::Frame;
pub use value::Value;
pub use view::{Variable, View};

/// What a linked program says of its source.
pub struct DebugInfo {
    image: Image,
    packed: machine::Packed,
    /// Where the stack starts.
    stack_top: Option<u16>,
    types: Vec<Type>,
    statics: Vec<read::Static>,
    locals: Vec<read::Local>,
    nearby: nearby::Nearby,
    /// By address, and then outermost first.
    stops: Vec<Stop>,
    /// By address.
    unwinding: Vec<read::Row>,
}

/// Where a statement starts. There are none in `core` and `alloc`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stop {
    /// Its first instruction.
    pub address: Address,
    /// Its function and line.
    pub source: rustrad_z80::Frame,
    /// How many inlined calls deep that function is.
    pub depth: usize,
    /// It is the first of its function, or of that inlined call.
    pub is_entry: bool,
}

/// Why a file or an expression could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl DebugInfo {
    /// Reads the ELF file of a build.
    ///
    /// # Errors
    /// If it is damaged, or is no linked Z80 program.
    pub fn parse(elf: &[u8]) -> Result<Self, Error> {
        let image = Image::parse(elf).map_err(|cause| Error(cause.to_string()))?;
        read::read(elf, image).map_err(|cause| {
            Error(format!(
                "the program's debug information is damaged: {cause}; build it again"
            ))
        })
    }

    /// Its bytes, symbols and line tables.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Looks at a machine that is running this program.
    pub fn view<'a>(&'a self, machine: &'a dyn Machine) -> View<'a> {
        View::new(self, machine)
    }

    /// Every stop, by address.
    pub fn stops(&self) -> &[Stop] {
        &self.stops
    }

    /// The statements that start at an address, outermost first.
    pub fn stops_at(&self, address: impl Into<Address>) -> &[Stop] {
        let address = address.into();
        let later = &self.stops[self.stops.partition_point(|it| it.address < address)..];
        &later[..later.partition_point(|it| it.address == address)]
    }

    /// The stops of a line in all its copies, or else of the next line that has any. `file` is a
    /// path, or the last parts of one.
    pub fn stops_of_line(&self, file: &str, line: u32) -> Vec<&Stop> {
        let is_later = |it: &&Stop| it.source.line >= line && names::is_file(&it.source.file, file);
        let mut stops = Vec::from_iter(self.stops.iter().filter(is_later));
        let nearest = stops.iter().map(|it| it.source.line).min();
        stops.retain(|it| Some(it.source.line) == nearest);
        stops
    }

    /// Where to stop in each function with this path or ending, and in each inlined call of one.
    /// Generic arguments and traits may be left out.
    pub fn entries_of(&self, function: &str) -> Vec<Address> {
        let is_entry = |it: &&Stop| it.is_entry && names::is_path(&it.source.function, function);
        let stops = Vec::from_iter(self.stops.iter().filter(is_entry));
        let symbols = self.image.symbols().iter().filter(|symbol| {
            let is_inside =
                |it: &&Stop| it.depth == 0 && self.image.function_at(it.address) == Some(*symbol);
            symbol.kind == SymbolKind::Function
                && names::is_path(&symbol.name, function)
                && !stops.iter().any(is_inside)
        });
        let others = Vec::from_iter(symbols.map(|it| it.start()));
        let mut addresses = Vec::from_iter(stops.iter().map(|it| it.address).chain(others));
        addresses.sort_unstable();
        addresses.dedup();
        addresses
    }

    /// The path of each static, those that are gone too.
    pub fn statics(&self) -> impl Iterator<Item = &str> {
        let names = self.statics.iter().map(|it| it.name.as_str());
        names.filter(|it| !it.ends_with("{vtable}"))
    }

    /// The type with this path, or else the first whose path has this ending.
    pub fn find_type(&self, name: &str) -> Option<TypeId> {
        let names = self.types.iter().map(|it| it.name.as_str());
        names::find(names, name).map(TypeId)
    }
}
