//! Proves that the chosen code gives every operation its operands.
//!
//! It runs the code on names instead of numbers, through registers, slots and the stack, until
//! nothing changes. It trusts the search only for the register in which an operation leaves a result.

use std::collections::BTreeMap;

use rustrad_z80::isa::{Alu, Byte, Instruction, Pair, Plain, Reg};
use smallvec::SmallVec;

use super::region::Chosen;
use super::state::State;
use crate::bytes::{Address, Exit, Function, Liveness, Op, Slot, Slots, Val, Vals, Word};
use crate::flow::Cfg;
use crate::machine::{Code, Imm, Line, Z80, of_instruction};
use crate::registers::{REGISTERS, RegSet, exchanged, high, low};

/// What a register, a slot or a byte of the stack holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Held {
    /// The variables that it equals, but for `offset`.
    names: SmallVec<[Val; 2]>,
    /// How far it, or the pair that it is the high half of, was stepped.
    offset: i16,
    constant: bool,
    /// The current operation made it.
    computed: bool,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Machine {
    registers: [Held; 11],
    slots: BTreeMap<Slot, Held>,
    stack: Vec<Held>,
}

/// One operation, or one exit, and what it may read.
struct Stage {
    uses: Vals,
    address: Option<Address>,
    /// Its last instruction pushes its operand.
    saves: bool,
    /// It pops its result, which lies under whatever it pushed itself.
    restores: bool,
}

/// A line that puts a value in its own slot: a word, or a byte with no high half.
#[derive(Clone, Copy)]
pub struct Spill {
    pub block: usize,
    pub line: usize,
    pub value: Word,
}

/// A function and the code chosen for it.
#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub function: &'a Function,
    pub cfg: &'a Cfg,
    pub liveness: &'a Liveness,
    pub slots: &'a Slots,
    pub chosen: &'a [Option<Chosen>],
    pub entry: &'a [Option<State>],
}

impl Held {
    fn named(value: Val) -> Self {
        Self {
            names: smallvec::smallvec![value],
            ..Self::default()
        }
    }

    fn is(&self, value: Val) -> bool {
        self.offset as u8 == 0 && self.names.contains(&value)
    }

    fn meet(&mut self, other: &Self) {
        self.names
            .retain(|name| other.names.contains(name) && self.offset as u8 == other.offset as u8);
        self.constant &= other.constant;
    }
}

/// Whether the code starts with `or a` and `sbc hl,rr`, where what `a` holds is of no account.
fn only_clears_carry(lines: &[Line]) -> bool {
    matches!(lines, [first, second, ..]
        if first.code == Code::Z80(Instruction::Alu(Alu::Or, Byte::Reg(Reg::A)))
            && matches!(second.code, Code::Z80(Instruction::SbcHl(_))))
}

/// Whether the code is all of `or a`, `sbc hl,rr`, `add hl,rr`, which changes only the flags.
fn is_undone_difference(lines: &[Line]) -> bool {
    let [_, subtract, add] = lines else {
        return false;
    };
    only_clears_carry(lines)
        && matches!(
            (subtract.code, add.code),
            (
                Code::Z80(Instruction::SbcHl(taken)),
                Code::Z80(Instruction::AddPair(Pair::Hl, added)),
            ) if taken == added && taken != Pair::Hl
        )
}

impl Checker<'_> {
    /// Says what is wrong, and where, or else which value each spill stores.
    pub fn check(&self, parameters: &State) -> Result<Vec<Spill>, String> {
        let mut spills = vec![Vec::new(); self.function.blocks.len()];
        let mut start = Machine::default();
        for (reg, value) in parameters.iter() {
            if parameters.mentions(value).iter().count() > 1 {
                return Err(format!("the parameter in {reg:?} has a second register"));
            }
            start.registers[reg as usize] = Held::named(value);
        }
        let mut entries: Vec<Option<Machine>> = vec![None; self.function.blocks.len()];
        entries[0] = Some(start);
        let mut stale = vec![false; entries.len()];
        stale[0] = true;
        while stale.contains(&true) {
            for &index in &self.cfg.order {
                if !std::mem::take(&mut stale[index]) {
                    continue;
                }
                let mut machine = entries[index].clone().expect("it was reached");
                spills[index] = self.run_block(index, &mut machine).map_err(|fault| {
                    let lines = self.chosen[index].iter().flat_map(|chosen| &chosen.lines);
                    lines.fold(format!("b{index}, {fault}"), |text, line| {
                        format!("{text}\n    {:?}", line.code)
                    })
                })?;
                for &next in &self.cfg.successors[index] {
                    let mut arriving = self.cross(&machine, index, next);
                    if let Some(before) = &entries[next] {
                        arriving.meet(before);
                    }
                    stale[next] |= entries[next].as_ref() != Some(&arriving);
                    entries[next] = Some(arriving);
                }
            }
        }
        Ok(spills.concat())
    }

    /// The value that a spill puts in its own slot, and not in that of a phi.
    fn spilled(&self, machine: &Machine, code: Code) -> Option<Word> {
        let owner = |slot: Slot, reg: Reg| {
            let held = &machine.registers[reg as usize];
            held.names
                .iter()
                .copied()
                .find(|&name| held.is(name) && self.slots.of(name) == slot)
        };
        match code {
            Code::Spill(slot, Byte::Reg(reg)) => Some(Word::new(owner(slot, reg)?, Val::NONE)),
            Code::SpillPair(slot, pair) => Some(Word::new(
                owner(slot, low(pair))?,
                owner(Slot(slot.0 + 1), high(pair))?,
            )),
            _ => None,
        }
    }

    fn run_block(&self, index: usize, machine: &mut Machine) -> Result<Vec<Spill>, String> {
        let mut spills = Vec::new();
        let (block, calls) = (&self.function.blocks[index], &self.function.calls);
        let chosen = self.chosen[index].as_ref().expect("every block is chosen");
        let mut start = 0;
        for (position, &(end, after)) in chosen.steps.iter().enumerate() {
            let op = block.steps.get(position).map(|step| step.op);
            let mut stage = Stage {
                uses: op.map_or_else(|| block.exit.uses(), |op| op.uses(calls)),
                address: match (op, &block.exit) {
                    (None, Exit::Branch { test, .. }) => test.address(),
                    _ => op.and_then(|op| op.address()),
                },
                saves: false,
                restores: matches!(op, Some(Op::Restore(_))),
            };
            let fault = |what: String| format!("step {position}: {what}");
            let lines = &chosen.lines[start..end];
            let mut before_difference = None;
            let mut at = 0;
            while let Some(line) = lines.get(at) {
                stage.saves = matches!(op, Some(Op::Save(_))) && at + 1 == lines.len();
                if is_undone_difference(&lines[at..]) {
                    before_difference = Some(machine.registers.clone());
                }
                spills.extend(self.spilled(machine, line.code).map(|value| Spill {
                    block: index,
                    line: start + at,
                    value,
                }));
                let cancels = machine.cancels_accumulator(&lines[at..]);
                if cancels {
                    machine.registers[0] = machine.read(Byte::Imm(Imm::Number(0)));
                }
                if !only_clears_carry(&lines[at..]) {
                    self.run(machine, line.code, &stage)
                        .map_err(|what| fault(format!("{:?} {what}", line.code)))?;
                }
                at += 1 + usize::from(cancels);
            }
            if let Some(registers) = before_difference {
                machine.registers = registers;
            }
            start = end;
            for value in op.iter().flat_map(|op| op.definitions(calls)) {
                machine
                    .define(value, after.holders(value), self.slots.of(value), &stage)
                    .map_err(fault)?;
            }
            machine
                .registers
                .iter_mut()
                .chain(machine.slots.values_mut().filter(|_| op.is_some()))
                .for_each(|held| held.computed = false);
        }
        if let Exit::Return(results) = &block.exit {
            self.expect_in_registers(machine, results)?;
        }
        Ok(spills)
    }

    fn expect_in_registers(&self, machine: &Machine, wanted: &[(Reg, Val)]) -> Result<(), String> {
        let right = |&&(reg, value): &&(Reg, Val)| {
            let held = &machine.registers[reg as usize];
            if self.function.values.is_variable(value) {
                held.is(value)
            } else {
                held.constant
            }
        };
        wanted
            .iter()
            .find(|want| !right(want))
            .map_or(Ok(()), |(reg, value)| {
                Err(format!("finds no {value:?} in {reg}"))
            })
    }

    fn run(&self, machine: &mut Machine, code: Code, stage: &Stage) -> Result<(), String> {
        match code {
            Code::Spill(slot, source) => _ = machine.slots.insert(slot, machine.read(source)),
            Code::SpillPair(slot, pair) => {
                machine
                    .slots
                    .insert(slot, machine.read(Byte::Reg(low(pair))));
                machine
                    .slots
                    .insert(Slot(slot.0 + 1), machine.read(Byte::Reg(high(pair))));
            }
            Code::Skip(_) | Code::Land | Code::Repeat(_) => {}
            Code::Call(call) => {
                let call = &self.function.calls[call as usize];
                self.expect_in_registers(machine, &call.inputs)?;
                call.clobbers
                    .iter()
                    .for_each(|reg| machine.registers[reg as usize] = Held::default());
                call.outputs
                    .iter()
                    .for_each(|output| machine.registers[output.0 as usize].computed = true);
                if call.recursive {
                    machine.slots.clear();
                }
            }
            Code::Z80(instruction) if machine.moves(instruction, stage) => {}
            Code::Z80(instruction) => self.compute(machine, instruction, stage)?,
        }
        Ok(())
    }

    /// Checks that an instruction reads only the operation's operands, and marks what it writes.
    fn compute(
        &self,
        machine: &mut Machine,
        instruction: Z80,
        stage: &Stage,
    ) -> Result<(), String> {
        let effects = of_instruction(instruction);
        let mut reads = effects.reads & RegSet::ALL;
        let operands: &[Byte<Imm>] = match instruction {
            Instruction::Ld(to, from) => &[to, from],
            Instruction::Alu(_, operand)
            | Instruction::Inc(operand)
            | Instruction::Dec(operand) => &[operand],
            Instruction::Bit(_, operand)
            | Instruction::Set(_, operand)
            | Instruction::Res(_, operand) => &[operand],
            _ => &[],
        };
        let mut inputs: SmallVec<[Held; 4]> = SmallVec::new();
        for &operand in operands {
            let (pair, displacement) = match operand {
                Byte::At(pair) => (pair, 0),
                Byte::Indexed(pair, Imm::Number(displacement)) => (pair, displacement),
                Byte::Imm(_) => {
                    inputs.push(machine.read(operand));
                    continue;
                }
                _ => continue,
            };
            let at = stage.address.ok_or("reads memory for no reason")?;
            let [low, high] =
                [(low(pair), at.base.low), (high(pair), at.base.high)].map(|(reg, value)| {
                    let held = &machine.registers[reg as usize];
                    let variable = self.function.values.is_variable(value);
                    if variable {
                        held.names.contains(&value).then_some(Some(held.offset))
                    } else {
                        held.constant.then_some(None)
                    }
                });
            let reached = |offset: i16| (offset + displacement - i16::from(at.offset)) as u8 == 0;
            if high.is_none() || !low.is_some_and(|offset| offset.is_none_or(reached)) {
                return Err(format!("does not point at {at:?}"));
            }
            reads = reads - RegSet::pair(pair);
        }
        inputs.extend(
            reads
                .iter()
                .filter(|_| !matches!(instruction, Instruction::Push(_)))
                .map(|reg| machine.read(Byte::Reg(reg))),
        );
        let foreign = inputs.iter().filter(|held| {
            !(held.constant
                || held.computed
                || stage.uses.iter().any(|value| held.names.contains(value)))
        });
        if foreign.count() > 0 {
            return Err(format!("reads {inputs:?} and not {:?}", stage.uses));
        }
        if matches!(instruction, Instruction::Push(_)) {
            let saved = |value: &Val| {
                *value == Val::NONE
                    || (effects
                        .reads
                        .iter()
                        .any(|reg| machine.registers[reg as usize].is(*value)))
            };
            return stage
                .uses
                .iter()
                .all(saved)
                .then_some(())
                .ok_or_else(|| "saves something else".to_owned());
        }
        let constant = !effects.outside && inputs.iter().all(|held| held.constant);
        effects.writes.iter().for_each(|reg| {
            machine.registers[reg as usize] = Held {
                constant,
                computed: true,
                ..Held::default()
            }
        });
        Ok(())
    }

    /// The machine as the block `to` finds it: with its phis named, and without dead names.
    fn cross(&self, machine: &Machine, from: usize, to: usize) -> Machine {
        let mut next = machine.clone();
        let arguments = match &self.function.blocks[from].exit {
            Exit::Jump(_, arguments) => &arguments[..],
            _ => &[],
        };
        let phis = || {
            self.function.blocks[to]
                .phis
                .iter()
                .copied()
                .zip(arguments.iter().copied())
        };
        let goal = self.entry[to].unwrap_or(State::EMPTY);
        phis().for_each(|(phi, _)| _ = next.slots.entry(self.slots.of(phi)).or_default());
        let rename = |held: &mut Held, is_its_place: &dyn Fn(Val) -> bool| {
            let arrives = |&(phi, argument): &(Val, Val)| {
                is_its_place(phi)
                    && if self.function.values.is_variable(argument) {
                        held.is(argument)
                    } else {
                        held.constant || argument == Val::NONE
                    }
            };
            let renamed: Vals = phis().filter(arrives).map(|(phi, _)| phi).collect();
            held.names.retain(|name| self.liveness.is_live(to, *name));
            if held.names.is_empty() {
                held.offset = 0;
            }
            held.names.extend(renamed);
        };
        for reg in REGISTERS {
            rename(&mut next.registers[reg as usize], &|phi| {
                goal.get(reg) == phi
            });
        }
        next.slots.retain(|&slot, held| {
            rename(held, &|phi| self.slots.of(phi) == slot);
            !held.names.is_empty()
        });
        next
    }
}

impl Machine {
    fn meet(&mut self, other: &Self) {
        let mut met = other.clone();
        met.registers
            .iter_mut()
            .zip(&self.registers)
            .for_each(|(held, other)| held.meet(other));
        met.slots.retain(|slot, held| {
            held.meet(&self.slots.get(slot).cloned().unwrap_or_default());
            !held.names.is_empty()
        });
        *self = met;
    }

    fn read(&self, source: Byte<Imm>) -> Held {
        match source {
            Byte::Reg(reg) => self.registers[reg as usize].clone(),
            Byte::Imm(Imm::Slot(slot)) => self.slots.get(&slot).cloned().unwrap_or_default(),
            _ => Held {
                constant: true,
                ..Held::default()
            },
        }
    }

    /// Whether the code starts with `adc a,x` and then takes away a copy of what `a` held.
    fn cancels_accumulator(&self, lines: &[Line]) -> bool {
        matches!(lines, [add, subtract, ..]
            if matches!(add.code, Code::Z80(Instruction::Alu(Alu::Adc, _)))
                && matches!(subtract.code, Code::Z80(Instruction::Alu(Alu::Sub, copy))
                    if self.registers[0].names.iter().any(|&name| self.registers[0].is(name) && self.read(copy).is(name))))
    }

    /// Names a result wherever the operation has put it.
    fn define(
        &mut self,
        value: Val,
        registers: RegSet,
        slot: Slot,
        stage: &Stage,
    ) -> Result<(), String> {
        let made_here = |held: &Held| {
            held.computed
                || held.constant
                || stage
                    .uses
                    .iter()
                    .any(|operand| held.names.contains(operand))
        };
        if self.slots.get(&slot).is_some_and(|held| held.computed) {
            self.slots.insert(slot, Held::named(value));
        }
        for reg in registers.iter() {
            if !made_here(&self.registers[reg as usize]) {
                return Err(format!("{value:?} was not made in {reg}"));
            }
            if self.slots.get(&slot) == Some(&self.registers[reg as usize]) {
                self.slots.insert(slot, Held::named(value));
            }
            self.registers[reg as usize] = Held::named(value);
        }
        Ok(())
    }

    /// Runs an instruction that only moves or steps values, and says whether it was one.
    fn moves(&mut self, instruction: Z80, stage: &Stage) -> bool {
        let halves = |pair: Pair| [(pair != Pair::Af).then(|| low(pair)), Some(high(pair))];
        let mut step = |regs: &[Reg], by: i16| {
            regs.iter()
                .for_each(|&reg| self.registers[reg as usize].offset += by)
        };
        match instruction {
            Instruction::Inc(Byte::Reg(reg)) => step(&[reg], 1),
            Instruction::Dec(Byte::Reg(reg)) => step(&[reg], -1),
            Instruction::IncPair(pair) => step(&[low(pair), high(pair)], 1),
            Instruction::DecPair(pair) => step(&[low(pair), high(pair)], -1),
            Instruction::Alu(Alu::Add, Byte::Imm(Imm::Number(by))) => {
                step(&[Reg::A], (by as i8).into())
            }
            Instruction::Alu(Alu::Xor, Byte::Reg(Reg::A)) => {
                self.registers[0] = self.read(Byte::Imm(Imm::Number(0)))
            }
            Instruction::Ld(Byte::Reg(to), from @ (Byte::Reg(_) | Byte::Imm(_))) => {
                self.registers[to as usize] = self.read(from)
            }
            Instruction::LdPair(pair, imm) => {
                let upper = if let Imm::Slot(slot) = imm {
                    Imm::Slot(Slot(slot.0 + 1))
                } else {
                    imm
                };
                self.registers[low(pair) as usize] = self.read(Byte::Imm(imm));
                self.registers[high(pair) as usize] = self.read(Byte::Imm(upper));
            }
            Instruction::AddPair(Pair::Hl, base) if stage.address.is_some() => {
                let offset = stage.address.map_or(0, |at| at.offset.into());
                self.registers[Reg::L as usize] = Held {
                    offset,
                    ..self.read(Byte::Reg(low(base)))
                };
                let in_page = stage.address.is_some_and(|at| at.same_page);
                self.registers[Reg::H as usize] = Held {
                    offset: if in_page { 0 } else { offset },
                    ..self.read(Byte::Reg(high(base)))
                };
            }
            Instruction::Plain(Plain::ExDeHl) => {
                [Reg::D, Reg::E]
                    .into_iter()
                    .for_each(|reg| self.registers.swap(reg as usize, exchanged(reg) as usize));
            }
            Instruction::Push(pair) if !stage.saves => {
                let bytes = halves(pair).map(|half| {
                    half.map(|reg| self.read(Byte::Reg(reg)))
                        .unwrap_or_default()
                });
                self.stack.extend(bytes);
            }
            Instruction::Pop(pair) if !(stage.restores && self.stack.is_empty()) => {
                for half in halves(pair).into_iter().rev() {
                    let held = self.stack.pop().unwrap_or_default();
                    half.into_iter()
                        .for_each(|reg| self.registers[reg as usize] = held.clone());
                }
            }
            _ => return false,
        }
        true
    }
}
