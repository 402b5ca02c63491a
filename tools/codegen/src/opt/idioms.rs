//! Undoes forms that LLVM chose for other processors.

use super::edit::rewrite_values;
use crate::ir::Binary::*;
use crate::ir::Operand::Int;
use crate::ir::Predicate::*;
use crate::ir::*;

/// Before selects become branches.
pub fn early(function: &mut Function) {
    let uses = function.use_counts();
    rewrite_values(function, |e, op, _| match *op {
        Op::Binary(binary @ (Add | Sub), a, b, _) if e.width(a) > 1 => {
            let once = |a: Operand| a.as_value().is_some_and(|value| uses[value] == 1);
            let (base, condition) = match (e.op(a), e.op(b)) {
                (_, Some(&Op::Cast(Cast::ZeroExtend, condition))) if once(b) => (a, condition),
                (Some(&Op::Cast(Cast::ZeroExtend, condition)), _) if once(a) && binary == Add => {
                    (b, condition)
                }
                _ => return None,
            };
            matches!(e.op(condition), Some(Op::Compare(..))).then(|| {
                let stepped = e.by(binary, base, 1u8);
                e.select(condition, stepped, base)
            })
        }
        _ => None,
    });
}

/// Before instructions are chosen.
pub fn late(function: &mut Function) {
    rewrite_values(function, |e, op, _| match *op {
        Op::Compare(predicate @ (ULt | SLt), a, Int(bound, width))
            if width > 1 && bound % 256 == 0 =>
        {
            let high = e.by(LShr, a, 8u8);
            let high = e.resize(high, width - 1);
            Some(e.test(predicate, high, bound >> 8))
        }
        _ => None,
    });
}
