//! Calls one routine, and holds every call to the routine's header.

use crate::header::Header;
use fastrand::Rng;
use iz80::{Cpu, Machine, Reg8, Reg16};
use rustrad_z80::assemble_at;
use rustrad_z80::isa::{Cost, Instruction, Plain};
use std::ops::Range;

const CODE: u16 = 0x100;
/// Where the return address lies; memory is zero there, so a routine returns to 0.
const STACK: u16 = 0xF000;
const REGISTERS: [Reg8; 11] = {
    use Reg8::*;
    [A, B, C, D, E, H, L, IXH, IXL, IYH, IYL]
};

struct Memory {
    bytes: Vec<u8>,
    stack: Range<u16>,
    lent: Vec<Range<u16>>,
}

impl Machine for Memory {
    fn peek(&mut self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    fn poke(&mut self, address: u16, value: u8) {
        assert!(
            self.lent
                .iter()
                .chain([&self.stack])
                .any(|range| range.contains(&address)),
            "wrote {address:#X}"
        );
        self.bytes[usize::from(address)] = value;
    }

    fn port_in(&mut self, _: u16) -> u8 {
        panic!("read a port")
    }

    fn port_out(&mut self, _: u16, _: u8) {
        panic!("wrote a port")
    }
}

pub struct Routine {
    name: &'static str,
    header: Header,
    cpu: Cpu,
    memory: Memory,
    random: Rng,
    /// By address, with the code that the routine uses.
    costs: Vec<Option<Cost>>,
    size: usize,
    /// Whether calls count towards the header's times, which may be for one length only.
    pub timed: bool,
    times: Option<(u32, u32)>,
    deepest: u16,
}

impl Routine {
    /// Runs `test`, then checks that the header's stack, times and size are those that were seen.
    pub fn test(name: &'static str, test: impl FnOnce(&mut Self)) {
        let mut routine = Self::load(name);
        test(&mut routine);
        assert_eq!(routine.deepest, routine.header.stack, "the stack of {name}");
        let (least, most) = routine.times.unwrap();
        let nops = if least == most {
            format!("{most}")
        } else {
            format!("{least} to {most}")
        };
        let (starts, ends) = (
            format!("; Takes {nops} NOPs"),
            format!("; {} bytes.", routine.size),
        );
        let stated = |line: &str| line.starts_with(&starts) && line.ends_with(&ends);
        assert!(
            routine.header.text.lines().any(stated),
            "{name} should say{starts}{ends}"
        );
    }

    fn load(name: &'static str) -> Self {
        let header = Header::read(name);
        let used: String = header
            .all_uses()
            .iter()
            .map(|name| Header::read(name).text)
            .collect();
        let flat = assemble_at(&format!("{}own_end:\n{used}", header.text), CODE).unwrap();
        assert_eq!(flat.symbols[name], CODE);
        let mut bytes = vec![0; 0x1_0000];
        let code = usize::from(CODE)..usize::from(CODE) + flat.bytes.len();
        bytes[code.clone()].copy_from_slice(&flat.bytes);

        let mut costs = vec![None; code.end];
        let mut at = code.start;
        while at < code.end {
            let instruction =
                Instruction::decode(bytes[at..at + 4].try_into().unwrap(), 0).unwrap();
            let barred = [Plain::Exx, Plain::ExAf, Plain::Di, Plain::Ei].map(Instruction::Plain);
            assert!(
                !barred.contains(&instruction),
                "{name} must suit an interrupt handler"
            );
            costs[at] = instruction.cost();
            at += usize::from(costs[at].unwrap().bytes);
        }
        Self {
            name,
            cpu: Cpu::new(),
            memory: Memory {
                bytes,
                stack: STACK - header.stack..STACK,
                lent: Vec::new(),
            },
            header,
            random: Rng::with_seed(1),
            costs,
            size: usize::from(flat.symbols["own_end"] - CODE),
            timed: true,
            times: None,
            deepest: 0,
        }
    }

    /// Stores bytes that the next call may only read.
    pub fn put(&mut self, address: u16, bytes: &[u8]) {
        self.memory.bytes[usize::from(address)..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Stores bytes that the next call may change.
    pub fn lend(&mut self, address: u16, bytes: &[u8]) {
        self.put(address, bytes);
        self.memory.lent.push(address..address + bytes.len() as u16);
    }

    pub fn get(&self, address: u16, length: usize) -> &[u8] {
        &self.memory.bytes[usize::from(address)..][..length]
    }

    /// Calls the routine with noise in the flags and all other registers. Each input is cut to
    /// the width of its registers.
    pub fn call(&mut self, inputs: &[i64]) -> Vec<u32> {
        let registers = self.cpu.registers();
        for register in REGISTERS.into_iter().chain([Reg8::F]) {
            registers.set8(register, self.random.u8(..));
        }
        assert_eq!(inputs.len(), self.header.inputs.len());
        for (value, input) in self.header.inputs.iter().zip(inputs) {
            for (&register, byte) in value.iter().rev().zip(input.to_le_bytes()) {
                registers.set8(register, byte);
            }
        }
        let before = REGISTERS.map(|register| registers.get8(register));

        let nops = self.run();
        if self.timed {
            let (least, most) = self.times.unwrap_or((nops, nops));
            self.times = Some((least.min(nops), most.max(nops)));
        }
        self.memory.lent.clear();

        let (registers, header) = (self.cpu.registers(), &self.header);
        for (register, before) in REGISTERS.into_iter().zip(before) {
            let free = || {
                header
                    .outputs
                    .iter()
                    .flatten()
                    .chain(&header.clobbers)
                    .any(|&r| r == register)
            };
            let kept = registers.get8(register) == before;
            assert!(
                kept || free(),
                "{} of {inputs:?} changed {register}",
                self.name
            );
        }
        let join = |value, &register| value << 8 | u32::from(registers.get8(register));
        header
            .outputs
            .iter()
            .map(|value| value.iter().fold(0, join))
            .collect()
    }

    /// Calls the routine and compares its outputs, each cut to the width of its registers.
    #[track_caller]
    pub fn check(&mut self, inputs: &[i64], expected: &[i64]) {
        let cut =
            |(value, output): (&Vec<Reg8>, &i64)| (output & !(-1 << (8 * value.len()))) as u32;
        let expected: Vec<u32> = self.header.outputs.iter().zip(expected).map(cut).collect();
        assert_eq!(self.call(inputs), expected, "{} of {inputs:?}", self.name);
    }

    /// Returns the time in NOPs.
    fn run(&mut self) -> u32 {
        self.cpu.registers().set16(Reg16::SP, STACK);
        self.cpu.registers().set_pc(CODE);
        let (mut pc, mut nops) = (CODE, 0);
        while pc != 0 {
            let cost = self.costs[usize::from(pc)].unwrap();
            self.cpu.execute_instruction(&mut self.memory);
            let next = self.cpu.registers().pc();
            nops += u32::from(if next == pc + u16::from(cost.bytes) {
                cost.nops
            } else {
                cost.nops_taken
            });
            assert!(nops < 1_000_000, "{} does not return", self.name);
            let depth = STACK.saturating_sub(self.cpu.registers().get16(Reg16::SP));
            (pc, self.deepest) = (next, self.deepest.max(depth));
        }
        assert_eq!(self.cpu.registers().get16(Reg16::SP), STACK + 2);
        nops
    }
}
