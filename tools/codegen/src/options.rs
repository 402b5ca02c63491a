//! What a compilation is given and what it gives back.

use std::ops::Range;
use std::sync::Arc;

/// What matters most where speed and size pull apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// Loops are compiled for speed, and code that seldom runs for size.
    #[default]
    Speed,
    /// Everything is compiled for size.
    Size,
}

/// How to compile.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Speed or size.
    pub goal: Goal,
    /// Put hot objects in pages where that is faster. Without it, the only alignment is what the
    /// program demands.
    pub pages: bool,
    /// With banks, the sizes of objects that fit in the resident memory only if they need not start a page.
    pub unpaged_sizes: Range<u32>,
    /// How many machine states the search keeps at each step. 1 gives plain code, quickly.
    pub search_budget: u32,
    /// Put the Rust source lines and each instruction's NOPs in the assembly.
    pub listing: bool,
    /// Check the rules of the middle IR after each pass. On by default.
    pub verify: bool,
    /// Fill [`Output::stages`].
    pub stages: bool,
    /// Describe variables, statements and the stack in the DWARF. The code stays the same.
    pub variables: bool,
    /// The program's IR as rustc wrote it, with only the same calls inlined and its locals in values.
    /// A variable is described only where this bears out what LLVM says of it.
    pub reference: Option<Arc<str>>,
    /// For tests of a program that may use banks: have its calls cross at random, from this seed.
    pub scatter: Option<u64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            goal: Goal::Speed,
            pages: true,
            unpaged_sizes: 0..0,
            search_budget: 24,
            listing: false,
            verify: true,
            stages: false,
            variables: false,
            reference: None,
            scatter: None,
        }
    }
}

/// A compiled program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// A relocatable ELF file.
    pub object: Vec<u8>,
    /// The text that `object` was assembled from. A listing leaves out the line tables.
    pub assembly: String,
    /// Each function after each pass that changed it, if [`Options::stages`] asked for that.
    pub stages: String,
    /// What the user should know.
    pub warnings: Vec<String>,
    /// Each name that is left to the linker, with the message for its first use if nothing defines it.
    pub undefined: Vec<(String, String)>,
    /// The symbol of each constant that has no name in Rust, and its name in the LLVM IR.
    pub unnamed: Vec<(String, String)>,
    /// The stack that the program needs.
    pub stack: Stack,
}

/// The deepest that the stack gets, interrupts included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stack {
    /// The depth in bytes, with one round of each recursion.
    pub bytes: u16,
    /// False if recursion can go deeper, in which case it checks the stack as it goes.
    pub bounded: bool,
}
