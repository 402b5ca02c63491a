//! A machine that holds some kernels, and the checks that every run of one must pass.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs;

use fastrand::Rng;
use rustrad_harness::{Config, Cpc, Interrupts, Model, Registers, Returned};

use crate::random::Draw;

/// The code is below these, and the three banks above.
pub const TABLE: u16 = 0x2000;
pub const DATA: u16 = 0x2300;
const STACK: u16 = 0x1F00;

pub const STRIDES: [usize; 6] = [80, 80, 64, 68, 96, 32];

pub fn file(name: &str) -> String {
    let path = format!("{}/asm/{name}.asm", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// What `z80_asm!` and the back end make of a function that is one block of these files.
pub fn function(name: &str, files: &[&str], operands: &[(&str, &dyn Display)]) -> String {
    let mut text: String = files.iter().map(|it| file(&format!("gfx/{it}"))).collect();
    for (operand, value) in operands {
        text = text.replace(&format!("{{{operand}}}"), &value.to_string());
    }
    text = text.replace("{ON_TIME}", "0");
    for symbol in ["job", "touched", "target", "state", "spare"] {
        text = text.replace(&format!("{{{symbol}}}"), symbol);
    }
    format!("{name}:\n.scope\n{text}.endscope\nret\n")
}

/// The operands for a kernel's form beside line splits.
pub fn on_time<'a>(operands: &[(&'a str, &'a dyn Display)]) -> Vec<(&'a str, &'a dyn Display)> {
    [operands, &[("ON_TIME", &1)]].concat()
}

/// A screen's memory, by the CRTC's own rule.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub bank: u16,
    pub stride: usize,
    /// The offset and the line in its row of the top left byte.
    pub offset: usize,
    pub line: usize,
}

impl Place {
    /// Somewhere that is often on a page's end or the 2 KB wrap, for a rectangle of this size.
    pub fn random(random: &mut Rng, stride: usize, width: usize, height: usize) -> Self {
        let edge = match random.usize(0..=2) {
            0 => 2048,
            1 => 256 * random.usize(1..=7),
            _ => random.usize(0..=2047),
        };
        let before = random.usize(0..=height / 8 + 1) * stride + random.usize(0..=width + 1);
        Self {
            bank: random.pick(&[0x4000, 0x8000, 0xC000]),
            stride,
            offset: (edge + 8192 - before) % 2048,
            line: random.usize(0..=7),
        }
    }

    /// Column 0 of a line of the standard screen.
    pub fn standard(line: usize) -> Self {
        Self {
            bank: 0xC000,
            stride: 80,
            offset: line / 8 * 80,
            line: line % 8,
        }
    }

    pub fn address(&self, column: usize, line: usize) -> u16 {
        let line = self.line + line;
        self.bank
            + (line % 8 * 2048 + (self.offset + line / 8 * self.stride + column) % 2048) as u16
    }
}

/// Every cell of a rectangle, as `(column, line)`.
pub fn cells(width: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..height).flat_map(move |line| (0..width).map(move |column| (column, line)))
}

pub struct Rig {
    pub cpc: Cpc,
}

impl Rig {
    /// With the runtime's own interrupt entry, and noise in the tables, the data and the screens.
    pub fn new(functions: &str, random: &mut Rng) -> Self {
        let source = format!(
            "jp __interrupt\n\
             handler: push af\n pop af\n ret\n\
             job: .space 3\n touched: .space 2\n target: .space 4\n state: .space 1\n spare: .space 2\n\
             {functions}\
             end_of_code:\n\
             .equ __stack_top,{TABLE}\n\
             .scope\n{}.endscope\n",
            file("interrupt")
        );
        let config = Config::new(Model::Cpc464).strict(false).frame_limit(100);
        let mut cpc = Cpc::from_asm(&source, 0x38, config).unwrap_or_else(|it| panic!("{it}"));
        assert!(cpc.address_of("end_of_code").unwrap() < STACK - 128);
        let call = cpc.address_of("__interrupt_call").unwrap();
        let handler = cpc.address_of("handler").unwrap();
        cpc.write(call + 1, handler).unwrap();
        let noise = random.bytes(4099).repeat(14);
        cpc.write_bytes(TABLE, &noise[..0x10000 - TABLE as usize])
            .unwrap();
        cpc.set_sp(STACK);
        cpc.set_picture(false);
        cpc.watch_writes(TABLE..=0xFFFF);
        Self { cpc }
    }

    pub fn peek(&self, address: u16) -> u8 {
        self.cpc.peek(address)
    }

    pub fn poke(&mut self, address: u16, bytes: &[u8]) {
        self.cpc.write_bytes(address, bytes).unwrap();
    }

    fn set_interrupts(&mut self, enabled: bool, interrupts: Interrupts) {
        const EI: u8 = 0xFB;
        self.cpc
            .write("state", if enabled { EI } else { 0 })
            .unwrap();
        self.cpc
            .set_interrupts(interrupts)
            .enable_interrupts(enabled);
    }

    /// A call's time, with interrupts allowed.
    pub fn time(&mut self, name: &str, registers: Registers) -> u64 {
        self.set_interrupts(true, Interrupts::Never);
        self.cpc.call(name, registers).unwrap().nops
    }

    /// The longest time in a call for which interrupts are off.
    pub fn latency(&mut self, name: &str, registers: Registers) -> u64 {
        self.set_interrupts(true, Interrupts::Never);
        let (cpc, back) = (&mut self.cpc, 0);
        let routine = cpc.address_of(name).unwrap();
        cpc.write(STACK - 2, back).unwrap();
        cpc.set_registers(registers)
            .set_sp(STACK - 2)
            .set_pc(routine);
        let (mut longest, mut last_on) = (0, cpc.nops());
        let mut was_on = true;
        while cpc.pc() != back {
            cpc.step().unwrap();
            // None is taken until the instruction after `ei` has run.
            if was_on && cpc.interrupts_enabled() {
                longest = longest.max(cpc.nops() - last_on);
                last_on = cpc.nops();
            }
            was_on = cpc.interrupts_enabled();
        }
        longest
    }

    /// Calls a kernel with interrupts off, with none, and with one between every two instructions.
    /// Each time, exactly the `expected` bytes must result; nothing else may be written, even for
    /// a moment, but `scratch` and, by the interrupt, the word that a kernel has just popped.
    pub fn check(
        &mut self,
        name: &str,
        registers: Registers,
        expected: &[(u16, u8)],
        scratch: &[u16],
        case: &dyn Display,
    ) -> Returned {
        let before = self.cpc.ram()[..0x10000].to_vec();
        let mut after = before.clone();
        for &(address, byte) in expected {
            after[usize::from(address)] = byte;
        }
        let allowed: HashSet<u16> = expected.iter().map(|it| it.0).collect();
        let mut returned = None;
        for (enabled, interrupts) in [
            (false, Interrupts::Everywhere),
            (true, Interrupts::Everywhere),
            (true, Interrupts::Never),
        ] {
            for &(address, _) in expected {
                self.poke(address, &[before[usize::from(address)]]);
            }
            self.set_interrupts(enabled, interrupts);
            self.cpc.take_writes();
            let case = format_args!("{name}, {case}, interrupts {enabled} {interrupts:?}");
            let result =
                (self.cpc.call(name, registers)).unwrap_or_else(|it| panic!("{case}: {it}"));
            assert_eq!(self.cpc.interrupts_enabled(), enabled, "{case}");
            let interrupted = enabled && interrupts == Interrupts::Everywhere;
            assert_eq!(result.interrupts > 0, interrupted, "{case}");
            assert_eq!(result.registers.iy, registers.iy, "{case}");

            for write in self.cpc.take_writes() {
                let is_repair = interrupted && (TABLE..0x4000).contains(&write.address);
                let is_allowed =
                    allowed.contains(&write.address) || scratch.contains(&write.address);
                assert!(is_allowed || is_repair, "{case}: stray {write:X?}");
            }
            for &address in scratch {
                after[usize::from(address)] = self.peek(address);
            }
            let ram = self.cpc.ram();
            if ram[TABLE.into()..0x10000] != after[TABLE.into()..] {
                let wrong = (TABLE.into()..0x10000)
                    .find(|&it| ram[it] != after[it])
                    .unwrap();
                panic!(
                    "{case}: &{wrong:04X} is {}, not {}",
                    ram[wrong], after[wrong]
                );
            }
            returned = Some(result);
        }
        returned.unwrap()
    }
}

pub fn registers(hl: u16, de: u16, bc: u16) -> Registers {
    Registers {
        hl,
        de,
        bc,
        iy: 0x1234,
        ..Registers::default()
    }
}

pub fn pair(high: usize, low: usize) -> u16 {
    (high * 256 + low) as u16
}
