//! The keyboard and joysticks: switches on a matrix of 10 lines by 8 bits.
//!
//! There are no diodes, so three closed switches on the corners of a rectangle close the fourth.

use crate::input::Key;

pub(crate) const LINES: usize = 10;

#[derive(Clone)]
pub(crate) struct Keyboard {
    ghosting: bool,
    /// A bit for each [`Key`]: some share a switch's place, and either then closes it.
    held: u128,
    /// The bits that each line pulls low, ghosts included.
    low: [u8; LINES],
}

impl Keyboard {
    pub fn new(ghosting: bool) -> Self {
        Self {
            ghosting,
            held: 0,
            low: [0; LINES],
        }
    }

    pub fn is_held(&self, key: Key) -> bool {
        self.held & 1 << key as u8 != 0
    }

    pub fn set(&mut self, key: Key, held: bool) {
        self.held = self.held & !(1 << key as u8) | u128::from(held) << key as u8;
        self.settle();
    }

    pub fn has_ghosting(&self) -> bool {
        self.ghosting
    }

    pub fn set_ghosting(&mut self, ghosting: bool) {
        self.ghosting = ghosting;
        self.settle();
    }

    fn settle(&mut self) {
        let mut low = [0; LINES];
        for (line, bit) in Key::ALL
            .iter()
            .filter(|key| self.is_held(**key))
            .map(|key| key.place())
        {
            low[usize::from(line)] |= 1 << bit;
        }
        // Lines that share a bit are joined; this order also finds chains of them.
        for via in 0..LINES {
            for line in 0..LINES {
                if self.ghosting && low[line] & low[via] != 0 {
                    low[line] |= low[via];
                }
            }
        }
        self.low = low;
    }

    /// The bits of `line`, 0 for pressed.
    pub fn read(&self, line: u8) -> u8 {
        !self.low.get(usize::from(line)).unwrap_or(&0)
    }
}
