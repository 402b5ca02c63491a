//! Conditions and repeats.

use super::macros::Arguments;
use super::{MAX_NESTING, MAX_TOTAL, Reader};
use crate::asm::evaluate::Expr;
use crate::asm::syntax::cursor::Cursor;
use crate::asm::syntax::directive::Block;
use crate::asm::syntax::source::Kind;
use crate::error::{Error, Result};
use std::ops::Range;
use std::rc::Rc;

const MAX_REPEATS: i64 = 65_536;

impl Reader<'_> {
    /// Obeys the part of a block at `at`, and returns the index of the next statement to obey.
    pub(super) fn block(
        &mut self,
        block: Block,
        mut at: usize,
        mut cursor: Cursor<'_>,
        arguments: Option<&Rc<Arguments>>,
    ) -> Result<usize> {
        let statements = &self.source.statements;
        match block {
            Block::If | Block::IfDefined | Block::IfNotDefined => {
                while !self.is_chosen(at, arguments)? {
                    at = statements[at].next_part;
                }
            }
            // Met only at the end of the branch that was chosen.
            Block::ElseIf | Block::Else => {
                if block == Block::Else {
                    cursor.word();
                    cursor.expect_end()?;
                }
                while statements[at].kind != Kind::Block(Block::EndIf) {
                    self.count_expansion(0)?;
                    at = statements[at].next_part;
                }
            }
            Block::Rept => {
                cursor.word();
                self.repeat(at + 1..statements[at].next_part, cursor, arguments)?;
                at = statements[at].next_part;
            }
            Block::EndIf | Block::EndRept | Block::Macro | Block::EndMacro => {}
        }
        Ok(at + 1)
    }

    /// Whether reading goes on after this part of an `.if`, when no earlier part was chosen.
    fn is_chosen(&mut self, at: usize, arguments: Option<&Rc<Arguments>>) -> Result<bool> {
        self.site.statement = at;
        let text = self.text(at, arguments)?;
        let mut cursor = Cursor::new(&text);
        cursor.word();
        let chosen = match self.source.statements[at].kind {
            Kind::Block(Block::If | Block::ElseIf) => self.constant(&mut cursor)? != 0,
            Kind::Block(test @ (Block::IfDefined | Block::IfNotDefined)) => {
                let symbols = &mut self.program.symbols;
                let name = symbols.here(&cursor.name()?);
                let defined = symbols.resolve(name).is_some() || self.find_macro(name).is_some();
                defined == (test == Block::IfDefined)
            }
            _ => true,
        };
        cursor.expect_end()?;
        Ok(chosen)
    }

    fn repeat(
        &mut self,
        body: Range<usize>,
        mut cursor: Cursor<'_>,
        arguments: Option<&Rc<Arguments>>,
    ) -> Result<()> {
        let count = self.constant(&mut cursor)?;
        if !(0..=MAX_REPEATS).contains(&count) {
            let cure = format!("keep the count within 0 to {MAX_REPEATS}");
            return Err(Error::new(format!("cannot repeat {count} times"), cure));
        }
        let site = self.site;
        let counter = match cursor.eat(",") {
            true => Some(self.program.symbols.here(&cursor.name()?)),
            false => None,
        };
        cursor.expect_end()?;
        let hidden = counter.and_then(|counter| self.program.symbols.hide(counter, site));
        for pass in 0..count {
            if let Some(counter) = counter {
                self.program
                    .symbols
                    .assign(counter, Expr::Number(pass), site, self.source)?;
            }
            self.expand(body.clone(), arguments)?;
        }
        if let Some(counter) = counter {
            self.program.symbols.unhide(counter, hidden);
        }
        Ok(())
    }

    /// Obeys the body of a repeat or macro once.
    pub(super) fn expand(
        &mut self,
        body: Range<usize>,
        arguments: Option<&Rc<Arguments>>,
    ) -> Result<()> {
        if self.nesting == MAX_NESTING {
            return Err(Error::new(
                format!("macros and repeats are nested over {MAX_NESTING} deep"),
                "give a macro that uses itself an `.if` that ends the recursion",
            ));
        }
        self.count_expansion(0)?;
        let site = self.site;
        self.nesting += 1;
        self.run(body, arguments)?;
        self.nesting -= 1;
        self.site = site;
        Ok(())
    }

    /// Charges for one more line of `length` bytes. Even an empty one takes time.
    pub(super) fn count_expansion(&mut self, length: usize) -> Result<()> {
        self.expanded += length + 8;
        if self.expanded > MAX_TOTAL {
            return Err(Error::new(
                format!(
                    "macros and repeats expand to over {} MB of text",
                    MAX_TOTAL >> 20
                ),
                "lower the counts of the repeats around this line",
            ));
        }
        Ok(())
    }
}
