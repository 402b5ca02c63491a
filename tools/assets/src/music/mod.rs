//! Music: songs from a text notation, YM dumps and Arkos Tracker, packed for the CPC's player.

#[cfg(feature = "trackers")]
mod arkos;
mod pack;
#[cfg(test)]
mod tests;
mod tune;
mod ym;

use std::path::{Path, PathBuf};

use crate::{Error, Result, file};

/// The longest song: ten minutes.
pub const MAX_SONG_FRAMES: usize = 30_000;

/// The CPC's sound chip runs at 1 MHz.
const CLOCK_HZ: u32 = 1_000_000;
/// As a volume, this hands the channel to the envelope.
const ENVELOPE: u8 = 16;

/// A reader's complaint, which the file's name is put in front of.
type Reading<T> = std::result::Result<T, String>;

/// What one channel plays for a fiftieth of a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Voice {
    /// 0 to 15, or 16 for the envelope.
    pub volume: u8,
    /// The period of its tone, if that can be heard.
    pub tone: Option<u16>,
    /// Whether the noise can be heard in it.
    pub noise: bool,
}

/// All that can be heard in a fiftieth of a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SongFrame {
    /// Channels A, B and C.
    pub voices: [Voice; 3],
    /// The period of the noise, if it can be heard.
    pub noise: Option<u8>,
    /// The period of the envelope, which runs on even while no channel uses it.
    pub envelope_period: u16,
    /// The envelope's shape, if it starts again in this frame.
    pub envelope_shape: Option<u8>,
}

impl SongFrame {
    /// From the chip's registers 0 to 12, and what was written to register 13, if anything was.
    pub fn from_registers(registers: [u8; 13], envelope_shape: Option<u8>) -> SongFrame {
        let word = |at: usize| u16::from_le_bytes([registers[at], registers[at + 1]]);
        let voices = [0, 1, 2].map(|channel| {
            let volume = (registers[8 + channel] & 0x1F).min(ENVELOPE);
            let is_on = |bit: usize| volume > 0 && registers[7] >> (channel + bit) & 1 == 0;
            Voice {
                volume,
                tone: is_on(0).then_some(word(2 * channel) & 0x0FFF),
                noise: is_on(3),
            }
        });
        SongFrame {
            voices,
            noise: voices
                .iter()
                .any(|voice| voice.noise)
                .then_some(registers[6] & 0x1F),
            envelope_period: word(11),
            envelope_shape: envelope_shape.map(|shape| shape & 0x0F),
        }
    }

    /// The same pitches on a CPC, if these periods are for a chip with another clock.
    fn retuned_from(mut self, clock_hz: u32) -> SongFrame {
        let retune = |period: u16, limit: u16| {
            let (period, clock_hz) = (u64::from(period), u64::from(clock_hz));
            ((period * u64::from(CLOCK_HZ) + clock_hz / 2) / clock_hz).min(limit.into()) as u16
        };
        for voice in &mut self.voices {
            voice.tone = voice.tone.map(|period| retune(period, 0x0FFF));
        }
        self.noise = self.noise.map(|period| retune(period.into(), 0x1F) as u8);
        self.envelope_period = retune(self.envelope_period, u16::MAX);
        self
    }
}

/// What a reader makes of a file.
struct Recording {
    frames: Vec<SongFrame>,
    loop_frame: Option<usize>,
}

/// A song as the sound chip will play it, at 50 frames a second.
#[derive(Clone, Debug)]
pub struct Song {
    path: PathBuf,
    frames: Vec<SongFrame>,
    loop_frame: Option<usize>,
}

impl Song {
    /// Reads a `.tune`, `.ym` or `.aks` file. The last, and a `.ym` that is compressed, need the
    /// feature `trackers`.
    pub fn load(path: impl AsRef<Path>) -> Result<Song> {
        let path = path.as_ref();
        Song::parse(path, &file::read(path)?)
    }

    /// As [`Song::load`], with the file's bytes given.
    pub fn parse(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Song> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let recording = match extension.to_str() {
            Some("tune") => tune::read(bytes),
            Some("ym") => ym::read(bytes),
            #[cfg(feature = "trackers")]
            Some("aks") => arkos::read(bytes),
            #[cfg(not(feature = "trackers"))]
            Some("aks") => Err(needs_trackers("an Arkos Tracker song")),
            _ => Err("a song's name must end in .tune, .ym or .aks".to_owned()),
        };
        let Recording {
            mut frames,
            loop_frame,
        } = recording.map_err(|why| Error::new(path, why))?;
        if frames.is_empty() {
            return Err(Error::new(path, "the song is empty; add some notes"));
        }
        let uses_envelope = frames
            .iter()
            .flat_map(|it| it.voices)
            .any(|it| it.volume == ENVELOPE);
        for frame in &mut frames {
            frame.envelope_shape = frame.envelope_shape.filter(|_| uses_envelope);
            frame.envelope_period = match uses_envelope {
                true => frame.envelope_period.min(pack::MAX_PERIOD),
                false => 0,
            };
        }
        Ok(Song {
            path: path.to_owned(),
            frames,
            loop_frame,
        })
    }

    /// Its frames, once through.
    pub fn frames(&self) -> &[SongFrame] {
        &self.frames
    }

    /// The frame that follows the last, unless the song ends there.
    pub fn loop_frame(&self) -> Option<usize> {
        self.loop_frame
    }

    /// The same song, ending where it would loop.
    #[must_use]
    pub fn once(mut self) -> Song {
        self.loop_frame = None;
        self
    }

    /// The bytes that the CPC's player reads.
    pub fn pack(&self) -> Result<Vec<u8>> {
        pack::pack(&self.frames, self.loop_frame).map_err(|why| Error::new(&self.path, why))
    }
}

fn check_length(frames: usize) -> Reading<()> {
    if frames > MAX_SONG_FRAMES {
        return Err(format!(
            "the song is longer than the limit of {MAX_SONG_FRAMES} frames, which is ten minutes; \
             shorten it, and let it loop"
        ));
    }
    Ok(())
}

fn check_rate(hertz: f32) -> Reading<()> {
    if (49.0..=51.0).contains(&hertz) {
        Ok(())
    } else {
        Err(format!(
            "the song plays at {hertz} Hz; save it for 50 Hz, the CPC's frame rate"
        ))
    }
}

fn check_clock(hertz: u32) -> Reading<()> {
    if (100_000..=8_000_000).contains(&hertz) {
        Ok(())
    } else {
        Err(format!(
            "no sound chip runs at {hertz} Hz; save the song for 1000000 Hz"
        ))
    }
}

#[cfg(not(feature = "trackers"))]
fn needs_trackers(what: &str) -> String {
    format!(
        "this is {what}; to read those, add `features = [\"trackers\"]` to rustrad in Cargo.toml"
    )
}

/// All that `reader` unpacks, refusing more than any song could need.
#[cfg(feature = "trackers")]
fn unpack(reader: impl std::io::Read) -> Reading<Vec<u8>> {
    use std::io::Read;

    let mut bytes = Vec::new();
    let read = reader
        .take(file::MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes);
    if read.map_err(damaged)? as u64 > file::MAX_FILE_BYTES {
        let limit = file::MAX_FILE_BYTES >> 20;
        return Err(format!(
            "the file unpacks to over {limit} MB, which is the limit; shorten the song"
        ));
    }
    Ok(bytes)
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the file is damaged ({cause}); save it again")
}
