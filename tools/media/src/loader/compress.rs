//! ZX0 compression in milliseconds. Programs and packs hold addresses and so change with nearly
//! every edit, which leaves nothing to gain from a cache of the full search.
//!
//! It finds the cheapest way to each byte, as the full search does, but tries only some matches.

const FARTHEST: usize = 32_640;
/// How many earlier places with the same two bytes are tried.
const CANDIDATES: usize = 128;
/// A match this long is taken whole.
const LONG: usize = 64;
/// In bits. Each copy takes the Z80 time, so one that saves next to nothing is left out.
const COPY_PENALTY: u32 = 1;
const NONE: usize = usize::MAX;

pub(crate) struct Stream {
    pub(crate) bytes: Vec<u8>,
    /// To unpack in place, the stream must end this far past the end of the output.
    pub(crate) margin: usize,
}

/// The cheapest known way to a position that ends with literals, or that ends with a copy.
#[derive(Clone, Copy)]
struct Way {
    bits: u32,
    /// Of that last run.
    length: usize,
    /// Of the last copy.
    offset: usize,
    /// Whether a copy follows literals.
    is_after_literals: bool,
}

const NO_WAY: Way = Way {
    bits: u32::MAX / 2,
    length: 0,
    offset: 1,
    is_after_literals: false,
};

pub(crate) fn compress(bytes: &[u8]) -> Stream {
    let mut writer = Writer::default();
    let (mut at, mut last_offset, mut is_after_literals) = (0, 1, false);
    let mut lead = 0_isize;
    for (length, offset) in runs(bytes) {
        match offset {
            None => {
                if at > 0 {
                    writer.bit(false);
                }
                writer.number(length, false);
                writer.bytes.extend(&bytes[at..at + length]);
            }
            Some(offset) if is_after_literals && offset == last_offset => {
                writer.bit(false);
                writer.number(length, false);
            }
            Some(offset) => {
                writer.bit(true);
                writer.number((offset - 1) / 128 + 1, true);
                writer.bytes.push((127 - (offset - 1) % 128) as u8 * 2);
                writer.has_spare_bit = true;
                writer.number(length - 1, false);
                last_offset = offset;
            }
        }
        (at, is_after_literals) = (at + length, offset.is_none());
        lead = lead.max(at as isize - writer.bytes.len() as isize);
    }
    writer.bit(true);
    writer.number(256, true);
    Stream {
        margin: (lead + writer.bytes.len() as isize - bytes.len() as isize) as usize,
        bytes: writer.bytes,
    }
}

/// The length of each run, with its offset if it is a copy.
fn runs(bytes: &[u8]) -> Vec<(usize, Option<usize>)> {
    let (literals, copies) = ways(bytes);
    let mut runs = Vec::new();
    let mut at = bytes.len();
    let mut is_literals = literals[at].bits <= copies[at].bits;
    while at > 0 {
        let way = if is_literals {
            literals[at]
        } else {
            copies[at]
        };
        runs.push((way.length, (!is_literals).then_some(way.offset)));
        (at, is_literals) = (at - way.length, !is_literals && way.is_after_literals);
    }
    runs.reverse();
    runs
}

fn ways(bytes: &[u8]) -> (Vec<Way>, Vec<Way>) {
    let mut literals = vec![NO_WAY; bytes.len() + 1];
    let mut copies = literals.clone();
    copies[0].bits = 0;
    let earlier = earlier_pairs(bytes);
    let mut at = 0;
    while at < bytes.len() {
        let (literal, copy) = (literals[at], copies[at]);
        let goes_on = Way {
            bits: literal.bits + 8 + number_bits(literal.length + 1)
                - number_bits(literal.length.max(1)),
            length: literal.length + 1,
            ..literal
        };
        let starts = Way {
            bits: copy.bits + 10 + COPY_PENALTY,
            length: 1,
            ..copy
        };
        literals[at + 1] = std::cmp::min_by_key(goes_on, starts, |way| way.bits);

        let matching = |offset: usize| {
            let pairs = bytes[at..].iter().zip(&bytes[at - offset..]);
            pairs.take_while(|(this, that)| this == that).count()
        };
        let mut offer = |length: usize, bits: u32, offset: usize, is_after_literals: bool| {
            let (way, bits) = (&mut copies[at + length], bits + 1 + COPY_PENALTY);
            if bits < way.bits {
                *way = Way {
                    bits,
                    length,
                    offset,
                    is_after_literals,
                };
            }
        };
        let mut repeated = 0;
        if literal.bits < NO_WAY.bits {
            repeated = matching(literal.offset);
            for length in (1..=repeated.min(LONG)).chain((repeated > LONG).then_some(repeated)) {
                let bits = literal.bits + number_bits(length);
                offer(length, bits, literal.offset, true);
            }
        }
        let (mut longest, mut place) = (1, earlier[at]);
        for _ in 0..CANDIDATES {
            if place == NONE || at - place > FARTHEST || longest >= LONG {
                break;
            }
            let offset = at - place;
            if bytes.get(at + longest) == bytes.get(place + longest) {
                let found = matching(offset);
                let start = literal.bits.min(copy.bits) + number_bits((offset - 1) / 128 + 1) + 7;
                for length in (longest + 1..=found.min(LONG)).chain((found > LONG).then_some(found))
                {
                    let bits = start + number_bits(length - 1);
                    offer(length, bits, offset, literal.bits <= copy.bits);
                }
                longest = longest.max(found);
            }
            place = earlier[place];
        }
        at += match longest.max(repeated) {
            length @ LONG.. => length,
            _ => 1,
        };
    }
    (literals, copies)
}

/// For each position, the last one before it where the same two bytes stand.
fn earlier_pairs(bytes: &[u8]) -> Vec<usize> {
    let mut last = vec![NONE; 0x1_0000];
    let earlier = bytes.windows(2).enumerate().map(|(at, pair)| {
        std::mem::replace(&mut last[usize::from(crate::bytes::word(pair, 0))], at)
    });
    earlier.chain([NONE]).collect()
}

fn number_bits(value: usize) -> u32 {
    2 * value.ilog2() + 1
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    /// The byte that takes bits, and the next of them.
    bits_at: usize,
    mask: u8,
    /// The next bit goes in the last byte, which is an offset's.
    has_spare_bit: bool,
}

impl Writer {
    fn bit(&mut self, is_set: bool) {
        if std::mem::take(&mut self.has_spare_bit) {
            let last = self.bytes.len() - 1;
            self.bytes[last] |= u8::from(is_set);
            return;
        }
        if self.mask == 0 {
            (self.bits_at, self.mask) = (self.bytes.len(), 0x80);
            self.bytes.push(0);
        }
        if is_set {
            self.bytes[self.bits_at] |= self.mask;
        }
        self.mask >>= 1;
    }

    /// An Elias gamma code, with its stop bits between the digits.
    fn number(&mut self, value: usize, is_inverted: bool) {
        for digit in (0..value.ilog2()).rev() {
            self.bit(false);
            self.bit((value >> digit & 1 == 1) != is_inverted);
        }
        self.bit(true);
    }
}

#[cfg(test)]
mod tests {
    use super::compress;
    use crate::loader::zx0;

    #[test]
    fn streams_unpack_and_are_near_the_size_of_the_full_search() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut ours, mut best) = (0, 0);
        for length in (1..40).chain([300, 1000, 3000]) {
            let mut bytes: Vec<u8> = vec![random.u8(..)];
            while bytes.len() < length {
                let from = random.usize(..bytes.len());
                let most = if random.u8(..20) == 0 { 200 } else { 8 };
                (from..from + random.usize(..most)).for_each(|index| bytes.push(bytes[index]));
                bytes.extend((0..random.u8(..3)).map(|_| random.u8(..40)));
            }
            let stream = compress(&bytes).bytes;
            assert_eq!(
                zx0::decompress(&mut &stream[..], bytes.len()).as_ref(),
                Some(&bytes)
            );
            ours += stream.len();
            let theirs = ::zx0::Compressor::new().compress(&bytes).output;
            best += theirs.len();
            assert_eq!(zx0::decompress(&mut &theirs[..], bytes.len()), Some(bytes));
        }
        assert!(ours * 100 <= best * 105, "{ours} against {best}");
    }
}
