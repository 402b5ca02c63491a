//! Pictures as PNG files.

use std::io::Cursor;
use std::path::Path;

use super::{LINE_HEIGHT, Picture, palette};
use crate::{Error, Result, files};

const LARGEST_FILE: u64 = 16 << 20;
const LONGEST_SIDE: u32 = 2048;

impl Picture {
    /// A PNG file with the monitor's shape: each line is in it twice.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(
            &mut file,
            self.width as u32,
            (self.height() * LINE_HEIGHT) as u32,
        );
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
        encoder
            .write_header()
            .and_then(|mut writer| {
                writer
                    .write_image_data(&self.tall_colours())
                    .and_then(|()| writer.finish())
            })
            .expect("the sizes agree, and writing to memory cannot fail");
        file
    }

    /// Writes [`to_png`](Self::to_png) to a file, making its folder if need be.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write(path.as_ref(), &self.to_png())
    }

    /// Reads a PNG of up to 2,048 pixels a side, taking the nearest CPC colour for each.
    ///
    /// A file of the monitor or its standard area with each line twice, as this crate writes
    /// them, is read with each line once. So is one of MAME's, which has them once already.
    pub fn load_png(path: impl AsRef<Path>) -> Result<Self> {
        let picture = Self::load_png_rows(path.as_ref())?;
        let is_tall = [(Self::WIDTH, Self::HEIGHT), (640, 200)]
            .iter()
            .any(|(width, height)| {
                picture.width == *width && picture.height() == height * LINE_HEIGHT
            });
        Ok(is_tall
            .then(|| picture.with_lines_once())
            .flatten()
            .unwrap_or(picture))
    }

    /// Undoes the doubling of lines, if they are doubled.
    pub(super) fn with_lines_once(&self) -> Option<Self> {
        let colours = self
            .rows()
            .step_by(LINE_HEIGHT)
            .collect::<Vec<_>>()
            .concat();
        let picture = Self {
            width: self.width,
            colours,
        };
        (picture.tall_colours() == self.colours).then_some(picture)
    }

    pub(super) fn load_png_rows(path: &Path) -> Result<Self> {
        let bad = |cause: &dyn std::fmt::Display| {
            Error::Invalid(format!("{}: not a PNG screenshot: {cause}", path.display()))
        };
        let mut decoder = png::Decoder::new(Cursor::new(files::read(path, LARGEST_FILE)?));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(|error| bad(&error))?;
        let (width, height) = reader.info().size();
        let size = reader
            .output_buffer_size()
            .filter(|_| width.max(height) <= LONGEST_SIDE);
        let size = size.ok_or_else(|| {
            bad(&format_args!(
                "it is {width} x {height}, and the limit is {LONGEST_SIDE} a side"
            ))
        })?;
        let mut samples = vec![0; size];
        let frame = reader
            .next_frame(&mut samples)
            .map_err(|error| bad(&error))?;
        // Half is 96 in MAME and 128 here.
        let level = |sample: u8| u8::from(sample >= 56) + u8::from(sample >= 192);
        let colours = samples[..frame.buffer_size()]
            .chunks_exact(frame.color_type.samples())
            .map(|pixel| match *pixel {
                [red, green, blue, ..] => 9 * level(green) + 3 * level(red) + level(blue),
                _ => 13 * level(pixel[0]),
            });
        Ok(Self {
            width: frame.width as usize,
            colours: colours.collect(),
        })
    }
}
