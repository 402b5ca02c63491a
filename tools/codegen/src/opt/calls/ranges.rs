//! Tells each function what its callers pass, and each caller what it gets back.

use super::{call, instructions};
use crate::Goal;
use crate::ir::*;
use crate::opt::clean;
use crate::opt::edit::Replacements;
use crate::opt::range::{Known, Ranges};
use crate::program::CallGraph;

/// What all the operands that flow to one place have in common.
#[derive(Clone, Copy, PartialEq)]
pub struct Flow {
    known: Known,
    pub constant: Option<Operand>,
}

impl Flow {
    /// The address of a local is a constant if `is_static` holds for its function.
    pub fn new(
        operand: Operand,
        known: impl FnOnce() -> Known,
        is_static: impl Fn(FunctionId) -> bool,
        globals: &[Global],
    ) -> Self {
        let known = match operand {
            Operand::Int(bits, width) => Known::exactly(bits, width),
            Operand::Address(..) => Known::any(2),
            _ => known(),
        };
        let constant = match operand {
            Operand::Address(Symbol::Global(id), _) => match globals[id.index()].storage {
                Storage::Frame(owner) => is_static(owner).then_some(operand),
                _ => Some(operand),
            },
            Operand::Address(..) => Some(operand),
            _ => known.constant().map(|bits| Operand::Int(bits, known.width)),
        };
        Self { known, constant }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            known: self.known.join(other.known),
            constant: self.constant.filter(|_| self.constant == other.constant),
        }
    }

    pub fn says_anything(&self) -> bool {
        self.constant.is_some() || self.known.high - self.known.low < mask(self.known.width)
    }
}

/// For each parameter or result of each function; `None` until something has flowed there.
type Flows = Vec<Vec<Option<Flow>>>;

/// Returns whether that changed anything.
fn add(place: &mut Option<Flow>, flow: Flow) -> bool {
    let joined = Some(place.map_or(flow, |old| old.join(flow)));
    std::mem::replace(place, joined) != joined
}

pub fn share_ranges(module: &mut Module, graph: &CallGraph, _: Goal) {
    share_arguments(module, graph);
    share_results(module, graph);
}

fn share_arguments(module: &mut Module, graph: &CallGraph) {
    let of_params = |function: &Function| vec![None; function.params.len()];
    let mut passed: Flows = module.functions.iter().map(of_params).collect();
    for component in graph.components.iter().rev() {
        for &id in component
            .iter()
            .filter(|&&id| graph.info[id].standard_convention)
        {
            let function = &module.functions[id];
            for (place, &param) in passed[id].iter_mut().zip(&function.params) {
                let (known, constant) = (Known::any(function.widths[param]), None);
                *place = Some(Flow { known, constant });
            }
        }
        // What comes from outside a recursion also holds where it is only handed on.
        let mut handed_on = Vec::new();
        for &id in component.iter().filter(|&&id| graph.info[id].recursive) {
            let params = &module.functions[id].params;
            each_argument(
                module,
                graph,
                id,
                true,
                |callee, index, argument, flow| match params
                    .iter()
                    .position(|&param| argument == param.into())
                {
                    Some(own) => handed_on.push(((id, own), (callee, index))),
                    None => _ = add(&mut passed[callee][index], flow),
                },
            );
        }
        while handed_on.iter().fold(false, |changed, &(from, to)| {
            let flow = passed[from.0][from.1];
            changed | flow.is_some_and(|flow| add(&mut passed[to.0][to.1], flow))
        }) {}
        for &id in component {
            let function = &mut module.functions[id];
            let facts = function.params.iter().zip(&passed[id]);
            let facts = facts
                .filter_map(|(&param, flow)| Some((param, (*flow)?)))
                .collect();
            tell(function, facts);
            each_argument(module, graph, id, false, |callee, index, _, flow| {
                add(&mut passed[callee][index], flow);
            });
        }
    }
}

/// Shows `visit` what a function passes to those of its own recursion, or else to the others.
fn each_argument(
    module: &Module,
    graph: &CallGraph,
    id: FunctionId,
    recursing: bool,
    mut visit: impl FnMut(FunctionId, usize, Operand, Flow),
) {
    let function = &module.functions[id];
    let ranges = std::cell::LazyCell::new(|| Ranges::new(function, &module.globals));
    for (block, each) in instructions(function) {
        let is_wanted = |callee: FunctionId| {
            (graph.info[callee].component == graph.info[id].component) == recursing
        };
        let Some((callee, arguments)) = call(each).filter(|call| is_wanted(call.0)) else {
            continue;
        };
        for (index, &argument) in arguments.iter().enumerate() {
            let is_static = |owner: FunctionId| !graph.info[owner].is_reentrant();
            let known = || ranges.at(argument, block);
            let flow = Flow::new(argument, known, is_static, &module.globals);
            visit(callee, index, argument, flow);
        }
    }
}

fn share_results(module: &mut Module, graph: &CallGraph) {
    let of_results = |function: &Function| vec![None; function.results.len()];
    let mut returned: Flows = module.functions.iter().map(of_results).collect();
    for &id in graph.components.iter().flatten() {
        let (function, globals) = (&mut module.functions[id], &module.globals);
        let calls =
            instructions(function).filter_map(|(_, each)| Some((&each.results, call(each)?.0)));
        let facts = calls.flat_map(|(results, callee)| results.iter().zip(&returned[callee]));
        let facts = facts
            .filter_map(|(&result, flow)| Some((result, (*flow)?)))
            .collect();
        tell(function, facts);
        let function = &*function;
        let ranges = std::cell::LazyCell::new(|| Ranges::new(function, globals));
        for (at, block) in function.blocks.iter().enumerate() {
            let Exit::Return(operands) = &block.exit else {
                continue;
            };
            for (place, &operand) in returned[id].iter_mut().zip(operands) {
                let is_static = |owner: FunctionId| !graph.info[owner].is_reentrant();
                let known = || ranges.at(operand, BlockId::at(at));
                add(place, Flow::new(operand, known, is_static, globals));
            }
        }
    }
}

/// Puts constants in the place of values, and promises the bounds of the others.
pub fn tell(function: &mut Function, facts: Vec<(Value, Flow)>) {
    let mut replacements = Replacements::default();
    for (value, flow) in facts.into_iter().filter(|fact| fact.1.says_anything()) {
        let promise = (value, flow.known.low, flow.known.high);
        match flow.constant {
            Some(constant) => replacements.insert(value, constant),
            None if function.promised.contains(&promise) => {}
            None => function.promised.push(promise),
        }
    }
    if replacements.apply(function) {
        clean::run(function);
    }
}
