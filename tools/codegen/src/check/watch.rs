//! Shows what a proof knows at each instruction, so that a debugger can be told where values are.

use rustrad_z80::debug::{REGISTERS, Saved};
use rustrad_z80::isa::Pair;

use super::code::{Code, Line};
use super::machine::{FLAG_BYTE, Location, Machine, REGISTER_COUNT};
use super::proof::Path;
use super::terms::{Atom, Term};
use crate::bytes::{Val, Word};
use crate::debug::MomentId;
use crate::emit::{Address, Operand};
use crate::ir::PlaceId;
use crate::registers::{high, low};
use crate::sort::Sort;

/// Something that is shown every [`Scene`].
pub type Watcher<'w> = dyn FnMut(&mut Scene) + 'w;

/// The machine before one of its lines, or while the call there lasts.
pub struct Sighting {
    pub machine: Machine,
    pub is_in_call: bool,
}

/// How far the byte-level code had got on a path.
#[derive(Clone, Copy)]
pub struct Time(pub(super) usize);

/// A step or an exit of the byte-level code that a path has passed.
#[derive(Clone, Copy)]
pub struct Passage {
    pub moment: Option<MomentId>,
    pub time: Time,
    pub block: usize,
    pub step: usize,
}

/// Where a byte can be read.
#[derive(Clone, Copy)]
pub enum Holder {
    Constant(Operand),
    Register(u8),
    /// This far below the stack pointer as it was before the function was called.
    Stack(u16),
    Home(Address),
}

/// One item of a listing, as one path finds it.
pub struct Scene<'p, 's> {
    path: &'p mut Path<'s>,
    machine: &'p Machine,
    /// What lasts longest comes first.
    held: Vec<(Holder, Term)>,
    pub item: usize,
    pub is_in_call: bool,
}

/// Where control can go in a listing. A node is an item, or a part of one.
pub struct Flow {
    pub successors: Vec<Vec<usize>>,
    pub items: Vec<usize>,
}

impl Code<'_> {
    pub fn flow(&self) -> Flow {
        let successors = |(at, line): (usize, &Line)| match *line {
            Line::Z80(..) | Line::Call(_) => vec![at + 1],
            Line::Jump(to) | Line::Entry(to) => vec![to],
            Line::Branch(_, to) | Line::Skip(_, to) | Line::CountDown(to) => vec![at + 1, to],
            Line::PatchedJump(table) | Line::TableJump(table) => self.entries(table).collect(),
            Line::Return | Line::Trap(_) | Line::End => Vec::new(),
        };
        Flow {
            successors: self.lines.iter().enumerate().map(successors).collect(),
            items: self.items.clone(),
        }
    }
}

impl Path<'_> {
    pub fn pass(&mut self, place: Option<PlaceId>, block: usize, step: usize) {
        if self.cpu.sightings.is_some() {
            self.passages.push(Passage {
                moment: place.and_then(PlaceId::moment),
                time: Time(self.values.definitions()),
                block,
                step,
            });
        }
    }

    /// Shows what has been sighted since it was last called.
    pub fn show(&mut self, watcher: &mut Watcher) {
        let sightings = self.cpu.sightings.as_mut().map(std::mem::take);
        let code = &self.subject.code;
        for Sighting {
            machine,
            is_in_call,
        } in sightings.into_iter().flatten()
        {
            let item = code.items[machine.line];
            let starts_item = machine.line == 0 || code.items[machine.line - 1] != item;
            if (starts_item || is_in_call) && !matches!(code.lines[machine.line], Line::End) {
                watcher(&mut Scene {
                    held: self.held(&machine),
                    path: self,
                    machine: &machine,
                    item,
                    is_in_call,
                });
            }
        }
    }

    fn held(&mut self, machine: &Machine) -> Vec<(Holder, Term)> {
        let mut homes = Vec::from_iter(machine.homes.iter().map(|(&home, &term)| (home, term)));
        homes.order_by_cached_key(|it| format!("{:?}", it.0));
        let homes = homes
            .into_iter()
            .map(|(home, term)| (Holder::Home(home), term));
        let stack = (3..).zip(&machine.stack).skip(self.subject.locals);
        let stack = stack.map(|(depth, &term)| (Holder::Stack(depth), term));
        let registers =
            (0..REGISTER_COUNT).filter(|&it| it != FLAG_BYTE && it != REGISTER_COUNT - 1);
        let registers = registers.map(|it| (Holder::Register(it as u8), machine.registers[it]));
        let known = homes
            .chain(stack)
            .chain(registers)
            .filter(|it| it.1 != Term::UNKNOWN);
        known
            .map(|(holder, term)| (holder, self.cpu.terms.simplest(term)))
            .collect()
    }
}

impl Scene<'_, '_> {
    /// The bytes on the stack, with the return address.
    pub fn depth(&self) -> u16 {
        self.machine.stack.len() as u16 + 2
    }

    /// Where the registers are that the function was entered with.
    pub fn saved(&self) -> [Saved; REGISTERS] {
        let mut saved = [Saved::Lost; REGISTERS];
        for &(holder, term) in self.held.iter().rev() {
            if let Some(Atom::Entry(register)) = self.path.cpu.terms.as_atom(term)
                && let Some(saved) = saved.get_mut(usize::from(register))
            {
                match holder {
                    Holder::Register(index) => *saved = Saved::Register(index),
                    Holder::Stack(depth) => *saved = Saved::Stack(depth),
                    Holder::Constant(_) | Holder::Home(_) => {}
                }
            }
        }
        saved
    }

    /// When the byte-level code passed a moment, if it has on this path.
    pub fn passage(&self, moment: MomentId) -> Option<Passage> {
        let is_it = |it: &&Passage| it.moment == Some(moment);
        let latest = *self.path.passages.iter().rfind(is_it)?;
        let same_block = self.path.passages.iter().rev().skip_while(|it| !is_it(it));
        let mut first = latest;
        for passage in same_block.take(latest.step + 1).filter(is_it) {
            first = *passage;
        }
        Some(first)
    }

    fn term(&mut self, value: Val, time: Time) -> Option<Term> {
        let term = match self.path.subject.source.values.is_variable(value) {
            true => self.path.values.as_of(value, time.0),
            false => self.path.value(value),
        };
        let is_known = term != Term::UNKNOWN && term != self.path.undefined;
        is_known.then(|| self.path.cpu.terms.simplest(term))
    }

    /// Where the byte is that `value` was at that time, and what must be added to it.
    pub fn byte(&mut self, value: Val, time: Time) -> Option<(Holder, u8)> {
        let wanted = self.term(value, time)?;
        let constant = wanted.as_number().map(|it| Operand::Number(it.into()));
        if let Some(constant) = constant.or(Operand::of_byte(
            self.path.subject.source.values.kind(value),
        )) {
            return Some((Holder::Constant(constant), 0));
        }
        let terms = &self.path.cpu.terms;
        let near = |&(holder, held): &(Holder, Term)| Some((holder, terms.distance(held, wanted)?));
        self.held.iter().filter_map(near).min_by_key(|it| it.1 != 0)
    }

    /// The same for a word, in a pair that has walked away from it.
    pub fn word(&mut self, word: Word, time: Time) -> Option<([Holder; 2], i16)> {
        let wanted = [self.term(word.low, time)?, self.term(word.high, time)?];
        let terms = &mut self.path.cpu.terms;
        for pair in [Pair::Hl, Pair::De, Pair::Bc, Pair::Ix, Pair::Iy] {
            let halves = [low(pair), high(pair)];
            let held = halves.map(|it| self.machine.get(Location::from(it)));
            if held.contains(&Term::UNKNOWN) {
                continue;
            }
            let Some(near) = terms.distance(held[0], wanted[0]) else {
                continue;
            };
            for distance in [i16::from(near), i16::from(near) - 256] {
                let moved = terms.displaced(held, distance);
                if terms.same(moved[1], wanted[1]) {
                    return Some((halves.map(|it| Holder::Register(it as u8)), distance));
                }
            }
        }
        None
    }
}
