//! Music: songs from a text notation, YM dumps and Arkos Tracker, packed for the CPC's player.

mod arkos;
mod choice;
mod effect;
mod pack;
mod rate;
#[cfg(test)]
mod tests;
mod tune;
mod ym;

use std::path::{Path, PathBuf};

use crate::{Error, Result, cache, file};
pub use choice::{Choice, Contents};
pub use effect::{Effect, EffectStep};
use rate::Rate;

/// The longest song at 50 Hz: ten minutes.
pub const MAX_SONG_FRAMES: usize = 30_000;

/// The CPC's sound chip runs at 1 MHz.
const CLOCK_HZ: u32 = 1_000_000;
/// As a volume, this hands the channel to the envelope.
const ENVELOPE: u8 = 16;

/// A reader's complaint, which the file's name is put in front of.
type Reading<T> = std::result::Result<T, String>;

/// What one channel plays for a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Voice {
    /// 0 to 15, or 16 for the envelope.
    pub volume: u8,
    /// The period of its tone, if that can be heard.
    pub tone: Option<u16>,
    /// Whether the noise can be heard in it.
    pub noise: bool,
}

/// All that can be heard in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

    fn uses_envelope(&self) -> bool {
        self.voices.iter().any(|voice| voice.volume == ENVELOPE)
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
#[derive(Clone, Debug, Hash)]
struct Recording {
    frames: Vec<SongFrame>,
    loop_frame: Option<usize>,
    rate: Rate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Tune,
    Ym,
    Arkos,
}

impl Format {
    fn of(path: &Path) -> Reading<Format> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("tune") => Ok(Format::Tune),
            Some("ym") => Ok(Format::Ym),
            Some("aks") => Ok(Format::Arkos),
            _ => Err("a song's name must end in .tune, .ym or .aks".to_owned()),
        }
    }
}

/// A song as the sound chip will play it.
#[derive(Clone, Debug)]
pub struct Song {
    path: PathBuf,
    recording: Recording,
}

impl Song {
    /// Whether a file's name is that of a song: `.tune`, `.ym` or `.aks`.
    pub fn is_named(path: impl AsRef<Path>) -> bool {
        Format::of(path.as_ref()).is_ok()
    }

    /// Reads a song, or the first of its subsongs. A `.ym` that is compressed needs the feature `trackers`.
    pub fn load(path: impl AsRef<Path>) -> Result<Song> {
        Song::load_subsong(path, &Choice::FIRST)
    }

    /// Reads one subsong. Only an `.aks` file can have more than one.
    pub fn load_subsong(path: impl AsRef<Path>, subsong: &Choice) -> Result<Song> {
        let path = path.as_ref();
        Song::parse_subsong(path, &file::read(path)?, subsong)
    }

    /// As [`Song::load`], with the file's bytes given.
    pub fn parse(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Song> {
        Song::parse_subsong(path, bytes, &Choice::FIRST)
    }

    /// As [`Song::load_subsong`], with the file's bytes given.
    pub fn parse_subsong(path: impl AsRef<Path>, bytes: &[u8], subsong: &Choice) -> Result<Song> {
        let path = path.as_ref();
        let recording = Format::of(path).and_then(|format| match format {
            Format::Arkos => arkos::read(bytes, subsong),
            _ if *subsong != Choice::FIRST => {
                Err("only an .aks file has subsongs; leave `subsong` out".to_owned())
            }
            Format::Tune => tune::read(bytes),
            Format::Ym => ym::read(bytes),
        });
        let mut recording = recording.map_err(|why| Error::new(path, why))?;
        if recording.frames.is_empty() {
            return Err(Error::new(path, "the song is empty; add some notes"));
        }
        let uses_envelope = recording.frames.iter().any(SongFrame::uses_envelope);
        for frame in &mut recording.frames {
            frame.envelope_shape = frame.envelope_shape.filter(|_| uses_envelope);
            frame.envelope_period = match uses_envelope {
                true => frame.envelope_period,
                false => 0,
            };
        }
        Ok(Song {
            path: path.to_owned(),
            recording,
        })
    }

    /// The subsongs and instruments in a file.
    pub fn contents(path: impl AsRef<Path>) -> Result<Contents> {
        let path = path.as_ref();
        let bytes = file::read(path)?;
        let contents = Format::of(path).and_then(|format| match format {
            Format::Arkos => arkos::contents(&bytes),
            Format::Tune => tune::contents(&bytes),
            Format::Ym => Ok(Contents::default()),
        });
        contents.map_err(|why| Error::new(path, why))
    }

    /// Its frames, once through.
    pub fn frames(&self) -> &[SongFrame] {
        &self.recording.frames
    }

    /// The frames in a second: 50 for most songs.
    pub fn hertz(&self) -> f32 {
        self.recording.rate.hertz()
    }

    /// The frame that follows the last, unless the song ends there.
    pub fn loop_frame(&self) -> Option<usize> {
        self.recording.loop_frame
    }

    /// The same song, ending where it would loop.
    #[must_use]
    pub fn once(mut self) -> Song {
        self.recording.loop_frame = None;
        self
    }

    /// The bytes that the CPC's player reads.
    pub fn pack(&self) -> Result<Vec<u8>> {
        pack::pack(&self.recording).map_err(|why| Error::new(&self.path, why))
    }

    /// The same. They are kept in the folder `cache`, if that is given and can be written, and taken
    /// from there the next time.
    pub fn pack_with_cache(&self, cache: Option<&Path>) -> Result<Vec<u8>> {
        // Another build of this crate may pack in another way.
        let input = cache::bytes_of((rustrad_stamp::stamp!(), &self.recording));
        cache::through(cache, "song-cache", &input, || self.pack())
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

/// All that `reader` unpacks, refusing more than any song could need.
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
