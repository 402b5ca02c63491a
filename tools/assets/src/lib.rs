//! Converts pictures, maps and music to Amstrad CPC data. Rustrad's asset macros and `cargo cpc asset` are built on it.
//!
//! A [`Picture`] has a file's own colours. With a [`Palette`], its own or another, it becomes a
//! [`Bitmap`] of pens, which is cut into frames and packed into screen bytes.
//!
//! ```no_run
//! use rustrad_assets::{Mode, Picture};
//!
//! let sheet = Picture::load("ship.png")?;
//! let palette = sheet.palette(Mode::Zero)?;
//! for frame in sheet.to_bitmap(&palette)?.frames(8, 16)? {
//!     println!("{:02X?}", frame.bytes(Mode::Zero));
//! }
//! # Ok::<(), rustrad_assets::Error>(())
//! ```

#![forbid(unsafe_code)]

mod animation;
mod art;
mod bitmap;
mod cache;
mod colour;
mod error;
mod file;
mod mode;
mod music;
mod pack;
mod package;
mod palette;
mod picture;
mod report;
pub mod tiled;
pub mod trim;

pub use animation::Animation;
pub use art::Art;
pub use bitmap::Bitmap;
pub use colour::{Colour, Rgb};
pub use error::{Error, Result};
pub use file::MAX_FILE_BYTES;
pub use mode::Mode;
pub use music::{Choice, Contents, Effect, EffectStep, MAX_SONG_FRAMES, Song, SongFrame, Voice};
pub use pack::{MAX_PACKED_BYTES, Packed};
pub use package::files_in;
pub use palette::Palette;
pub use picture::{Keys, MAX_PIXELS, MAX_SIDE, Picture};
pub use report::{Options, Report, inspect};
