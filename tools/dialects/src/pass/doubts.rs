//! Numbers and data that may point into code with an `org`, and would not follow when it is moved.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use super::Pass;
use super::operand::Operand::{self, At, Number, Pair, Single};
use crate::error::Error;
use crate::keywords::among;
use crate::rules::whole;
use crate::value::{Motion, Value};

#[derive(Default)]
pub struct Doubts {
    first: Option<Error>,
    /// About what BC holds, until an instruction shows that it is a count or a port.
    in_bc: Option<Error>,
    /// About what 8-bit registers hold, in case one becomes the high byte of an address.
    in_singles: BTreeMap<&'static str, Error>,
}

impl Doubts {
    pub fn first(self) -> Option<Error> {
        self.first.or(self.in_bc)
    }

    fn add(&mut self, doubt: Option<Error>) {
        self.first = self.first.take().or(doubt);
    }
}

impl Pass<'_> {
    pub(super) fn doubt_instruction(&mut self, mnemonic: &str, operands: &[Operand]) {
        self.layout.current().has_instructions = true;
        let is_bc = |it: &Operand| matches!(it, Single("b" | "c") | Pair("bc") | At("bc"));
        if among("ldir lddr cpir cpdr", mnemonic).is_some() || operands.contains(&At("c")) {
            self.doubts.in_bc = None;
        } else if mnemonic != "ld" || operands.iter().any(is_bc) {
            let doubt = self.doubts.in_bc.take();
            self.doubts.add(doubt);
        }
        match (mnemonic, operands) {
            ("ld", [Pair("bc"), Number(value)]) => self.doubts.in_bc = self.as_address(value),
            ("ld", [Pair(_), Number(value)]) => self.doubt_word(value),
            ("ld", [Single("h" | "d" | "ixh" | "iyh"), Number(value)]) => self.doubt_page(value),
            ("ld", [Single("h" | "d" | "ixh" | "iyh"), Single(from)]) => self.doubt_single(from),
            ("ld", [At("bc"), _] | [_, At("bc")]) => self.doubt_single("b"),
            ("ld", [Single(to), from]) => {
                let doubt = match from {
                    Number(value) => self.as_page(value),
                    Single(from) => self.doubts.in_singles.get(from).cloned(),
                    _ => None,
                };
                self.doubts.in_singles.remove(to);
                self.doubts.in_singles.extend(doubt.map(|it| (*to, it)));
            }
            ("add" | "adc" | "or" | "xor", [Number(value)] | [Single("a"), Number(value)]) => {
                let doubt = self.as_page(value);
                self.doubts.in_singles.extend(doubt.map(|it| ("a", it)));
            }
            _ => {}
        }
    }

    fn doubt_single(&mut self, register: &str) {
        let doubt = self.doubts.in_singles.remove(register);
        self.doubts.add(doubt);
    }

    pub(super) fn doubt_word(&mut self, value: &Value) {
        let doubt = self.as_address(value);
        self.doubts.add(doubt);
    }

    /// Data that has an `org` to itself may be a dump of a binary.
    pub(super) fn doubt_byte(&mut self, value: &Value) {
        let block = self.whole_block(self.layout.blocks.len() - 1);
        if block.is_some_and(|it| it.org.is_some() && !it.has_instructions) {
            self.doubt_page(value);
        }
    }

    pub(super) fn doubt_file(&mut self, path: &Path, bytes: &[u8]) {
        let mut pages = (1..=255).filter(|page| bytes.contains(page));
        if let Some(block) = pages.find_map(|page| self.block_in_page(page.into())) {
            let doubt = self.doubt(&format!("{} may hold addresses", path.display()), block);
            self.doubts.add(Some(doubt));
        }
    }

    /// A part that follows the code may be there for the hardware: a restart, or the screen.
    pub(super) fn doubt_org(&mut self) {
        let index = self.layout.blocks.len() - 1;
        let is_later = self.layout.blocks.iter().any(|it| it.has_bytes);
        let block = self
            .whole_block(index)
            .filter(|it| is_later && it.has_bytes);
        if block.is_some_and(|it| it.start < 0x40 || it.start >= 0xC000 && !it.has_instructions) {
            let doubt = self.doubt("these bytes may be of use only", index);
            self.doubts.add(Some(doubt));
        }
    }

    fn doubt_page(&mut self, value: &Value) {
        let doubt = self.as_page(value);
        self.doubts.add(doubt);
    }

    fn as_page(&self, value: &Value) -> Option<Error> {
        let &Value::Known(number, Motion::Fixed) = value else {
            return None;
        };
        let page = Some(whole(number)).filter(|page| (1..=255).contains(page))?;
        let what = format!("&{page:02X} may be the high byte of an address");
        Some(self.doubt(&what, self.block_in_page(page)?))
    }

    fn as_address(&self, value: &Value) -> Option<Error> {
        let &Value::Known(number, Motion::Fixed) = value else {
            return None;
        };
        let address = Some(whole(number) & 0xFFFF).filter(|it| *it != 0)?;
        let block = self.block_with_an_org(address..address + 1)?;
        Some(self.doubt(&format!("&{address:04X} may be an address"), block))
    }

    fn block_in_page(&self, page: i64) -> Option<usize> {
        self.block_with_an_org(page << 8..(page + 1) << 8)
    }

    /// One that has bytes among `addresses`, as the pass before found it.
    pub(super) fn block_with_an_org(&self, addresses: Range<i64>) -> Option<usize> {
        (self.earlier.as_ref()?.layout.blocks.iter()).position(|it| {
            it.org.is_some() && it.has_bytes && it.start < addresses.end && addresses.start < it.end
        })
    }

    fn doubt(&self, what: &str, block: usize) -> Error {
        let (start, end) = self
            .whole_block(block)
            .map_or((0, 1), |it| (it.start, it.end));
        self.locate(Error::new(
            format!(
                "{what} in &{start:04X} to &{:04X}, which the linker moves from its `org`",
                end - 1
            ),
            "if the source and its files point there only by labels, add `movable = true` to \
             `z80_global_asm!`; otherwise write a label for the number, or bring in what was made \
             for a fixed address as a binary",
        ))
    }
}
