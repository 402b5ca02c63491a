//! The distinct tiles that the layers of one or more maps make, and their numbers.

use std::collections::{BTreeSet, HashMap};

use super::grid::Grid;
use super::properties::{Properties, is_set};
use super::scenery::{Decal, Scenery};
use super::sources::Sources;
use super::surface::{self, Surface};
use crate::{Animation, Error, Picture, Result, Rgb};

/// The most distinct tiles in a level, since a cell is a byte.
pub const MAX_TILES: usize = 256;
/// The longest that a cell's animation may take to come round, in fiftieths of a second.
const MAX_TICKS: usize = i16::MAX as usize;

/// What shows through a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ground {
    /// Nothing, as it has no clear pixel.
    Covered,
    /// A map that has no background colour.
    Plain,
    Colour(Rgb),
}

/// What a cell shows, with all of its layers.
pub(super) struct Tile {
    pub picture: Picture,
    pub properties: Properties,
    pub ground: Ground,
    pub surface: Surface,
    /// Whether each pixel covers sprites, in reading order.
    pub front: Vec<bool>,
    /// If it is animated: the tile to show, or `None` for itself, and for how many fiftieths of a second.
    pub steps: Vec<(Option<usize>, u16)>,
    /// Where it was first met, for errors.
    pub name: String,
}

#[derive(Default)]
pub(super) struct Bank {
    pub tiles: Vec<Tile>,
}

/// A map in a bank's numbers.
pub(super) struct Numbered {
    pub cells: Vec<usize>,
    /// Its cells' tiles, and the frames of those.
    pub used: BTreeSet<usize>,
}

/// One layer's part in a cell.
struct Sheet {
    layer: usize,
    is_in_front: bool,
    frames: Vec<Picture>,
    /// The frame for each fiftieth of a second.
    ticks: Vec<usize>,
}

impl Bank {
    /// Adds the tiles that a map needs and the bank lacks. After an error it is as it was.
    pub fn add(&mut self, grid: &Grid<'_>, sources: &mut Sources) -> Result<Numbered> {
        let count = self.tiles.len();
        self.number(grid, sources)
            .inspect_err(|_| self.tiles.truncate(count))
    }

    fn number(&mut self, grid: &Grid<'_>, sources: &mut Sources) -> Result<Numbered> {
        let (mut cells, mut used) = (Vec::new(), BTreeSet::new());
        let mut seen: HashMap<&[(usize, u32)], usize> = HashMap::new();
        let scenery = Scenery::of(grid, sources)?;
        for (at, (cell, stack)) in grid.cells().enumerate() {
            let decals = scenery.over(at);
            if let Some(&number) = seen.get(stack).filter(|_| decals.is_empty()) {
                cells.push(number);
                continue;
            }
            let number = self.add_stack(grid, &scenery, stack, &decals, cell, sources)?;
            used.insert(number);
            used.extend(self.tiles[number].steps.iter().filter_map(|step| step.0));
            if used.len() > MAX_TILES {
                return Err(too_many_tiles(grid, cell));
            }
            if decals.is_empty() {
                seen.insert(stack, number);
            }
            cells.push(number);
        }
        Ok(Numbered { cells, used })
    }

    /// A hidden layer gives its properties but not its pixels, so it can mark out collisions. Scenery
    /// gives its own to each cell that it half covers, and a slope to each that it reaches.
    fn add_stack(
        &mut self,
        grid: &Grid<'_>,
        scenery: &Scenery,
        stack: &[(usize, u32)],
        decals: &[&Decal],
        cell: (i32, i32),
        sources: &mut Sources,
    ) -> Result<usize> {
        let (mut sheets, mut givers) = (Vec::new(), Vec::new());
        for &(number, gid) in stack {
            let layer = &grid.layers[number];
            let own = match grid.sets.described(gid)? {
                Some(tile) => grid.project.resolve(tile, tile.class(), &["tile"])?,
                None => Properties::new(),
            };
            if layer.offset != (0, 0) && !own.is_empty() {
                return Err(layer.element.error(
                    "a tile layer cannot be offset from the grid if its tiles have properties; set its offset, and its groups', to 0",
                ));
            }
            let mut slope = None;
            if let Some(described) = grid
                .sets
                .described(gid)?
                .filter(|_| is_set(&own, &["slope"]))
            {
                let tile = grid.sets.find(gid, layer.element, sources)?;
                slope = Some(surface::slope(
                    described,
                    gid,
                    &tile.picture,
                    grid.tile_size,
                )?);
            }
            let is_in_front = layer.is_in_front || is_set(&own, &["front"]);
            givers.push((number, own, slope));
            if layer.is_visible && !scenery.layers.contains(&number) {
                if let Some(effect) = &layer.effect {
                    return Err(effect.clone());
                }
                let tile = grid.sets.find(gid, layer.element, sources)?;
                sheets.push(Sheet::new(
                    number,
                    is_in_front,
                    tile.frames(gid, layer.element, sources)?,
                ));
            }
        }
        let corner = (
            (cell.0 - grid.origin.0) * grid.tile_size.0 as i32,
            (cell.1 - grid.origin.1) * grid.tile_size.1 as i32,
        );
        for decal in decals {
            let (layer, frames) = (&grid.layers[decal.layer], decal.cut(corner, grid.tile_size));
            let piece = &frames[0].0;
            let (width, height) = grid.tile_size;
            let is_solid = |at: &usize| piece.is_solid_at(at % width, at / width);
            let covered = (0..width * height).filter(is_solid).count();
            let is_slope = is_set(&decal.properties, &["slope"]);
            if covered * 2 >= width * height || is_slope && covered > 0 {
                let slope = is_slope.then(|| surface::outline(piece));
                givers.push((decal.layer, Properties::clone(&decal.properties), slope));
            }
            if layer.is_visible {
                let is_in_front = layer.is_in_front || decal.is_in_front;
                sheets.push(Sheet::new(decal.layer, is_in_front, frames));
            }
        }
        sheets.sort_by_key(|sheet| sheet.layer);
        givers.sort_by_key(|giver| giver.0);
        let (mut properties, mut slope) = (Properties::new(), None);
        for (_, own, line) in givers {
            properties.extend(own);
            slope = line.or(slope);
        }
        let surface = Surface::of(&properties, slope);
        let tile = |frames: &[usize]| {
            let mut picture = Picture::clear(grid.tile_size.0, grid.tile_size.1);
            let mut front = vec![false; grid.tile_size.0 * grid.tile_size.1];
            for (sheet, &frame) in sheets.iter().zip(frames) {
                let frame = &sheet.frames[frame];
                picture.paint(frame);
                for (at, covers) in front.iter_mut().enumerate() {
                    let (x, y) = (at % grid.tile_size.0, at / grid.tile_size.0);
                    *covers |= sheet.is_in_front && frame.is_solid_at(x, y);
                }
            }
            let file = grid.map.file.file_name().unwrap_or_default().display();
            Tile {
                ground: match picture.has_clear_pixels() {
                    true => grid.background.map_or(Ground::Plain, Ground::Colour),
                    false => Ground::Covered,
                },
                picture,
                front,
                surface: surface.clone(),
                properties: properties.clone(),
                steps: Vec::new(),
                name: format!("the tile at {cell:?} of {file}"),
            }
        };
        let timeline = timeline(&sheets).ok_or_else(|| {
            grid.map.error(format!(
                "the animation at {cell:?} takes more than {MAX_TICKS} fiftieths of a second to come round; \
                 shorten it, or give the tiles that overlap there the same length"
            ))
        })?;
        let mut first = tile(&timeline[0].0);
        let start = self.tiles.len();
        for (frames, ticks) in &timeline {
            let frame = tile(frames);
            let is_first =
                frame.picture.has_pixels_of(&first.picture) && frame.front == first.front;
            first
                .steps
                .push(((!is_first).then(|| self.place(frame)), *ticks));
            if self.tiles.len() - start > MAX_TILES {
                return Err(too_many_tiles(grid, cell));
            }
        }
        if first.steps.iter().all(|step| step.0.is_none()) {
            first.steps.clear();
        }
        Ok(self.place(first))
    }

    fn place(&mut self, tile: Tile) -> usize {
        let is_same = |known: &Tile| {
            known.picture.has_pixels_of(&tile.picture)
                && (&known.properties, known.ground, &known.steps)
                    == (&tile.properties, tile.ground, &tile.steps)
                && (&known.surface, &known.front) == (&tile.surface, &tile.front)
        };
        self.tiles.iter().position(is_same).unwrap_or_else(|| {
            self.tiles.push(tile);
            self.tiles.len() - 1
        })
    }
}

fn too_many_tiles(grid: &Grid<'_>, cell: (i32, i32)) -> Error {
    grid.map.error(format!(
        "at {cell:?} the map passes {MAX_TILES} distinct tiles; each flip of a tile, each overlap of \
         layers, each different piece of what lies off the grid, and each frame of an animation counts as one, so use fewer"
    ))
}

/// Each sheet's frame, and how long they all stay so, until they come round together.
fn timeline(sheets: &[Sheet]) -> Option<Vec<(Vec<usize>, u16)>> {
    let ends_all = |ticks: &usize| {
        sheets
            .iter()
            .all(|sheet| ticks.is_multiple_of(sheet.ticks.len()))
    };
    let mut timeline: Vec<(Vec<usize>, u16)> = Vec::new();
    for tick in 0..(1..=MAX_TICKS).find(ends_all)? {
        let frames = sheets
            .iter()
            .map(|sheet| sheet.ticks[tick % sheet.ticks.len()]);
        match timeline.last_mut() {
            Some((last, ticks)) if frames.clone().eq(last.iter().copied()) => *ticks += 1,
            _ => timeline.push((frames.collect(), 1)),
        }
    }
    Some(timeline)
}

impl Sheet {
    fn new(layer: usize, is_in_front: bool, frames: Vec<(Picture, u16)>) -> Sheet {
        let (frames, times): (Vec<_>, Vec<_>) = frames.into_iter().unzip();
        let (name, steps) = (String::new(), times.into_iter().enumerate().collect());
        let animation = Animation { name, steps };
        let ticks = animation.frame_at_each_tick().take(MAX_TICKS + 1).collect();
        Sheet {
            layer,
            is_in_front,
            frames,
            ticks,
        }
    }
}
