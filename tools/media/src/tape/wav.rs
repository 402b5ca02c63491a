//! A tape as sound, to be played into a CPC or recorded on a cassette.

use super::{CLOCK, Tape};

const RATE: u32 = 44_100;
const MIDDLE: u8 = 128;
const SWING: u8 = 96;

impl Tape {
    /// Writes a `.wav` file: 44.1 kHz, 8 bits, one channel.
    pub fn to_wav(&self) -> Vec<u8> {
        let mut samples = Vec::new();
        let mut time = 0;
        for pulse in self.pulses() {
            // Edges are placed from the total, so that rounding does not change the speed.
            time += u64::from(pulse.t_states);
            let end = time * u64::from(RATE) / u64::from(CLOCK);
            samples.resize(
                end as usize,
                if pulse.high {
                    MIDDLE + SWING
                } else {
                    MIDDLE - SWING
                },
            );
        }
        samples.resize(samples.len().next_multiple_of(2), MIDDLE);

        let length = samples.len() as u32;
        let (pcm, channels, bytes_per_frame, bits) = (1u16, 1u16, 1u16, 8u16);
        let parts: [&[u8]; 13] = [
            b"RIFF",
            &(36 + length).to_le_bytes(),
            b"WAVEfmt ",
            &16u32.to_le_bytes(),
            &pcm.to_le_bytes(),
            &channels.to_le_bytes(),
            &RATE.to_le_bytes(),
            &(RATE * u32::from(bytes_per_frame)).to_le_bytes(),
            &bytes_per_frame.to_le_bytes(),
            &bits.to_le_bytes(),
            b"data",
            &length.to_le_bytes(),
            &samples,
        ];
        parts.concat()
    }
}
