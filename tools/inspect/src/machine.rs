//! What is asked of an emulator, and what addresses mean in it.

use rustrad_z80::debug::REGISTERS;
use rustrad_z80::{Address, Image, Space};

/// A CPC that stands between two instructions.
pub trait Machine {
    /// The Z80's registers.
    fn registers(&self) -> Registers;
    /// All its RAM, by [`Address::ram_offset`].
    fn ram(&self) -> &[u8];
    /// The map of RAM, from &C0.
    fn map(&self) -> u8;
    /// Whether one of [`Image::packs`] is in memory.
    fn is_loaded(&self, pack: u8) -> bool;
}

/// The Z80's registers, in pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Registers {
    pub af: u16,
    pub bc: u16,
    pub de: u16,
    pub hl: u16,
    pub ix: u16,
    pub iy: u16,
    pub af_alt: u16,
    pub bc_alt: u16,
    pub de_alt: u16,
    pub hl_alt: u16,
    pub sp: u16,
    pub pc: u16,
}

/// The processor as one function has it, or will when its callee returns.
#[derive(Clone, Copy)]
pub(crate) struct State {
    /// By their numbers in DWARF.
    pub registers: [Option<u8>; REGISTERS],
    pub sp: Option<u16>,
    pub pc: u16,
    pub map: u8,
}

impl State {
    pub fn of(machine: &dyn Machine) -> Self {
        let it = machine.registers();
        let [[a, f], [b, c], [d, e], [h, l], [xh, xl], [yh, yl]] =
            [it.af, it.bc, it.de, it.hl, it.ix, it.iy].map(u16::to_be_bytes);
        let [[a2, f2], [b2, c2], [d2, e2], [h2, l2]] =
            [it.af_alt, it.bc_alt, it.de_alt, it.hl_alt].map(u16::to_be_bytes);
        let registers = [
            a, b, c, d, e, h, l, xh, xl, yh, yl, f, a2, b2, c2, d2, e2, h2, l2, f2,
        ];
        Self {
            registers: registers.map(Some),
            sp: Some(it.sp),
            pc: it.pc,
            map: machine.map(),
        }
    }
}

/// For each 256 bytes of RAM, the positions of the packs' sections that lie there.
pub(crate) struct Packed(Vec<Vec<usize>>);

impl Packed {
    pub fn new(image: &Image) -> Self {
        let mut pages = Vec::new();
        let sections = image.sections().iter().enumerate();
        for (at, section) in sections.filter(|it| it.1.space.pack.is_some()) {
            let ram = section.ram();
            // No section is longer than the Z80's memory, whatever a damaged file says.
            let end = ram.end.min(ram.start + (1 << 16)).div_ceil(256) as usize;
            pages.resize(pages.len().max(end), Vec::new());
            (ram.start as usize / 256..end).for_each(|it| pages[it].push(at));
        }
        Self(pages)
    }
}

/// A machine's memory, with the program that says what is where.
#[derive(Clone, Copy)]
pub(crate) struct Memory<'a> {
    pub image: &'a Image,
    pub packed: &'a Packed,
    pub machine: &'a dyn Machine,
}

fn in_view(map: u8, cpu: u16) -> Address {
    match (map & 7, cpu >> 14) {
        (4..=7, 1) => Space::of_map(0xC0 | map & 7).at(cpu),
        (1 | 3, 3) => Space::of_map(0xC1).at(cpu),
        _ => cpu.into(),
    }
}

impl Memory<'_> {
    /// What one of the Z80's addresses means under a map, with the pack that is there.
    pub fn resolve(self, map: u8, cpu: u16) -> Address {
        let address = in_view(map, cpu);
        let page = self.packed.0.get(address.ram_offset() as usize / 256);
        let mut packed = (page.into_iter().flatten()).map(|&it| &self.image.sections()[it]);
        let holder = packed.find(|it| {
            it.space.map == address.space.map
                && it.ram().contains(&address.ram_offset())
                && it.packs.iter().any(|&pack| self.machine.is_loaded(pack))
        });
        holder.map_or(address, |it| it.space.at(cpu))
    }

    /// `None` in a pack that is not loaded.
    pub fn byte(self, address: Address) -> Option<u8> {
        if address.space.pack.is_some() {
            let mut packs = self.image.section_at(address)?.packs.iter();
            packs.find(|&&pack| self.machine.is_loaded(pack))?;
        }
        self.machine
            .ram()
            .get(address.ram_offset() as usize)
            .copied()
    }

    /// The byte that the Z80 would read.
    pub fn peek(self, map: u8, cpu: u16) -> Option<u8> {
        self.byte(in_view(map, cpu))
    }

    pub fn peek_word(self, map: u8, cpu: u16) -> Option<u16> {
        let high = self.peek(map, cpu.wrapping_add(1))?;
        Some(u16::from_le_bytes([self.peek(map, cpu)?, high]))
    }

    /// The name of the function that holds an address, which is empty if none does.
    pub fn function(&self, map: u8, cpu: u16) -> &str {
        let function = self.image.function_at(self.resolve(map, cpu));
        function.map_or("", |it| &it.name)
    }
}
