//! Flattens the tile layers into one grid of the distinct tiles that they make.

use std::collections::{BTreeMap, HashMap};

use super::document::{Element, MAX_DISTANCE};
use super::encoding;
use super::layers::Layer;
use super::properties::{self, Properties};
use super::sources::Sources;
use super::tileset::{self, FLIP_ACROSS, FLIP_DIAGONALLY, FLIP_DOWN, Tilesets};
use crate::{Picture, Result};

/// The most cells in a level: the longest array on the CPC.
pub const MAX_CELLS: usize = 0x7FFF;
/// The most distinct tiles in a level, since a cell is a byte.
pub const MAX_TILES: usize = 256;
const MAX_TILE_SIDE: usize = 64;
const MAX_LEVEL_PIXELS: usize = 1 << 24;
/// The most cells in all the layers and chunks together.
const MAX_LAYER_CELLS: usize = 16 * MAX_CELLS;

pub(super) struct Grid {
    /// The map's own column and row of the first cell. Only an infinite map's is not (0, 0).
    pub origin: (i32, i32),
    pub columns: usize,
    pub rows: usize,
    pub tile_size: (usize, usize),
    pub cells: Vec<u8>,
    pub tiles: Picture,
    pub properties: Vec<Properties>,
}

/// The tiles in each cell, by (row, column): each one's layer and number, the lowest first.
type Stacks = BTreeMap<(i32, i32), Vec<(usize, u32)>>;

pub(super) fn flatten(
    map: &Element,
    layers: &[Layer<'_>],
    sets: &Tilesets,
    sources: &mut Sources,
) -> Result<Grid> {
    let tile_size: (usize, usize) = (map.required("tilewidth")?, map.required("tileheight")?);
    if ![tile_size.0, tile_size.1]
        .iter()
        .all(|side| (1..=MAX_TILE_SIDE).contains(side))
    {
        let (width, height) = tile_size;
        return Err(map.error(format!(
            "its tiles are {width}x{height}; make each side 1 to {MAX_TILE_SIDE} pixels"
        )));
    }
    let stacks = stacks(layers)?;
    let (origin, columns, rows) = extent(map, &stacks, tile_size)?;

    let mut painter = Painter {
        layers,
        sets,
        sources,
        tile_size,
    };
    let mut tiles: Vec<(Picture, Properties, String)> = Vec::new();
    let mut seen: HashMap<&[(usize, u32)], u8> = HashMap::new();
    let mut cells = Vec::with_capacity(columns * rows);
    for at in 0..columns * rows {
        let (column, row) = (
            origin.0 + (at % columns) as i32,
            origin.1 + (at / columns) as i32,
        );
        let stack = stacks.get(&(row, column)).map_or(&[][..], Vec::as_slice);
        if !seen.contains_key(stack) {
            let (picture, properties) = painter.paint(stack, (column, row))?;
            let same = tiles
                .iter()
                .position(|tile| tile.0.has_pixels_of(&picture) && tile.1 == properties);
            let index = same.unwrap_or_else(|| {
                tiles.push((
                    picture,
                    properties,
                    format!("the tile at ({column}, {row})"),
                ));
                tiles.len() - 1
            });
            let index = u8::try_from(index).map_err(|_| {
                map.error(format!(
                    "at ({column}, {row}) the map passes {MAX_TILES} distinct tiles; each flip of a tile, and each \
                     overlap of layers, counts as one, so use fewer"
                ))
            })?;
            seen.insert(stack, index);
        }
        cells.push(seen[stack]);
    }
    let strip = Picture::strip(
        &map.file,
        tiles.iter().map(|tile| (&tile.0, tile.2.clone())),
    );
    let properties = tiles.into_iter().map(|tile| tile.1).collect();
    Ok(Grid {
        origin,
        columns,
        rows,
        tile_size,
        cells,
        tiles: strip,
        properties,
    })
}

fn stacks(layers: &[Layer<'_>]) -> Result<Stacks> {
    let (mut stacks, mut total) = (Stacks::new(), 0);
    for (number, layer) in layers.iter().enumerate() {
        let Some(data) = layer.element.child("data") else {
            continue;
        };
        let mut parts: Vec<(&Element, &Element)> =
            data.all("chunk").map(|chunk| (chunk, chunk)).collect();
        if parts.is_empty() && (!data.text.trim().is_empty() || data.child("tile").is_some()) {
            parts.push((layer.element, data));
        }
        for (frame, holder) in parts {
            let (width, height): (u16, u16) = (frame.required("width")?, frame.required("height")?);
            let (left, top) = (frame.pixels("x")?, frame.pixels("y")?);
            let count = usize::from(width) * usize::from(height);
            total += count;
            if total > MAX_LAYER_CELLS {
                return Err(frame.error(format!(
                    "the layers have more than {MAX_LAYER_CELLS} cells in all; split the level"
                )));
            }
            for (at, gid) in (0..).zip(encoding::gids(data, holder, count)?) {
                if !tileset::is_empty(gid) {
                    let cell = (top + at / i32::from(width), left + at % i32::from(width));
                    stacks.entry(cell).or_default().push((number, gid));
                }
            }
        }
    }
    Ok(stacks)
}

/// The first cell, and the columns and rows. An infinite map is cropped to its tiles.
fn extent(
    map: &Element,
    stacks: &Stacks,
    tile_size: (usize, usize),
) -> Result<((i32, i32), usize, usize)> {
    let span = |along: fn(&(i32, i32)) -> i32| {
        let first = stacks.keys().map(along).min().unwrap_or(0);
        (
            first,
            stacks
                .keys()
                .map(along)
                .max()
                .map_or(0, |last| (last - first) as usize + 1),
        )
    };
    let ((left, columns), (top, rows)) = match map.get("infinite") {
        Some("1") => (span(|cell| cell.1), span(|cell| cell.0)),
        _ => ((0, map.required("width")?), (0, map.required("height")?)),
    };
    let fits = |cells: usize, side: usize| cells.saturating_mul(side) <= MAX_DISTANCE as usize;
    if !(1..=MAX_CELLS).contains(&columns.saturating_mul(rows))
        || !fits(columns, tile_size.0)
        || !fits(rows, tile_size.1)
    {
        return Err(map.error(format!(
            "the map is {columns}x{rows} tiles; it may have 1 to {MAX_CELLS} cells, and {MAX_DISTANCE} pixels a side"
        )));
    }
    if columns * rows * tile_size.0 * tile_size.1 > MAX_LEVEL_PIXELS {
        return Err(map.error(format!(
            "the map has more than {MAX_LEVEL_PIXELS} pixels; split the level"
        )));
    }
    Ok(((left, top), columns, rows))
}

struct Painter<'a> {
    layers: &'a [Layer<'a>],
    sets: &'a Tilesets,
    sources: &'a mut Sources,
    tile_size: (usize, usize),
}

impl Painter<'_> {
    /// A hidden layer gives its properties but not its pixels, so it can mark out collisions.
    fn paint(
        &mut self,
        stack: &[(usize, u32)],
        (column, row): (i32, i32),
    ) -> Result<(Picture, Properties)> {
        let (width, height) = self.tile_size;
        let (mut picture, mut merged) = (Picture::clear(width, height), Properties::new());
        for &(layer, gid) in stack {
            let layer = &self.layers[layer];
            let refuse = |what: &str| {
                Err(layer
                    .element
                    .error(format!("the tile at ({column}, {row}) {what}")))
            };
            let tile = self.sets.find(gid, layer.element, self.sources)?;
            if let Some(element) = tile.element {
                merged.extend(properties::of(element)?);
            }
            if !layer.is_visible {
                continue;
            }
            let flipped = tile.picture.flipped(
                gid & FLIP_DIAGONALLY != 0,
                gid & FLIP_ACROSS != 0,
                gid & FLIP_DOWN != 0,
            );
            if (flipped.width(), flipped.height()) != self.tile_size {
                let size = format!("{}x{}", flipped.width(), flipped.height());
                return refuse(&format!(
                    "is {size} as it lies, and the map's are {width}x{height}; use tiles of that size"
                ));
            }
            if tile
                .element
                .is_some_and(|element| element.child("animation").is_some())
            {
                return refuse(
                    "is animated, which only objects can be; place it in an object layer",
                );
            }
            if let Some(offset) = tile.set.element.child("tileoffset") {
                offset.refuse_unless("x", 0.0, "a drawing offset")?;
                offset.refuse_unless("y", 0.0, "a drawing offset")?;
            }
            picture.paint(&flipped);
        }
        Ok((picture, merged))
    }
}
