//! Splits a song into its nine streams of changes and waits.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter::repeat_n;

use crate::music::{ENVELOPE, Reading, SongFrame};

const MAX_PERIODS: usize = 64;
const LONGEST_WAIT: u8 = 0xBF;
const FINISHED: u16 = 0x60;
/// A song that ends loops on this many frames of silence, which one wait covers.
const SILENT_FRAMES: usize = 64;
/// Steps this small are vibrato or slides, which repeat better as steps than as periods.
const SMALL_STEP: u32 = 6;

/// What `asm/music.asm` spends, in NOPs.
const WAIT_NOPS: u16 = 45;
const BYTE_NOPS: u16 = 99;
const SOURCES_NOPS: u16 = 25;
const PERIOD_NOPS: u16 = 128;
const HIGH_BYTE_NOPS: u16 = 51;
/// With leaving a repeat first.
const LOOP_NOPS: u16 = 80;

/// A token that takes time: a change or a wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code(pub u8, pub Option<u8>);

impl Code {
    pub fn size(self) -> usize {
        1 + usize::from(self.1.is_some())
    }
}

pub struct Event {
    pub code: Code,
    pub frame: usize,
    pub nops: u16,
}

pub struct Stream {
    pub events: Vec<Event>,
    /// The event that follows the last.
    pub loop_event: usize,
}

/// A stream's value in each frame, or `None` where it cannot be heard.
type Values = Vec<Option<u16>>;

/// Gives the table of periods, and the streams.
pub fn split(frames: &[SongFrame], loop_frame: Option<usize>) -> Reading<(Vec<u16>, Vec<Stream>)> {
    let silence = if loop_frame.is_none() {
        SILENT_FRAMES
    } else {
        0
    };
    let column = |at_end: Option<u16>, value: &dyn Fn(&SongFrame) -> Option<u16>| -> Values {
        frames
            .iter()
            .map(value)
            .chain(repeat_n(at_end, silence))
            .collect()
    };
    let tones = [0, 1, 2].map(|channel| column(None, &|frame| frame.voices[channel].tone));
    let levels = [0, 1, 2].map(|channel| {
        column(Some(0), &|frame| {
            let voice = frame.voices[channel];
            let sources = u8::from(voice.tone.is_some()) << 5 | u8::from(voice.noise) << 6;
            Some((voice.volume | sources).into())
        })
    });
    let noise = column(Some(FINISHED), &|frame| frame.noise.map(u16::from));
    let uses_envelope = frames
        .iter()
        .flat_map(|it| it.voices)
        .any(|it| it.volume == ENVELOPE);
    let envelope = column(None, &|frame| {
        uses_envelope.then_some(frame.envelope_period)
    });
    let shape = column(None, &|frame| frame.envelope_shape.map(u16::from));

    let loop_frame = loop_frame.unwrap_or(frames.len());
    let table = commonest_periods(tones.iter().chain([&envelope]))?;
    let period = |old, new| period(&table, old, new);
    // Writing the same shape again restarts the envelope.
    let restart = |_, new| byte(None, new);

    let mut columns: Vec<(&Values, Change<'_>)> = Vec::new();
    columns.extend(tones.iter().map(|values| (values, &period as Change<'_>)));
    columns.extend(levels.iter().map(|values| (values, &byte as Change<'_>)));
    columns.extend([
        (&noise, &byte as Change<'_>),
        (&envelope, &period),
        (&shape, &restart),
    ]);
    let streams = (columns.into_iter().enumerate())
        .map(|(delay, (values, change))| stream(values, loop_frame, delay, change))
        .collect();
    Ok((table, streams))
}

/// Gives the code that leads from one value to the next, and its NOPs.
type Change<'a> = &'a dyn Fn(Option<u16>, u16) -> Option<(Code, u16)>;

/// Looping takes time, so each stream plays `delay` frames of the second round before it loops.
fn stream(values: &Values, loop_frame: usize, delay: usize, change: Change<'_>) -> Stream {
    let (mut events, mut loop_event, mut known) = (Vec::<Event>::new(), 0, None);
    let frames = (0..loop_frame).chain((loop_frame..values.len()).cycle());
    for (time, frame) in frames.take(values.len() + delay).enumerate() {
        let is_loop = time == loop_frame + delay;
        if is_loop {
            // There are two ways into this frame, so nothing before it can be relied on.
            (loop_event, known) = (events.len(), None);
        }
        let changed = values[frame].and_then(|value| change(known.replace(value), value));
        if changed.is_none()
            && !is_loop
            && let Some(Event {
                code: Code(wait @ 0x80..LONGEST_WAIT, _),
                ..
            }) = events.last_mut()
        {
            *wait += 1;
            continue;
        }
        let (code, nops) = changed.unwrap_or((Code(0x80, None), WAIT_NOPS));
        let nops = nops + u16::from(is_loop) * LOOP_NOPS;
        events.push(Event { code, frame, nops });
    }
    Stream { events, loop_event }
}

fn byte(old: Option<u16>, new: u16) -> Option<(Code, u16)> {
    let has_new_sources = old.is_none_or(|old| old >> 5 != new >> 5);
    let nops = BYTE_NOPS + u16::from(has_new_sources) * SOURCES_NOPS;
    (old != Some(new)).then_some((Code(new as u8, None), nops))
}

fn period(table: &[u16], old: Option<u16>, new: u16) -> Option<(Code, u16)> {
    let step = old.map(|old| i32::from(new) - i32::from(old));
    let listed = table.iter().position(|&period| period == new);
    let code = match (step, listed) {
        (Some(0), _) => return None,
        (Some(step @ -24..24), _) if listed.is_none() || step.unsigned_abs() <= SMALL_STEP => {
            Code((0x58 + step) as u8, None)
        }
        (_, Some(index)) => Code(index as u8, None),
        _ => Code(0x70 | (new >> 8) as u8, Some(new as u8)),
    };
    let has_new_high_byte = old.is_none_or(|old| old >> 8 != new >> 8);
    Some((
        code,
        PERIOD_NOPS + u16::from(has_new_high_byte) * HIGH_BYTE_NOPS,
    ))
}

/// The periods most often leapt to. Only the table can hold one of over 12 bits.
fn commonest_periods<'a>(streams: impl Iterator<Item = &'a Values>) -> Reading<Vec<u16>> {
    let is_wide = |period: u16| period > 0x0FFF;
    let mut leaps = BTreeMap::<u16, usize>::new();
    for values in streams {
        let mut old = None;
        for &new in values.iter().flatten() {
            let is_leap = old
                .replace(new)
                .is_none_or(|old| u32::from(old.abs_diff(new)) > SMALL_STEP);
            *leaps.entry(new).or_default() += usize::from(is_leap);
        }
    }
    let mut table = Vec::from_iter(
        leaps
            .keys()
            .copied()
            .filter(|it| is_wide(*it) || leaps[it] > 2),
    );
    table.sort_by_key(|period| Reverse((is_wide(*period), leaps[period])));
    if table
        .get(MAX_PERIODS)
        .is_some_and(|&period| is_wide(period))
    {
        return Err(format!(
            "the song has more than {MAX_PERIODS} different envelope periods over 4095; use fewer"
        ));
    }
    table.truncate(MAX_PERIODS);
    Ok(table)
}
