//! The engine's table of objects, read by the names of its classes.

use std::ops::Range;

use crate::{Cpc, Error, Image, Result};

/// The static that `objects!` declares, which starts with the records.
const SYMBOL: &str = "_::OBJECTS";
const RECORD_BYTES: usize = 16;
const KEYWORD: &[u8] = b"class ";

/// Where a game's classes of objects are. It reads the game's own `objects!`, so a test need not
/// change when a class grows or moves.
///
/// ```
/// use rustrad_harness::ObjectTable;
///
/// // In a test, this would be `include_str!("../src/main.rs")`.
/// const TABLE: ObjectTable = ObjectTable::declared_in(
///     "objects! {
///         impl Objects for Town {
///             class Coins[16] { Coin }
///             pub class Foes[6] { Rat, Crow }
///         }
///     }",
/// );
/// assert_eq!((TABLE.slots("Foes"), TABLE.slot_count()), (16..22, 22));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ObjectTable {
    source: &'static str,
}

/// A live object, as its record has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object {
    /// Its left edge.
    pub x: i16,
    /// Its top edge.
    pub y: i16,
    /// The number of its picture.
    pub frame: u16,
    /// `Flag::FacingRight`.
    pub faces_right: bool,
    /// `Flag::Dying`.
    pub is_dying: bool,
    /// `Flag::Hidden`.
    pub is_hidden: bool,
}

impl ObjectTable {
    /// Takes the text of the file that has the game's one `objects!`. The sizes there must be plain
    /// decimal numbers.
    pub const fn declared_in(source: &'static str) -> Self {
        Self { source }
    }

    /// The slots of a class.
    ///
    /// # Panics
    /// If there is no such class. In a `const`, that fails the build.
    #[track_caller]
    pub const fn slots(&self, class: &str) -> Range<usize> {
        let (mut rest, mut start) = (self.source.as_bytes(), 0);
        while let Some((name, size, after)) = next_class(rest) {
            if name.len() == class.len() && starts_with(name, class.as_bytes()) {
                return start..start + size;
            }
            (rest, start) = (after, start + size);
        }
        panic!("the source given to `ObjectTable::declared_in` has no such class");
    }

    /// How many slots all the classes have.
    pub const fn slot_count(&self) -> usize {
        let (mut rest, mut count) = (self.source.as_bytes(), 0);
        while let Some((_, size, after)) = next_class(rest) {
            (rest, count) = (after, count + size);
        }
        count
    }

    /// What is in each of these slots, in any emulator's copy of the RAM.
    pub fn read(image: &Image, ram: &[u8], slots: Range<usize>) -> Result<Vec<Option<Object>>> {
        let fail = |cause: &str| Error::Invalid(format!("cannot read slots {slots:?}: {cause}"));
        let table = image.symbol(SYMBOL);
        let table = table.ok_or_else(|| fail("the program must have exactly one `objects!`"))?;
        let bytes = ram.get(table.start().ram_offset() as usize..);
        let bytes = bytes.and_then(|it| it.get(..table.size as usize));
        let records = bytes.and_then(|it| it.as_chunks().0.get(slots.clone()));
        let records =
            records.ok_or_else(|| fail("they are past the end of the table or of RAM"))?;
        Ok(records.iter().map(Object::if_live).collect())
    }
}

impl Cpc {
    /// What is in each of these slots of the engine's table. An [`ObjectTable`] gives a class's slots.
    pub fn objects(&self, slots: Range<usize>) -> Result<Vec<Option<Object>>> {
        let missing = || Error::Invalid("reading objects needs the program's ELF".into());
        ObjectTable::read(self.image().ok_or_else(missing)?, self.ram(), slots)
    }
}

impl Object {
    fn if_live(record: &[u8; RECORD_BYTES]) -> Option<Self> {
        let word = |at: usize| [record[at], record[at + 1]];
        let [faces_right, is_dying, is_hidden, is_live] =
            [0x01, 0x02, 0x04, 0x80].map(|bit| record[6] & bit != 0);
        is_live.then_some(Self {
            x: i16::from_le_bytes(word(0)),
            y: i16::from_le_bytes(word(2)),
            frame: u16::from_le_bytes(word(4)),
            faces_right,
            is_dying,
            is_hidden,
        })
    }
}

/// The name and size in the first `class Name[size]` outside a comment, and the text after it.
const fn next_class(mut text: &[u8]) -> Option<(&[u8], usize, &[u8])> {
    while let [_, rest @ ..] = text {
        if starts_with(text, b"//") {
            text = split_before(text, b"\n").1;
            continue;
        }
        if let Some(after) = after_block_comment(text) {
            text = after;
            continue;
        }
        if starts_with(text, KEYWORD)
            && let (name, after) =
                split_before(text.split_at(KEYWORD.len()).1.trim_ascii_start(), b"[ \n")
            && let [b'[', after @ ..] = after.trim_ascii_start()
        {
            let (digits, after) = split_before(after, b"]");
            if let Ok(digits) = str::from_utf8(digits.trim_ascii())
                && let Ok(size) = usize::from_str_radix(digits, 10)
            {
                return Some((name, size, after));
            }
            panic!(
                "`ObjectTable` needs each class's size as a plain number, as in `class Foes[6]`"
            );
        }
        text = rest;
    }
    None
}

/// What follows the `/* */` that `text` starts with, if it does.
const fn after_block_comment(text: &[u8]) -> Option<&[u8]> {
    let [b'/', b'*', inside @ ..] = text else {
        return None;
    };
    let mut text = inside;
    while let [_, rest @ ..] = text {
        if let [b'*', b'/', after @ ..] = text {
            return Some(after);
        }
        text = rest;
    }
    None
}

/// Splits at the first of any of `ends`, or else at the end.
const fn split_before<'a>(text: &'a [u8], ends: &[u8]) -> (&'a [u8], &'a [u8]) {
    let mut at = 0;
    while at < text.len() * ends.len() && text[at / ends.len()] != ends[at % ends.len()] {
        at += 1;
    }
    text.split_at(at / ends.len())
}

const fn starts_with(mut text: &[u8], mut start: &[u8]) -> bool {
    while let ([ours, text_rest @ ..], [theirs, start_rest @ ..]) = (text, start)
        && *ours == *theirs
    {
        (text, start) = (text_rest, start_rest);
    }
    start.is_empty()
}
