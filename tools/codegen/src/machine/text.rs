//! Z80 code in blocks as text, for tests. `s4` is a slot, `b1 x8` a block and its frequency,
//! and `;` starts a comment. A mistake panics.

use std::fmt::{self, Display};

use rustrad_z80::isa::{Byte, Instruction, forms};

use super::{Block, Code, Exit, Function, Imm, Line, Weights};
use crate::bytes::{Slot, Val, Word};

fn immediate(imm: Imm) -> String {
    match imm {
        Imm::Number(number) => number.to_string(),
        Imm::Byte(value) if let Some(number) = value.as_number() => number.to_string(),
        Imm::Word(word) if let Some(number) = word.as_number() => number.to_string(),
        Imm::Byte(_) | Imm::Word(_) => "address".to_owned(),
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

impl Function {
    /// Blocks are numbered in the order of the text.
    pub fn parse(text: &str) -> Self {
        let mut blocks: Vec<Block> = Vec::new();
        let lines = text.lines().filter_map(|line| line.split(';').next());
        for line in lines.filter(|line| !line.trim().is_empty()) {
            if !line.starts_with(' ') {
                blocks.push(Block {
                    lines: Vec::new(),
                    exit: Exit::Unreachable,
                    exit_place: None,
                    frequency: line
                        .split_once('x')
                        .map_or(1.0, |(_, runs)| runs.trim().parse().unwrap()),
                    taken_share: 0.5,
                });
                continue;
            }
            let block = blocks.last_mut().unwrap();
            let number = |word: &str| word[1..].parse::<usize>().unwrap();
            let mut add = |code| block.lines.push(Line { code, place: None });
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["jump", to] => block.exit = Exit::Jump(number(to)),
                ["if", condition, taken, otherwise] => {
                    block.exit = Exit::Branch {
                        condition: condition.parse().unwrap(),
                        taken: number(taken),
                        otherwise: number(otherwise),
                    }
                }
                ["return", ref results @ ..] => {
                    block.exit = Exit::Return(
                        results
                            .iter()
                            .map(|reg| reg.parse::<rustrad_z80::isa::Reg>().unwrap())
                            .collect(),
                    )
                }
                ["spill", slot, from] => {
                    let slot = Slot(number(slot) as u32);
                    add(match from.parse() {
                        Ok(reg) => Code::Spill(slot, Byte::Reg(reg)),
                        Err(_) => Code::SpillPair(slot, from.parse().unwrap()),
                    });
                }
                _ => add(Code::Z80(instruction(line.trim()))),
            }
        }
        Self {
            values: Default::default(),
            calls: Vec::new(),
            blocks,
            weights: Weights {
                nop: 12.0,
                byte: 12.0,
            },
            may_patch: !text.contains("shared"),
            frame_size: 0,
        }
    }
}

/// Finds the form that is written like `text`.
fn instruction(text: &str) -> Instruction<Imm> {
    let last = text.rsplit([' ', ',']).next().unwrap();
    let slot = last.strip_prefix('s').and_then(|slot| slot.parse().ok());
    let number: u16 = last.parse().unwrap_or(0);
    let filled = forms().into_iter().map(|form| {
        form.map(|_| match (slot, form) {
            (Some(slot), _) => Imm::Slot(Slot(slot)),
            (_, Instruction::LdPair(..)) => Imm::Word(Word::number(number)),
            _ => Imm::Byte(Val::number(number as u8)),
        })
    });
    let mut matching = filled.filter(|form| form.map(immediate).to_string() == text);
    matching
        .next()
        .unwrap_or_else(|| panic!("`{text}` is no instruction"))
}
