//! Recognises panics, so that each becomes a trap with no arguments and no formatting.

use rustc_hash::FxHashMap;

use super::names::crate_of;
use super::reasons::builds_a_message;
use super::symbols::readable;
use super::{Lowering, Unit};
use crate::llvm::{Body, Call, Item, Kind, Ordering, Result, Typed, Value};

/// One panic goes through no more functions than this.
pub const MOST_FUNCTIONS: usize = 32;

pub fn is_library_function(name: &str) -> bool {
    matches!(crate_of(&readable(name)), "core" | "alloc" | "__rustc")
}

fn is_trap_itself(name: &str) -> bool {
    matches!(
        name,
        "__trap" | "llvm.trap" | "llvm.ubsantrap" | "llvm.debugtrap"
    )
}

fn returns(body: &str) -> bool {
    body.contains("\n  ret ")
}

impl<'a> Lowering<'_, 'a> {
    /// Whether a call can only end in `__trap`, and does nothing on the way that could be seen.
    pub(super) fn is_panic(&mut self, unit: Unit, call: &Call<'a>) -> Result<bool> {
        let mut assumed = Vec::new();
        let traps = match call.callee() {
            Some(name) => self.only_traps(unit, name, &mut assumed)?,
            None => false,
        };
        if !traps {
            assumed
                .iter()
                .skip(1)
                .for_each(|&name| _ = self.traps.remove(&(unit, name)));
        }
        Ok(traps)
    }

    /// The library's panics are recursive, so each is `assumed` to trap until one is found not to.
    fn only_traps(
        &mut self,
        unit: Unit,
        name: &'a str,
        assumed: &mut Vec<&'a str>,
    ) -> Result<bool> {
        if is_trap_itself(name) {
            return Ok(true);
        }
        if let Some(&known) = self.traps.get(&(unit, name)) {
            return Ok(known);
        }
        let source = self.source(unit)?;
        let Some((_, Item::Function { body, .. })) = source.item(name) else {
            return Ok(false);
        };
        let in_library = is_library_function(name);
        self.traps.insert((unit, name), in_library);
        assumed.push(name);
        let traps = assumed.len() <= MOST_FUNCTIONS && !returns(body) && {
            // Any other function with branches is compiled, so that its panics are told apart.
            let body = source.body(body)?;
            let is_wording = in_library && builds_a_message(&readable(name));
            (in_library || body.blocks.len() == 1)
                && self.body_only_traps(unit, &body, is_wording, assumed)?
        };
        self.traps.insert((unit, name), traps);
        Ok(traps)
    }

    /// If it `is_wording` a panic, the library's functions that it calls only help with that.
    fn body_only_traps(
        &mut self,
        unit: Unit,
        body: &Body<'a>,
        is_wording: bool,
        assumed: &mut Vec<&'a str>,
    ) -> Result<bool> {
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
                    Some(name) if self.only_traps(unit, name, assumed)? => {
                        traps = true;
                        true
                    }
                    Some(name) if name.starts_with("llvm.mem") => {
                        call.arguments.first().is_some_and(is_local)
                    }
                    Some(name) if is_wording && self.helps_with_words(unit, name)? => true,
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

    /// One that neither returns nor traps leads to a panic handler that has something to do.
    fn helps_with_words(&self, unit: Unit, name: &str) -> Result<bool> {
        let ends_elsewhere = matches!(
            self.source(unit)?.item(name),
            Some((_, Item::Function { body, .. })) if !returns(body)
        );
        Ok(is_library_function(name) && !ends_elsewhere)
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
