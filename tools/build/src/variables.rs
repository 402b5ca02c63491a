//! A build for a debugger, which must be the program that ships.
//!
//! The back end's code does not depend on debug information. rustc and LLVM only try for that.

use crate::{Ir, Program, Result, inlining};
use rustrad_codegen::Options;

impl Ir {
    /// Takes the same program with full debug information, and with no optimisation either.
    pub(crate) fn describe(&mut self, described: Ir, unoptimised: Result<Ir>) {
        match unoptimised.and_then(|it| inlining::inline_alike(&it, &described)) {
            Ok(reference) => self.reference = Some(reference.into()),
            // A program may count on the optimiser to drop code that cannot be linked.
            Err(cause) => self.warnings.push(format!(
                "the locals of `{}` cannot be shown, nor its statics checked: that needs a build \
                 without optimisation, which failed\n{cause}",
                self.name
            )),
        }
        self.described = Some(Box::new(described));
    }
}

/// `described` is `plain` with full debug information.
pub(crate) fn compile(plain: &Ir, described: &Ir, options: &Options) -> Result<Program> {
    let mut as_shipped = options.clone();
    (as_shipped.variables, as_shipped.reference) = (false, None);
    let shipped = plain.compile_text(&as_shipped)?;
    if let Ok(program) = described.compile_text(options)
        && program.image().loads_alike(shipped.image())
    {
        return Ok(program);
    }
    // Line tables are enough for stops and for the stack.
    as_shipped.variables = true;
    let mut program = plain.compile_text(&as_shipped)?;
    program.warnings.push(format!(
        "the variables of `{}` cannot be shown: rustc makes other code when it describes them, and \
         the debugger runs the code that ships; breakpoints and stepping still work",
        plain.name
    ));
    Ok(program)
}
