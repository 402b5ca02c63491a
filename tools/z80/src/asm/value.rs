//! Arithmetic on numbers, and on addresses that are not known yet.

use super::symbols::Name;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Complement,
    Not,
    Low,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Xor,
    Or,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Both,
    Either,
}

/// The unknown that an address counts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// The start of a fragment that has not been laid out.
    Fragment {
        section: usize,
        fragment: usize,
    },
    /// The start of a section, which the linker will put at a multiple of `alignment`.
    Section {
        section: usize,
        alignment: i64,
    },
    External(Name),
}

/// The parts of an address that a linker can fill in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Low,
    High,
    /// The high byte times 256.
    Page,
}

/// `part(base + offset) + plus`, where `plus` is zero for [`Part::Whole`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Base,
    pub offset: i64,
    pub part: Part,
    pub plus: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Number(i64),
    Address(Address),
}

impl Value {
    pub fn address(base: Base, offset: i64) -> Self {
        Self::Address(Address {
            base,
            offset,
            part: Part::Whole,
            plus: 0,
        })
    }

    pub fn number(self) -> Result<i64> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Address(address) => Err(address.not_known()),
        }
    }

    pub fn unary(self, op: Unary) -> Result<Self> {
        match (op, self) {
            (_, Self::Number(number)) => Ok(Self::Number(op.apply(number))),
            (Unary::Low, _) => self.binary(Binary::And, Self::Number(0xFF)),
            (Unary::High, _) => self.binary(Binary::ShiftRight, Self::Number(8)),
            (_, Self::Address(address)) => Err(address.not_known()),
        }
    }

    pub fn binary(self, op: Binary, right: Self) -> Result<Self> {
        use Binary::*;
        let (result, address) = match (self, op, right) {
            (Self::Number(left), _, Self::Number(right)) => {
                return op.apply(left, right).map(Self::Number);
            }
            (Self::Address(address), _, Self::Number(number))
            | (Self::Number(number), Add | Multiply | And | Or, Self::Address(address)) => {
                (address.with_number(op, number), address)
            }
            (
                Self::Address(left),
                Subtract | Less | AtMost | Greater | AtLeast | Equal | Unequal,
                Self::Address(right),
            ) => {
                let result = left.minus(right).map(|difference| op.apply(difference, 0));
                (result.transpose()?.map(Self::Number), left)
            }
            (_, _, Self::Address(address)) => (None, address),
        };
        result.ok_or_else(|| address.not_known())
    }
}

impl Address {
    /// A power of two that the base is known to be a multiple of.
    fn alignment(self) -> i64 {
        match self.base {
            Base::Section { alignment, .. } => alignment,
            _ => 1,
        }
    }

    fn with_number(self, op: Binary, number: i64) -> Option<Value> {
        use Binary::*;
        let Self {
            offset, part, plus, ..
        } = self;
        let part_of = |part, offset| Self {
            part,
            offset,
            plus: 0,
            ..self
        };
        let address = match (part, op, number) {
            (_, Subtract, _) => return self.with_number(Add, number.wrapping_neg()),
            (_, Remainder, 1..) if number.count_ones() == 1 => {
                return self.with_number(And, number - 1);
            }
            (Part::Whole, Add, _) => part_of(part, offset.wrapping_add(number)),
            (_, Add, _) => Self {
                plus: plus.wrapping_add(number),
                ..self
            },
            (Part::Whole | Part::Low, And, 0..) if number < self.alignment() => {
                let low = if part == Part::Low {
                    offset & 0xFF
                } else {
                    offset
                };
                return Some(Value::Number(low.wrapping_add(plus) & number));
            }
            (Part::Whole | Part::Low, And, 0xFF) => part_of(Part::Low, offset.wrapping_add(plus)),
            (Part::High, And, 0xFF) => part_of(part, offset.wrapping_add(plus << 8)),
            (Part::Whole, And, 0xFF00 | -0x100) => part_of(Part::Page, offset),
            (Part::Whole, ShiftRight, 8) | (Part::Whole, Divide, 256) => {
                part_of(Part::High, offset)
            }
            (Part::High, ShiftLeft, 8) | (Part::High, Multiply, 256) => {
                part_of(Part::Page, offset.wrapping_add(plus << 8))
            }
            (Part::Page, Or, 0..=0xFF) => Self {
                plus: plus | number,
                ..self
            },
            _ => return None,
        };
        Some(Value::Address(address))
    }

    /// The difference, if it is the same wherever the base is put.
    pub fn minus(self, other: Self) -> Option<i64> {
        if (self.base, self.part) != (other.base, other.part) {
            return None;
        }
        let (left, right, alignment) = (self.offset, other.offset, self.alignment());
        let share_a_page = left.div_euclid(alignment) == right.div_euclid(alignment);
        let difference = match self.part {
            Part::Whole => left.wrapping_sub(right),
            Part::High if alignment >= 256 => (left >> 8) - (right >> 8),
            Part::High if share_a_page => 0,
            _ => return None,
        };
        Some(difference.wrapping_add(self.plus).wrapping_sub(other.plus))
    }

    pub fn not_known(self) -> Error {
        match self.base {
            Base::Fragment { .. } => Error::new(
                "the value is needed now, but depends on an address that is not known yet",
                "here, only subtract earlier labels with no `jmp`, `djmp` or `.align` between them; \
                 `.assert` can wait for addresses",
            ),
            _ => Error::new(
                "the expression needs an address that only the linker knows",
                "such an address allows `+` or `-` a number, `lo()` and `hi()`; labels can be \
                 subtracted within one section, and masked within its `.align`",
            ),
        }
    }
}

impl Unary {
    pub fn apply(self, number: i64) -> i64 {
        match self {
            Self::Negate => number.wrapping_neg(),
            Self::Complement => !number,
            Self::Not => (number == 0).into(),
            Self::Low => number & 0xFF,
            Self::High => number >> 8 & 0xFF,
        }
    }
}

impl Binary {
    pub fn apply(self, left: i64, right: i64) -> Result<i64> {
        Ok(match self {
            Self::Divide | Self::Remainder if right == 0 => {
                return Err(Error::new("division by zero", "change the divisor"));
            }
            Self::ShiftLeft | Self::ShiftRight if !(0..64).contains(&right) => {
                return Err(Error::new(
                    format!("cannot shift by {right}"),
                    "shift by 0 to 63",
                ));
            }
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::ShiftLeft => left << right,
            Self::ShiftRight => left >> right,
            Self::And => left & right,
            Self::Xor => left ^ right,
            Self::Or => left | right,
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::AtLeast => (left >= right).into(),
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::Both => (left != 0 && right != 0).into(),
            Self::Either => (left != 0 || right != 0).into(),
        })
    }
}
