//! The colour of each pen.

use std::fmt;

use crate::{Colour, Mode};

/// The colours of a mode's pens, from pen 0 up. It may have fewer pens than the mode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    mode: Mode,
    colours: Vec<Colour>,
}

impl Palette {
    /// A palette of these colours, unless there are none or more than the mode has pens.
    pub fn new(mode: Mode, colours: Vec<Colour>) -> Option<Palette> {
        (1..=mode.pens())
            .contains(&colours.len())
            .then_some(Palette { mode, colours })
    }

    pub(crate) fn of_checked(mode: Mode, colours: Vec<Colour>) -> Palette {
        debug_assert!((1..=mode.pens()).contains(&colours.len()));
        Palette { mode, colours }
    }

    /// The mode that it is for.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The colour of each pen.
    pub fn colours(&self) -> &[Colour] {
        &self.colours
    }
}

impl fmt::Display for Palette {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colours: Vec<String> = self.colours.iter().map(Colour::to_string).collect();
        f.write_str(&colours.join(", "))
    }
}
