//! The colour of each pen.

pub(crate) mod files;

use std::fmt;

use crate::{Colour, Mode, Rgb};

/// The colours of a mode's pens, from pen 0 up. It may have fewer pens than the mode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    mode: Mode,
    colours: Vec<Colour>,
    /// What the artist's file has for each pen. `None` is a spare pen, which is black.
    pub(crate) shades: Vec<Option<Rgb>>,
    is_ordered: bool,
    /// The pen for the empty parts of a map that has no background colour.
    pub(crate) ground: u8,
}

impl Palette {
    /// A palette of these colours, unless there are none or more than the mode has pens.
    pub fn new(mode: Mode, colours: Vec<Colour>) -> Option<Palette> {
        let shades = colours.iter().map(|colour| Some(colour.rgb())).collect();
        (1..=mode.pens())
            .contains(&colours.len())
            .then(|| Palette::of_shades(mode, shades, true))
    }

    pub(crate) fn of_shades(mode: Mode, shades: Vec<Option<Rgb>>, is_ordered: bool) -> Palette {
        assert!((1..=mode.pens()).contains(&shades.len()));
        let colour = |shade: &Option<Rgb>| shade.map_or(Colour::BLACK, Colour::nearest);
        Palette {
            mode,
            colours: shades.iter().map(colour).collect(),
            shades,
            is_ordered,
            ground: 0,
        }
    }

    /// The mode that it is for.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The colour of each pen.
    pub fn colours(&self) -> &[Colour] {
        &self.colours
    }

    /// As many of its first pens as another mode has, which is what the CPC shows in that mode.
    #[must_use]
    pub fn in_mode(&self, mode: Mode) -> Palette {
        let shades = self.shades.iter().copied().take(mode.pens()).collect();
        Palette::of_shades(mode, shades, self.is_ordered)
    }

    /// The same pens, with those of a key colour left spare.
    #[must_use]
    pub fn without(&self, key: Rgb) -> Palette {
        let shades = self
            .shades
            .iter()
            .map(|shade| shade.filter(|&own| own != key));
        Palette::of_shades(self.mode, shades.collect(), self.is_ordered)
    }

    /// Whether pen 0 was chosen, in a colour table or a list, and did not just fall to a first pixel.
    pub fn is_ordered(&self) -> bool {
        self.is_ordered
    }

    /// A spare pen other than 0 may be a key colour's in another reading of the file, so it does not count.
    pub(crate) fn pen_of(&self, colour: Colour) -> Option<u8> {
        let has =
            |&pen: &usize| self.colours[pen] == colour && (pen == 0 || self.shades[pen].is_some());
        (0..self.colours.len()).find(has).map(|pen| pen as u8)
    }

    /// The pen of this shade's colour: the one that has it, a new one, or else a spare one.
    /// No other pen changes. `None` if they are all in use.
    pub(crate) fn claim(&mut self, shade: Rgb) -> Option<u8> {
        let colour = Colour::nearest(shade);
        let mut pen = self.pen_of(colour).map(usize::from);
        if pen.is_none() && self.shades.len() < self.mode.pens() {
            pen = Some(self.shades.len());
            self.shades.push(None);
            self.colours.push(colour);
        }
        let pen = pen.or_else(|| self.shades.iter().rposition(Option::is_none))?;
        // Black that has a pen of its own leaves a spare one spare.
        let has_own = |shade: &Option<Rgb>| shade.map(Colour::nearest) == Some(colour);
        if !self.shades.iter().any(has_own) {
            (self.shades[pen], self.colours[pen]) = (Some(shade), colour);
        }
        Some(pen as u8)
    }
}

impl fmt::Display for Palette {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colours: Vec<String> = self.colours.iter().map(Colour::to_string).collect();
        f.write_str(&colours.join(", "))
    }
}
