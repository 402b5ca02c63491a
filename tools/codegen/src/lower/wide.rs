//! Integers of more than 128 bits, as limbs of 64. LLVM makes them for the upper half of a `u128`
//! product, and for the closed form of a loop over `u128`.

use super::builder::{Builder, leaves, low_bits};
use crate::ir::{Binary, Op, Operand, Predicate};
use crate::llvm::{Kind, Result, Type, Typed};

const ZERO: Operand = Operand::Int(0, 8);

pub fn is_wide(ty: &Type) -> bool {
    matches!(ty, Type::Int(129..))
}

impl<'a> Builder<'_, '_, 'a> {
    /// Lowers arithmetic, a comparison or a cast, if it is on wide integers.
    pub fn wide(&mut self, kind: &Kind<'a>) -> Result<Option<Vec<Operand>>> {
        let (limbs, ty) = match kind {
            Kind::Binary(opcode, _, left, right) if is_wide(&left.ty) => {
                (self.wide_arithmetic(opcode, left, right)?, &left.ty)
            }
            Kind::Compare(name, _, left, right) if is_wide(&left.ty) => {
                return Ok(Some(vec![self.wide_comparison(name, left, right)?]));
            }
            Kind::Cast(opcode @ ("zext" | "sext" | "trunc"), _, from, to)
                if is_wide(&from.ty) || is_wide(to) =>
            {
                let mut limbs = self.limbs(from, *opcode == "sext")?;
                let fill = self.fill_after(&limbs, *opcode == "sext");
                limbs.resize(leaves(to)?.len().max(2), fill);
                (limbs, to)
            }
            _ => return Ok(None),
        };
        let parts = match is_wide(ty) {
            true => limbs,
            false => vec![self.emit(Op::Concat(limbs[..2].to_vec()), 16)],
        };
        let parts = parts.into_iter().zip(leaves(ty)?).map(|(part, leaf)| {
            let part = self.resize(part, leaf.width, false);
            self.clear_spare(part, leaf.bits)
        });
        Ok(Some(parts.collect()))
    }

    /// Any integer, extended to whole limbs.
    fn limbs(&mut self, it: &Typed<'a>, is_signed: bool) -> Result<Vec<Operand>> {
        if !is_wide(&it.ty) {
            let number = self.sized(it)?;
            let whole = self.extend(number, 16, is_signed);
            return Ok(<[_; 2]>::from(self.halves(whole)).to_vec());
        }
        let parts = self.operands(it)?.into_iter().zip(leaves(&it.ty)?);
        Ok(parts
            .map(|(part, leaf)| self.extend((part, leaf.bits), 8, is_signed))
            .collect())
    }

    /// The limb that would come after the last.
    fn fill_after(&mut self, limbs: &[Operand], is_signed: bool) -> Operand {
        match limbs.last() {
            Some(&top) if is_signed => self.by(Binary::AShr, top, 63u8),
            _ => ZERO,
        }
    }

    fn wide_arithmetic(
        &mut self,
        opcode: &str,
        left: &Typed<'a>,
        right: &Typed<'a>,
    ) -> Result<Vec<Operand>> {
        let (left, right) = (
            self.limbs(left, opcode == "ashr")?,
            self.limbs(right, false)?,
        );
        let mut each = |op| {
            left.iter()
                .zip(&right)
                .map(|(&a, &b)| self.binary(op, a, b))
                .collect()
        };
        Ok(match (opcode, right[0]) {
            ("and", _) => each(Binary::And),
            ("or", _) => each(Binary::Or),
            ("xor", _) => each(Binary::Xor),
            ("add", _) => self.add_multiple(left, &right, None, ZERO),
            ("sub", _) => {
                let inverse: Vec<_> = right
                    .iter()
                    .map(|&it| self.by(Binary::Xor, it, low_bits(64)))
                    .collect();
                self.add_multiple(left, &inverse, None, Operand::Int(1, 8))
            }
            ("mul", _) => {
                let mut sum = vec![ZERO; left.len()];
                for (place, &factor) in right.iter().enumerate().filter(|it| *it.1 != ZERO) {
                    let upper = sum.split_off(place);
                    sum.extend(self.add_multiple(upper, &left, Some(factor), ZERO));
                }
                sum
            }
            ("shl", Operand::Int(bits, _)) => self.shifted_right(&left, -(bits as i128), ZERO),
            ("lshr" | "ashr", Operand::Int(bits, _)) => {
                let fill = self.fill_after(&left, opcode == "ashr");
                self.shifted_right(&left, bits as i128, fill)
            }
            _ => {
                return Err(format!(
                    "LLVM made a `{opcode}` of more than 128 bits, which is not supported; \
                     put `core::hint::black_box` round the 128-bit values here"
                ));
            }
        })
    }

    /// `sum + limbs * factor + carry`, in as many limbs as `sum` has.
    fn add_multiple(
        &mut self,
        mut sum: Vec<Operand>,
        limbs: &[Operand],
        factor: Option<Operand>,
        mut carry: Operand,
    ) -> Vec<Operand> {
        for (total, &limb) in sum.iter_mut().zip(limbs) {
            let mut column = match factor {
                Some(factor) if limb != ZERO => self.wide_product(limb, factor, 16, false),
                _ => self.resize(limb, 16, false),
            };
            for term in [*total, carry].into_iter().filter(|&term| term != ZERO) {
                let term = self.resize(term, 16, false);
                column = self.binary(Binary::Add, column, term);
            }
            (*total, carry) = self.halves(column);
        }
        sum
    }

    fn shifted_right(&mut self, limbs: &[Operand], bits: i128, fill: Operand) -> Vec<Operand> {
        let limb = |index: i128| {
            let found = usize::try_from(index)
                .ok()
                .and_then(|index| limbs.get(index));
            found.copied().unwrap_or(fill)
        };
        let sources = (bits.div_euclid(64)..).take(limbs.len());
        let shifted = sources.map(|index| match bits.rem_euclid(64) as u8 {
            0 => limb(index),
            rest => {
                let (low, high) = (limb(index), limb(index + 1));
                self.emit(
                    Op::Funnel {
                        high,
                        low,
                        bits: 64 - rest,
                    },
                    8,
                )
            }
        });
        shifted.collect()
    }

    fn wide_comparison(
        &mut self,
        name: &str,
        left: &Typed<'a>,
        right: &Typed<'a>,
    ) -> Result<Operand> {
        let is_signed = name.starts_with('s');
        let (mut left, mut right) = (self.limbs(left, is_signed)?, self.limbs(right, is_signed)?);
        if name.contains('g') {
            std::mem::swap(&mut left, &mut right);
        }
        // The highest limbs that differ decide.
        let mut result = Operand::Int(
            matches!(name, "eq" | "ule" | "uge" | "sle" | "sge").into(),
            1,
        );
        for (index, (&a, &b)) in left.iter().zip(&right).enumerate() {
            let verdict = match name {
                "eq" | "ne" => Operand::Int((name == "ne").into(), 1),
                _ => self.less(
                    (a, 64),
                    (b, 64),
                    is_signed && index + 1 == left.len(),
                    false,
                ),
            };
            let same = self.compare(Predicate::Eq, a, b);
            result = self.select(same, result, verdict);
        }
        Ok(result)
    }
}
