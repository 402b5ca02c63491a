//! Groups the objects into areas, each a section that the linker may put anywhere.
//!
//! No address is chosen here. Objects share an area only where the code gains from knowing their
//! page or their distance: static frames, hot objects and small indexed ones.
//! Any other is an area by itself.

use std::collections::{BTreeMap, BTreeSet};

use super::frames::Frames;
use super::origins::Origins;
use super::pack::{PAGE, Piece, pack};
use super::pages::{Heat, Position, heat, use_known_addresses};
use super::reach::{Reach, add_with_contents};
use super::stack::move_to_stack;
use super::{CallGraph, apart};
use crate::ir::{
    ExternalId, FunctionId, Global, GlobalId, Module, Op, Operand, PagePlace, Storage, Symbol,
};
use crate::sort::Sort;
use crate::{Error, Goal};

/// An object whose addresses are computed less often than this in a run gets no page.
const HOT: f32 = 16.0;

/// The share of a run's instructions from which an indexed table is worth a whole page's padding.
const DOMINANT: f32 = 0.005;
/// A table of more than a page has its rows aligned, if they are no longer than this.
const LONGEST_ROW: u16 = 32;

/// The data of a program, section by section.
#[derive(Debug, Default)]
pub struct Layout {
    pub(super) areas: Vec<Area>,
}

/// Objects at fixed distances from one another.
#[derive(Debug, Default)]
pub(super) struct Area {
    pub section: String,
    pub align: u32,
    /// Its start, if anything is known by its distance from that.
    pub label: Option<ExternalId>,
    /// The bytes at its start that `frames` share.
    pub frames_size: u32,
    pub frames: Vec<(GlobalId, u32)>,
    /// With their offsets, in order.
    pub objects: Vec<(GlobalId, u32)>,
}

/// Afterwards a function's static locals are one [`Global`], so two globals that it can use at once
/// never overlap.
pub fn lay_out(module: &mut Module, graph: &CallGraph, goal: Goal) -> Result<Layout, Error> {
    for (id, locals) in locals_of(module, &Reach::new(module))
        .into_iter()
        .enumerate()
    {
        if graph.info[id].is_reentrant() && !locals.is_empty() {
            move_to_stack(&mut module.functions[id], &module.globals, &locals)?;
        }
    }
    let reach = Reach::new(module);
    if module.is_banked {
        apart::free_large_locals(module, &locals_of(module, &reach).concat());
    }
    let origins = Origins::new(module, &reach);
    let (heat, work) = match goal {
        Goal::Speed => heat(module, graph, &origins),
        Goal::Size => (vec![Heat::default(); module.globals.len()], 0.0),
    };
    for (global, heat) in module.globals.iter_mut().zip(&heat) {
        if heat.total >= HOT && u32::from(global.size) >= PAGE && global.section.is_none() {
            global.align = global.align.max(heat.row.min(LONGEST_ROW));
        }
    }
    let mut layout = Layout::default();
    let ids = (0..module.globals.len()).map(GlobalId::at);
    let pieces: Vec<_> = ids
        .map(|id| piece(module, id, heat[id.index()], work))
        .collect();
    layout.place(module, graph, &reach, &pieces)?;
    let positions = layout.positions(module);
    for id in reach.functions() {
        use_known_addresses(module, &origins, &positions, id);
    }
    layout.merge_frames(module);
    Ok(layout)
}

fn used_globals(reach: &Reach) -> impl Iterator<Item = GlobalId> {
    reach.symbols.iter().filter_map(|symbol| match symbol {
        Symbol::Global(id) => Some(*id),
        _ => None,
    })
}

/// All that the objects in overlays lead to.
fn overlaid(module: &Module, reach: &Reach) -> BTreeSet<Symbol> {
    let mut found = BTreeSet::new();
    for id in used_globals(reach) {
        if section_of(&module.globals[id]).starts_with(OVERLAY) {
            add_with_contents(module, Symbol::Global(id), &mut found);
        }
    }
    found
}

/// The locals in use of each function, sorted.
fn locals_of(module: &Module, reach: &Reach) -> Vec<Vec<GlobalId>> {
    let mut locals = vec![Vec::new(); module.functions.len()];
    for id in used_globals(reach) {
        if let Storage::Frame(owner) = module.globals[id].storage {
            locals[owner].push(id);
        }
    }
    locals
}

fn piece(module: &Module, id: GlobalId, heat: Heat, work: f32) -> Piece {
    let global = &module.globals[id];
    let is_hot = heat.total >= HOT && global.section.is_none();
    Piece {
        id,
        size: global.size.into(),
        align: global.align.into(),
        heat: if is_hot { heat.total } else { 0.0 },
        computed: heat.total > 0.0,
        indexed: heat.indexed >= HOT,
        dominant: heat.indexed > work * DOMINANT,
    }
}

const CONSTANTS: &str = ".rodata.constants";
const VARIABLES: &str = ".data.variables";
const ZEROED: &str = ".bss.variables";
/// How the name of a section starts that is not always in memory.
const OVERLAY: &str = ".data.pack.";

fn section_of(global: &Global) -> &str {
    match (&global.section, global.storage) {
        (Some(section), _) => section,
        (_, Storage::Constant) => CONSTANTS,
        _ if global.bytes.is_empty() => ZEROED,
        _ => VARIABLES,
    }
}

impl Area {
    fn of(id: GlobalId, align: u32) -> Self {
        Self {
            align,
            objects: vec![(id, 0)],
            ..Self::default()
        }
    }

    fn end(&self, module: &Module) -> u32 {
        let end_of = |&(id, offset): &(GlobalId, u32)| offset + u32::from(module.globals[id].size);
        self.objects.last().map_or(self.frames_size, end_of)
    }

    fn demanded_alignment(&self, module: &Module) -> u32 {
        let aligns = self.members().map(|(id, _)| module.globals[id].align);
        aligns.max().unwrap_or(1).into()
    }

    fn append(&mut self, module: &Module, mut pieces: Vec<Piece>) {
        let mut end = self.end(module);
        pieces.order_by_key(|piece| (std::cmp::Reverse(piece.align), piece.id));
        while !pieces.is_empty() {
            // What fits in the gap before the most aligned piece goes first.
            let boundary = pieces[0].first_fit(end);
            let fits = |piece: &Piece| piece.first_fit(end) + piece.size <= boundary;
            let filler = (boundary > end)
                .then(|| pieces.iter().position(fits))
                .flatten();
            let piece = pieces.remove(filler.unwrap_or(0));
            self.objects.push((piece.id, piece.first_fit(end)));
            end = piece.first_fit(end) + piece.size;
        }
    }

    /// Starts a new area with each object that starts a page. The gap before it is then the
    /// linker's, which has code to fill it with.
    fn cut_at_pages(mut self) -> Vec<Self> {
        if self.align < PAGE {
            return vec![self];
        }
        let objects = std::mem::take(&mut self.objects);
        let (mut areas, mut start) = (vec![self], 0);
        for (id, offset) in objects {
            match areas.last_mut() {
                Some(area) if offset == start || offset % PAGE != 0 => {
                    area.objects.push((id, offset - start));
                }
                _ => {
                    start = offset;
                    areas.push(Self::of(id, PAGE));
                }
            }
        }
        areas
    }

    fn members(&self) -> impl Iterator<Item = (GlobalId, u32)> {
        self.frames.iter().chain(&self.objects).copied()
    }

    /// The alignment that keeps each of the `hot` pieces, which are sorted, inside a page. A few
    /// small ones need less than a page of it, and so less padding before the area.
    fn span_for(&self, hot: &[Piece]) -> u32 {
        let ends = self.members().filter_map(|(id, offset)| {
            let piece = hot[hot.binary_search_by_key(&id, |piece| piece.id).ok()?];
            Some(if piece.dominant {
                PAGE
            } else {
                offset + piece.size + 1
            })
        });
        ends.max()
            .map_or(1, |end| end.min(PAGE).next_power_of_two())
    }
}

impl Layout {
    /// The section of each object that does not share one with the static frames.
    pub fn sections(&self) -> impl Iterator<Item = (GlobalId, &str)> {
        let areas = self.areas.iter().filter(|area| area.frames.is_empty());
        areas.flat_map(|area| area.objects.iter().map(|it| (it.0, area.section.as_str())))
    }

    fn positions(&self, module: &Module) -> Vec<Option<Position>> {
        let mut positions = vec![None; module.globals.len()];
        for (index, area) in self.areas.iter().enumerate() {
            for (id, offset) in area.members() {
                positions[id.index()] = Some(Position {
                    area: index,
                    offset,
                    span: area.align.min(PAGE),
                });
            }
        }
        positions
    }

    fn place(
        &mut self,
        module: &mut Module,
        graph: &CallGraph,
        reach: &Reach,
        all: &[Piece],
    ) -> Result<(), Error> {
        let pieces = |ids: Vec<GlobalId>| ids.into_iter().map(|id| all[id.index()]).collect();
        let locals: Vec<Vec<Piece>> = locals_of(module, reach).into_iter().map(pieces).collect();
        let frames = Frames::new(module, graph, &locals);
        let mut sections: BTreeMap<String, Vec<Piece>> =
            BTreeMap::from([(ZEROED.into(), Vec::new())]);
        let overlaid = overlaid(module, reach);
        for id in used_globals(reach) {
            let (global, piece) = (&module.globals[id], all[id.index()]);
            if overlaid.contains(&Symbol::Global(id)) && global.section.is_none() && !piece.computed
            {
                // If it filled a gap in a page, it would stay in memory, with all that it points to.
                let mut area = Area::of(id, piece.align);
                area.section = format!("{}.{}", section_of(global), self.areas.len());
                self.add(module, area)?;
            } else if !matches!(global.storage, Storage::Frame(_)) {
                let section = sections.entry(section_of(&module.globals[id]).to_owned());
                section.or_default().push(all[id.index()]);
            }
        }
        let locals = locals.concat();
        for (section, mut pieces) in sections {
            let is_named = ![CONSTANTS, VARIABLES, ZEROED].contains(&section.as_str());
            let mut area = Area {
                section: section.clone(),
                ..Area::default()
            };
            if is_named {
                area.append(module, pieces);
                area.align = area.demanded_alignment(module);
                self.add(module, area)?;
                continue;
            }
            let mut alone = match module.is_banked {
                true => apart::take(&mut pieces, section == CONSTANTS, &module.unpaged_sizes),
                false => Vec::new(),
            };
            let mut hot = pieces.clone();
            if section == ZEROED {
                (area.frames, area.frames_size) = (frames.locals.clone(), frames.size);
                hot.extend(&locals);
            }
            alone.extend(pieces.extract_if(.., |it| it.align > PAGE));
            hot.retain(Piece::wants_page);
            hot.order_by_key(|piece| piece.id);
            area.objects = pack(&mut pieces, area.frames_size);
            let span = area.span_for(&hot);
            if span == PAGE {
                // A known page makes any index cheaper, and here it costs no padding.
                let gains = |it: &mut Piece| it.computed && it.size < PAGE && it.align < PAGE;
                area.append(module, pieces.extract_if(.., gains).collect());
            }
            area.align = span.max(area.demanded_alignment(module));
            alone.append(&mut pieces);
            let alone = alone.iter().map(|piece| Area::of(piece.id, piece.align));
            for mut area in area.cut_at_pages().into_iter().chain(alone) {
                area.section = format!("{section}.{}", self.areas.len());
                self.add(module, area)?;
            }
        }
        Ok(())
    }

    /// Keeps an area that has members, and tells them where in a page they lie.
    fn add(&mut self, module: &mut Module, mut area: Area) -> Result<(), Error> {
        if area.members().next().is_none() {
            return Ok(());
        }
        if area.end(module) > u32::from(u16::MAX) {
            return Err(too_big(module, &area));
        }
        if area.align >= PAGE || !area.frames.is_empty() {
            let label = ExternalId::at(module.externals.len());
            module.externals.push(format!("__area{}", area.section));
            area.label = Some(label);
            for (id, offset) in area.members() {
                let place = PagePlace {
                    area: label,
                    offset: offset as u16,
                };
                module.globals[id].page = (area.align >= PAGE).then_some(place);
            }
        }
        self.areas.push(area);
        Ok(())
    }

    /// Makes the lowest local of each function stand for all of them, and drops the markers.
    fn merge_frames(&mut self, module: &mut Module) {
        let mut moved: Vec<Option<(GlobalId, u16)>> = vec![None; module.globals.len()];
        for area in &mut self.areas {
            let mut lowest: BTreeMap<FunctionId, (GlobalId, u32)> = BTreeMap::new();
            area.frames.order_by_key(|&(id, offset)| (offset, id));
            for &(id, offset) in &area.frames {
                let Storage::Frame(owner) = module.globals[id].storage else {
                    continue;
                };
                let (frame, start) = *lowest.entry(owner).or_insert((id, offset));
                let distance = (offset - start) as u16;
                moved[id] = Some((frame, distance));
                if let Some(catalogue) = &mut module.catalogue {
                    catalogue.frames.insert(id, (frame, distance));
                }
                let size = module.globals[frame]
                    .size
                    .max(distance + module.globals[id].size);
                module.globals[frame].size = size;
                module.globals[frame].name =
                    format!("{}::{{locals}}", module.functions[owner].name);
            }
            area.frames = lowest.into_values().collect();
        }
        for block in module
            .functions
            .iter_mut()
            .flat_map(|function| &mut function.blocks)
        {
            block
                .instructions
                .retain(|it| !matches!(it.op, Op::LifetimeStart(_) | Op::LifetimeEnd(_)));
            for operand in block.operands_mut() {
                if let Operand::Address(Symbol::Global(id), offset) = *operand
                    && let Some((frame, distance)) = moved[id]
                {
                    *operand =
                        Operand::Address(Symbol::Global(frame), offset.wrapping_add(distance));
                }
            }
        }
    }
}

fn too_big(module: &Module, area: &Area) -> Error {
    let size = area.end(module);
    let mut globals: Vec<_> = area.members().map(|it| &module.globals[it.0]).collect();
    globals.order_by_key(|global| std::cmp::Reverse(global.size));
    let largest = globals
        .iter()
        .take(5)
        .map(|it| format!("\n  {:>5}  {}", it.size, it.name));
    Error::new(format!(
        "the program does not fit in memory: its data in {} alone takes {size} bytes, most of all{}\n\
         help: make these smaller",
        area.section,
        largest.collect::<String>()
    ))
}
