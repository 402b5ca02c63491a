//! Restoring the machine from a `.sna` file.
//!
//! The beam's place, which version 3 can hold, is not restored: a snapshot starts at VSYNC.

use crate::board::{Board, Video};
use crate::cpu::Cpu;
use crate::{Config, Error, Registers, Result};

const SIGNATURE: &[u8] = b"MV - SNA";
const HEADER: usize = 0x100;
const BANK: usize = 0x1_0000;
/// In a packed chunk, this is followed by a count and a byte, or by 0 for itself.
const REPEAT: u8 = 0xE5;

pub(crate) fn restore(
    file: &[u8],
    config: &Config,
    cpu: &mut Cpu,
    board: &mut Board,
) -> Result<()> {
    if !file.starts_with(SIGNATURE) {
        return Err(bad("it does not start with `MV - SNA`"));
    }
    let (header, body) = file
        .split_first_chunk::<HEADER>()
        .ok_or_else(|| bad("it ends within its header"))?;
    if !(1..=3).contains(&header[0x10]) {
        return Err(bad(&format!(
            "it is version {}, and only 1, 2 and 3 exist",
            header[0x10]
        )));
    }
    let ram = ram(header, body)?;
    let (fitting, beyond) = ram.split_at(ram.len().min(config.model.ram_size()));
    if beyond.iter().any(|byte| *byte != 0) {
        let (needed, model) = (ram.len() >> 10, config.model);
        return Err(Error::Invalid(format!(
            "the snapshot uses {needed} KB of RAM, more than a CPC {model} has"
        )));
    }
    board.memory.fill(0, fitting);
    restore_cpu(header, cpu);
    restore_chips(header, config, board);
    Ok(())
}

fn bad(cause: &str) -> Error {
    Error::Invalid(format!("not a whole CPC snapshot: {cause}"))
}

fn word(header: &[u8; HEADER], at: usize) -> u16 {
    u16::from_le_bytes([header[at], header[at + 1]])
}

/// The plain dump, then version 3's chunks `MEM0` to `MEM8`.
fn ram(header: &[u8; HEADER], body: &[u8]) -> Result<Vec<u8>> {
    let size = usize::from(word(header, 0x6B)) << 10;
    let short = || {
        bad(&format!(
            "it should hold {size} bytes of RAM, and ends after {}",
            body.len()
        ))
    };
    let (dump, mut chunks) = body.split_at_checked(size).ok_or_else(short)?;
    let mut ram = dump.to_vec();
    while let (3, Some((&[a, b, c, d, length @ ..], rest))) =
        (header[0x10], chunks.split_first_chunk::<8>())
    {
        let data;
        (data, chunks) = rest
            .split_at_checked(u32::from_le_bytes(length) as usize)
            .ok_or_else(|| bad("it ends within a chunk"))?;
        if let [b'M', b'E', b'M', digit @ b'0'..=b'8'] = [a, b, c, d] {
            let start = usize::from(digit - b'0') * BANK;
            ram.resize(ram.len().max(start + BANK), 0);
            ram[start..start + BANK].copy_from_slice(
                &unpack(data).ok_or_else(|| bad("a chunk of RAM does not unpack to 64 KB"))?,
            );
        }
    }
    if ram.len() < BANK {
        return Err(bad("it holds less than 64 KB of RAM"));
    }
    Ok(ram)
}

fn unpack(data: &[u8]) -> Option<Vec<u8>> {
    if data.len() == BANK {
        return Some(data.to_vec());
    }
    let (mut bank, mut bytes) = (Vec::with_capacity(BANK), data.iter().copied());
    while let Some(byte) = bytes.next().filter(|_| bank.len() <= BANK) {
        match if byte == REPEAT { bytes.next()? } else { 0 } {
            0 => bank.push(byte),
            count => bank.extend(std::iter::repeat_n(bytes.next()?, count.into())),
        }
    }
    (bank.len() == BANK).then_some(bank)
}

fn restore_cpu(header: &[u8; HEADER], cpu: &mut Cpu) {
    let [bc, de, hl, ix, iy, sp, pc] =
        [0x13, 0x15, 0x17, 0x1D, 0x1F, 0x21, 0x23].map(|at| word(header, at));
    let [af_alt, bc_alt, de_alt, hl_alt] = [0x26, 0x28, 0x2A, 0x2C].map(|at| word(header, at));
    cpu.set_registers(&Registers {
        f: header[0x11],
        a: header[0x12],
        bc,
        de,
        hl,
        ix,
        iy,
        af_alt,
        bc_alt,
        de_alt,
        hl_alt,
    });
    cpu.set_sp(sp);
    cpu.set_pc(pc);
    cpu.set_refresh(header[0x19]);
    cpu.set_interrupt_page(header[0x1A]);
    cpu.interrupts_enabled = header[0x1B] & 1 != 0;
    cpu.interrupt_mode = header[0x25].min(2);
}

/// Sets each chip as a program would, through its ports.
fn restore_chips(header: &[u8; HEADER], config: &Config, board: &mut Board) {
    const GATE_ARRAY: u16 = 0x7F00;
    board.video = Video::new(
        config.crtc,
        std::array::from_fn(|register| header[0x43 + register]),
    );
    board.output(0xBC00, header[0x42]);
    for (pen, colour) in (0..).zip(&header[0x2F..0x40]) {
        board.output(GATE_ARRAY, pen);
        board.output(GATE_ARRAY, 0x40 | colour & 31);
    }
    board.output(GATE_ARRAY, header[0x2E] & 31);
    board.output(GATE_ARRAY, 0x80 | header[0x40] & 15);
    board.output(GATE_ARRAY, 0xC0 | header[0x41]);
    board.output(0xDF00, header[0x55]);
    for (register, value) in (0..).zip(&header[0x5B..0x6B]) {
        board.psg.select(register);
        board.psg.write(*value);
    }
    board.psg.select(header[0x5A]);
    board.ppi.write(0xF700, 0x80 | header[0x59]);
    for (port, at) in [(0xF400, 0x56), (0xF500, 0x57), (0xF600, 0x58)] {
        board.ppi.write(port, header[at]);
    }
}
