//! The machine: its registers and chips, its memory, and the code in it.

use rustrad_harness::{Cpc, Picture};
use rustrad_inspect::Machine;
use rustrad_z80::isa::Instruction;
use rustrad_z80::{Address, Space};

use crate::{Debugger, Error, Item, Result, Seen, expression, refuse};

const CRTC_REGISTERS: [&str; 14] = [
    "line length",
    "shown width",
    "HSYNC column",
    "sync widths",
    "last row",
    "extra lines",
    "shown rows",
    "VSYNC row",
    "interlace",
    "last raster",
    "cursor start",
    "cursor end",
    "start, high",
    "start, low",
];

/// The time and the beam's place.
#[derive(Clone, Copy)]
pub struct Clock {
    pub frame: u64,
    pub nops: u64,
    pub line: u16,
    pub column: u8,
}

impl Clock {
    pub fn of(cpc: &Cpc) -> Self {
        Self {
            frame: cpc.frames(),
            nops: cpc.nops(),
            line: cpc.beam_line(),
            column: cpc.beam_column(),
        }
    }
}

fn pairs(machine: &dyn Machine) -> [(&'static str, u16); 12] {
    let it = machine.registers();
    [
        ("af", it.af),
        ("bc", it.bc),
        ("de", it.de),
        ("hl", it.hl),
        ("ix", it.ix),
        ("iy", it.iy),
        ("sp", it.sp),
        ("pc", it.pc),
        ("af'", it.af_alt),
        ("bc'", it.bc_alt),
        ("de'", it.de_alt),
        ("hl'", it.hl_alt),
    ]
}

/// The value of `$name`.
pub fn number(machine: &dyn Machine, clock: Clock, name: &str) -> Result<u64> {
    let pairs = pairs(machine);
    let halves = pairs[..4]
        .iter()
        .flat_map(|(name, value)| [(&name[..1], value >> 8), (&name[1..], value & 0xFF)]);
    if let Some((_, value)) = pairs.into_iter().chain(halves).find(|it| it.0 == name) {
        return Ok(value.into());
    }
    Ok(match name {
        "frame" => clock.frame,
        "nops" => clock.nops,
        "line" => clock.line.into(),
        "column" => clock.column.into(),
        "map" => machine.map().into(),
        _ => {
            return refuse(format!(
                "there is no `${name}`: choose a register, $frame, $nops, $line, $column or $map"
            ));
        }
    })
}

/// The Z80's registers and flags.
pub fn registers(cpc: &Cpc) -> Vec<Item> {
    let pair = |(name, value): (&str, u16)| Item {
        address: Some(cpc.resolve(value)),
        ..Item::plain(name.to_uppercase(), format!("&{value:04X}"))
    };
    let mut items = Vec::from(pairs(&Seen(cpc)).map(pair));
    let flags = [(7, "s"), (6, "z"), (4, "h"), (2, "pv"), (1, "n"), (0, "c")].into_iter();
    let flags = Vec::from_iter(
        flags
            .filter(|it| cpc.registers().f >> it.0 & 1 != 0)
            .map(|it| it.1),
    );
    items.push(Item::plain(
        "flags",
        if flags.is_empty() {
            "none".to_owned()
        } else {
            flags.join(" ")
        },
    ));
    items.push(Item::plain(
        "interrupts",
        if cpc.interrupts_enabled() {
            "on"
        } else {
            "off"
        },
    ));
    items
}

/// The time, the beam, the chips and the banks.
pub fn machine(debugger: &Debugger) -> Vec<Item> {
    let cpc = debugger.cpc();
    let list = |values: &[u8]| Vec::from_iter(values.iter().map(u8::to_string)).join(" ");
    let crtc = &cpc.crtc_registers()[..CRTC_REGISTERS.len()];
    let crtc_items = (0..)
        .zip(CRTC_REGISTERS)
        .map(|(at, name)| Item::plain(format!("R{at} {name}"), crtc[at]));
    let ink = |name: String, colour: u8| {
        let [red, green, blue] = Picture::rgb(colour);
        Item::plain(name, format!("{colour} (#{red:02X}{green:02X}{blue:02X})"))
    };
    let pens = (0..)
        .zip(cpc.palette())
        .map(|(pen, colour): (u8, _)| ink(format!("pen {pen}"), colour));
    let psg = &cpc.psg_registers()[..14];
    let psg_items = psg
        .iter()
        .enumerate()
        .map(|(at, value)| Item::plain(format!("R{at}"), value));
    let bank = match cpc.ram_map() & 7 {
        0 => "the first 64 KB".to_owned(),
        1 => "bank 7 at &C000".to_owned(),
        2 => "the second 64 KB".to_owned(),
        3 => "block 3 at &4000, bank 7 at &C000".to_owned(),
        bank => format!("bank {bank} at &4000"),
    };
    let (first, last) = debugger.kept_frames();
    let mut items = vec![
        Item::plain("frame", cpc.frames()),
        Item::plain("NOPs", cpc.nops()),
        Item::plain("NOPs since the last stop", debugger.elapsed()),
        Item::plain("frames kept", format!("{first} to {last}")),
        Item::plain(
            "beam",
            format!("line {}, column {}", cpc.beam_line(), cpc.beam_column()),
        ),
        Item::plain("mode", cpc.mode()),
        Item::group("palette", list(&cpc.palette()), pens.collect()),
        ink("border".to_owned(), cpc.border()),
        Item::group("CRTC", list(crtc), crtc_items.collect()),
        Item::group("PSG", list(psg), psg_items.collect()),
        Item::plain("bank", format!("&{:02X}: {bank}", cpc.ram_map())),
    ];
    items.extend(
        cpc.loaded_packs()
            .into_iter()
            .map(|it| Item::plain("pack", it)),
    );
    items
}

/// Reads `&4000` as what is there now, and `&C5:4000` as a place in a bank.
pub fn parse_address(cpc: &Cpc, text: &str) -> Option<Address> {
    let word = |text: &str| u16::try_from(expression::number(text)?).ok();
    let Some((map, cpu)) = text.split_once(':') else {
        return Some(cpc.resolve(word(text)?));
    };
    let map = u8::try_from(word(map)?).ok()?.checked_sub(0xC0)?;
    Address::from_elf(u32::from(map) << 16 | u32::from(word(&format!("&{cpu}"))?))
}

/// An address as a number, or the place or the value of an expression.
pub fn locate(debugger: &Debugger, frame: usize, text: &str) -> Result<Address> {
    let cpc = debugger.cpc();
    if let Some(address) = parse_address(cpc, text) {
        return Ok(address);
    }
    let by_value = debugger
        .look(|it| it.evaluate(frame, text))
        .and_then(|item| {
            let address = item
                .address
                .or_else(|| Some(cpc.resolve(item.text.parse().ok()?)));
            address.ok_or_else(|| Error(format!("`{text}` is not in memory, and is no address")))
        });
    let by_name = |cause| {
        debugger
            .function(text)
            .map(|it| it.sites()[0].0)
            .map_err(|_| cause)
    };
    by_value.or_else(by_name)
}

/// Bytes of RAM, as far as the address's space goes.
pub fn read(cpc: &Cpc, start: Address, length: usize) -> Vec<u8> {
    let room = (start.space.extent().end as usize).saturating_sub(start.cpu.into());
    cpc.ram()
        .iter()
        .skip(start.ram_offset() as usize)
        .take(length.min(room))
        .copied()
        .collect()
}

pub fn hex(bytes: &[u8]) -> String {
    Vec::from_iter(bytes.iter().map(|it| format!("{it:02X}"))).join(" ")
}

/// One line of a disassembly.
pub struct Line {
    pub address: Address,
    pub bytes: Vec<u8>,
    pub text: String,
    /// Such as `2` or `2/3`.
    pub nops: String,
}

pub fn decode(debugger: &Debugger, address: Address) -> Line {
    let mut bytes = read(debugger.cpc(), address, 4);
    bytes.resize(4, 0);
    let instruction = Instruction::decode([bytes[0], bytes[1], bytes[2], bytes[3]], address.cpu);
    let Some((instruction, cost)) = instruction.and_then(|it| it.cost().map(|cost| (it, cost)))
    else {
        bytes.truncate(1);
        return Line {
            address,
            text: format!(".byte &{:02X}", bytes[0]),
            bytes,
            nops: String::new(),
        };
    };
    bytes.truncate(cost.bytes.into());
    let mut text = instruction.disassembly();
    // The last operand of a call, a jump or a load may be an address that has a name.
    if let [.., _, low, high] = bytes[..] {
        let word = u16::from_le_bytes([low, high]);
        let is_address = text.starts_with(['c', 'j']) || text.contains(&format!("(&{word:04X})"));
        let image = debugger.program.info.image();
        let mut spaces = [address.space, Space::MAIN].into_iter();
        let symbol = spaces.find_map(|space| {
            image
                .label_before(space.at(word))
                .filter(|it| it.address == word)
        });
        if let Some(symbol) = symbol.filter(|it| is_address && it.name != "static frames") {
            text += &format!(" <{}>", crate::program::plain_name(&symbol.name));
        }
    }
    let nops = match cost.nops == cost.nops_taken {
        true => cost.nops.to_string(),
        false => format!("{}/{}", cost.nops, cost.nops_taken),
    };
    Line {
        address,
        bytes,
        text,
        nops,
    }
}

/// The instructions from `start` to the end of its space.
pub fn disassemble(debugger: &Debugger, start: Address) -> impl Iterator<Item = Line> {
    std::iter::successors(Some(decode(debugger, start)), move |last| {
        let next = u32::from(last.address.cpu) + last.bytes.len() as u32;
        (next < start.space.extent().end).then(|| decode(debugger, start.space.at(next as u16)))
    })
}

/// Up to `count` instructions that end at `end`. They are read from each function's start, since
/// code cannot be read backwards.
pub fn disassemble_before(debugger: &Debugger, mut end: Address, count: usize) -> Vec<Line> {
    let (image, mut lines) = (debugger.program.info.image(), Vec::new());
    while lines.len() < count && u32::from(end.cpu) > end.space.extent().start {
        let last = end.space.at(end.cpu - 1);
        let symbol = image.function_at(last).or(image.label_before(last));
        let start = symbol.map_or(last, |it| end.space.at(it.address));
        let earlier = disassemble(debugger, start).take_while(|it| it.address < end);
        lines.splice(..0, earlier);
        end = start;
    }
    lines.split_off(lines.len().saturating_sub(count))
}
