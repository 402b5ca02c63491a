//! Turns LLVM IR into the middle IR, taking only what the global assembly can reach.

pub mod asm_text;
mod builder;
mod bulk;
mod call;
mod data;
mod float;
mod function;
mod ghosts;
mod global_asm;
mod inline_asm;
mod integer;
mod intrinsic;
mod memory;
mod names;
mod overflow;
mod places;
mod reasons;
mod reference;
mod rejoin;
mod shape;
mod sites;
mod statics;
mod symbols;
#[cfg(test)]
pub mod tests;
mod traps;
mod variables;
mod wide;

use std::cell::OnceCell;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::debug::GhostId;
use crate::ir::{ExternalId, FunctionId, Module, Operand, PlaceId};
use crate::llvm::{Result, RustTypes, Source};
use crate::{Error, Options};
use global_asm::GlobalAsm;
use names::Names;
use places::Places;
pub use places::is_standard_library;
pub use sites::{Calls, Site, Sites, calls_in};
use symbols::Pending;

/// A module of LLVM IR: the program is 0, and the libraries follow.
type Unit = usize;
const PROGRAM: Unit = 0;

#[cfg(test)]
pub fn lower(program: &str, libraries: &[&str]) -> std::result::Result<Module, Error> {
    lower_for(program, libraries, &Options::default(), false)
}

/// Lowers `program`, perhaps as a module that [is banked](Module::is_banked). A library is read
/// only if the program needs something that it lacks.
pub fn lower_for(
    program: &str,
    libraries: &[&str],
    options: &Options,
    is_banked: bool,
) -> std::result::Result<Module, Error> {
    Ok(lower_and(program, libraries, (is_banked, options), |_| Ok(()))?.0)
}

/// Lowers `program`, and lists the calls in it that could be inlined.
pub fn lower_with_sites(
    program: &str,
    libraries: &[&str],
) -> std::result::Result<(Module, Sites), Error> {
    let options = Options::default();
    lower_and(program, libraries, (false, &options), |it| it.sites())
}

fn lower_and<T>(
    program: &str,
    libraries: &[&str],
    (is_banked, options): (bool, &Options),
    then: impl FnOnce(&Lowering) -> Result<T>,
) -> std::result::Result<(Module, T), Error> {
    let texts = [program].into_iter().chain(libraries.iter().copied());
    let units: Vec<_> = texts.map(|text| (text, OnceCell::new())).collect();
    let reference = options.reference.as_deref().filter(|_| options.variables);
    let reference = reference.map(Source::index).transpose();
    let unreadable = |cause| Error::new(format!("the LLVM IR cannot be read: {cause}"));
    let reference = reference.map_err(unreadable)?;
    let mut lowering = Lowering {
        reference: reference.as_ref(),
        units: &units,
        rust_types: options.variables.then(RustTypes::default),
        ..Lowering::default()
    };
    lowering.module.is_banked = is_banked;
    lowering.run().map_err(Error::new)?;
    let more = then(&lowering).map_err(Error::new)?;
    Ok((lowering.module, more))
}

/// The module so far, and what is known of the text that it comes from.
#[derive(Default)]
struct Lowering<'s, 'a> {
    units: &'s [(&'a str, OnceCell<Result<Source<'a>>>)],
    module: Module,
    addresses: FxHashMap<(Unit, &'a str), Operand>,
    externals: FxHashMap<String, ExternalId>,
    /// What has been named and is yet to be lowered.
    pending: VecDeque<Pending<'a>>,
    /// Where the work is now, for what it names to remember.
    place: Option<PlaceId>,
    names: Names,
    places: Places,
    global_asm: GlobalAsm,
    /// Whether a function does nothing but panic.
    traps: FxHashMap<(Unit, &'a str), bool>,
    /// `None` unless variables are being followed.
    rust_types: Option<RustTypes>,
    /// The program without optimisation, which says what its variables should be.
    reference: Option<&'s Source<'a>>,
    /// The ghosts that stand for the addresses of globals, which the program may turn out not to have.
    named_ghosts: Vec<(FunctionId, GhostId, &'a str)>,
}

impl<'s, 'a> Lowering<'s, 'a> {
    fn source(&self, unit: Unit) -> Result<&'s Source<'a>> {
        let (text, source) = &self.units[unit];
        let source = source.get_or_init(|| Source::index(text)).as_ref();
        source.map_err(|cause| format!("the LLVM IR cannot be read: {cause}"))
    }

    fn run(&mut self) -> Result<()> {
        self.global_asm = GlobalAsm::split(&self.source(PROGRAM)?.asm)?;
        self.lower_reached()?;
        self.keep_used_statics()?;
        self.lower_reached()?;
        self.finish_global_asm()?;
        self.finish_catalogue()
    }

    fn lower_reached(&mut self) -> Result<()> {
        loop {
            self.lower_wanted_global_asm()?;
            match self.pending.pop_front() {
                Some(pending) => self.lower_pending(pending)?,
                None => return Ok(()),
            }
        }
    }
}
