//! A Z80 back end for LLVM IR: a whole program's text in, an ELF object out.
//!
//! [`compile`] lists the stages in order; `docs/architecture.md` follows a function through them.

mod arranged;
pub mod banks;
mod bytes;
mod callers;
#[cfg(test)]
mod cases;
mod check;
mod compile;
mod convention;
mod debug;
mod emit;
mod error;
mod flow;
mod index;
mod inlining;
mod ir;
mod llvm;
mod lower;
mod machine;
mod opt;
mod options;
mod parallel;
mod program;
mod proven;
mod registers;
mod routines;
mod select;
mod sort;
mod stages;
#[cfg(test)]
mod walkthrough;

use arranged::Arranged;
pub use error::Error;
pub use inlining::{InlinedCall, choose_inlining};
pub use llvm::CallPlace;
pub use lower::{Calls, calls_in};
pub use options::{Goal, Options, Output, Stack};

/// Compiles a whole program. `libraries` supply functions that it turns out to need.
pub fn compile(program: &str, libraries: &[&str], options: &Options) -> Result<Output, Error> {
    let module = lower::lower_for(program, libraries, options, false)?;
    compile_module(module, options)
}

fn compile_module(module: ir::Module, options: &Options) -> Result<Output, Error> {
    let mut stages = stages::Stages::new(options);
    let arranged = Arranged::new(module, options, &mut stages, &mut |_| {})?;
    let module = &arranged.module;
    let code = proven::compile(module, &arranged.graph, options, &mut stages)?;
    let (listings, proven) = (&code.listings, Some(&code.listings));
    let mut output = arranged.output(module, &code.program, listings, proven, options.listing)?;
    output.stages = stages.text;
    output.warnings.splice(0..0, code.warnings);
    Ok(output)
}
