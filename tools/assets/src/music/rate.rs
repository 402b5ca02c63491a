//! How many frames a song has in a second.

use super::{MAX_SONG_FRAMES, Reading};

/// In half hertz, since Arkos Tracker offers 12.5 Hz.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rate(pub u16);

impl Rate {
    /// That of the screen, and of nearly every song.
    pub const USUAL: Rate = Rate(100);

    pub fn new(hertz: f32) -> Reading<Rate> {
        match hertz {
            49.0..=51.0 => Ok(Rate::USUAL),
            1.0..=300.0 => Ok(Rate((2.0 * hertz).round() as u16)),
            _ => Err(format!(
                "the song plays at {hertz} Hz; save it for 1 to 300 Hz, the rate of the CPC's interrupt"
            )),
        }
    }

    pub fn hertz(self) -> f32 {
        f32::from(self.0) / 2.0
    }

    pub fn check_length(self, frames: usize) -> Reading<()> {
        let limit = MAX_SONG_FRAMES * usize::from(self.0) / usize::from(Rate::USUAL.0);
        if frames > limit {
            return Err(format!(
                "the song is longer than the limit of {limit} frames, which is ten minutes; \
                 shorten it, and let it loop"
            ));
        }
        Ok(())
    }
}
