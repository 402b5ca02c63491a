//! The ways to put a program into a machine.

use std::sync::Arc;

use rustrad_media::{Medium, Release};
use rustrad_z80::{Image, Segment};

use super::{Counts, Cpc, Drive, Interrupts, Report, Watches};
use crate::board::Board;
use crate::calls::CallStack;
use crate::checks::{FlickerWatch, HangDetector, StackGuard, Strict};
use crate::cpu::Cpu;
use crate::overlays::Overlays;
use crate::symbols::Symbols;
use crate::{Config, Error, NOPS_PER_FRAME, Registers, Result, Snapshot};

pub(super) const ENTRY_SP: u16 = 0xBFFA;
const INTERRUPT_VECTOR: usize = 0x0038;
/// `ei`, `ret`: stands in for the firmware's handler.
const IDLE_HANDLER: [u8; 2] = [0xFB, 0xC9];
const SCREEN: usize = 0xC000;

/// A program starts as the firmware leaves it after `RUN"`: IM 1 with interrupts on, SP at `&BFFA`,
/// the ROMs off, and a cleared mode 1 screen. It is the start of VSYNC. There is no firmware, but
/// `ei`, `ret` stands at `&0038`; the rest of RAM is noise.
impl Cpc {
    /// Loads a linked program, with its symbols and source lines. If it has packs that do not fit
    /// in memory, its disc is in drive A; if they do not fit on that either, its cartridge is in.
    pub fn from_image(image: &Image, config: impl Into<Config>) -> Result<Self> {
        Self::with_packs(image, "program", config.into())
    }

    pub(crate) fn with_packs(image: &Image, name: &str, config: Config) -> Result<Self> {
        if image.packs().is_empty() {
            return Self::linked(image, config);
        }
        let release = Release::of_image(name, image)?;
        let from = |medium| Self::from_release(image, &release, medium, config);
        from(Medium::Disc).or_else(|_| from(Medium::Cartridge))
    }

    /// Loads a linked program as `medium` would, but at once. If the program reads packs from the
    /// medium, that is put in, and a tape is wound on to them. `release` must be of this `image`.
    pub fn from_release(
        image: &Image,
        release: &Release,
        medium: Medium,
        config: impl Into<Config>,
    ) -> Result<Self> {
        let mut cpc = Self::linked(image, config)?;
        cpc.load_segments(release.additions(medium)?);
        if release.reads_packs_from(medium)? {
            match medium {
                Medium::Tape => cpc.insert_tape(&release.tape()?.after_the_program()),
                Medium::Cartridge => cpc.insert_cartridge(&release.cartridge()?)?,
                _ => cpc.insert_disc(Drive::A, release.disc()?),
            };
        }
        Ok(cpc)
    }

    /// Loads a linked program and its banks, with nothing that a medium would add for its packs.
    pub fn linked(image: &Image, config: impl Into<Config>) -> Result<Self> {
        let config = config.into();
        let empty = Self::empty(config, Symbols::Linked(image.clone()));
        let mut cpc = empty.load(image.load_address(), image.bytes(), image.entry())?;
        // Not as a test's writes, which would make the addresses in the banks count as plain numbers.
        for bank in image
            .banks()
            .iter()
            .filter(|it| it.ram_offset() < config.ram_size as u32)
        {
            (cpc.board.memory).fill(bank.ram_offset() as usize, &bank.bytes);
        }
        Ok(cpc)
    }

    /// Puts bytes in RAM as a loader would. Those for banks that the machine lacks are left out,
    /// since it is for the program to say that it needs them.
    pub fn load_segments(&mut self, segments: &[Segment]) -> &mut Self {
        for segment in segments {
            if segment.ram_offset() as usize + segment.bytes.len() <= self.config.ram_size {
                self.fill(segment.ram_offset(), &segment.bytes);
            }
        }
        self
    }

    /// Loads `bytes` at `origin`, which is also their entry.
    pub fn from_bytes(origin: u16, bytes: &[u8], config: impl Into<Config>) -> Result<Self> {
        Self::empty(config.into(), Symbols::None).load(origin, bytes, origin)
    }

    /// Assembles Z80 source for `origin`, which is also its entry. Its labels are the symbols.
    pub fn from_asm(source: &str, origin: u16, config: impl Into<Config>) -> Result<Self> {
        let flat = rustrad_z80::assemble_at(source, origin)?;
        Self::empty(config.into(), Symbols::of_flat(&flat)).load(origin, &flat.bytes, origin)
    }

    /// Loads a `.sna` snapshot of version 1, 2 or 3. The machine is `config`'s;
    /// [`Snapshot::config`] gives the one that the file was saved on.
    pub fn from_snapshot(file: &[u8], config: impl Into<Config>) -> Result<Self> {
        let mut cpc = Self::empty(config.into(), Symbols::None);
        Snapshot::parse(file)?.restore(&cpc.config, &mut cpc.cpu, &mut cpc.board)?;
        cpc.restart_checks();
        Ok(cpc)
    }

    pub(super) fn restart_checks(&mut self) {
        self.stack = StackGuard::new(&self.symbols);
        self.strict = self
            .config
            .strict
            .then(|| Strict::new(self.config.model, &self.board, &self.symbols));
    }

    /// A machine with nothing loaded, and its CPU just reset.
    pub(super) fn empty(config: Config, symbols: Symbols) -> Self {
        let board = Board::new(&config);
        Self {
            cpu: Cpu::new(),
            strict: config
                .strict
                .then(|| Strict::new(config.model, &board, &symbols)),
            overlays: Overlays::new(&symbols, config.strict),
            board,
            config,
            next_frame: NOPS_PER_FRAME,
            script: crate::Script::new(),
            played: 0,
            interrupts: Interrupts::Hardware,
            just_interrupted: false,
            counts: Counts::default(),
            calls: CallStack::default(),
            is_checked: true,
            hang: HangDetector::new(),
            stack: StackGuard::new(&symbols),
            flicker: FlickerWatch::default(),
            report: Report::default(),
            watches: Watches::default(),
            profile: None,
            symbols: Arc::new(symbols),
        }
    }

    fn load(mut self, address: u16, bytes: &[u8], entry: u16) -> Result<Self> {
        if usize::from(address) + bytes.len() > 0x1_0000 {
            return Err(Error::Invalid(format!(
                "{} bytes at &{address:04X} reach past the end of memory",
                bytes.len()
            )));
        }
        let memory = &mut self.board.memory;
        memory.fill(INTERRUPT_VECTOR, &IDLE_HANDLER);
        memory.fill(SCREEN, &[0; 0x4000]);
        memory.fill(address.into(), bytes);
        self.cpu.set_registers(&Registers {
            bc: 0xB0FF,
            de: 0x0040,
            hl: 0xABFF,
            ..Registers::default()
        });
        self.cpu.set_sp(ENTRY_SP);
        self.cpu.set_pc(entry);
        (self.cpu.interrupts_enabled, self.cpu.interrupt_mode) = (true, 1);
        Ok(self)
    }
}
