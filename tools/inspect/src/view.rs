//! A program as it stands at one instruction.

use std::ops::Range;

use rustrad_z80::debug::{STALE, TypeId};
use rustrad_z80::{Address, SectionKind};

use crate::location::Piece;
use crate::machine::{Machine, Memory};
use crate::read::{Local, Static};
use crate::unwind::{self, Activation, Frame};
use crate::value::{Content, Value};
use crate::{DebugInfo, names};

/// The stack and the values of a machine that stands still.
pub struct View<'a> {
    pub(crate) info: &'a DebugInfo,
    pub(crate) memory: Memory<'a>,
    activations: Vec<Activation>,
    frames: Vec<Frame>,
    /// The places in RAM that are not as the source has them.
    stale: Vec<Range<u32>>,
    /// Any variable in memory may be one of those.
    is_all_stale: bool,
}

/// An argument or a local.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// As in the source.
    pub name: String,
    /// Where it is declared.
    pub line: u32,
    /// Whether it is an argument.
    pub is_argument: bool,
    /// It may be gone, in whole or in part.
    pub value: Value,
}

impl<'a> View<'a> {
    pub(crate) fn new(info: &'a DebugInfo, machine: &'a dyn Machine) -> Self {
        let memory = Memory {
            image: &info.image,
            packed: &info.packed,
            machine,
        };
        let activations = unwind::activations(info, memory);
        let mut view = Self {
            info,
            memory,
            frames: unwind::frames(info, &activations),
            activations,
            stale: Vec::new(),
            is_all_stale: false,
        };
        let pieces = view.activations.iter().flat_map(|activation| {
            let (view, address) = (&view, activation.address.to_elf());
            let masks = info.locals_near(address).filter(|it| it.name == STALE);
            masks.flat_map(move |it| view.pieces(it.location(address), Some(activation)))
        });
        let places = Vec::from_iter(pieces.filter(|it| it.1 > 0).map(|it| match it {
            (Piece::At(start), size) => {
                Some(start.ram_offset()..start.ram_offset() + u32::from(size))
            }
            _ => None,
        }));
        view.is_all_stale = places.contains(&None);
        view.stale = places.into_iter().flatten().collect();
        view
    }

    /// The calls that are under way, innermost first, as far as they can be known.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// What can be named in one of the [`frames`](Self::frames): its arguments, and then its locals
    /// in the order of their lines.
    pub fn variables(&self, frame: usize) -> Vec<Variable> {
        self.variables_where(frame, |_| true)
    }

    pub(crate) fn variables_where(
        &self,
        frame: usize,
        is_wanted: impl Fn(&Local) -> bool,
    ) -> Vec<Variable> {
        let Some(frame) = self.frames.get(frame) else {
            return Vec::new();
        };
        let (activation, address) = (&self.activations[frame.activation], frame.address.to_elf());
        let locals = self.info.locals_near(address);
        let locals =
            locals.filter(|it| it.depth == frame.depth && is_wanted(it) && it.is_in_scope(address));
        let mut variables = Vec::from_iter(locals.filter_map(|it| {
            let content = self.content(it.ty?, it.location(address), Some(activation));
            Some(Variable {
                name: it.name.clone(),
                line: it.line,
                is_argument: it.is_argument,
                value: Value::new(it.ty?, content, activation.state.map),
            })
        }));
        variables.sort_by_key(|it| (!it.is_argument, it.line));
        variables
    }

    /// Each static with its path, which several may share.
    pub fn statics(&self) -> impl Iterator<Item = (&'a str, Value)> {
        let statics = self.info.statics.iter();
        let statics = statics.filter(|it| !it.name.ends_with("{vtable}"));
        statics.map(|it| (it.name.as_str(), self.static_value(it)))
    }

    /// The static with this path, or else the first whose path has this ending. Of several with one
    /// path, as a macro makes for each pack, it is the first that is in memory.
    pub fn find_static(&self, path: &str) -> Option<Value> {
        let statics = &self.info.statics;
        let at = names::find(statics.iter().map(|it| it.name.as_str()), path)?;
        let namesakes = statics[at..]
            .iter()
            .filter(|it| it.name == statics[at].name);
        let is_there = |it: &Value| {
            it.cell(0)
                .address()
                .and_then(|it| self.memory.byte(it))
                .is_some()
        };
        namesakes
            .map(|it| self.static_value(it))
            .min_by_key(|it| !is_there(it))
    }

    pub(crate) fn static_value(&self, it: &Static) -> Value {
        let mut value = Value::new(it.ty, self.content(it.ty, &it.location, None), 0xC0);
        value.map = value.cell(0).address().map_or(0xC0, |it| it.space.map);
        value
    }

    /// Some memory, read as a type.
    pub fn value_at(&self, ty: TypeId, address: impl Into<Address>) -> Value {
        let address = address.into();
        Value::new(ty, Content::Memory(address), address.space.map)
    }

    /// The same for a byte of a variable in memory, as against one where the compiler keeps a value.
    pub(crate) fn read_variable(&self, address: Address) -> Option<u8> {
        let is_constant = || {
            let section = self.info.image.section_at(address);
            section.is_some_and(|it| it.kind == SectionKind::ReadOnly)
        };
        self.read(address)
            .filter(|_| !self.is_all_stale || is_constant())
    }

    /// `None` if the byte cannot be believed.
    pub(crate) fn read(&self, address: Address) -> Option<u8> {
        let offset = address.ram_offset();
        let is_stale = self.stale.iter().any(|it| it.contains(&offset));
        self.memory.byte(address).filter(|_| !is_stale)
    }
}
