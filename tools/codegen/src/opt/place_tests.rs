//! Puts each branch's comparison in the branch's own block, where it can live in the flags.

use super::edit::{definitions, homes};
use super::simplify::inverse;
use crate::flow::Loops;
use crate::ir::*;

pub fn run(function: &mut Function) {
    let (definitions, homes) = (definitions(function), homes(function));
    let loops = Loops::new(&function.cfg());
    for at in 0..function.blocks.len() {
        let Exit::Branch {
            condition: Operand::Value(condition),
            mut if_true,
            mut if_false,
            mut likelihood,
        } = function.blocks[at].exit
        else {
            continue;
        };
        let against_zero = (Predicate::Ne, condition.into(), Operand::Int(0, 1));
        let (mut predicate, mut a, mut b) = match definitions[condition] {
            Some(Op::Compare(predicate, a, b)) => {
                // One that was made outside the loop is cheaper to keep as a byte.
                let is_hoisted = loops.depth(homes[condition]) < loops.depth(at);
                let is_cheap =
                    function.width(a) == 1 && (a.as_int().is_some() || b.as_int().is_some());
                if is_hoisted && !is_cheap {
                    against_zero
                } else {
                    (predicate, a, b)
                }
            }
            _ => against_zero,
        };
        if matches!(predicate, Predicate::ULe | Predicate::SLe) {
            (predicate, a, b) = inverse(predicate, a, b);
            (if_true, if_false) = (if_false, if_true);
            likelihood = likelihood.map(|chance| 1.0 - chance);
        }
        let result = function.new_value(1);
        let block = &mut function.blocks[at];
        block.instructions.push(Instruction {
            results: vec![result],
            op: Op::Compare(predicate, a, b),
            place: block.exit_place,
        });
        block.exit = Exit::Branch {
            condition: result.into(),
            if_true,
            if_false,
            likelihood,
        };
    }
}
