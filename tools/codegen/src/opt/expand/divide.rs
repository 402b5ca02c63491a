//! Division: by a reciprocal where the dividend is small, else by the narrowest routine.
//!
//! A routine gives quotient and remainder at once, and value numbering shares the call.

use super::multiply::Chain;
use super::reciprocal::Reciprocal;
use super::{Expander, Term};
use crate::ir::Binary::*;
use crate::ir::*;
use crate::opt::range::Known;

impl Expander<'_, '_> {
    pub(super) fn divide(&mut self, binary: Binary, a: Term, b: Term) -> Operand {
        let remainder = matches!(binary, URem | SRem);
        if matches!(binary, UDiv | URem) || a.known.least >= 0 && b.known.least >= 0 {
            self.unsigned(a, b, remainder)
        } else {
            self.signed(a, b, remainder)
        }
    }

    fn signed(&mut self, a: Term, b: Term, remainder: bool) -> Operand {
        let width = a.known.width;
        let divisor = b.known.constant().map(|_| b.known.least.unsigned_abs());
        if let Some(divisor) = divisor.filter(|n| n.is_power_of_two()) {
            let e = &mut *self.editor;
            let (negative, raised) = (
                e.test(Predicate::SLt, a.operand, 0),
                e.by(Add, a.operand, divisor - 1),
            );
            let rounded = e.select(negative, raised, a.operand);
            if !remainder {
                let quotient = e.by(AShr, rounded, divisor.ilog2());
                return if b.known.least < 0 {
                    e.negate(quotient)
                } else {
                    quotient
                };
            }
            let multiple = e.by(And, rounded, divisor.wrapping_neg());
            return e.binary(Sub, a.operand, multiple);
        }
        // The quotient of the most negative number by -1 needs one more bit.
        let overflows = u8::from(b.known.contains(mask(width)) && !remainder);
        let needed = (a.known.signed_width() + overflows)
            .max(b.known.signed_width())
            .min(width);
        // With a positive divisor one sign is left, and the unsigned ways are open.
        let is_simpler = self.for_speed && b.known.least >= 0 && b.known.high <= 255;
        if needed <= 2 && !is_simpler {
            let routine = if needed == 1 {
                "__sdivmod8"
            } else {
                "__sdivmod16"
            };
            let arguments = [self.resize(a, needed), self.resize(b, needed)];
            let results = self.editor.call(routine, &arguments, &[needed; 2]);
            return (self.editor).convert(Cast::SignExtend, results[usize::from(remainder)], width);
        }
        let ((a, a_negative), (b, b_negative)) = (self.magnitude(a), self.magnitude(b));
        let result = self.unsigned(a, b, remainder);
        let e = &mut *self.editor;
        let negative = if remainder {
            a_negative
        } else {
            e.binary(Xor, a_negative, b_negative)
        };
        let negated = e.negate(result);
        e.select(negative, negated, result)
    }

    /// The absolute value, and whether the term is negative.
    fn magnitude(&mut self, term: Term) -> (Term, Operand) {
        let Known {
            least, most, width, ..
        } = term.known;
        if least >= 0 {
            return (term, Operand::Int(0, 1));
        }
        let e = &mut *self.editor;
        let (negative, negated) = (
            e.test(Predicate::SLt, term.operand, 0),
            e.negate(term.operand),
        );
        let low = if most < 0 { most.unsigned_abs() } else { 0 };
        let magnitude = Term {
            operand: e.select(negative, negated, term.operand),
            known: Known::unsigned(low, least.unsigned_abs().max(most.unsigned_abs()), width),
        };
        (magnitude, negative)
    }

    fn unsigned(&mut self, a: Term, b: Term, remainder: bool) -> Operand {
        let result = self
            .by_constant_divisor(a, b, remainder)
            .unwrap_or_else(|| {
                let (routine, widths) = match [a, b].map(|term| term.known.unsigned_width()) {
                    [1, 1] => ("__udivmod8", [1, 1]),
                    [2, 1] => ("__udivmod16_8", [2, 1]),
                    [1 | 2, 2] => ("__udivmod16", [2, 2]),
                    [x, y] => return self.divide_in_memory(a, b, x.max(y).max(4), remainder),
                };
                let arguments = [self.resize(a, widths[0]), self.resize(b, widths[1])];
                self.editor.call(routine, &arguments, &widths)[usize::from(remainder)]
            });
        self.editor.resize(result, a.known.width)
    }

    fn by_constant_divisor(&mut self, a: Term, b: Term, remainder: bool) -> Option<Operand> {
        let divisor = b.known.constant().filter(|&divisor| divisor != 0)?;
        let (e, x, high) = (&mut *self.editor, a.operand, a.known.high);
        if divisor.is_power_of_two() {
            return Some(e.by(if remainder { URem } else { UDiv }, x, divisor));
        } else if high / 2 < divisor {
            let below = e.test(Predicate::ULt, x, divisor);
            if !remainder {
                return Some(e.by(Xor, below, 1u8));
            }
            let reduced = e.by(Sub, x, divisor);
            return Some(e.select(below, x, reduced));
        } else if !self.for_speed {
            return None;
        }
        let narrow = e.resize(x, a.known.unsigned_width());
        let quotient = Reciprocal::new(high, divisor)?.emit(e, narrow);
        let quotient = e.resize(quotient, if high / divisor <= 255 { 1 } else { 2 });
        if !remainder {
            return Some(quotient);
        }
        let width = b.known.unsigned_width();
        let multiple = Chain::new(divisor as u32).emit(e, quotient, high / divisor, width);
        let x = e.resize(x, width);
        Some(e.binary(Sub, x, multiple))
    }

    fn divide_in_memory(&mut self, a: Term, b: Term, width: u8, remainder: bool) -> Operand {
        let (dividend, divisor) = (self.resize(a, width), self.resize(b, width));
        let divisor = self.spill(divisor);
        if width == 4 {
            let routine = if remainder { "__urem32" } else { "__udiv32" };
            return self.call(routine, &[dividend, divisor], 4);
        }
        let (quotient, rest) = (self.spill(dividend), self.reserve(width));
        let arguments = [quotient, divisor, rest, Operand::Int(width.into(), 1)];
        self.editor.call("__udivmod_wide", &arguments, &[]);
        self.load(if remainder { rest } else { quotient }, width)
    }
}
