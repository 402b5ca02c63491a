//! Brings an artist's files into a program at build time.
//!
//! Paths start from the folder of the package's `Cargo.toml`, and the package is rebuilt when a file
//! changes. Pictures are PNG or Aseprite files. `docs/asset-rules.md` has the rules and the limits.
//!
//! ```
//! use rustrad::assets::{include_frames, include_palette};
//! use rustrad::{gfx::Picture, hw::Colour};
//!
//! const PALETTE: [Colour; 4] = include_palette!("tests/assets/files/moth.aseprite", mode = 1);
//! const MOTH: [Picture; 3] = include_frames!("tests/assets/files/moth.aseprite", mode = 1);
//! assert_eq!((PALETTE[1], MOTH[0].width()), (Colour::Orange, 8));
//! ```
//!
//! | Option | Meaning | Default |
//! |---|---|---|
//! | `mode = 1` | the screen mode, which limits the pens | 0 |
//! | `palette = "other.png"` or `palette = [0, 26, 6]` | a palette file or another file's palette, or firmware colour numbers | the `palette` in `Cargo.toml`, or else the picture's own |
//! | `clear = 0xFF00FF` | a colour that stands for a clear pixel | only alpha is clear |
//! | `doubled = true` | each CPC pixel is drawn as two, side by side | only a screen that must be |

mod depend;

// The types of what the macros give.
#[doc(no_inline)]
pub use crate::engine::{Area, Placement, Roster, Route, Spawn, Spawner, Target, Update};
#[doc(no_inline)]
pub use crate::gfx::TileAnimation;
pub use crate::packed::Packed;

/// Takes a path, a `tag = "name"`, and nothing else. Index it with [`frame::cycle`](crate::frame::cycle) of its length.
pub use rustrad_macros::include_animation;
/// Takes a path, `instrument = "name"` or its number, `priority` (0 if not given), and `note`, which an
/// Arkos Tracker song can supply itself.
///
/// ```
/// use rustrad::{assets::include_effect, audio::Effect};
///
/// static THUD: Effect = include_effect!("examples/sound/lanterns.tune", instrument = 1, note = "c3");
/// ```
pub use rustrad_macros::include_effect;
/// Takes a path, `size = (width, height)` in pixels unless the file is Aseprite's, and the
/// [options](self).
pub use rustrad_macros::include_frames;
/// Takes a path and the [options](self) `mode`, `palette` and `doubled`. Each class that a tile has is a kind.
/// With `behaviour = false` the kinds are only data, and need not be objects.
///
/// | Item | What it is |
/// |---|---|
/// | a struct for each kind | its state: a field for each of the tile's properties |
/// | `NEW`, `ANIMATION` on each | the tile's own values; the frame for each fiftieth of a second |
/// | `VARIANTS`, `ANIMATIONS`, the field `variant` | the same for each tile, if several have the class |
/// | `mod enums` | the enums of the Tiled project |
/// | `enum Kind` | any of the kinds, with its state; it is [`Spawn`] |
/// | `FRAMES` | a `gfx::Picture` for each frame |
///
/// List each struct in [`objects!`](crate::objects), and implement [`Update`] for it.
/// `examples/minefield` is a whole program.
pub use rustrad_macros::include_kinds;
/// Takes a path, the [options](self) `mode`, `palette` and `doubled`, `kinds = path::to::module` if the
/// map has kinds' tiles as objects, and `scroll = up`, `down`, `left` or `right` (the default). It has the same
/// tiles as the package's other levels on its tile sets, or as those in `levels = ["folder", "map.tmx"]`.
/// With `encoding = walls` it has [`WALLS`](crate::gfx::PackedWalls) in place of its tiles and cells.
///
/// | Item | What it is |
/// |---|---|
/// | `TILES`, `TILE_WIDTH`, `TILE_HEIGHT` | a `gfx::Picture` of the distinct tiles, and their size in pixels |
/// | `CELLS`, `COLUMNS`, `ROWS` | the tile in each cell, in reading order |
/// | `FOREGROUND` | like `TILES`, and clear where a tile does not cover sprites |
/// | `SURFACES` | what each tile is to a [`Terrain`](crate::engine::Terrain) |
/// | `TILE_ANIMATIONS` | a [`TileAnimation`] for each tile that is animated |
/// | one for each tile property | a table of its value, by tile |
/// | one for each map property | its value |
/// | one for each class of shape | an array of [`Area`] or [`Route`] |
/// | one for each property of those | an array of its values |
/// | `OBJECTS` | a [`Placement`] for each tile object, for a [`Spawner`] |
pub use rustrad_macros::include_level;
/// Takes only a path. The file has 1 to 32,767 bytes.
///
/// ```
/// use rustrad::assets::{Packed, include_packed};
///
/// static STORY: Packed<360> = include_packed!("tests/assets/files/story.txt");
///
/// let mut text = [0; 360];
/// STORY.unpack(&mut text);
/// assert!(text.starts_with(b"The moth") && STORY.packed_size() < 200);
/// ```
pub use rustrad_macros::include_packed;
/// Takes the path of a palette file, picture, map or tile set, and the [options](self) `mode` and `clear`.
/// With no path it gives the palette that `Cargo.toml` names. Pens that the file does not need are black.
pub use rustrad_macros::include_palette;
/// Takes a path and the [options](self).
pub use rustrad_macros::include_picture;
/// Takes the path of a picture or of a Tiled map, as wide as the screen, and the [options](self).
pub use rustrad_macros::include_screen;
/// Takes a path, `once` to end the song where it would loop, and `subsong = 2` or `subsong = "title"`.
/// `docs/sound.md` has the formats.
///
/// ```
/// static THEME: rustrad::audio::Song = rustrad::assets::include_song!("examples/sound/lanterns.tune");
/// assert!(THEME.size() < 5000);
/// ```
pub use rustrad_macros::include_song;
