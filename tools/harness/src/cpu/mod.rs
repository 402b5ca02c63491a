//! The Z80: `iz80`, with the CPC's timing and a cure for each of its faults that matter here.
//!
//! | `iz80` 0.5.1 | Here |
//! |---|---|
//! | block I/O uses B on the wrong side of its decrement | the port is moved by `&100` |
//! | cycle counts are wrong and have no wait states | time comes from [`opcode`] |
//! | interrupts panic outside IM 1, go unreported and run on into the handler; `halt` takes no time and can be passed | it never sees an interrupt or a `halt` |
//! | IFF, IM and the second set have no setters | IFF and IM are kept here; the second set goes through its serialised state |
//! | R stands still; `ld a,i` and `ld a,r` set only P/V | R and those flags are made here |
//! | disassembling disturbs the CPU | `rustrad-z80` disassembles |
//! | the unofficial `bit n,(ix+d)` encodings test a register | it is given the official one |
//!
//! Not modelled: the NMI, which a CPC does not use, and the hidden register behind flag bits 3
//! and 5 of `bit n,(hl)`.

mod core;
pub(crate) mod opcode;
mod registers;
mod step;

use iz80::{Reg8, Reg16};

use self::core::Core;
use self::opcode::{Class, Opcode, Page};
pub use self::registers::Registers;
pub(crate) use self::step::{PortAccess, Step};
use crate::board::Board;

/// The bits of F.
pub(crate) mod flag {
    pub const CARRY: u8 = 0x01;
    pub const SUBTRACT: u8 = 0x02;
    pub const PARITY: u8 = 0x04;
    pub const HALF_CARRY: u8 = 0x10;
    pub const ZERO: u8 = 0x40;
    pub const SIGN: u8 = 0x80;
    /// The two unnamed bits, which copy bits of a result.
    pub const COPIES: u8 = 0x28;
}

/// Where each register stands in [`Cpu::bytes`]. A pair is named by its high byte, which is first.
pub(crate) mod slot {
    pub const A: usize = 0;
    pub const F: usize = 1;
    pub const B: usize = 2;
    pub const C: usize = 3;
    pub const D: usize = 4;
    pub const E: usize = 5;
    pub const H: usize = 6;
    pub const L: usize = 7;
    /// R follows it.
    pub const I: usize = 8;
    pub const IX: usize = 10;
    pub const IY: usize = 12;
    pub const SP: usize = 14;
}

/// What the idle data bus gives the CPU as it takes an interrupt: `rst &38` in IM 0, and the low
/// byte of the vector's address in IM 2.
const IDLE_BUS: u8 = 0xFF;

#[derive(Clone)]
pub(crate) struct Cpu {
    core: Core,
    /// IFF1 and IFF2, which differ only during an NMI.
    pub interrupts_enabled: bool,
    pub interrupt_mode: u8,
    pub halted: bool,
    /// Counts opcode fetches; its low seven bits are R's.
    fetches: u8,
    refresh_top_bit: u8,
    /// What the last instruction or interrupt did.
    pub last: Step,
}

impl Cpu {
    /// The CPU as it is after a reset.
    pub fn new() -> Self {
        Self {
            core: Core::new(),
            interrupts_enabled: false,
            interrupt_mode: 0,
            halted: false,
            fetches: 0,
            refresh_top_bit: 0,
            last: Step::default(),
        }
    }

    #[inline]
    pub fn pc(&self) -> u16 {
        self.core.file().pc()
    }

    pub fn set_pc(&mut self, pc: u16) {
        self.core.file_mut().set_pc(pc);
    }

    #[inline]
    pub fn sp(&self) -> u16 {
        self.core.file().get16(Reg16::SP)
    }

    pub fn set_sp(&mut self, sp: u16) {
        self.core.file_mut().set16(Reg16::SP, sp);
    }

    /// One register of the set in use.
    #[inline]
    pub fn register(&self, register: Reg8) -> u8 {
        self.core.file().get8(register)
    }

    /// AF, BC, DE, HL, IX, IY and SP: far cheaper than [`Self::registers`].
    #[inline]
    pub fn pairs(&self) -> [u16; 7] {
        use Reg16::{AF, BC, DE, HL, IX, IY, SP};
        let get = |pair| self.core.file().get16(pair);
        [
            get(AF),
            get(BC),
            get(DE),
            get(HL),
            get(IX),
            get(IY),
            get(SP),
        ]
    }

    /// The registers in use, by [`slot`].
    #[inline]
    pub fn bytes(&self) -> [u8; 16] {
        use Reg8::{A, B, C, D, E, F, H, I, IXH, IXL, IYH, IYL, L, R, SPH, SPL};
        let mut bytes = [0; 16];
        for register in [A, F, B, C, D, E, H, L, I, R, IXH, IXL, IYH, IYL, SPH, SPL] {
            bytes[register as usize] = self.register(register);
        }
        bytes
    }

    pub fn registers(&self) -> Registers {
        self.core.registers()
    }

    pub fn set_registers(&mut self, registers: &Registers) {
        self.core.set_registers(registers);
    }

    pub fn set_interrupt_page(&mut self, i: u8) {
        self.core.file_mut().set8(Reg8::I, i);
    }

    pub fn set_refresh(&mut self, r: u8) {
        (self.fetches, self.refresh_top_bit) = (r, r & 0x80);
    }

    fn refresh(&self) -> u8 {
        self.fetches & 0x7F | self.refresh_top_bit
    }

    /// Runs one instruction, and lets its time pass on the board.
    #[inline]
    pub fn step(&mut self, board: &mut Board) {
        let file = self.core.file();
        let pc = file.pc();
        let opcode = Opcode::decode(|n| board.memory.peek(pc.wrapping_add(n)));
        self.last.begin(opcode, file);
        let one_fetch = opcode.page == Page::Plain || opcode.class == Class::StrayPrefix;
        self.fetches = self.fetches.wrapping_add(if one_fetch { 1 } else { 2 });

        // Judged by the condition, as a jump may aim at the next instruction.
        let taken = match opcode.class {
            Class::JumpIf | Class::CallIf | Class::ReturnIf => {
                let (flag, wanted) = opcode.condition();
                (file.get8(Reg8::F) & flag != 0) == wanted
            }
            Class::Djnz => file.get8(Reg8::B) != 1,
            _ => false,
        };
        let nops = if taken {
            opcode.nops_taken
        } else {
            opcode.nops
        };
        (self.last.taken, self.last.nops) = (taken, nops);

        // A port is read as the instruction ends; everything else happens one NOP before.
        let lead = if opcode.class == Class::In {
            nops
        } else {
            nops - 1
        };
        board.wait(lead.into());
        self.execute(opcode, board);
        board.wait((self.last.nops - lead).into());
    }

    #[inline]
    fn execute(&mut self, opcode: &Opcode, board: &mut Board) {
        let pc = self.last.pc;
        let mut pins = Pins {
            board,
            step: &mut self.last,
        };
        if let Class::Halt | Class::StrayPrefix = opcode.class {
            for n in 0..opcode.length {
                iz80::Machine::peek(&mut pins, pc.wrapping_add(n.into()));
            }
            self.halted = opcode.class == Class::Halt;
            self.set_pc(pc.wrapping_add(opcode.length.into()));
            return;
        }
        if opcode.class == Class::BitAlias {
            self.core.execute(&mut OfficialBit(pins));
            return;
        }
        self.core.execute(&mut pins);
        match opcode.class {
            Class::DisableInterrupts => self.interrupts_enabled = false,
            Class::EnableInterrupts => self.interrupts_enabled = true,
            Class::InterruptMode => {
                self.interrupt_mode = ((opcode.code >> 3) & 3).saturating_sub(1)
            }
            Class::WriteRefresh => self.set_refresh(self.last.a),
            Class::ReadSpecial => self.finish_special_read(opcode),
            Class::Repeat | Class::BlockIn | Class::BlockOut if self.pc() == pc => {
                (self.last.taken, self.last.nops) = (true, opcode.nops_taken);
            }
            _ => {}
        }
    }

    /// Gives `ld a,r` its value, and both it and `ld a,i` their flags.
    fn finish_special_read(&mut self, opcode: &Opcode) {
        let value = if opcode.code == 0x5F {
            self.refresh()
        } else {
            self.register(Reg8::I)
        };
        let flags = self.register(Reg8::F) & flag::CARRY
            | value & (flag::SIGN | flag::COPIES)
            | if value == 0 { flag::ZERO } else { 0 }
            | if self.interrupts_enabled {
                flag::PARITY
            } else {
                0
            };
        self.core
            .file_mut()
            .set16(Reg16::AF, u16::from_be_bytes([value, flags]));
    }

    /// Lets time pass in the halt state.
    pub fn idle(&mut self, board: &mut Board, nops: u32) {
        self.fetches = self.fetches.wrapping_add(nops as u8);
        board.wait(nops);
    }

    /// Whether a request would be taken now.
    #[inline]
    pub fn accepts_interrupt(&self) -> bool {
        self.interrupts_enabled
            && !matches!(
                self.last.opcode.class,
                Class::EnableInterrupts | Class::StrayPrefix
            )
    }

    /// Pushes PC and goes to the handler, without running any of it.
    pub fn take_interrupt(&mut self, board: &mut Board) {
        let previous = self.last.opcode;
        let nops = if self.interrupt_mode == 2 { 7 } else { 5 }
            - u8::from(previous.shortens_interrupt(self.last.taken));
        if previous.class == Class::ReadSpecial {
            // An NMOS Z80 has cleared IFF2 by the time that it copies it.
            self.core.file_mut().clear_flag(iz80::Flag::P);
        }
        self.interrupts_enabled = false;
        self.fetches = self.fetches.wrapping_add(1);
        let handler = if self.interrupt_mode == 2 {
            board
                .memory
                .peek_word(u16::from_be_bytes([self.register(Reg8::I), IDLE_BUS]))
        } else {
            0x0038
        };
        self.enter(board, handler, nops);
    }

    /// Does what a `call` of `nops` would, from outside the program.
    pub fn enter(&mut self, board: &mut Board, routine: u16, nops: u8) {
        let (pc, sp) = (self.pc(), self.sp());
        self.last.begin(&Opcode::FORCED_CALL, self.core.file());
        (self.last.taken, self.last.nops) = (false, nops);
        self.halted = false;
        board.wait(nops.into());
        let [high, low] = pc.to_be_bytes();
        self.last.note_store(board.store(sp.wrapping_sub(1), high));
        self.last.note_store(board.store(sp.wrapping_sub(2), low));
        self.set_sp(sp.wrapping_sub(2));
        self.set_pc(routine);
    }
}

/// The board as `iz80` sees it during one instruction.
struct Pins<'a> {
    board: &'a mut Board,
    step: &'a mut Step,
}

impl iz80::Machine for Pins<'_> {
    fn peek(&mut self, address: u16) -> u8 {
        let load = self.board.memory.load(address);
        self.step.note_load(load);
        load.value
    }

    fn poke(&mut self, address: u16, value: u8) {
        self.step.note_store(self.board.store(address, value));
    }

    fn port_in(&mut self, port: u16) -> u8 {
        let early = self.step.opcode.class == Class::BlockIn;
        let port = if early {
            port.wrapping_add(0x100)
        } else {
            port
        };
        let value = self.board.input(port);
        self.step.port = Some(PortAccess {
            port,
            value,
            is_write: false,
        });
        value
    }

    fn port_out(&mut self, port: u16, value: u8) {
        let late = self.step.opcode.class == Class::BlockOut;
        let port = if late { port.wrapping_sub(0x100) } else { port };
        self.board.output(port, value);
        self.step.port = Some(PortAccess {
            port,
            value,
            is_write: true,
        });
    }
}

/// [`Pins`] that fetch the official encoding of an indexed `bit` in place of an alias.
struct OfficialBit<'a>(Pins<'a>);

impl iz80::Machine for OfficialBit<'_> {
    fn peek(&mut self, address: u16) -> u8 {
        let is_opcode = self.0.step.fetches().len() == 3;
        let value = self.0.peek(address);
        if is_opcode { value & !7 | 6 } else { value }
    }

    fn poke(&mut self, address: u16, value: u8) {
        self.0.poke(address, value);
    }

    fn port_in(&mut self, port: u16) -> u8 {
        self.0.port_in(port)
    }

    fn port_out(&mut self, port: u16, value: u8) {
        self.0.port_out(port, value);
    }
}
