//! Pictures in, pens and screen bytes out.

mod aseprite;
mod bitmaps;
mod course;
mod files;
mod packing;
mod palettes;
mod support;
mod tiled;
