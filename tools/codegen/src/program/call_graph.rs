//! Who calls whom, in which context, and how often.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::components::components;
use super::origins::Origins;
use super::reach::{Reach, add_with_contents, as_function, is_interrupt_root, named_in, returns};
use crate::Error;
use crate::flow::Loops;
use crate::ir::{
    AsmPiece, AsmText, Callee, Function, FunctionId, Instruction, Module, Op, Operand, Symbol,
};
use crate::lower::asm_text::{Word, words};

/// Six interrupts for each of the rounds that an endless main loop is taken to make.
const INTERRUPTS: f32 = 400.0;
/// The calls that one entry into a recursion is taken to lead to.
const RECURSION: f32 = 10.0;
const MOST_CALLS: f32 = 1e12;

/// The calls of the whole program, those through pointers and assembly included.
pub struct CallGraph {
    /// The reachable functions in groups that call one another, callees first.
    pub components: Vec<Vec<FunctionId>>,
    /// For each function of the module.
    pub info: Vec<FunctionInfo>,
    /// What each call through a pointer, call to assembly or block of assembly may enter.
    open_calls: FxHashMap<(FunctionId, Site), Vec<FunctionId>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FunctionInfo {
    pub component: usize,
    pub recursive: bool,
    /// Its address is taken, or assembly names it.
    pub standard_convention: bool,
    pub in_main: bool,
    pub in_interrupt: bool,
    pub interrupt_root: bool,
    /// An estimate of its calls in a run.
    pub frequency: f32,
}

/// Tells a function's open calls apart by what the layout leaves unchanged.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Site {
    /// The pointer, and the widths of the arguments.
    Pointer(Operand, Vec<u8>),
    External(Symbol),
    Asm(AsmText),
}

impl FunctionInfo {
    /// It may be entered again before it returns, so its locals cannot have fixed addresses.
    pub fn is_reentrant(&self) -> bool {
        self.recursive || (self.in_main && self.in_interrupt)
    }
}

fn site(function: &Function, op: &Op) -> Option<Site> {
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

fn instructions(function: &Function) -> impl Iterator<Item = &Instruction> {
    function.blocks.iter().flat_map(|block| &block.instructions)
}

impl CallGraph {
    pub fn new(module: &Module) -> Result<Self, Error> {
        let reach = Reach::new(module);
        let mut graph = Self {
            components: Vec::new(),
            info: vec![FunctionInfo::default(); module.functions.len()],
            open_calls: Resolver::new(module, &reach).open_calls(),
        };
        let mut edges = vec![Vec::new(); module.functions.len()];
        for id in reach.functions() {
            let calls = instructions(&module.functions[id]);
            let callees: BTreeSet<_> = calls.flat_map(|it| graph.targets(module, id, it)).collect();
            edges[id] = callees.into_iter().map(FunctionId::index).collect();
            graph.info[id].standard_convention =
                reach.address_taken.contains(&Symbol::Function(id));
            graph.info[id].interrupt_root = is_interrupt_root(&module.functions[id]);
        }
        for members in components(&edges, reach.functions().map(FunctionId::index)) {
            for &member in &members {
                graph.info[member].component = graph.components.len();
                graph.info[member].recursive = members.len() > 1 || edges[member].contains(&member);
            }
            graph
                .components
                .push(members.into_iter().map(FunctionId::at).collect());
        }
        graph.find_contexts(module, &edges);
        graph.estimate_frequencies(module);
        graph.check_self_modification(module)?;
        Ok(graph)
    }

    /// The functions that an instruction of `caller` may enter.
    pub fn targets(
        &self,
        module: &Module,
        caller: FunctionId,
        it: &Instruction,
    ) -> Vec<FunctionId> {
        if let Op::Call(Callee::Direct(Symbol::Function(callee)), _) = it.op {
            return vec![callee];
        }
        let Some(site) = site(&module.functions[caller], &it.op) else {
            return Vec::new();
        };
        self.open_calls
            .get(&(caller, site))
            .cloned()
            .unwrap_or_else(|| {
                // The call has been rewritten since, so it may be any of the caller's.
                let known = self
                    .open_calls
                    .iter()
                    .filter(|((owner, _), _)| *owner == caller);
                let all: BTreeSet<_> = known.flat_map(|(_, targets)| targets).copied().collect();
                all.into_iter().collect()
            })
    }

    /// Goes from callers to callees. What nothing is seen to call belongs to the main program.
    fn find_contexts(&mut self, module: &Module, edges: &[Vec<usize>]) {
        for id in module
            .global_asm
            .iter()
            .flat_map(named_in)
            .filter_map(as_function)
        {
            self.info[id].in_main = !self.info[id].interrupt_root;
        }
        for component in self.components.iter().rev() {
            let members = || component.iter().map(|&id| &self.info[id]);
            let in_interrupt = members().any(|it| it.in_interrupt || it.interrupt_root);
            let in_main = members().any(|it| it.in_main) || !in_interrupt;
            let callees = component
                .iter()
                .flat_map(|&id| edges[id.index()].iter().copied());
            for function in callees.chain(component.iter().map(|id| id.index())) {
                self.info[function].in_main |= in_main;
                self.info[function].in_interrupt |= in_interrupt;
            }
        }
    }

    fn estimate_frequencies(&mut self, module: &Module) {
        let mut is_called = vec![false; self.components.len()];
        for (index, component) in self.components.iter().enumerate().rev() {
            let members = || component.iter().map(|&id| &self.info[id]);
            let mut calls = members().map(|it| it.frequency).sum::<f32>();
            if members().any(|it| it.interrupt_root) {
                calls += INTERRUPTS;
            } else if !is_called[index] {
                calls = 1.0;
            }
            if members().any(|it| it.recursive) {
                calls *= RECURSION;
            }
            for &id in component {
                let function = &module.functions[id];
                self.info[id].frequency = calls.min(MOST_CALLS);
                let cfg = function.cfg();
                let runs = function.frequencies(&cfg, &Loops::new(&cfg));
                for (block, runs) in function.blocks.iter().zip(runs) {
                    for instruction in &block.instructions {
                        let targets = self.targets(module, id, instruction);
                        let share =
                            (self.info[id].frequency * runs / targets.len() as f32).min(MOST_CALLS);
                        for target in targets {
                            let callee = &mut self.info[target];
                            if callee.component != index {
                                callee.frequency += share;
                                is_called[callee.component] = true;
                            }
                        }
                    }
                }
            }
        }
    }

    fn check_self_modification(&self, module: &Module) -> Result<(), Error> {
        let functions = module.functions.iter().zip(&self.info);
        for (function, _) in functions.filter(|(_, info)| info.in_main && info.in_interrupt) {
            let modifies = |it: &&Instruction| matches!(&it.op, Op::Asm(asm) if asm.self_modifying);
            if let Some(instruction) = instructions(function).find(modifies) {
                let place = instruction.place.map(|place| &module.places[place]);
                return Err(Error::new(format!(
                    "{}in `{}`: assembly that modifies itself is reached from both the interrupt \
                     and the main program\nhelp: call it from only one of them",
                    place.map_or(String::new(), |it| format!("{}:{}: ", it.file, it.line)),
                    function.name,
                )));
            }
        }
        Ok(())
    }
}

fn words_of(text: &AsmText) -> impl Iterator<Item = Word<'_>> {
    text.pieces.iter().flat_map(|piece| match piece {
        AsmPiece::Text(text) => words(text),
        AsmPiece::Address(..) => Vec::new(),
    })
}

/// Finds the targets of open calls. Assembly may enter what it names, and what it is handed.
struct Resolver<'m> {
    module: &'m Module,
    reach: &'m Reach,
    origins: Origins,
    /// What global assembly names, and so may enter when it is called.
    callbacks: BTreeSet<Symbol>,
    /// What the start-up code jumps to, and nothing else does.
    entries: BTreeSet<Symbol>,
    exports: FxHashSet<&'m str>,
}

impl<'m> Resolver<'m> {
    fn new(module: &'m Module, reach: &'m Reach) -> Self {
        let exported = |text| words_of(text).filter(Word::is_export).map(|word| word.text);
        let exports: FxHashSet<_> = module.global_asm.iter().flat_map(exported).collect();
        let (mut callbacks, mut entries) = (BTreeSet::new(), BTreeSet::new());
        for text in &module.global_asm {
            let starts = !exports.contains("_start") || exported(text).any(|name| name == "_start");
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
        }
    }

    fn open_calls(&self) -> FxHashMap<(FunctionId, Site), Vec<FunctionId>> {
        let mut calls: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for id in self.reach.functions() {
            let function = &self.module.functions[id];
            for instruction in instructions(function) {
                let Some(site) = site(function, &instruction.op) else {
                    continue;
                };
                let entered = self
                    .entered(id, &site, instruction)
                    .into_iter()
                    .filter_map(as_function);
                let targets = calls.entry((id, site)).or_default();
                targets
                    .extend(entered.filter(|&it| !is_interrupt_root(&self.module.functions[it])));
                targets.sort_unstable();
                targets.dedup();
            }
        }
        calls
    }

    fn entered(
        &self,
        caller: FunctionId,
        site: &Site,
        instruction: &Instruction,
    ) -> BTreeSet<Symbol> {
        let origin = |operand| self.origins.of(self.module, caller, operand);
        let is_external = |symbol: &Symbol| matches!(symbol, Symbol::External(_));
        let mut entered = BTreeSet::new();
        let enters_global_asm = match site {
            Site::Pointer(pointer, widths) => {
                let pointer = origin(*pointer);
                entered.extend(pointer.spots.iter().map(|spot| spot.symbol));
                if pointer.unknown {
                    entered.extend(self.origins.escaped.difference(&self.entries));
                }
                entered.retain(|&it| as_function(it).is_none_or(|id| self.takes(id, widths)));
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
