//! Sound effects, as constant tables.

use crate::hw::psg::{MAX_PERIOD, MAX_VOLUME};

/// The mixer's bits, for all three channels; a set bit turns the source on.
pub(super) const TONE: u8 = 0x07;
pub(super) const NOISE: u8 = 0x38;

/// A part of an [`Effect`]: a sound whose pitch and volume move in a straight line. It lasts one
/// frame unless [`frames`](Self::frames) says otherwise, and takes 9 bytes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Step {
    pub(super) frames: u8,
    pub(super) period: u16,
    pub(super) slide: i16,
    /// In sixteenths.
    pub(super) volume: u8,
    pub(super) fade: i8,
    pub(super) sources: u8,
    pub(super) noise: u8,
}

impl Step {
    /// Silence.
    pub const fn rest() -> Self {
        Self {
            frames: 1,
            period: 0,
            slide: 0,
            volume: 0,
            fade: 0,
            sources: 0,
            noise: 0,
        }
    }

    /// A tone of 62,500 / `period` Hz (see [`period`](crate::hw::psg::period)), with a volume from
    /// 0 to 15.
    pub const fn tone(period: u16, volume: u8) -> Self {
        assert!(period <= MAX_PERIOD, "a tone's period is at most 4095");
        Self {
            period,
            sources: TONE,
            ..Self::at_volume(volume)
        }
    }

    /// Noise with a period from 1 (a hiss) to 31 (a rumble), and a volume from 0 to 15.
    pub const fn noise(period: u8, volume: u8) -> Self {
        Self::at_volume(volume).with_noise(period)
    }

    const fn at_volume(volume: u8) -> Self {
        assert!(volume <= MAX_VOLUME, "a volume is at most 15");
        Self {
            volume: volume << 4,
            ..Self::rest()
        }
    }

    /// With noise as well. The chip has one noise generator, which the latest step sets.
    #[must_use]
    pub const fn with_noise(mut self, period: u8) -> Self {
        assert!(period <= 31, "a noise period is at most 31");
        self.sources |= NOISE;
        self.noise = period;
        self
    }

    /// Adds `change` to the tone's period each frame, so the pitch falls if it is positive. The
    /// period wraps at 4096.
    #[must_use]
    pub const fn slide(mut self, change: i16) -> Self {
        self.slide = change;
        self
    }

    /// Adds `sixteenths` / 16 to the volume each frame, so it fades out if that is negative. The
    /// volume stops at 0 and 15.
    #[must_use]
    pub const fn fade(mut self, sixteenths: i8) -> Self {
        self.fade = sixteenths;
        self
    }

    /// Lasting `count` frames, at 50 a second.
    #[must_use]
    pub const fn frames(mut self, count: u8) -> Self {
        assert!(count > 0, "a step lasts at least one frame");
        self.frames = count;
        self
    }
}

/// A sound for one channel.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub(super) priority: u8,
    pub(super) steps: &'static [Step],
}

impl Effect {
    /// An effect that plays `steps` in order. It takes the channel from one of the same or a lower
    /// `priority`, and is dropped if a higher one is playing.
    pub const fn new(priority: u8, steps: &'static [Step]) -> Self {
        Self { priority, steps }
    }
}
