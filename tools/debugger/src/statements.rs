//! Where statements start, with what a step needs to know of each.
//!
//! The back end cuts a large function into parts, which it calls. To the user they are one function.

use std::collections::HashMap;

use rustrad_harness::Cpc;
use rustrad_inspect::DebugInfo;
use rustrad_z80::{Address, Frame, Image};

use crate::bits::Bits;

pub struct Statement {
    pub address: Address,
    pub source: Frame,
    /// How many inlined calls deep its function is.
    pub depth: usize,
    /// It is the first of its function, or of that inlined call.
    pub is_entry: bool,
    /// As [`Program::is_own`](crate::program::Program::is_own) says.
    pub is_own: bool,
    /// As [`part_at`] gives it.
    pub part: Option<Address>,
}

#[derive(Default)]
pub struct Statements {
    /// By address, and then outermost first.
    all: Vec<Statement>,
    /// Their addresses, in any bank.
    starts: Bits,
}

/// The name of the real function at an address, and whether that is one of its parts.
pub fn whole_function(image: &Image, address: Address) -> (&str, bool) {
    let name = image.function_at(address).map_or("", |it| &it.name);
    let whole = name
        .strip_suffix('}')
        .and_then(|it| it.rsplit_once("::{part "));
    whole.map_or((name, false), |it| (it.0, true))
}

/// The start of the part that has an address, if it is in one.
pub fn part_at(image: &Image, address: Address) -> Option<Address> {
    let function = image.function_at(address)?;
    whole_function(image, address).1.then(|| function.start())
}

/// How many calls are under way, without those that have led from a function to its part.
pub fn calls(image: &Image, cpc: &Cpc) -> usize {
    let to_part = match whole_function(image, cpc.resolve(cpc.pc())) {
        (name, true) => cpc
            .trail()
            .position(|it| whole_function(image, it) == (name, false)),
        _ => None,
    };
    cpc.call_depth() - to_part.unwrap_or(0)
}

impl Statement {
    /// Whether it only goes on with the line of the `last` one, in another part of their function.
    pub fn resumes(&self, last: &Self) -> bool {
        let (this, that) = (&self.source, &last.source);
        self.part != last.part && (this.line, &this.function) == (that.line, &that.function)
    }
}

impl Statements {
    pub fn new(info: &DebugInfo, is_own: impl Fn(&Frame) -> bool) -> Self {
        let all = info.stops().iter().map(|it| Statement {
            address: it.address,
            source: it.source.clone(),
            depth: it.depth,
            is_entry: it.is_entry,
            is_own: is_own(&it.source),
            part: part_at(info.image(), it.address),
        });
        let mut all = Vec::from_iter(all);
        keep_first_entries(info.image(), &mut all);
        let starts = Bits::of_addresses(all.iter().map(|it| it.address.cpu));
        Self { all, starts }
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Statement> {
        self.all.iter()
    }

    /// The Z80's addresses of the game's own.
    pub fn own_starts(&self) -> Bits {
        Bits::of_addresses(self.iter().filter(|it| it.is_own).map(|it| it.address.cpu))
    }

    /// Outermost first.
    pub fn at(&self, address: Address) -> &[Statement] {
        let later = &self.all[self.all.partition_point(|it| it.address < address)..];
        &later[..later.iter().take_while(|it| it.address == address).count()]
    }

    /// Whether one starts at the Z80's address, in any bank.
    #[inline]
    pub fn may_start_at(&self, cpu: u16) -> bool {
        self.starts.has(cpu.into())
    }
}

/// A call that runs through several parts has an entry in each. Those of the part with the
/// earliest line are real.
fn keep_first_entries(image: &Image, all: &mut [Statement]) {
    let mut calls = HashMap::<_, Vec<_>>::new();
    for it in all.iter_mut().filter(|it| it.is_entry) {
        let callers = image.frames_at(it.address).into_iter().rev().take(it.depth);
        let callers = Vec::from_iter(callers.map(|it| (it.function, it.line, it.column)));
        let function = whole_function(image, it.address).0;
        let call = (function, callers, it.source.function.clone());
        calls.entry(call).or_default().push(it);
    }
    for mut entries in calls.into_values() {
        entries.sort_by_key(|it| (it.source.line, it.part));
        let first = entries[0].part;
        entries
            .iter_mut()
            .for_each(|it| it.is_entry = it.part == first);
    }
}
