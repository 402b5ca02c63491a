//! Multiplication: shifts and additions for a constant, else the narrowest routine.

use rustc_hash::FxHashMap;

use super::{Expander, Term};
use crate::ir::Binary::*;
use crate::ir::*;
use crate::opt::edit::Editor;

/// One step from a smaller multiple `m` of `x` to a larger one.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    /// `m << n`
    Shift(u32),
    /// `m + x` or `m - x`
    Operand(Binary),
    /// `(m << n) + m` or `(m << n) - m`
    Factor(u32, Binary),
}

/// A way to multiply by a constant, and its cost in word additions.
#[derive(Clone, Default)]
pub struct Chain {
    steps: Vec<Step>,
    pub cost: u32,
}

impl Chain {
    /// For a factor that is not zero.
    pub fn new(factor: u32) -> Self {
        Self::search(factor.into(), &mut FxHashMap::default())
    }

    fn search(factor: u64, found: &mut FxHashMap<u64, Self>) -> Self {
        if factor == 1 {
            return Self::default();
        } else if let Some(chain) = found.get(&factor) {
            return chain.clone();
        }
        let mut options = Vec::new();
        if factor.is_multiple_of(2) {
            let bits = factor.trailing_zeros();
            options.push((factor >> bits, Step::Shift(bits)));
        } else {
            options.extend([
                (factor - 1, Step::Operand(Add)),
                (factor + 1, Step::Operand(Sub)),
            ]);
            for bits in 1..factor.ilog2() {
                let divisors = [((1 << bits) + 1, Add), ((1 << bits) - 1, Sub)];
                let divisors = divisors
                    .into_iter()
                    .filter(|&(d, _)| d > 1 && factor.is_multiple_of(d));
                options
                    .extend(divisors.map(|(d, binary)| (factor / d, Step::Factor(bits, binary))));
            }
        }
        // Whole bytes move for next to nothing, and a subtraction must clear the carry first.
        let shift_cost = |bits: u32| (bits % 8).min(5) + u32::from(bits >= 8);
        let add_cost = |binary| if binary == Add { 1 } else { 2 };
        let chains = options.into_iter().map(|(smaller, step)| {
            let mut chain = Self::search(smaller, found);
            chain.steps.push(step);
            chain.cost += match step {
                Step::Shift(bits) => shift_cost(bits),
                Step::Operand(binary) => add_cost(binary),
                Step::Factor(bits, binary) => shift_cost(bits) + add_cost(binary) + 1,
            };
            chain
        });
        let best = chains.min_by_key(|chain| chain.cost).unwrap_or_default();
        found.insert(factor, best.clone());
        best
    }

    /// The product, `width` bytes wide. Steps are done in a byte for as long as that holds them.
    pub fn emit(&self, e: &mut Editor, x: Operand, high: u128, width: u8) -> Operand {
        let (mut product, mut factor) = (x, 1u128);
        for &step in &self.steps {
            let with = |binary, a: u128, b| if binary == Add { a + b } else { a - b };
            factor = match step {
                Step::Shift(bits) => factor << bits,
                Step::Operand(binary) => with(binary, factor, 1),
                Step::Factor(bits, binary) => with(binary, factor << bits, factor),
            };
            let needed = if high.saturating_mul(factor) <= 255 {
                1
            } else {
                width
            };
            product = e.resize(product, needed);
            product = match step {
                Step::Shift(bits) => e.by(Shl, product, bits),
                Step::Operand(binary) => {
                    let x = e.resize(x, needed);
                    e.binary(binary, product, x)
                }
                Step::Factor(bits, binary) => {
                    let shifted = e.by(Shl, product, bits);
                    e.binary(binary, shifted, product)
                }
            };
        }
        e.resize(product, width)
    }
}

impl Expander<'_, '_> {
    pub(super) fn multiply(&mut self, a: Term, b: Term) -> Operand {
        let width = a.known.width;
        let by_constant = self.by_constant(a, b).or_else(|| self.by_constant(b, a));
        if let Some(product) = by_constant {
            return product;
        }
        let (a, b) = if a.known.high < b.known.high {
            (b, a)
        } else {
            (a, b)
        };
        let unsigned = [a, b].map(|term| term.known.unsigned_width());
        let signed = a.known.signed_width().max(b.known.signed_width());
        let (routine, widths, extension) = match unsigned {
            _ if width == 1 => ("__mul8", [1, 1, 1], Cast::ZeroExtend),
            [1, 1] => ("__umul8_16", [1, 1, 2], Cast::ZeroExtend),
            _ if signed == 1 => ("__smul8_16", [1, 1, 2], Cast::SignExtend),
            [_, 1] if width == 2 => ("__mul16_8", [2, 1, 2], Cast::ZeroExtend),
            _ if width == 2 => ("__mul16", [2, 2, 2], Cast::ZeroExtend),
            [2, _] => ("__umul16_32", [2, 2, 4], Cast::ZeroExtend),
            _ if signed == 2 => return self.signed_words(a, b),
            _ => return self.multiply_in_memory(a, b),
        };
        let arguments = [self.resize(a, widths[0]), self.resize(b, widths[1])];
        let product = self.call(routine, &arguments, widths[2]);
        self.editor.convert(extension, product, width)
    }

    fn by_constant(&mut self, x: Term, factor: Term) -> Option<Operand> {
        let (width, number) = (x.known.width, factor.known.constant()?);
        if number == 0 {
            return Some(Operand::Int(0, width));
        }
        let chain = |number: u128| u32::try_from(number).ok().map(Chain::new);
        let negated = chain(number.wrapping_neg() & mask(width)).map(|c| (c.cost + 2, c, true));
        let direct = chain(number).map(|chain| (chain.cost, chain, false));
        let (cost, chain, negate) = direct.into_iter().chain(negated).min_by_key(|way| way.0)?;
        // Beyond a word each step takes many bytes, but so does the call.
        let limit = match (width, self.for_speed) {
            (1 | 2, true) => u32::MAX,
            (1 | 2, false) => 10,
            (3 | 4, true) => 16,
            _ => 5,
        };
        (cost <= limit).then(|| {
            let product = chain.emit(self.editor, x.operand, x.known.high, width);
            if negate {
                self.editor.negate(product)
            } else {
                product
            }
        })
    }

    /// The unsigned product is too large by each operand times 65536 if the other is negative.
    fn signed_words(&mut self, a: Term, b: Term) -> Operand {
        let words = [self.resize(a, 2), self.resize(b, 2)];
        let product = self.call("__umul16_32", &words, 4);
        let e = &mut *self.editor;
        let (low, shifted) = (e.resize(product, 2), e.by(LShr, product, 16u8));
        let mut high = e.resize(shifted, 2);
        for (term, own, other) in [(a, words[0], words[1]), (b, words[1], words[0])] {
            if term.known.least < 0 {
                let negative = e.test(Predicate::SLt, own, 0);
                let corrected = e.binary(Sub, high, other);
                high = e.select(negative, corrected, high);
            }
        }
        let product = e.emit(Op::Concat(vec![low, high]), 4);
        e.convert(Cast::SignExtend, product, a.known.width)
    }

    fn multiply_in_memory(&mut self, a: Term, b: Term) -> Operand {
        let width = a.known.width;
        let needed = width
            .min(a.known.unsigned_width() + b.known.unsigned_width())
            .max(4);
        let (left, right) = (self.resize(a, needed), self.resize(b, needed));
        let right = self.spill(right);
        let product = if needed == 4 {
            self.call("__mul32", &[left, right], 4)
        } else {
            let (left, result) = (self.spill(left), self.reserve(needed));
            let arguments = [result, left, right, Operand::Int(needed.into(), 1)];
            self.editor.call("__mul_wide", &arguments, &[]);
            self.load(result, needed)
        };
        self.editor.resize(product, width)
    }
}
