//! The CPC's 27 colours.

use std::fmt;

/// Red, green and blue, from 0 to 255.
pub type Rgb = [u8; 3];

const LEVELS: [u8; 3] = [0x00, 0x80, 0xFF];

#[rustfmt::skip]
const NAMES: [&str; 27] = [
    "black", "blue", "bright blue", "red", "magenta", "mauve", "bright red", "purple", "bright magenta",
    "green", "cyan", "sky blue", "yellow", "white", "pastel blue", "orange", "pink", "pastel magenta",
    "bright green", "sea green", "bright cyan", "lime", "pastel green", "pastel cyan",
    "bright yellow", "pastel yellow", "bright white",
];

/// One of the 27 colours: each of red, green and blue is off, half or full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(u8);

impl Colour {
    /// Colour 0.
    pub const BLACK: Colour = Colour(0);

    /// The colour that the firmware, and BASIC's `INK`, give this number (0 to 26).
    pub fn new(number: u8) -> Option<Colour> {
        (number < 27).then_some(Colour(number))
    }

    /// The closest of the 27. Any level from `0x40` to `0xBF` counts as half,
    /// so the nominal palettes and the measured ones all agree.
    pub fn nearest(rgb: Rgb) -> Colour {
        let [red, green, blue] = rgb.map(|level| u8::from(level >= 0x40) + u8::from(level >= 0xC0));
        Colour(9 * green + 3 * red + blue)
    }

    /// The firmware's number for it, 0 to 26.
    pub fn number(self) -> u8 {
        self.0
    }

    /// Its nominal value, with `0x80` as the half level.
    pub fn rgb(self) -> Rgb {
        [self.0 / 3 % 3, self.0 / 9, self.0 % 3].map(|level| LEVELS[usize::from(level)])
    }

    /// Its name in Amstrad's manual, where "white" is grey and "bright white" is white.
    pub fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name(), self.0)
    }
}
