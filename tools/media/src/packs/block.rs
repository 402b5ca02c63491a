//! The blocks in which packs are stored, on every medium and in spare memory.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 4 | The build's stamp |
//! | 2 | The block's own [`Place`] |
//! | 502 | Steps for the reader |
//! | 4 | A check of all that |
//!
//! | A step's first byte | Then | Means |
//! |---|---|---|
//! | 0 | | Go to the last place that was put off, or end |
//! | 1 | A place | Go on there |
//! | 2 | A place | Put that off until later |
//! | A map | An address, a count, bytes | Copy the bytes there |
//! | A map, less &80 | Two addresses | Unpack to the first what was copied to the second |

use crate::bytes::{put, put_word, word};
use crate::loader::compress;
use rustrad_z80::Segment;

pub(crate) const BLOCK: usize = 512;
const STEPS: std::ops::Range<usize> = 6..BLOCK - 4;
/// Where the two sums start, so that a blank block fails.
pub(super) const SEED: u16 = 0x6128;

const END: u8 = 0;
const GO_ON: u8 = 1;
pub(super) const LATER: u8 = 2;
/// The bytes in a step that names a place, and in one that names a map, before any data.
const SHORT_STEP: usize = 3;
const LONG_STEP: usize = 5;
/// No less than what unpacking takes for one byte.
const UNPACKING_NOPS: u32 = 60;

/// Below &4000, a block's number on the medium. Otherwise a map, and then a page of memory.
pub(super) type Place = u16;

/// A finished block.
#[derive(Clone)]
pub(crate) struct Block {
    pub(crate) bytes: [u8; BLOCK],
    /// Whether a read may start with it.
    pub(crate) is_first: bool,
    /// At most how long the reader unpacks before it wants this block.
    pub(crate) nops_before: u32,
}

impl Block {
    pub(crate) fn place(&self) -> u16 {
        word(&self.bytes, 4)
    }
}

/// The steps of a run of blocks, which have no places yet.
#[derive(Clone)]
pub(super) struct Chain {
    /// Each with the time that it takes to unpack.
    blocks: Vec<(Vec<u8>, u32)>,
}

impl Chain {
    /// Loads `segments`. The first block has room to name `others` more chains.
    pub(super) fn new(segments: &[&Contents], others: usize) -> Self {
        let mut chain = Self {
            blocks: vec![(vec![0; others * SHORT_STEP], 0)],
        };
        for contents in segments {
            let Contents { map, address, .. } = **contents;
            let end = usize::from(address) + contents.length;
            if !contents.stream.is_empty() {
                let stream = (end - contents.stream.len()) as u16;
                chain.copy(map, stream, &contents.stream);
                chain.room_for(LONG_STEP);
                chain.push(map - 0x80, [address, stream], &[]);
                chain.last().1 += contents.length as u32 * UNPACKING_NOPS;
            }
            chain.copy(map, (end - contents.rest.len()) as u16, &contents.rest);
        }
        chain
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.len()
    }

    /// At most how long it takes to load from memory.
    pub(super) fn nops(&self) -> u32 {
        let copying = BLOCK as u32 * UNPACKING_NOPS;
        self.blocks.iter().map(|(_, nops)| copying + nops).sum()
    }

    /// The blocks for these `places`, which lead on to the chains at `others`.
    pub(super) fn finish(&self, stamp: u32, places: &[Place], others: &[Place]) -> Vec<Block> {
        let short_step = |kind: u8, place: &Place| [&[kind][..], &place.to_le_bytes()].concat();
        let finish = |(index, (steps, _)): (usize, &(Vec<u8>, u32))| {
            let mut bytes = [0; BLOCK];
            put(&mut bytes, 0, &stamp.to_le_bytes());
            put_word(&mut bytes, 4, places[index]);
            put(&mut bytes, STEPS.start, steps);
            if index == 0 {
                let later = others.iter().rev().flat_map(|it| short_step(LATER, it));
                put(&mut bytes, STEPS.start, &Vec::from_iter(later));
            }
            let last = (places.get(index + 1)).map_or(vec![END], |it| short_step(GO_ON, it));
            put(&mut bytes, STEPS.start + steps.len(), &last);
            let check = check(&bytes[..STEPS.end]);
            put(&mut bytes, STEPS.end, check.as_flattened());
            Block {
                bytes,
                is_first: index == 0,
                nops_before: index.checked_sub(1).map_or(0, |it| self.blocks[it].1),
            }
        };
        self.blocks.iter().enumerate().map(finish).collect()
    }

    fn copy(&mut self, map: u8, mut address: u16, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let count = bytes.len().min(self.room_for(LONG_STEP + 1) - LONG_STEP);
            self.push(map, [address, count as u16], &bytes[..count]);
            (address, bytes) = (address.wrapping_add(count as u16), &bytes[count..]);
        }
    }

    /// Starts a new block unless the last has `bytes` left. Gives what is left then.
    fn room_for(&mut self, bytes: usize) -> usize {
        const ROOM: usize = STEPS.end - STEPS.start - SHORT_STEP;
        if self.last().0.len() + bytes > ROOM {
            self.blocks.push((Vec::new(), 0));
        }
        ROOM - self.last().0.len()
    }

    fn push(&mut self, first: u8, words: [u16; 2], data: &[u8]) {
        let steps = &mut self.last().0;
        steps.push(first);
        steps.extend(words.map(u16::to_le_bytes).as_flattened());
        steps.extend(data);
    }

    fn last(&mut self) -> &mut (Vec<u8>, u32) {
        let last = self.blocks.len() - 1;
        &mut self.blocks[last]
    }
}

/// A segment as it is stored.
pub(super) struct Contents {
    map: u8,
    address: u16,
    length: usize,
    /// Gives all but the `rest`. It is copied to the segment's end and unpacked from there, so it
    /// needs no memory of its own.
    stream: Vec<u8>,
    rest: Vec<u8>,
}

impl Contents {
    pub(super) fn plain(segment: &Segment) -> Self {
        Self {
            map: segment.map,
            address: segment.address,
            length: segment.bytes.len(),
            stream: Vec::new(),
            rest: segment.bytes.clone(),
        }
    }

    /// Packed, if that makes it smaller.
    pub(super) fn packed(segment: &Segment) -> Self {
        // The rest is what keeps the output from catching up with the stream.
        let (bytes, mut rest) = (&segment.bytes, 8);
        while rest < bytes.len() {
            let (packed, plain) = bytes.split_at(bytes.len() - rest);
            let stream = compress(packed);
            if stream.bytes.len() + 2 * LONG_STEP >= packed.len() {
                break;
            }
            if stream.margin <= rest {
                return Self {
                    stream: stream.bytes,
                    rest: plain.to_vec(),
                    ..Self::plain(segment)
                };
            }
            rest = stream.margin * 2;
        }
        Self::plain(segment)
    }
}

/// Two sums that feed each other, as `check` in the reader has them.
fn check(bytes: &[u8]) -> [[u8; 2]; 2] {
    let (mut sum, mut other, mut carry) = (SEED, SEED, false);
    for pair in bytes.chunks(2) {
        let with_word = sum.wrapping_add(word(pair, 0)).wrapping_add(carry.into());
        sum = other;
        (other, carry) = with_word.overflowing_add(other);
    }
    [sum, other].map(u16::to_le_bytes)
}
