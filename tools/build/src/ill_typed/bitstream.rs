//! Finds the records in LLVM's bitcode, and where each of their fields lies.

use std::collections::BTreeMap;

const MAGIC: u64 = 0xDEC0_4342;
/// The block that defines abbreviations for others.
const BLOCK_INFO: u64 = 0;

/// A number in a record.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) value: u64,
    /// Its lowest bit in the file, unless an abbreviation implies it.
    pub(super) start: Option<usize>,
}

/// How an abbreviation has a field written.
#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u64),
    Variable(u64),
    /// A length, and that many of the next encoding.
    Array,
}

/// How a record with no abbreviation is written.
const PLAIN: [Encoding; 3] = [
    Encoding::Variable(6),
    Encoding::Array,
    Encoding::Variable(6),
];

/// Gives `visit` the block and code of each record in these `blocks`, and its fields.
pub(super) fn for_each_record(
    bitcode: &[u8],
    blocks: &[u64],
    mut visit: impl FnMut((u64, u64), &[Field]),
) -> Option<()> {
    let mut reader = Reader {
        bytes: bitcode,
        at: 0,
        blocks,
        shared: BTreeMap::new(),
    };
    (reader.fixed(32)? == MAGIC).then_some(())?;
    // The file has only blocks at its top, and perhaps padding after them.
    while reader.fixed(2) == Some(1) {
        reader.block(&mut visit)?;
    }
    Some(())
}

struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits.
    at: usize,
    blocks: &'a [u64],
    /// The abbreviations that each kind of block starts with.
    shared: BTreeMap<u64, Vec<Vec<Encoding>>>,
}

impl Reader<'_> {
    fn block(&mut self, visit: &mut impl FnMut((u64, u64), &[Field])) -> Option<()> {
        let (block, width) = (self.variable(8)?, self.variable(4)?);
        self.at = self.at.next_multiple_of(32);
        let end = self.fixed(32)? as usize * 32 + self.at;
        let mut abbreviations = self.shared.get(&block).cloned().unwrap_or_default();
        let mut described = 0;
        while block == BLOCK_INFO || self.blocks.contains(&block) {
            let record = match self.fixed(width)? {
                0 => break,
                1 => {
                    self.block(visit)?;
                    continue;
                }
                2 => {
                    let abbreviation = self.abbreviation()?;
                    match block {
                        BLOCK_INFO => self.shared.entry(described).or_default().push(abbreviation),
                        _ => abbreviations.push(abbreviation),
                    }
                    continue;
                }
                3 => self.record(&PLAIN)?,
                number => self.record(abbreviations.get(number as usize - 4)?)?,
            };
            let (code, fields) = record.split_first()?;
            match block {
                BLOCK_INFO => described = fields.first()?.value,
                _ => visit((block, code.value), fields),
            }
        }
        self.at = end;
        Some(())
    }

    /// Only blocks that are passed over have blobs.
    fn abbreviation(&mut self) -> Option<Vec<Encoding>> {
        let count = self.variable(5)?;
        let encoding = |_| {
            if self.fixed(1)? == 1 {
                return Some(Encoding::Literal(self.variable(8)?));
            }
            match self.fixed(3)? {
                1 => Some(Encoding::Fixed(self.variable(5)?)),
                2 => Some(Encoding::Variable(self.variable(5)?)),
                3 => Some(Encoding::Array),
                4 => Some(Encoding::Fixed(6)),
                _ => None,
            }
        };
        (0..count).map(encoding).collect()
    }

    fn record(&mut self, encodings: &[Encoding]) -> Option<Vec<Field>> {
        let mut fields = Vec::new();
        let mut encodings = encodings.iter().copied();
        while let Some(encoding) = encodings.next() {
            let (count, encoding) = match encoding {
                Encoding::Array => (self.variable(6)?, encodings.next()?),
                _ => (1, encoding),
            };
            for _ in 0..count {
                let (start, value) = match encoding {
                    Encoding::Literal(value) => (None, value),
                    Encoding::Fixed(width) => (Some(self.at), self.fixed(width)?),
                    Encoding::Variable(width) => (Some(self.at), self.variable(width)?),
                    Encoding::Array => return None,
                };
                fields.push(Field { value, start });
            }
        }
        Some(fields)
    }

    fn fixed(&mut self, width: u64) -> Option<u64> {
        let mut value = 0;
        for shift in 0..width as u32 {
            let bit = self.bytes.get(self.at / 8)? >> (self.at % 8) & 1;
            value |= u64::from(bit).checked_shl(shift)?;
            self.at += 1;
        }
        Some(value)
    }

    /// A number in pieces of `width` bits, each of whose highest says whether another follows.
    fn variable(&mut self, width: u64) -> Option<u64> {
        let (mut value, mut shift, digits) = (0, 0, width.checked_sub(1)?);
        loop {
            value |= self.fixed(digits)?.checked_shl(shift)?;
            shift += digits as u32;
            if self.fixed(1)? == 0 {
                return Some(value);
            }
        }
    }
}
