//! `include_level!`: a map's tiles, cells, properties and objects as constants.

use std::collections::BTreeMap;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rustrad_assets::Bitmap;
use rustrad_assets::tiled::{Level, Object};
use syn::{Error, Result};

use super::kinds::{fields, state};
use super::names::{Case, Names, identifier};
use super::property::Property;
use crate::assets::arguments::Scroll;
use crate::assets::{Arguments, Files, at, bitmap, to_tokens};

pub fn level(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let arguments = Arguments::parse(input, &["mode", "palette", "kinds", "scroll"])?;
    let path = &arguments.path;
    let level = Level::load(files.find(path)?).map_err(at(path))?;
    files.note(&level.files, path)?;

    let (width, height) = level.tile_size;
    let strip = bitmap(&level.tiles, &arguments, files)?;
    // One above another, since a row of them all could be too long an array. They are solid.
    let tiles = to_tokens(&Bitmap::from_fn(
        width,
        strip.width() / width * height,
        |x, y| strip.pixel(y / height * width + x, y % height).or(Some(0)),
    ));
    let (columns, rows, count, cells) = (
        level.columns,
        level.rows,
        level.cells.len(),
        Literal::byte_string(&level.cells),
    );

    let mut names = Names::with(&[
        "TILE_WIDTH",
        "TILE_HEIGHT",
        "TILES",
        "COLUMNS",
        "ROWS",
        "CELLS",
        "OBJECTS",
    ]);
    let properties = properties(&level, &mut names)
        .map_err(|message| Error::new(path.span(), format!("{}: {message}", path.value())))?;
    let areas = areas(&level, &mut names).map_err(at(path))?;
    let objects = objects(&level, &arguments).map_err(at(path))?;
    let constants = [
        quote!(#[doc = "A tile's width in pixels."] pub const TILE_WIDTH: usize = #width;),
        quote!(#[doc = "A tile's height in lines."] pub const TILE_HEIGHT: usize = #height;),
        quote!(#[doc = "The level's width in tiles."] pub const COLUMNS: usize = #columns;),
        quote!(#[doc = "The level's height in tiles."] pub const ROWS: usize = #rows;),
        quote!(#[doc = "The distinct tiles, one above another."] pub const TILES: ::rustrad::gfx::Picture<'static> = #tiles;),
        quote!(#[doc = "The tile in each cell, in reading order."] pub static CELLS: [u8; #count] = *#cells;),
    ];
    let items = constants
        .into_iter()
        .chain(properties)
        .chain(areas)
        .chain(objects);
    Ok(quote!(#(#[allow(dead_code)] #items)*))
}

/// A constant for each of the map's properties, and a table for each of its tiles'.
fn properties(level: &Level, names: &mut Names) -> std::result::Result<Vec<TokenStream>, String> {
    let mut items = Vec::new();
    for (key, value) in &level.properties {
        let property = Property::new(key, value, Case::Constant, names)?;
        let (name, rust_type, value) = (
            &property.name,
            &property.rust_type,
            property.value(Some(value))?,
        );
        items.push(quote!(#[doc = "A property of the map."] pub const #name: #rust_type = #value;));
    }
    let tiles = &level.tile_properties;
    for (key, example) in tiles.iter().flatten().collect::<BTreeMap<_, _>>() {
        let in_tiles = |message| format!("in its tiles, {message}");
        let property = Property::new(key, example, Case::Constant, names).map_err(in_tiles)?;
        let values = tiles
            .iter()
            .map(|tile| property.value(tile.get(key)).map_err(in_tiles));
        let values = values.collect::<std::result::Result<Vec<_>, _>>()?;
        let (name, rust_type, count) = (&property.name, &property.rust_type, values.len());
        items.push(quote!(#[doc = "A property of each tile."] pub static #name: [#rust_type; #count] = [#(#values),*];));
    }
    Ok(items)
}

/// An array for each class of rectangle or point.
fn areas(level: &Level, names: &mut Names) -> rustrad_assets::Result<Vec<TokenStream>> {
    let mut classes: BTreeMap<&str, (&Object, Vec<TokenStream>)> = BTreeMap::new();
    for object in level.objects.iter().filter(|object| !object.is_tile) {
        if object.class.is_empty() {
            return Err(
                object.error("it has no class or name, so Rust cannot reach it; give it one")
            );
        }
        if object.shape.is_round || !object.properties.is_empty() {
            return Err(object.error(
                "an area is a rectangle or point with no properties; for more, place a kind's tile",
            ));
        }
        let [x, y, width, height] = words(
            object,
            [
                object.shape.x,
                object.shape.y,
                object.shape.width,
                object.shape.height,
            ],
        )?;
        let area = quote!(::rustrad::assets::Area { x: #x, y: #y, width: #width, height: #height });
        classes
            .entry(&object.class)
            .or_insert((object, Vec::new()))
            .1
            .push(area);
    }
    let constant = |(class, (first, areas)): (&str, (&Object, Vec<TokenStream>))| {
        let (name, count) = (
            names
                .add(class, Case::Constant)
                .map_err(|message| first.error(&message))?,
            areas.len(),
        );
        Ok(
            quote!(#[doc = "The areas of one class."] pub const #name: [::rustrad::assets::Area; #count] = [#(#areas),*];),
        )
    };
    classes.into_iter().map(constant).collect()
}

fn objects(level: &Level, arguments: &Arguments) -> rustrad_assets::Result<Option<TokenStream>> {
    let mut placed = level
        .objects
        .iter()
        .filter(|object| object.is_tile)
        .peekable();
    let Some(kinds) = &arguments.kinds else {
        let message = "the macro needs the module that has its kind; add an option such as `kinds = crate::kinds`";
        return placed
            .peek()
            .map_or(Ok(None), |first| Err(first.error(message)));
    };
    let (level_width, level_height) = (
        level.columns * level.tile_size.0,
        level.rows * level.tile_size.1,
    );
    let mut placements = Vec::new();
    for object in placed {
        let shape = object.shape;
        let distance = match arguments.scroll {
            Scroll::Down => shape.y,
            Scroll::Right => shape.x,
            Scroll::Up => level_height as i32 - shape.y - shape.height,
            Scroll::Left => level_width as i32 - shape.x - shape.width,
        };
        let [x, y, distance] = words(object, [shape.x, shape.y, distance])?;
        let (kind, is_flipped) = (
            starting_state(object, kinds).map_err(|message| object.error(&message))?,
            object.is_flipped,
        );
        let placement = quote!(::rustrad::assets::Placement { kind: #kind, x: #x, y: #y, is_flipped: #is_flipped, distance: #distance });
        placements.push((distance, placement));
    }
    placements.sort_by_key(|placement| placement.0);
    let (count, placements) = (
        placements.len(),
        placements.iter().map(|placement| &placement.1),
    );
    Ok(Some(quote! {
        /// The objects, in the order that the scroll reaches them.
        pub(crate) static OBJECTS: [::rustrad::assets::Placement<#kinds::Kind>; #count] = [#(#placements),*];
    }))
}

fn starting_state(object: &Object, kinds: &syn::Path) -> std::result::Result<TokenStream, String> {
    if let Some(extra) = object
        .properties
        .keys()
        .find(|&key| !object.defaults.contains_key(key))
    {
        return Err(format!(
            "its kind has no property {extra:?}; add it to the tile, or remove it here"
        ));
    }
    let name = identifier(&object.class, Case::Type)?;
    let state = state(&fields(&object.defaults)?, &object.properties)?;
    Ok(quote!(#kinds::Kind::#name(#kinds::#name { #state })))
}

fn words<const N: usize>(object: &Object, values: [i32; N]) -> rustrad_assets::Result<[i16; N]> {
    if values.iter().any(|&value| i16::try_from(value).is_err()) {
        return Err(
            object.error("it is more than 32,767 pixels from the level's edge; move it closer")
        );
    }
    Ok(values.map(|value| value as i16))
}
