//! All the passes together, against the interpreter.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::clean::fingerprint;
use super::testing::{Draw, Outcome, generate, interpret};
use super::{FINISHING, IMPROVING, PLACING, PREPARING, SHARING, run};
use crate::Goal;
use crate::ir::*;

/// These look for forms that the generator seldom makes.
const SELDOM_REACHED: [&str; 6] = [
    "twins",
    "bounds",
    "checks",
    "overwrites",
    "copy loops",
    "remainders",
];

fn outcomes(module: &Module, inputs: &[[u128; 3]]) -> Result<Vec<Outcome>, String> {
    module.verify()?;
    (inputs
        .iter()
        .map(|input| interpret(module, FunctionId(0), input)))
    .collect()
}

/// Tells whether a pass has changed anything.
fn marks(module: &Module) -> Vec<impl PartialEq + use<>> {
    let mark = |it: &Function| (fingerprint(it), it.promised.clone(), it.widths.clone());
    module.functions.iter().map(mark).collect()
}

fn assert_expanded(function: &Function) {
    use Binary::*;
    assert_eq!(function.cfg().order.len(), function.blocks.len());
    for block in &function.blocks {
        assert!(!matches!(block.exit, Exit::Switch { .. }), "{function}");
        for each in &block.instructions {
            let is_left = match each.op {
                Op::Binary(Shl | LShr | AShr, a, count, _) => {
                    (count.as_int()).is_none_or(|count| count >= 8 * u128::from(function.width(a)))
                }
                Op::Binary(binary, ..) => !matches!(binary, Add | Sub | And | Or | Xor),
                Op::Unary(unary, _) => unary != Unary::SwapBytes,
                Op::Select(..) | Op::Copy { .. } | Op::Fill { .. } => true,
                _ => false,
            };
            assert!(!is_left, "`{}` is left in\n{function}", each.op);
        }
    }
}

/// `OPT_SEEDS=100000` makes a longer run.
#[test]
fn every_pass_keeps_the_meaning_of_random_programs() {
    let count = std::env::var("OPT_SEEDS").map_or(300, |count| count.parse().unwrap());
    let mut reached = BTreeSet::new();
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let mut module = generate(&mut random);
        let inputs = [(); 4].map(|()| [1, 2, 4].map(|width| random.number(width)));
        let expected =
            outcomes(&module, &inputs).unwrap_or_else(|why| panic!("seed {seed}: {why}"));
        let mut before = module.clone();
        let goal = if seed % 4 == 0 {
            Goal::Size
        } else {
            Goal::Speed
        };
        run(&mut module, goal, &mut |pass, after| {
            if marks(&before) == marks(after) {
                return;
            }
            reached.insert(pass.to_owned());
            let found = outcomes(after, &inputs);
            assert!(
                found.as_ref() == Ok(&expected),
                "{before}\nbecame\n{after}\nseed {seed}, pass `{pass}`, inputs {inputs:?}: {}",
                found.err().unwrap_or("another outcome".into())
            );
            before = after.clone();
        });
        module.functions.iter().for_each(assert_expanded);
    }
    let passes = [PREPARING, IMPROVING, FINISHING, PLACING].concat();
    let names = (passes.iter().map(|pass| pass.0)).chain(SHARING.iter().map(|pass| pass.0));
    let idle = names.filter(|&name| !reached.contains(name) && !SELDOM_REACHED.contains(&name));
    assert_eq!(Vec::from_iter(idle), [""; 0], "no program reaches these");
}
