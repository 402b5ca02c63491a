//! Large arrays and structs that LLVM handles as one value, as it does for `read_volatile`.
//!
//! Such a value is kept in a local of its own, so that to load or store it is a block copy.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, leaves};
use crate::ir::{Access, GlobalId, Op, Operand, Symbol};
use crate::llvm::{Kind, Ordering, Result, Type, Typed, Value};

/// A value with no more scalars than this stays in registers.
pub const FEW: u32 = 8;

/// The large values of a function.
#[derive(Default)]
pub struct Bulk<'a> {
    /// The address of each `%name` that is in memory.
    values: FxHashMap<&'a str, Operand>,
    /// The locals that hold them. No pointer of the program reaches one.
    pub homes: FxHashSet<GlobalId>,
}

fn scalars(ty: &Type) -> u32 {
    match ty {
        Type::Array(count, element) => count.saturating_mul(scalars(element)),
        Type::Struct(fields, _) => fields.iter().map(scalars).fold(0, u32::saturating_add),
        _ => 1,
    }
}

pub fn is_bulky(ty: &Type) -> bool {
    scalars(ty) > FEW
}

pub fn copy(to: Operand, from: Operand, length: u32) -> Op {
    Op::Copy {
        to,
        from,
        length: Operand::int(length.into(), 2),
        may_overlap: false,
    }
}

impl Bulk<'_> {
    pub fn address_of(&self, it: &Typed) -> Option<Operand> {
        match it.value {
            Value::Local(name) => self.values.get(name).copied(),
            _ => None,
        }
    }

    pub fn home_of(&self, operand: Operand) -> Option<(GlobalId, u16)> {
        match operand {
            Operand::Address(Symbol::Global(id), offset) if self.homes.contains(&id) => {
                Some((id, offset))
            }
            _ => None,
        }
    }
}

impl<'a> Builder<'_, '_, 'a> {
    /// Lowers an instruction if it makes, takes apart or stores a large value, and says if it did.
    pub fn bulk(&mut self, kind: &Kind<'a>, name: Option<&'a str>) -> Result<bool> {
        let name = name.unwrap_or_default();
        let address = match kind {
            Kind::Load(flags, Ordering::NotAtomic, ty, pointer) if is_bulky(ty) => {
                let (from, home) = (self.pointer(pointer)?, self.new_home(ty.size())?);
                self.fenced(copy(home, from, ty.size()), flags.volatile);
                home
            }
            Kind::Store(flags, Ordering::NotAtomic, value, pointer) if is_bulky(&value.ty) => {
                let to = self.pointer(pointer)?;
                let op = match value.value {
                    Value::Zero => zero(to, &value.ty),
                    _ => copy(to, self.in_memory(value)?, value.ty.size()),
                };
                self.fenced(op, flags.volatile);
                return Ok(true);
            }
            Kind::Select(operands) if is_bulky(&operands[1].ty) => {
                let [condition, yes, no] = &**operands;
                let condition = self.scalar(condition)?;
                let (if_true, if_false) = (self.in_memory(yes)?, self.in_memory(no)?);
                let chosen = self.select(condition, if_true, if_false);
                self.rehome(chosen, &yes.ty)?
            }
            Kind::Freeze(value) => match self.bulk.address_of(value) {
                Some(address) => address,
                None => return Ok(false),
            },
            Kind::Extract(whole, path) => {
                let Some(Operand::Address(home, start)) = self.bulk.address_of(whole) else {
                    return Ok(false);
                };
                let (mut ty, mut offset) = (&whole.ty, start);
                for &index in path {
                    let distance;
                    (distance, ty) = ty.member(index).ok_or("there is no such member")?;
                    offset = offset.wrapping_add(distance as u16);
                }
                if !is_bulky(ty) {
                    let operands = self.load_leaves(Operand::Address(home, offset), ty)?;
                    self.locals.insert(name, operands);
                    return Ok(true);
                }
                Operand::Address(home, offset)
            }
            _ => return Ok(false),
        };
        self.bulk.values.insert(name, address);
        Ok(true)
    }

    /// A phi of large values is one of their addresses. This copies each to a home of its own.
    pub fn settle_phis(&mut self, mut phis: Vec<(&'a str, Operand, &Type)>) -> Result<()> {
        // One may come from the home of another, so several take two steps.
        for _ in 0..phis.len().min(2) {
            for (name, address, ty) in &mut phis {
                *address = self.rehome(*address, ty)?;
                self.bulk.values.insert(name, *address);
            }
        }
        Ok(())
    }

    /// The address of a large value, which is put in memory if it is not there.
    pub fn in_memory(&mut self, it: &Typed<'a>) -> Result<Operand> {
        if let Some(address) = self.bulk.address_of(it) {
            return Ok(address);
        }
        let home = self.new_home(it.ty.size())?;
        match it.value {
            Value::Zero | Value::Undefined => _ = self.emit_many(zero(home, &it.ty), &[]),
            _ => {
                for (leaf, operand) in leaves(&it.ty)?.into_iter().zip(self.operands(it)?) {
                    self.emit_many(
                        Op::Store(Access::new(home, leaf.offset as i16), operand),
                        &[],
                    );
                }
            }
        }
        Ok(home)
    }

    pub fn load_leaves(&mut self, address: Operand, ty: &Type) -> Result<Vec<Operand>> {
        let loads = leaves(ty)?.into_iter().map(|leaf| {
            let loaded = self.emit(
                Op::Load(Access::new(address, leaf.offset as i16)),
                leaf.width,
            );
            self.clear_spare(loaded, leaf.bits)
        });
        Ok(loads.collect())
    }

    pub fn new_home(&mut self, size: u32) -> Result<Operand> {
        let home = self.local(size, 1)?;
        if let Operand::Address(Symbol::Global(id), _) = home {
            self.bulk.homes.insert(id);
        }
        Ok(home)
    }

    fn rehome(&mut self, address: Operand, ty: &Type) -> Result<Operand> {
        let home = self.new_home(ty.size())?;
        self.emit_many(copy(home, address, ty.size()), &[]);
        Ok(home)
    }

    pub fn fenced(&mut self, op: Op, volatile: bool) {
        if volatile {
            let is_home = |it: &Operand| self.bulk.home_of(*it).is_some();
            let pointers = op
                .operands()
                .filter(|it| it.as_int().is_none() && !is_home(it));
            self.barrier_with(&pointers.collect::<Vec<_>>());
        }
        self.emit_many(op, &[]);
        if volatile {
            self.barrier();
        }
    }
}

fn zero(to: Operand, ty: &Type) -> Op {
    Op::Fill {
        to,
        byte: Operand::Int(0, 1),
        length: Operand::int(ty.size().into(), 2),
    }
}
