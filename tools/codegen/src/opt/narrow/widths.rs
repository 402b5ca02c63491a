//! Does each operation, comparison and phi in the fewest bytes that hold its values.

use super::narrow_phis;
use crate::ir::Binary::*;
use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::{Editor, rewrite_values};
use crate::opt::range::{Known, Ranges};

pub fn run(function: &mut Function, context: &mut Context) {
    let ranges = Ranges::new(function, context.globals);
    let is_extended = |a| matches!(ranges.op(a), Some(Op::Cast(Cast::SignExtend, _)));
    let mut choices = vec![None; function.widths.len()];
    for (at, block) in function.blocks.iter().enumerate() {
        let is_header =
            ranges.loops.innermost[at].is_some_and(|id| ranges.loops.loops[id].header == at);
        for phi in &block.phis {
            let known = ranges.of(phi.result.into());
            let (unsigned, signed) = (known.unsigned_width(), known.signed_width());
            // Extending the sign takes time, so it must save some too.
            let pays = is_header || phi.incoming.iter().any(|entry| is_extended(entry.1));
            choices[phi.result] = (unsigned < known.width)
                .then_some((unsigned, Cast::ZeroExtend))
                .or((signed < known.width && pays).then_some((signed, Cast::SignExtend)));
        }
    }
    rewrite_values(function, |editor, op, result| {
        let of = |operand| ranges.at(operand, editor.block);
        match *op {
            Op::Binary(binary, a, b, facts) if !facts.in_bounds => {
                let is_extended = |a: Operand| {
                    let is_narrowed = a
                        .as_value()
                        .is_some_and(|v| matches!(choices[v], Some((_, Cast::SignExtend))));
                    a.as_int().is_some()
                        || is_narrowed
                        || matches!(editor.op(a), Some(Op::Cast(Cast::SignExtend, _)))
                };
                let known = [of(a), of(b), ranges.of(result.into())];
                let signs_are_free = is_extended(a) && is_extended(b);
                arithmetic(editor, binary, [a, b], known, signs_are_free)
            }
            Op::Compare(predicate, a, b) => {
                let (predicate, width) = comparison(predicate, of(a), of(b))?;
                let (a, b) = (editor.resize(a, width), editor.resize(b, width));
                Some(editor.compare(predicate, a, b))
            }
            _ => None,
        }
    });
    narrow_phis(function, |phi| choices[phi.result]);
}

fn arithmetic(
    e: &mut Editor,
    binary: Binary,
    operands: [Operand; 2],
    [a, b, result]: [Known; 3],
    signs_are_free: bool,
) -> Option<Operand> {
    let for_count = (b.high / 8).min(16) as u8 + 1;
    let (unsigned, signed) = match binary {
        Add | Sub | Mul | And | Or | Xor => (result.unsigned_width(), result.signed_width()),
        Shl => (
            result.unsigned_width().max(for_count),
            result.signed_width().max(for_count),
        ),
        LShr => (a.unsigned_width().max(for_count), u8::MAX),
        AShr => (u8::MAX, a.signed_width().max(for_count)),
        UDiv | URem | SDiv | SRem => return None,
    };
    let (width, extension) = if unsigned < result.width {
        (unsigned, Cast::ZeroExtend)
    } else if signed < result.width && signs_are_free {
        (signed, Cast::SignExtend)
    } else {
        // Bits that cannot meet need no carry, so each byte stands alone.
        let is_disjoint = a.possible() & b.possible() == 0 && b.constant().is_none();
        return (binary == Add && is_disjoint && result.width > 1)
            .then(|| e.binary(Or, operands[0], operands[1]));
    };
    let exact = a.exact_bounds(binary, b)[0];
    let facts = Facts {
        no_unsigned_wrap: a.high.max(b.high) <= mask(width)
            && exact.is_some_and(|(low, high)| low >= 0 && high <= mask(width) as i128),
        ..Facts::default()
    };
    let [a, b] = operands.map(|operand| e.resize(operand, width));
    let narrow = e.binary_with(binary, a, b, facts);
    Some(e.convert(extension, narrow, result.width))
}

/// A narrower comparison with the same result.
fn comparison(predicate: Predicate, a: Known, b: Known) -> Option<(Predicate, u8)> {
    use Predicate::*;
    let both = a.join(b);
    let (unsigned, signed) = (both.unsigned_width(), both.signed_width());
    let (predicate, width) = match predicate {
        Eq | Ne => {
            let spread = (both.high - both.low).min(both.most.abs_diff(both.least));
            (
                predicate,
                Known::exactly(spread, both.width).unsigned_width(),
            )
        }
        SLt if unsigned <= signed => (ULt, unsigned),
        SLe if unsigned <= signed => (ULe, unsigned),
        _ => (predicate, unsigned.min(signed)),
    };
    (width < both.width).then_some((predicate, width))
}
