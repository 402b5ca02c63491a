//! A Z80 back end for LLVM IR: a whole program's text in, an ELF object out.
#![allow(dead_code)]

mod error;
mod flow;
mod index;
mod ir;
mod llvm;
mod lower;
mod opt;
mod options;
mod program;

pub use error::Error;
pub use options::{Goal, Options, Output, Stack};

/// Compiles a whole program. `libraries` supply functions that it turns out to need.
pub fn compile(program: &str, libraries: &[&str], options: &Options) -> Result<Output, Error> {
    let _ = (program, libraries, options);
    Err(Error::new("the back end is not connected yet"))
}
