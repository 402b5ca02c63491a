//! What calls through pointers, calls to assembly and blocks of assembly may enter.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::Definitions;
use super::origins::Origins;
use super::reach::{Reach, add_with_contents, as_function, is_interrupt_root, named_in, returns};
use crate::ir::{AsmText, Callee, Function, FunctionId, Instruction, Module, Op, Operand, Symbol};
use crate::lower::asm_text::{exports_of, words_of};
use crate::sort::Sort;

/// Tells a function's open calls apart by what the layout leaves unchanged.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Site {
    /// The pointer, and the widths of the arguments.
    Pointer(Operand, Vec<u8>),
    External(Symbol),
    Asm(AsmText),
}

pub fn site(function: &Function, op: &Op) -> Option<Site> {
    match op {
        Op::Call(Callee::Indirect(pointer), arguments) => Some(Site::Pointer(
            *pointer,
            arguments.iter().map(|&it| function.width(it)).collect(),
        )),
        Op::Call(Callee::Direct(symbol @ Symbol::External(_)), _) => Some(Site::External(*symbol)),
        Op::Asm(asm) => Some(Site::Asm(asm.text.clone())),
        _ => None,
    }
}

pub fn instructions(function: &Function) -> impl Iterator<Item = &Instruction> {
    function.blocks.iter().flat_map(|block| &block.instructions)
}

/// The functions that each open call may enter, and the externals that each function may call
/// through a pointer.
type OpenCalls = (
    FxHashMap<(FunctionId, Site), Vec<FunctionId>>,
    BTreeSet<(FunctionId, Symbol)>,
);

pub fn open_calls(module: &Module, reach: &Reach) -> OpenCalls {
    Resolver::new(module, reach).open_calls()
}

/// The slots that a function pointer comes from, if it can only come from a vtable.
fn vtable_slots(definitions: &Definitions, pointer: Operand) -> Option<Vec<u16>> {
    let (mut slots, mut work, mut seen) = (Vec::new(), vec![pointer], FxHashSet::default());
    while let Some(pointer) = work.pop() {
        match definitions.op(pointer) {
            _ if !seen.insert(pointer) => {}
            Some(Op::Load(access)) => slots.push(access.vtable_slot?.into()),
            _ => work.extend(definitions.phi(pointer)?.incoming.iter().map(|it| it.1)),
        }
    }
    Some(slots)
}

/// Assembly may enter what it names, and what it is handed.
struct Resolver<'m> {
    module: &'m Module,
    reach: &'m Reach,
    origins: Origins,
    /// What global assembly names, and so may enter when it is called.
    callbacks: BTreeSet<Symbol>,
    /// What the start-up code jumps to, and nothing else does.
    entries: BTreeSet<Symbol>,
    exports: FxHashSet<&'m str>,
    /// Each address in the program's data, and how far into its object it lies.
    slots: FxHashSet<(u16, Symbol)>,
}

impl<'m> Resolver<'m> {
    fn new(module: &'m Module, reach: &'m Reach) -> Self {
        let exports: FxHashSet<_> = module.global_asm.iter().flat_map(exports_of).collect();
        let (mut callbacks, mut entries) = (BTreeSet::new(), BTreeSet::new());
        for text in &module.global_asm {
            let starts =
                !exports.contains("_start") || exports_of(text).any(|name| name == "_start");
            for symbol in named_in(text) {
                match as_function(symbol) {
                    Some(id) if starts && !returns(&module.functions[id]) => {
                        _ = entries.insert(symbol)
                    }
                    _ => add_with_contents(module, symbol, &mut callbacks),
                }
            }
        }
        let in_rust = |symbol: &Symbol| {
            let mut pointers = module.globals.iter().flat_map(|global| &global.pointers);
            let blocks = module
                .functions
                .iter()
                .flat_map(|function| &function.blocks);
            pointers.any(|pointer| pointer.1 == *symbol)
                || blocks
                    .flat_map(|it| it.operands())
                    .any(|it| it == Operand::Address(*symbol, 0))
        };
        entries.retain(|symbol| !in_rust(symbol));
        Self {
            module,
            reach,
            origins: Origins::new(module, reach),
            callbacks,
            entries,
            exports,
            slots: module
                .globals
                .iter()
                .flat_map(|it| &it.pointers)
                .map(|it| (it.0, it.1))
                .collect(),
        }
    }

    fn open_calls(&self) -> OpenCalls {
        let mut externals = BTreeSet::new();
        let mut calls: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for id in self.reach.functions() {
            let function = &self.module.functions[id];
            let definitions = Definitions::new(function);
            for instruction in instructions(function) {
                let Some(site) = site(function, &instruction.op) else {
                    continue;
                };
                let entered = self.entered(id, &site, instruction, &definitions);
                if matches!(site, Site::Pointer(..)) {
                    let found = entered
                        .iter()
                        .filter(|it| matches!(it, Symbol::External(_)));
                    externals.extend(found.map(|&symbol| (id, symbol)));
                }
                let entered = entered.into_iter().filter_map(as_function);
                let targets = calls.entry((id, site)).or_default();
                targets
                    .extend(entered.filter(|&it| !is_interrupt_root(&self.module.functions[it])));
                targets.order();
                targets.dedup();
            }
        }
        (calls, externals)
    }

    fn entered(
        &self,
        caller: FunctionId,
        site: &Site,
        instruction: &Instruction,
        definitions: &Definitions,
    ) -> BTreeSet<Symbol> {
        let origin = |operand| self.origins.of(self.module, caller, operand);
        let is_external = |symbol: &Symbol| matches!(symbol, Symbol::External(_));
        let mut entered = BTreeSet::new();
        let enters_global_asm = match site {
            Site::Pointer(pointer, widths) => {
                let slots = vtable_slots(definitions, *pointer);
                let pointer = origin(*pointer);
                entered.extend(pointer.spots.iter().map(|spot| spot.symbol));
                if pointer.unknown {
                    entered.extend(self.origins.escaped.difference(&self.entries));
                }
                entered.retain(|&it| as_function(it).is_none_or(|id| self.takes(id, widths)));
                if let Some(slots) = slots {
                    entered
                        .retain(|&it| slots.iter().any(|&slot| self.slots.contains(&(slot, it))));
                }
                entered.iter().any(is_external)
            }
            Site::External(_) => true,
            Site::Asm(text) => {
                named_in(text)
                    .for_each(|symbol| add_with_contents(self.module, symbol, &mut entered));
                entered.iter().any(is_external)
                    || words_of(text).any(|it| self.exports.contains(it.text))
            }
        };
        if !matches!(site, Site::Pointer(..)) {
            let handed = instruction
                .op
                .operands()
                .flat_map(|operand| origin(operand).spots);
            entered.extend(handed.map(|spot| spot.symbol));
        }
        if enters_global_asm {
            entered.extend(&self.callbacks);
        }
        entered
    }

    fn takes(&self, id: FunctionId, widths: &[u8]) -> bool {
        let function = &self.module.functions[id];
        function
            .params
            .iter()
            .map(|&param| &function.widths[param])
            .eq(widths)
    }
}
