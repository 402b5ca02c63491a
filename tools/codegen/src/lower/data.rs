//! Constants, and the first values of statics.

use super::builder::{leaves, low_bits, width_of};
use super::memory::{Distance, distances};
use super::{Lowering, Unit};
use crate::ir::{GlobalId, Operand};
use crate::llvm::{Kind, Result, Type, Typed, Value};

const NOT_LINKABLE: &str = "a constant is computed from an address in a way that the linker cannot; compute it at run time";

impl<'a> Lowering<'_, 'a> {
    pub(super) fn lower_data(&mut self, id: GlobalId, unit: Unit, value: &Typed<'a>) -> Result<()> {
        self.module.globals[id].bytes = vec![0; usize::from(self.module.globals[id].size)];
        self.write_constant(id, unit, 0, value)?;
        let global = &mut self.module.globals[id];
        if global.pointers.is_empty() && global.bytes.iter().all(|&byte| byte == 0) {
            global.bytes = Vec::new();
        }
        Ok(())
    }

    fn write_constant(
        &mut self,
        id: GlobalId,
        unit: Unit,
        at: usize,
        it: &Typed<'a>,
    ) -> Result<()> {
        let bytes = match &it.value {
            Value::Zero | Value::Undefined => return Ok(()),
            Value::Aggregate(members) => {
                let mut at = at;
                for member in members {
                    self.write_constant(id, unit, at, member)?;
                    at = at.saturating_add(member.ty.size() as usize);
                }
                return Ok(());
            }
            Value::Bytes(bytes) => bytes.clone(),
            _ => match self.constant(unit, it)?.ok_or(NOT_LINKABLE)? {
                Operand::Int(bits, width) => bits.to_le_bytes()[..usize::from(width)].to_vec(),
                Operand::Address(symbol, offset) => {
                    self.module.globals[id]
                        .pointers
                        .push((at as u16, symbol, offset));
                    vec![0; 2]
                }
                Operand::Value(_) | Operand::Undefined(_) => return Ok(()),
            },
        };
        let room = self.module.globals[id].bytes.get_mut(at..);
        let room = room.and_then(|rest| rest.get_mut(..bytes.len()));
        room.ok_or("a constant is larger than its type")?
            .copy_from_slice(&bytes);
        Ok(())
    }

    /// A scalar constant, or `None` if it takes instructions to compute.
    pub(super) fn constant(&mut self, unit: Unit, it: &Typed<'a>) -> Result<Option<Operand>> {
        let bits = it.ty.bits().ok_or("expected a number or a pointer")?;
        let width = width_of(bits)?;
        let number = |number: u128| Operand::Int(number & low_bits(bits), width);
        Ok(match &it.value {
            Value::Bits(value) => Some(number(*value)),
            Value::Zero => Some(number(0)),
            Value::Undefined => Some(undefined(bits)),
            Value::Global(name) if bits == 16 => Some(self.address_of(unit, name)?),
            Value::Expression(kind) => match self.fold(unit, kind)? {
                Some(Operand::Int(value, _)) => Some(number(value)),
                address @ Some(Operand::Address(..)) if bits == 16 => address,
                _ => None,
            },
            _ => return Err("a value does not have its type".to_owned()),
        })
    }

    fn fold(&mut self, unit: Unit, kind: &Kind<'a>) -> Result<Option<Operand>> {
        let (base, distance) = match kind {
            Kind::Cast(_, _, operand, _) => return self.constant(unit, operand),
            Kind::Binary(opcode @ ("add" | "sub"), _, left, right) => match right.value {
                Value::Bits(bits) if *opcode == "add" => (left, bits),
                Value::Bits(bits) => (left, bits.wrapping_neg()),
                _ => return Ok(None),
            },
            Kind::ElementPointer(_, element, base, indices) => {
                match distances(element, indices)?[..] {
                    [] => (base, 0),
                    [Distance::Fixed(bytes)] => (base, u128::from(bytes)),
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        Ok(match self.constant(unit, base)? {
            Some(Operand::Int(bits, width)) => {
                Some(Operand::Int(bits.wrapping_add(distance), width))
            }
            Some(Operand::Address(symbol, offset)) => Some(Operand::Address(
                symbol,
                offset.wrapping_add(distance as u16),
            )),
            _ => None,
        })
    }
}

/// The spare bits of an odd width are always zero, even in an undefined value.
fn undefined(bits: u32) -> Operand {
    let width = bits.div_ceil(8) as u8;
    if bits.is_multiple_of(8) {
        Operand::Undefined(width)
    } else {
        Operand::Int(0, width)
    }
}

/// The scalars of an aggregate that is all undefined, or all zero.
pub fn uniform(ty: &Type, value: &Value) -> Result<Vec<Operand>> {
    let scalars = leaves(ty)?.into_iter().map(|leaf| match value {
        Value::Undefined => undefined(leaf.bits),
        _ => Operand::Int(0, leaf.width),
    });
    Ok(scalars.collect())
}
