//! The objects that are placed in a map.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use super::document::Element;
use super::grid::Grid;
use super::layers::{self, Layer};
use super::project::Project;
use super::properties::{Properties, Value};
use super::scenery::{self, Decal, MAX_COVERED};
use super::shape::{self, Shape};
use super::sources::Sources;
use super::tileset::{FLIP_ACROSS, FLIP_DIAGONALLY, FLIP_DOWN, Found, Tilesets};
use crate::{Error, Result};

/// The most objects in a level.
pub const MAX_OBJECTS: usize = 4096;

/// What an object is to a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A tile that has a class.
    Kind,
    /// A rectangle, ellipse or point, or text or scenery that has a class or name.
    Area,
    /// A polyline, or a polygon, which is closed.
    Route {
        /// Whether it leads back to its start.
        is_closed: bool,
    },
    /// What a program needs no record of: other text and scenery, and what is hidden and could not be used.
    Note,
}

/// A tile or a shape in an object layer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// The number by which properties refer to it.
    pub id: u32,
    /// What it is.
    pub form: Form,
    /// For a tile, the class of that tile, which names its [`Kind`](super::Kind). For a shape, its
    /// class, or failing that its name, or failing that its layer's name.
    pub class: String,
    /// Whether `class` is its own, and not its layer's name.
    pub is_named: bool,
    /// Whether the editor shows it.
    pub is_visible: bool,
    /// Whether its tile is flipped left to right.
    pub is_flipped: bool,
    /// Where it is, from the level's top left corner.
    pub shape: Shape,
    /// A route's points, from that corner too.
    pub points: Vec<(i32, i32)>,
    /// Its own, over those of its template, over those of its tile, over those of its class.
    pub properties: Properties,
    /// The properties of each tile of its kind; for a shape, only those of its class.
    pub defaults: Vec<Properties>,
    /// Which of those is its own.
    pub variant: usize,
    /// Its picture, if it is scenery: a visible tile that has no class.
    pub(super) decal: Option<Decal>,
    place: Error,
}

impl Object {
    /// An error that names the object's file, its layer and itself.
    pub fn error(&self, message: &str) -> Error {
        self.place.followed_by(message)
    }
}

/// The objects of all the layers, in the file's order.
pub(super) fn read_all(
    grid: &Grid<'_>,
    sources: &mut Sources,
    warnings: &mut Vec<Error>,
) -> Result<Vec<Object>> {
    let mut reader = Reader {
        grid,
        sources,
        warnings,
        templates: BTreeMap::new(),
    };
    let (mut objects, mut pixels) = (Vec::new(), 0);
    for (number, layer) in grid.layers.iter().enumerate() {
        let (across, down) = grid.corner_of(layer);
        for element in layer.element.all("object") {
            if objects.len() == MAX_OBJECTS {
                return Err(element.error(format!(
                    "the map has more than {MAX_OBJECTS} objects; split the level"
                )));
            }
            let mut object = reader.read(element, layer)?;
            object.shape.x += across;
            object.shape.y += down;
            for point in &mut object.points {
                *point = (point.0 + across, point.1 + down);
            }
            if let Some(decal) = &mut object.decal {
                decal.layer = number;
                decal.pivot = (decal.pivot.0 + across, decal.pivot.1 + down);
                pixels += decal.pixels();
                if pixels > MAX_COVERED {
                    return Err(scenery::too_much(element));
                }
            }
            objects.push(object);
        }
    }
    for object in &objects {
        warnings.extend(broken_links(&object.properties, &objects).map(|text| object.error(&text)));
    }
    Ok(objects)
}

/// A message for each property that refers to an object that is gone.
pub(super) fn broken_links(
    properties: &Properties,
    objects: &[Object],
) -> impl Iterator<Item = String> {
    properties.iter().filter_map(|(key, value)| match *value {
        Value::Object(id @ 1..) if objects.iter().all(|object| object.id != id) => Some(format!(
            "the property {key:?} refers to object {id}, which the map lacks, so it is `None`; choose another"
        )),
        _ => None,
    })
}

struct Reader<'a> {
    grid: &'a Grid<'a>,
    sources: &'a mut Sources,
    warnings: &'a mut Vec<Error>,
    /// The tile sets of each template.
    templates: BTreeMap<Rc<Path>, Tilesets>,
}

impl Reader<'_> {
    fn read(&mut self, placed: &Element, layer: &Layer<'_>) -> Result<Object> {
        let mut merged = placed.clone();
        let mut sets = &self.grid.sets;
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

        let project = &self.grid.project;
        let name = merged.class().or(merged.get("name"));
        let mut object = Object {
            id: placed.number("id")?.unwrap_or(0),
            form: Form::Note,
            class: name
                .or(layer.element.get("name"))
                .unwrap_or_default()
                .to_owned(),
            is_named: name.is_some(),
            is_visible: layer.is_visible && merged.is_visible()?,
            is_flipped: false,
            shape: shape::bounds(&merged)?,
            points: Vec::new(),
            properties: Properties::new(),
            defaults: vec![project.defaults(merged.class(), &["object"])?],
            variant: 0,
            decal: None,
            place: placed.error(""),
        };
        match merged.number("gid")? {
            Some(gid)
                if object.is_visible || sets.described(gid)?.and_then(Element::class).is_some() =>
            {
                let tile = sets.find(gid, placed, self.sources)?;
                match tile.set.tile(tile.id).and_then(Element::class) {
                    Some(class) => make_kind(&mut object, &merged, gid, (&tile, class), project)?,
                    None => {
                        make_scenery(&mut object, &merged, (&tile, gid), project, self.sources)?;
                        self.warnings.extend(merged.class().map(|class| object.error(&format!(
                            "its tile has no class, so it is drawn into the level's tiles and does not spawn; for a kind, \
                             give the tile the class {class:?}, and for scenery, make that the object's name"
                        ))));
                    }
                }
            }
            Some(_) => {}
            None => make_shape(&mut object, &merged, self.warnings)?,
        }
        object
            .properties
            .extend(object.defaults[object.variant].clone());
        object.properties.extend(project.own(&merged)?);
        Ok(object)
    }
}

fn make_shape(object: &mut Object, element: &Element, warnings: &mut Vec<Error>) -> Result<()> {
    // The object's own outline comes after its template's.
    let outlines = ["polyline", "polygon", "text", "ellipse", "capsule"];
    let mut children = element.children.iter();
    let outline = children.rfind(|child| outlines.contains(&child.name.as_str()));
    match outline.map(|outline| (outline.name.as_str(), outline)) {
        Some((name @ ("polyline" | "polygon"), line)) => {
            object.points = shape::points(element, line)?;
            object.shape = Shape::around(&object.points);
            object.form = Form::Route {
                is_closed: name == "polygon",
            };
            return Ok(());
        }
        Some(("text", text)) => {
            if !object.is_named {
                warnings.extend(object.is_visible.then(|| {
                    object.error("the game does not draw text from a map; hide it, or name it to get it as an area")
                }));
                return Ok(());
            }
            let text = Value::Text(text.text.clone());
            object.properties.insert("text".to_owned(), text);
        }
        Some(_) => object.shape.is_round = true,
        None => {}
    }
    if shape::is_square_on(element)? {
        object.form = Form::Area;
    } else if object.is_named && object.is_visible {
        element.refuse_unless("rotation", 0.0, "a rotation")?;
    } else if object.is_visible {
        warnings.push(
            object.error("an area cannot be rotated, so it is left out; turn it back, or hide it"),
        );
    }
    Ok(())
}

fn make_scenery(
    object: &mut Object,
    element: &Element,
    (tile, gid): (&Found<'_>, u32),
    project: &Project,
    sources: &mut Sources,
) -> Result<()> {
    layers::check_plain(element)?;
    let size = Some((element.pixels("width")?, element.pixels("height")?));
    let size = size.filter(|&(width, height)| width > 0 && height > 0);
    let mut decal = Decal::of_tile((tile, gid), project, size, element, sources)?;
    decal.pivot = (element.pixels("x")?, element.pixels("y")?);
    decal.degrees = element.number("rotation")?.unwrap_or(0.0);
    decal.corner = corner(tile, decal.size)?;
    object.shape = decal.bounds();
    object.decal = Some(decal);
    if object.is_named {
        object.form = Form::Area;
    }
    Ok(())
}

/// The top left corner of a tile object of this size, from its position.
fn corner(tile: &Found<'_>, (width, height): (i32, i32)) -> Result<(i32, i32)> {
    // Unless its tile set says otherwise, a tile's position is its bottom left corner.
    let alignment = (tile.set.element.get("objectalignment"))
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
    let (across, down) = tile.offset((width, height))?;
    Ok((
        across - back(width, "left", "right"),
        down - back(height, "top", "bottom"),
    ))
}

fn make_kind(
    object: &mut Object,
    element: &Element,
    gid: u32,
    (tile, class): (&Found<'_>, &str),
    project: &Project,
) -> Result<()> {
    if let Some(own) = element.class().filter(|&own| own != class) {
        return Err(element.error(format!(
            "its class is {own:?} and its tile's is {class:?}; clear its own"
        )));
    }
    element.refuse_unless("rotation", 0.0, "a rotation")?;
    if gid & (FLIP_DOWN | FLIP_DIAGONALLY) != 0 {
        return Err(element.error("an object can be flipped only left to right; flip it back"));
    }
    let (width, height) = (tile.picture.width() as i32, tile.picture.height() as i32);
    if ![(0, 0), (width, height)].contains(&(object.shape.width, object.shape.height)) {
        return Err(element.error(format!(
            "an object cannot be scaled; set its size back to {width}x{height}"
        )));
    }

    let (across, down) = corner(tile, (width, height))?;
    let (x, y) = (object.shape.x + across, object.shape.y + down);
    object.shape = Shape {
        x,
        y,
        width,
        height,
        is_round: false,
    };
    (object.form, object.class, object.is_named) = (Form::Kind, class.to_owned(), true);
    object.is_flipped = gid & FLIP_ACROSS != 0;
    object.variant = tile
        .set
        .of_class(class)
        .take_while(|own| own.0 != tile.id)
        .count();
    object.defaults = tile.set.variants(class, project)?;
    Ok(())
}
