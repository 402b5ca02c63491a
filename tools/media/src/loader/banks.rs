//! What a program has in the second 64 KB, as packed pieces for a loader.
//!
//! A piece is its map, its address and its length, then a ZX0 stream.

use super::{compress, zx0};
use crate::{Result, bytes::word, error::error, machine::WINDOW};
use rustrad_z80::Segment;

/// Where the first stage loads a piece. It must end below the window, which the bank then covers.
pub(crate) const FILE: u16 = 0x0100;
const HEADER: usize = 5;
pub(super) const PROBE: &str = include_str!("../../asm/has_banks.asm");

/// One for each bank, or two if it hardly packs.
pub(crate) fn pieces(banks: &[Segment]) -> Vec<Vec<u8>> {
    let of_bank = |bank: &Segment| {
        let whole = piece(bank.map, bank.address, &bank.bytes);
        if usize::from(FILE) + whole.len() <= WINDOW.start {
            return vec![whole];
        }
        let (first, second) = bank.bytes.split_at(bank.bytes.len() / 2);
        let middle = bank.address + first.len() as u16;
        vec![
            piece(bank.map, bank.address, first),
            piece(bank.map, middle, second),
        ]
    };
    banks.iter().flat_map(of_bank).collect()
}

/// Stands for the entry address in each file of a program with banks, and is never a real one.
pub(crate) fn stamp<'a>(pieces_and_program: impl IntoIterator<Item = &'a [u8]>) -> u16 {
    crate::bytes::stamp(pieces_and_program) as u16 | 1
}

fn piece(map: u8, address: u16, bytes: &[u8]) -> Vec<u8> {
    let stream = compress(bytes).bytes;
    let length = (bytes.len() as u16).to_le_bytes();
    [&[map][..], &address.to_le_bytes(), &length, &stream].concat()
}

/// Unpacks pieces, up to the end of `bytes` or a zero in place of a map.
pub(crate) fn unpack(mut bytes: &[u8]) -> Result<Vec<Segment>> {
    let damaged = || error!("a packed bank of the program is damaged");
    let mut segments = Vec::new();
    while bytes.first().is_some_and(|&map| map != 0) {
        let header = bytes.split_off(..HEADER).ok_or_else(damaged)?;
        let (map, address, length) = (header[0], word(header, 1), usize::from(word(header, 3)));
        let start = usize::from(address);
        if !(0xC4..=0xC7).contains(&map) || start < WINDOW.start || start + length > WINDOW.end {
            return Err(damaged());
        }
        segments.push(Segment {
            map,
            address,
            bytes: zx0::decompress(&mut bytes, length).ok_or_else(damaged)?,
        });
    }
    Ok(segments)
}
