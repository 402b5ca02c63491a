//! Division of a small number by a constant, as a multiplication.

use super::multiply::Chain;
use crate::ir::Binary::*;
use crate::ir::Operand;
use crate::opt::edit::Editor;

/// The NOPs that it is worth to leave two pairs free.
const TWO_PAIRS: u32 = 6;

/// `(x >> before) * factor >> after`, for an `x` of at most `high`.
#[derive(Clone, Copy)]
pub struct Reciprocal {
    high: u128,
    before: u32,
    factor: u32,
    after: u32,
    /// The product is halved after each bit of the factor, and so stays in a byte and the carry.
    halving: bool,
}

impl Reciprocal {
    /// The quickest that gives `x / divisor` for every `x` up to `high`.
    pub fn new(high: u128, divisor: u128) -> Option<Self> {
        let shifts = (0..=divisor.trailing_zeros())
            .flat_map(|before| (1..16).map(move |after| (before, after)));
        let ways = shifts
            .filter(|_| high <= 0xFFFF)
            .flat_map(|(before, after)| {
                let factor = (1u128 << after).div_ceil(divisor >> before) as u32;
                [false, true].map(|halving| Self {
                    high,
                    before,
                    factor,
                    after,
                    halving,
                })
            });
        ways.filter(|way| way.fits() && way.is_exact(divisor))
            .min_by_key(Self::nops)
    }

    fn product(&self, x: u128) -> u128 {
        (x >> self.before) * u128::from(self.factor)
    }

    fn fits(&self) -> bool {
        match self.halving {
            true => self.high >> self.before <= 255 && self.factor >> self.after == 0,
            false => self.product(self.high) <= 0xFFFF,
        }
    }

    fn is_exact(&self, divisor: u128) -> bool {
        (0..=self.high).all(|x| self.product(x) >> self.after == x / divisor)
    }

    fn nops(&self) -> u32 {
        let steps = Chain::new(self.factor).cost;
        2 * self.before
            + match (self.halving, self.product(self.high) <= 255) {
                (true, _) => 2 * self.after,
                (false, true) => steps + (2 * self.after).min(5),
                (false, false) => 3 * steps + 2 * (self.after % 8) + TWO_PAIRS,
            }
    }

    /// The quotient, as a byte or a word.
    pub fn emit(&self, e: &mut Editor, x: Operand) -> Operand {
        let x = e.by(LShr, x, self.before);
        if !self.halving {
            let product = Chain::new(self.factor).emit(e, x, self.high >> self.before, 2);
            return e.by(LShr, product, self.after);
        }
        let x = e.resize(x, 1);
        let wide = e.resize(x, 2);
        let mut product = e.by(LShr, x, 1u8);
        for bit in self.factor.trailing_zeros() + 1..self.after {
            if self.factor >> bit & 1 == 1 {
                product = e.resize(product, 2);
                product = e.binary(Add, product, wide);
            }
            product = e.by(LShr, product, 1u8);
            product = e.resize(product, 1);
        }
        product
    }
}
