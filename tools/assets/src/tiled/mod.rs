//! Levels and kinds of object made in the Tiled map editor, in its XML or JSON forms.
//!
//! The `tiled` crate is not used: it lacks JSON and the plain XML layer encoding, has no limits,
//! and drops unknown tiles silently.

mod bank;
mod document;
mod encoding;
mod family;
mod grid;
mod keys;
mod kinds;
mod layers;
mod level;
mod objects;
mod project;
mod properties;
mod scenery;
mod shape;
mod sources;
mod surface;
mod tileset;
mod walls;

pub use bank::MAX_TILES;
pub(crate) use document::root_name;
pub use family::MAP_EXTENSIONS;
pub use grid::MAX_CELLS;
pub use keys::key_of;
pub(crate) use kinds::tile_set_picture;
pub use kinds::{Kind, Kinds};
pub use level::{Level, TileAnimation};
pub use objects::{Form, MAX_OBJECTS, Object};
pub use project::{Enum, projects_near};
pub use properties::{Properties, Value};
pub use shape::Shape;
pub use surface::Surface;

/// The extensions of Tiled's maps, tile sets and templates.
pub const EXTENSIONS: [&str; 8] = ["json", "tj", "tmj", "tmx", "tsj", "tsx", "tx", "xml"];
