//! Tapes: the signal, the `.cdt` and `.wav` files that hold it, and the firmware's files in it.

mod cdt;
mod files;
mod wav;

pub(crate) use cdt::is_cdt;

/// Pulse lengths count at this rate in a `.cdt`, whatever the machine.
const CLOCK: u32 = 3_500_000;

/// A stretch of the signal at one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pulse {
    /// The level.
    pub high: bool,
    /// The length, at 3.5 MHz.
    pub t_states: u32,
}

/// A cassette.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tape {
    blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Block {
    /// Silence, in milliseconds.
    Pause(u16),
    /// `count` pulses of one length.
    Tone {
        pulse: u16,
        count: u16,
    },
    Data(Data),
}

/// Bits, the highest of each byte first, as two equal pulses each.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Data {
    leader: Option<Leader>,
    zero: u16,
    one: u16,
    bits_in_last_byte: u8,
    pause: u16,
    bytes: Vec<u8>,
}

/// The tone from which the loader learns the speed, and the two pulses that end it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Leader {
    pulse: u16,
    count: u16,
    sync: [u16; 2],
}

impl Tape {
    /// The whole signal. It starts low, and a pause is low too.
    pub fn pulses(&self) -> Vec<Pulse> {
        let mut signal = Signal::default();
        for block in &self.blocks {
            match block {
                Block::Pause(milliseconds) => signal.pause(*milliseconds),
                Block::Tone { pulse, count } => signal.tone(*pulse, *count),
                Block::Data(data) => signal.data(data),
            }
        }
        signal.pulses
    }
}

#[derive(Default)]
struct Signal {
    pulses: Vec<Pulse>,
    high: bool,
}

impl Signal {
    fn pulse(&mut self, t_states: u32) {
        let high = self.high;
        self.pulses.push(Pulse { high, t_states });
        self.high = !high;
    }

    fn tone(&mut self, pulse: u16, count: u16) {
        (0..count).for_each(|_| self.pulse(pulse.into()));
    }

    fn pause(&mut self, milliseconds: u16) {
        const MILLISECOND: u32 = CLOCK / 1000;
        if milliseconds == 0 {
            return;
        }
        // The last pulse before a pause needs an edge to end it.
        if self.high {
            self.pulse(MILLISECOND);
        }
        self.pulse(u32::from(milliseconds) * MILLISECOND);
    }

    fn data(&mut self, data: &Data) {
        if let Some(leader) = data.leader {
            self.tone(leader.pulse, leader.count);
            leader
                .sync
                .into_iter()
                .for_each(|pulse| self.tone(pulse, 1));
        }
        for (index, byte) in data.bytes.iter().enumerate() {
            let is_last = index + 1 == data.bytes.len();
            for bit in 0..if is_last {
                data.bits_in_last_byte.min(8)
            } else {
                8
            } {
                self.tone(
                    if byte << bit >= 0x80 {
                        data.one
                    } else {
                        data.zero
                    },
                    2,
                );
            }
        }
        self.pause(data.pause);
    }
}
