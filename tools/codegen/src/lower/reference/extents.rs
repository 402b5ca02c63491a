//! Finds how much of a static a store may reach: the array that its index runs over, as a rule.
//!
//! The IR has no arrays left, so they are taken from the static's type.

use std::ops::Range;

use rustc_hash::FxHashSet;
use rustrad_z80::debug::{Field, Shape, Type, TypeId};

use super::outline::{Form, NodeId, Outline};

/// Beyond so many steps back from an address, it may be anywhere.
const MOST_STEPS: usize = 256;

/// Where a store may be in one object.
#[derive(Clone)]
pub struct Extent {
    anchors: Vec<Anchor>,
    size: Option<u16>,
}

/// The constant part of one way to an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Anchor {
    offset: u16,
    /// An index is added to it, or it is where a pointer starts to walk.
    varies: bool,
}

/// Follows an address back to one of its origins.
struct Trace<'t, 'a> {
    outline: &'t Outline<'a>,
    origin: NodeId,
    /// The nodes that lead here, each with what is added to it.
    path: Vec<(NodeId, Anchor)>,
    seen: FxHashSet<(NodeId, Anchor)>,
    anchors: Vec<Anchor>,
    walks: bool,
}

impl Trace<'_, '_> {
    fn follow(&mut self, id: NodeId, added: Anchor) -> Option<()> {
        if let Some(&(_, before)) = self.path.iter().find(|it| it.0 == id) {
            self.walks |= before != added;
            return Some(());
        }
        if !self.seen.insert((id, added)) {
            return Some(());
        }
        (self.seen.len() <= MOST_STEPS).then_some(())?;
        self.path.push((id, added));
        match &self.outline.nodes[id].form {
            Form::Made("offset", operands) => match self.outline.nodes[operands[1]].number() {
                Some(more) => {
                    let offset = added.offset.wrapping_add(more as u16);
                    self.follow(operands[0], Anchor { offset, ..added })?;
                }
                // The field that follows an index counts too, since a lone struct may be lent as a slice.
                None => {
                    for offset in [0, added.offset.cast_signed().max(0).cast_unsigned()] {
                        let varies = true;
                        self.follow(operands[0], Anchor { offset, varies })?;
                    }
                }
            },
            Form::Made("select", operands) => {
                (operands[1..].iter()).try_for_each(|&it| self.follow(it, added))?;
            }
            Form::Phi(ways) => ways.iter().try_for_each(|it| self.follow(it.1, added))?,
            _ => self.anchors.extend((id == self.origin).then_some(added)),
        }
        self.path.pop();
        Some(())
    }
}

impl Extent {
    /// That of a store at some distance from an address, as far as that comes from `origin`.
    pub fn new(
        outline: &Outline,
        (address, offset): (NodeId, u16),
        size: Option<u16>,
        origin: NodeId,
    ) -> Option<Self> {
        let mut trace = Trace {
            outline,
            origin,
            path: Vec::new(),
            seen: FxHashSet::default(),
            anchors: Vec::new(),
            walks: false,
        };
        let varies = size.is_none();
        trace.follow(address, Anchor { offset, varies })?;
        let mut anchors = trace.anchors;
        anchors.iter_mut().for_each(|it| it.varies |= trace.walks);
        Some(Self { anchors, size })
    }

    /// The same, if its origin is so far into the object.
    pub fn shifted(mut self, distance: u16) -> Self {
        for anchor in &mut self.anchors {
            anchor.offset = anchor.offset.wrapping_add(distance);
        }
        self
    }

    /// Some bytes of an object of that type, among which are all that the store may reach.
    pub fn bytes(&self, types: &[Type], ty: TypeId) -> Option<Range<u16>> {
        let (whole, mut found) = (Member::new(types, ty, 0), Vec::new());
        for &Anchor { offset, varies } in &self.anchors {
            (offset <= whole.end).then_some(())?;
            found.push(offset..offset.saturating_add(self.size.unwrap_or(0)));
            if varies {
                let arrays = whole.arrays_at(offset);
                if !arrays.iter().any(|it| it.contains(&offset)) {
                    found.extend(whole.part_at(offset));
                }
                found.extend(arrays);
            }
        }
        let hull = |a: Range<u16>, b: Range<u16>| a.start.min(b.start)..a.end.max(b.end);
        let all = found.into_iter().reduce(hull)?;
        Some(all.start..all.end.min(whole.end))
    }
}

/// A field of an object, at any depth.
struct Member<'t> {
    types: &'t [Type],
    shape: &'t Shape,
    start: u16,
    end: u16,
}

impl<'t> Member<'t> {
    fn new(types: &'t [Type], ty: TypeId, start: u16) -> Self {
        Self {
            types,
            shape: &types[ty.0].shape,
            start,
            end: start.saturating_add(types[ty.0].size),
        }
    }

    fn members(&self) -> impl Iterator<Item = Self> {
        let fields = match self.shape {
            Shape::Struct(fields, _) | Shape::Union(fields) => Vec::from_iter(fields),
            Shape::Variants(_, variants) => variants.iter().map(|it| &it.1).collect(),
            _ => Vec::new(),
        };
        let member =
            |it: &Field| Self::new(self.types, it.ty, self.start.saturating_add(it.offset));
        fields.into_iter().map(member)
    }

    /// The outermost arrays that hold a place or end at it, since a walk may start from the end.
    fn arrays_at(&self, offset: u16) -> Vec<Range<u16>> {
        match self.shape {
            _ if !(self.start..=self.end).contains(&offset) => Vec::new(),
            Shape::Array(..) => Vec::from_iter(Some(self.start..self.end)),
            _ => self.members().flat_map(|it| it.arrays_at(offset)).collect(),
        }
    }

    /// The largest field that starts at a place, which unsafe code may take for an array. If there
    /// is none, it is the smallest round the place.
    fn part_at(&self, offset: u16) -> Option<Range<u16>> {
        let holds = |it: &Self| (it.start..it.end).contains(&offset);
        match &Vec::from_iter(self.members().filter(holds))[..] {
            [only] if self.start != offset => only.part_at(offset),
            _ => holds(self).then_some(self.start..self.end),
        }
    }
}
