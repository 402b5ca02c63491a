//! What is known of a result, from what is known of the operands.

use super::known::{Known, low_bits};
use crate::ir::*;
use crate::opt::simplify::{fold_binary, inverse};

/// The result of a pure operation.
pub fn transfer(op: &Op, width: u8, of: impl Fn(Operand) -> Known) -> Known {
    let bits = 8 * u32::from(width);
    match *op {
        Op::Binary(binary, a, b, facts) => of(a).apply(binary, of(b), facts),
        Op::Cast(cast, a) => of(a).cast(cast, width),
        Op::Compare(predicate, a, b) => match Known::decide(predicate, of(a), of(b)) {
            Some(holds) => Known::exactly(holds.into(), 1),
            None => Known::unsigned(0, 1, 1),
        },
        Op::Select(_, a, b) => of(a).join(of(b)),
        Op::Unary(Unary::CountOnes | Unary::LeadingZeros | Unary::TrailingZeros, _) => {
            Known::unsigned(0, bits.into(), width)
        }
        Op::Concat(ref parts) => {
            let (mut zeroes, mut ones, mut at) = (0, 0, 0);
            for part in parts.iter().map(|&part| of(part)) {
                zeroes |= part.zeroes << at;
                ones |= part.ones << at;
                at += 8 * u32::from(part.width);
            }
            Known::bits(zeroes, ones, width)
        }
        _ => Known::any(width),
    }
}

impl Known {
    /// The result of a comparison, if it is the same for all the values.
    pub fn decide(predicate: Predicate, a: Self, b: Self) -> Option<bool> {
        let (opposite, x, y) = inverse(predicate, a, b);
        if Self::satisfying(predicate, a, b).is_none() {
            Some(false)
        } else {
            Self::satisfying(opposite, x, y).is_none().then_some(true)
        }
    }

    pub fn cast(self, cast: Cast, width: u8) -> Self {
        match cast {
            Cast::SignExtend => Self::wrapping(self.least, self.most, width),
            Cast::ZeroExtend => Self::unsigned(self.low, self.high, width),
            Cast::Truncate if self.width > Self::WIDEST => Self::any(width),
            Cast::Truncate => Self::wrapping(self.low as i128, self.high as i128, width)
                .and(Self::wrapping(self.least, self.most, width)),
        }
        .and(Self::bits(self.zeroes, self.ones, width))
    }

    /// Each value plus a number, wrapping.
    pub fn plus(self, number: u128) -> Self {
        let number = Self::exactly(number & mask(self.width), self.width);
        self.apply(Binary::Add, number, Facts::default())
    }

    pub fn apply(self, binary: Binary, b: Self, facts: Facts) -> Self {
        let (a, width) = (self, self.width);
        if let (Some(x), Some(y)) = (a.constant(), b.constant()) {
            return Self::exactly(fold_binary(binary, x, y, width), width);
        }
        match binary {
            Binary::And => Self::bits(a.zeroes | b.zeroes, a.ones & b.ones, width)
                .and(Self::unsigned(0, a.high.min(b.high), width)),
            Binary::Or | Binary::Xor if a.possible() & b.possible() == 0 => {
                Self::bits(a.zeroes & b.zeroes, a.ones | b.ones, width).and(Self::unsigned(
                    a.low + b.low,
                    a.high.saturating_add(b.high).min(mask(width)),
                    width,
                ))
            }
            Binary::Or => Self::bits(a.zeroes & b.zeroes, a.ones | b.ones, width)
                .and(Self::unsigned(a.low.max(b.low), mask(width), width)),
            Binary::Xor => {
                let known = (a.zeroes | a.ones) & (b.zeroes | b.ones);
                Self::bits(known & !(a.ones ^ b.ones), known & (a.ones ^ b.ones), width)
            }
            _ if width > Self::WIDEST => Self::any(width),
            Binary::Add | Binary::Sub | Binary::Mul => a.arithmetic(binary, b, facts),
            Binary::Shl | Binary::LShr | Binary::AShr => a.shift(binary, b, facts),
            Binary::UDiv => Self::unsigned(a.low / b.high.max(1), a.high / b.low.max(1), width),
            Binary::URem => Self::unsigned(0, a.high.min(b.high.saturating_sub(1)), width),
            Binary::SDiv if b.least > 0 => {
                let least = (a.least / b.least).min(a.least / b.most);
                Self::wrapping(least, (a.most / b.least).max(a.most / b.most), width)
            }
            Binary::SDiv => Self::any(width),
            Binary::SRem => {
                let most = (b.most.max(-b.least) - 1).max(0);
                Self::wrapping(a.least.clamp(-most, 0), a.most.clamp(0, most), width)
            }
        }
    }

    /// The bounds of a sum, difference or product that is not cut to the width: for the
    /// operands read as unsigned, and read as signed.
    pub fn exact_bounds(self, binary: Binary, b: Self) -> [Option<(i128, i128)>; 2] {
        let bounds = |a: (i128, i128), b: (i128, i128)| match binary {
            _ if self.width > Self::WIDEST => None,
            Binary::Add => Some((a.0 + b.0, a.1 + b.1)),
            Binary::Sub => Some((a.0 - b.1, a.1 - b.0)),
            Binary::Mul => {
                let (w, x) = (a.0.checked_mul(b.0)?, a.0.checked_mul(b.1)?);
                let (y, z) = (a.1.checked_mul(b.0)?, a.1.checked_mul(b.1)?);
                Some((w.min(x).min(y).min(z), w.max(x).max(y).max(z)))
            }
            _ => None,
        };
        let unsigned = |known: Self| (known.low as i128, known.high as i128);
        [
            bounds(unsigned(self), unsigned(b)),
            bounds((self.least, self.most), (b.least, b.most)),
        ]
    }

    fn arithmetic(self, binary: Binary, b: Self, facts: Facts) -> Self {
        let any = Self::any(self.width);
        let fixed = |known: Self| (known.zeroes | known.ones).trailing_ones();
        let mut settled = fixed(self).min(fixed(b));
        if binary == Binary::Mul {
            settled = settled.max(self.zeroes.trailing_ones() + b.zeroes.trailing_ones());
        }
        let (settled, low) = (
            low_bits(settled),
            fold_binary(binary, self.ones, b.ones, self.width),
        );
        let mut known = Self::bits(!low & settled, low & settled, self.width);
        let limits = [
            facts.no_unsigned_wrap.then_some((0, any.high as i128)),
            facts.no_signed_wrap.then_some((any.least, any.most)),
        ];
        for (bounds, limit) in self.exact_bounds(binary, b).into_iter().zip(limits) {
            let Some((mut from, mut to)) = bounds else {
                continue;
            };
            if let Some((least, most)) = limit.filter(|limit| from <= limit.1 && to >= limit.0) {
                (from, to) = (from.max(least), to.min(most));
            }
            known = known.and(Self::wrapping(from, to, self.width));
        }
        known
    }

    fn shift(self, binary: Binary, count: Self, facts: Facts) -> Self {
        let (width, last) = (self.width, 8 * u128::from(self.width) - 1);
        let (fewest, most) = (count.low.min(last), count.high.min(last));
        let bounds = match binary {
            Binary::Shl => {
                let factor = Self::unsigned(1 << fewest, 1 << most, width).and(Self::bits(
                    low_bits(fewest as u32),
                    0,
                    width,
                ));
                let facts = Facts {
                    no_signed_wrap: facts.no_signed_wrap && most < last,
                    ..facts
                };
                self.arithmetic(Binary::Mul, factor, facts)
            }
            Binary::LShr => Self::unsigned(self.low >> most, self.high >> fewest, width),
            _ => {
                let least = (self.least >> fewest).min(self.least >> most);
                Self::wrapping(least, (self.most >> fewest).max(self.most >> most), width)
            }
        };
        let moved = |bits| fold_binary(binary, bits, fewest, width);
        if fewest == most {
            bounds.and(Self::bits(moved(self.zeroes), moved(self.ones), width))
        } else {
            bounds
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::opt::simplify::holds;
    use crate::opt::testing::{BINARIES, Draw, PREDICATES};
    use fastrand::Rng;

    /// A few bytes, and a description that holds them all.
    fn sample(random: &mut Rng) -> (Vec<u128>, Known) {
        let (centre, spread) = (random.number(1), 1 << random.usize(..9));
        let values: Vec<_> = (0..1 + random.usize(..4))
            .map(|_| (centre + random.usize(..spread) as u128) & 255)
            .collect();
        let each = values.iter().map(|&value| Known::exactly(value, 1));
        let known = each.reduce(Known::join).unwrap();
        (values, known)
    }

    #[test]
    fn every_result_lies_in_its_description() {
        let mut random = Rng::with_seed(1);
        for _ in 0..5_000 {
            let ((xs, a), (ys, b)) = (sample(&mut random), sample(&mut random));
            for (x, y) in xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y))) {
                for binary in BINARIES {
                    let defined = match binary {
                        Binary::Shl | Binary::LShr | Binary::AShr => y < 8,
                        Binary::UDiv | Binary::SDiv | Binary::URem | Binary::SRem => y != 0,
                        _ => true,
                    };
                    let result = a.apply(binary, b, Facts::default());
                    let held = !defined || result.contains(fold_binary(binary, x, y, 1));
                    assert!(held, "{binary:?} {x} {y} {a:?} {b:?} {result:?}");
                }
                for predicate in PREDICATES.into_iter().filter(|&p| holds(p, x, y, 1)) {
                    let (left, right) = Known::satisfying(predicate, a, b).unwrap();
                    assert!(
                        left.contains(x) && right.contains(y),
                        "{predicate:?} {x} {y}"
                    );
                }
                let extended = a.cast(Cast::SignExtend, 2);
                assert!(extended.contains(signed(x, 1) as u128 & 0xFFFF));
                assert!(extended.cast(Cast::Truncate, 1).contains(x));
                assert!(a.join(b).widened(a).contains(y));
            }
        }
    }
}
