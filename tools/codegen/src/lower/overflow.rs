//! Arithmetic that reports overflow, or saturates.

use super::builder::{Builder, low_bits};
use super::intrinsic::Number;
use crate::ir::{Binary, Op, Operand, Predicate, signed};

impl Builder<'_, '_, '_> {
    /// Lowers an intrinsic such as `sadd.with.overflow` or `usub.sat`.
    pub fn checked(
        &mut self,
        name: &str,
        (left, bits): Number,
        (right, _): Number,
    ) -> Option<Vec<Operand>> {
        let (operation, manner) = name.split_once('.')?;
        let is_signed = operation.starts_with('s');
        // At the top of its bytes, a number of an odd width overflows just when they do.
        let spare = self.room(left) - bits;
        let left = self.by(Binary::Shl, left, spare);
        let (result, overflow) = match operation {
            "uadd" | "usub" | "sadd" | "ssub" => {
                let right = self.by(Binary::Shl, right, spare);
                match operation {
                    "uadd" => self.unsigned_sum(left, right),
                    "usub" => (
                        self.binary(Binary::Sub, left, right),
                        self.compare(Predicate::ULt, left, right),
                    ),
                    _ => self.signed_sum(operation == "ssub", left, right),
                }
            }
            "umul" => self.unsigned_product(left, right),
            "smul" => {
                let right = self.fill_spare(right, bits);
                self.signed_product(left, right)
            }
            "ushl" | "sshl" => {
                let shifted = self.binary(Binary::Shl, left, right);
                let back = self.binary(
                    if is_signed {
                        Binary::AShr
                    } else {
                        Binary::LShr
                    },
                    shifted,
                    right,
                );
                (shifted, self.compare(Predicate::Ne, back, left))
            }
            _ => return None,
        };
        if manner == "with.overflow" {
            return Some(vec![self.by(Binary::LShr, result, spare), overflow]);
        }
        let all = low_bits(self.room(left));
        let limit = match (operation, manner, right) {
            ("usub", "sat", _) => self.like(left, 0),
            ("uadd" | "ushl", "sat", _) => self.like(left, all),
            // A constant can only push the sum past one end.
            ("sadd" | "ssub", "sat", Operand::Int(number, _)) => {
                let falls = (number >> (bits - 1) & 1 == 1) == (operation == "sadd");
                self.like(left, (all >> 1) + u128::from(falls))
            }
            ("sadd" | "ssub" | "sshl", "sat", _) => {
                let sign = self.by(Binary::AShr, left, self.room(left) - 1);
                self.by(Binary::Xor, sign, all >> 1)
            }
            _ => return None,
        };
        let saturated = self.select(overflow, limit, result);
        Some(vec![self.by(Binary::LShr, saturated, spare)])
    }

    fn unsigned_sum(&mut self, left: Operand, right: Operand) -> (Operand, Operand) {
        let sum = self.binary(Binary::Add, left, right);
        let overflow = match right {
            Operand::Int(1, _) => self.compare(Predicate::Eq, sum, self.like(sum, 0)),
            _ => self.compare(Predicate::ULt, sum, right),
        };
        (sum, overflow)
    }

    fn signed_sum(&mut self, subtracts: bool, left: Operand, right: Operand) -> (Operand, Operand) {
        let sum = self.binary(
            if subtracts { Binary::Sub } else { Binary::Add },
            left,
            right,
        );
        if let Operand::Int(number, width) = right {
            // It overflows if `left` is beyond the limit with the operation undone.
            let largest = low_bits(self.room(left) - 1);
            let undo = if subtracts {
                number
            } else {
                number.wrapping_neg()
            };
            let overflow = if (signed(number, width) < 0) == subtracts {
                self.compare(
                    Predicate::SLt,
                    self.like(left, largest.wrapping_add(undo)),
                    left,
                )
            } else {
                self.compare(
                    Predicate::SLt,
                    left,
                    self.like(left, (!largest).wrapping_add(undo)),
                )
            };
            return (sum, overflow);
        }
        let changed = self.binary(Binary::Xor, left, sum);
        let could = self.binary(Binary::Xor, if subtracts { left } else { sum }, right);
        let both = self.binary(Binary::And, changed, could);
        (sum, self.is_negative(both))
    }

    fn unsigned_product(&mut self, left: Operand, right: Operand) -> (Operand, Operand) {
        let width = self.width(left);
        if let Operand::Int(factor @ 1.., _) = right {
            let largest = self.like(left, low_bits(self.room(left)) / factor);
            return (
                self.binary(Binary::Mul, left, right),
                self.compare(Predicate::ULt, largest, left),
            );
        }
        let (product, overflow) = if width <= 8 {
            (self.wide_product(left, right, 2 * width, false), None)
        } else {
            let (product, overflow) = self.product_by_halves(left, right);
            (product, Some(overflow))
        };
        let result = self.resize(product, width, false);
        let room = self.width(product);
        if let (Some(overflow), true) = (overflow, room == width) {
            return (result, overflow);
        }
        let upper = self.by(Binary::LShr, product, 8 * width);
        let upper = self.resize(upper, room - width, false);
        let spills = self.is_nonzero(upper);
        (
            result,
            overflow.map_or(spills, |it| self.binary(Binary::Or, it, spills)),
        )
    }

    pub fn wide_product(
        &mut self,
        left: Operand,
        right: Operand,
        width: u8,
        is_signed: bool,
    ) -> Operand {
        let (left, right) = (
            self.resize(left, width, is_signed),
            self.resize(right, width, is_signed),
        );
        self.binary(Binary::Mul, left, right)
    }

    /// A product of 16 bytes, and whether it needs more.
    fn product_by_halves(&mut self, left: Operand, right: Operand) -> (Operand, Operand) {
        let ((a_low, a_high), (b_low, b_high)) = (self.halves(left), self.halves(right));
        let (a_is_big, b_is_big) = (self.is_nonzero(a_high), self.is_nonzero(b_high));
        let both_big = self.binary(Binary::And, a_is_big, b_is_big);
        let lowest = self.wide_product(a_low, b_low, 16, false);
        let (low, carry) = self.halves(lowest);
        let mut middle = self.resize(carry, 16, false);
        for (first, second) in [(a_high, b_low), (a_low, b_high)] {
            let cross = self.wide_product(first, second, 16, false);
            middle = self.binary(Binary::Add, middle, cross);
        }
        let (high, beyond) = self.halves(middle);
        let spills = self.is_nonzero(beyond);
        (
            self.emit(Op::Concat(vec![low, high]), 16),
            self.binary(Binary::Or, both_big, spills),
        )
    }

    /// The low and the high eight bytes.
    pub fn halves(&mut self, value: Operand) -> (Operand, Operand) {
        let value = self.resize(value, 16, false);
        let high = self.by(Binary::LShr, value, 64u8);
        (self.resize(value, 8, false), self.resize(high, 8, false))
    }

    fn signed_product(&mut self, left: Operand, right: Operand) -> (Operand, Operand) {
        let width = self.width(left);
        if width <= 8 {
            let product = self.wide_product(left, right, 2 * width, true);
            let result = self.resize(product, width, false);
            let again = self.resize(result, 2 * width, true);
            return (result, self.compare(Predicate::Ne, product, again));
        }
        let signs = self.binary(Binary::Xor, left, right);
        let negative = self.is_negative(signs);
        let (left, right) = (self.magnitude(left), self.magnitude(right));
        let (size, too_big) = self.unsigned_product(left, right);
        let one_more = self.resize(negative, width, false);
        let largest = self.by(Binary::Add, one_more, low_bits(self.room(size) - 1));
        let beyond = self.compare(Predicate::ULt, largest, size);
        let negated = self.negate(size);
        (
            self.select(negative, negated, size),
            self.binary(Binary::Or, too_big, beyond),
        )
    }
}
