//! The passes on the middle IR. They expand what the Z80 cannot do, and reshape the rest for a
//! machine of few, narrow registers.

mod clean;
mod edit;
mod expand;
mod loops;
mod place_tests;
mod range;
mod simplify;
mod sink;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

use crate::Goal;
use crate::flow::{Cfg, Loops};
use crate::ir::*;

/// What a pass may need to know besides the function.
struct Context<'a> {
    id: FunctionId,
    goal: Goal,
    globals: &'a mut Vec<Global>,
}

type Pass = fn(&mut Function, &mut Context);

/// Each of these is followed by a clean-up.
const PASSES: &[(&str, Pass)] = &[
    ("small copies", |f, _| _ = expand::memory::small(f)),
    ("conditions", |f, _| expand::conditions::run(f)),
    ("switches", |f, c| expand::switches::run(f, c)),
    ("arithmetic", expand::arithmetic),
    ("copies", |f, c| expand::memory::run(f, c)),
    ("conditions", |f, _| expand::conditions::run(f)),
    ("selects", |f, _| {
        expand::selects::run(f);
        sink::run(f);
    }),
];

/// Afterwards no operation that is marked "expanded" is left, every block is reachable, and each
/// branch tests an `Eq`, `Ne`, `ULt` or `SLt` at the end of its own block.
pub fn run(module: &mut Module, goal: Goal) {
    run_and_watch(module, goal, |_, _| {});
}

/// Shows `watch` the module after each pass.
fn run_and_watch(module: &mut Module, goal: Goal, mut watch: impl FnMut(&str, &Module)) {
    module.functions.iter_mut().for_each(clean::run);
    watch("clean", module);
    for (name, pass) in PASSES {
        for (at, function) in module.functions.iter_mut().enumerate() {
            let mut context = Context {
                id: FunctionId::at(at),
                goal,
                globals: &mut module.globals,
            };
            pass(function, &mut context);
            clean::run(function);
        }
        watch(name, module);
    }
    for function in &mut module.functions {
        place_tests::run(function);
        clean::tidy(function);
        sink::run(function);
        clean::tidy(function);
    }
    watch("place", module);
}

impl Context<'_> {
    /// For each block, whether its speed matters more than its size.
    fn hot_blocks(&self, function: &Function, cfg: &Cfg, _loops: &Loops) -> Vec<bool> {
        let for_speed = self.goal == Goal::Speed && !function.cold;
        let doomed = function.doomed(cfg).into_iter();
        doomed.map(|doomed| for_speed && !doomed).collect()
    }
}
