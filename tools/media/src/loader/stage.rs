//! Loading in stages: a first file shows the picture, and loads the packed program's files.

use super::{LoadingScreen, Packed, Source, zx0};
use crate::{Executable, FileName, Result, error::error, machine::LOAD_LIMIT};

pub(crate) const HEAD_EXTENSION: &[u8; 3] = b"001";
pub(crate) const TAIL_EXTENSION: &[u8; 3] = b"002";

/// The first stage's code stays here, at the top of what `RUN"` loads, while the head comes in
/// below it. The packed picture lies just before it, and is overwritten.
const CODE: usize = LOAD_LIMIT - 384;
/// With no picture, the screen stays in BASIC's blue.
const BLUE: u8 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Device {
    Disc,
    Tape,
}

/// The files of a program, in the order in which they load.
pub(crate) fn in_stages(
    name: FileName,
    program: &Executable,
    packed: &Packed,
    screen: Option<&LoadingScreen>,
    device: Device,
) -> Result<Vec<(FileName, Executable)>> {
    let (head, tail) = packed.files(program, CODE)?;
    let [head_name, tail_name] = [HEAD_EXTENSION, TAIL_EXTENSION].map(|e| name.with_extension(e));
    let picture = screen.map_or_else(Vec::new, |screen| zx0::compress(&screen.memory).bytes);
    let load = CODE - picture.len();
    let code = Source::default()
        .constant("FROM_DISC", device == Device::Disc)
        .constant("PICTURE", screen.map_or(0, |_| load))
        .constant("MODE", screen.map_or(1, |screen| screen.mode))
        .constant("HEAD", head.load)
        .constant("HEAD_ENTRY", head.entry)
        .constant("TAIL", tail.as_ref().map_or(0, |tail| tail.load))
        .constant("NAME_LENGTH", head_name.to_string().len())
        .code(include_str!("../../asm/stage.asm"))
        .code(zx0::DECODER)
        .table("inks", &screen.map_or([BLUE; 16], |screen| screen.inks))
        .table("head_name", head_name.to_string().as_bytes())
        .table("tail_name", tail_name.to_string().as_bytes())
        .assemble(CODE)?;
    let stage = Executable::new(load as u16, CODE as u16, [picture, code].concat())?;
    if stage.end() > LOAD_LIMIT {
        return Err(error!("a bug in Rustrad's loader: it has no room"));
    }
    let files = [(name, stage), (head_name, head)].into_iter();
    Ok(files.chain(tail.map(|tail| (tail_name, tail))).collect())
}
