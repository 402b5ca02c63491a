//! Pictures of the monitor, and their files.

mod compare;
mod gif;
mod png;

use std::fmt;

pub use self::gif::Gif;

/// How many colours a CPC has.
const COLOURS: u8 = 27;
/// A line is twice as high as a mode 2 pixel is wide, so files show each line twice.
const LINE_HEIGHT: usize = 2;

/// A picture in the CPC's colour numbers: 9 × green + 3 × red + blue, each 0, 1 or 2.
///
/// It has one pixel for each of mode 2's and one row for each line. So a mode 1 pixel is 2 wide,
/// and a mode 0 pixel 4.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Picture {
    width: usize,
    colours: Vec<u8>,
}

impl Picture {
    /// The width of all that the monitor shows, border included.
    pub const WIDTH: usize = 768;
    /// The height of all that the monitor shows.
    pub const HEIGHT: usize = 272;
    /// Where the standard 640 × 200 screen starts, from the left.
    pub const STANDARD_LEFT: usize = 64;
    /// Where the standard screen starts, from the top.
    pub const STANDARD_TOP: usize = 37;

    pub(crate) fn black() -> Self {
        Self {
            width: Self::WIDTH,
            colours: vec![0; Self::WIDTH * Self::HEIGHT],
        }
    }

    pub(crate) fn swap_colours(&mut self, colours: &mut Vec<u8>) {
        std::mem::swap(&mut self.colours, colours);
    }

    /// The red, green and blue of a colour number. Half is 128.
    pub fn rgb(colour: u8) -> [u8; 3] {
        [colour / 3, colour / 9, colour].map(|level| [0, 128, 255][usize::from(level % 3)])
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height in lines.
    pub fn height(&self) -> usize {
        self.colours.len() / self.width
    }

    /// The colour number of one pixel.
    ///
    /// # Panics
    /// If it is outside the picture.
    #[track_caller]
    pub fn colour(&self, x: usize, y: usize) -> u8 {
        assert!(
            x < self.width && y < self.height(),
            "({x}, {y}) is outside {self:?}"
        );
        self.colours[y * self.width + x]
    }

    /// The colour numbers, row by row.
    pub fn colours(&self) -> &[u8] {
        &self.colours
    }

    /// Three bytes for each pixel, row by row.
    pub fn to_rgb(&self) -> Vec<u8> {
        let palette: [_; COLOURS as usize] = std::array::from_fn(|colour| Self::rgb(colour as u8));
        self.colours
            .iter()
            .map(|colour| palette[usize::from(*colour)])
            .collect::<Vec<_>>()
            .into_flattened()
    }

    /// A part of the picture.
    ///
    /// # Panics
    /// If the part is empty or reaches outside the picture.
    #[track_caller]
    pub fn crop(&self, x: usize, y: usize, width: usize, height: usize) -> Self {
        let fits =
            width > 0 && height > 0 && x + width <= self.width && y + height <= self.height();
        assert!(
            fits,
            "{width} x {height} at ({x}, {y}) is not a part of {self:?}"
        );
        let rows = self.rows().skip(y).take(height);
        Self {
            width,
            colours: rows.flat_map(|row| &row[x..x + width]).copied().collect(),
        }
    }

    /// The 640 × 200 pixels where the firmware's screen is, without the border.
    ///
    /// # Panics
    /// If this is not a picture of the whole monitor.
    #[track_caller]
    pub fn standard_area(&self) -> Self {
        self.crop(Self::STANDARD_LEFT, Self::STANDARD_TOP, 640, 200)
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.colours.chunks_exact(self.width)
    }

    /// The colour numbers as a file has them, with square pixels.
    fn tall_colours(&self) -> Vec<u8> {
        self.rows()
            .flat_map(|row| [row; LINE_HEIGHT])
            .collect::<Vec<_>>()
            .concat()
    }
}

/// The red, green and blue of each colour number in turn.
fn palette() -> Vec<u8> {
    (0..COLOURS).flat_map(Picture::rgb).collect()
}

/// Gives the size and a checksum, so that a failed `assert_eq!` stays readable.
impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let checksum = self.colours.iter().fold(0_u32, |sum, colour| {
            sum.wrapping_mul(31).wrapping_add((*colour).into())
        });
        write!(
            f,
            "Picture({} x {}, {checksum:08x})",
            self.width,
            self.height()
        )
    }
}
