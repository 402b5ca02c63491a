//! Dust that streams past the ship, in two layers.

use rustrad::engine::Random;

use crate::art;
use crate::motion::{BOTTOM, LEFT, PASS, RIGHT};

pub const MOTES: usize = 6;

/// A mote starts again at the top before it reaches the panel, so it is never clipped.
const LAST_LINE: u8 = BOTTOM as u8 - 4;

#[derive(Clone, Copy)]
pub struct Mote {
    pub x: u8,
    pub y: u8,
    pub frame: u8,
    lines_a_pass: u8,
}

pub struct Dust {
    pub motes: [Mote; MOTES],
    random: Random,
}

impl Dust {
    pub fn new() -> Dust {
        const fn near(x: u8, y: u8) -> Mote {
            Mote {
                x,
                y,
                frame: art::DUST,
                lines_a_pass: 3 * PASS,
            }
        }
        const fn far(x: u8, y: u8) -> Mote {
            Mote {
                x,
                y,
                frame: art::DUST + 1,
                lines_a_pass: 3 * PASS / 2,
            }
        }
        let motes = const {
            [
                near(40, 10),
                far(66, 40),
                far(118, 76),
                near(98, 96),
                far(32, 118),
                far(84, 158),
            ]
        };
        Dust {
            motes,
            random: Random::new(0xD057),
        }
    }

    pub fn fall(&mut self) {
        for mote in &mut self.motes {
            mote.y += mote.lines_a_pass;
            if mote.y > LAST_LINE {
                (mote.x, mote.y) = (LEFT as u8 + self.random.below((RIGHT - LEFT) as u8), 0);
            }
        }
    }
}
