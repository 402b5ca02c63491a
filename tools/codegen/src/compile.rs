//! Compiles the functions of a module, callees first, so that each caller knows what it calls.

use rustrad_z80::isa::Reg;

use crate::bytes::{self, Anchor, Call, Slots, Surroundings, Val};
use crate::callers::{self, Callers};
use crate::convention::{Convention, Passing};
use crate::ir::{FunctionId, Module};
use crate::machine::{self, Code, Repeat, Stashes, Weights};
use crate::program::{CallGraph, FunctionInfo, may_use_shadows};
use crate::registers::RegSet;
use crate::select::{Settings, select};
use crate::sort::Sort;
use crate::stages::Stages;
use crate::{Error, Goal, Options, parallel};

/// The NOPs that one byte of code must save, over a run as the call graph estimates it.
pub const BYTE_WORTH: f32 = 60.0;
/// Estimates multiply from loop to loop, so in a game nearly every function looks hot. Beyond this
/// many calls, its own loops decide. The interrupt really is hot.
const MOST_CALLS: f32 = 100.0;
/// The most bytes of arguments in registers, which leaves a pair to work with.
const REGISTER_ARGUMENTS: u16 = 9;

/// Whose static frames a function's frame is overlaid with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Context {
    Main,
    Interrupt,
    Shared,
}

/// What a function and all that it calls need.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// For each [`Context`], the end of the static frames.
    pub frames: [u16; 3],
    pub transfer: u16,
    /// For each of [`SHARED_AREAS`], the bytes at its start that are left changed.
    pub spoiled: [u16; 2],
    /// Assembly is seen to use the shadow registers, so the interrupt must save them.
    pub shadow_registers: bool,
    /// The shadow registers that may be changed.
    pub shadows: RegSet,
}

/// The static memory that both the main program and the interrupt use.
const SHARED_AREAS: [Anchor; 2] = [Anchor::SharedFrames, Anchor::Transfer];

/// A function's finished code.
#[derive(Clone)]
pub struct Compiled {
    pub id: FunctionId,
    pub code: machine::Function,
    pub context: Context,
    /// Where its static frame starts.
    pub frame: u16,
    /// The bytes that its locals take on the stack.
    pub locals: u16,
    /// What the code was chosen for, and the slots of its values.
    pub source: bytes::Function,
    pub slots: Slots,
    /// What its callers are told: where they put its arguments, and what it destroys.
    pub parameters: Vec<(Reg, Val)>,
    pub clobbers: RegSet,
    pub tests_result: bool,
}

/// The code of a module.
#[derive(Clone)]
pub struct Program {
    pub functions: Vec<Compiled>,
    pub needs: Vec<Needs>,
    pub repeats: Vec<Repeat>,
    /// For each function of the module, its block. Those of one block may share code; if it is empty, none may.
    pub blocks: Vec<u8>,
}

impl Program {
    /// Shares the repeats of each block.
    pub fn share_within(&mut self, blocks: &[u8]) {
        self.blocks = blocks.to_vec();
        for block in std::collections::BTreeSet::from_iter(blocks) {
            let all = self.functions.iter_mut().enumerate();
            let members = all.filter(|(_, it)| blocks[it.id.index()] == *block);
            let (positions, mut code): (Vec<_>, Vec<_>) =
                members.map(|(at, it)| (at, &mut it.code)).unzip();
            for repeat in machine::share_repeats(&mut code, self.repeats.len()) {
                self.repeats.push(Repeat {
                    function: positions[repeat.function],
                    ..repeat
                });
            }
        }
    }
}

impl Needs {
    pub fn and(self, other: Self) -> Self {
        Self {
            frames: [0, 1, 2].map(|context| self.frames[context].max(other.frames[context])),
            transfer: self.transfer.max(other.transfer),
            spoiled: [0, 1].map(|area| self.spoiled[area].max(other.spoiled[area])),
            shadow_registers: self.shadow_registers || other.shadow_registers,
            shadows: self.shadows | other.shadows,
        }
    }
}

/// Compiles every function that the call graph reaches. Those in `plain` get no search.
pub fn compile_functions(
    module: &Module,
    graph: &CallGraph,
    options: &Options,
    plain: &[FunctionId],
    stages: &mut Stages,
) -> Result<Program, Error> {
    let standard = |id: FunctionId| Convention::standard_for(&module.functions[id]);
    let mut conventions: Vec<Option<Convention>> = vec![None; module.functions.len()];
    let mut program = Program {
        functions: Vec::new(),
        repeats: Vec::new(),
        blocks: Vec::new(),
        needs: vec![Needs::default(); module.functions.len()],
    };
    let callers = callers::survey(module, graph);
    let may_swap = may_use_shadows(module, graph);
    for wave in waves(module, graph) {
        wave.iter()
            .for_each(|&id| conventions[id] = Some(standard(id)));
        let compile = |&id: &FunctionId, stages: &mut Stages| {
            let around = Surroundings {
                module,
                graph,
                conventions: &conventions,
            };
            let mut options = options.clone();
            let mut stashes = Stashes {
                // Locals are found from SP, and the interrupt pushes registers round parts of itself.
                stack: module.functions[id].stack_frame == 0 && !graph.info[id].interrupt_root,
                shadows: may_swap[id],
            };
            if plain.contains(&id) {
                (options.search_budget, stashes) = (1, Stashes::default());
            }
            let outside = (&callers[id], stashes);
            compile_function(around, id, outside, &program.needs, &options, stages)
        };
        let results = if options.stages {
            wave.iter().map(|id| compile(id, stages)).collect()
        } else {
            parallel::map(&wave, |id| compile(id, &mut Stages::default()))
        };
        for result in results {
            let (compiled, convention, needs) = result?;
            let info = &graph.info[compiled.id];
            if !info.recursive {
                conventions[compiled.id] = Some(convention);
            }
            for &member in &graph.components[info.component] {
                program.needs[member] = program.needs[member].and(needs);
            }
            program.functions.push(compiled);
        }
    }
    program.functions.order_by_key(|compiled| {
        let component = graph.info[compiled.id].component;
        let mut members = graph.components[component].iter();
        (component, members.position(|&id| id == compiled.id))
    });
    if !module.is_banked {
        program.share_within(&vec![0; module.functions.len()]);
    }
    Ok(program)
}

/// The functions in groups that can be compiled at once: each calls only into earlier groups, and
/// within its own recursion. The longest of a group come first.
fn waves(module: &Module, graph: &CallGraph) -> Vec<Vec<FunctionId>> {
    let instructions = |id: FunctionId| {
        let blocks = module.functions[id].blocks.iter();
        blocks.flat_map(|block| &block.instructions)
    };
    let (mut waves, mut heights) = (Vec::<Vec<_>>::new(), Vec::new());
    for component in &graph.components {
        let callees = component
            .iter()
            .flat_map(|&id| instructions(id).flat_map(move |it| graph.targets(module, id, it)));
        let below = callees.filter_map(|callee| heights.get(graph.info[callee].component));
        let height = below.max().map_or(0, |highest| highest + 1);
        heights.push(height);
        waves.resize(waves.len().max(height + 1), Vec::new());
        waves[height].extend(component);
    }
    for wave in &mut waves {
        wave.order_by_cached_key(|&id| std::cmp::Reverse(instructions(id).count()));
    }
    waves
}

fn compile_function(
    around: Surroundings,
    id: FunctionId,
    (callers, stashes): (&Callers, Stashes),
    known: &[Needs],
    options: &Options,
    stages: &mut Stages,
) -> Result<(Compiled, Convention, Needs), Error> {
    let (source, info) = (&around.module.functions[id], &around.graph.info[id]);
    let mut convention = Convention::standard_for(source);
    let context = match (info.in_main, info.in_interrupt) {
        (true, true) => Context::Shared,
        (false, true) => Context::Interrupt,
        _ => Context::Main,
    };
    let free = !(info.standard_convention || info.recursive || source.stack_frame > 0);
    if free && convention.transfer_size() > 0 {
        convention.arguments = needed_arguments(around, id, &convention);
    }
    let bytes::Split {
        mut function,
        parameters,
    } = bytes::split(around, id, &convention, free);
    refuse_if_too_large(&function, &source.name)?;
    stages.function("bytes", "split", &source.name, &function);
    bytes::prepare(&mut function, &mut |pass, function| {
        stages.function("bytes", pass, &source.name, function)
    });
    for call in &mut function.calls {
        call.shadows = needs_of_call(call, known).shadows;
    }
    let weights = weights(info, source.cold, options.goal);
    let settings = Settings {
        weights,
        budget: options.search_budget.clamp(1, 1024) as usize,
        may_patch: context != Context::Shared,
        call_sites: info.call_sites,
        prices: if info.recursive {
            [0.0; 11]
        } else {
            callers.prices(weights)
        },
        stashes,
    };
    // The interrupt puts back what it finds, each function for its own calls where it can.
    let may_preserve = context == Context::Interrupt && !info.recursive;
    let preserves = [
        may_preserve,
        may_preserve && convention.transfer_size() == 0,
    ];
    for area in (0..2).filter(|&area| preserves[area]) {
        let spoiled = |call: &Call| needs_of_call(call, known).spoiled[area];
        let cost = |frequency| settings.weights.at(frequency).of(18.0, 12.0);
        bytes::preserve(&mut function, SHARED_AREAS[area], spoiled, cost);
        stages.function("bytes", "interrupt", &source.name, &function);
    }
    refuse_if_too_large(&function, &source.name)?;
    let selection = select(&function, settings);
    let mut code = selection.function;
    stages.function("select", "search", &source.name, &code);
    machine::finish(&mut code, &mut |pass, code| {
        stages.function("machine", pass, &source.name, code)
    });
    if free && callers.testing.count > 0.0 {
        let gain = callers.testing.cost(weights, 1.0, 1.0);
        convention.tests_result = machine::test_result(&mut code, gain);
        stages.function("machine", "result", &source.name, &code);
    }

    let mut needs = needs_of(&code, known);
    needs.shadows |= code.shadows;
    needs.transfer = needs.transfer.max(convention.transfer_size());
    let frame = needs.frames[context as usize];
    needs.frames[context as usize] += code.frame_size;
    if context == Context::Shared {
        needs.spoiled[0] = needs.frames[context as usize];
    }
    needs.spoiled[1] = needs.spoiled[1].max(convention.transfer_size());
    needs.spoiled = [0, 1].map(|area| {
        if preserves[area] {
            0
        } else {
            needs.spoiled[area]
        }
    });
    let mut locals = 0;
    if source.stack_frame > 0 {
        locals = machine::reserve_stack(&mut code, source.stack_frame);
    }
    if info.interrupt_root {
        let uses_shadow = |call: &Call| needs_of_call(call, known).shadow_registers;
        machine::save_registers(&mut code, uses_shadow);
    }
    stages.function("machine", "frame", &source.name, &code);

    let results = convention
        .results
        .iter()
        .filter_map(|passing| match passing {
            Passing::Register(reg) => Some(*reg),
            _ => None,
        });
    convention.clobbers = code.clobbers() | results.collect();
    for (passing, value) in convention.arguments.iter_mut().zip(&parameters) {
        if let Passing::Register(_) = passing {
            let place = selection
                .parameters
                .iter()
                .find(|parameter| parameter.1 == *value);
            *passing = place.map_or(Passing::Unused, |place| Passing::Register(place.0));
        }
    }
    let in_register = |(passing, value): (&Passing, Val)| match *passing {
        Passing::Register(reg) => Some((reg, value)),
        _ => None,
    };
    let parameters = convention.arguments.iter().zip(parameters);
    let compiled = Compiled {
        id,
        code,
        context,
        frame,
        locals,
        source: function,
        slots: selection.slots,
        parameters: parameters.filter_map(in_register).collect(),
        clobbers: convention.clobbers,
        tests_result: convention.tests_result,
    };
    Ok((compiled, convention, needs))
}

fn refuse_if_too_large(function: &bytes::Function, name: &str) -> Result<(), Error> {
    if !function.values.overflowed {
        return Ok(());
    }
    Err(Error::new(format!(
        "`{name}` is too large to compile: it computes more than {} bytes of values; split it into functions marked `#[inline(never)]`",
        Val::LIMIT
    )))
}

/// Gives registers to the first bytes that the function really reads, and not to the first of all.
fn needed_arguments(around: Surroundings, id: FunctionId, convention: &Convention) -> Vec<Passing> {
    let anywhere = Passing::Register(Reg::A);
    let unlimited = Convention {
        arguments: vec![anywhere; convention.arguments.len()],
        ..convention.clone()
    };
    let bytes::Split {
        mut function,
        parameters,
    } = bytes::split(around, id, &unlimited, true);
    bytes::prune(&mut function);
    let mut count = 0;
    let passing = |byte: bytes::Val| {
        if !function.params.iter().any(|param| param.1 == byte) {
            return Passing::Unused;
        }
        count += 1;
        if count <= REGISTER_ARGUMENTS {
            anywhere
        } else {
            Passing::Transfer(count - REGISTER_ARGUMENTS - 1)
        }
    };
    parameters.into_iter().map(passing).collect()
}

fn weights(info: &FunctionInfo, cold: bool, goal: Goal) -> Weights {
    let nop = match goal {
        Goal::Size => 1e-4,
        Goal::Speed if cold => info.frequency.min(1.0) / 8.0,
        Goal::Speed if info.in_interrupt => info.frequency.clamp(0.01, 1e6),
        Goal::Speed => info.frequency.clamp(0.01, MOST_CALLS),
    };
    Weights {
        nop,
        byte: BYTE_WORTH,
    }
}

/// What the code needs beyond its own frame.
fn needs_of(code: &machine::Function, known: &[Needs]) -> Needs {
    let needs = code.codes().filter_map(|it| match it {
        Code::Call(call) => Some(needs_of_call(&code.calls[call as usize], known)),
        _ => None,
    });
    needs.fold(Needs::default(), Needs::and)
}

fn needs_of_call(call: &Call, known: &[Needs]) -> Needs {
    let callees = call.enters.iter().map(|callee| known[callee.index()]);
    let mut needs = callees.fold(Needs::default(), Needs::and);
    needs.transfer = needs.transfer.max(call.transfer);
    needs.spoiled[1] = needs.spoiled[1].max(call.transfer);
    needs.shadow_registers |= call.uses_shadow;
    if call.uses_shadow || call.is_opaque || call.recursive {
        needs.shadows = RegSet::MAIN;
    }
    needs
}
