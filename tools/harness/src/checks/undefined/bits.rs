//! Arithmetic on numbers of which some bits are unknown.

use crate::cpu::flag::{CARRY, COPIES, HALF_CARRY, PARITY, SIGN, ZERO};

/// A value as it happens to be, and the mask of its bits that could have been otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bits {
    pub value: u32,
    pub undefined: u32,
}

impl Bits {
    pub const ZERO: Self = Self::known(0);
    pub const ONE: Self = Self::known(1);

    pub const fn known(value: u32) -> Self {
        Self {
            value,
            undefined: 0,
        }
    }

    #[inline]
    pub fn byte(value: u8, undefined: u8) -> Self {
        Self {
            value: value.into(),
            undefined: undefined.into(),
        }
    }

    #[inline]
    pub fn word(high: Self, low: Self) -> Self {
        high.map(|bits| bits << 8).or(low)
    }

    /// Moves or masks the value and its mask alike.
    #[inline]
    pub fn map(self, change: impl Fn(u32) -> u32) -> Self {
        Self {
            value: change(self.value),
            undefined: change(self.undefined),
        }
    }

    #[inline]
    fn least(self) -> u32 {
        self.value & !self.undefined
    }

    #[inline]
    fn most(self) -> u32 {
        self.value | self.undefined
    }

    /// Whether it could be zero and could be something else.
    #[inline]
    pub fn zero_is_unknown(self) -> bool {
        self.undefined != 0 && self.least() == 0
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        let undefined = (self.undefined | other.undefined) & self.most() & other.most();
        Self {
            value: self.value & other.value,
            undefined,
        }
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        let undefined = (self.undefined | other.undefined) & !self.least() & !other.least();
        Self {
            value: self.value | other.value,
            undefined,
        }
    }

    #[inline]
    pub fn xor(self, other: Self) -> Self {
        Self {
            value: self.value ^ other.value,
            undefined: self.undefined | other.undefined,
        }
    }

    /// A carry is unknown just where the least and the greatest sums disagree on it.
    #[inline]
    pub fn plus(self, other: Self, carry: Self) -> Self {
        let least = self.least() + other.least() + carry.least();
        let most = self.most() + other.most() + carry.most();
        Self {
            value: self.value + other.value + carry.value,
            undefined: self.undefined | other.undefined | carry.undefined | (least ^ most),
        }
    }

    #[inline]
    pub fn minus(self, other: Self, borrow: Self) -> Self {
        let least = self.least().wrapping_sub(other.most() + borrow.most());
        let most = self.most().wrapping_sub(other.least() + borrow.least());
        Self {
            value: self.value.wrapping_sub(other.value + borrow.value),
            undefined: self.undefined | other.undefined | borrow.undefined | (least ^ most),
        }
    }

    /// The undefined flags of a result `width` bits wide, whose carry is the bit above those.
    #[inline]
    pub fn flags(self, width: u32) -> u8 {
        let result = self.map(|bits| bits & ((1 << width) - 1));
        let flag = |flags: u8, undefined: bool| if undefined { flags } else { 0 };
        flag(SIGN, result.undefined >> (width - 1) != 0)
            | flag(ZERO, result.zero_is_unknown())
            | flag(PARITY | HALF_CARRY | COPIES, result.undefined != 0)
            | flag(CARRY, (self.undefined >> width) & 1 != 0)
    }
}

/// One of the eight operations on A or HL, by its opcode's `y`. Gives the result and the undefined
/// flags. `same` says that both operands are one register, so that their unknown bits agree.
#[inline]
pub(super) fn arithmetic(
    operation: u8,
    a: Bits,
    b: Bits,
    carry: Bits,
    same: bool,
    width: u32,
) -> (Bits, u8) {
    let carry = if operation & 5 == 1 {
        carry
    } else {
        Bits::ZERO
    };
    let (result, surely_differ) = match (operation, same) {
        (0 | 1, true) => (a.map(|bits| bits << 1).or(carry), false),
        (0 | 1, false) => (a.plus(b, carry), false),
        (2 | 3 | 7, true) => (Bits::ZERO.minus(Bits::ZERO, carry), false),
        (2 | 3 | 7, false) => (
            a.minus(b, carry),
            carry.most() == 0 && a.xor(b).least() != 0,
        ),
        (4, _) => (a.and(b), false),
        (5, true) => (Bits::ZERO, false),
        (5, false) => (a.xor(b), false),
        _ => (a.or(b), false),
    };
    let mut flags = result.flags(width);
    if surely_differ {
        flags &= !ZERO;
    }
    // Overflow depends on the bit that doubling shifts out.
    if flags & CARRY != 0 {
        flags |= PARITY;
    }
    (result, flags)
}

/// One of the eight rotations and shifts of a byte, by its opcode's `y`. Bit 8 is the carry out.
#[inline]
pub(super) fn shift(operation: u8, byte: Bits, carry: Bits) -> Bits {
    let left = byte.map(|bits| bits << 1);
    let right = byte.map(|bits| bits >> 1 | (bits & 1) << 8);
    match operation {
        0 => left.or(byte.map(|bits| bits >> 7)),
        1 => right.or(byte.map(|bits| (bits & 1) << 7)),
        2 => left.or(carry),
        3 => right.or(carry.map(|bits| bits << 7)),
        4 => left,
        5 => right.or(byte.map(|bits| bits & 0x80)),
        6 => left.or(Bits::ONE),
        _ => right,
    }
}
