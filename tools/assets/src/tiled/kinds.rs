//! Kinds of object, declared as the tiles of a tile set.

use std::path::{Path, PathBuf};

use super::document::Element;
use super::properties::{self, Properties};
use super::shape::{self, Shape};
use super::sources::Sources;
use super::tileset::Tileset;
use crate::{Animation, Error, Picture, Result};

/// The most frames in all the kinds of a tile set.
const MAX_FRAMES: usize = 256;
const MAX_FRAME_SIDE: usize = 128;

/// The tiles of a tile set that have a class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kinds {
    /// In the tile set's order.
    pub kinds: Vec<Kind>,
    /// The frames of them all, side by side. Each is at the top left of a cell of [`Picture::frame_size`].
    pub frames: Picture,
    /// Each frame's own width and height.
    pub frame_sizes: Vec<(usize, usize)>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

/// A tile that has a class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kind {
    /// The class.
    pub name: String,
    /// The tile's animation, or the tile alone, as numbers of [`Kinds::frames`].
    pub animation: Animation,
    /// Its collision shapes, from the tile's top left corner.
    pub collider: Vec<Shape>,
    /// Those of its collision shapes whose class or name is `zone`, which are not in `collider`.
    pub zone: Vec<Shape>,
    /// Its custom properties.
    pub properties: Properties,
    place: Error,
}

impl Kind {
    /// An error that names the kind's file and tile.
    pub fn error(&self, message: &str) -> Error {
        self.place.followed_by(message)
    }
}

impl Kinds {
    /// Reads a tile set, in XML or JSON.
    pub fn load(path: impl AsRef<Path>) -> Result<Kinds> {
        let mut sources = Sources::default();
        let set = Tileset::new(sources.open(path.as_ref(), "tileset")?)?;
        let mut frames = Frames {
            set: &set,
            sources: &mut sources,
            frames: Vec::new(),
        };
        let mut kinds: Vec<Kind> = Vec::new();
        for (id, tile) in set.tiles() {
            let Some(name) = tile.class() else { continue };
            if kinds.iter().any(|kind| kind.name == name) {
                return Err(tile.error(format!("another tile has the class {name:?}; keep it on one, and make the rest its animation")));
            }
            let (mut collider, mut zone) = (Vec::new(), Vec::new());
            for object in tile
                .all("objectgroup")
                .flat_map(|group| group.all("object"))
            {
                let is_zone = [object.class(), object.get("name")]
                    .iter()
                    .flatten()
                    .any(|name| name.eq_ignore_ascii_case("zone"));
                if is_zone { &mut zone } else { &mut collider }.push(shape::of(object)?);
            }
            let animation = Animation {
                name: name.to_owned(),
                steps: frames.steps(id, tile)?,
            };
            let (name, properties) = (name.to_owned(), properties::of(tile)?);
            kinds.push(Kind {
                name,
                animation,
                collider,
                zone,
                properties,
                place: tile.error(""),
            });
        }
        if kinds.is_empty() {
            return Err(set
                .element
                .error("no tile has a class; give one to each tile that is a kind of object"));
        }
        let frames = frames.frames;
        let frame_sizes = frames
            .iter()
            .map(|(_, frame)| (frame.width(), frame.height()))
            .collect();
        let frames = Picture::strip(
            path.as_ref(),
            frames
                .iter()
                .map(|(id, frame)| (frame, format!("tile {id}"))),
        );
        Ok(Kinds {
            kinds,
            frames,
            frame_sizes,
            files: sources.into_files(),
        })
    }
}

/// The frames of a tile set's kinds, or its whole sheet if it has no kinds.
pub(crate) fn tile_set_picture(path: &Path) -> Result<Picture> {
    let mut sources = Sources::default();
    let set = Tileset::new(sources.open(path, "tileset")?)?;
    match set.element.child("image") {
        Some(image) if set.tiles().all(|(_, tile)| tile.class().is_none()) => {
            Ok(Picture::clone(&*sources.picture(image)?))
        }
        _ => Ok(Kinds::load(path)?.frames),
    }
}

/// The tiles that the kinds show, each once.
struct Frames<'a> {
    set: &'a Tileset,
    sources: &'a mut Sources,
    frames: Vec<(u32, Picture)>,
}

impl Frames<'_> {
    fn steps(&mut self, id: u32, tile: &Element) -> Result<Vec<(usize, u16)>> {
        let mut steps = Vec::new();
        for frame in tile
            .all("animation")
            .flat_map(|animation| animation.all("frame"))
        {
            steps.push((
                self.number(frame.required("tileid")?, tile)?,
                frame.required("duration")?,
            ));
        }
        if steps.is_empty() {
            steps.push((self.number(id, tile)?, 0));
        }
        Ok(steps)
    }

    fn number(&mut self, id: u32, user: &Element) -> Result<usize> {
        if let Some(number) = self.frames.iter().position(|frame| frame.0 == id) {
            return Ok(number);
        }
        let picture = self.set.picture(id, self.sources)?;
        let picture =
            picture.ok_or_else(|| user.error(format!("the tile set's image has no tile {id}")))?;
        if self.frames.len() == MAX_FRAMES || picture.width().max(picture.height()) > MAX_FRAME_SIDE
        {
            return Err(user.error(format!("the kinds may have {MAX_FRAMES} frames in all, of up to {MAX_FRAME_SIDE} pixels a side")));
        }
        self.frames.push((id, picture));
        Ok(self.frames.len() - 1)
    }
}
