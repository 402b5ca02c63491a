//! Integer arithmetic, comparisons and casts.

use super::builder::{Builder, width_of};
use crate::ir::{Binary, Facts, Operand, Predicate};
use crate::llvm::{Flags, Result, Type, Typed};

impl<'a> Builder<'_, '_, 'a> {
    pub fn arithmetic(
        &mut self,
        opcode: &str,
        flags: Flags,
        left: &Typed<'a>,
        right: &Typed<'a>,
    ) -> Result<Operand> {
        let ((mut left, bits), mut right) = (self.sized(left)?, self.scalar(right)?);
        let op = match opcode {
            "add" => Binary::Add,
            "sub" => Binary::Sub,
            "mul" => Binary::Mul,
            "udiv" => Binary::UDiv,
            "sdiv" => Binary::SDiv,
            "urem" => Binary::URem,
            "srem" => Binary::SRem,
            "and" => Binary::And,
            "or" => Binary::Or,
            "xor" => Binary::Xor,
            "shl" => Binary::Shl,
            "lshr" => Binary::LShr,
            _ => Binary::AShr,
        };
        if bits == self.room(left) {
            // On an `Or`, no wrapping says that it is also an addition.
            let facts = Facts {
                no_unsigned_wrap: flags.no_unsigned_wrap || flags.disjoint,
                no_signed_wrap: flags.no_signed_wrap || flags.disjoint,
                ..Facts::default()
            };
            return Ok(self.binary_with(op, left, right, facts));
        }
        if matches!(op, Binary::SDiv | Binary::SRem | Binary::AShr) {
            left = self.fill_spare(left, bits);
        }
        if matches!(op, Binary::SDiv | Binary::SRem) {
            right = self.fill_spare(right, bits);
        }
        let result = self.binary(op, left, right);
        Ok(match op {
            Binary::And | Binary::Or | Binary::Xor | Binary::UDiv | Binary::URem => result,
            _ => self.clear_spare(result, bits),
        })
    }

    pub fn comparison(
        &mut self,
        name: &str,
        flags: Flags,
        left: &Typed<'a>,
        right: &Typed<'a>,
    ) -> Result<Operand> {
        let (left, right) = (self.sized(left)?, self.sized(right)?);
        let is_signed = name.starts_with('s') && !flags.sign_is_known;
        Ok(match name {
            "eq" => self.compare(Predicate::Eq, left.0, right.0),
            "ne" => self.compare(Predicate::Ne, left.0, right.0),
            "ult" | "slt" => self.less(left, right, is_signed, false),
            "ule" | "sle" => self.less(left, right, is_signed, true),
            "ugt" | "sgt" => self.less(right, left, is_signed, false),
            "uge" | "sge" => self.less(right, left, is_signed, true),
            _ => return Err(format!("`{name}` is not a comparison")),
        })
    }

    pub fn less(
        &mut self,
        left: (Operand, u32),
        right: (Operand, u32),
        is_signed: bool,
        or_equal: bool,
    ) -> Operand {
        let width = self.width(left.0);
        let (left, right) = (
            self.extend(left, width, is_signed),
            self.extend(right, width, is_signed),
        );
        let predicate = match (is_signed, or_equal) {
            (false, false) => Predicate::ULt,
            (false, true) => Predicate::ULe,
            (true, false) => Predicate::SLt,
            (true, true) => Predicate::SLe,
        };
        self.compare(predicate, left, right)
    }

    pub fn cast(
        &mut self,
        opcode: &str,
        flags: Flags,
        from: &Typed<'a>,
        to: &Type,
    ) -> Result<Operand> {
        let bits = to.bits().ok_or("expected a number or a pointer")?;
        let (operand, width) = (self.sized(from)?, width_of(bits)?);
        match opcode {
            "fptrunc" | "fpext" => return self.float_to_float(operand, bits),
            "fptosi" | "fptoui" => {
                return self.float_to_integer(operand, bits, opcode == "fptosi", false);
            }
            "sitofp" | "uitofp" => {
                return self.integer_to_float(
                    operand,
                    bits,
                    opcode == "sitofp" || flags.sign_is_known,
                );
            }
            _ => {}
        }
        let resized = self.extend(operand, width, opcode == "sext");
        Ok(if opcode == "sext" || bits < operand.1 {
            self.clear_spare(resized, bits)
        } else {
            resized
        })
    }
}
