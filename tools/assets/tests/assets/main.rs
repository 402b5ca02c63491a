//! Pictures in, pens and screen bytes out.

mod bitmaps;
mod files;
mod palettes;
mod support;
