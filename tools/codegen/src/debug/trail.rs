//! What a function knows of its variables while it is being compiled.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use rustrad_z80::debug::TypeId;

use crate::index::index_type;
use crate::ir::{Block, GlobalId, Op, Operand, PlaceId, Value};

index_type!(/** A [`Moment`] of one function. */ MomentId(u32));

/// A position in [`Trail::ghosts`]. It has the type of a value so that operations can name it.
pub type GhostId = Value;

/// The variables of one function, and how their values follow from those that it computes.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    pub variables: Arc<[Variable]>,
    /// One for each instruction of the LLVM IR.
    pub points: Arc<[Point]>,
    pub moments: Vec<Moment>,
    pub ghosts: Vec<Ghost>,
    /// The ghost that each value is equal to, if one is wanted.
    pub of_value: Vec<Option<GhostId>>,
    /// How many copies of the rounds of loops have been made.
    pub rounds: u32,
    /// The bytes of any function's locals that it no longer stores to, as nothing reads them.
    pub unkept: Vec<Span>,
    /// The locals that are on the stack, each with its distance into the frame.
    pub stack: Vec<(GlobalId, u16)>,
}

/// An argument or a local, of the function itself or of one call that was inlined.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: TypeId,
    pub size: u16,
    pub line: u32,
    pub is_argument: bool,
    /// How many inlined calls deep it is.
    pub depth: usize,
}

/// The source's state before an instruction of the LLVM IR.
#[derive(Clone, Debug, Default)]
pub struct Point {
    /// The variables in scope, with what is known of each, in order of offset.
    pub shown: Vec<(usize, Arc<[Binding]>)>,
    /// It may run when the source is not at its line.
    pub is_out_of_order: bool,
    /// Its callee reads no memory but what it is given.
    pub is_blind: bool,
    /// The locals that its callee is given and does not read.
    pub unread: Vec<GlobalId>,
    /// What its callee sets before reading it, so that LLVM may have left out earlier stores.
    pub initialised: Vec<Span>,
}

/// Some bytes of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub offset: u16,
    pub size: u16,
    /// A ghost or a constant.
    pub to: Operand,
    /// That is their address.
    pub in_memory: bool,
}

/// A value of the function, now or at some earlier stage.
#[derive(Clone, Debug)]
pub struct Ghost {
    pub width: u8,
    /// Each holds wherever the ghost is defined.
    pub forms: Vec<Form>,
}

/// A way to get a ghost from others.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Same(Operand),
    /// So many of its low bytes are those of another.
    Low(GhostId, u8),
    Made(Op),
}

/// Some bytes of a local in memory.
pub type Span = (GlobalId, Range<u16>);

/// How far a function's locals in memory can be believed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Memory {
    /// The others may share their bytes with anything.
    pub alive: Vec<GlobalId>,
    /// What nothing reads again, so that stores to it may have been left out.
    pub stale: Vec<Span>,
}

/// Memory that a store has not reached yet, or has reached too soon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Doubt {
    /// A ghost or a constant, a distance from it, and a size.
    pub bytes: Option<(Operand, u16, u16)>,
    /// An address in the object that they lie in. If neither can be told, it is all of memory.
    pub object: Option<Operand>,
}

/// Whether an instruction runs where the source has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    #[default]
    InPlace,
    Later,
    /// It may run when its statement does not.
    Earlier,
}

/// The ghosts that stand for others in a copy of some code.
pub type Aliases = Arc<FxHashMap<GhostId, GhostId>>;

/// A [`Point`], as some instructions of the present code have it.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    pub point: usize,
    /// The earliest copying first.
    pub aliases: Vec<Aliases>,
    /// Tells apart the copies of a loop's round, so that each is stopped in.
    pub round: u32,
    pub timing: Timing,
    pub memory: Option<Arc<Memory>>,
    pub doubts: Vec<Doubt>,
}

impl Trail {
    pub fn add_ghost(&mut self, width: u8, forms: Vec<Form>) -> GhostId {
        self.ghosts.push(Ghost { width, forms });
        GhostId::at(self.ghosts.len() - 1)
    }

    /// A new ghost, which is the result of an operation on others.
    pub fn made(&mut self, op: Op, width: u8) -> Operand {
        self.add_ghost(width, vec![Form::Made(op)]).into()
    }

    pub fn known(&self, value: Value) -> Option<GhostId> {
        *self.of_value.get(value.index())?
    }

    /// The ghost of an operand, or the operand itself if it is a constant.
    pub fn ghost(&mut self, operand: Operand, widths: &[u8]) -> Operand {
        let Operand::Value(value) = operand else {
            return operand;
        };
        if let Some(ghost) = self.known(value) {
            return ghost.into();
        }
        let ghost = self.add_ghost(widths[value.index()], Vec::new());
        self.of_value.resize(widths.len(), None);
        self.of_value[value] = Some(ghost);
        ghost.into()
    }

    /// Parts a value from its ghost, which keeps the forms that it has and gets no more.
    pub fn release(&mut self, value: Value) -> Option<GhostId> {
        self.of_value.get_mut(value.index())?.take()
    }

    /// The width of a ghost or a constant.
    pub fn width(&self, operand: Operand) -> u8 {
        match operand {
            Operand::Value(ghost) => self.ghosts[ghost].width,
            Operand::Int(_, width) | Operand::Undefined(width) => width,
            Operand::Address(..) => 2,
        }
    }

    pub fn moment(&self, place: Option<PlaceId>) -> Option<&Moment> {
        Some(&self.moments[place?.moment()?])
    }

    /// Gives a place a moment of its own, and lets that be changed.
    pub fn renew(&mut self, place: &mut Option<PlaceId>) -> Option<&mut Moment> {
        self.moments.push(self.moment(*place)?.clone());
        let id = MomentId::at(self.moments.len() - 1);
        *place = place.map(|it| it.during(Some(id)));
        self.moments.last_mut()
    }
}

/// The places of a block's instructions, and then that of its exit.
pub fn places_of(block: &mut Block) -> impl DoubleEndedIterator<Item = &mut Option<PlaceId>> {
    let places = block.instructions.iter_mut().map(|it| &mut it.place);
    places.chain([&mut block.exit_place])
}
