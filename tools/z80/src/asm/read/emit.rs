//! The statements that choose a section or add bytes to it.

use super::{MAX_TOTAL, Reader};
use crate::asm::evaluate::Expr;
use crate::asm::sections::{
    Fixup, Fragment, Jump, Location, MAX_SECTION_BYTES, Section, Tail, store,
};
use crate::asm::syntax::cursor::Cursor;
use crate::asm::syntax::instruction::Mnemonic;
use crate::error::{Error, Result};
use crate::isa::{Field, Instruction};

impl Reader<'_> {
    fn current(&mut self) -> &mut Section {
        &mut self.program.sections[self.section]
    }

    pub(super) fn enter_section(&mut self, name: &str) {
        let sections = &mut self.program.sections;
        self.section = *self
            .section_indices
            .entry(name.to_owned())
            .or_insert_with(|| {
                sections.push(Section::new(name, self.site));
                sections.len() - 1
            });
    }

    pub(super) fn section_directive(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let name = cursor.name()?;
        // The name alone decides the kind, so GNU's flags add nothing.
        while cursor.eat(",") {
            cursor.raw_operand();
        }
        self.enter_section(&name);
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.emitted += bytes.len();
        let section = &mut self.program.sections[self.section];
        if bytes.iter().any(|&byte| byte != 0) {
            section.check_loaded()?;
        }
        let fragment = section.open_fragment();
        fragment.bytes.extend(bytes);
        if fragment.bytes.len() as i64 > MAX_SECTION_BYTES || self.emitted > MAX_TOTAL {
            return Err(section.too_big());
        }
        Ok(())
    }

    fn end_fragment(&mut self, tail: Tail) {
        let site = self.site;
        self.current().open_fragment().tail = Some((tail, site));
        self.current().fragments.push(Fragment::default());
    }

    /// Stores `value` in the bytes at `at`, now if it is a number and otherwise at the end.
    fn fill_in(&mut self, at: Location, field: Field, value: &Expr) -> Result<()> {
        if !matches!(value, Expr::Number(0)) {
            self.current().check_loaded()?;
        }
        if let Expr::Number(number) = value
            && field != Field::Relative
        {
            let bytes = &mut self.current().open_fragment().bytes;
            return store(&mut bytes[at.offset as usize..], field, *number);
        }
        self.program.fixups.push(Fixup {
            at,
            field,
            value: value.clone(),
            site: self.site,
        });
        Ok(())
    }

    pub(super) fn instruction(
        &mut self,
        mnemonic: Mnemonic,
        cursor: Cursor<'_>,
        text: &str,
    ) -> Result<()> {
        self.current().check_loaded()?;
        match (mnemonic, self.parser(cursor).instruction(mnemonic, text)?) {
            (Mnemonic::Jmp, Instruction::Jp(cond, target)) if cond.is_none_or(|c| c.suits_jr()) => {
                self.end_fragment(Tail::Jump {
                    kind: Jump::If(cond),
                    target,
                    long: false,
                });
            }
            (Mnemonic::Djmp, Instruction::Djnz(target)) => {
                self.end_fragment(Tail::Jump {
                    kind: Jump::CountDown,
                    target,
                    long: false,
                });
            }
            (_, instruction) => {
                let template = instruction
                    .template()
                    .expect("the parser gives only real forms");
                let start = self.here();
                self.append(&template.code)?;
                for (offset, field, value) in template.fields.into_iter().flatten() {
                    let at = Location {
                        offset: start.offset + offset as i64,
                        ..start
                    };
                    self.fill_in(at, field, value)?;
                }
            }
        }
        Ok(())
    }

    /// A list of values, each `width` bytes long. `$` is the start of the whole list.
    pub(super) fn data(&mut self, width: u8, cursor: &mut Cursor<'_>) -> Result<()> {
        let start = self.here();
        loop {
            let mut ahead = *cursor;
            if width == 1
                && matches!(ahead.peek(), Some(b'"' | b'\''))
                && let string = ahead.string()?
                && ahead.at_operand_end()
            {
                *cursor = ahead;
                self.append(&string)?;
            } else {
                let mut parser = self.parser(*cursor);
                parser.here = start;
                let value = parser.expression()?;
                *cursor = parser.cursor;
                self.datum(width, &value)?;
            }
            if !cursor.eat(",") {
                return Ok(());
            }
        }
    }

    fn datum(&mut self, width: u8, value: &Expr) -> Result<()> {
        let at = self.here();
        let (zeros, field): (&[u8], _) = match width {
            1 => (&[0], Field::Byte),
            2 => (&[0, 0], Field::Word),
            _ => match self.program.symbols.constant(value)? {
                number @ -0x8000_0000..=0xFFFF_FFFF => {
                    return self.append(&(number as u32).to_le_bytes());
                }
                number => {
                    let cause = format!("{number} does not fit in 32 bits");
                    return Err(Error::new(cause, "mask it with `& &FFFFFFFF`"));
                }
            },
        };
        self.append(zeros)?;
        self.fill_in(at, field, value)
    }

    /// The optional last operand of `.space` and `.align`.
    fn fill_byte(&mut self, cursor: &mut Cursor<'_>) -> Result<u8> {
        let mut fill = [0];
        if cursor.eat(",") {
            store(&mut fill, Field::Byte, self.constant(cursor)?)?;
        }
        if fill != [0] {
            self.current().check_loaded()?;
        }
        Ok(fill[0])
    }

    pub(super) fn space(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let size = self.expression(cursor)?;
        let fill = self.fill_byte(cursor)?;
        match self.program.symbols.constant(&size) {
            Ok(size @ 0..=MAX_SECTION_BYTES) => self.append(&vec![fill; size as usize])?,
            // It waits for the layout, which also reports a bad size.
            _ => self.end_fragment(Tail::Space { size, fill }),
        }
        Ok(())
    }

    pub(super) fn align(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let to = self.constant(cursor)?;
        if !(1..=0x8000).contains(&to) || to.count_ones() != 1 {
            return Err(Error::new(
                format!("cannot align to {to} bytes"),
                "give a power of two from 1 to 32768, such as 256 for a page",
            ));
        }
        let fill = self.fill_byte(cursor)?;
        if to > 1 {
            let section = self.current();
            section.alignment = section.alignment.max(to);
            self.end_fragment(Tail::Align { to, fill });
        }
        Ok(())
    }
}
