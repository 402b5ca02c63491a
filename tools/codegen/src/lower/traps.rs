//! Recognises panics, so that each becomes a trap with no arguments and no formatting.

use rustc_hash::FxHashMap;

use super::names::crate_of;
use super::symbols::readable;
use super::{Lowering, Unit};
use crate::llvm::{Body, Call, Item, Kind, Ordering, Result, Typed, Value};

/// The standard library's panics call one another no deeper than this.
const DEEPEST: u32 = 16;

pub fn is_library_function(name: &str) -> bool {
    matches!(crate_of(&readable(name)), "core" | "alloc" | "__rustc")
}

fn is_trap_itself(name: &str) -> bool {
    matches!(
        name,
        "__trap" | "llvm.trap" | "llvm.ubsantrap" | "llvm.debugtrap"
    )
}

impl<'a> Lowering<'_, 'a> {
    /// Whether a call can only end in `__trap`, and does nothing on the way that could be seen.
    pub(super) fn is_panic(&mut self, unit: Unit, call: &Call<'a>) -> Result<bool> {
        call.callee()
            .map_or(Ok(false), |name| self.only_traps(unit, name, 0))
    }

    fn only_traps(&mut self, unit: Unit, name: &'a str, depth: u32) -> Result<bool> {
        if is_trap_itself(name) {
            return Ok(true);
        }
        if let Some(&known) = self.traps.get(&(unit, name)) {
            return Ok(known);
        }
        self.traps.insert((unit, name), false);
        let source = self.source(unit)?;
        let Some((_, Item::Function { body, .. })) = source.item(name) else {
            return Ok(false);
        };
        let traps = depth < DEEPEST && !body.contains("\n  ret ") && {
            // Any other function with branches is compiled, so that each of its panics is told apart.
            let body = source.body(body)?;
            (body.blocks.len() == 1 || is_library_function(name))
                && self.body_only_traps(unit, &body, depth)?
        };
        self.traps.insert((unit, name), traps);
        Ok(traps)
    }

    fn body_only_traps(&mut self, unit: Unit, body: &Body<'a>, depth: u32) -> Result<bool> {
        let instructions = || body.blocks.iter().flat_map(|block| &block.instructions);
        let definitions = instructions().filter_map(|it| Some((it.result?, &it.kind)));
        let definitions: FxHashMap<_, _> = definitions.collect();
        let is_local =
            |pointer| local_under(pointer, |name| definitions.get(name).copied()).is_some();
        let mut traps = false;
        for instruction in instructions() {
            let harmless = match &instruction.kind {
                Kind::Return(_) | Kind::Unsupported(_) => false,
                Kind::Load(flags, ..) => !flags.volatile,
                Kind::Store(flags, ordering, _, pointer) => {
                    !flags.volatile && *ordering == Ordering::NotAtomic && is_local(pointer)
                }
                Kind::Call(call) => match call.callee() {
                    Some(name) if self.only_traps(unit, name, depth + 1)? => {
                        traps = true;
                        true
                    }
                    Some(name) if name.starts_with("llvm.mem") => {
                        call.arguments.first().is_some_and(is_local)
                    }
                    Some(name) => name.starts_with("llvm.") || self.only_reads(unit, name)?,
                    None => false,
                },
                _ => true,
            };
            if !harmless {
                return Ok(false);
            }
        }
        Ok(traps)
    }

    fn only_reads(&self, unit: Unit, name: &str) -> Result<bool> {
        let source = self.source(unit)?;
        Ok(match source.item(name) {
            Some((_, Item::Function { header, .. } | Item::Declaration { header })) => source
                .signature(header)
                .is_ok_and(|it| it.attributes.read_only),
            _ => false,
        })
    }
}

/// The `alloca` that a pointer is an offset from.
pub fn local_under<'k, 'a: 'k>(
    mut pointer: &'k Typed<'a>,
    definition: impl Fn(&'a str) -> Option<&'k Kind<'a>>,
) -> Option<&'a str> {
    // A chain can only be longer in a block that never runs, where it may even be a ring.
    for _ in 0..64 {
        let Value::Local(name) = pointer.value else {
            break;
        };
        match definition(name)? {
            Kind::Alloca(..) => return Some(name),
            Kind::ElementPointer(_, _, base, _) => pointer = base,
            _ => break,
        }
    }
    None
}
