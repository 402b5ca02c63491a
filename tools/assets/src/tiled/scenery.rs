//! Pictures that lie on a map off its grid, and become part of its tiles: image layers, tile
//! objects that are no kind, and tile layers whose tiles do not fill their cells exactly.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::document::Element;
use super::grid::Grid;
use super::layers::Layer;
use super::objects;
use super::project::Project;
use super::properties::{Properties, is_set};
use super::shape::Shape;
use super::sources::Sources;
use super::tileset::Found;
use crate::{Error, Picture, Result};

/// The most pixels of cells that scenery may cover, counting each overlap and each frame.
pub(super) const MAX_COVERED: usize = 1 << 24;

/// One picture, or one animation, where it lies.
#[derive(Clone, Debug)]
pub(super) struct Decal {
    /// Each with its time in milliseconds.
    pub frames: Rc<[(Picture, u16)]>,
    /// Those of its tile.
    pub properties: Rc<Properties>,
    /// Whether its tile has the property `front`.
    pub is_in_front: bool,
    /// The place of its layer among the map's.
    pub layer: usize,
    /// The point that it turns about, from the level's top left corner.
    pub pivot: (i32, i32),
    pub degrees: f64,
    /// Its top left corner from that point, and its size, before it is turned.
    pub corner: (i32, i32),
    pub size: (i32, i32),
    /// Whether it goes on for ever, across and down.
    pub repeats: (bool, bool),
}

pub(super) struct Scenery {
    /// From the bottom up.
    decals: Vec<Decal>,
    /// Those that may reach each cell, by its place in reading order.
    cells: BTreeMap<usize, Vec<usize>>,
    /// The tile layers that it draws.
    pub layers: BTreeSet<usize>,
}

impl Scenery {
    pub fn of(grid: &Grid<'_>, sources: &mut Sources) -> Result<Scenery> {
        let objects = objects::read_all(grid, sources, &mut Vec::new())?;
        let mut decals: Vec<Decal> = objects.into_iter().filter_map(|it| it.decal).collect();
        let (mut layers, mut placed) = (BTreeSet::new(), vec![Vec::new(); grid.layers.len()]);
        for (cell, stack) in grid.cells() {
            for &(layer, gid) in stack {
                placed[layer].push((cell, gid));
            }
        }
        for (number, layer) in grid.layers.iter().enumerate() {
            let mut placed = std::mem::take(&mut placed[number]);
            if !layer.is_visible {
                // Such a layer may mark out collisions, and may have lost the pictures of other tiles.
                placed.retain(|&(_, gid)| matches!(grid.sets.described(gid), Ok(Some(_))));
            }
            if let Some(tiles) = loose_tiles(grid, number, placed, sources)? {
                decals.extend(tiles);
                layers.insert(number);
            }
            if let Some(image) = layer.element.child("image")
                && layer.is_visible
                && image.get("source").is_some()
            {
                decals.push(Decal::of_image(grid, (number, layer), image, sources)?);
            }
        }
        // The lower of two objects is in front, unless their layer is ordered by hand.
        decals.sort_by_key(|decal| {
            let layer = grid.layers[decal.layer].element;
            let is_by_height =
                layer.name == "objectgroup" && layer.get("draworder") != Some("index");
            (decal.layer, if is_by_height { decal.pivot.1 } else { 0 })
        });

        let (mut cells, mut covered) = (BTreeMap::<_, Vec<_>>::new(), 0);
        let (width, height) = grid.tile_size;
        let span = |repeats, start: i32, length: i32, side: usize, count: usize| match repeats {
            true => 0..count,
            false => {
                let end = ((start + length).max(0) as usize).div_ceil(side);
                start.max(0) as usize / side..end.min(count)
            }
        };
        for (number, decal) in decals.iter().enumerate() {
            let layer = &grid.layers[decal.layer];
            if let Some(effect) = layer.effect.as_ref().filter(|_| layer.is_visible) {
                return Err(effect.clone());
            }
            let bounds = decal.bounds();
            let columns = span(decal.repeats.0, bounds.x, bounds.width, width, grid.columns);
            let rows = span(decal.repeats.1, bounds.y, bounds.height, height, grid.rows);
            covered += columns.len() * rows.len() * width * height * decal.frames.len();
            if covered > MAX_COVERED {
                return Err(too_much(layer.element));
            }
            for row in rows {
                for column in columns.clone() {
                    cells
                        .entry(row * grid.columns + column)
                        .or_default()
                        .push(number);
                }
            }
        }
        Ok(Scenery {
            decals,
            cells,
            layers,
        })
    }

    /// What may reach a cell, given its place in reading order.
    pub fn over(&self, cell: usize) -> Vec<&Decal> {
        let numbers = self.cells.get(&cell).into_iter().flatten();
        numbers.map(|&number| &self.decals[number]).collect()
    }
}

/// The tiles that are `placed` in a layer's cells, in the order that Tiled draws them, unless each just fills its cell.
fn loose_tiles(
    grid: &Grid<'_>,
    number: usize,
    mut placed: Vec<((i32, i32), u32)>,
    sources: &mut Sources,
) -> Result<Option<Vec<Decal>>> {
    let layer = &grid.layers[number];
    let side = (grid.tile_size.0 as i32, grid.tile_size.1 as i32);
    let (mut tiles, mut pixels, mut is_loose) = (BTreeMap::new(), 0, layer.offset != (0, 0));
    for gid in placed.iter().map(|tile| tile.1).collect::<BTreeSet<u32>>() {
        let tile = grid.sets.find(gid, layer.element, sources)?;
        let is_scaled = tile.set.element.get("tilerendersize") == Some("grid");
        let mut decal = Decal::of_tile(
            (&tile, gid),
            &grid.project,
            is_scaled.then_some(side),
            layer.element,
            sources,
        )?;
        let own = (tile.picture.width() as i32, tile.picture.height() as i32);
        let (across, down) = tile.offset(if is_scaled { side } else { own })?;
        decal.corner = (across, down - decal.size.1);
        let fills = |(frame, _): &(Picture, u16)| (frame.width(), frame.height()) == grid.tile_size;
        if (across, down) == (0, 0) && decal.frames.iter().all(fills) {
            // Its cell has them already.
            decal.properties = Rc::default();
        } else {
            is_loose = true;
        }
        pixels += decal.pixels();
        if pixels > MAX_COVERED {
            return Err(too_much(layer.element));
        }
        tiles.insert(gid, decal);
    }
    let order = grid.map.get("renderorder").unwrap_or_default();
    let way = |backwards| if order.contains(backwards) { -1 } else { 1 };
    placed.sort_by_key(|((column, row), _)| (row * way("up"), column * way("left")));
    let (left, top) = grid.corner_of(layer);
    let place = |((column, row), gid): ((i32, i32), u32)| Decal {
        layer: number,
        pivot: (left + column * side.0, top + (row + 1) * side.1),
        ..tiles[&gid].clone()
    };
    Ok(is_loose.then(|| placed.into_iter().map(place).collect()))
}

pub(super) fn too_much(at: &Element) -> Error {
    at.error(format!(
        "the pictures that lie off the map's grid cover more than {MAX_COVERED} pixels; use fewer"
    ))
}

impl Decal {
    /// A tile that `user` shows, at its own size unless it has another. It is still to be placed.
    pub fn of_tile(
        (tile, gid): (&Found<'_>, u32),
        project: &Project,
        size: Option<(i32, i32)>,
        user: &Element,
        sources: &mut Sources,
    ) -> Result<Decal> {
        let frames = tile.frames(gid, user, sources)?;
        let own = (frames[0].0.width() as i32, frames[0].0.height() as i32);
        let size = size.unwrap_or(own);
        if tile.set.element.get("fillmode") == Some("preserve-aspect-fit")
            && size.0 * own.1 != size.1 * own.0
        {
            return Err(user.error(
                "a tile is scaled to other proportions than its picture's; set its tile set's fill mode to Stretch",
            ));
        }
        let described = tile.set.tile(tile.id);
        let properties = described.map(|it| project.resolve(it, it.class(), &["tile"]));
        let properties = properties.transpose()?.unwrap_or_default();
        Ok(Decal {
            frames: frames.into(),
            is_in_front: is_set(&properties, &["front"]),
            properties: Rc::new(properties),
            layer: 0,
            pivot: (0, 0),
            degrees: 0.0,
            corner: (0, 0),
            size,
            repeats: (false, false),
        })
    }

    /// The pixels in all of its frames.
    pub fn pixels(&self) -> usize {
        (self.frames.iter())
            .map(|(frame, _)| frame.width() * frame.height())
            .sum()
    }

    fn of_image(
        grid: &Grid<'_>,
        (number, layer): (usize, &Layer<'_>),
        image: &Element,
        sources: &mut Sources,
    ) -> Result<Decal> {
        let picture = sources.picture(image)?;
        let repeats = |attribute| matches!(layer.element.get(attribute), Some("1" | "true"));
        Ok(Decal {
            frames: Rc::new([(Picture::clone(&picture), 0)]),
            properties: Rc::default(),
            is_in_front: false,
            layer: number,
            pivot: grid.corner_of(layer),
            degrees: 0.0,
            // Tiled once kept an image layer's offset in these.
            corner: (layer.element.pixels("x")?, layer.element.pixels("y")?),
            size: (picture.width() as i32, picture.height() as i32),
            repeats: (repeats("repeatx"), repeats("repeaty")),
        })
    }

    /// The rectangle round it, as it lies.
    pub fn bounds(&self) -> Shape {
        let (sine, cosine) = self.degrees.to_radians().sin_cos();
        let (width, height) = self.size;
        Shape::around(
            &[(0, 0), (width, 0), (0, height), (width, height)].map(|(x, y)| {
                let (x, y) = (f64::from(self.corner.0 + x), f64::from(self.corner.1 + y));
                (
                    self.pivot.0 + (x * cosine - y * sine).round() as i32,
                    self.pivot.1 + (x * sine + y * cosine).round() as i32,
                )
            }),
        )
    }

    /// Its frames as they show in the rectangle of this size whose corner is at `(left, top)` in the level.
    pub fn cut(&self, (left, top): (i32, i32), size: (usize, usize)) -> Vec<(Picture, u16)> {
        let (sine, cosine) = self.degrees.to_radians().sin_cos();
        let along = |distance: f64, size: i32, pixels: usize, repeats: bool| {
            let pixel = (distance * pixels as f64 / f64::from(size)).floor() as i64;
            let pixel = if repeats {
                pixel.rem_euclid(pixels as i64)
            } else {
                pixel
            };
            usize::try_from(pixel).unwrap_or(usize::MAX)
        };
        let cut = |(frame, ms): &(Picture, u16)| {
            let piece = frame.derive(size.0, size.1, |x, y| {
                let x = f64::from(left + x as i32 - self.pivot.0) + 0.5;
                let y = f64::from(top + y as i32 - self.pivot.1) + 0.5;
                let across = x * cosine + y * sine - f64::from(self.corner.0);
                let down = y * cosine - x * sine - f64::from(self.corner.1);
                (
                    along(across, self.size.0, frame.width(), self.repeats.0),
                    along(down, self.size.1, frame.height(), self.repeats.1),
                )
            });
            (piece, *ms)
        };
        self.frames.iter().map(cut).collect()
    }
}
