//! Random instructions run on terms must say what iz80 gets when they run on numbers.

use fastrand::Rng;
use iz80::{Cpu as Iz80, Flag, Machine as _, PlainMachine, Reg8, Reg16};
use rustc_hash::FxHashSet;
use rustrad_z80::isa::{Alu, Byte, Cond, Instruction, Pair, Plain, Reg, forms};

use crate::check::code::{Code, Line};
use crate::check::execute::Cpu;
use crate::check::machine::Machine;
use crate::check::operations::Condition;
use crate::check::terms::Term;
use crate::emit::Operand;
use crate::opt::testing::Draw;

const REGISTERS: [Reg8; 11] = {
    use Reg8::*;
    [A, B, C, D, E, H, L, IXH, IXL, IYH, IYL]
};
const START: u16 = 0x100;

type Z80 = Instruction<u16>;

/// The forms that the checker knows, and that touch no memory.
fn known_forms() -> Vec<Z80> {
    let aligned = FxHashSet::default();
    let is_known = |form: &Z80| {
        let mut cpu = Cpu::new(0, &aligned);
        let mut machine = Machine::at_entry(&mut cpu.terms);
        let form = form.map(|_| Operand::Number(0));
        let needs_more = matches!(
            form,
            Instruction::AddPair(_, Pair::Sp)
                | Instruction::AdcHl(Pair::Sp)
                | Instruction::SbcHl(Pair::Sp)
                | Instruction::Plain(Plain::Exx | Plain::ExAf)
                | Instruction::Push(_)
        );
        !needs_more && cpu.execute(&mut machine, form, None).is_ok()
    };
    forms().into_iter().filter(is_known).collect()
}

/// One instruction, or one of the runs of them that the checker takes as a whole.
fn piece(random: &mut Rng, forms: &[Z80]) -> Vec<Z80> {
    let reg = |random: &mut Rng| Byte::Reg(crate::registers::REGISTERS[random.usize(..7)]);
    let skip = |condition| Instruction::Jp(Some(condition), 0);
    let plain = |codes: &[Plain]| codes.iter().copied().map(Instruction::Plain).collect();
    let one = |random: &mut Rng| {
        let form = forms[random.usize(..forms.len())];
        form.map(|_| random.number(2) as u16)
    };
    match random.usize(..14) {
        0 => plain(&[Plain::Rla, Plain::Ccf, Plain::Rra]),
        1 => vec![skip(Cond::Nc), Instruction::Inc(reg(random))],
        2 => vec![skip(Cond::C), one(random)],
        3 => vec![
            Instruction::Alu(Alu::Sbc, reg(random)),
            skip(Cond::Po),
            Instruction::Plain(Plain::Cpl),
            Instruction::Plain(Plain::Rla),
        ],
        4 => vec![
            Instruction::Alu(Alu::Cp, reg(random)),
            skip(Cond::Nz),
            Instruction::Alu(Alu::Cp, reg(random)),
        ],
        5 => vec![
            Instruction::Push(Pair::Af),
            one(random),
            Instruction::Pop(Pair::Af),
        ],
        6 => vec![
            Instruction::Alu(Alu::Or, Byte::Reg(Reg::A)),
            Instruction::SbcHl(Pair::De),
        ],
        7 | 8 => vec![Instruction::Alu(
            [Alu::Add, Alu::Adc, Alu::Sub, Alu::Sbc][random.usize(..4)],
            reg(random),
        )],
        _ => vec![one(random)],
    }
}

/// Each skip passes over one instruction.
fn on_iz80(code: &[Z80], registers: [u8; 11]) -> Iz80 {
    let (mut cpu, mut memory) = (Iz80::new(), PlainMachine::new());
    let mut end = START;
    for (index, &instruction) in code.iter().enumerate() {
        let instruction = match instruction {
            Instruction::Jp(condition, _) => {
                let skipped = code[index + 1].encode(0).unwrap().len() as u16;
                Instruction::Jp(condition, end + 3 + skipped)
            }
            other => other,
        };
        for &byte in instruction.encode(end).unwrap().iter() {
            memory.poke(end, byte);
            end += 1;
        }
    }
    for (reg, value) in REGISTERS.into_iter().zip(registers) {
        cpu.registers().set8(reg, value);
    }
    cpu.registers().set16(Reg16::SP, 0xF000);
    cpu.registers().set_pc(START);
    while cpu.registers().pc() != end {
        cpu.execute_instruction(&mut memory);
    }
    cpu
}

#[test]
fn terms_have_the_values_that_iz80_computes() {
    let (forms, aligned) = (known_forms(), FxHashSet::default());
    let mut compared = [0; 2];
    for seed in 0..3000 {
        let mut random = Rng::with_seed(seed);
        let pieces = (0..1 + random.usize(..8)).flat_map(|_| piece(&mut random, &forms));
        let compare = Instruction::Alu(Alu::Cp, Byte::Reg(Reg::B));
        let program: Vec<Z80> = [compare].into_iter().chain(pieces).collect();
        let line = |(index, &instruction): (usize, &Z80)| match instruction {
            Instruction::Jp(Some(condition), _) => Line::Skip(condition, index + 2),
            _ => Line::Z80(instruction.map(|it| Operand::Number(it.into())), None),
        };
        let lines = program.iter().enumerate().map(line).chain([Line::End]);
        let code = Code {
            lines: lines.collect(),
            labels: Default::default(),
            items: Vec::new(),
        };
        let mut cpu = Cpu::new(0, &aligned);
        let mut machine = Machine::at_entry(&mut cpu.terms);
        cpu.run_until(&code, &mut machine, |_, _| false).unwrap();
        let flags = [(Cond::C, Flag::C), (Cond::Z, Flag::Z), (Cond::M, Flag::S)];
        let flags = flags.map(|(test, flag)| (machine.flags.test(test, &mut cpu.terms), flag));

        for _ in 0..8 {
            let before = [(); 11].map(|()| random.number(1) as u8);
            let mut real = on_iz80(&program, before);
            let values = cpu.terms.evaluate(&before);
            let claim = |term: Term| values.get(term.index()).copied().flatten();
            for (reg, &term) in REGISTERS.into_iter().zip(&machine.registers) {
                if let Some(value) = claim(term) {
                    assert_eq!(value, real.registers().get8(reg), "{reg:?}: {program:?}");
                    compared[0] += 1;
                }
            }
            for (test, flag) in flags {
                let holds = match test {
                    Some((Condition::Set(bit), _)) => claim(bit).map(|bit| bit == 1),
                    Some((Condition::Zero(a, b), _)) => {
                        claim(a).zip(claim(b)).map(|it| it == (0, 0))
                    }
                    None => None,
                };
                if let Some(holds) = holds {
                    assert_eq!(
                        holds,
                        real.registers().get_flag(flag),
                        "{flag:?}: {program:?}"
                    );
                    compared[1] += 1;
                }
            }
        }
    }
    assert!(
        compared[0] > 100_000 && compared[1] > 25_000,
        "{compared:?}"
    );
}
