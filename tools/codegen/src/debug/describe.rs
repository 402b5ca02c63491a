//! Gathers what the checker sees of each function into a description of the assembled object.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use rustrad_z80::Object;
use rustrad_z80::debug::{
    Description, Expression, Local, Location, REGISTERS, STALE, Saved, Spot, Stop, Unwinding,
};

use super::locate::{Locator, Number};
use super::{Binding, Catalogue, GhostId, Timing, Trail, statics, stops};
use crate::bytes::{Op, Val};
use crate::check::{Checker, Passage, Scene};
use crate::compile::{Compiled, Program};
use crate::emit::{self, Address, Base, Item, Label, Listing, Listings};
use crate::ir::{FunctionId, Module, PlaceId, Storage, Symbol};
use crate::program::CallGraph;
use rustrad_z80::isa::Instruction;

/// Where the assembler has put things.
pub struct Labels<'a> {
    pub module: &'a Module,
    catalogue: &'a Catalogue,
    spots: FxHashMap<&'a str, Spot>,
}

/// What every path agrees on at an item.
struct Seen {
    depth: u16,
    saved: [Saved; REGISTERS],
    /// For each variable in scope. `None` if the item is not sure to belong to its moment.
    locations: Option<Vec<Location>>,
    /// That of [`STALE`], which has what any path says.
    stale: Location,
    /// It has changed places with a call since the middle IR.
    is_displaced: bool,
}

struct Describer<'a> {
    labels: &'a Labels<'a>,
    compiled: &'a Compiled,
    listing: &'a Listing,
    trail: &'a Trail,
    values: FxHashMap<GhostId, &'a [Val]>,
    /// That of each item.
    places: Vec<Option<PlaceId>>,
    /// By item, and whether its call is under way.
    seen: BTreeMap<(usize, bool), Seen>,
}

/// `listings` are those that were proven, and `object` is what they became.
pub fn describe(
    (module, catalogue): (&Module, &Catalogue),
    graph: &CallGraph,
    (program, listings): (&Program, &Listings),
    object: &Object,
) -> Description {
    let labels = Labels {
        module,
        catalogue,
        spots: object.spots().collect(),
    };
    let mut description = Description {
        types: catalogue.types.clone(),
        statics: statics::describe(catalogue, &labels),
        ..Description::default()
    };
    let (checker, no_trail) = (
        Checker::new(module, graph, program, listings),
        Trail::default(),
    );
    for (compiled, listing) in program.functions.iter().zip(&listings.functions) {
        let trail = module.functions[compiled.id].trail.as_deref();
        let mut describer = Describer::new(&labels, compiled, listing, trail.unwrap_or(&no_trail));
        let Ok(flow) = checker.watch(compiled, listing, &mut |scene| describer.see(scene)) else {
            continue;
        };
        describer.unwinding(&mut description.unwinding);
        describer.locals(&mut description.locals);
        for (item, place, is_entry) in stops::choose(module, flow, |it| describer.candidate(it)) {
            description
                .stops
                .extend(describer.extent(item).map(|(at, _)| Stop {
                    at,
                    place: place.index(),
                    is_entry,
                }));
        }
    }
    description
}

impl Labels<'_> {
    pub fn symbol(&self, mut symbol: Symbol, mut offset: u16) -> Option<Number> {
        if let Symbol::Global(id) = symbol
            && let Storage::Frame(_) = self.module.globals[id].storage
        {
            let &(frame, distance) = self.catalogue.frames.get(&id)?;
            (symbol, offset) = (Symbol::Global(frame), offset.wrapping_add(distance));
        }
        self.named(self.module.name(symbol), offset)
    }

    pub fn address(&self, id: FunctionId, Address { base, offset }: Address) -> Option<Number> {
        self.named(&emit::name_of(self.module, id, base), offset)
    }

    fn named(&self, name: &str, offset: u16) -> Option<Number> {
        let spot = *self.spots.get(name)?;
        let (offset, back) = match offset.cast_signed() {
            back @ -0x4000..0 => (spot.offset, back),
            _ => (spot.offset + usize::from(offset), 0),
        };
        Some(Arc::new(Expression::Address(Spot { offset, ..spot }, back)))
    }
}

impl<'a> Describer<'a> {
    fn new(
        labels: &'a Labels,
        compiled: &'a Compiled,
        listing: &'a Listing,
        trail: &'a Trail,
    ) -> Self {
        let values = trail
            .of_value
            .iter()
            .zip(compiled.source.origins.bytes.iter());
        let place = |latest: &mut Option<PlaceId>, item: &Item| {
            if let Item::Place(place) = item {
                *latest = Some(*place);
            }
            Some(*latest)
        };
        Self {
            labels,
            compiled,
            listing,
            trail,
            values: values
                .filter_map(|(ghost, bytes)| Some(((*ghost)?, &bytes[..])))
                .collect(),
            places: listing.items.iter().scan(None, place).collect(),
            seen: BTreeMap::new(),
        }
    }

    fn see(&mut self, scene: &mut Scene) {
        let (locations, stale) = self.locate(scene).unwrap_or_default();
        let moment = self.places[scene.item].and_then(PlaceId::moment);
        let passage = moment.and_then(|it| scene.passage(it));
        let mut overtaken = passage.into_iter().flat_map(|it| self.overtaken(it));
        let new = Seen {
            is_displaced: overtaken.any(|it| matches!(it, Op::Call(_))),
            depth: scene.depth(),
            saved: scene.saved(),
            locations,
            stale,
        };
        let Some(old) = self.seen.get_mut(&(scene.item, scene.is_in_call)) else {
            self.seen.insert((scene.item, scene.is_in_call), new);
            return;
        };
        let registers = old.saved.iter_mut().zip(new.saved);
        registers
            .filter(|it| *it.0 != it.1)
            .for_each(|it| *it.0 = Saved::Lost);
        let agreed = |(old, new)| if old == new { old } else { Location::new() };
        let both = old.locations.take().zip(new.locations);
        old.locations = both.map(|(old, new)| old.into_iter().zip(new).map(agreed).collect());
        old.is_displaced |= new.is_displaced;
        for piece in new.stale {
            if !old.stale.contains(&piece) {
                old.stale.push(piece);
            }
        }
    }

    /// The variables, and the memory that is stale.
    fn locate(&self, scene: &mut Scene) -> Option<(Option<Vec<Location>>, Location)> {
        let id = self.places[scene.item]?.moment()?;
        let moment = &self.trail.moments[id];
        let passage = scene.passage(id);
        let time = passage.filter(|_| moment.timing != Timing::Earlier);
        // A call of shared lines has the place of the last of them.
        let is_early = !scene.is_in_call && self.is_repeat(scene.item);
        let memory = moment.memory.as_deref().filter(|_| !is_early);
        let mut locator = Locator {
            labels: self.labels,
            id: self.compiled.id,
            locals: self.compiled.locals,
            trail: self.trail,
            origins: &self.compiled.source.origins,
            values: &self.values,
            scene,
            moment,
            time: time.map(|it| it.time),
            alive: memory.map_or(&[], |it| &it.alive),
            found: FxHashMap::default(),
        };
        let mut stale = locator.spans(memory.into_iter().flat_map(|it| &it.stale));
        stale.extend(moment.doubts.iter().flat_map(|&it| locator.doubt(it)));
        let overtaken = passage.into_iter().flat_map(|it| self.overtaken(it));
        stale.extend(overtaken.filter_map(|it| locator.target(it)));
        let shown = self.trail.points[moment.point].shown.iter();
        let locate =
            |it: &(usize, Arc<[Binding]>)| locator.variable(&it.1, self.trail.variables[it.0].size);
        Some((time.map(|_| shown.map(locate).collect()), stale))
    }

    fn is_repeat(&self, item: usize) -> bool {
        let Item::Instruction(instruction) = self.listing.items[item] else {
            return false;
        };
        match instruction {
            Instruction::Call(_, to) | Instruction::Jp(_, to) => to
                .address()
                .is_some_and(|it| matches!(it.base, Base::Repeat(_))),
            Instruction::Rst(_) => true,
            _ => false,
        }
    }

    /// The steps that have changed places with one since the middle IR.
    fn overtaken(&self, passage: Passage) -> impl Iterator<Item = Op> + use<'a> {
        let steps = self.compiled.source.blocks[passage.block].steps.iter();
        steps.enumerate().filter_map(move |(at, step)| {
            let id = Some(step.place?.moment()?);
            let is_crossed = id != passage.moment && (at < passage.step) != (id < passage.moment);
            is_crossed.then_some(step.op)
        })
    }

    /// Where an item starts and how long it is, if it has any bytes.
    fn extent(&self, item: usize) -> Option<(Spot, usize)> {
        let [start, end] = [item, item + 1].map(|it| {
            let name = emit::name_of(
                self.labels.module,
                self.compiled.id,
                Base::Local(Label::Item(it)),
            );
            self.labels.spots.get(name.as_str()).copied()
        });
        let (start, end) = (start?, end?);
        (start.section == end.section && start.offset < end.offset)
            .then(|| (start, end.offset - start.offset))
    }

    /// What is seen, with its item, section and bytes. An item's first byte stands for the time
    /// before it, and the others for its call. So an `rst` shows only what outlasts the call.
    fn parts(&self) -> impl Iterator<Item = ((usize, bool), &Seen, usize, Range<usize>)> {
        self.seen.iter().filter_map(|(&(item, is_in_call), seen)| {
            let (Spot { section, offset }, length) = self.extent(item)?;
            let is_asm = matches!(self.listing.items[item], Item::Asm(..));
            let second = offset + usize::from(length > 1);
            let bytes = match is_in_call {
                true => second..offset + length,
                false if is_asm || self.seen.contains_key(&(item, true)) => offset..second,
                false => offset..offset + length,
            };
            (!bytes.is_empty()).then_some(((item, is_in_call), seen, section, bytes))
        })
    }

    fn unwinding(&self, rows: &mut Vec<Unwinding>) {
        for ((item, is_in_call), seen, section, bytes) in self.parts() {
            // Assembly does what it likes with the stack.
            if !(is_in_call && matches!(self.listing.items[item], Item::Asm(..))) {
                let offset = bytes.start;
                rows.push(Unwinding {
                    at: Spot { section, offset },
                    length: bytes.len(),
                    depth: seen.depth,
                    registers: seen.saved,
                });
            }
        }
    }

    fn locals(&self, all: &mut Vec<Local>) {
        let mut locals: BTreeMap<usize, Local> = BTreeMap::new();
        for ((item, _), seen, section, bytes) in self.parts() {
            let Some(moment) = self.trail.moment(self.places[item]) else {
                continue;
            };
            let outwards = |it: &PlaceId| self.labels.module.places[*it].inlined_at;
            let chain = Vec::from_iter(std::iter::successors(self.places[item], outwards));
            let shown = self.trail.points[moment.point].shown.iter().map(|it| it.0);
            for (at, number) in shown.chain([usize::MAX]).enumerate() {
                let variable = self.trail.variables.get(number);
                let Some(place) = chain.iter().rev().nth(variable.map_or(0, |it| it.depth)) else {
                    continue;
                };
                let local = locals.entry(number).or_insert_with(|| Local {
                    name: variable.map_or(STALE, |it| &it.name).to_owned(),
                    ty: variable.map(|it| it.ty),
                    line: variable.map_or(0, |it| it.line),
                    is_argument: variable.is_some_and(|it| it.is_argument),
                    place: place.index(),
                    section,
                    scope: Vec::new(),
                    locations: Vec::new(),
                });
                match local.scope.last_mut() {
                    Some(last) if last.end == bytes.start => last.end = bytes.end,
                    _ => local.scope.push(bytes.clone()),
                }
                let location = match variable {
                    Some(_) => seen.locations.as_ref().map(|it| &it[at]),
                    None => Some(&seen.stale),
                };
                match (
                    local.locations.last_mut(),
                    location.filter(|it| !it.is_empty()),
                ) {
                    (Some(last), Some(new)) if last.0.end == bytes.start && last.1 == *new => {
                        last.0.end = bytes.end
                    }
                    (_, Some(new)) => local.locations.push((bytes.clone(), new.clone())),
                    (_, None) => {}
                }
            }
        }
        all.extend(locals.into_values());
    }

    fn candidate(&self, item: usize) -> Option<(PlaceId, u32)> {
        let seen = self.seen.get(&(item, false))?;
        (seen.locations.is_some() && !seen.is_displaced).then_some(())?;
        self.extent(item)?;
        let (place, moment) = (self.places[item]?, self.trail.moment(self.places[item])?);
        let is_in_place =
            moment.timing == Timing::InPlace && !self.trail.points[moment.point].is_out_of_order;
        is_in_place.then_some((place, moment.round))
    }
}
