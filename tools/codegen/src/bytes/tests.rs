//! The cases of each pass: middle IR in, and the byte IR after the pass out.

use super::{Function, PASSES, Surroundings, split};
use crate::cases;
use crate::convention::Convention;
use crate::ir::FunctionId;
use crate::program::CallGraph;

/// The first function of a program, in bytes. `free` lets the search place its parameters.
pub fn first_function(text: &str, free: bool) -> Function {
    let module = cases::program(text);
    let conventions: Vec<_> = module
        .functions
        .iter()
        .map(Convention::standard_for)
        .map(Some)
        .collect();
    let around = Surroundings {
        module: &module,
        graph: &CallGraph::new(&module).unwrap(),
        conventions: &conventions,
    };
    split(
        around,
        FunctionId(0),
        conventions[0].as_ref().unwrap(),
        free,
    )
    .function
}

#[test]
fn splitting_makes_the_text_of_its_cases() {
    cases::check("bytes", "split", |input| {
        first_function(input, false).to_string()
    });
}

#[test]
fn each_pass_makes_the_text_of_its_cases() {
    for &(name, pass) in PASSES {
        cases::check("bytes", name, |input| {
            let mut function = first_function(input, false);
            let earlier = PASSES.iter().take_while(|earlier| earlier.0 != name);
            earlier.for_each(|(_, pass)| pass(&mut function));
            let before = function.to_string();
            pass(&mut function);
            assert_ne!(function.to_string(), before, "`{name}` did nothing");
            function.to_string()
        });
    }
}
