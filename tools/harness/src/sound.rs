//! The sound chip's output as stereo samples, and as a WAV file.

use crate::chips::psg::{NOPS_PER_STEP, Psg};

const STEPS_PER_SECOND: u32 = 1_000_000 / NOPS_PER_STEP as u32;
/// The corner of the filter that stands for the amplifier's coupling capacitor, in radians a second.
const DC_CORNER: f32 = 100.0;

/// A stretch of stereo sound: channel A on the left, C on the right and B on both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sound {
    rate: u32,
    samples: Vec<i16>,
}

impl Sound {
    pub(crate) fn empty(rate: u32) -> Self {
        Self {
            rate,
            samples: Vec::new(),
        }
    }

    /// Pairs of samples a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Left and right in turn.
    pub fn samples(&self) -> &[i16] {
        &self.samples
    }

    /// Adds the sound that followed this one.
    ///
    /// # Panics
    /// If the rates differ.
    pub fn append(&mut self, later: &Self) {
        assert_eq!(
            self.rate, later.rate,
            "the sounds were recorded at different rates"
        );
        self.samples.extend_from_slice(&later.samples);
    }

    /// A 16-bit WAV file. The format ends at 4 GB, which is six hours, and so does the sound.
    pub fn to_wav(&self) -> Vec<u8> {
        const HEADER: u32 = 44;
        let samples = &self.samples[..self
            .samples
            .len()
            .min(((u32::MAX - HEADER) / 4 * 2) as usize)];
        let length = 2 * samples.len() as u32;
        let (pcm, channels, bytes_per_pair, bits) = (1_u16, 2_u16, 4_u16, 16_u16);
        let mut wav = [
            b"RIFF".as_slice(),
            &(HEADER - 8 + length).to_le_bytes(),
            b"WAVEfmt ",
            &16_u32.to_le_bytes(),
            &pcm.to_le_bytes(),
            &channels.to_le_bytes(),
            &self.rate.to_le_bytes(),
            &(self.rate * u32::from(bytes_per_pair)).to_le_bytes(),
            &bytes_per_pair.to_le_bytes(),
            &bits.to_le_bytes(),
            b"data",
            &length.to_le_bytes(),
        ]
        .concat();
        wav.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
        wav
    }
}

/// Runs the sound chip, and averages its steps into samples.
#[derive(Clone)]
pub(crate) struct Recorder {
    sound: Sound,
    now: u64,
    /// How much of the next sample is done, of `STEPS_PER_SECOND`; a step adds the rate.
    filled: u32,
    sums: [f32; 2],
    means: [f32; 2],
}

impl Recorder {
    pub const RATES: std::ops::RangeInclusive<u32> = 1_000..=384_000;

    pub fn new(rate: u32, now: u64) -> Self {
        Self {
            sound: Sound::empty(rate),
            now,
            filled: 0,
            sums: [0.0; 2],
            means: [0.0; 2],
        }
    }

    pub fn take(&mut self) -> Sound {
        let empty = Sound::empty(self.sound.rate);
        std::mem::replace(&mut self.sound, empty)
    }

    pub fn run_to(&mut self, time: u64, psg: &mut Psg) {
        while self.now + NOPS_PER_STEP <= time {
            self.now += NOPS_PER_STEP;
            let [a, b, c] = psg.step().map(f32::from);
            let levels = [a + b / 2.0, c + b / 2.0];
            let mut left_over = self.sound.rate;
            while left_over > 0 {
                let share = left_over.min(STEPS_PER_SECOND - self.filled);
                for (sum, level) in self.sums.iter_mut().zip(levels) {
                    *sum += level * share as f32;
                }
                left_over -= share;
                self.filled += share;
                if self.filled == STEPS_PER_SECOND {
                    self.finish_sample();
                }
            }
        }
    }

    fn finish_sample(&mut self) {
        self.filled = 0;
        for (sum, mean) in self.sums.iter_mut().zip(&mut self.means) {
            let swing = std::mem::take(sum) / STEPS_PER_SECOND as f32 - *mean;
            // Left alone, the mean would decay into subnormal numbers, which are slow.
            if swing.abs() >= 0.5 {
                *mean += swing * DC_CORNER / self.sound.rate as f32;
            }
            self.sound.samples.push(swing as i16);
        }
    }
}
