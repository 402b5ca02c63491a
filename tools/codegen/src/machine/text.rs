//! Z80 code in blocks as text. `s4` is a slot.

use std::fmt::{self, Display};

use super::{Code, Exit, Function, Imm};

pub fn immediate(imm: Imm) -> String {
    let known = |number: Option<u16>| number.map_or("address".to_owned(), |it| it.to_string());
    match imm {
        Imm::Number(number) => number.to_string(),
        Imm::Byte(value) => known(value.as_number().map(u16::from)),
        Imm::Word(word) => known(word.as_number()),
        Imm::Slot(slot) => format!("s{}", slot.0),
        Imm::Patched(site) => format!("home{site}"),
        Imm::Site(site, back) => format!("home{site}-{back}"),
        Imm::Frame(offset) => format!("frame+{offset}"),
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for index in self.cfg().order {
            writeln!(f, "b{index}")?;
            for line in &self.blocks[index].lines {
                match line.code {
                    Code::Z80(instruction) => writeln!(f, "  {}", instruction.map(immediate)),
                    Code::Spill(slot, from) => {
                        writeln!(f, "  spill s{} {}", slot.0, from.map(immediate))
                    }
                    Code::SpillPair(slot, pair) => writeln!(f, "  spill s{} {pair}", slot.0),
                    Code::Skip(condition) => writeln!(f, "  skip {condition}"),
                    Code::Land => writeln!(f, "  land"),
                    Code::Call(_) | Code::Repeat(_) => writeln!(f, "  call"),
                }?;
            }
            match &self.blocks[index].exit {
                Exit::Jump(to) => writeln!(f, "  jump b{to}"),
                Exit::Branch {
                    condition,
                    taken,
                    otherwise,
                } => writeln!(f, "  if {condition} b{taken} b{otherwise}"),
                Exit::Return(results) => {
                    let names = results.iter().map(|reg| format!(" {reg}"));
                    writeln!(f, "  return{}", names.collect::<String>())
                }
                other => writeln!(f, "  {other:?}"),
            }?;
        }
        Ok(())
    }
}
