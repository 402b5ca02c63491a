//! Finds the program on one of our own media, for a machine that has no firmware to load it.

use crate::{
    Disc, Executable, FileName, Result, Tape, cartridge, disc,
    error::error,
    executable::has_amsdos_header,
    loader::{self, HEAD_EXTENSION, TAIL_EXTENSION, banks},
    machine::ORIGIN,
    packs, snapshot, tape,
};
use rustrad_z80::Segment;
use std::iter::from_fn;

/// A program, and what it has in the second 64 KB.
type Loaded = (Executable, Vec<Segment>);

/// A kind of file that holds a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Medium {
    /// `.bin`, with an AMSDOS header.
    Binary,
    /// `.dsk`
    Disc,
    /// `.cdt`, or `.wav`
    Tape,
    /// `.sna`
    Snapshot,
    /// `.cpr`
    Cartridge,
}

impl Medium {
    /// Tells a file's kind from its first bytes.
    pub fn of(file: &[u8]) -> Option<Self> {
        [
            (disc::is_dsk(file), Self::Disc),
            (tape::is_tape(file), Self::Tape),
            (snapshot::is_snapshot(file), Self::Snapshot),
            (cartridge::is_cartridge(file), Self::Cartridge),
            (has_amsdos_header(file), Self::Binary),
        ]
        .into_iter()
        .find_map(|(matches, medium)| matches.then_some(medium))
    }
}

impl Executable {
    /// The program that a [`Release`](crate::Release) put in this file, unpacked.
    ///
    /// It is `None` if the file is sound, but its program is laid out in some other way and so
    /// may need the firmware. From a snapshot it is all memory from `&0040` to the screen.
    pub fn read(file: &[u8]) -> Result<Option<Self>> {
        Ok(read(file)?.map(|(program, _)| program))
    }
}

/// What the program that [`Executable::read`] finds on a disc, tape, cartridge or binary has in
/// the second 64 KB.
pub fn read_banks(file: &[u8]) -> Result<Vec<Segment>> {
    Ok(read(file)?.map(|(_, banks)| banks).unwrap_or_default())
}

pub(crate) fn read(file: &[u8]) -> Result<Option<Loaded>> {
    let loaded = match Medium::of(file) {
        Some(Medium::Binary) => {
            let no_tail = || Err(error!("this is only a part of a program; run its disc"));
            let file = Executable::from_amsdos(file)?;
            if loader::is_packed(&file) && file.entry != ORIGIN {
                no_tail()?;
            }
            Some(unpacked(file, &[], no_tail)?)
        }
        Some(Medium::Disc) => from_disc(&Disc::parse(file)?)?,
        Some(Medium::Tape) => from_tape(&Tape::parse(file)?)?,
        Some(Medium::Snapshot) => Some((snapshot::read(file)?, Vec::new())),
        Some(Medium::Cartridge) => cartridge::read(file)?,
        None if file.is_empty() => return Err(error!("the file is empty")),
        None => {
            return Err(error!(
                "this is not a CPC disc, tape, snapshot or cartridge, or a binary with an \
                 AMSDOS header"
            ));
        }
    };
    Ok(loaded.filter(|(program, _)| program.load == ORIGIN && program.entry == ORIGIN))
}

/// `bank_files` are those that were loaded before `file`.
fn unpacked(
    file: Executable,
    bank_files: &[Executable],
    tail: impl FnOnce() -> Result<Executable>,
) -> Result<Loaded> {
    if !loader::is_packed(&file) {
        return Ok((file, Vec::new()));
    }
    let (program, own_banks) = loader::unpack(&file, tail)?;
    if file.entry == ORIGIN {
        return Ok((program, own_banks));
    }
    let pieces = Vec::from_iter(bank_files.iter().flat_map(|it| it.bytes.iter().copied()));
    if banks::stamp([&pieces[..], &program.bytes]) != file.entry {
        return Err(error!(
            "a bank of the program is missing, damaged or from another build\n\
             help: build the medium again"
        ));
    }
    Ok((program, banks::unpack(&pieces)?))
}

fn from_disc(disc: &Disc) -> Result<Option<Loaded>> {
    let Ok(names) = disc.files() else {
        return Ok(None);
    };
    let is_packs = |name: &&FileName| **name == name.with_extension(packs::EXTENSION);
    let first = names.iter().find(|name| !is_packs(name));
    let Some(&first) = first.filter(|name| name.extension() == "BIN") else {
        return Ok(None);
    };
    let read = |name| {
        Executable::from_amsdos(&disc.read(name)?).map_err(|cause| error!("{name}: {cause}"))
    };
    let (mut file, head) = (read(first)?, first.with_extension(HEAD_EXTENSION));
    let mut bank_files = Vec::new();
    if file.load != ORIGIN && names.contains(&head) {
        file = read(head)?;
        let banks = (1..=8).map(|number| loader::bank_file(first, number));
        let banks = banks.take_while(|name| names.contains(name) && file.entry != ORIGIN);
        bank_files = banks.map(read).collect::<Result<_>>()?;
    }
    let tail = || read(first.with_extension(TAIL_EXTENSION));
    unpacked(file, &bank_files, tail).map(Some)
}

fn from_tape(tape: &Tape) -> Result<Option<Loaded>> {
    let mut files = tape.files()?.into_iter().peekable();
    files.next_if(|stage| stage.load != ORIGIN);
    let bank_files = Vec::from_iter(from_fn(|| files.next_if(|it| it.load == banks::FILE)));
    let Some(file) = files.next_if(|file| file.load == ORIGIN) else {
        return Ok(None);
    };
    let truncated = || error!("the tape is truncated: the program's last part is missing");
    unpacked(file, &bank_files, || files.next().ok_or_else(truncated)).map(Some)
}
