//! Arkos Tracker 2 and 3 songs, played as the tracker plays them.

mod channel;
mod command;
mod instrument;
mod play;
mod subsong;
#[cfg(test)]
mod tests;
mod xml;

use std::ops::RangeInclusive;

use super::{Choice, Contents, Reading, Recording};
use instrument::{Instrument, Sounds};
use subsong::{Chip, Subsong};
use xml::Element;

/// The number of a track, a line, an instrument or the like.
const INDEX: RangeInclusive<usize> = 0..=0xFF_FFFF;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Version {
    Two,
    Three,
}

impl Version {
    /// The name that an element has in this version.
    fn pick(self, two: &'static str, three: &'static str) -> &'static str {
        match self {
            Version::Two => two,
            Version::Three => three,
        }
    }
}

struct File<'a> {
    root: &'a Element<'a>,
    version: Version,
    subsongs: Vec<&'a Element<'a>>,
    sounds: Sounds,
}

fn open<T>(bytes: &[u8], read: impl FnOnce(&File) -> Reading<T>) -> Reading<T> {
    const FOREIGN: &str = "this is not a song of Arkos Tracker 2 or 3; open it there and save it";

    let xml = xml::unwrap(bytes)?;
    let text = &*crate::file::text(&xml);
    if !text.trim_start().starts_with('<') {
        return Err(FOREIGN.to_owned());
    }
    let root = &Element::parse(text)?;
    let version = match (root.name, root.text("formatVersion").split('.').next()) {
        ("Song", _) => {
            return Err("this song is from Arkos Tracker version 1; \
                        open it in Arkos Tracker 2 or 3, and save it again"
                .to_owned());
        }
        // The second tracker had the first format in this shape.
        ("song", Some("1")) => Version::Two,
        ("song", Some("3")) => Version::Three,
        _ => return Err(FOREIGN.to_owned()),
    };
    let subsongs = Vec::from_iter(root.list("subsongs", "subsong"));
    if subsongs.is_empty() {
        return Err(root.error("there is no song in it"));
    }
    read(&File {
        root,
        version,
        subsongs,
        sounds: Sounds::read(root, version)?,
    })
}

pub fn contents(bytes: &[u8]) -> Reading<Contents> {
    open(bytes, |file| Ok(file.contents()))
}

pub fn read(bytes: &[u8], subsong: &Choice) -> Reading<Recording> {
    open(bytes, |file| {
        let number = subsong.among("subsong", &file.contents().subsongs)?;
        file.play(file.subsongs[number - 1])
            .map_err(|why| match file.subsongs.len() {
                1 => why,
                _ => format!("subsong {number}: {why}"),
            })
    })
}

pub fn read_instrument(bytes: &[u8], choice: &Choice, note: Option<i32>) -> Reading<Recording> {
    open(bytes, |file| {
        let number = choice.among("instrument", &file.contents().instruments)?;
        let instrument = &file.sounds.instruments[&number];
        instrument.check(number)?;
        let note = match note {
            Some(note) => note,
            None => file.usual_note(number)?.ok_or_else(|| {
                format!(
                    "the song never plays the instrument {:.40?}; give it a note, such as `note = \"c4\"`",
                    instrument.name
                )
            })?,
        };
        let (chip, _) = Chip::read(file.subsongs[0], file.version)?;
        play::instrument(&file.sounds, number, note, chip)
    })
}

impl File<'_> {
    fn contents(&self) -> Contents {
        let titles = self.subsongs.iter().map(|it| it.text("title").to_owned());
        // Instrument 0 is silence.
        let instruments = self.sounds.instruments.range(1..);
        Contents {
            subsongs: (1..).zip(titles).collect(),
            instruments: (instruments.map(|(&number, it)| (number, it.name.clone()))).collect(),
        }
    }

    fn play(&self, subsong: &Element) -> Reading<Recording> {
        match Chip::read(subsong, self.version)? {
            (chip, 1) => play::subsong(&Subsong::read(subsong, self.version)?, &self.sounds, chip),
            (_, chips) => Err(format!(
                "the song is for {chips} sound chips, and a CPC has one; keep three channels"
            )),
        }
    }

    /// The note at which the tracker exports an instrument as a sound effect: the one set for that,
    /// or else the first that the song plays on it.
    fn usual_note(&self, instrument: usize) -> Reading<Option<i32>> {
        for effect in self.root.list("soundEffects", "soundEffect") {
            if effect.number("index", INDEX)? == instrument {
                return effect.optional("exportedNote", 0..=255);
            }
        }
        for subsong in &self.subsongs {
            let tracks = Subsong::read(subsong, self.version)?.tracks;
            let mut lines = tracks
                .values()
                .filter(|it| it.instrument == Some(instrument));
            if let Some(note) = lines.find_map(|it| it.note) {
                return Ok(Some(note));
            }
        }
        Ok(None)
    }
}

impl Instrument {
    fn check(&self, number: usize) -> Reading<()> {
        self.unplayable.map_or(Ok(()), |what| {
            Err(format!(
                "instrument {} {:.40?} {what}, which takes thousands of writes to the chip a second; \
                 replace it with a plain one",
                play::shown(number),
                self.name
            ))
        })
    }
}
