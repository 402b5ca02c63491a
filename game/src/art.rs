//! The files in `assets`, as the CPC draws them.

use rustrad::assets::{Packed, include_frames, include_palette, include_picture, include_screen};
use rustrad::gfx::{self, Flat, Mode0, Picture, Sprite, TileFont};
use rustrad::hw::Colour;

pub const PALETTE: [Colour; 16] = include_palette!("assets/palette.png");

/// The pen behind everything.
pub const BACKDROP: u8 = 0;
/// The pen of the warden's hide, and of the light on the rocks.
pub const GLOW: u8 = 3;

/// Every picture is in the one palette.
macro_rules! art {
    ($path:literal) => {
        include_picture!($path, palette = "assets/palette.png")
    };
    ($path:literal, $width:literal x $height:literal) => {
        include_frames!(
            $path,
            size = ($width, $height),
            palette = "assets/palette.png"
        )
    };
}

/// The walls, the panel and the logo.
pub static SCENERY: Packed<0x4000> =
    include_screen!("assets/scenery.tmx", palette = "assets/palette.png");
pub static LIFE: Sprite<Mode0> = gfx::sprite!(Mode0, compact, art!("assets/life.png"));

pub const LETTER_WIDTH: u8 = 6;
pub static FONT: TileFont<Mode0> = gfx::tile_font!(Mode0, art!("assets/font.png"), 6, 8, b' ');

/// Lays the frames of several sheets end to end in `FRAMES`, and names the first of each.
macro_rules! frames {
    ($($name:ident: $method:ident $sheet:expr, [$($frame:literal)*];)*) => {
        mod sheets {
            use super::*;
            $(pub const $name: &[Picture] = &$sheet;)*
        }
        pub static FRAMES: [Sprite<Mode0, Flat>; [$($($frame,)*)*].len()] =
            [$($(gfx::sprite!(Mode0, $method, sheets::$name[$frame]),)*)*];
        frames!(@name 0; $($name [$($frame)*])*);
    };
    (@name $first:expr; $name:ident [$($frame:literal)*] $($rest:tt)*) => {
        pub const $name: u8 = $first;
        frames!(@name $name + [$($frame),*].len() as u8; $($rest)*);
    };
    (@name $end:expr;) => {};
}

frames! {
    SHIP: compiled art!("assets/ship.png", 10 x 16), [0 1 2 3];
    BULLET: compiled art!("assets/bullet.png", 2 x 8), [0];
    BAT: compiled art!("assets/bat.png", 8 x 14), [0 1 2];
    SAUCER: compiled art!("assets/saucer.png", 8 x 14), [0 1 2];
    WASP: compiled art!("assets/wasp.png", 8 x 14), [0 1];
    JELLY: compiled art!("assets/jelly.png", 8 x 14), [0 1 2];
    MINE: compiled art!("assets/mine.png", 8 x 14), [0 1];
    SHARD: compiled art!("assets/shard.png", 4 x 6), [0 1];
    BLAST: compiled art!("assets/blast.png", 8 x 14), [0 1 2 3 4];
    GEM: compiled art!("assets/gem.png", 8 x 14), [0 1 2];
    WARDEN: masked art!("assets/warden.png", 16 x 24), [0 1];
    DUST: compiled art!("assets/dust.png", 2 x 4), [0 1];
}

/// The frame that a three-frame sheet shows at this time, going back and forth.
pub fn to_and_fro(first: u8, time: u8) -> u16 {
    let step = time >> 2 & 3;
    u16::from(first + if step == 3 { 1 } else { step })
}

/// The frame that a two-frame sheet shows at this time.
pub fn flicker(first: u8, time: u8) -> u16 {
    u16::from(first + (time >> 2 & 1))
}
