//! The objects that are placed in a map.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use super::document::Element;
use super::layers::Layer;
use super::properties::{self, Properties};
use super::shape::{self, Shape};
use super::sources::Sources;
use super::tileset::{FLIP_ACROSS, FLIP_DIAGONALLY, FLIP_DOWN, Found, Tilesets};
use crate::{Error, Result};

/// The most objects in a level.
pub const MAX_OBJECTS: usize = 4096;

/// A tile or a shape in an object layer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// For a tile, the class of that tile, which names its [`Kind`](super::Kind).
    /// For a shape, its class, or failing that its name; it may have neither.
    pub class: String,
    /// Whether it is a tile.
    pub is_tile: bool,
    /// Whether its tile is flipped left to right.
    pub is_flipped: bool,
    /// Where it is, from the level's top left corner.
    pub shape: Shape,
    /// Its own, over those of its template, over those of its tile.
    pub properties: Properties,
    /// Its tile's, which are the defaults of its kind.
    pub defaults: Properties,
    place: Error,
}

impl Object {
    /// An error that names the object's file, its layer and itself.
    pub fn error(&self, message: &str) -> Error {
        self.place.followed_by(message)
    }
}

pub(super) struct Reader<'a> {
    sets: &'a Tilesets,
    sources: &'a mut Sources,
    /// The tile sets of each template.
    templates: BTreeMap<Rc<Path>, Tilesets>,
}

impl<'a> Reader<'a> {
    pub fn new(sets: &'a Tilesets, sources: &'a mut Sources) -> Reader<'a> {
        Reader {
            sets,
            sources,
            templates: BTreeMap::new(),
        }
    }

    /// `origin` is the level's top left corner in the map's own pixels.
    pub fn read_all(&mut self, layers: &[Layer<'_>], origin: (i32, i32)) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        for layer in layers {
            for element in layer.element.all("object") {
                if objects.len() == MAX_OBJECTS {
                    return Err(element.error(format!(
                        "the map has more than {MAX_OBJECTS} objects; split the level"
                    )));
                }
                let mut object = self.read(element)?;
                object.shape.x += layer.offset.0 - origin.0;
                object.shape.y += layer.offset.1 - origin.1;
                objects.push(object);
            }
        }
        Ok(objects)
    }

    fn read(&mut self, placed: &Element) -> Result<Object> {
        let mut merged = placed.clone();
        let mut sets = self.sets;
        if let Some(template) = self.sources.follow(placed, "template", "template")? {
            let base = template
                .child("object")
                .filter(|object| object.get("template").is_none());
            let base = base.ok_or_else(|| {
                template.error("a template must hold one object, which has no template itself")
            })?;
            for (attribute, value) in &base.attributes {
                merged
                    .attributes
                    .entry(attribute.clone())
                    .or_insert_with(|| value.clone());
            }
            // The template's come first, so that the object's own properties replace them.
            merged.children.splice(..0, base.children.iter().cloned());
            if placed.get("gid").is_none() {
                if !self.templates.contains_key(&template.file) {
                    self.templates.insert(
                        Rc::clone(&template.file),
                        Tilesets::of(&template, self.sources)?,
                    );
                }
                sets = &self.templates[&template.file];
            }
        }

        let mut object = Object {
            class: merged
                .class()
                .or(merged.get("name"))
                .unwrap_or_default()
                .to_owned(),
            is_tile: false,
            is_flipped: false,
            shape: shape::of(&merged)?,
            properties: Properties::new(),
            defaults: Properties::new(),
            place: placed.error(""),
        };
        if let Some(gid) = merged.number("gid")? {
            make_tile(
                &mut object,
                &merged,
                gid,
                &sets.find(gid, placed, self.sources)?,
            )?;
        }
        object.properties = object.defaults.clone();
        object.properties.extend(properties::of(&merged)?);
        Ok(object)
    }
}

fn make_tile(object: &mut Object, element: &Element, gid: u32, tile: &Found<'_>) -> Result<()> {
    let Some((described, class)) = tile.element.and_then(|tile| Some((tile, tile.class()?))) else {
        return Err(
            element.error("its tile has no class; give it one in the tile set, to name its kind")
        );
    };
    if let Some(own) = element.class().filter(|&own| own != class) {
        return Err(element.error(format!(
            "its class is {own:?} and its tile's is {class:?}; clear its own"
        )));
    }
    if gid & (FLIP_DOWN | FLIP_DIAGONALLY) != 0 {
        return Err(element.error("an object can be flipped only left to right; flip it back"));
    }
    let (width, height) = (tile.picture.width() as i32, tile.picture.height() as i32);
    if ![(0, 0), (width, height)].contains(&(object.shape.width, object.shape.height)) {
        return Err(element.error(format!(
            "an object cannot be scaled; set its size back to {width}x{height}"
        )));
    }

    // Unless its tile set says otherwise, a tile's position is its bottom left corner.
    let alignment = tile
        .set
        .element
        .get("objectalignment")
        .filter(|&name| name != "unspecified")
        .unwrap_or("bottomleft");
    let back = |size: i32, near: &str, far: &str| match (
        alignment.contains(near),
        alignment.contains(far),
    ) {
        (true, _) => 0,
        (_, true) => size,
        _ => size / 2,
    };
    let offset = |axis| {
        tile.set
            .element
            .child("tileoffset")
            .map_or(Ok(0), |offset| offset.pixels(axis))
    };
    let x = object.shape.x + offset("x")? - back(width, "left", "right");
    let y = object.shape.y + offset("y")? - back(height, "top", "bottom");
    object.shape = Shape {
        x,
        y,
        width,
        height,
        is_round: false,
    };
    (object.class, object.is_tile, object.is_flipped) =
        (class.to_owned(), true, gid & FLIP_ACROSS != 0);
    object.defaults = properties::of(described)?;
    Ok(())
}
