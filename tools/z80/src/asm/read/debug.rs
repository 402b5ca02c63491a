//! The directives that say which Rust source the code came from.

use super::Reader;
use crate::asm::sections::Location;
use crate::asm::syntax::cursor::Cursor;
use crate::asm::syntax::source::Site;
use crate::error::{Error, Result};
use crate::object::Place;
use std::collections::HashMap;

/// Files and places by their ids, which may be used before they are defined.
#[derive(Default)]
pub struct DebugNotes {
    pub files: HashMap<usize, String>,
    pub places: HashMap<usize, (Place, Site)>,
    /// Where each place starts to hold, or none does.
    pub marks: Vec<(Location, Option<usize>, Site)>,
    pub remarks: Vec<(Location, String)>,
}

/// These directives separate their operands with blanks or commas.
fn number(cursor: &mut Cursor<'_>, form: &str) -> Result<u32> {
    cursor.eat(",");
    let start = *cursor;
    let number = cursor.word().parse();
    cursor.eat(",");
    number.map_err(|_| start.expected("a decimal number", format!("write `{form}`")))
}

fn redefined(what: &str, id: usize) -> Error {
    Error::new(
        format!("{what} {id} is already defined"),
        "give each its own number",
    )
}

impl Reader<'_> {
    pub(super) fn file(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let id = number(cursor, ".file ID \"path\"")? as usize;
        let old = self.program.debug.files.insert(id, cursor.text()?);
        old.map_or(Ok(()), |_| Err(redefined("file", id)))
    }

    pub(super) fn place(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let form = ".place ID \"function\" FILE LINE COLUMN [INLINED_AT]";
        let id = number(cursor, form)? as usize;
        let place = Place {
            function: cursor.text()?,
            file: number(cursor, form)? as usize,
            line: number(cursor, form)?,
            column: number(cursor, form)?,
            inlined_at: if cursor.at_end() {
                None
            } else {
                Some(number(cursor, form)? as usize)
            },
        };
        let old = self.program.debug.places.insert(id, (place, self.site));
        old.map_or(Ok(()), |_| Err(redefined("place", id)))
    }

    pub(super) fn loc(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let id = if cursor.at_end() {
            None
        } else {
            Some(number(cursor, ".loc PLACE")? as usize)
        };
        let mark = (self.here(), id, self.site);
        self.program.debug.marks.push(mark);
        Ok(())
    }

    pub(super) fn remark(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let text = if cursor.eat("\"\"") {
            String::new()
        } else {
            cursor.text()?
        };
        let remark = (self.here(), text);
        self.program.debug.remarks.push(remark);
        Ok(())
    }
}
