//! Loading in stages: a first file shows the picture, and loads the banks and the packed
//! program.

use super::{LoadingScreen, Source, banks, compress, zx0};
use crate::{Executable, FileName, Result, edition::Edition, error::error, machine::LOAD_LIMIT};

pub(crate) const HEAD_EXTENSION: &[u8; 3] = b"001";
pub(crate) const TAIL_EXTENSION: &[u8; 3] = b"002";

/// The first stage's code stays here, at the top of what `RUN"` loads, while the head comes in
/// below it. The packed picture lies just before it, and is overwritten.
const CODE: usize = LOAD_LIMIT - 384;
/// The same, when it has banks to load too.
const CODE_WITH_BANKS: usize = LOAD_LIMIT - 576;
/// With no picture, the screen stays in BASIC's blue.
const BLUE: u8 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Device {
    Disc,
    Tape,
}

/// The file of a piece of the banks. They count from 1.
pub(crate) fn bank_file(name: FileName, number: u8) -> FileName {
    name.with_extension(&[b'B', b'K', b'0' + number])
}

/// The files of a program, in the order in which they load.
pub(crate) fn in_stages(
    name: FileName,
    edition: &Edition,
    screen: Option<&LoadingScreen>,
    device: Device,
) -> Result<Vec<(FileName, Executable)>> {
    let pieces = edition.bank_pieces();
    let origin = if pieces.is_empty() {
        CODE
    } else {
        CODE_WITH_BANKS
    };
    let (head, tail) = edition.packed().files(&edition.program, &[], origin)?;
    let all = pieces.iter().chain([&edition.program.bytes]);
    let stamp = banks::stamp(all.map(Vec::as_slice));
    let [head_name, tail_name] = [HEAD_EXTENSION, TAIL_EXTENSION].map(|e| name.with_extension(e));
    let picture = screen.map_or_else(Vec::new, |screen| compress(&screen.memory).bytes);
    let load = origin - picture.len();
    let code = Source::default()
        .constant("FROM_DISC", device == Device::Disc)
        .constant("PICTURE", screen.map_or(0, |_| load))
        .constant("MODE", screen.map_or(1, |screen| screen.mode))
        .constant("HEAD", head.load)
        .constant("HEAD_ENTRY", head.entry)
        .constant("TAIL", tail.as_ref().map_or(0, |tail| tail.load))
        .constant("NAME_LENGTH", head_name.to_string().len())
        .constant("BANK_FILES", pieces.len())
        .constant("BANK_FILE", banks::FILE)
        .constant("STAMP", stamp)
        .code(include_str!("../../asm/stage.asm"))
        .code(zx0::DECODER)
        .table("inks", &screen.map_or([BLUE; 16], |screen| screen.inks))
        .table("head_name", head_name.to_string().as_bytes())
        .table("tail_name", tail_name.to_string().as_bytes());
    let code = match pieces {
        [] => code,
        _ => {
            (code.code(banks::PROBE)).table("bank_name", bank_file(name, 0).to_string().as_bytes())
        }
    };
    let code = code.assemble(origin)?;
    let stage = Executable::new(load as u16, origin as u16, [picture, code].concat())?;
    if stage.end() > LOAD_LIMIT {
        return Err(error!("a bug in Rustrad's loader: it has no room"));
    }
    let mut files = Vec::new();
    for (number, piece) in (1..).zip(pieces) {
        let file = Executable::new(banks::FILE, 0, &piece[..])?;
        files.push((bank_file(name, number), file));
    }
    files.push((head_name, head));
    files.extend(tail.map(|tail| (tail_name, tail)));
    if !pieces.is_empty() {
        // Banks from another build would crash it, so the stage checks this in each file.
        files.iter_mut().for_each(|(_, file)| file.entry = stamp);
    }
    Ok([(name, stage)].into_iter().chain(files).collect())
}
