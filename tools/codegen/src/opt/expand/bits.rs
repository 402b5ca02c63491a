//! Shifts by a variable, bit counts and bit reversal.

use super::{Expander, Term};
use crate::ir::Binary::*;
use crate::ir::*;

impl Expander<'_, '_> {
    pub(super) fn shift(&mut self, shift: Binary, a: Term, count: Term) -> Operand {
        let width = a.known.width;
        let shift = if shift == AShr && a.known.least >= 0 {
            LShr
        } else {
            shift
        };
        let (needed, extension) = match shift {
            Shl => (
                a.known
                    .apply(Shl, count.known, Facts::default())
                    .unsigned_width(),
                Cast::ZeroExtend,
            ),
            LShr => (a.known.unsigned_width(), Cast::ZeroExtend),
            _ => (a.known.signed_width(), Cast::SignExtend),
        };
        let needed = if count.known.high < 8 * u128::from(needed) {
            needed
        } else {
            width
        };
        let needed = if needed == 3 { 4 } else { needed };
        let routines = match shift {
            Shl => ["__shl8", "__shl16", "__shl32", "__shl_wide"],
            LShr => ["__lshr8", "__lshr16", "__lshr32", "__lshr_wide"],
            _ => ["__ashr8", "__ashr16", "__ashr32", "__ashr_wide"],
        };
        let value = self.editor.convert(extension, a.operand, needed);
        let count = self.resize(count, 1);
        let result = if needed <= 4 {
            self.call(routines[needed.ilog2() as usize], &[value, count], needed)
        } else {
            let place = self.spill(value);
            let arguments = [place, Operand::Int(needed.into(), 1), count];
            self.editor.call(routines[3], &arguments, &[]);
            self.load(place, needed)
        };
        self.editor.convert(extension, result, width)
    }

    pub(super) fn count_bits(&mut self, unary: Unary, a: Term) -> Operand {
        let (width, used) = (a.known.width, a.known.unsigned_width());
        let mut bytes: Vec<_> = (0..width)
            .map(|at| self.editor.byte(a.operand, at))
            .collect();
        let result = match unary {
            Unary::CountOnes => {
                (bytes[..used.into()].iter()).fold(Operand::Int(0, 1), |sum, &byte| {
                    let count = self.call("__popcount8", &[byte], 1);
                    self.editor.binary(Add, sum, count)
                })
            }
            Unary::LeadingZeros => self.count_zeroes("__clz8", &bytes[..used.into()], width - used),
            Unary::TrailingZeros => {
                bytes.reverse();
                self.count_zeroes("__ctz8", &bytes, 0)
            }
            Unary::ReverseBits | Unary::SwapBytes => {
                let each = bytes
                    .iter()
                    .rev()
                    .map(|&byte| self.call("__reverse8", &[byte], 1));
                let parts = each.collect();
                self.editor.emit(Op::Concat(parts), width)
            }
        };
        self.editor.resize(result, width)
    }

    /// Counts from the last of `bytes`, before which `skipped` bytes were zero.
    fn count_zeroes(&mut self, routine: &'static str, bytes: &[Operand], skipped: u8) -> Operand {
        let before =
            |at: usize| Operand::Int(8 * (bytes.len() - 1 - at + usize::from(skipped)) as u128, 1);
        let (mut first, mut count) = (bytes[0], before(0));
        for (at, &byte) in bytes.iter().enumerate().skip(1) {
            let is_set = self.editor.test(Predicate::Ne, byte, 0);
            first = self.editor.select(is_set, byte, first);
            count = self.editor.select(is_set, before(at), count);
        }
        let within = self.call(routine, &[first], 1);
        self.editor.binary(Add, within, count)
    }
}
