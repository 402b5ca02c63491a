//! Writes one function: its blocks in order, and the jumps between them.

use rustrad_z80::isa::{Alu, Byte, Cond, Instruction, Pair, Reg};

use super::writer::{Writer, displaced, label};
use super::{TRANSFER, frames_label};
use crate::bytes::{Anchor, Kind, Target};
use crate::compile::{Compiled, Context};
use crate::machine::{self, Code, Dispatch, Exit, Imm, Inline, Line, LiveRegisters, Order};
use crate::registers::RegSet;

/// The routine that calls through a pair, and that pair.
pub fn indirect_jump(through_hl: bool) -> (&'static str, Pair) {
    if through_hl {
        ("__call_hl", Pair::Hl)
    } else {
        ("__call_iy", Pair::Iy)
    }
}

struct Emitter<'a, 'b> {
    writer: &'a mut Writer<'b>,
    compiled: &'a Compiled,
    code: &'a machine::Function,
    order: Order,
    live: LiveRegisters,
    skips: usize,
}

/// Writes a function in a section of its own.
pub fn write(writer: &mut Writer, compiled: &Compiled) {
    let (source, code) = (&writer.module.functions[compiled.id], &compiled.code);
    let section = source
        .section
        .clone()
        .unwrap_or_else(|| format!(".text.{}", compiled.id.0));
    writer.directive(format_args!(
        ".section {}\n.func {}",
        rustrad_z80::quote(&section),
        label(&source.name)
    ));
    writer.locate(source.place);
    let modifies_itself = code.modifies_itself();
    if modifies_itself {
        writer.directive(format_args!("__smc_begin{}:", compiled.id.0));
    }
    let live = LiveRegisters::new(code, &code.cfg());
    let mut emitter = Emitter {
        writer,
        compiled,
        code,
        order: machine::order(code),
        live,
        skips: 0,
    };
    for position in 0..emitter.order.blocks.len() {
        emitter.block(
            emitter.order.blocks[position],
            emitter.order.blocks.get(position + 1).copied(),
        );
    }
    if modifies_itself {
        writer.directive(format_args!("__smc_end{}:", compiled.id.0));
    }
    writer.end_function();
}

/// Writes the subroutine for lines that `compiled` and others share.
pub fn write_repeat(writer: &mut Writer, compiled: &Compiled, number: usize, lines: &[Line]) {
    let name = repeat_label(number);
    writer.directive(format_args!(".section .text.{name}\n.func {name}"));
    let (order, live) = Default::default();
    Emitter {
        writer,
        compiled,
        code: &compiled.code,
        order,
        live,
        skips: 0,
    }
    .lines_and_return(lines);
    writer.end_function();
}

fn repeat_label(number: usize) -> String {
    format!("__repeat{number}")
}

impl Emitter<'_, '_> {
    /// Lines and a `ret`, or if they end in a call, a jump in place of both.
    fn lines_and_return(&mut self, lines: &[Line]) {
        let jump = lines.last().and_then(|last| match last.code {
            Code::Repeat(number) => Some(Instruction::Jp(None, repeat_label(number as usize))),
            Code::Call(call) => match self.code.calls[call as usize].target {
                Target::Indirect { through_hl } => {
                    Some(Instruction::JpPair(indirect_jump(through_hl).1))
                }
                _ => Some(Instruction::Jp(None, self.callee(call)?)),
            },
            _ => None,
        });
        self.lines(&lines[..lines.len() - usize::from(jump.is_some())], None);
        self.writer.locate(lines.last().and_then(|last| last.place));
        self.put(jump.unwrap_or(Instruction::Ret(None)));
    }

    fn local(&self, kind: &str, number: usize) -> String {
        format!(".L{}{kind}{number}", self.compiled.id.0)
    }

    fn block_label(&self, block: usize) -> String {
        self.local("_", block)
    }

    fn put(&mut self, instruction: Instruction<String>) {
        self.writer.instruction(&instruction, instruction.cost());
    }

    /// A `jr` if it reaches, which only the assembler knows, and else a `jp`.
    fn jump(&mut self, condition: Option<Cond>, target: &str) {
        let cost = Instruction::Jr(condition, ())
            .cost()
            .or(Instruction::Jp(condition, ()).cost());
        match condition {
            Some(condition) => self
                .writer
                .instruction(format_args!("jmp {condition},{target}"), cost),
            None => self.writer.instruction(format_args!("jmp {target}"), cost),
        }
    }

    fn block(&mut self, index: usize, next: Option<usize>) {
        let block = &self.code.blocks[index];
        if index != 0 {
            self.writer
                .directive(format_args!("{}:", self.block_label(index)));
        }
        match block.exit {
            Exit::Jump(to) if self.code.is_bare_return(to) => {
                return self.lines_and_return(&block.lines);
            }
            Exit::Return(_) => return self.lines_and_return(&block.lines),
            _ => {}
        }
        let last = block.lines.last();
        let counts =
            last.is_some_and(|last| last.code == Code::Z80(Instruction::Dec(Byte::Reg(Reg::B))));
        if counts && let Some((again, done)) = self.countdown(index, next) {
            self.lines(&block.lines[..block.lines.len() - 1], None);
            self.writer.locate(block.exit_place);
            let target = self.block_label(again);
            self.writer
                .instruction(format_args!("djmp {target}"), Instruction::Djnz(()).cost());
            return self.go_to(done, next);
        }
        // A skip to a branch on the same flag goes straight to where the branch would.
        let shortcut = match (
            last.map(|line| line.code),
            &block.exit,
            self.order.inline[index],
        ) {
            (
                Some(Code::Land),
                &Exit::Branch {
                    condition,
                    taken,
                    otherwise,
                },
                inline,
            ) => {
                let skip = block.lines.iter().rev().find_map(|line| {
                    if let Code::Skip(skip) = line.code {
                        Some(skip)
                    } else {
                        None
                    }
                });
                [(condition, taken), (condition.negate(), otherwise)]
                    .into_iter()
                    .find(|arm| {
                        Some(arm.0) == skip && inline.is_none_or(|inline| inline.2 != arm.1)
                    })
                    .map(|arm| arm.1)
            }
            _ => None,
        };
        self.lines(&block.lines, shortcut);
        self.writer.locate(block.exit_place);
        self.exit(index, next);
    }

    /// For a block that ends in `dec b` and could use `djnz`: where it goes on, and where it ends.
    fn countdown(&self, index: usize, next: Option<usize>) -> Option<(usize, usize)> {
        let (again, done) = match self.code.blocks[index].exit {
            Exit::Branch {
                condition: Cond::Nz,
                taken,
                otherwise,
            } => (taken, otherwise),
            Exit::Branch {
                condition: Cond::Z,
                taken,
                otherwise,
            } => (otherwise, taken),
            _ => return None,
        };
        let flags_read = (self.live.entry[again] | self.live.entry[done]).meets(RegSet::ZERO);
        let placed = match self.order.inline[index] {
            Some((kind, _, arm, _)) => kind == Inline::Return && arm == done,
            None => true,
        };
        (placed && !flags_read && Some(again) != next).then_some((again, done))
    }

    fn lines(&mut self, lines: &[Line], shortcut: Option<usize>) {
        for (position, line) in lines.iter().enumerate() {
            self.writer.locate(line.place);
            match line.code {
                Code::Z80(instruction) => {
                    let mut site = None;
                    let text = instruction.map(|imm| {
                        site = site.or(if let Imm::Patched(site) = imm {
                            Some(site)
                        } else {
                            None
                        });
                        self.immediate(imm)
                    });
                    self.put(text);
                    if let Some(site) = site {
                        self.writer
                            .directive(format_args!("{}:", self.local("spill", site.into())));
                    }
                }
                Code::Skip(condition) => {
                    self.skips += 1;
                    let is_last = !lines[position + 1..]
                        .iter()
                        .any(|line| matches!(line.code, Code::Skip(_)));
                    let target = shortcut
                        .filter(|_| is_last)
                        .map_or(self.local("skip", self.skips), |block| {
                            self.block_label(block)
                        });
                    self.jump(Some(condition), &target);
                }
                Code::Land => self
                    .writer
                    .directive(format_args!("{}:", self.local("skip", self.skips))),
                Code::Call(call) => self.call(call, None, line),
                Code::Repeat(number) => {
                    self.put(Instruction::Call(None, repeat_label(number as usize)))
                }
                Code::Spill(..) | Code::SpillPair(..) => unreachable!("spills have their homes"),
            }
        }
    }

    /// The label that a call goes to, unless it is inline assembly.
    fn callee(&self, call: u32) -> Option<String> {
        match self.code.calls[call as usize].target {
            Target::Direct(symbol) => Some(self.writer.address(symbol, 0)),
            Target::Routine(name) => Some(name.to_owned()),
            Target::Indirect { through_hl } => Some(indirect_jump(through_hl).0.to_owned()),
            Target::Asm(_) => None,
        }
    }

    fn call(&mut self, call: u32, condition: Option<Cond>, line: &Line) {
        match (&self.code.calls[call as usize].target, self.callee(call)) {
            (_, Some(callee)) => self.put(Instruction::Call(condition, callee)),
            (Target::Asm(asm), _) if !asm.text.pieces.is_empty() => {
                self.writer.assembly(&asm.text, line.place)
            }
            _ => {}
        }
    }

    fn go_to(&mut self, target: usize, next: Option<usize>) {
        if Some(target) == next {
        } else if self.code.is_bare_return(target) {
            self.put(Instruction::Ret(None));
        } else {
            self.jump(None, &self.block_label(target));
        }
    }

    fn trap(&mut self, block: usize, condition: Option<Cond>) {
        self.writer.locate(self.code.blocks[block].exit_place);
        if let Exit::Trap(Some(reason)) = &self.code.blocks[block].exit {
            self.writer
                .directive(format_args!(".remark {}", rustrad_z80::quote(reason)));
        }
        self.put(Instruction::Call(condition, "__trap".to_owned()));
    }

    fn exit(&mut self, index: usize, next: Option<usize>) {
        if let Some((kind, condition, arm, other)) = self.order.inline[index] {
            match (kind, self.code.blocks[arm].lines.first()) {
                (
                    Inline::Call,
                    Some(
                        line @ &Line {
                            code: Code::Call(call),
                            place,
                        },
                    ),
                ) => {
                    self.writer.locate(place);
                    self.call(call, Some(condition), line);
                }
                (Inline::Trap, _) => self.trap(arm, Some(condition)),
                // At the foot of a loop, the way round comes first.
                _ if Some(other) != next && self.code.blocks[index].share_to(other) > 0.5 => {
                    self.jump(Some(condition.negate()), &self.block_label(other));
                    return self.put(Instruction::Ret(None));
                }
                _ => self.put(Instruction::Ret(Some(condition))),
            }
            return self.go_to(other, next);
        }
        let block = &self.code.blocks[index];
        match &block.exit {
            &Exit::Jump(target) => self.go_to(target, next),
            &Exit::Branch {
                condition,
                taken,
                otherwise,
            } => {
                let swap =
                    Some(taken) == next || (Some(otherwise) != next && block.taken_share < 0.5);
                let (condition, first, second) = if swap {
                    (condition.negate(), otherwise, taken)
                } else {
                    (condition, taken, otherwise)
                };
                self.jump(Some(condition), &self.block_label(first));
                self.go_to(second, next);
            }
            Exit::Table(dispatch, targets) => self.table(index, *dispatch, targets),
            Exit::Return(_) => self.put(Instruction::Ret(None)),
            Exit::Trap(_) => self.trap(index, None),
            Exit::Unreachable => {}
        }
    }

    fn table(&mut self, index: usize, dispatch: Dispatch, targets: &[usize]) {
        let table = self.local("table", index);
        let [a, h, l] = [Reg::A, Reg::H, Reg::L].map(|reg| move || Byte::<String>::Reg(reg));
        let entry = || Byte::At(Pair::Hl);
        let code = match dispatch {
            Dispatch::PatchedJump => vec![
                Instruction::Ld(Byte::Absolute(format!("{table}-1")), a()),
                Instruction::Jr(None, table.clone()),
            ],
            Dispatch::Addresses => vec![
                Instruction::Alu(Alu::Add, Byte::Imm(format!("lo({table})"))),
                Instruction::Ld(l(), a()),
                Instruction::Alu(Alu::Adc, Byte::Imm(format!("hi({table})"))),
                Instruction::Alu(Alu::Sub, l()),
                Instruction::Ld(h(), a()),
                Instruction::Ld(a(), entry()),
                Instruction::IncPair(Pair::Hl),
                Instruction::Ld(h(), entry()),
                Instruction::Ld(l(), a()),
                Instruction::JpPair(Pair::Hl),
            ],
        };
        code.into_iter()
            .for_each(|instruction| self.put(instruction));
        self.writer.directive(format_args!("{table}:"));
        for &target in targets {
            match dispatch {
                Dispatch::PatchedJump => self.put(Instruction::Jp(None, self.block_label(target))),
                Dispatch::Addresses => self
                    .writer
                    .instruction(format_args!(".word {}", self.block_label(target)), None),
            }
        }
    }

    fn immediate(&self, imm: Imm) -> String {
        let anchored = |anchor, offset| match anchor {
            Anchor::Symbol(symbol) => self.writer.address(symbol, offset),
            Anchor::Transfer => displaced(TRANSFER, offset),
            Anchor::SharedFrames => displaced(frames_label(Context::Shared), offset),
        };
        let values = &self.code.values;
        match imm {
            Imm::Number(number) => number.to_string(),
            Imm::Byte(value) => match values.kind(value) {
                Kind::Number(number) => number.to_string(),
                Kind::Low(anchor, offset) => format!("lo({})", anchored(anchor, offset)),
                Kind::High(anchor, offset) => format!("hi({})", anchored(anchor, offset)),
                Kind::Page(anchor, page) => {
                    format!("hi({})", anchored(anchor, u16::from(page) << 8))
                }
                Kind::Undefined => "0".to_owned(),
                Kind::Variable => unreachable!("a variable is no immediate"),
            },
            Imm::Word(word) => {
                let constant = values.constant(word).expect("a constant");
                constant.anchor.map_or_else(
                    || constant.offset.to_string(),
                    |anchor| anchored(anchor, constant.offset),
                )
            }
            Imm::Patched(_) => "0".to_owned(),
            Imm::Site(site, back) => format!("{}-{back}", self.local("spill", site.into())),
            Imm::Frame(offset) => displaced(
                frames_label(self.compiled.context),
                self.compiled.frame + offset,
            ),
            Imm::Slot(_) => unreachable!("spills have their homes"),
        }
    }
}
