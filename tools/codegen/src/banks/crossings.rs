//! The stubs that change the map round a call, and the calls and pointers that go to them.
//!
//! A stub leaves alone the flags, the callee's arguments and results, and whatever the callee keeps,
//! so it can be put in after the code has been chosen and checked.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustrad_z80::isa::{Instruction, Pair};
use rustrad_z80::quote;

use super::{Crossing, Routing, Unplaced};
use crate::Error;
use crate::bytes::{Anchor, Target};
use crate::compile::{Compiled, Program};
use crate::convention::{Convention, Passing};
use crate::emit::{Base, Item, Listings, Operand};
use crate::ir::{ExternalId, FunctionId, Module, Symbol};
use crate::lower::asm_text::exports_of;
use crate::program::CallGraph;
use crate::registers::RegSet;
use crate::sort::Sort;

/// The present map and then &7F, as `out (c),c` takes them in BC. It is written first, since an
/// interrupt puts back what it finds here.
const MAP: &str = "__rustrad_map";

type Stub = (FunctionId, Crossing);

/// How a stub that must remember its caller's map gets the use of BC.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// It holds no argument or result: 44 NOPs, or 51 if the callee keeps it.
    Idle,
    /// It waits in an index register: 60 NOPs.
    Beside(Pair),
    /// It is pushed, and the map waits in the stub itself: 60 NOPs.
    Patched,
}

/// What a function does with the registers, as its callers know it.
struct Registers {
    arguments: RegSet,
    results: RegSet,
    spoiled: RegSet,
}

impl Registers {
    fn of(module: &Module, graph: &CallGraph, compiled: &Compiled) -> Self {
        let standard = Convention::standard_for(&module.functions[compiled.id]);
        let results = standard.results.iter().filter_map(|passing| match passing {
            Passing::Register(reg) => Some(*reg),
            _ => None,
        });
        Self {
            arguments: compiled.parameters.iter().map(|it| it.0).collect(),
            results: results.collect(),
            spoiled: match graph.info[compiled.id].recursive {
                true => standard.clobbers,
                false => compiled.clobbers,
            },
        }
    }

    fn is_free(&self, pair: Pair, carried: RegSet) -> bool {
        self.spoiled.covers(RegSet::pair(pair)) && !carried.meets(RegSet::pair(pair))
    }
}

/// `None` if no stub could do it in 60 NOPs.
pub fn way(module: &Module, graph: &CallGraph, compiled: &Compiled) -> Option<Way> {
    let registers = Registers::of(module, graph, compiled);
    let carried = registers.arguments | registers.results;
    if !carried.meets(RegSet::pair(Pair::Bc)) {
        return Some(Way::Idle);
    }
    let mut index = [Pair::Iy, Pair::Ix].into_iter();
    let beside = index.find(|&pair| registers.is_free(pair, carried));
    let is_reentrant = graph.info[compiled.id].is_reentrant();
    beside
        .map(Way::Beside)
        .or((!is_reentrant).then_some(Way::Patched))
}

/// The stubs that a routing asks for.
pub struct Stubs {
    /// By the position of the function in the program, and that of the call in the function.
    calls: BTreeMap<(usize, u32), Stub>,
    pointers: BTreeMap<FunctionId, Crossing>,
}

impl Stubs {
    /// Also marks the calls of `program` that cross.
    pub fn mark(
        unplaced: &Unplaced,
        routing: &Routing,
        program: &mut Program,
    ) -> Result<Self, Error> {
        let pointers = routing.pointers.iter().enumerate();
        let pointers = pointers.filter_map(|(at, it)| Some((FunctionId::at(at), (*it)?)));
        let mut stubs = Self {
            calls: BTreeMap::new(),
            pointers: pointers.collect(),
        };
        // The optimiser may since have found that nothing calls it.
        (stubs.pointers).retain(|&id, _| program.functions.iter().any(|it| it.id == id));
        for (at, compiled) in program.functions.iter_mut().enumerate() {
            for (number, call) in (0..).zip(&mut compiled.code.calls) {
                let Target::Direct(Symbol::Function(callee)) = call.target else {
                    let is_stub = |id: &FunctionId| stubs.pointers.contains_key(id);
                    call.crosses = matches!(call.target, Target::Indirect { .. })
                        && call.enters.iter().any(is_stub);
                    continue;
                };
                let first = unplaced.first_site.index();
                let Some(site) = call.site.and_then(|it| it.index().checked_sub(first)) else {
                    return Err(Error::new(format!(
                        "a call in `{}` has lost its place among the banks, which is a fault in Rustrad; please report it",
                        unplaced.arranged.module.functions[compiled.id].name
                    )));
                };
                // A call through a pointer may have become one by name.
                let crossing = match unplaced.facts.sites[site].callee {
                    Some(_) => routing.calls.get(site).copied().flatten(),
                    None => stubs.pointers.get(&callee).copied(),
                };
                if let Some(crossing) = crossing {
                    call.crosses = true;
                    stubs.calls.insert((at, number), (callee, crossing));
                }
            }
        }
        Ok(stubs)
    }

    /// Adds the stubs to the global assembly, and sends calls and pointers to them.
    pub fn insert(
        &self,
        module: &mut Module,
        graph: &CallGraph,
        program: &Program,
        listings: &mut Listings,
    ) {
        let pointers = self.pointers.iter().map(|(&id, &crossing)| (id, crossing));
        let (mut symbols, mut writer) = (BTreeMap::new(), Writer::default());
        for stub @ (id, crossing) in self.calls.values().copied().chain(pointers) {
            symbols.entry(stub).or_insert_with(|| {
                let compiled = program.functions.iter().find(|it| it.id == id);
                let compiled = compiled.expect("what is called is compiled");
                let name = writer.stub(module, graph, compiled, crossing);
                module.externals.push(name);
                Symbol::External(ExternalId::at(module.externals.len() - 1))
            });
        }
        writer.finish(module);

        let pointed_to = |symbol| match symbol {
            Symbol::Function(id) => {
                (self.pointers.get(&id)).map_or(symbol, |&it| symbols[&(id, it)])
            }
            _ => symbol,
        };
        let data = module.globals.iter_mut().flat_map(|it| &mut it.pointers);
        data.for_each(|pointer| pointer.1 = pointed_to(pointer.1));
        for (at, listing) in listings.functions.iter_mut().enumerate() {
            for &(item, call) in &listing.crossings {
                if let (Item::Instruction(it), Some(stub)) =
                    (&mut listing.items[item], self.calls.get(&(at, call)))
                {
                    *it = it.map(|operand| renamed(operand, |_| symbols[stub]));
                }
            }
        }
        let all = listings.functions.iter_mut().chain(&mut listings.repeats);
        for item in all.flat_map(|listing| &mut listing.items) {
            if let Item::Instruction(it) = item
                && !matches!(it, Instruction::Call(..) | Instruction::Jp(..))
            {
                *it = it.map(|operand| renamed(operand, pointed_to));
            }
        }
    }
}

fn renamed(mut operand: Operand, rename: impl Fn(Symbol) -> Symbol) -> Operand {
    if let Operand::Word(address) | Operand::Low(address) | Operand::High(address) = &mut operand
        && let Base::Anchor(Anchor::Symbol(symbol)) = &mut address.base
    {
        *symbol = rename(*symbol);
    }
    operand
}

#[derive(Default)]
struct Writer {
    text: String,
    count: usize,
    /// The maps that have a routine to select them.
    selected: Vec<u8>,
}

fn select(map: u8, is_bc_free: bool) -> String {
    let lines = format!("ld bc,&7F{map:02X} : ld ({MAP}),bc : out (c),c");
    match is_bc_free {
        true => lines,
        false => format!("push bc : {lines} : pop bc"),
    }
}

impl Writer {
    /// Gives the stub's name.
    fn stub(
        &mut self,
        module: &Module,
        graph: &CallGraph,
        compiled: &Compiled,
        crossing: Crossing,
    ) -> String {
        self.count += 1;
        let callee = &module.functions[compiled.id].name;
        let (name, callee) = (
            format!("crossing to {callee} #{}", self.count),
            quote(callee),
        );
        let registers = Registers::of(module, graph, compiled);
        let lines = match crossing {
            Crossing::Jump => format!("jp {callee}"),
            // 34 to 48 NOPs.
            Crossing::Switch {
                to,
                back: Some(back),
                is_hot: true,
            } => format!(
                "{}\ncall {callee}\n{}\nret",
                select(to, registers.is_free(Pair::Bc, registers.arguments)),
                select(back, registers.is_free(Pair::Bc, registers.results))
            ),
            // 59 NOPs and 9 bytes.
            Crossing::Switch {
                to,
                back: Some(back),
                ..
            } => {
                self.selected.extend([to, back]);
                format!("call __select_{to:02X}\ncall {callee}\njp __select_{back:02X}")
            }
            Crossing::Switch { to, back: None, .. } => {
                let way =
                    way(module, graph, compiled).expect("the facts say what may be crossed to");
                self.remembering(to, &callee, way, &registers)
            }
        };
        self.function(&format!("crossing.{}", self.count), &name, &lines);
        name
    }

    fn remembering(&self, to: u8, callee: &str, way: Way, registers: &Registers) -> String {
        let enter = format!("ld bc,({MAP}) : push bc : {}", select(to, true));
        let leave = format!("pop bc : ld ({MAP}),bc : out (c),c");
        match way {
            Way::Idle if registers.is_free(Pair::Bc, RegSet::EMPTY) => {
                format!("{enter}\ncall {callee}\n{leave}\nret")
            }
            Way::Idle => format!("push bc\n{enter}\ncall {callee}\n{leave}\npop bc\nret"),
            Way::Beside(pair) => {
                let keep = format!("ld {pair}h,b : ld {pair}l,c");
                let fetch = format!("ld b,{pair}h : ld c,{pair}l");
                format!("{keep}\n{enter}\n{fetch}\ncall {callee}\n{keep}\n{leave}\n{fetch}\nret")
            }
            Way::Patched => {
                let [begin, end] =
                    ["begin", "end"].map(|it| format!("__smc_{it}_crossing{}", self.count));
                format!(
                    "push bc : ld bc,({MAP}) : ld ({begin}+1),bc : {} : pop bc\ncall {callee}\n\
                     push bc\n{begin}:\nld bc,0\n{end}:\nld ({MAP}),bc : out (c),c : pop bc\nret",
                    select(to, true)
                )
            }
        }
    }

    fn function(&mut self, section: &str, name: &str, lines: &str) {
        _ = writeln!(self.text, ".section .text.{section}\n.func {}", quote(name));
        for line in lines.lines().flat_map(|line| match line.contains('"') {
            true => vec![line],
            false => line.split(" : ").collect(),
        }) {
            _ = writeln!(self.text, "    {line}");
        }
        self.text += ".endfunc\n";
    }

    fn finish(mut self, module: &mut Module) {
        let mut selected = std::mem::take(&mut self.selected);
        selected.order();
        selected.dedup();
        for map in selected {
            let name = format!("__select_{map:02X}");
            self.function(&name, &name, &format!("{}\nret", select(map, false)));
        }
        if !module
            .global_asm
            .iter()
            .flat_map(exports_of)
            .any(|it| it == MAP)
        {
            _ = writeln!(
                self.text,
                ".section .data.{MAP}\n.object {MAP}\n.word &7FC0\n.endobject"
            );
        }
        module.crossings = self.text;
    }
}
