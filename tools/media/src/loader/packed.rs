//! A compressed program that unpacks itself in place.
//!
//! It is one file if that fits. If not, the end of the stream is a second file, the tail, which
//! waits in the screen until the firmware is no longer needed. One file may also
//! end in the pieces of the banks.

use super::{Source, banks, compress, compress::Stream, page_zero, zx0};
use crate::{Executable, Result, bytes::word, edition::Edition, error::error, machine::ORIGIN};
use rustrad_z80::Segment;

/// Where the tail is loaded: above the place of any stream and its unpacker.
const TAIL: usize = 0xD000;
/// No less than the size of `packed.asm` with the unpacker.
const STUB_ROOM: usize = 272;
/// The same for `fill_banks.asm` and what it needs.
const FILL_BANKS_ROOM: usize = 176;
/// Each with its version of ZX0. Only the first is written; the other is on media from the first release.
const SIGNATURES: [(&[u8], u8); 2] = [(b"ZX02", 2), (b"ZX0R", 1)];
const SIGNATURE_AT: usize = 2;
const FIGURES_AT: usize = 6;

pub(crate) struct Packed {
    stream: Stream,
}

impl Packed {
    pub(crate) fn new(program: &Executable) -> Self {
        Self {
            stream: compress(&program.bytes),
        }
    }

    /// The bytes that there are to load, at most.
    pub(crate) fn size(&self) -> usize {
        STUB_ROOM + self.stream.bytes.len()
    }

    /// The head, which ends below `limit` and starts the program, and the tail if there is one.
    /// With `banks`, all must fit in the head.
    pub(crate) fn files(
        &self,
        program: &Executable,
        banks: &[u8],
        limit: usize,
    ) -> Result<(Executable, Option<Executable>)> {
        let stream = &self.stream.bytes;
        let origin = usize::from(ORIGIN);
        let (head, tail) = stream.split_at(stream.len().min(limit - origin - STUB_ROOM));
        let stub_room = STUB_ROOM + if banks.is_empty() { 0 } else { FILL_BANKS_ROOM };
        let stream_end =
            (program.end() + self.stream.margin).max(origin + stub_room + stream.len());
        let unpacker = Source::default()
            .constant("LOAD", program.load)
            .constant("STREAM", stream_end - stream.len())
            .constant("HEAD_LENGTH", head.len())
            .constant("TAIL", TAIL)
            .constant("TAIL_LENGTH", tail.len())
            .code(include_str!("../../asm/unpacker.asm"))
            .code(zx0::DECODER)
            .table("page_zero", &page_zero(program.entry)?)
            .assemble(stream_end)?;
        let stub = Source::default()
            .constant("LOAD", program.load)
            .constant("LENGTH", program.bytes.len())
            .constant("ENTRY", program.entry)
            .constant("STREAM_LENGTH", stream.len())
            .constant("UNPACKER", stream_end)
            .constant("UNPACKER_LENGTH", unpacker.len())
            .constant("HAS_BANKS", !banks.is_empty())
            .code(include_str!("../../asm/packed.asm"));
        let stub = match banks {
            [] => stub,
            _ => (stub.code(include_str!("../../asm/fill_banks.asm")))
                .code(banks::PROBE)
                .code(zx0::DECODER),
        };
        let stub = stub.table("unpacker", &unpacker).assemble(origin)?;
        if stub.len() > stub_room || stream_end + unpacker.len() > TAIL {
            return Err(error!("a bug in Rustrad's loader: it has no room"));
        }
        let tail = (!tail.is_empty()).then(|| Executable::new(TAIL as u16, 0, tail));
        let head = Executable::new(ORIGIN, ORIGIN, [&stub, head, banks].concat())?;
        Ok((head, tail.transpose()?))
    }
}

/// The program and its banks in a file that ends below `limit`, packed if need be.
pub(crate) fn one_file(edition: &Edition, limit: usize) -> Result<Option<Executable>> {
    if edition.banks.is_empty() && edition.program.end() <= limit {
        return Ok(Some(edition.program.clone()));
    }
    one_packed_file(edition, limit)
}

pub(crate) fn one_packed_file(edition: &Edition, limit: usize) -> Result<Option<Executable>> {
    if usize::from(ORIGIN) + packed_size(edition) > limit {
        return Ok(None);
    }
    let banks = bank_pieces(edition);
    let (head, _) = edition.packed().files(&edition.program, &banks, limit)?;
    Ok(Some(head))
}

/// The bytes in that file, at most.
pub(crate) fn packed_size(edition: &Edition) -> usize {
    match bank_pieces(edition).len() {
        0 => edition.packed().size(),
        banks => edition.packed().size() + FILL_BANKS_ROOM + banks,
    }
}

fn bank_pieces(edition: &Edition) -> Vec<u8> {
    match edition.bank_pieces() {
        [] => Vec::new(),
        pieces => [&pieces.concat()[..], &[0]].concat(),
    }
}

pub(crate) fn is_packed(file: &Executable) -> bool {
    version(file).is_some()
}

fn version(file: &Executable) -> Option<u8> {
    let found = &file.bytes.get(..FIGURES_AT + 10)?[SIGNATURE_AT..FIGURES_AT];
    let known = SIGNATURES.iter().find(|(signature, _)| *signature == found);
    known.map(|&(_, version)| version)
}

/// Does on the host what the head does on a CPC. `tail` is asked for only if there is one.
pub(crate) fn unpack(
    head: &Executable,
    tail: impl FnOnce() -> Result<Executable>,
) -> Result<(Executable, Vec<Segment>)> {
    let damaged = || error!("the packed program is damaged");
    let version = version(head).ok_or_else(damaged)?;
    let [load, length, entry, stream_length, stream_at] =
        std::array::from_fn(|index| word(&head.bytes, FIGURES_AT + index * 2));
    let start = stream_at.checked_sub(head.load).ok_or_else(damaged)?;
    let mut stream = head.bytes.get(start.into()..).ok_or_else(damaged)?.to_vec();
    if stream.len() < stream_length.into() {
        stream.extend(tail()?.bytes);
    }
    let mut rest = &stream[..];
    let bytes = zx0::decompress_version(version, &mut rest, length.into()).ok_or_else(damaged)?;
    Ok((Executable::new(load, entry, bytes)?, banks::unpack(rest)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_in_two_parts_is_read_in_either_version() {
        let mut random = fastrand::Rng::with_seed(1);
        let bytes = Vec::from_iter((0..700).map(|_| random.u8(..4))).repeat(2);
        for (signature, is_classic) in [(b"ZX0R", true), (b"ZX02", false)] {
            let mut compressor = ::zx0::Compressor::new();
            let stream = compressor.classic_mode(is_classic).compress(&bytes).output;
            let (first, last) = stream.split_at(100);
            let (length, stream_length) = (bytes.len() as u16, stream.len() as u16);
            let figures = [ORIGIN, length, ORIGIN, stream_length, ORIGIN + 16];
            let figures = figures.map(u16::to_le_bytes).concat();
            let head = [&[0x18, 14][..], signature, &figures, first].concat();
            let head = Executable::new(ORIGIN, ORIGIN, head).unwrap();
            let tail = || Executable::new(TAIL as u16, 0, last);
            assert!(is_packed(&head) && unpack(&head, tail).unwrap().0.bytes == bytes);
        }
    }
}
