//! The Z80 code that brings in a program which `RUN"` cannot load as it is.

pub(crate) mod banks;
mod compress;
mod packed;
mod screen;
mod source;
mod stage;
mod zx0;

pub(crate) use compress::compress;
pub(crate) use packed::{Packed, is_packed, one_file, one_packed_file, packed_size, unpack};
pub use screen::LoadingScreen;
pub(crate) use source::Source;
pub(crate) use stage::{Device, HEAD_EXTENSION, TAIL_EXTENSION, bank_file, in_stages};

use crate::{Result, machine};

/// The first 64 bytes of memory: code that clears the screen and jumps to `entry`.
pub(crate) fn page_zero(entry: u16) -> Result<Vec<u8>> {
    let mut pens = machine::PENS;
    pens.reverse();
    let code = include_str!("../../asm/page_zero.asm");
    Source::default()
        .constant("ENTRY", entry)
        .constant("STACK", machine::STACK)
        .constant("MODE_AND_ROMS", machine::MODE_AND_ROMS)
        .code(&code.replace(".byte PENS", &format!(".byte {}", source::list(&pens))))
        .assemble(0)
}
