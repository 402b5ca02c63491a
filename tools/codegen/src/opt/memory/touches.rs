//! Which bytes of which object each instruction of a function reads and writes.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::extent::Extent;
use crate::ir::*;
use crate::opt::range::{Known, Ranges};

/// The longest chain of additions whose offsets are added up.
const LONGEST_CHAIN: u32 = 8;

/// What a pointer is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Global(GlobalId),
    Param(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Read,
    Write,
    /// The address goes where it is not followed.
    Escape,
}

/// A block, and an instruction of it. The exit comes after the last one.
pub type Point = (usize, usize);

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub at: Point,
    pub root: Root,
    pub kind: Kind,
    pub extent: Extent,
}

/// What a function does through its parameters, and whether it may use other variables.
#[derive(Clone, Default)]
pub struct Summary {
    params: Vec<Vec<(Kind, Extent)>>,
    roams: bool,
}

impl Summary {
    /// What holds for each function without a look at what it does.
    pub fn worst_of_all(module: &Module) -> Vec<Self> {
        let worst = |function: &Function| {
            let uses = function.use_counts();
            let of = |&param: &Value| match uses[param] {
                0 => Vec::new(),
                _ => vec![(Kind::Escape, Extent::all())],
            };
            Self {
                params: function.params.iter().map(of).collect(),
                roams: true,
            }
        };
        module.functions.iter().map(worst).collect()
    }
}

/// What a value is known to point into.
#[derive(Clone, Copy, PartialEq)]
enum Pointer {
    /// Null, undefined, or not yet reached.
    Nowhere,
    /// `strays` if an addition on the way need not have stayed inside.
    Into {
        root: Root,
        strays: bool,
    },
    Anywhere,
}

pub struct Touches {
    pub list: Vec<Touch>,
    /// The instructions that may also read and write whatever has escaped, and any static.
    pub roaming: Vec<Point>,
    ranges: OnceCell<Ranges>,
}

impl Touches {
    /// A callee with no entry in `summaries` may do anything.
    pub fn new(function: &Function, globals: &[Global], summaries: &[Summary]) -> Self {
        let mut finder = Finder {
            function,
            globals,
            pointers: vec![Pointer::Nowhere; function.widths.len()],
            sums: vec![None; function.widths.len()],
            at: (0, 0),
            found: Self {
                list: Vec::new(),
                roaming: Vec::new(),
                ranges: OnceCell::new(),
            },
        };
        while finder.follow_pointers() {}
        for (at, block) in function.blocks.iter().enumerate() {
            for phi in &block.phis {
                for &(from, operand) in &phi.incoming {
                    finder.at = (from.index(), function.blocks[from].instructions.len());
                    if finder.pointers[phi.result] == Pointer::Anywhere {
                        finder.escape(operand);
                    }
                }
            }
            for (step, each) in block.instructions.iter().enumerate() {
                finder.at = (at, step);
                finder.instruction(each, summaries);
                // A volatile copy is a plain one behind a barrier.
                let before = step.checked_sub(1).map(|it| &block.instructions[it].op);
                if matches!((before, &each.op), (Some(Op::Asm(asm)), Op::Copy { .. })
                    if asm.text.pieces.is_empty())
                {
                    each.op.operands().for_each(|it| finder.escape(it));
                }
            }
            finder.at = (at, block.instructions.len());
            block.exit.operands().for_each(|a| finder.escape(a));
        }
        finder.found
    }

    /// The ranges of the function that this was made for.
    pub fn ranges(&self, function: &Function, globals: &[Global]) -> &Ranges {
        self.ranges.get_or_init(|| Ranges::new(function, globals))
    }

    pub fn of(&self, root: Root) -> impl Iterator<Item = &Touch> + Clone {
        self.list.iter().filter(move |touch| touch.root == root)
    }

    pub fn escapes(&self, root: Root) -> bool {
        self.of(root).any(|touch| touch.kind == Kind::Escape)
    }

    /// The locals that are touched, each once.
    pub fn locals(&self, globals: &[Global]) -> impl Iterator<Item = GlobalId> + use<> {
        let local = |touch: &Touch| touch.root.as_local(globals);
        let locals: BTreeSet<_> = self.list.iter().filter_map(local).collect();
        locals.into_iter()
    }

    pub fn summary(&self, function: &Function, id: FunctionId, globals: &[Global]) -> Summary {
        let through = |&param: &Value| {
            let joined = |kind| {
                let touches = self.of(Root::Param(param)).filter(|it| it.kind == kind);
                Some((kind, touches.map(|it| it.extent).reduce(Extent::join)?))
            };
            let kinds = [Kind::Read, Kind::Write, Kind::Escape];
            kinds.into_iter().filter_map(joined).collect()
        };
        let is_shared = |touch: &Touch| match touch.root {
            Root::Global(global) => {
                ![Storage::Constant, Storage::Frame(id)].contains(&globals[global.index()].storage)
            }
            Root::Param(_) => false,
        };
        Summary {
            params: function.params.iter().map(through).collect(),
            roams: !self.roaming.is_empty() || self.list.iter().any(is_shared),
        }
    }
}

impl Root {
    pub fn as_local(self, globals: &[Global]) -> Option<GlobalId> {
        match self {
            Self::Global(id) if matches!(globals[id.index()].storage, Storage::Frame(_)) => {
                Some(id)
            }
            _ => None,
        }
    }

    pub fn is_constant(self, globals: &[Global]) -> bool {
        matches!(self, Self::Global(id) if globals[id.index()].storage == Storage::Constant)
    }
}

impl Pointer {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nowhere, only) | (only, Self::Nowhere) => only,
            (Self::Into { root, strays: a }, Self::Into { root: r, strays: b }) if root == r => {
                let strays = a || b;
                Self::Into { root, strays }
            }
            _ => Self::Anywhere,
        }
    }
}

struct Finder<'a> {
    function: &'a Function,
    globals: &'a [Global],
    pointers: Vec<Pointer>,
    /// The operands of each addition.
    sums: Vec<Option<(Operand, Operand)>>,
    at: Point,
    found: Touches,
}

impl Finder<'_> {
    fn pointer(&self, operand: Operand) -> Pointer {
        match operand {
            Operand::Value(value) => self.pointers[value],
            Operand::Address(Symbol::Global(id), _) => Pointer::Into {
                root: Root::Global(id),
                strays: false,
            },
            Operand::Int(0, _) | Operand::Undefined(_) => Pointer::Nowhere,
            _ => Pointer::Anywhere,
        }
    }

    fn root(&self, operand: Operand) -> Option<Root> {
        match self.pointer(operand) {
            Pointer::Into { root, .. } => Some(root),
            _ => None,
        }
    }

    /// One round through the function. Says whether anything changed.
    fn follow_pointers(&mut self) -> bool {
        let before = self.pointers.clone();
        for &param in &self.function.params {
            let (root, strays) = (Root::Param(param), false);
            self.pointers[param] = match self.function.widths[param] {
                2 => Pointer::Into { root, strays },
                _ => Pointer::Anywhere,
            };
        }
        for block in &self.function.blocks {
            for phi in &block.phis {
                let incoming = phi.incoming.iter().map(|entry| self.pointer(entry.1));
                self.pointers[phi.result] = incoming.fold(before[phi.result], Pointer::join);
            }
            for each in &block.instructions {
                let mut pointer = Pointer::Anywhere;
                if let Op::Binary(Binary::Add, left, right, facts) = each.op
                    && let Pointer::Into { root, strays } = self.pointer(left)
                {
                    let strays = strays || !facts.in_bounds;
                    pointer = Pointer::Into { root, strays };
                    self.sums[each.results[0]] = Some((left, right));
                }
                for &result in &each.results {
                    self.pointers[result] = pointer.join(before[result]);
                }
            }
        }
        self.pointers != before
    }

    fn known(&self, operand: Operand) -> Known {
        match operand {
            Operand::Int(bits, width) => Known::exactly(bits, width),
            _ => {
                let ranges = self.found.ranges(self.function, self.globals);
                ranges.at(operand, BlockId::at(self.at.0))
            }
        }
    }

    /// How far a pointer is from its root.
    fn offset(&self, pointer: Operand, depth: u32) -> Known {
        match pointer {
            Operand::Address(_, offset) => Known::exactly(offset.into(), 2),
            Operand::Value(value) if self.function.params.contains(&value) => Known::exactly(0, 2),
            Operand::Value(value) if depth > 0 => {
                self.sums[value].map_or(Known::any(2), |(left, right)| {
                    let left = self.offset(left, depth - 1);
                    left.apply(Binary::Add, self.known(right), Facts::default())
                })
            }
            _ => Known::any(2),
        }
    }

    fn note(&mut self, root: Root, kind: Kind, extent: Extent) {
        let at = self.at;
        (self.found.list).push(Touch {
            at,
            root,
            kind,
            extent,
        });
    }

    fn escape(&mut self, operand: Operand) {
        if let Some(root) = self.root(operand) {
            self.note(root, Kind::Escape, Extent::all());
        }
    }

    fn roam(&mut self) {
        self.found.roaming.push(self.at);
    }

    fn touch(&mut self, pointer: Operand, kind: Kind, extent: Extent) {
        let Pointer::Into { root, strays } = self.pointer(pointer) else {
            return self.roam();
        };
        let extent = extent.moved(self.offset(pointer, LONGEST_CHAIN));
        let is_inside = matches!(root, Root::Global(id)
            if extent.bounds().1 <= self.globals[id.index()].size.into());
        if strays && !is_inside {
            self.roam();
        }
        self.note(root, kind, extent);
    }

    fn access(&mut self, access: Access, kind: Kind, width: u8) {
        if access.volatile {
            self.escape(access.base);
            self.roam();
        }
        let extent = Extent::at((access.offset as u16).into(), width.into());
        self.touch(access.base, kind, extent);
    }

    fn block(&mut self, pointer: Operand, kind: Kind, length: Operand) {
        let extent = Extent::at(0, self.known(length).high as u32);
        self.touch(pointer, kind, extent);
        self.escape(length);
    }

    fn instruction(&mut self, each: &Instruction, summaries: &[Summary]) {
        match each.op {
            Op::Load(access) => {
                self.access(access, Kind::Read, self.function.widths[each.results[0]])
            }
            Op::Store(access, value) => {
                self.access(access, Kind::Write, self.function.width(value));
                self.escape(value);
            }
            Op::Copy {
                to, from, length, ..
            } => {
                self.block(from, Kind::Read, length);
                self.block(to, Kind::Write, length);
            }
            Op::Fill { to, length, .. } => self.block(to, Kind::Write, length),
            Op::Binary(Binary::Add, _, right, _) if self.root(each.results[0].into()).is_some() => {
                self.escape(right)
            }
            Op::Binary(Binary::Sub, a, b, _) if self.root(a) == self.root(b) => {}
            // Any other comparison could tell that two objects have been made one.
            Op::Compare(_, a, b)
                if self.root(a) == self.root(b) || a.as_int().or(b.as_int()).is_some() => {}
            Op::LifetimeStart(_) | Op::LifetimeEnd(_) => {}
            Op::Call(Callee::Direct(Symbol::Function(id)), ref arguments)
                if id.index() < summaries.len() =>
            {
                let summary = &summaries[id.index()];
                for (&argument, touches) in arguments.iter().zip(&summary.params) {
                    for &(kind, extent) in touches {
                        match kind {
                            Kind::Escape => self.escape(argument),
                            _ => self.touch(argument, kind, extent),
                        }
                    }
                }
                if summary.roams {
                    self.roam();
                }
            }
            ref op => {
                op.operands().for_each(|operand| self.escape(operand));
                if !op.is_pure() {
                    self.roam();
                }
            }
        }
    }
}
