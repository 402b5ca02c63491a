//! Finds the way out of code that has no table, by running on through it with whatever is known.
//!
//! That serves for routines, kernels, inline assembly, the stubs that change the map, and the entry
//! of the interrupt. Any way through will do, since all must leave the stack alike.

use std::collections::{HashMap, HashSet};

use rustrad_z80::Address;
use rustrad_z80::debug::{FLAGS, REGISTERS, SHADOWS};
use rustrad_z80::isa::{Byte, Instruction, Pair, Plain, Reg};

use crate::DebugInfo;
use crate::machine::{Memory, State};
use crate::unwind::is_plumbing;

const INTERRUPT: &str = "__interrupt";
/// The most instructions that are tried.
const LONGEST: usize = 20_000;

#[derive(Clone, Copy)]
pub enum Ending {
    Returns(State),
    /// It comes to compiled code of the same function.
    Rejoins(State),
    /// It is the interrupt, and goes back to what that broke into.
    Resumes(State),
}

/// What the ways out so far would have written, by address. `None` is a byte that is not known.
pub type Stores = HashMap<u16, Option<u8>>;

#[derive(Clone)]
struct Walker<'a> {
    memory: Memory<'a>,
    state: State,
    stored: Stores,
    /// The calls that it has gone into.
    entered: usize,
}

/// `address` is in the function that `state` is of. Its stores join those of the inner calls: an
/// interrupt's stub puts back the note of the map, which the stub that it broke into may be about to read.
pub fn run_on(
    info: &DebugInfo,
    memory: Memory,
    state: State,
    address: Address,
    stores: &mut Stores,
) -> Option<Ending> {
    let function = info.image.function_at(address);
    let mut seen = HashSet::new();
    let mut ways = vec![Walker {
        memory,
        state,
        stored: stores.clone(),
        entered: 0,
    }];
    while let Some(mut walker) = ways.pop().filter(|_| seen.len() < LONGEST) {
        let here = memory.resolve(walker.state.map, walker.state.pc);
        let holder = info.image.function_at(here);
        if info.row(here).is_some() {
            stores.clone_from(&walker.stored);
            if holder == function {
                return Some(Ending::Rejoins(walker.state));
            }
            // A jump in place of a call and a return.
            walker.state.registers = [None; REGISTERS];
            return walker.ret().map(|()| Ending::Returns(walker.state));
        }
        let is_new = seen.insert((
            here,
            walker.entered,
            walker.state.sp.filter(|_| walker.entered > 0),
        ));
        if !is_new || holder != function && holder.is_some_and(|it| it.name == "__trap") {
            continue;
        }
        let in_interrupt = holder.is_some_and(|it| it.name == INTERRUPT);
        match walker
            .fetch()
            .and_then(|it| walker.flow(it, in_interrupt, &mut ways))
        {
            Some(Some(ending)) => {
                *stores = walker.stored;
                return Some(ending);
            }
            Some(None) => ways.push(walker),
            None => {}
        }
    }
    None
}

impl Walker<'_> {
    fn load(&self, address: Option<u16>) -> Option<u8> {
        let stored = self.stored.get(&address?).copied();
        stored.unwrap_or(self.memory.peek(self.state.map, address?))
    }

    fn load_word(&self, address: Option<u16>) -> [Option<u8>; 2] {
        [0, 1].map(|at| self.load(address.map(|it| it.wrapping_add(at))))
    }

    fn store(&mut self, address: Option<u16>, bytes: &[Option<u8>]) {
        for (at, &byte) in (0..).zip(bytes) {
            self.stored
                .extend(address.map(|it| (it.wrapping_add(at), byte)));
        }
    }

    fn fetch(&mut self) -> Option<Instruction<u16>> {
        let pc = self.state.pc;
        let code = [0, 1, 2, 3].map(|at| self.load(Some(pc.wrapping_add(at))));
        let instruction = Instruction::decode(code.map(|it| it.unwrap_or(0)), pc)?;
        let length = instruction.cost()?.bytes;
        self.state.pc = pc.wrapping_add(length.into());
        match instruction {
            _ if code[..length.into()].iter().all(Option::is_some) => Some(instruction),
            // An operand that has been overwritten with who knows what.
            Instruction::LdPair(pair, _) if pair != Pair::Sp => Some(Instruction::IncPair(pair)),
            Instruction::Ld(to, _) | Instruction::Alu(_, to @ Byte::Reg(_)) => {
                Some(Instruction::Inc(to))
            }
            Instruction::Alu(..) => Some(instruction),
            _ => None,
        }
    }

    fn halves(pair: Pair) -> [usize; 2] {
        let halves = pair
            .halves()
            .map(|(high, low)| [low as usize, high as usize]);
        halves.unwrap_or([FLAGS.into(), Reg::A as usize])
    }

    fn get(&self, pair: Pair) -> [Option<u8>; 2] {
        match pair {
            Pair::Sp => bytes(self.state.sp),
            _ => Self::halves(pair).map(|it| self.state.registers[it]),
        }
    }

    fn set(&mut self, pair: Pair, bytes: [Option<u8>; 2]) {
        match (pair, Self::halves(pair)) {
            (Pair::Sp, _) => self.state.sp = word(bytes),
            (_, [low, high]) => [self.state.registers[low], self.state.registers[high]] = bytes,
        }
    }

    fn push(&mut self, bytes: [Option<u8>; 2]) {
        self.state.sp = self.state.sp.map(|it| it.wrapping_sub(2));
        self.store(self.state.sp, &bytes);
    }

    fn pop(&mut self) -> [Option<u8>; 2] {
        let bytes = self.load_word(self.state.sp);
        self.state.sp = self.state.sp.map(|it| it.wrapping_add(2));
        bytes
    }

    fn ret(&mut self) -> Option<()> {
        self.state.pc = word(self.pop())?;
        Some(())
    }

    /// Runs an instruction. `None` if this way leads nowhere; the other way of a branch goes in `ways`.
    fn flow(
        &mut self,
        instruction: Instruction<u16>,
        in_interrupt: bool,
        ways: &mut Vec<Self>,
    ) -> Option<Option<Ending>> {
        use Instruction::*;
        match instruction {
            Jp(None, to) | Jr(None, to) => {
                self.state.pc = to;
                return Some(in_interrupt.then_some(Ending::Resumes(self.state)));
            }
            Jp(_, to) | Jr(_, to) | Djnz(to) => {
                if let Djnz(_) = instruction {
                    self.state.registers[Reg::B as usize] = None;
                }
                ways.push(self.clone());
                ways.last_mut()?.state.pc = to;
            }
            Ret(Some(_)) => {
                ways.push(self.clone());
                return self.flow(Ret(None), in_interrupt, ways);
            }
            // Where it leads is no matter: it comes back as a call would.
            JpPair(_) => {
                self.state.registers = [None; REGISTERS];
                return self.flow(Ret(None), in_interrupt, ways);
            }
            Ret(None) | Plain(self::Plain::Reti | self::Plain::Retn) => {
                self.ret()?;
                let Some(entered) = self.entered.checked_sub(1) else {
                    return Some(Some(Ending::Returns(self.state)));
                };
                self.entered = entered;
            }
            Call(None, to)
                if self
                    .memory
                    .function(self.state.map, to)
                    .starts_with("__select_") =>
            {
                self.push(bytes(Some(self.state.pc)));
                (self.state.pc, self.entered) = (to, self.entered + 1);
            }
            Call(condition, to) if self.memory.function(self.state.map, to) == "__trap" => {
                _ = condition?
            }
            // The interrupt's handler keeps every register.
            Call(..) | Rst(_) if in_interrupt => {}
            Call(..) | Rst(_) => self.state.registers = [None; REGISTERS],
            // A stub that selects who knows which map would return into who knows what.
            Out(_)
                if word(self.get(Pair::Bc)).is_none()
                    && is_plumbing(self.memory.function(self.state.map, self.state.pc)) =>
            {
                return None;
            }
            _ => self.execute(instruction),
        }
        Some(None)
    }

    fn address(&self, operand: Byte<u16>) -> Option<u16> {
        match operand {
            Byte::At(pair) => word(self.get(pair)),
            Byte::Indexed(pair, distance) => Some(word(self.get(pair))?.wrapping_add(distance)),
            Byte::Absolute(address) => Some(address),
            Byte::Reg(_) | Byte::Imm(_) => None,
        }
    }

    fn put(&mut self, to: Byte<u16>, byte: Option<u8>) {
        match to {
            Byte::Reg(reg) => self.state.registers[reg as usize] = byte,
            _ => self.store(self.address(to), &[byte]),
        }
    }

    fn execute(&mut self, instruction: Instruction<u16>) {
        use Instruction::*;
        match instruction {
            Ld(to, Byte::Reg(from)) => self.put(to, self.state.registers[from as usize]),
            Ld(to, Byte::Imm(number)) => self.put(to, Some(number as u8)),
            Ld(to, from) => self.put(to, self.load(self.address(from))),
            LdPair(pair, number) => self.set(pair, bytes(Some(number))),
            LoadPair(pair, from) => self.set(pair, self.load_word(Some(from))),
            StorePair(to, pair) => self.store(Some(to), &self.get(pair)),
            LdSp(pair) => self.set(Pair::Sp, self.get(pair)),
            Push(pair) => self.push(self.get(pair)),
            Pop(pair) | ExSp(pair) => {
                let popped = self.pop();
                if let ExSp(_) = instruction {
                    self.push(self.get(pair));
                }
                self.set(pair, popped);
            }
            IncPair(Pair::Sp) => self.state.sp = self.state.sp.map(|it| it.wrapping_add(1)),
            DecPair(Pair::Sp) => self.state.sp = self.state.sp.map(|it| it.wrapping_sub(1)),
            AddPair(to, other) => {
                let sum = word(self.get(to)).zip(word(self.get(other)));
                self.set(to, bytes(sum.map(|(a, b)| a.wrapping_add(b))));
            }
            IncPair(pair) | DecPair(pair) => self.set(pair, [None; 2]),
            AdcHl(_) | SbcHl(_) => self.set(Pair::Hl, [None; 2]),
            Inc(to) | Dec(to) | Shift(_, to) | Res(_, to) | Set(_, to) => self.put(to, None),
            In(reg) => self.put(Byte::Reg(reg), None),
            Alu(..) | InA(_) => self.set(Pair::Af, [None; 2]),
            Out(reg) => {
                if let [Some(0x7F), Some(map @ 0xC0..)] =
                    [Reg::B, reg].map(|it| self.state.registers[it as usize])
                {
                    self.state.map = map;
                }
            }
            Plain(plain) => self.plain(plain),
            _ => {}
        }
    }

    fn plain(&mut self, plain: Plain) {
        use Plain::*;
        let (registers, shadows) = (&mut self.state.registers, usize::from(SHADOWS));
        match plain {
            Nop | Halt | Di | Ei | Scf | Ccf | Im0 | Im1 | Im2 | LdIA | LdRA | InFlags
            | OutZero => {}
            Exx => {
                (Reg::B as usize..=Reg::L as usize).for_each(|it| registers.swap(it, shadows + it))
            }
            ExAf => {
                registers.swap(Reg::A as usize, shadows);
                registers.swap(FLAGS.into(), REGISTERS - 1);
            }
            ExDeHl => (Reg::D as usize..=Reg::E as usize).for_each(|it| registers.swap(it, it + 2)),
            Daa | Cpl | Neg | Rlca | Rrca | Rla | Rra | Rld | Rrd | LdAI | LdAR => {
                self.set(Pair::Af, [None; 2])
            }
            Ldi | Ldd | Ldir | Lddr => registers[Reg::B as usize..=Reg::L as usize].fill(None),
            _ => [Pair::Bc, Pair::Hl]
                .into_iter()
                .for_each(|it| self.set(it, [None; 2])),
        }
    }
}

fn word([low, high]: [Option<u8>; 2]) -> Option<u16> {
    Some(u16::from_le_bytes([low?, high?]))
}

fn bytes(word: Option<u16>) -> [Option<u8>; 2] {
    word.map_or([None; 2], |it| it.to_le_bytes().map(Some))
}
