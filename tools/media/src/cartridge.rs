//! The `.cpr` file: a cartridge for the Plus and the GX4000.
//!
//! Bank 0 sets the machine up, and copies the other three to the first 48 KB of RAM.

use crate::{
    Executable, Result,
    bytes::{Reader, put, word},
    error::error,
    loader::Source,
    machine,
};

const BANK: usize = 0x4000;
const MOST_BANKS: usize = 32;

pub(crate) fn is_cartridge(file: &[u8]) -> bool {
    file.starts_with(b"RIFF") && file.get(8..12) == Some(b"AMS!")
}

pub(crate) fn write(program: &Executable) -> Result<Vec<u8>> {
    let mut rom = vec![0; BANK + machine::SCREEN];
    put(&mut rom, 0, &boot_code(program)?);
    put(&mut rom, BANK, &crate::loader::page_zero(program.entry)?);
    put(&mut rom, BANK + usize::from(program.load), &program.bytes);

    let mut body = b"AMS!".to_vec();
    for (number, bank) in rom.chunks(BANK).enumerate() {
        body.extend(format!("cb{number:02}").bytes());
        body.extend((BANK as u32).to_le_bytes());
        body.extend(bank);
    }
    Ok([b"RIFF", &(body.len() as u32).to_le_bytes(), &body[..]].concat())
}

fn boot_code(program: &Executable) -> Result<Vec<u8>> {
    Source::default()
        .constant("LOAD", program.load)
        .constant("LENGTH", program.bytes.len())
        .constant("ENTRY", program.entry)
        .constant("MODE_AND_ROMS", machine::MODE_AND_ROMS)
        .code(include_str!("../asm/cartridge.asm"))
        .table("crtc", &machine::CRTC)
        .assemble(0)
}

/// The banks of a `.cpr` file, in order. A bank may be shorter than 16 KB, or empty.
pub fn cartridge_banks(file: &[u8]) -> Result<Vec<&[u8]>> {
    if !is_cartridge(file) {
        return Err(error!("this is not a cartridge image"));
    }
    let mut reader = Reader::new("cartridge image", file);
    reader.take(4)?;
    let mut reader = Reader::new("cartridge image", reader.counted(4)?);
    reader.take(4)?;
    let mut banks = Vec::new();
    while !reader.is_at_end() {
        let (name, data) = (reader.take(4)?, reader.counted(4)?);
        if data.len() % 2 == 1 && !reader.is_at_end() {
            reader.take(1)?;
        }
        let Some(digits) = name.strip_prefix(b"cb") else {
            continue;
        };
        match str::from_utf8(digits).map(str::parse) {
            Ok(Ok(number @ 0..MOST_BANKS)) if data.len() <= BANK => {
                banks.resize(banks.len().max(number + 1), &[][..]);
                banks[number] = data;
            }
            _ => {
                let name = name.escape_ascii();
                return Err(error!("the cartridge image is damaged in chunk {name}"));
            }
        }
    }
    Ok(banks)
}

/// The program on one of our cartridges; `None` for anyone else's.
pub(crate) fn read(file: &[u8]) -> Result<Option<Executable>> {
    let banks = cartridge_banks(file)?;
    if banks.len() != 4 || banks.iter().any(|bank| bank.len() != BANK) {
        return Ok(None);
    }
    let [load, length, entry] = [3, 5, 7].map(|at| word(banks[0], at));
    let ram = banks[1..].concat();
    let bytes = ram.get(load.into()..usize::from(load) + usize::from(length));
    match bytes.and_then(|bytes| Executable::new(load, entry, bytes).ok()) {
        Some(program) if banks[0].starts_with(&boot_code(&program)?) => Ok(Some(program)),
        _ => Ok(None),
    }
}
