//! Tells each function what its callers pass, and each caller what it gets back.

use super::{call, instructions};
use crate::ir::*;
use crate::opt::clean;
use crate::opt::edit::Replacements;
use crate::opt::range::{Known, Ranges};
use crate::program::CallGraph;

/// What all the operands that flow to one place have in common.
#[derive(Clone, Copy)]
struct Summary {
    known: Known,
    constant: Option<Operand>,
}

/// For each parameter or result; empty until something has flowed there.
type Summaries = Vec<Summary>;

pub fn share_ranges(module: &mut Module, graph: &CallGraph) {
    let mut passed = vec![Summaries::new(); module.functions.len()];
    for component in graph.components.iter().rev() {
        for &id in component {
            if component.len() == 1 && !graph.info[id].standard_convention {
                tell_callee(&mut module.functions[id], id, &passed[id]);
            }
            let function = &module.functions[id];
            let mut ranges = None;
            for (block, each) in instructions(function) {
                if let Some((callee, arguments)) = call(each).filter(|call| !call.1.is_empty()) {
                    let ranges =
                        ranges.get_or_insert_with(|| Ranges::new(function, &module.globals));
                    add(
                        &mut passed[callee],
                        arguments,
                        block,
                        ranges,
                        &module.globals,
                    );
                }
            }
        }
    }
    let mut returned = vec![Summaries::new(); module.functions.len()];
    for &id in graph.components.iter().flatten() {
        let function = &mut module.functions[id];
        let calls =
            instructions(function).filter_map(|(_, each)| Some((&each.results, call(each)?.0)));
        let facts = calls
            .flat_map(|(results, callee)| results.iter().copied().zip(returned[callee].clone()));
        let facts: Vec<_> = facts.collect();
        tell(function, facts);
        if !function.results.is_empty() {
            let ranges = Ranges::new(function, &module.globals);
            for (at, block) in function.blocks.iter().enumerate() {
                if let Exit::Return(operands) = &block.exit {
                    add(
                        &mut returned[id],
                        operands,
                        BlockId::at(at),
                        &ranges,
                        &module.globals,
                    );
                }
            }
        }
    }
}

fn add(
    summaries: &mut Summaries,
    operands: &[Operand],
    block: BlockId,
    ranges: &Ranges,
    globals: &[Global],
) {
    for (index, &operand) in operands.iter().enumerate() {
        let known = ranges.at(operand, block);
        let constant = match operand {
            // A local may yet move to the stack.
            Operand::Address(Symbol::Global(id), _)
                if matches!(globals[id.index()].storage, Storage::Frame(_)) =>
            {
                None
            }
            Operand::Address(..) => Some(operand),
            _ => known.constant().map(|bits| Operand::Int(bits, known.width)),
        };
        match summaries.get_mut(index) {
            Some(summary) => {
                summary.known = summary.known.join(known);
                summary.constant = summary.constant.filter(|_| summary.constant == constant);
            }
            None => summaries.push(Summary { known, constant }),
        }
    }
}

/// What other functions pass also holds in a recursion that only hands it on.
fn tell_callee(function: &mut Function, id: FunctionId, passed: &Summaries) {
    let mut is_kept = vec![true; function.params.len()];
    for (_, arguments) in instructions(function)
        .filter_map(|(_, each)| call(each))
        .filter(|call| call.0 == id)
    {
        for ((kept, &argument), &param) in is_kept.iter_mut().zip(arguments).zip(&function.params) {
            *kept &= argument == param.into();
        }
    }
    let facts = function.params.iter().copied().zip(passed.iter().copied());
    let facts = facts
        .zip(is_kept)
        .filter_map(|(fact, kept)| kept.then_some(fact));
    let facts = facts.collect();
    tell(function, facts);
}

fn tell(function: &mut Function, facts: Vec<(Value, Summary)>) {
    let mut replacements = Replacements::default();
    for (value, Summary { known, constant }) in facts {
        match constant {
            Some(constant) => replacements.insert(value, constant),
            None if known.high - known.low < mask(known.width) => {
                let promise = (value, known.low, known.high);
                if !function.promised.contains(&promise) {
                    function.promised.push(promise);
                }
            }
            None => {}
        }
    }
    if replacements.apply(function) {
        clean::run(function);
    }
}
