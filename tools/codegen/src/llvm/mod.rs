//! Reads the LLVM IR text that rustc writes.
//!
//! [`Source::index`] only finds where each item is. An item is parsed when it is asked for, so the
//! time goes into what the program uses.

mod attributes;
mod cursor;
mod debug;
mod function;
mod instruction;
mod metadata;
mod rust_types;
mod source;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod vocabulary;

pub use attributes::Attributes;
pub use cursor::unescape;
pub use debug::{Record, fragment};
pub use function::{Body, Signature};
pub use instruction::{Call, Flags, Instruction, Kind, Ordering, Target};
pub use metadata::{CallPlace, Location};
pub use rust_types::RustTypes;
pub use source::{Item, Source, Variable};
pub use types::Type;
pub use value::{Typed, Value};

/// What could not be read. The caller knows the item, and adds it.
pub type Result<T> = std::result::Result<T, String>;
