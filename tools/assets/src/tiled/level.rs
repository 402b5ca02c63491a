//! A map as a program gets it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::bank::{Bank, Ground, MAX_TILES, Numbered};
use super::family;
use super::grid::Grid;
use super::objects::{self, Object};
use super::project::Enum;
use super::properties::{Properties, Value};
use super::sources::Sources;
use super::surface::Surface;
use crate::{Bitmap, Colour, Error, Keys, Mode, Palette, Picture, Result, Rgb};

/// A map, with its tile layers flattened into one.
#[derive(Clone, Debug)]
pub struct Level {
    /// Its width in tiles.
    pub columns: usize,
    /// Its height in tiles.
    pub rows: usize,
    /// A tile's width and height in pixels.
    pub tile_size: (usize, usize),
    /// The number of the tile in each cell, in reading order.
    pub cells: Vec<u8>,
    /// The distinct tiles side by side, with those of the levels that it shares them with.
    pub tiles: Picture,
    /// The properties of each of those tiles. Where layers overlap, the upper tile's win.
    pub tile_properties: Vec<Properties>,
    /// What each of them is to something that walks.
    pub surfaces: Vec<Surface>,
    /// For each of them, whether each of its pixels covers sprites, in reading order.
    pub fronts: Vec<Vec<bool>>,
    /// An example of each property in their tile sets, whether or not a tile with it is placed.
    pub tile_set_properties: Properties,
    /// The tiles that are animated, in order.
    pub tile_animations: Vec<TileAnimation>,
    /// The objects of all the object layers, hidden ones too, in the file's order.
    pub objects: Vec<Object>,
    /// The map's own properties.
    pub properties: Properties,
    /// The enums of its project.
    pub enums: Vec<Rc<Enum>>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// What its maker should know.
    pub warnings: Vec<Error>,
    path: PathBuf,
    /// For each tile, what shows through it, and whether this level uses it.
    grounds: Vec<Ground>,
    is_own: Vec<bool>,
}

/// How a tile changes. Its frames are tiles too, with the same properties.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileAnimation {
    /// The number that its cells have. It looks like the first frame.
    pub tile: u8,
    /// Each tile to show, and for how many fiftieths of a second.
    pub steps: Vec<(u8, u16)>,
}

impl Level {
    /// Reads a map, with its project, tile sets, templates and pictures. It has only its own tiles.
    pub fn load(path: impl AsRef<Path>) -> Result<Level> {
        Level::load_among(path, &[])
    }

    /// Reads a map, and gives it the same tiles and tile numbers as the maps on the same tile sets
    /// that are among `places`: files, or folders to look through. A map that cannot be used is left out.
    pub fn load_among(path: impl AsRef<Path>, places: &[PathBuf]) -> Result<Level> {
        let (path, mut sources) = (path.as_ref(), Sources::default());
        let map = sources.open(path, "map")?;
        let grid = Grid::new(&map, &mut sources)?;
        let mut bank = Bank::default();
        let mut numbered = bank.add(&grid, &mut sources)?;
        let mut warnings = Vec::new();
        let objects = objects::read_all(&grid, &mut sources, &mut warnings)?;
        let properties = grid.project.resolve(&map, map.get("class"), &["map"])?;
        warnings.extend(objects::broken_links(&properties, &objects).map(|text| map.error(text)));

        let others = family::maps_in(places, path)?;
        // An edit may bring any of them onto its tile sets.
        let mut files: Vec<_> = others.iter().map(|map| map.file.to_path_buf()).collect();
        let others = others
            .iter()
            .filter_map(|map| Grid::new(map, &mut sources).ok());
        let others: Vec<Grid<'_>> = others.collect();
        let family = family::of(&grid, &others);
        if family.len() > 1 {
            (bank, numbered) = share(&grid, &family, &mut sources).ok_or_else(|| {
                map.error(format!(
                    "it and the {} other maps on its tile sets have more than {MAX_TILES} distinct tiles, too many \
                     for one `TILES`; name those that it shares with in `levels = [..]`, or none with `levels = []`",
                    family.len() - 1
                ))
            })?;
        }
        files.extend(sources.into_files());
        files.sort();
        files.dedup();

        let names = bank
            .tiles
            .iter()
            .map(|tile| (&tile.picture, tile.name.clone()));
        let tiles = (0..=u8::MAX).zip(&bank.tiles);
        let animations = tiles
            .filter(|(_, tile)| !tile.steps.is_empty())
            .map(|(number, tile)| {
                let step = |&(frame, ticks): &(Option<usize>, u16)| {
                    (frame.map_or(number, |frame| frame as u8), ticks)
                };
                TileAnimation {
                    tile: number,
                    steps: tile.steps.iter().map(step).collect(),
                }
            });
        Ok(Level {
            columns: grid.columns,
            rows: grid.rows,
            tile_size: grid.tile_size,
            cells: numbered.cells.iter().map(|&cell| cell as u8).collect(),
            tiles: Picture::strip(path, names),
            tile_set_properties: family.iter().flat_map(|grid| examples(grid)).collect(),
            tile_animations: animations.collect(),
            objects,
            properties,
            enums: grid.project.enums.clone(),
            files,
            warnings,
            path: path.to_owned(),
            grounds: bank.tiles.iter().map(|tile| tile.ground).collect(),
            is_own: (0..bank.tiles.len())
                .map(|tile| numbered.used.contains(&tile))
                .collect(),
            surfaces: bank.tiles.iter().map(|tile| tile.surface.clone()).collect(),
            fronts: bank.tiles.iter().map(|tile| tile.front.clone()).collect(),
            tile_properties: bank.tiles.into_iter().map(|tile| tile.properties).collect(),
        })
    }

    /// Takes one pixel of each pair in its tiles, and halves every distance across.
    pub fn halve(&mut self) -> Result<()> {
        self.tiles = self.tiles.halved()?;
        self.tile_size.0 /= 2;
        self.surfaces.iter_mut().for_each(Surface::halve);
        for front in &mut self.fronts {
            *front = front.iter().copied().step_by(2).collect();
        }
        for object in &mut self.objects {
            object.shape.halve();
            for point in &mut object.points {
                point.0 = point.0.div_euclid(2);
            }
        }
        Ok(())
    }

    /// Whether, as a screen, it certainly has doubled pixels: it is too wide for one, and all are in pairs.
    pub fn is_doubled_screen(&self, mode: Mode) -> bool {
        let size = (
            self.columns * self.tile_size.0,
            self.rows * self.tile_size.1,
        );
        mode == Mode::Zero && !mode.could_show(size) && self.tiles.halved().is_ok()
    }

    /// Its own palette: that of its tiles' picture, and then a pen for its background if there is room.
    pub fn palette(&self, mode: Mode, keys: Keys<'_>) -> Result<Palette> {
        let mut palette = (self.tiles.palette_with(mode, keys)).or_else(|_| {
            self.tiles
                .with_only(&self.is_own, None)
                .palette_with(mode, keys)
        })?;
        for ground in &self.grounds {
            match *ground {
                Ground::Colour(shade) => _ = palette.claim(shade),
                // Pen 0 is then only the colour of the picture's first pixel.
                Ground::Plain if !palette.is_ordered() => {
                    palette.ground = palette.claim(Colour::BLACK.rgb()).unwrap_or(0);
                }
                _ => {}
            }
        }
        Ok(palette)
    }

    /// Its [`tiles`](Self::tiles) in the pens of `palette`, over its background colour. What is still
    /// clear has no colour of its own. Another level's tile is left clear if the palette lacks its colours.
    pub fn to_bitmap(&self, palette: &Palette, warnings: &mut Vec<Error>) -> Result<Bitmap> {
        let bitmap = self
            .tiles
            .with_only(&self.is_own, Some(palette))
            .to_bitmap(palette)?;
        warnings.extend(self.tiles.with_only(&self.is_own, None).merged_shades());
        if let Some(colour) = self
            .background()
            .filter(|&colour| palette.pen_of(colour).is_none())
        {
            let message = format!(
                "the palette has no pen for the map's background colour, {colour}, so pen 0 shows instead; \
                 change it in the map's properties to one of: {palette}"
            );
            warnings.push(Error::new(&self.path, message));
        }
        let pen = |shade: Rgb| palette.pen_of(Colour::nearest(shade));
        Ok(bitmap.derive(bitmap.width(), bitmap.height(), |x, y| {
            bitmap
                .pixel(x, y)
                .or_else(|| match self.grounds[x / self.tile_size.0] {
                    Ground::Colour(shade) => pen(shade),
                    _ => Some(palette.ground).filter(|&pen| pen != 0),
                })
        }))
    }

    /// Its background colour, if it has one and that shows.
    pub fn background(&self) -> Option<Colour> {
        (self.grounds.iter().zip(&self.is_own)).find_map(|tile| match tile {
            (&Ground::Colour(shade), true) => Some(Colour::nearest(shade)),
            _ => None,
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

    /// An error that names the map's file.
    pub fn error(&self, message: &str) -> Error {
        Error::new(&self.path, message)
    }
}

/// The tiles of a whole family, and `own` in their numbers; `None` if they are too many.
fn share(own: &Grid<'_>, family: &[&Grid<'_>], sources: &mut Sources) -> Option<(Bank, Numbered)> {
    let mut bank = Bank::default();
    for grid in family {
        // Another map's faults are for its own macro to report, if it has one.
        _ = bank.add(grid, sources);
        if bank.tiles.len() > MAX_TILES {
            return None;
        }
    }
    let numbered = bank.add(own, sources).ok()?;
    Some((bank, numbered))
}

/// The properties of all the tiles in the sets that a map's tile layers use.
fn examples(grid: &Grid<'_>) -> Vec<(String, Value)> {
    let sets = grid.sets_in(|_| true);
    let tiles = sets.iter().flat_map(|set| set.tiles());
    let resolved = tiles.map(|(_, tile)| grid.project.resolve(tile, tile.class(), &["tile"]));
    resolved.flatten().flatten().collect()
}
