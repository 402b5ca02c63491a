//! Puts a check of the stack in each cycle of calls, so that recursion panics before it does harm.
//!
//! A check asks for all the room that can be used until the next one. That margin is known only
//! when all code is chosen, so the check names it, and `emit::stack` defines it.

use rustrad_z80::isa::Reg;

use super::CallGraph;
use super::components::components;
use super::open_calls::instructions;
use crate::debug::{Timing, follow};
use crate::flow::Loops;
use crate::ir::{
    Asm, AsmPiece, AsmText, Binary, BlockId, Facts, FunctionId, Instruction, Module, Op, Operand,
    Symbol,
};

/// The interrupt's stack cannot grow into free memory, so it gets this much more for recursion.
pub const INTERRUPT_RECURSION: u32 = 512;
/// A byte that tells the allocator whether the main program recurses. It becomes a constant.
const RECURSES: &str = "__recurses";
/// How many functions of a cycle its warning names.
const MOST_NAMED: usize = 6;
/// A word that the allocator keeps: minus the lowest SP that passes a check.
pub const HEAP_GUARD: &str = "__heap_guard";
/// The main program's SP at its last check, for an allocator that runs in the interrupt.
pub const LAST_CHECK: &str = "__last_check";
/// The one margin of all checks against the heap.
pub const HEAP_MARGIN: &str = "__heap_margin";
/// The ends of `hw::free_memory()`.
const FREE_MEMORY: [&str; 2] = ["__free_start", "__free_end"];

/// What the main program's stack may grow down to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Floor {
    Variables,
    /// The highest block in use.
    Heap,
    /// The program uses its free memory in ways that the compiler cannot see.
    FreeMemory,
}

/// The checks of a program.
pub struct Guards {
    pub floor: Floor,
    /// For each function, whether it checks the stack before it calls into its own cycle.
    pub checks: Vec<bool>,
}

/// The name of the bytes that the check in a function asks for.
pub fn margin_label(id: FunctionId) -> String {
    format!(".Lmargin{}", id.0)
}

/// Runs before the optimiser, which then drops all that the allocator does for recursion if there is none.
pub fn tell_allocator(module: &mut Module) {
    let Some(question) = module.externals.iter().position(|name| name == RECURSES) else {
        return;
    };
    // A program without a call graph is refused later.
    let recurses = CallGraph::new(module)
        .is_ok_and(|graph| graph.info.iter().any(|it| it.recursive && it.in_main));
    let blocks = module.functions.iter_mut().flat_map(|it| &mut it.blocks);
    for instruction in blocks.flat_map(|block| &mut block.instructions) {
        if let Op::Load(access) = instruction.op
            && let Operand::Address(Symbol::External(id), _) = access.base
            && id.index() == question
        {
            let answer = Operand::Int(recurses.into(), 1);
            instruction.op = Op::Binary(Binary::Or, answer, answer, Facts::default());
        }
    }
}

/// Adds the checks.
pub fn guard(module: &mut Module, graph: &mut CallGraph) -> Guards {
    let floor = if users(module, graph, HEAP_GUARD).next().is_some() {
        Floor::Heap
    } else if (FREE_MEMORY.iter()).any(|name| users(module, graph, name).next().is_some()) {
        Floor::FreeMemory
    } else {
        Floor::Variables
    };
    let interrupt_allocates =
        users(module, graph, LAST_CHECK).any(|id| graph.info[id].in_interrupt);
    let mut checks = vec![false; module.functions.len()];
    for id in cycle_breakers(module, graph) {
        checks[id] = true;
        let text = check(id, graph, floor, interrupt_allocates);
        graph.add_leaf(id, text.clone());
        insert(module, graph, id, text);
    }
    Guards { floor, checks }
}

/// The functions that name an external.
fn users(module: &Module, graph: &CallGraph, name: &str) -> impl Iterator<Item = FunctionId> {
    let external = module.externals.iter().position(|it| it == name);
    let is_it = move |operand| match operand {
        Operand::Address(Symbol::External(id), _) => Some(id.index()) == external,
        _ => false,
    };
    let functions = graph.components.iter().flatten().copied();
    functions.filter(move |&id| {
        let blocks = module.functions[id].blocks.iter();
        external.is_some() && blocks.flat_map(|block| block.operands()).any(is_it)
    })
}

/// The functions of its own cycle that an instruction may enter.
fn reentered(
    module: &Module,
    graph: &CallGraph,
    id: FunctionId,
    instruction: &Instruction,
) -> Vec<FunctionId> {
    let mut targets = graph.targets(module, id, instruction);
    targets.retain(|&callee| graph.info[callee].component == graph.info[id].component);
    targets
}

/// A few functions, of which every cycle of calls has one.
fn cycle_breakers(module: &Module, graph: &CallGraph) -> Vec<FunctionId> {
    let mut edges = vec![Vec::new(); module.functions.len()];
    let recursive = || (0..graph.info.len()).filter(|&at| graph.info[at].recursive);
    for at in recursive() {
        let calls = instructions(&module.functions[at]);
        let callees = calls.flat_map(|it| reentered(module, graph, FunctionId::at(at), it));
        edges[at] = callees.map(FunctionId::index).collect();
    }
    let mut chosen = Vec::new();
    loop {
        let before = chosen.len();
        for cycle in components(&edges, recursive()) {
            let calls_itself = |at: usize| edges[at].contains(&at);
            if cycle.len() > 1 || calls_itself(cycle[0]) {
                let ways_through = |at: usize| {
                    let callers = cycle.iter().filter(|&&from| edges[from].contains(&at));
                    callers.count() * edges[at].len()
                };
                let members = cycle.iter().copied();
                let best = members.max_by_key(|&at| (calls_itself(at), ways_through(at), at));
                let best = best.expect("a cycle has a member");
                edges[best].clear();
                chosen.push(FunctionId::at(best));
            }
        }
        if chosen.len() == before {
            return chosen;
        }
    }
}

/// Adding SP to minus a limit carries if SP is not below it. IY is the pair that code misses least.
fn check(id: FunctionId, graph: &CallGraph, floor: Floor, interrupt_allocates: bool) -> AsmText {
    let margin = margin_label(id);
    let in_interrupt = format!("ld iy,__minus_main_stack_top-{margin}\n");
    let in_main = match floor {
        Floor::Variables => format!("ld iy,__minus_stack_limit-{margin}\n"),
        Floor::FreeMemory => format!("ld iy,__minus_heap_end-{margin}\n"),
        // In this order, an allocation in the interrupt either sees the check or is seen by it.
        Floor::Heap if interrupt_allocates => {
            format!("ld ({LAST_CHECK}),sp\nld iy,({HEAP_GUARD})\n")
        }
        Floor::Heap => format!("ld iy,({HEAP_GUARD})\n"),
    };
    let limit = match (graph.info[id].in_main, graph.info[id].in_interrupt) {
        (true, true) => format!(
            "ld iy,__minus_main_stack_top-1\nadd iy,sp\n{in_interrupt}jr c,chosen\n{in_main}chosen:\n"
        ),
        (false, true) => in_interrupt,
        _ => in_main,
    };
    let text = format!("{limit}add iy,sp\n.remark \"stack overflow\"\ncall nc,__trap\n");
    AsmText {
        pieces: vec![AsmPiece::Text(text)],
        file: None,
    }
}

/// One check serves all of a function's calls, so it goes where it runs least often before them all.
fn insert(module: &mut Module, graph: &CallGraph, id: FunctionId, text: AsmText) {
    let function = &module.functions[id];
    let cfg = function.cfg();
    let calls = cfg.order.iter().filter_map(|&block| {
        let mut instructions = function.blocks[block].instructions.iter();
        let call = instructions.find(|it| !reentered(module, graph, id, it).is_empty())?;
        Some((block, call.place))
    });
    let (latest, place) = calls
        .reduce(|a, b| (cfg.common_dominator(a.0, b.0), a.1.or(b.1)))
        .unwrap_or((0, None));
    let runs = function.frequencies(&cfg, &Loops::new(&cfg));
    // The estimates are rough, and an earlier check asks for room that may not be used.
    let block = std::iter::successors(Some(latest), |&block| cfg.idom(block))
        .reduce(|best, block| {
            if runs[block] < 0.9 * runs[best] {
                block
            } else {
                best
            }
        })
        .unwrap_or(0);
    // Before a loop, it is spared the calls that never get there.
    let mut way = std::iter::successors(Some(latest), |&block| cfg.idom(block));
    let next = way
        .find(|&next| cfg.idom(next) == Some(block))
        .filter(|&next| {
            let mut sources = cfg.predecessors[next].iter();
            cfg.successors[block].len() == 2
                && sources.all(|&it| it == block || cfg.dominates(next, it))
        });
    let mut place = place.or(function.place);
    follow::moved(&mut module.functions[id], &mut place, Timing::Earlier);
    let check = Instruction {
        results: Vec::new(),
        op: Op::Asm(Box::new(Asm {
            text,
            clobbers: vec![Reg::Iyl, Reg::Iyh],
            stack: 2,
            ..Asm::default()
        })),
        place,
    };
    let (function, block) = (&mut module.functions[id], BlockId::at(block));
    let block = next.map_or(block, |next| function.split_edge(block, BlockId::at(next)));
    function.blocks[block].instructions.insert(0, check);
}

impl Guards {
    /// Names each cycle of calls, and the room that it has.
    pub fn warnings(&self, module: &Module, graph: &CallGraph) -> Vec<String> {
        let describe = |cycle: &Vec<FunctionId>| {
            let names = cycle
                .iter()
                .take(MOST_NAMED)
                .map(|&id| format!("`{}`", module.functions[id].name));
            let calls = match cycle.len() {
                1 => "calls itself".to_owned(),
                ..=MOST_NAMED => "may call each other".to_owned(),
                all => format!("and {} more may call each other", all - MOST_NAMED),
            };
            let info = graph.info[cycle[0]];
            let in_main = match self.floor {
                Floor::Variables => "all free memory",
                Floor::Heap => "the memory above the heap's highest block",
                Floor::FreeMemory => {
                    "what `stack` in [package.metadata.cpc] keeps from `hw::free_memory()`"
                }
            };
            let in_interrupt = format!("{INTERRUPT_RECURSION} bytes in the interrupt");
            let room = match (info.in_main, info.in_interrupt) {
                (true, true) => format!("{in_main}, or {in_interrupt}"),
                (false, true) => in_interrupt,
                _ => in_main.to_owned(),
            };
            format!(
                "{} {calls}, so each round checks the stack; it panics if it needs more than {room}",
                names.collect::<Vec<_>>().join(", ")
            )
        };
        let cycles = graph.components.iter();
        (cycles
            .filter(|cycle| graph.info[cycle[0]].recursive)
            .map(describe))
        .collect()
    }
}
