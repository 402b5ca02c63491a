//! What `cargo cpc asset` says about a file.

use std::collections::BTreeSet;
use std::path::Path;

use crate::tiled::{self, Level};
use crate::{Bitmap, Mode, Palette, Picture, Result, file};

/// A file converted with its own palette.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Its width in CPC pixels.
    pub width: usize,
    /// Its height in CPC pixels.
    pub height: usize,
    /// How many different pens its solid pixels use.
    pub pens: usize,
    /// The colour of each pen.
    pub palette: Palette,
    /// Its size as plain screen data; for a map, that of its tiles and cells.
    pub bytes: usize,
    bitmap: Bitmap,
}

/// Converts a picture, a Tiled map or a tile set as the macros would, given no palette.
pub fn inspect(path: impl AsRef<Path>, mode: Mode) -> Result<Report> {
    let path = path.as_ref();
    let contents = file::read(path)?;
    let (picture, level) = match tiled::root_name(path, &contents)?.as_deref() {
        None => (Picture::decode(path, &contents)?, None),
        Some("tileset") => (tiled::tile_set_picture(path)?, None),
        Some(_) => {
            let level = Level::load(path)?;
            (level.tiles.clone(), Some(level))
        }
    };
    let palette = picture.palette(mode)?;
    let mut bitmap = picture.to_bitmap(&palette)?;
    let pens = pixels(&bitmap).flatten().collect::<BTreeSet<u8>>().len();
    let mut bytes = bitmap.width_in_bytes(mode) * bitmap.height();
    if let Some(level) = &level {
        bytes += level.cells.len();
        bitmap = level.lay_out(&bitmap);
    }
    Ok(Report {
        width: bitmap.width(),
        height: bitmap.height(),
        pens,
        palette,
        bytes,
        bitmap,
    })
}

impl Report {
    /// A PNG file of it in the CPC's colours, one image pixel for each CPC pixel. Clear pixels stay clear.
    pub fn preview_png(&self) -> Vec<u8> {
        let has_alpha = pixels(&self.bitmap).any(|pixel| pixel.is_none());
        let mut data = Vec::new();
        for pixel in pixels(&self.bitmap) {
            data.extend(self.palette.colours()[usize::from(pixel.unwrap_or(0))].rgb());
            if has_alpha {
                data.push(if pixel.is_some() { u8::MAX } else { 0 });
            }
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(
            &mut file,
            self.bitmap.width() as u32,
            self.bitmap.height() as u32,
        );
        encoder.set_color(if has_alpha {
            png::ColorType::Rgba
        } else {
            png::ColorType::Rgb
        });
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&data));
        written.expect("the data has the header's size, and memory takes any write");
        file
    }
}

fn pixels(bitmap: &Bitmap) -> impl Iterator<Item = Option<u8>> {
    (0..bitmap.height()).flat_map(move |y| (0..bitmap.width()).map(move |x| bitmap.pixel(x, y)))
}
