//! Removes instructions that turn out to do nothing, and shortens some where flags are not read.

use rustrad_z80::isa::{Alu, Byte, Instruction, Plain, Reg};

use super::effects::{Backwards, LiveRegisters};
use super::{Code, Function, Imm, Line};
use crate::bytes::{Val, Values, Word};
use crate::registers::{RegSet, high, low, pair_of};

/// Tidies every block.
pub fn tidy(function: &mut Function) {
    let cfg = function.cfg();
    let live = LiveRegisters::new(function, &cfg);
    for &index in &cfg.order {
        let mut walk = Backwards::from(live.end[index]);
        // The lines kept so far, last first, each with what is live after it.
        let mut kept: Vec<(Line, Backwards)> = Vec::new();
        for mut line in std::mem::take(&mut function.blocks[index].lines)
            .into_iter()
            .rev()
        {
            let effects = line.code.effects(&function.calls);
            if !effects.outside && !effects.writes.meets(walk.live) && !line.code.is_home() {
                continue;
            }
            if let Some(&(next, after)) = kept.last() {
                let joined = joined(line.code, next.code, &function.values);
                if joined.is_some() || cancel(line.code, next.code, after.live) {
                    walk = after;
                    kept.pop();
                    let Some(code) = joined else { continue };
                    line.code = code;
                }
            }
            line.code = shorter(line.code, walk.live).unwrap_or(line.code);
            kept.push((line, walk));
            walk.pass(line.code, &function.calls);
        }
        function.blocks[index].lines = kept.into_iter().rev().map(|entry| entry.0).collect();
    }
}

/// A shorter instruction that does the same to what is `live` after it.
fn shorter(code: Code, live: RegSet) -> Option<Code> {
    const A: Byte<Imm> = Byte::Reg(Reg::A);
    let Code::Z80(instruction) = code else {
        return None;
    };
    let carry_read = live.meets(RegSet::CARRY);
    Some(Code::Z80(match instruction {
        Instruction::Ld(A, Byte::Imm(Imm::Byte(Val::ZERO))) if !live.meets(RegSet::FLAGS) => {
            Instruction::Alu(Alu::Xor, A)
        }
        Instruction::Alu(Alu::Add, Byte::Imm(Imm::Byte(Val(1)))) if !carry_read => {
            Instruction::Inc(A)
        }
        Instruction::Alu(Alu::Add, Byte::Imm(Imm::Byte(Val::ONES))) if !carry_read => {
            Instruction::Dec(A)
        }
        _ => return None,
    }))
}

/// One load for two in a row that fill a pair with a constant.
fn joined(first: Code, second: Code, values: &Values) -> Option<Code> {
    let [first, second] = [first, second].map(|code| match code {
        Code::Z80(Instruction::Ld(Byte::Reg(reg), Byte::Imm(Imm::Byte(value))))
            if reg != Reg::A =>
        {
            Some((reg, value))
        }
        _ => None,
    });
    let (halves, pair) = ([first?, second?], pair_of(first?.0));
    let half = |reg| halves.iter().find(|half| half.0 == reg).map(|half| half.1);
    let word = Word::new(half(low(pair))?, half(high(pair))?);
    values
        .constant(word)
        .map(|_| Code::Z80(Instruction::LdPair(pair, Imm::Word(word))))
}

/// Whether two instructions in a row do nothing to what is `live` after them.
fn cancel(first: Code, second: Code, live: RegSet) -> bool {
    let (Code::Z80(first), Code::Z80(second)) = (first, second) else {
        return false;
    };
    match (first, second) {
        (Instruction::Plain(Plain::ExDeHl), Instruction::Plain(Plain::ExDeHl)) => true,
        (Instruction::Push(a), Instruction::Pop(b))
        | (Instruction::IncPair(a), Instruction::DecPair(b))
        | (Instruction::DecPair(a), Instruction::IncPair(b)) => a == b,
        (Instruction::Pop(a), Instruction::Push(b)) => a == b && !live.meets(RegSet::pair(a)),
        (Instruction::Inc(a @ Byte::Reg(_)), Instruction::Dec(b))
        | (Instruction::Dec(a @ Byte::Reg(_)), Instruction::Inc(b)) => {
            a == b && !live.meets(RegSet::ZERO)
        }
        _ => false,
    }
}
