//! Removes copies of large values. One that is built in a local and then moved is built where it
//! is wanted, and a copy that is only read gives way to its original.

use rustc_hash::FxHashMap;

use super::extent::Extent;
use super::paths::{Reached, points, remove};
use super::touches::{Kind, Point, Root, Summary, Touch, Touches};
use crate::debug::follow;
use crate::ir::*;
use crate::opt::clean;
use crate::opt::edit::Editor;

/// LLVM copies eight bytes as one number.
pub fn find_wide_copies(function: &mut Function) {
    let uses = function.use_counts();
    for block in &mut function.blocks {
        let mut loaded = None;
        for each in &mut block.instructions {
            let address = |access: Access| match access.base {
                Operand::Address(symbol @ Symbol::Global(_), _) if !access.volatile => {
                    Some(symbol).filter(|_| access.offset == 0)
                }
                _ => None,
            };
            match each.op {
                Op::Load(from) if function.widths[each.results[0]] >= 8 => {
                    loaded = Some((each.results[0], from))
                }
                Op::Store(to, value) => {
                    if let Some((result, from)) = loaded.take()
                        && (value, uses[result]) == (result.into(), 1)
                        && matches!((address(to), address(from)), (Some(a), Some(b)) if a != b)
                    {
                        each.op = Op::Copy {
                            to: to.base,
                            from: from.base,
                            length: Operand::Int(function.widths[result].into(), 2),
                            may_overlap: false,
                        };
                    }
                }
                Op::LifetimeStart(_) => {}
                ref op if op.has_effect() => loaded = None,
                _ => {}
            }
        }
    }
    clean::run(function);
}

/// Returns whether there was one that could go.
pub fn remove_one_copy(function: &mut Function, globals: &[Global], summaries: &[Summary]) -> bool {
    let is_copy = |(_, each): &(Point, &Instruction)| matches!(each.op, Op::Copy { length, .. } if length.as_int().is_some());
    let copies: Vec<_> = points(function).filter(is_copy).map(|it| it.0).collect();
    if copies.is_empty() {
        return false;
    }
    let touches = Touches::new(function, globals, summaries);
    let found = copies.into_iter().find_map(|at| {
        let side = |kind| {
            let is_it = |it: &&Touch| (it.at, it.kind) == (at, kind) && it.extent.exact().is_some();
            touches.list.iter().find(is_it).copied()
        };
        let (from, to) = (side(Kind::Read)?, side(Kind::Write)?);
        let copy = Move {
            function,
            globals,
            touches: &touches,
            from,
            to,
        };
        (from.root != to.root && !touches.roaming.contains(&at)).then_some(())?;
        let built = copy.local_built().map(|local| (local, from, to));
        built.or_else(|| copy.local_read().map(|local| (local, to, from)))
    });
    let Some((local, old, new)) = found else {
        return false;
    };
    if new.kind == Kind::Write && function.trail.is_some() {
        let (building, (start, end)) = (building(function, &touches, old), new.extent.bounds());
        let bytes = (start_of(new.root), start as u16, (end - start) as u16);
        follow::doubt(function, bytes, |at| building.has(at));
    }
    remove(function, vec![old.at]);
    let [old_start, new_start] = [old, new].map(|side| side.extent.bounds().0 as u16);
    replace(function, local, new.root, new_start.wrapping_sub(old_start));
    if let (Kind::Write, Root::Global(heir)) = (new.kind, new.root) {
        hand_over_life(function, local, heir);
    }
    for block in &mut function.blocks {
        let marks = [Op::LifetimeStart(local), Op::LifetimeEnd(local)];
        block.instructions.retain(|each| !marks.contains(&each.op));
    }
    clean::run(function);
    true
}

/// All that can run between a write to the source of a copy and that copy.
fn building(function: &Function, touches: &Touches, from: Touch) -> Reached {
    let writes = touches.of(from.root).filter(|it| it.kind == Kind::Write);
    Reached::new(function, writes.map(|it| it.at), |at, _| at == from.at)
}

fn start_of(root: Root) -> Operand {
    match root {
        Root::Global(id) => Operand::Address(Symbol::Global(id), 0),
        Root::Param(param) => param.into(),
    }
}

/// A copy between two objects, at known offsets.
struct Move<'a> {
    function: &'a Function,
    globals: &'a [Global],
    touches: &'a Touches,
    from: Touch,
    to: Touch,
}

impl Move<'_> {
    /// The local on one side, if all its uses are in view and any address suits it.
    fn private_local(&self, side: Touch) -> Option<GlobalId> {
        let local = side.root.as_local(self.globals)?;
        (self.globals[local.index()].align <= 1 && !self.touches.escapes(side.root))
            .then_some(local)
    }

    fn marks(&self, mark: Op) -> impl Iterator<Item = Point> {
        let marks = points(self.function).filter(move |it| it.1.op == mark);
        marks.map(|it| it.0)
    }

    /// All that can run after the copy while a local still holds what it held then.
    fn afterwards(&self, local: GlobalId) -> Reached {
        let next = (self.to.at.0, self.to.at.1 + 1);
        Reached::new(self.function, [next].into_iter(), |_, op| {
            *op == Op::LifetimeEnd(local)
        })
    }

    /// The instructions that may reach the bytes of one side, or with `only_writes` change them.
    fn rivals(&self, side: Touch, only_writes: bool) -> Vec<Point> {
        let is_own = |root: Root| match root {
            Root::Param(param) => self.function.unaliased.contains(&param),
            _ => root.as_local(self.globals).is_some(),
        };
        let escapes = self.touches.of(side.root);
        let escapes = escapes.filter(|it| it.kind == Kind::Escape).map(|it| it.at);
        let escaped = Reached::new(
            self.function,
            escapes,
            |_, op| matches!(*op, Op::LifetimeEnd(id) if side.root == Root::Global(id)),
        );
        let is_exposed = |at: Point| !is_own(side.root) || escaped.has(at);
        let meets = |touch: &&Touch| match (touch.root, side.root) {
            _ if only_writes && touch.kind != Kind::Write => false,
            (a, b) if a == b => touch.extent.overlaps(side.extent),
            (Root::Global(_), Root::Global(_)) => false,
            (a, b) => !(is_own(a) || is_own(b) || a.is_constant(self.globals)),
        };
        let roaming = self.touches.roaming.iter().copied();
        let direct = self.touches.list.iter().filter(meets).map(|it| it.at);
        let ends = match side.root {
            Root::Global(id) => self.marks(Op::LifetimeEnd(id)).collect(),
            Root::Param(_) => Vec::new(),
        };
        (direct.chain(ends))
            .chain(roaming.filter(|&at| is_exposed(at)))
            .collect()
    }

    /// The source, if it is a local that can be built where it is copied to.
    fn local_built(&self) -> Option<GlobalId> {
        let local = self.private_local(self.from)?;
        let whole = Extent::at(0, self.globals[local.index()].size.into());
        let (mut own, later) = (self.touches.of(self.from.root), self.afterwards(local));
        if !self.from.extent.covers(whole) || own.any(|it| later.has(it.at)) {
            return None;
        }
        let is_copy = |at, _: &Op| at == self.to.at;
        let building = building(self.function, self.touches, self.from);
        let gives_up = |(at, block): (usize, &Block)| {
            matches!(block.exit, Exit::Return(_)) && building.has((at, block.instructions.len()))
        };
        let is_spoilt = match self.to.root.as_local(self.globals) {
            // It will live from where the source did, and must not end on the way.
            Some(heir) => {
                let mut starts: Vec<_> = self.marks(Op::LifetimeStart(local)).collect();
                starts.extend(starts.is_empty().then_some((0, 0)));
                let living = Reached::new(self.function, starts.into_iter(), is_copy);
                self.marks(Op::LifetimeEnd(heir)).any(|at| living.has(at))
            }
            None => self.function.blocks.iter().enumerate().any(gives_up),
        };
        let rivals = self.rivals(self.to, false);
        (!is_spoilt && !rivals.into_iter().any(|at| building.has(at))).then_some(local)
    }

    /// The target, if it is a local that is only read, and only while the source stays as it is.
    fn local_read(&self) -> Option<GlobalId> {
        let local = self.private_local(self.to)?;
        let (low, end) = self.to.extent.bounds();
        let is_outside = |operand| match operand {
            Operand::Address(symbol, offset) if symbol == Symbol::Global(local) => {
                !(low..=end).contains(&offset.into())
            }
            _ => false,
        };
        let own = self.touches.of(self.to.root);
        let mut operands = self.function.blocks.iter().flat_map(Block::operands);
        // Through a parameter the reads would be slower.
        if matches!(self.from.root, Root::Param(_))
            || own.clone().filter(|it| it.kind == Kind::Write).count() > 1
            || operands.any(is_outside)
        {
            return None;
        }
        // A constant in a section of its own may be in a bank, or be loaded over.
        let stays = |id: GlobalId| self.globals[id.index()].section.is_none();
        if self.from.root.is_constant(self.globals)
            && matches!(self.from.root, Root::Global(id) if stays(id))
        {
            return Some(local);
        }
        let later = self.afterwards(local);
        let changes = self.rivals(self.from, true).into_iter();
        let stale = Reached::new(
            self.function,
            changes.filter(|&at| later.has(at)),
            |at, op| at == self.to.at || *op == Op::LifetimeEnd(local),
        );
        (!own.clone().any(|it| stale.has(it.at))).then_some(local)
    }
}

/// Makes each address in a local one in another object, `distance` further on.
fn replace(function: &mut Function, local: GlobalId, root: Root, distance: u16) {
    let operands = function.blocks.iter().flat_map(Block::operands);
    let offsets = operands.filter_map(|operand| match operand {
        Operand::Address(symbol, offset) if symbol == Symbol::Global(local) => Some(offset),
        _ => None,
    });
    let offsets: Vec<_> = offsets.collect();
    let mut e = Editor::new(function);
    let mut moved = FxHashMap::default();
    for offset in offsets {
        let start = start_of(root);
        let facts = Facts {
            in_bounds: true,
            ..Facts::default()
        };
        let further = Operand::Int(offset.wrapping_add(distance).into(), 2);
        (moved.entry(Operand::Address(Symbol::Global(local), offset)))
            .or_insert_with(|| e.binary_with(Binary::Add, start, further, facts));
    }
    e.flush_to_start();
    e.finish();
    for operand in function.blocks.iter_mut().flat_map(Block::operands_mut) {
        *operand = moved.get(operand).copied().unwrap_or(*operand);
    }
}

/// Lets `heir` start to live where `local` did. One with no start lives from the entry.
fn hand_over_life(function: &mut Function, local: GlobalId, heir: GlobalId) {
    let has_start = |id| points(function).any(|it| it.1.op == Op::LifetimeStart(id));
    let (old, new) = (Op::LifetimeStart(local), Op::LifetimeStart(heir));
    match (has_start(heir), has_start(local)) {
        (false, _) => {}
        (true, true) => {
            let all = function
                .blocks
                .iter_mut()
                .flat_map(|it| &mut it.instructions);
            all.filter(|each| each.op == old)
                .for_each(|each| each.op = new.clone());
        }
        (true, false) => function.blocks[0].instructions.insert(
            0,
            Instruction {
                results: Vec::new(),
                op: new,
                place: None,
            },
        ),
    }
}
