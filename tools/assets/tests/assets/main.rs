//! Pictures in, pens and screen bytes out.

mod aseprite;
mod bitmaps;
mod files;
mod palettes;
mod support;
