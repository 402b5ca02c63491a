//! What a build for a debugger needs besides the program that ships.

use crate::{Ir, Result, inlining};

impl Ir {
    /// Takes the same program without optimisation, against which its variables are checked.
    pub(crate) fn describe(&mut self, unoptimised: Result<Ir>) {
        self.variables = true;
        match unoptimised.and_then(|it| inlining::inline_alike(&it, self)) {
            Ok(reference) => self.reference = Some(reference.into()),
            // A program may count on the optimiser to drop code that cannot be linked.
            Err(cause) => self.warnings.push(format!(
                "the locals of `{}` cannot be shown, nor its statics checked: that needs a build \
                 without optimisation, which failed\n{cause}",
                self.name
            )),
        }
    }
}
