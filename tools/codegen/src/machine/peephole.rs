//! Removes instructions that turn out to do nothing.

use rustrad_z80::isa::{Alu, Byte, Instruction, Plain, Reg};

use super::effects::{Backwards, LiveRegisters};
use super::{Code, Function, Imm, Line};
use crate::registers::RegSet;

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
            if let Some(&(_, after)) = kept
                .last()
                .filter(|(next, after)| cancel(line.code, next.code, after.live))
            {
                walk = after;
                kept.pop();
                continue;
            }
            if is_zero_into_a(line.code) && !walk.live.meets(RegSet::FLAGS) {
                line.code = Code::Z80(Instruction::Alu(Alu::Xor, Byte::Reg(Reg::A)));
            }
            kept.push((line, walk));
            walk.pass(line.code, &function.calls);
        }
        function.blocks[index].lines = kept.into_iter().rev().map(|entry| entry.0).collect();
    }
}

fn is_zero_into_a(code: Code) -> bool {
    code == Code::Z80(Instruction::Ld(
        Byte::Reg(Reg::A),
        Byte::Imm(Imm::Byte(crate::bytes::Val::ZERO)),
    ))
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
