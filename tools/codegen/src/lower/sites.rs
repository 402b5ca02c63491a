//! The direct calls of the program, by the names that LLVM knows them by.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lowering, PROGRAM};
use crate::ir::{FunctionId, Operand, PlaceId, Symbol};
use crate::llvm::{CallPlace, Item, Kind, Result, Source};
use crate::{Error, InlinedCall};

/// A caller, a callee and the place of the call.
pub type Site = (FunctionId, FunctionId, PlaceId);

/// The calls that LLVM can be asked to inline.
#[derive(Default)]
pub struct Sites {
    /// The symbol of each callee.
    pub symbols: FxHashMap<FunctionId, String>,
    /// The places of each call, innermost first.
    pub paths: FxHashMap<Site, Vec<CallPlace>>,
}

/// The calls of a module that have places.
#[derive(Default)]
pub struct Calls {
    /// The direct ones that it makes.
    pub made: Vec<InlinedCall>,
    /// Those that have been inlined, and have left some code.
    pub inlined: Vec<InlinedCall>,
}

/// Lists them, so that the same can be inlined in another module.
pub fn calls_in(program: &str) -> std::result::Result<Calls, Error> {
    let source = Source::index(program).map_err(Error::new)?;
    let (mut calls, mut seen) = (Calls::default(), FxHashSet::default());
    for body in source.bodies() {
        let blocks = source.body(body).map_err(Error::new)?.blocks;
        for instruction in blocks.iter().flat_map(|block| &block.instructions) {
            let Some(node) = instruction.attachment("dbg") else {
                continue;
            };
            if let Kind::Call(call) = &instruction.kind
                && let Some(callee) = call.callee().filter(|it| !it.starts_with("llvm."))
                && let Some(path) = source.call_path(node)
            {
                let callee = callee.to_owned();
                calls.made.push(InlinedCall { callee, path });
            }
            let mut within = source.location(node);
            while let Some(inner) = within
                && let Some(call) = inner.inlined_at.filter(|&it| seen.insert(it))
            {
                let function = source.scopes(inner.scope).pop();
                let callee = function.and_then(|it| source.symbol_of(it));
                if let Some((callee, path)) = callee.zip(source.call_path(call)) {
                    let callee = callee.to_owned();
                    calls.inlined.push(InlinedCall { callee, path });
                }
                within = source.location(call);
            }
        }
    }
    Ok(calls)
}

impl Lowering<'_, '_> {
    /// Leaves out the calls of libraries, and of functions marked `#[inline(never)]`.
    pub(super) fn sites(&self) -> Result<Sites> {
        let source = self.source(PROGRAM)?;
        let (mut bodies, mut callees) = (Vec::new(), FxHashMap::default());
        for (&(unit, name), &address) in &self.addresses {
            if let (PROGRAM, Operand::Address(Symbol::Function(id), _)) = (unit, address)
                && let Some((_, Item::Function { header, body })) = source.item(name)
            {
                bodies.push((id, body));
                if !source.signature(header)?.attributes.never_inlined {
                    callees.insert(name, id);
                }
            }
        }
        let mut sites = Sites::default();
        for (caller, body) in bodies {
            let blocks = source.body(body)?.blocks;
            for instruction in blocks.iter().flat_map(|block| &block.instructions) {
                if let Kind::Call(call) = &instruction.kind
                    && let Some((name, &callee)) =
                        call.callee().and_then(|it| callees.get_key_value(it))
                    && let Some(node) = instruction.attachment("dbg")
                    && let Some(&place) = self.places.of_node.get(&(PROGRAM, node))
                    && let Some(path) = source.call_path(node)
                {
                    sites.symbols.insert(callee, (*name).to_owned());
                    sites.paths.insert((caller, callee, place), path);
                }
            }
        }
        Ok(sites)
    }
}
