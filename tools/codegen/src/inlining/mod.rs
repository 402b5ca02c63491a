//! Chooses the calls to inline, by what each copy would add in bytes and save in NOPs.
//!
//! LLVM knows neither, so by itself it may inline only what has one caller or is all but sure to
//! shrink. It then carries out these choices too, since it is the better at simplifying the result.

mod costs;
mod estimate;
mod locals;

use std::collections::BTreeMap;

use crate::ir::{FunctionId, Instruction, Module, Operand};
use crate::llvm::CallPlace;
use crate::lower::{Site, Sites};
use crate::opt::size;
use crate::program::CallGraph;
use crate::sort::Sort;
use crate::{Error, Goal, lower, opt};
use costs::Saving;
use estimate::{Estimator, MOST_BYTES, site_of};
use locals::Locals;

/// In a program of this many bytes, 1% of its time is worth 1% of its size. Bytes are dearer in a
/// larger one, which is nearer to filling memory.
const EVEN_TRADE: f32 = 4500.0;
/// However little a program seems to do, a byte must save this many NOPs.
const LEAST_BYTE_WORTH: f32 = 12.0;
/// The most bytes that are spent to save a NOP on each call, since estimated runs can be far out.
const MOST_BYTES_A_NOP: f32 = 3.0;

/// A call to inline.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InlinedCall {
    /// The symbol of the function that is called.
    pub callee: String,
    /// The place of the call, and then those of the inlined calls that it lies in.
    pub path: Vec<CallPlace>,
}

/// Chooses the calls to inline in a program whose IR is fit for [`compile`](crate::compile).
pub fn choose_inlining(
    program: &str,
    libraries: &[&str],
    goal: Goal,
) -> Result<Vec<InlinedCall>, Error> {
    let (mut module, sites) = lower::lower_with_sites(program, libraries)?;
    if sites.paths.is_empty() {
        return Ok(Vec::new());
    }
    opt::sketch(&mut module, goal);
    let graph = CallGraph::new(&module)?;
    let call = |path: Path| InlinedCall {
        callee: sites.symbols[&path[0].1].clone(),
        path: Vec::from_iter(path.iter().flat_map(|site| &sites.paths[site]).cloned()),
    };
    let paths = Chooser::new(&module, &graph, &sites, goal).choose();
    let mut calls = Vec::from_iter(paths.into_iter().map(call));
    calls.order();
    calls.dedup();
    Ok(calls)
}

/// A call, and then the inlined calls that bring it into the function where it is inlined.
type Path = Vec<Site>;

struct Call<'a> {
    site: Site,
    instruction: &'a Instruction,
    /// For one run of the caller.
    runs: f32,
}

/// What inlining the calls at one site would gain, with time turned into bytes.
#[derive(Default)]
struct Offer {
    alone: f32,
    /// If the function's other calls are inlined too.
    together: f32,
    nested: Vec<Path>,
}

struct Chooser<'a> {
    module: &'a Module,
    graph: &'a CallGraph,
    sites: &'a Sites,
    goal: Goal,
    estimator: Estimator<'a>,
    locals: Locals,
    /// The NOPs that a byte must save over a run.
    byte_worth: f32,
}

impl<'a> Chooser<'a> {
    fn new(module: &'a Module, graph: &'a CallGraph, sites: &'a Sites, goal: Goal) -> Self {
        let estimator = Estimator::new(module, sites);
        let (mut size, mut time) = (1.0, 0.0);
        for &id in graph.components.iter().flatten() {
            let function = &module.functions[id];
            for (block, runs) in function.blocks.iter().zip(&estimator.runs[id]) {
                let bytes = size::of_block(function, block);
                size += bytes;
                time += bytes * runs * graph.info[id].frequency;
            }
        }
        Self {
            module,
            graph,
            sites,
            goal,
            locals: Locals::new(module, &estimator.runs),
            estimator,
            byte_worth: (time / (size * EVEN_TRADE).sqrt()).max(LEAST_BYTE_WORTH),
        }
    }

    /// Settles callees first, so that a function is judged with all that is inlined into it.
    fn choose(mut self) -> Vec<Path> {
        let (calls, mut paths) = (self.calls(), Vec::new());
        for &callee in self.graph.components.iter().flatten() {
            let (function, info) = (&self.module.functions[callee], &self.graph.info[callee]);
            let calls = &calls[callee];
            if info.recursive || function.section.is_some() || calls.is_empty() {
                continue;
            }
            // LLVM tells calls apart by their places alone, so those that share one go together.
            let mut offers: BTreeMap<Site, Offer> = BTreeMap::new();
            for call in calls {
                self.weigh(call, offers.entry(call.site).or_default());
            }

            // If every call goes, so does the function.
            let can_go = !info.standard_convention && info.call_sites as usize == calls.len();
            let params = Vec::from_iter(function.params.iter().map(|&it| Operand::from(it)));
            let body = self.estimator.copy(callee, &params);
            let body = if can_go {
                body.map_or(MOST_BYTES, |it| it.bytes)
            } else {
                0.0
            };
            let of_all = body + offers.values().map(|it| it.together).sum::<f32>();
            let of_some: f32 = offers.values().map(|it| it.alone.max(0.0)).sum();
            offers.retain(|_, offer| of_all > of_some || offer.alone > 0.0);
            for (site, offer) in offers {
                self.estimator.chosen.insert(site);
                let within = offer.nested.into_iter().chain([Path::new()]);
                paths.extend(within.map(|path| [path, vec![site]].concat()));
            }
        }
        paths
    }

    /// The calls of each function that could be inlined.
    fn calls(&self) -> Vec<Vec<Call<'a>>> {
        let mut calls = Vec::from_iter(self.module.functions.iter().map(|_| Vec::new()));
        for &caller in self.graph.components.iter().flatten() {
            let blocks = &self.module.functions[caller].blocks;
            for (block, &runs) in blocks.iter().zip(&self.estimator.runs[caller]) {
                for instruction in &block.instructions {
                    if let Some(site) = site_of(self.sites, caller, instruction) {
                        calls[site.1].push(Call {
                            site,
                            instruction,
                            runs,
                        });
                    }
                }
            }
        }
        calls
    }

    fn weigh(&mut self, call: &Call, offer: &mut Offer) {
        let (caller, callee, _) = call.site;
        let arguments = Vec::from_iter(call.instruction.op.operands());
        let Some(copy) = self.estimator.copy(callee, &arguments) else {
            (offer.alone, offer.together) = (f32::NEG_INFINITY, f32::NEG_INFINITY);
            return;
        };
        let bytes_a_nop = self.bytes_a_nop(call);
        let worth = |it: Saving| it.bytes + it.nops * bytes_a_nop;
        let bytes = size::of_op(&self.module.functions[caller], &call.instruction.op, 0);
        let plain = worth(Saving {
            bytes: bytes + 1.0 - copy.bytes,
            nops: bytes + costs::CALL_NOPS + copy.saved + costs::MERGED * copy.bytes,
        });
        let passed = self.locals.passed(self.module, &arguments, call.runs);
        let in_registers = worth(passed.saving) + worth(copy.in_registers);
        offer.alone += plain
            + if passed.is_only_use {
                in_registers
            } else {
                0.0
            };
        offer.together += plain + in_registers;
        offer.nested.extend(copy.nested.iter().cloned());
    }

    /// The bytes that may be spent to make a call a NOP quicker.
    fn bytes_a_nop(&self, call: &Call) -> f32 {
        let (caller, callee, _) = call.site;
        let is_cold = |id: FunctionId| self.module.functions[id].cold;
        if self.goal == Goal::Size || is_cold(caller) || is_cold(callee) {
            return 0.0;
        }
        let runs = call.runs * self.graph.info[caller].frequency;
        let most = MOST_BYTES_A_NOP;
        most * runs / (runs + most * self.byte_worth)
    }
}
