//! Writes a listing as assembly text.

use rustrad_z80::isa::{Cond, Instruction, Pair};
use rustrad_z80::quote;

use super::chains::Body;
use super::listing::{Address, Base, Item, Label, Listings, Operand};
use super::restarts::{COUNT, TABLE};
use super::writer::{Writer, displaced};
use super::{TRANSFER, frames_label};
use crate::bytes::Anchor;
use crate::compile::Context;
use crate::ir::{FunctionId, Module};

/// The routine that calls through a pair.
pub fn call_through(pair: Pair) -> String {
    format!("__call_{pair}")
}

/// Writes bodies of which each ends in a jump to the next, in one section and without those jumps.
pub fn write_chain(writer: &mut Writer, listings: &Listings, chain: &[&Body]) {
    writer.directive(format_args!(".section {}", quote(&chain[0].section)));
    for (at, body) in chain.iter().enumerate() {
        let (id, next) = (body.id, chain.get(at + 1).map(|next| next.name));
        let jump = body.listing.last_jump().filter(|it| Some(it.1) == next);
        let name = base(writer, id, body.name);
        writer.directive(format_args!(".func {name}"));
        if !matches!(body.name, Base::Repeat(_)) {
            writer.locate(writer.module.functions[id].place);
        }
        if body.modifies_itself {
            writer.directive(format_args!("__smc_begin{}:", id.0));
        }
        let items = &body.listing.items[..jump.map_or(body.listing.items.len(), |it| it.0)];
        Printer {
            marks_items: writer.module.catalogue.is_some() && !matches!(body.name, Base::Repeat(_)),
            writer,
            listings,
            id,
        }
        .items(items);
        if jump.is_some() {
            writer.directive("    ; runs on into the next function");
        }
        if body.modifies_itself {
            writer.directive(format_args!("__smc_end{}:", id.0));
        }
        writer.end_function();
    }
}

/// Writes the table from which the start-up code fills the restart vectors.
pub fn write_restarts(writer: &mut Writer, listings: &Listings) {
    if listings.restarts.is_empty() {
        return;
    }
    let count = listings.restarts.len();
    writer.directive(format_args!(
        ".equ {COUNT}, {count}\n.section .text.{TABLE}\n.object {TABLE}"
    ));
    for &callee in listings.restarts.iter().rev() {
        let name = base(writer, FunctionId(0), callee);
        writer.directive(format_args!("    .word {name}"));
    }
    writer.directive(".endobject");
}

/// Whether `items` start by returning, so that a `ret` just before them would do the same.
fn returns(items: &[Item]) -> bool {
    let is_code = |item: &&Item| !matches!(item, Item::Label(_) | Item::Place(_));
    let first = items.iter().find(is_code);
    matches!(first, Some(Item::Instruction(Instruction::Ret(None))))
}

struct Printer<'a, 'b> {
    writer: &'a mut Writer<'b>,
    listings: &'a Listings,
    id: FunctionId,
    /// Each item gets a label, by which a debugger is told of it.
    marks_items: bool,
}

impl Printer<'_, '_> {
    fn items(&mut self, items: &[Item]) {
        for (at, item) in items.iter().enumerate() {
            self.mark(at);
            match *item {
                Item::Label(label) => {
                    let label = self.label(label);
                    self.writer.directive(format_args!("{label}:"));
                }
                Item::Place(place) => self.writer.locate(Some(place)),
                Item::Remark(ref remark) => {
                    let remark = quote(remark);
                    self.writer.directive(format_args!(".remark {remark}"));
                }
                Item::Instruction(instruction) => {
                    if let Instruction::Rst(vector) = instruction
                        && let Some(callee) = self.listings.restart(vector)
                    {
                        let name = base(self.writer, self.id, callee);
                        self.writer.directive(format_args!("    ; calls {name}"));
                        self.writer
                            .instruction(format!("rst {vector}"), instruction.cost());
                    } else {
                        let text = instruction.map(|operand| self.operand(operand));
                        self.writer.instruction(&text, text.cost());
                    }
                }
                Item::Jump(condition, to) => self.jump(condition, to),
                Item::Skip(condition, to) => self.jump(Some(condition), to),
                Item::CountDown(to) => {
                    let text = format!("djmp {}", self.label(to));
                    self.writer.instruction(text, Instruction::Djnz(()).cost());
                }
                Item::Word(to) => {
                    let text = format!(".word {}", self.label(to));
                    self.writer.instruction(text, None);
                }
                Item::Asm(ref asm, _) if asm.text.pieces.is_empty() => {}
                Item::Asm(ref asm, place) if asm.returns && !returns(&items[at + 1..]) => {
                    self.writer
                        .directive(".scope\n    call .Lblock\n    jmp .Lreturned\n.Lblock:");
                    self.writer.assembly(&asm.text, place);
                    self.writer.directive("    ret\n.Lreturned:\n.endscope");
                }
                Item::Asm(ref asm, place) => self.writer.assembly(&asm.text, place),
            }
        }
        self.mark(items.len());
    }

    fn mark(&mut self, item: usize) {
        if self.marks_items {
            let label = self.label(Label::Item(item));
            self.writer.directive(format_args!("{label}:"));
        }
    }

    fn jump(&mut self, condition: Option<Cond>, to: Label) {
        let cost = Instruction::Jr(condition, ()).cost();
        let cost = cost.or(Instruction::Jp(condition, ()).cost());
        let text = match condition {
            Some(condition) => format!("jmp {condition},{}", self.label(to)),
            None => format!("jmp {}", self.label(to)),
        };
        self.writer.instruction(text, cost);
    }

    fn label(&self, label: Label) -> String {
        local(self.id, label)
    }

    fn operand(&self, operand: Operand) -> String {
        let text =
            |Address { base, offset }| displaced(&self::base(self.writer, self.id, base), offset);
        match operand {
            Operand::Number(number) => number.to_string(),
            Operand::Word(address) => text(address),
            Operand::Low(address) => format!("lo({})", text(address)),
            Operand::High(address) => format!("hi({})", text(address)),
        }
    }
}

fn local(id: FunctionId, label: Label) -> String {
    let (kind, number) = match label {
        Label::Block(number) => ("_", number),
        Label::Skip(number) => ("skip", number),
        Label::Home(number) => ("spill", number.into()),
        Label::Table(number) => ("table", number),
        Label::Item(number) => ("item", number),
    };
    format!(".L{}{kind}{number}", id.0)
}

/// The name of a base as the assembler reads it.
fn base(writer: &Writer, id: FunctionId, base: Base) -> String {
    match base {
        Base::Anchor(Anchor::Symbol(symbol)) => writer.address(symbol, 0),
        _ => name_of(writer.module, id, base),
    }
}

/// `id` is the function that any local label is in.
pub fn name_of(module: &Module, id: FunctionId, base: Base) -> String {
    match base {
        Base::Anchor(Anchor::Symbol(symbol)) => module.name(symbol).to_owned(),
        Base::Anchor(Anchor::Transfer) => TRANSFER.to_owned(),
        Base::Anchor(Anchor::SharedFrames) => frames_label(Context::Shared).to_owned(),
        Base::Frames(context) => frames_label(context).to_owned(),
        Base::Local(label) => local(id, label),
        Base::Repeat(number) => format!("__repeat{number}"),
        Base::Routine(name) => name.to_owned(),
        Base::CallThrough(pair) => call_through(pair),
        Base::Trap => "__trap".to_owned(),
    }
}
