//! The text notation, which `docs/sound.md` describes.

mod instrument;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::{Choice, Contents, MAX_SONG_FRAMES, Rate, Reading, Recording, SongFrame};
use instrument::Instrument;

/// C0 to B8, in semitones. The chip plays nothing lower than C0.
const NOTES: RangeInclusive<i32> = 0..=107;
/// For all phrases together, since each is kept written out.
const MAX_ITEMS: usize = 500_000;
const CHANNELS: [&str; 3] = ["A", "B", "C"];

#[derive(Clone, Copy)]
enum Item {
    Instrument(usize),
    Note(i32),
    Hold,
    Rest,
}

#[derive(Default)]
struct Channel {
    instrument: usize,
    /// The note, its instrument and the frame where it began.
    playing: Option<(i32, usize, usize)>,
    frames: usize,
}

struct Tune<'a> {
    speed: usize,
    instruments: Vec<Instrument>,
    instrument_names: HashMap<&'a str, usize>,
    phrases: HashMap<&'a str, Vec<Item>>,
    items_made: usize,
    channels: [Channel; 3],
    recording: Recording,
}

pub fn read(bytes: &[u8]) -> Reading<Recording> {
    Ok(parse(&crate::file::text(bytes))?.recording)
}

pub fn contents(bytes: &[u8]) -> Reading<Contents> {
    Ok(parse(&crate::file::text(bytes))?.contents())
}

pub fn read_instrument(bytes: &[u8], choice: &Choice, note: Option<i32>) -> Reading<Recording> {
    let text = crate::file::text(bytes);
    let tune = parse(&text)?;
    let number = choice.among("instrument", &tune.contents().instruments)?;
    let note = note.ok_or("give the instrument a note, such as `note = \"c4\"`")?;
    let instrument = &tune.instruments[number];
    let looped = instrument.loop_frames()?;
    let frame = |age| {
        let mut frame = SongFrame::default();
        (frame.voices[0], frame.noise) = instrument.play(note, age);
        frame
    };
    Ok(Recording {
        frames: (0..looped.end).map(frame).collect(),
        loop_frame: Some(looped.start),
        rate: Rate::USUAL,
    })
}

fn parse(text: &str) -> Reading<Tune<'_>> {
    let mut tune = Tune {
        speed: 6,
        instruments: vec![Instrument::default()],
        instrument_names: HashMap::new(),
        phrases: HashMap::new(),
        items_made: 0,
        channels: Default::default(),
        recording: Recording {
            frames: Vec::new(),
            loop_frame: None,
            rate: Rate::USUAL,
        },
    };
    let lines = text.lines();
    for (index, line) in lines.flat_map(|line| line.split('\r')).enumerate() {
        // `#` is also a sharp, so a comment's starts a word.
        let words = Vec::from_iter(
            line.split_whitespace()
                .take_while(|word| !word.starts_with('#')),
        );
        tune.line(&words)
            .map_err(|why| format!("line {}: {why}", index + 1))?;
    }
    let length = tune
        .common_length()
        .map_err(|why| format!("at the end: {why}"))?;
    if tune.recording.loop_frame == Some(length) {
        return Err(
            "there are no notes after `loop`; put it before the part that repeats".to_owned(),
        );
    }
    Ok(tune)
}

impl<'a> Tune<'a> {
    fn contents(&self) -> Contents {
        let names = self.instrument_names.iter();
        let mut instruments = Vec::from_iter(names.map(|(&name, &at)| (at, name.to_owned())));
        instruments.sort();
        Contents {
            instruments,
            ..Contents::default()
        }
    }

    fn line(&mut self, words: &[&'a str]) -> Reading<()> {
        match *words {
            [] => {}
            ["speed", frames] => self.speed = number(frames, 1..=255, "a speed")? as usize,
            ["loop"] => {
                let frame = self.common_length()?;
                self.channels
                    .iter_mut()
                    .for_each(|channel| channel.frames = frame);
                if self.recording.loop_frame.replace(frame).is_some() {
                    return Err("this is a second `loop`; keep one".to_owned());
                }
            }
            ["instrument", name, ref curves @ ..] => {
                let earlier = self
                    .instrument_names
                    .insert(checked_name(name)?, self.instruments.len());
                self.instruments.push(Instrument::parse(curves)?);
                if earlier.is_some() {
                    return Err(format!(
                        "there is already an instrument `{name}`; rename one"
                    ));
                }
            }
            ["phrase", name, ref words @ ..] => {
                let items = self.items(words)?;
                if self.phrases.insert(checked_name(name)?, items).is_some() {
                    return Err(format!("there is already a phrase `{name}`; rename one"));
                }
            }
            [first, ref words @ ..] => {
                let channel = CHANNELS
                    .iter()
                    .position(|name| name.eq_ignore_ascii_case(first));
                let channel = channel.ok_or(
                    "a line is `speed N`, `instrument NAME ..`, `phrase NAME ..`, `loop`, or A, B or C \
                     and notes",
                )?;
                for item in self.items(words)? {
                    self.play(channel, item)?;
                }
            }
        }
        Ok(())
    }

    fn items(&mut self, words: &[&str]) -> Reading<Vec<Item>> {
        let mut items = Vec::new();
        for &word in words.iter().filter(|&&word| word != "|") {
            let (word, times) = match word.split_once('*') {
                Some((word, times)) => {
                    (word, number(times, 1..=MAX_SONG_FRAMES as i32, "a count")?)
                }
                None => (word, 1),
            };
            let once = self.word(word)?;
            self.items_made += once.len() * times as usize;
            if self.items_made > MAX_ITEMS {
                return Err(format!(
                    "written out, the tune has over {MAX_ITEMS} steps; repeat less"
                ));
            }
            items.extend(once.repeat(times as usize));
        }
        Ok(items)
    }

    fn word(&self, word: &str) -> Reading<Vec<Item>> {
        if let Some(name) = word.strip_prefix('@') {
            let index = self.instrument_names.get(name);
            let index =
                index.ok_or_else(|| format!("there is no instrument `{name}`; define it above"))?;
            return Ok(vec![Item::Instrument(*index)]);
        }
        match word {
            "." => return Ok(vec![Item::Hold]),
            "-" => return Ok(vec![Item::Rest]),
            _ => {}
        }
        let (name, shift) = word.split_at(word.find(['+', '-']).unwrap_or(word.len()));
        let mut items = match (note(name), self.phrases.get(name)) {
            (Some(note), _) => vec![Item::Note(note)],
            (None, Some(phrase)) => phrase.clone(),
            (None, None) => {
                return Err(format!(
                    "`{word}` is not a note such as c#4, `.`, `-`, `@instrument`, or a phrase from above"
                ));
            }
        };
        let shift = if shift.is_empty() {
            0
        } else {
            number(shift, -96..=96, "a transposition")?
        };
        for item in &mut items {
            if let Item::Note(note) = item {
                *note += shift;
                if !NOTES.contains(note) {
                    return Err(format!("`{word}` goes outside c0 to b8; change its octave"));
                }
            }
        }
        Ok(items)
    }

    fn play(&mut self, index: usize, item: Item) -> Reading<()> {
        let channel = &mut self.channels[index];
        match item {
            Item::Instrument(instrument) => {
                channel.instrument = instrument;
                return Ok(());
            }
            Item::Note(note) => channel.playing = Some((note, channel.instrument, channel.frames)),
            Item::Hold => {}
            Item::Rest => channel.playing = None,
        }
        let step = channel.frames..channel.frames + self.speed;
        channel.frames = step.end;
        Rate::USUAL.check_length(step.end)?;
        let frames = &mut self.recording.frames;
        frames.resize(frames.len().max(step.end), SongFrame::default());
        if let Some((note, instrument, start)) = channel.playing {
            for at in step {
                let (voice, noise) = self.instruments[instrument].play(note, at - start);
                frames[at].voices[index] = voice;
                frames[at].noise = noise.or(frames[at].noise);
            }
        }
        Ok(())
    }

    /// The length so far, on which all channels with notes must agree: a slip would go unheard for bars.
    fn common_length(&self) -> Reading<usize> {
        let length = self.recording.frames.len();
        let start = self.recording.loop_frame.unwrap_or(0);
        for (name, channel) in CHANNELS.iter().zip(&self.channels) {
            if channel.frames != start && channel.frames != length {
                let frames = length - channel.frames;
                return Err(format!(
                    "channel {name} is {} steps ({frames} frames) shorter than the longest; add rests (`-`)",
                    frames.div_ceil(self.speed)
                ));
            }
        }
        Ok(length)
    }
}

/// The semitones above C0 of a word such as `c4`, `f#2` or `Bb3`.
fn note(word: &str) -> Option<i32> {
    let (letter, accidental, octave) = match *word.as_bytes() {
        [letter, octave] => (letter, 0, octave),
        [letter, b'#', octave] => (letter, 1, octave),
        [letter, b'b', octave] => (letter, -1, octave),
        _ => return None,
    };
    let semitone = b"c d ef g a b"
        .iter()
        .position(|&it| it == letter.to_ascii_lowercase())?;
    Some(12 * char::from(octave).to_digit(10)? as i32 + semitone as i32 + accidental)
}

pub fn checked_note(word: &str) -> Reading<i32> {
    // Trackers write `C-4`.
    note(&word.replacen('-', "", 1))
        .ok_or_else(|| format!("{word:.20?} is not a note such as \"c4\" or \"f#2\""))
}

fn checked_name(name: &str) -> Reading<&str> {
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !is_word || note(name).is_some() {
        return Err(format!(
            "`{name}` cannot be a name; use letters, digits and `_`, unlike any note"
        ));
    }
    Ok(name)
}

fn number(word: &str, range: RangeInclusive<i32>, what: &str) -> Reading<i32> {
    word.parse()
        .ok()
        .filter(|number| range.contains(number))
        .ok_or_else(|| {
            format!(
                "{what} is a whole number from {} to {}, not `{word}`",
                range.start(),
                range.end()
            )
        })
}
