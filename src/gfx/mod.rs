//! Drawing: sprites, tiles, text, shapes, fades and scrolling.
//!
//! A view, which is a [`Screen`] or a [`Scroller`], gives a [`Canvas`], which has the drawing methods. All of them
//! clip, so no argument can write outside the screen. `docs/graphics-speed.md` has what each costs.
//!
//! ```no_run
//! use rustrad::gfx::{Font, Mode0, Picture, Screen, Sprite, sprite};
//!
//! const SHIP: Picture = Picture::from_art(&["..11..", ".1221.", "133331"]);
//! static PLAYER: Sprite<Mode0> = sprite!(Mode0, masked, SHIP);
//!
//! let mut screen = Screen::<Mode0>::single();
//! let mut canvas = screen.canvas();
//! canvas.text(&Font::WIDE, 0, 0, 1, 0, "Hello");
//! canvas.draw(&PLAYER, 76, 100);
//! ```

mod background;
mod buffer;
mod canvas;
mod colours;
mod display;
mod format;
mod global;
mod kernels;
mod picture;
mod renderer;
mod screen;
mod scroll;
mod shapes;
mod sprite;
mod text;
mod tiles;

#[doc(inline)]
pub use crate::{
    __gfx_editable as editable, __gfx_font as font, __gfx_proportional_font as proportional_font,
    __gfx_sprite as sprite, __gfx_sprites as sprites, __gfx_text as text,
    __gfx_tile_font as tile_font, __gfx_tiles as tiles,
};
pub use background::Background;
pub use buffer::{Buffer, copy};
pub use canvas::Canvas;
pub use colours::{Fade, LineSplits, Look, Splits};
pub use display::tick;
pub(crate) use display::tick_for_panels;
pub use format::{Format, Mode0, Mode1, Mode2};
pub use picture::{CLEAR, Picture};
pub(crate) use renderer::prepare_for_load;
pub use renderer::{Backdrop, Flat, Frame, Renderer, Saved, Stamped, Tiled};
pub use screen::Screen;
pub use scroll::{Fine, PackedWalls, Scenery, ScrollView, Scroller, Walls, WallsRoom};
pub use sprite::{Erase, Overlap, Sprite};
pub use text::{Digits, Font, Lines, ProportionalFont, TileFont, Typeface, Unsigned};
pub use tiles::{Editable, EditableMap, Map, TileAnimation, Tiles};

/// What the macros expand to. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use super::kernels::ring::Stamp;
    pub use super::picture::Byte;
    pub use super::sprite::compile::Code;
    pub use super::sprite::plan::{Method, Plan};
    pub use super::sprite::stamp::{Outline, Variant};
    pub use super::sprite::tables::Pages;
    pub use super::text::{FontData, FontSheet, first_character, glyphs, refuse_character};
    pub use super::tiles::editable::Cells;
    pub use super::tiles::sheet::{Sheet, TilePages};
    pub use rustrad_macros::indexed;
}
