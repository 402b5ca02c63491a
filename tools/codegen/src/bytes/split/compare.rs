//! Comparisons of any width, as tests for branches or as truth values.

use rustrad_z80::isa::Alu;

use super::builder::Builder;
use crate::bytes::{Kind, Op, Test, Val, Word};
use crate::ir::Predicate;
use crate::sort::Sort;

/// A test, and whether the comparison holds when the test does.
pub type Outcome = (Test, bool);

const ALWAYS: Test = Test::Zero(Val::ZERO);

impl Builder {
    /// Emits what must come directly before a branch on a comparison.
    pub fn compare(&mut self, predicate: Predicate, left: &[Val], right: &[Val]) -> Outcome {
        let negated = |(test, holds): Outcome| (test, !holds);
        match predicate {
            Predicate::Eq => self.equal(left, right),
            Predicate::Ne => negated(self.equal(left, right)),
            Predicate::ULt => self.less(left, right),
            Predicate::ULe => negated(self.less(right, left)),
            Predicate::SLt => self.less_signed(left, right),
            Predicate::SLe => negated(self.less_signed(right, left)),
        }
    }

    /// The test of a truth value.
    pub fn truth(&mut self, value: Val) -> Outcome {
        let (test, holds) = self.zero(value);
        (test, !holds)
    }

    /// Turns the outcome that was just emitted into 0 or 1.
    pub fn materialise(&mut self, (test, mut holds): Outcome) -> Val {
        let one = Val::number(1);
        match test {
            Test::Zero(Val::ZERO) => return Val::number(holds.into()),
            Test::Zero(value) if self.possible(value) == 1 => {
                return self.alu(Alu::Xor, value, Val::number(holds.into()));
            }
            Test::Zero(value) => _ = self.chained(Alu::Sub, value, one, true),
            Test::Compare {
                less: true,
                left,
                right,
                ..
            } => _ = self.chained(Alu::Sub, left, right, true),
            Test::Compare { left, right, .. } => {
                let difference = self.alu(Alu::Xor, left, right);
                self.chained(Alu::Sub, difference, one, true);
            }
            Test::EqualWords(left, right) => {
                let difference = self.difference(&left.bytes(), &right.bytes());
                self.chained(Alu::Sub, difference, one, true);
            }
            Test::BitSet { bit: 0, value, .. } => {
                let bit = self.alu(Alu::And, value, one);
                return self.alu(Alu::Xor, bit, Val::number((!holds).into()));
            }
            Test::BitSet { bit: 7, value, .. } => _ = self.chained(Alu::Add, value, value, true),
            Test::BitSet { bit, value, .. } => {
                let bit = self.alu(Alu::And, value, Val::number(1 << bit));
                self.chained(Alu::Sub, bit, one, true);
                holds = !holds;
            }
            Test::Carry | Test::ModifiedToZero => {}
        }
        let mask = self.carry_mask();
        let truth = self.alu(if holds { Alu::And } else { Alu::Add }, mask, one);
        self.limit(truth, 1);
        if holds {
            self.truths.insert(truth, mask);
        }
        truth
    }

    fn zero(&mut self, value: Val) -> Outcome {
        match (value.as_number(), self.single_bit(value)) {
            (Some(number), _) => (ALWAYS, number == 0),
            (_, Some((value, bit))) => (
                Test::BitSet {
                    bit,
                    value,
                    memory: None,
                },
                false,
            ),
            _ => (Test::Zero(value), true),
        }
    }

    fn equal(&mut self, left: &[Val], right: &[Val]) -> Outcome {
        let constant_last = |(&a, &b): (&Val, &Val)| {
            if self.values.is_variable(a) {
                (a, b)
            } else {
                (b, a)
            }
        };
        let (left, right): (Vec<Val>, Vec<Val>) = left
            .iter()
            .zip(right)
            .filter(|(a, b)| a != b)
            .map(constant_last)
            .unzip();
        // No page-aligned object lies in the first page.
        let differ = |(&a, &b): (&Val, &Val)| {
            matches!(
                (self.values.kind(a), self.values.kind(b)),
                (Kind::Number(_), Kind::Number(_))
                    | (Kind::Page(_, 0), Kind::Number(0))
                    | (Kind::Number(0), Kind::Page(_, 0))
            )
        };
        if left.iter().zip(&right).any(differ) {
            return (ALWAYS, false);
        }
        if left.len() > 1 && right.iter().all(|&byte| byte == Val::ONES) {
            let all = left
                .iter()
                .fold(Val::ONES, |all, &byte| self.alu(Alu::And, all, byte));
            return self.equal(&[all], &[Val::ONES]);
        }
        match (&left[..], &right[..]) {
            (&[left], &[right]) if right != Val::ZERO => (
                Test::Compare {
                    less: false,
                    left,
                    right,
                    memory: None,
                },
                true,
            ),
            (&[a_low, a_high], &[b_low, b_high]) if !right.contains(&Val::ZERO) => (
                Test::EqualWords(Word::new(a_low, a_high), Word::new(b_low, b_high)),
                true,
            ),
            _ => {
                let difference = self.difference(&left, &right);
                self.zero(difference)
            }
        }
    }

    /// A byte that is zero only if the operands are equal.
    fn difference(&mut self, left: &[Val], right: &[Val]) -> Val {
        let mut pairs: Vec<_> = left.iter().zip(right).collect();
        pairs.order_by_key(|(_, byte)| **byte == Val::ZERO);
        pairs.into_iter().fold(Val::ZERO, |all, (&a, &b)| {
            let difference = self.alu(Alu::Xor, a, b);
            self.alu(Alu::Or, all, difference)
        })
    }

    fn less(&mut self, mut left: &[Val], mut right: &[Val]) -> Outcome {
        while let ([rest_left @ .., a], [rest_right @ .., b]) = (left, right) {
            match (a.as_number(), b.as_number()) {
                _ if a == b => (left, right) = (rest_left, rest_right),
                (Some(a), Some(b)) => return (ALWAYS, a < b),
                _ => break,
            }
        }
        while let ([_, rest_left @ ..], [Val::ZERO, rest_right @ ..]) = (left, right) {
            (left, right) = (rest_left, rest_right);
        }
        if left.is_empty() {
            return (ALWAYS, false);
        }
        if let Some(number) = number_of(left) {
            // The accumulator must hold the left operand, so a constant is better on the right.
            let Some(above) = successor(number, left.len()) else {
                return (ALWAYS, false);
            };
            let (test, holds) = self.less(right, &above);
            return (test, !holds);
        }
        if number_of(right) == Some(1) {
            return self.equal(left, &vec![Val::ZERO; left.len()]);
        }
        match (left, right) {
            (&[value], &[Val(128)]) => (
                Test::BitSet {
                    bit: 7,
                    value,
                    memory: None,
                },
                false,
            ),
            (&[left], &[right]) => (
                Test::Compare {
                    less: true,
                    left,
                    right,
                    memory: None,
                },
                true,
            ),
            _ => {
                // As a sum, so that it may be `add hl,rr`.
                if let (&[_, high], Some(number)) = (left, number_of(right))
                    && self.values.is_variable(high)
                {
                    let negated = Word::number((number as u16).wrapping_neg());
                    self.sum_chain(Alu::Add, left, &negated.bytes());
                    return (Test::Carry, false);
                }
                let mut op = Alu::Sub;
                for (&a, &b) in left.iter().zip(right) {
                    self.chained(op, a, b, true);
                    op = Alu::Sbc;
                }
                (Test::Carry, true)
            }
        }
    }

    fn less_signed(&mut self, left: &[Val], right: &[Val]) -> Outcome {
        let top = left.len() - 1;
        let sign = |value| Test::BitSet {
            bit: 7,
            value,
            memory: None,
        };
        if let (Some(a), Some(b)) = (number_of(left), number_of(right)) {
            let unused = 128 - 8 * left.len();
            return (ALWAYS, ((a << unused) as i128) < (b << unused) as i128);
        }
        if right.iter().all(|&byte| byte == Val::ZERO) {
            return (sign(left[top]), true);
        }
        if left.iter().all(|&byte| byte == Val::ONES) {
            return (sign(right[top]), false);
        }
        if (self.possible(left[top]) | self.possible(right[top])) < 128 {
            return self.less(left, right);
        }
        // Against a number, low bytes of zero do not count, and one byte is best compared unsigned.
        let (numbers, zeros) = (
            number_of(left).or(number_of(right)).is_some(),
            right.iter().take_while(|&&byte| byte == Val::ZERO).count(),
        );
        if !numbers || (number_of(right).is_some() && zeros < top) {
            let mut op = Alu::Sub;
            for (&a, &b) in left.iter().zip(right).take(top) {
                self.chained(op, a, b, true);
                op = Alu::Sbc;
            }
            self.push(Op::SignedLess {
                left: left[top],
                right: right[top],
                carry_in: top > 0,
            });
            return (Test::Carry, true);
        }
        if let Some(number) = number_of(left).filter(|_| top > 0) {
            let highest = u128::MAX >> (129 - 8 * left.len());
            let Some(above) = successor(number, left.len()).filter(|_| number != highest) else {
                return (ALWAYS, false);
            };
            let (test, holds) = self.less_signed(right, &above);
            return (test, !holds);
        }
        let (mut left, mut right) = (left.to_vec(), right.to_vec());
        right[top] = self.alu(Alu::Xor, right[top], Val::number(128));
        left[top] = self.alu(Alu::Xor, left[top], Val::number(128));
        self.less(&left, &right)
    }
}

fn number_of(bytes: &[Val]) -> Option<u128> {
    bytes.iter().rev().try_fold(0, |number, byte| {
        Some(number << 8 | u128::from(byte.as_number()?))
    })
}

/// The bytes of `number + 1`, if it fits the width.
fn successor(number: u128, width: usize) -> Option<Vec<Val>> {
    let bytes = number.checked_add(1)?.to_le_bytes();
    let fits = bytes[width..].iter().all(|&byte| byte == 0);
    fits.then(|| bytes[..width].iter().copied().map(Val::number).collect())
}
