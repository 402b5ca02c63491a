//! What `cargo cpc asset` says about a file.

use std::path::{Path, PathBuf};

use crate::{Art, Bitmap, Error, Mode, Palette, Picture, Result};

/// How to convert a file.
#[derive(Clone, Debug)]
pub struct Options {
    /// The screen mode.
    pub mode: Mode,
    /// The file whose palette to use in place of its own.
    pub palette: Option<PathBuf>,
    /// Whether its pixels are doubled, if the user has said.
    pub doubled: Option<bool>,
}

impl From<Mode> for Options {
    fn from(mode: Mode) -> Options {
        Options {
            mode,
            palette: None,
            doubled: None,
        }
    }
}

/// A converted file.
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
    /// What its artist should know.
    pub warnings: Vec<Error>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    bitmap: Bitmap,
}

/// Converts a picture, a Tiled map or tile set, or a palette file, as the macros would.
pub fn inspect(path: impl AsRef<Path>, options: impl Into<Options>) -> Result<Report> {
    let Options {
        mode,
        palette,
        doubled,
    } = options.into();
    let mut files = Vec::new();
    let mut load = |path: &Path| -> Result<Art> {
        let art = Art::load(path)?;
        files.push(path.to_owned());
        files.extend_from_slice(art.files());
        Ok(art)
    };
    let art = load(path.as_ref())?;
    let palette = match palette {
        Some(path) => load(&path)?.palette(mode, &|_| None)?,
        None => art.palette(mode, &|_| None)?,
    };
    let mut warnings = Vec::new();
    let size = |bitmap: &Bitmap| bitmap.width_in_bytes(mode) * bitmap.height();
    let (bitmap, pens, bytes) = match art {
        Art::Map(mut level) => {
            if doubled == Some(true) {
                level.halve()?;
            }
            warnings.append(&mut level.warnings);
            let tiles = level.to_bitmap(&palette, &mut warnings)?;
            (
                level.lay_out(&tiles),
                tiles.pens().len(),
                size(&tiles) + level.cells.len(),
            )
        }
        Art::Picture(picture) | Art::TileSet(picture, _) => {
            let picture = match doubled {
                Some(true) => picture.halved()?,
                Some(false) => picture,
                None => usual_screen(&picture, mode).unwrap_or_else(|| {
                    warnings.extend(
                        picture
                            .doubt_about_doubling()
                            .filter(|_| mode == Mode::Zero),
                    );
                    picture
                }),
            };
            warnings.extend(picture.merged_shades());
            let bitmap = picture.to_bitmap(&palette)?;
            let (pens, bytes) = (bitmap.pens().len(), size(&bitmap));
            (bitmap, pens, bytes)
        }
        Art::Palette(strip) => {
            warnings.extend(strip.merged_shades());
            let pens = palette.colours().len();
            (
                Bitmap::from_fn(pens, 1, |pen, _| Some(pen as u8)),
                pens,
                pens,
            )
        }
    };
    Ok(Report {
        width: bitmap.width(),
        height: bitmap.height(),
        pens,
        palette,
        bytes,
        warnings,
        files,
        bitmap,
    })
}

/// Nothing says that the file is a screen, so only the usual size is taken for one.
fn usual_screen(picture: &Picture, mode: Mode) -> Option<Picture> {
    let screen = picture.as_enlarged_screen(mode)?;
    ((screen.width(), screen.height()) == (80 * mode.pixels_per_byte(), 200)).then_some(screen)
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
