//! Tile sets: finds a tile by its number, and cuts out its picture.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::document::Element;
use super::sources::Sources;
use crate::{Picture, Result};

/// The high bits of a tile's number in a map. The fourth is for hexagons, and may be left over.
pub(super) const FLIP_ACROSS: u32 = 1 << 31;
pub(super) const FLIP_DOWN: u32 = 1 << 30;
pub(super) const FLIP_DIAGONALLY: u32 = 1 << 29;
const NUMBER: u32 = (1 << 28) - 1;

pub(super) struct Tileset {
    pub element: Rc<Element>,
    /// Where among its children each tile that has settings of its own is.
    described: BTreeMap<u32, usize>,
}

impl Tileset {
    pub fn new(element: Rc<Element>) -> Result<Tileset> {
        if element.get("source").is_some() {
            return Err(element
                .error("a tile set's file may not lead on to another; name that one in the map"));
        }
        let tiles = element
            .children
            .iter()
            .enumerate()
            .filter(|(_, child)| child.name == "tile");
        let described = tiles
            .map(|(at, tile)| Ok((tile.required("id")?, at)))
            .collect::<Result<_>>()?;
        Ok(Tileset { element, described })
    }

    pub fn tile(&self, id: u32) -> Option<&Element> {
        self.described
            .get(&id)
            .map(|&at| &self.element.children[at])
    }

    pub fn tiles(&self) -> impl Iterator<Item = (u32, &Element)> {
        self.described
            .iter()
            .map(|(&id, &at)| (id, &self.element.children[at]))
    }

    /// A tile's picture, or `None` if there is no such tile.
    pub fn picture(&self, id: u32, sources: &mut Sources) -> Result<Option<Picture>> {
        if let Some((tile, image)) = self
            .tile(id)
            .and_then(|tile| Some((tile, tile.child("image")?)))
        {
            let picture = sources.picture(image)?;
            let size =
                |attribute, whole| Ok(tile.number::<u16>(attribute)?.map_or(whole, usize::from));
            let (x, y) = (size("x", 0)?, size("y", 0)?);
            return Ok(picture.crop(
                x,
                y,
                size("width", picture.width())?,
                size("height", picture.height())?,
            ));
        }
        let Some(image) = self.element.child("image") else {
            return Ok(None);
        };
        let sheet = sources.picture(image)?;
        let setting = |attribute| {
            Ok(usize::from(
                self.element.number::<u16>(attribute)?.unwrap_or(0),
            ))
        };
        let (width, height) = (setting("tilewidth")?, setting("tileheight")?);
        let (margin, spacing) = (setting("margin")?, setting("spacing")?);
        // Like Tiled, go by the picture as it is now: `columns` and `tilecount` may be stale or missing.
        let columns = (sheet.width() + spacing)
            .saturating_sub(margin)
            .checked_div(width + spacing);
        let Some(columns @ 1..) = columns else {
            return Ok(None);
        };
        let (column, row) = (id as usize % columns, id as usize / columns);
        let y = row.saturating_mul(height + spacing).saturating_add(margin);
        Ok(sheet.crop(margin + column * (width + spacing), y, width, height))
    }
}

/// The tile sets of a map or template, by their first numbers.
pub(super) struct Tilesets(BTreeMap<u32, Tileset>);

/// A tile that is known to exist.
pub(super) struct Found<'a> {
    pub set: &'a Tileset,
    pub element: Option<&'a Element>,
    pub picture: Picture,
}

impl Tilesets {
    pub fn of(owner: &Element, sources: &mut Sources) -> Result<Tilesets> {
        let mut sets = BTreeMap::new();
        for entry in owner.all("tileset") {
            let element = sources
                .follow(entry, "source", "tileset")?
                .unwrap_or_else(|| Rc::new(entry.clone()));
            sets.insert(entry.required("firstgid")?, Tileset::new(element)?);
        }
        Ok(Tilesets(sets))
    }

    /// The tile with this number, which `user` has; its flips are not applied.
    pub fn find(&self, gid: u32, user: &Element, sources: &mut Sources) -> Result<Found<'_>> {
        let number = gid & NUMBER;
        let missing = || {
            user.error(format!(
                "tile number {number} is in no tile set; Tiled shows it as a red cross"
            ))
        };
        let (first, set) = self.0.range(..=number).next_back().ok_or_else(missing)?;
        let picture = set.picture(number - first, sources)?.ok_or_else(missing)?;
        Ok(Found {
            set,
            element: set.tile(number - first),
            picture,
        })
    }
}

pub(super) fn is_empty(gid: u32) -> bool {
    gid & NUMBER == 0
}
