//! A listing as the checker runs it: labels resolved, shared lines put back where they are called,
//! and each conditional call or return taken apart.

use rustc_hash::FxHashMap;
use rustrad_z80::isa::{Byte, Cond, Instruction, Pair};

use crate::emit::{Address, Base, Item, Label, Listing, Listings, Operand};
use crate::ir::Asm;

/// What a call goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee<'a> {
    At(Base),
    Through(Pair),
    Asm(&'a Asm),
}

/// One step of the machine. `T` stands for a place in the code.
#[derive(Clone, Copy, Debug)]
pub enum Line<'a, T = usize> {
    /// It does not change the flow. A label after it makes its last operand the home of a value.
    Z80(Instruction<Operand>, Option<Label>),
    Jump(T),
    Branch(Cond, T),
    /// A branch over a few lines, within one operation.
    Skip(Cond, T),
    /// `djnz`, or `dec b` and `jp nz`.
    CountDown(T),
    Call(Callee<'a>),
    Return,
    Trap(Option<&'a str>),
    /// A `jr` whose distance is written beforehand, into the list of `jp` at this label.
    PatchedJump(Label),
    /// `jp (hl)`, to one of the addresses at this label.
    TableJump(Label),
    /// A word or a `jp` of a table.
    Entry(T),
    End,
}

/// A function's lines.
pub struct Code<'a> {
    pub lines: Vec<Line<'a>>,
    pub labels: FxHashMap<Label, usize>,
    /// The item that each line comes from.
    pub items: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Target {
    Label(Label),
    Line(usize),
}

struct Reader<'a> {
    lines: Vec<Line<'a, Target>>,
    labels: FxHashMap<Label, usize>,
    listings: &'a Listings,
    remark: Option<&'a str>,
}

impl<'a> Code<'a> {
    pub fn new(listing: &'a Listing, listings: &'a Listings) -> Result<Self, String> {
        let mut reader = Reader {
            lines: Vec::new(),
            labels: FxHashMap::default(),
            listings,
            remark: None,
        };
        let mut items = Vec::new();
        for (at, item) in listing.items.iter().enumerate() {
            reader.item(item)?;
            items.resize(reader.lines.len(), at);
        }
        items.push(listing.items.len());
        let Reader { lines, labels, .. } = reader;
        let find = |target| match target {
            Target::Line(line) => Ok(line),
            Target::Label(label) => {
                let line = labels.get(&label).copied();
                line.ok_or_else(|| format!("there is no {label:?}"))
            }
        };
        let resolve = |line| {
            Ok(match line {
                Line::Z80(instruction, home) => Line::Z80(instruction, home),
                Line::Jump(to) => Line::Jump(find(to)?),
                Line::Branch(condition, to) => Line::Branch(condition, find(to)?),
                Line::Skip(condition, to) => Line::Skip(condition, find(to)?),
                Line::CountDown(to) => Line::CountDown(find(to)?),
                Line::Call(callee) => Line::Call(callee),
                Line::Return => Line::Return,
                Line::Trap(reason) => Line::Trap(reason),
                Line::PatchedJump(table) => Line::PatchedJump(table),
                Line::TableJump(table) => Line::TableJump(table),
                Line::Entry(to) => Line::Entry(find(to)?),
                Line::End => Line::End,
            })
        };
        let lines = lines.into_iter().chain([Line::End]).map(resolve);
        let mut code = Self {
            lines: lines.collect::<Result<_, String>>()?,
            labels,
            items,
        };
        code.shorten_skips();
        code.check_homes()?;
        Ok(code)
    }

    /// The first line from `line` on that is no plain jump.
    pub fn past_jumps(&self, line: usize) -> usize {
        let onward = |&line: &usize| match self.lines[line] {
            Line::Jump(to) => Some(to),
            _ => None,
        };
        let path = std::iter::successors(Some(line), onward);
        path.take(self.lines.len()).last().unwrap_or(line)
    }

    /// The lines from `line` on, skipped or not, until one that may change the flow.
    pub fn after(&self, line: usize) -> impl Iterator<Item = usize> {
        let next = |&line: &usize| {
            let goes_on = matches!(self.lines[line], Line::Z80(..) | Line::Skip(..));
            goes_on.then(|| self.past_jumps(line + 1))
        };
        std::iter::successors(Some(self.past_jumps(line)), next).take(self.lines.len())
    }

    /// Where the entries of a table lead.
    pub fn entries(&self, table: Label) -> impl Iterator<Item = usize> {
        let start = self.labels.get(&table).map_or(self.lines.len(), |&it| it);
        self.lines[start..].iter().map_while(|line| match line {
            &Line::Entry(to) => Some(to),
            _ => None,
        })
    }

    /// A home in the code is an operand. A store to a byte beside it would change an instruction.
    fn check_homes(&self) -> Result<(), String> {
        for line in &self.lines {
            let Line::Z80(instruction, _) = *line else {
                continue;
            };
            if let Some((Address { base, offset }, size)) = named_bytes(instruction)
                && let Base::Local(home @ Label::Home(_)) = base
            {
                let width = match self.labels.get(&home).map(|&end| self.lines[end - 1]) {
                    Some(Line::Z80(Instruction::LdPair(..), _)) => 2,
                    Some(_) => 1,
                    None => 0,
                };
                if !(size..=width).contains(&offset.wrapping_neg()) {
                    return Err(format!("{instruction:?} reaches outside its home"));
                }
            }
        }
        Ok(())
    }

    /// A skip that goes where the branch after it would send it may as well go to that branch.
    fn shorten_skips(&mut self) {
        for at in 0..self.lines.len() {
            let Line::Skip(skip, to) = self.lines[at] else {
                continue;
            };
            let is_plain = |&line: &usize| matches!(self.lines[line], Line::Z80(..));

            let skipped = (at + 1..).take_while(|line| *line != to && is_plain(line));
            let end = at + 1 + skipped.count();
            let onward = match self.lines[end] {
                _ if end == to => continue,
                Line::Branch(condition, taken) if condition == skip => taken,
                Line::Branch(condition, _) if condition == skip.negate() => end + 1,
                _ => continue,
            };
            let [to, onward] = [to, onward].map(|line| self.past_jumps(line));
            let returns = |line: usize| matches!(self.lines[line], Line::Return);
            if to == onward || (returns(to) && returns(onward)) {
                self.lines[at] = Line::Skip(skip, end);
            }
        }
    }
}

impl<'a> Reader<'a> {
    fn item(&mut self, item: &'a Item) -> Result<(), String> {
        let line = match *item {
            Item::Place(_) => return Ok(()),
            Item::Remark(ref remark) => {
                self.remark = Some(remark);
                return Ok(());
            }
            Item::Label(label) => return self.label(label),
            Item::Instruction(instruction) => return self.instruction(instruction),
            Item::Jump(None, to) => Line::Jump(Target::Label(to)),
            Item::Jump(Some(condition), to) => Line::Branch(condition, Target::Label(to)),
            Item::Skip(condition, to) => Line::Skip(condition, Target::Label(to)),
            Item::CountDown(to) => Line::CountDown(Target::Label(to)),
            Item::Word(to) => match self.table() {
                Some(Line::TableJump(_)) => Line::Entry(Target::Label(to)),
                _ => return Err("an address lies among the code".to_owned()),
            },
            Item::Asm(ref asm, _) => Line::Call(Callee::Asm(asm)),
        };
        self.lines.push(line);
        Ok(())
    }

    fn label(&mut self, label: Label) -> Result<(), String> {
        match (label, &mut self.lines[..]) {
            (Label::Home(_), [.., Line::Z80(instruction, home @ None)])
                if ends_in_immediate(*instruction) =>
            {
                *home = Some(label)
            }
            (Label::Home(_), _) => return Err(format!("{label:?} follows no operand")),
            (Label::Table(_), [.., Line::Call(Callee::Through(Pair::Hl)), Line::Return]) => {
                self.lines.truncate(self.lines.len() - 2);
                self.lines.push(Line::TableJump(label));
            }
            (Label::Table(_), [.., Line::PatchedJump(table)]) if *table == label => {}
            (Label::Table(_), _) => return Err(format!("{label:?} follows no jump")),
            _ => {}
        }
        match self.labels.insert(label, self.lines.len()) {
            Some(_) => Err(format!("{label:?} is there twice")),
            None => Ok(()),
        }
    }

    /// The last line before any entries of a table.
    fn table(&self) -> Option<Line<'a, Target>> {
        let mut lines = self.lines.iter().copied();
        lines.rfind(|line| !matches!(line, Line::Entry(_)))
    }

    fn instruction(&mut self, instruction: Instruction<Operand>) -> Result<(), String> {
        let base = |operand| match operand {
            Operand::Word(Address { base, offset: 0 }) => Ok(base),
            _ => Err(format!("{instruction:?} goes to no label")),
        };
        let condition = match instruction {
            Instruction::Call(condition, _) | Instruction::Ret(condition) => condition,
            _ => None,
        };
        let guard = self.lines.len();
        self.lines.extend(condition.map(|_| Line::End));
        match instruction {
            Instruction::Ret(_) => self.lines.push(Line::Return),
            Instruction::Call(_, to) => self.call(base(to)?)?,
            Instruction::Rst(vector) => match self.listings.restart(vector) {
                // The panic screen finds the call three bytes before its return address.
                None | Some(Base::Trap) => return Err(format!("{instruction:?} has no vector")),
                Some(to) => self.call(to)?,
            },
            Instruction::Jp(None, to) => match (base(to)?, self.table()) {
                (Base::Local(to), Some(Line::PatchedJump(_))) => {
                    self.lines.push(Line::Entry(Target::Label(to)))
                }
                (to, _) => {
                    self.call(to)?;
                    self.lines.push(Line::Return);
                }
            },
            Instruction::JpPair(pair) => {
                let call = Line::Call(Callee::Through(pair));
                self.lines.extend([call, Line::Return]);
            }
            Instruction::Jr(None, to) => self.lines.push(match base(to)? {
                Base::Local(table) => Line::PatchedJump(table),
                _ => Line::Z80(instruction, None),
            }),
            _ => self.lines.push(Line::Z80(instruction, None)),
        }
        if let Some(condition) = condition {
            self.lines[guard] = Line::Branch(condition.negate(), Target::Line(self.lines.len()));
        }
        Ok(())
    }

    fn call(&mut self, to: Base) -> Result<(), String> {
        let line = match to {
            Base::Repeat(number) => return self.repeat(number),
            Base::Trap => Line::Trap(self.remark.take()),
            Base::CallThrough(pair) => Line::Call(Callee::Through(pair)),
            _ => Line::Call(Callee::At(to)),
        };
        self.lines.push(line);
        Ok(())
    }

    /// Shared lines do what they would in place, if they leave alone the return address above them.
    fn repeat(&mut self, number: u32) -> Result<(), String> {
        let start = self.lines.len();
        let mut items = self.listings.repeats[number as usize].items.iter();
        items.try_for_each(|item| self.item(item))?;
        let returns = matches!(self.lines.pop(), Some(Line::Return));
        let is_movable = |line: &Line<Target>| match *line {
            Line::Z80(instruction, None) => is_movable(instruction),
            _ => matches!(line, Line::Call(Callee::At(_))),
        };
        match returns && self.lines[start..].iter().all(is_movable) {
            true => Ok(()),
            false => Err(format!("repeat {number} cannot be called")),
        }
    }
}

fn ends_in_immediate(instruction: Instruction<Operand>) -> bool {
    matches!(
        instruction,
        Instruction::Ld(_, Byte::Imm(_))
            | Instruction::Alu(_, Byte::Imm(_))
            | Instruction::LdPair(..)
    )
}

/// The address that an instruction names, and the most bytes that can be stored there by it.
pub fn named_bytes(instruction: Instruction<Operand>) -> Option<(Address, u16)> {
    let mut address = None;
    instruction.map(|operand| address = address.or(operand.address()));
    let size = 1 + u16::from(matches!(instruction, Instruction::StorePair(..)));
    Some((address?, size))
}

/// Whether an instruction means the same in any function, and at any depth of the stack.
fn is_movable(instruction: Instruction<Operand>) -> bool {
    let local = named_bytes(instruction)
        .is_some_and(|(it, _)| matches!(it.base, Base::Local(_) | Base::Frames(_)));
    let uses_stack = matches!(
        instruction,
        Instruction::Push(_)
            | Instruction::Pop(_)
            | Instruction::LdSp(_)
            | Instruction::AddPair(_, Pair::Sp)
    );
    !(local || uses_stack)
}
