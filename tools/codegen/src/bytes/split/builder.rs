//! Appends byte operations to a block, folding what is known.

use rustc_hash::FxHashMap;
use rustrad_z80::isa::{Alu, Shift};

use crate::bytes::{Arithmetic, Kind, Op, Step, Val, Values, Word, WordSum};
use crate::ir::PlaceId;

/// The block being written.
#[derive(Default)]
pub struct Builder {
    pub values: Values,
    pub steps: Vec<Step>,
    pub place: Option<PlaceId>,
    /// The bits that can be set, for values that have fewer than eight.
    possible: FxHashMap<Val, u8>,
    /// For the result of an `and` with a number: the other operand and the number.
    masked: FxHashMap<Val, (Val, u8)>,
    /// For a byte that is all sign bits: the byte whose sign it is.
    signs: FxHashMap<Val, Val>,
    /// For a sum of two bytes that is a word: those bytes.
    pub byte_sums: FxHashMap<Word, (Val, Val)>,
    /// For the lowest bit of a mask from the carry: that mask.
    pub truths: FxHashMap<Val, Val>,
    /// For a byte that is another one doubled: that one, and how many times.
    doubled: FxHashMap<Val, (Val, u8)>,
    computed: FxHashMap<Computation, Val>,
}

#[derive(PartialEq, Eq, Hash)]
enum Computation {
    Alu(Alu, Val, Val),
    Shift(Shift, Val, u8),
    Sign(Val),
}

impl Builder {
    pub fn push(&mut self, op: Op) {
        self.steps.push(Step {
            op,
            place: self.place,
        });
    }

    /// Ends the block.
    pub fn take_steps(&mut self) -> Vec<Step> {
        self.computed.clear();
        self.masked.clear();
        self.byte_sums.clear();
        self.truths.clear();
        self.doubled.clear();
        std::mem::take(&mut self.steps)
    }

    /// The bits of `value` that can be set.
    pub fn possible(&self, value: Val) -> u8 {
        value
            .as_number()
            .or_else(|| self.possible.get(&value).copied())
            .unwrap_or(255)
    }

    pub fn limit(&mut self, value: Val, possible: u8) {
        if self.values.is_variable(value) {
            self.possible.insert(value, possible & self.possible(value));
        }
    }

    /// If `value` is one bit of another byte, in its place: that byte and the bit's number.
    pub fn single_bit(&self, value: Val) -> Option<(Val, u8)> {
        let &(source, mask) = self.masked.get(&value)?;
        mask.is_power_of_two()
            .then(|| (source, mask.trailing_zeros() as u8))
    }

    pub fn is_sign_of(&self, sign: Val, value: Val) -> bool {
        self.signs
            .get(&sign)
            .is_some_and(|&source| source == value || sign == value)
    }

    /// `left op right`, with no carry in or out.
    pub fn alu(&mut self, op: Alu, mut left: Val, mut right: Val) -> Val {
        if op != Alu::Sub && left.as_number().is_some() {
            (left, right) = (right, left);
        }
        if let Some(value) = self.fold(op, left, right) {
            return value;
        }
        let (a, b) = (self.possible(left), self.possible(right));
        let to = self.once(Computation::Alu(op, left, right), |builder| {
            builder.chained(op, left, right, false)
        });
        match op {
            Alu::And => self.limit(to, a & b),
            Alu::Or | Alu::Xor => self.limit(to, a | b),
            Alu::Add if left == right => {
                let (source, times) = self.doubled.get(&left).copied().unwrap_or((left, 0));
                self.doubled.insert(to, (source, times + 1));
                self.limit(to, a << 1);
            }
            Alu::Add => self.limit(to, bits_of_sum(a, b)),
            _ => {}
        }
        if let (Alu::And, Some(mask)) = (op, right.as_number()) {
            self.masked.insert(to, (left, mask));
        }
        to
    }

    fn fold(&mut self, op: Alu, left: Val, right: Val) -> Option<Val> {
        let (a, b) = (self.possible(left), self.possible(right));
        if let (Some(a), Some(b)) = (left.as_number(), right.as_number()) {
            return Some(Val::number(match op {
                Alu::Add => a.wrapping_add(b),
                Alu::Sub => a.wrapping_sub(b),
                Alu::And => a & b,
                Alu::Or => a | b,
                _ => a ^ b,
            }));
        }
        match (op, right.as_number(), self.values.kind(left)) {
            (Alu::And, ..) if a & b == 0 => Some(Val::ZERO),
            (Alu::And, Some(mask), _) if a & !mask == 0 => Some(left),
            (Alu::And, Some(mask), _) => {
                let &(source, first) = self.masked.get(&left)?;
                Some(self.alu(Alu::And, source, Val::number(mask & first)))
            }
            (Alu::Or, Some(255), _) => Some(right),
            (Alu::Sub, ..) if left == Val::ZERO && self.truths.contains_key(&right) => {
                Some(self.truths[&right])
            }
            (_, Some(0), _) => Some(left),
            (Alu::And | Alu::Or, ..) if left == right => Some(left),
            (Alu::Xor | Alu::Sub, ..) if left == right => Some(Val::ZERO),
            (Alu::Add, Some(pages), Kind::Page(anchor, page)) => Some(
                self.values
                    .intern(Kind::Page(anchor, page.wrapping_add(pages))),
            ),
            (Alu::Sub, Some(number), _) => {
                Some(self.alu(Alu::Add, left, Val::number(number.wrapping_neg())))
            }
            _ => None,
        }
    }

    fn once(&mut self, computation: Computation, compute: impl FnOnce(&mut Self) -> Val) -> Val {
        if let Some(&value) = self.computed.get(&computation) {
            return value;
        }
        let value = compute(self);
        self.computed.insert(computation, value);
        value
    }

    /// A link of a carry chain, emitted as it is.
    pub fn chained(&mut self, op: Alu, left: Val, right: Val, carry_out: bool) -> Val {
        let to = self.values.variable();
        self.push(Op::Arithmetic(Arithmetic {
            op,
            to,
            left,
            right,
            memory: None,
            carry_out,
        }));
        to
    }

    /// A link of a chain of shifts to the right, emitted as it is.
    pub fn chained_shift(&mut self, kind: Shift, from: Val) -> Val {
        let to = self.values.variable();
        self.push(Op::Shift {
            kind,
            to,
            from,
            count: 1,
            carry_out: true,
        });
        to
    }

    /// `Srl`, `Sra`, `Rlc` or `Rrc`, `count` times.
    pub fn shift(&mut self, kind: Shift, from: Val, count: u8) -> Val {
        let apply = |bits: u8| match kind {
            Shift::Srl => bits >> count,
            Shift::Sra => (bits as i8 >> count) as u8,
            Shift::Rlc => bits.rotate_left(count.into()),
            _ => bits.rotate_right(count.into()),
        };
        let possible = apply(self.possible(from));
        if from.as_number().is_some() || possible == 0 {
            return Val::number(possible);
        }
        let to = self.once(Computation::Shift(kind, from, count), |builder| {
            let to = builder.values.variable();
            builder.push(Op::Shift {
                kind,
                to,
                from,
                count,
                carry_out: false,
            });
            to
        });
        self.limit(to, possible);
        to
    }

    pub fn carry_mask(&mut self) -> Val {
        let to = self.values.variable();
        self.push(Op::CarryMask { to });
        to
    }

    /// A byte of copies of the top bit of `value`.
    pub fn sign(&mut self, value: Val) -> Val {
        if self.possible(value) < 128 {
            return Val::ZERO;
        }
        if value.as_number().is_some() {
            return Val::ONES;
        }
        if self.signs.contains_key(&value) {
            return value;
        }
        let sign = self.once(Computation::Sign(value), |builder| {
            match builder.doubled.get(&value) {
                // The bit is nearer to the other end.
                Some(&(from, times @ 4..=7)) => {
                    let to = builder.values.variable();
                    builder.push(Op::Shift {
                        kind: Shift::Rrc,
                        to,
                        from,
                        count: 8 - times,
                        carry_out: true,
                    });
                }
                _ => _ = builder.chained(Alu::Add, value, value, true),
            }
            builder.carry_mask()
        });
        self.signs.insert(sign, value);
        sign
    }

    /// `left + right` or `left - right`, for operands of one width.
    pub fn sum(&mut self, subtract: bool, left: &[Val], right: &[Val]) -> Vec<Val> {
        if let Some(word) = self.constant_sum(subtract, left, right) {
            return word.bytes().to_vec();
        }
        if subtract && right.iter().all(|byte| byte.as_number().is_some()) {
            return self.sum(false, left, &negated(right));
        }
        let op = if subtract { Alu::Sub } else { Alu::Add };
        let mut result = Vec::new();
        // Low bytes that cannot carry stay out of the chain.
        for (&a, &b) in left.iter().zip(right) {
            let never_carries = match subtract {
                true => b == Val::ZERO,
                false => self.possible(a).checked_add(self.possible(b)).is_some(),
            };
            if !never_carries && result.len() + 1 < left.len() {
                break;
            }
            result.push(self.alu(op, a, b));
        }
        let rest = self.sum_chain(op, &left[result.len()..], &right[result.len()..]);
        result.extend(rest);
        result
    }

    pub fn sum_chain(&mut self, mut op: Alu, left: &[Val], right: &[Val]) -> Vec<Val> {
        let carried = if matches!(op, Alu::Sub | Alu::Sbc) {
            Alu::Sbc
        } else {
            Alu::Adc
        };
        let mut result = Vec::new();
        for (a, b) in left.chunks(2).zip(right.chunks(2)) {
            if let (&[a_low, a_high], &[b_low, b_high]) = (a, b) {
                let (left, right) = (Word::new(a_low, a_high), Word::new(b_low, b_high));
                let to = self.values.variable_word();
                self.push(Op::WordSum(WordSum {
                    op,
                    to,
                    left,
                    right,
                    carry_out: true,
                }));
                if op == Alu::Add && a_high == Val::ZERO && b_high == Val::ZERO {
                    self.byte_sums.insert(to, (a_low, b_low));
                }
                result.extend(to.bytes());
            } else {
                result.push(self.chained(op, a[0], b[0], true));
            }
            op = carried;
        }
        result
    }

    fn constant_sum(&mut self, subtract: bool, left: &[Val], right: &[Val]) -> Option<Word> {
        let (&[a_low, a_high], &[b_low, b_high]) = (left, right) else {
            return None;
        };
        let (a, b) = (Word::new(a_low, a_high), Word::new(b_low, b_high));
        match (a.as_number(), b.as_number()) {
            (_, Some(number)) if subtract => self.values.displaced(a, number.wrapping_neg()),
            (_, Some(number)) => self.values.displaced(a, number),
            (Some(number), _) if !subtract => self.values.displaced(b, number),
            _ => None,
        }
    }
}

/// The bits that can be set in the sum of two bytes with these possible bits.
fn bits_of_sum(a: u8, b: u8) -> u8 {
    if a & b == 0 {
        return a | b;
    }
    let upward = a
        .checked_add(b)
        .map_or(255, |most| 255 >> most.leading_zeros());
    upward & (255 << (a | b).trailing_zeros())
}

fn negated(number: &[Val]) -> Vec<Val> {
    let mut bytes = [0; 16];
    for (byte, value) in bytes.iter_mut().zip(number) {
        *byte = value.as_number().unwrap_or(0);
    }
    let bytes = u128::from_le_bytes(bytes).wrapping_neg().to_le_bytes();
    bytes[..number.len()]
        .iter()
        .copied()
        .map(Val::number)
        .collect()
}
