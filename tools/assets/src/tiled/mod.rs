//! Levels and kinds of object made in the Tiled map editor, in its XML or JSON forms.
//!
//! The `tiled` crate is not used: it lacks JSON and the plain XML layer encoding, has no limits,
//! and drops unknown tiles silently.

mod course;
mod document;
mod encoding;
mod grid;
mod kinds;
mod layers;
mod objects;
mod properties;
mod shape;
mod sources;
mod tileset;

use std::path::{Path, PathBuf};

pub(crate) use document::root_name;
pub use grid::{MAX_CELLS, MAX_TILES};
pub(crate) use kinds::tile_set_picture;
pub use kinds::{Kind, Kinds};
pub use objects::{MAX_OBJECTS, Object};
pub use properties::{Properties, Value};
pub use shape::Shape;

use crate::{Bitmap, Picture, Result};

/// A map, with its tile layers flattened into one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// Its width in tiles.
    pub columns: usize,
    /// Its height in tiles.
    pub rows: usize,
    /// A tile's width and height in pixels.
    pub tile_size: (usize, usize),
    /// The number of the tile in each cell, in reading order.
    pub cells: Vec<u8>,
    /// The distinct tiles side by side, in the order that they first appear.
    pub tiles: Picture,
    /// The properties of each of those tiles. Where layers overlap, the upper tile's win.
    pub tile_properties: Vec<Properties>,
    /// The objects of all the object layers, hidden ones too, in the file's order.
    pub objects: Vec<Object>,
    /// The map's own properties.
    pub properties: Properties,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

impl Level {
    /// Reads a map, with its tile sets, templates and pictures.
    pub fn load(path: impl AsRef<Path>) -> Result<Level> {
        let mut sources = sources::Sources::default();
        let map = sources.open(path.as_ref(), "map")?;
        if let Some(orientation) = map.get("orientation").filter(|&name| name != "orthogonal") {
            return Err(map.error(format!(
                "the map is {orientation}, and only an orthogonal one can be used"
            )));
        }
        let sets = tileset::Tilesets::of(&map, &mut sources)?;
        let layers = layers::of(&map)?;
        let grid = grid::flatten(&map, &layers, &sets, &mut sources)?;
        let (width, height) = grid.tile_size;
        let origin = (grid.origin.0 * width as i32, grid.origin.1 * height as i32);
        let objects = objects::Reader::new(&sets, &mut sources).read_all(&layers, origin)?;
        Ok(Level {
            columns: grid.columns,
            rows: grid.rows,
            tile_size: grid.tile_size,
            cells: grid.cells,
            tiles: grid.tiles,
            tile_properties: grid.properties,
            objects,
            properties: properties::of(&map)?,
            files: sources.into_files(),
        })
    }

    /// The whole level, drawn with the bitmap of its [`tiles`](Self::tiles). Tiles are solid on the
    /// CPC, so their clear pixels are pen 0.
    pub fn lay_out(&self, tiles: &Bitmap) -> Bitmap {
        let (width, height) = self.tile_size;
        tiles.derive(self.columns * width, self.rows * height, |x, y| {
            let tile = usize::from(self.cells[y / height * self.columns + x / width]);
            tiles
                .pixel(tile * width + x % width, y % height)
                .or(Some(0))
        })
    }
}
