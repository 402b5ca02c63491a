//! A set of numbers, described in three ways that sharpen each other.

use crate::ir::{Predicate, mask, signed};

/// The numbers of one width that lie within both pairs of bounds and have the given bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Known {
    pub width: u8,
    /// The unsigned bounds, both included.
    pub low: u128,
    pub high: u128,
    /// The signed bounds, both included.
    pub least: i128,
    pub most: i128,
    pub zeroes: u128,
    pub ones: u128,
}

impl Known {
    /// Arithmetic is followed up to this width, so that it cannot overflow here.
    pub const WIDEST: u8 = 8;

    pub fn any(width: u8) -> Self {
        let most = (mask(width) >> 1) as i128;
        Self {
            width,
            low: 0,
            high: mask(width),
            least: !most,
            most,
            zeroes: 0,
            ones: 0,
        }
    }

    pub fn exactly(bits: u128, width: u8) -> Self {
        Self {
            width,
            low: bits,
            high: bits,
            least: signed(bits, width),
            most: signed(bits, width),
            zeroes: !bits & mask(width),
            ones: bits,
        }
    }

    pub fn unsigned(low: u128, high: u128, width: u8) -> Self {
        let any = Self::any(width);
        Self { low, high, ..any }.sharpened().unwrap_or(any)
    }

    pub fn bits(zeroes: u128, ones: u128, width: u8) -> Self {
        let known = Self {
            zeroes: zeroes & mask(width),
            ones: ones & mask(width),
            ..Self::any(width)
        };
        known.sharpened().unwrap_or(known)
    }

    /// The numbers `from..=to`, each cut to the width.
    pub fn wrapping(from: i128, to: i128, width: u8) -> Self {
        let mut known = Self::any(width);
        if to.abs_diff(from) < mask(width) {
            let (low, high) = (from as u128 & mask(width), to as u128 & mask(width));
            if low <= high {
                (known.low, known.high) = (low, high);
            }
            if signed(low, width) <= signed(high, width) {
                (known.least, known.most) = (signed(low, width), signed(high, width));
            }
        }
        known.sharpened().unwrap_or(known)
    }

    pub fn constant(&self) -> Option<u128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(&self, bits: u128) -> bool {
        (self.low..=self.high).contains(&bits)
            && (self.least..=self.most).contains(&signed(bits, self.width))
            && bits & self.zeroes == 0
            && !bits & self.ones == 0
    }

    /// The bits that may be set.
    pub fn possible(&self) -> u128 {
        !self.zeroes & mask(self.width)
    }

    /// The fewest bytes from which zero extension gives the value back.
    pub fn unsigned_width(&self) -> u8 {
        self.high.checked_ilog2().unwrap_or(0) as u8 / 8 + 1
    }

    /// The fewest bytes from which sign extension gives the value back.
    pub fn signed_width(&self) -> u8 {
        let magnitude = self.most.max(!self.least).max(0) as u128;
        (magnitude << 1).checked_ilog2().unwrap_or(0) as u8 / 8 + 1
    }

    /// What is in either set.
    pub fn join(self, other: Self) -> Self {
        Self {
            width: self.width,
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            zeroes: self.zeroes & other.zeroes,
            ones: self.ones & other.ones,
        }
    }

    /// What is in both sets, unless that is nothing.
    pub fn meet(self, other: Self) -> Option<Self> {
        Self {
            width: self.width,
            low: self.low.max(other.low),
            high: self.high.min(other.high),
            least: self.least.max(other.least),
            most: self.most.min(other.most),
            zeroes: self.zeroes | other.zeroes,
            ones: self.ones | other.ones,
        }
        .sharpened()
    }

    /// Two descriptions of one value. If they clash, the value never matters.
    pub fn and(self, other: Self) -> Self {
        self.meet(other).unwrap_or(self)
    }

    /// Moves each bound that has grown since `old` on to a round number, so that loops settle.
    pub fn widened(mut self, old: Self) -> Self {
        let any = Self::any(self.width);
        let round = |bound: u128| {
            let steps = (1..=self.width).flat_map(|width| [mask(width) >> 1, mask(width)]);
            steps.into_iter().find(|&step| step >= bound).unwrap_or(0)
        };
        if self.low < old.low {
            self.low = 0;
        }
        if self.high > old.high {
            self.high = round(self.high);
        }
        if self.least < old.least {
            self.least = match self.least {
                0.. => 0,
                least => !(round(!least as u128) as i128),
            };
        }
        if self.most > old.most {
            self.most = (round(self.most.max(0) as u128) as i128).min(any.most);
        }
        let settled = low_bits((self.zeroes | self.ones).trailing_ones());
        if self.high > old.high || self.low < old.low {
            self.zeroes &= settled;
            self.ones &= settled;
        }
        self
    }

    /// The values of two operands for which a comparison can hold.
    pub fn satisfying(predicate: Predicate, mut a: Self, mut b: Self) -> Option<(Self, Self)> {
        let gap = u8::from(matches!(predicate, Predicate::ULt | Predicate::SLt));
        match predicate {
            Predicate::Eq => return a.meet(b).map(|both| (both, both)),
            Predicate::Ne => return Some((a.without(b)?, b.without(a)?)),
            Predicate::ULt | Predicate::ULe => {
                a.high = a.high.min(b.high.checked_sub(gap.into())?);
                b.low = b.low.max(a.low.checked_add(gap.into())?);
            }
            Predicate::SLt | Predicate::SLe => {
                a.most = a.most.min(b.most.checked_sub(gap.into())?);
                b.least = b.least.max(a.least.checked_add(gap.into())?);
            }
        }
        Some((a.sharpened()?, b.sharpened()?))
    }

    fn without(mut self, other: Self) -> Option<Self> {
        let Some(bits) = other.constant() else {
            return Some(self);
        };
        if self.constant() == Some(bits) {
            return None;
        }
        self.low += u128::from(self.low == bits);
        self.high -= u128::from(self.high == bits);
        self.least += i128::from(self.least == other.least);
        self.most -= i128::from(self.most == other.most);
        self.sharpened()
    }

    /// Lets each description sharpen the others. `None` if the set is plainly empty.
    fn sharpened(mut self) -> Option<Self> {
        let (all, width) = (mask(self.width), self.width);
        let sign = all ^ all >> 1;
        self.low = self.low.max(self.ones);
        self.high = self.high.min(self.possible());
        let aligned = low_bits(self.zeroes.trailing_ones());
        self.high &= !aligned;
        self.low = self.low.checked_add(self.low.wrapping_neg() & aligned)?;
        if self.least >= 0 || self.high < sign {
            self.low = self.low.max(self.least.max(0) as u128);
            self.high = self.high.min(u128::try_from(self.most).ok()?);
        } else if self.most < 0 || self.low >= sign {
            self.low = self.low.max(self.least as u128 & all);
            self.high = self.high.min(self.most.min(-1) as u128 & all);
        }
        if self.low > self.high {
            return None;
        }
        if (self.low ^ self.high) & sign == 0 {
            (self.least, self.most) = (signed(self.low, width), signed(self.high, width));
        }
        let shared = all & !low_bits(128 - (self.low ^ self.high).leading_zeros());
        self.ones |= self.low & shared;
        self.zeroes |= !self.low & shared;
        (self.least <= self.most && self.ones & self.zeroes == 0).then_some(self)
    }
}

/// The lowest `count` bits.
pub fn low_bits(count: u32) -> u128 {
    !u128::MAX.unbounded_shl(count)
}
