//! Stores each number that had to wait, or asks the linker to.

use super::Finisher;
use crate::asm::evaluate::Expr;
use crate::asm::sections::{Fixup, store};
use crate::asm::value::{Address, Base, Binary, Part, Unary, Value};
use crate::error::{Error, Result};
use crate::isa::Field;
use crate::object::{Relocation, RelocationKind, Target};

impl Finisher<'_> {
    pub(super) fn fix(&mut self, fixup: &Fixup) -> Result<()> {
        let (section, offset) = (fixup.at.section, self.offset(fixup.at));
        let number = match (fixup.field, self.value(&fixup.value)?) {
            (Field::Relative, target) => self.distance(fixup, target)?,
            (_, Value::Number(number)) => number,
            (Field::Displacement, value @ Value::Address(_)) => self.number(value)?,
            (_, Value::Address(address)) => self.relocate(fixup, address)?,
        };
        store(
            &mut self.object.sections[section].bytes[offset..],
            fixup.field,
            number,
        )
    }

    fn distance(&self, fixup: &Fixup, target: Value) -> Result<i64> {
        let field = self.value(&Expr::At(fixup.at))?;
        if let Ok(Value::Number(distance)) = target.binary(Binary::Subtract, field) {
            return Ok(distance.wrapping_sub(1));
        }
        let cause = match target {
            Value::Address(Address {
                base: Base::External(name),
                ..
            }) => self.program.symbols.undefined(name).cause().to_owned(),
            _ => "the target is not in this section".to_owned(),
        };
        Err(Error::new(
            cause,
            "`jr` and `djnz` need a label of their own section; `jmp` goes anywhere",
        ))
    }

    /// Leaves `address` to the linker, and returns what the field holds until then.
    fn relocate(&mut self, fixup: &Fixup, address: Address) -> Result<i64> {
        use RelocationKind as Kind;
        let Address {
            base,
            offset,
            part,
            plus,
        } = address;
        // In a page-aligned section the low byte is known already.
        if let (Field::Byte, Part::Low) = (fixup.field, part)
            && let Value::Number(low) = Value::Address(address).unary(Unary::Low)?
        {
            return Ok(low);
        }
        let (kind, within, addend, held) = match (fixup.field, part, base) {
            (Field::Word, Part::Whole, _) => (Kind::Word, 0, 0, 0),
            (Field::Word, Part::Page, _) => (Kind::High, 1, plus & !0xFF, plus & 0xFF),
            (Field::Word, Part::Low, _) if plus == 0 => (Kind::Low, 0, 0, 0),
            (Field::Word, Part::High, _) if plus == 0 => (Kind::High, 0, 0, 0),
            (Field::Byte, Part::Low, _) => (Kind::Low, 0, plus, 0),
            (Field::Byte, Part::High, _) => (Kind::High, 0, plus << 8, 0),
            // The linker script may define it as a small number.
            (Field::Byte, Part::Whole, Base::External(_)) => (Kind::Byte, 0, 0, 0),
            (Field::Byte, ..) => {
                let cause = "an address does not fit in a byte";
                return Err(Error::new(
                    cause,
                    "take one byte of it with `lo()` or `hi()`",
                ));
            }
            _ => return Err(address.not_known()),
        };
        let target = match base {
            Base::Section { section, .. } => Target::Section(section),
            Base::External(name) => {
                let (symbols, undefined) = (&self.program.symbols, &mut self.object.undefined);
                let text = symbols.text(name);
                if kind == Kind::Byte && text.len() == 1 {
                    let cure = format!("define it; the character is written '{text}'");
                    return Err(Error::new(symbols.undefined(name).cause(), cure));
                }
                Target::Undefined(*self.externals.entry(name).or_insert_with(|| {
                    let error = self.source.locate(symbols.undefined(name), fixup.site);
                    undefined.push((text.to_owned(), error));
                    undefined.len() - 1
                }))
            }
            Base::Fragment { .. } => return Err(address.not_known()),
        };
        let (addend, offset) = (
            offset.wrapping_add(addend) as i32,
            self.offset(fixup.at) + within,
        );
        let relocations = &mut self.object.sections[fixup.at.section].relocations;
        relocations.push(Relocation {
            offset,
            kind,
            target,
            addend,
        });
        Ok(held)
    }
}
