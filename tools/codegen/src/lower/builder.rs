//! The function being built, and short ways to add to it.
//!
//! An integer whose bits do not fill its bytes is kept with its spare bits zero.

use rustc_hash::FxHashMap;

use super::bulk::Bulk;
use super::data::uniform;
use super::{Lowering, Unit};
use crate::ir::{
    Binary, Cast, Facts, Function, FunctionId, Instruction, Op, Operand, Predicate, signed,
};
use crate::llvm::{Result, Type, Typed, Value};

/// A struct or array that is passed about by value has no more scalars than this.
const MOST_LEAVES: usize = 1024;

pub struct Builder<'l, 's, 'a> {
    pub lowering: &'l mut Lowering<'s, 'a>,
    pub unit: Unit,
    pub id: FunctionId,
    pub function: Function,
    /// The instructions of the current block.
    pub instructions: Vec<Instruction>,
    /// The scalars of each `%name`.
    pub locals: FxHashMap<&'a str, Vec<Operand>>,
    pub bulk: Bulk<'a>,
    /// Whether the flags of the current instruction may be passed on.
    pub trusts_flags: bool,
}

/// A scalar inside a type.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub offset: u32,
    pub bits: u32,
    pub width: u8,
}

pub fn leaves(ty: &Type) -> Result<Vec<Leaf>> {
    let mut leaves = Vec::new();
    add_leaves(ty, 0, &mut leaves)?;
    Ok(leaves)
}

fn add_leaves(ty: &Type, offset: u32, leaves: &mut Vec<Leaf>) -> Result<()> {
    if leaves.len() > MOST_LEAVES {
        return Err(format!(
            "LLVM builds a value of more than {MOST_LEAVES} parts in registers; \
             give the large array or struct here a name, and call `core::hint::black_box(&mut name)`"
        ));
    }
    if let Type::Int(bits @ 129..) = *ty {
        for first in (0..bits).step_by(64) {
            let limb = Type::Int((bits - first).min(64));
            add_leaves(&limb, offset.saturating_add(first / 8), leaves)?;
        }
    } else if let Some(bits) = ty.bits() {
        let width = width_of(bits)?;
        leaves.push(Leaf {
            offset,
            bits,
            width,
        });
    } else if ty.size() > 0 {
        for (distance, member) in (0..).map_while(|index| ty.member(index)) {
            add_leaves(member, offset.saturating_add(distance), leaves)?;
        }
    }
    Ok(())
}

/// The bytes that hold this many bits.
pub fn width_of(bits: u32) -> Result<u8> {
    if bits > 128 {
        return Err(format!(
            "LLVM made an integer of {bits} bits where the most is 128; \
             put `core::hint::black_box` round the 128-bit values here"
        ));
    }
    Ok(bits.div_ceil(8) as u8)
}

/// A number whose `bits` lowest bits are set.
pub fn low_bits(bits: u32) -> u128 {
    u128::MAX.checked_shr(128 - bits).unwrap_or(0)
}

impl<'a> Builder<'_, '_, 'a> {
    /// The scalars of any operand.
    pub fn operands(&mut self, it: &Typed<'a>) -> Result<Vec<Operand>> {
        if let Some(address) = self.bulk.address_of(it) {
            return self.load_leaves(address, &it.ty);
        }
        let operands = match &it.value {
            Value::Local(name) => {
                let known = self.locals.get(name).cloned();
                known.ok_or_else(|| format!("`%{name}` is used before it is defined"))?
            }
            Value::Zero | Value::Undefined => uniform(&it.ty, &it.value)?,
            Value::Bytes(bytes) => bytes
                .iter()
                .map(|&byte| Operand::Int(byte.into(), 1))
                .collect(),
            Value::Aggregate(members) => {
                let members = members.iter().map(|member| self.operands(member));
                members.collect::<Result<Vec<_>>>()?.concat()
            }
            value => match (self.lowering.constant(self.unit, it)?, value) {
                (Some(constant), _) => vec![constant],
                (None, Value::Expression(kind)) => self.compute(kind)?,
                (None, _) => Vec::new(),
            },
        };
        let widths = operands.iter().map(|&operand| self.width(operand));
        if !widths.eq(leaves(&it.ty)?.iter().map(|leaf| leaf.width)) {
            return Err("a value does not have its type".to_owned());
        }
        Ok(operands)
    }

    pub fn scalar(&mut self, it: &Typed<'a>) -> Result<Operand> {
        Ok(self.sized(it)?.0)
    }

    /// A scalar and its bits.
    pub fn sized(&mut self, it: &Typed<'a>) -> Result<(Operand, u32)> {
        let bits = it.ty.bits().ok_or("expected a number or a pointer")?;
        width_of(bits)?;
        Ok((self.operands(it)?[0], bits))
    }

    pub fn width(&self, operand: Operand) -> u8 {
        self.function.width(operand)
    }

    /// The bits that the bytes of `operand` hold.
    pub fn room(&self, operand: Operand) -> u32 {
        8 * u32::from(self.width(operand))
    }

    /// A number as wide as `model`.
    pub fn like(&self, model: Operand, number: u128) -> Operand {
        Operand::int(number, self.width(model))
    }

    pub fn emit_many(&mut self, op: Op, widths: &[u8]) -> Vec<Operand> {
        let results: Vec<_> = widths
            .iter()
            .map(|&width| self.function.new_value(width))
            .collect();
        let operands = results.iter().copied().map(Operand::Value).collect();
        let place = self.lowering.place;
        self.instructions.push(Instruction { results, op, place });
        operands
    }

    pub fn emit(&mut self, op: Op, width: u8) -> Operand {
        self.emit_many(op, &[width])[0]
    }

    pub fn binary(&mut self, op: Binary, left: Operand, right: Operand) -> Operand {
        self.binary_with(op, left, right, Facts::default())
    }

    pub fn binary_with(
        &mut self,
        op: Binary,
        left: Operand,
        right: Operand,
        facts: Facts,
    ) -> Operand {
        let facts = if self.trusts_flags {
            facts
        } else {
            Facts::default()
        };
        self.emit(Op::Binary(op, left, right, facts), self.width(left))
    }

    /// An operation whose right operand is a number.
    pub fn by(&mut self, op: Binary, left: Operand, number: impl Into<u128>) -> Operand {
        match (op, left, number.into()) {
            (Binary::Add | Binary::Sub | Binary::Shl | Binary::LShr | Binary::AShr, _, 0) => left,
            (Binary::LShr, Operand::Int(number, width), bits @ ..128) => {
                Operand::Int(number >> bits, width)
            }
            (_, _, number) => self.binary(op, left, self.like(left, number)),
        }
    }

    pub fn compare(&mut self, predicate: Predicate, left: Operand, right: Operand) -> Operand {
        self.emit(Op::Compare(predicate, left, right), 1)
    }

    pub fn is_negative(&mut self, operand: Operand) -> Operand {
        self.compare(Predicate::SLt, operand, self.like(operand, 0))
    }

    pub fn is_nonzero(&mut self, operand: Operand) -> Operand {
        self.compare(Predicate::Ne, operand, self.like(operand, 0))
    }

    pub fn negate(&mut self, operand: Operand) -> Operand {
        self.binary(Binary::Sub, self.like(operand, 0), operand)
    }

    pub fn select(&mut self, condition: Operand, if_true: Operand, if_false: Operand) -> Operand {
        self.emit(
            Op::Select(condition, if_true, if_false),
            self.width(if_true),
        )
    }

    /// Cuts or extends to `width` bytes.
    pub fn resize(&mut self, operand: Operand, width: u8, is_signed: bool) -> Operand {
        let cast = match operand {
            _ if self.width(operand) == width => return operand,
            Operand::Int(bits, from) if is_signed => {
                return Operand::int(signed(bits, from).cast_unsigned(), width);
            }
            Operand::Int(bits, _) => return Operand::int(bits, width),
            _ if self.width(operand) > width => Cast::Truncate,
            _ if is_signed => Cast::SignExtend,
            _ => Cast::ZeroExtend,
        };
        self.emit(Op::Cast(cast, operand), width)
    }

    /// Clears the bits above the lowest `bits`.
    pub fn clear_spare(&mut self, operand: Operand, bits: u32) -> Operand {
        match operand {
            _ if self.room(operand) == bits => operand,
            Operand::Int(number, width) => Operand::Int(number & low_bits(bits), width),
            _ => self.by(Binary::And, operand, low_bits(bits)),
        }
    }

    /// Copies the sign of a number of `bits` bits into its spare bits.
    pub fn fill_spare(&mut self, operand: Operand, bits: u32) -> Operand {
        let spare = self.room(operand) - bits;
        if let Operand::Int(number, width) = operand {
            let number = (number << (128 - bits)).cast_signed() >> (128 - bits);
            return Operand::int(number.cast_unsigned(), width);
        }
        if bits == 1 {
            return self.negate(operand);
        }
        let at_top = self.by(Binary::Shl, operand, spare);
        self.by(Binary::AShr, at_top, spare)
    }

    /// A number of `bits` bits as the same number in `width` whole bytes.
    pub fn extend(
        &mut self,
        (operand, bits): (Operand, u32),
        width: u8,
        is_signed: bool,
    ) -> Operand {
        let whole = if is_signed {
            self.fill_spare(operand, bits)
        } else {
            operand
        };
        self.resize(whole, width, is_signed)
    }

    /// Records the bounds of a value from pairs of a first number and the one after the last.
    pub fn promise(&mut self, operand: Operand, bits: u32, ranges: &[u128]) {
        let mut bounds = None;
        for range in ranges.chunks_exact(2) {
            let (first, last) = (
                range[0] & low_bits(bits),
                range[1].wrapping_sub(1) & low_bits(bits),
            );
            if first > last {
                return;
            }
            let (low, high) = bounds.unwrap_or((first, last));
            bounds = Some((first.min(low), last.max(high)));
        }
        let odd = (bits < self.room(operand)).then(|| (0, low_bits(bits)));
        if let (Operand::Value(value), Some((low, high))) = (operand, bounds.or(odd)) {
            self.function.promised.push((value, low, high));
        }
    }
}
