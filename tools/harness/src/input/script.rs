//! Input scripts: a line for each change, such as `60 +joy-up -space`.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::{Key, excerpt};
use crate::{Error, Result, files};

/// One thing that a player does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// `+key`
    Press(Key),
    /// `-key`
    Release(Key),
    /// `mouse=RIGHT,DOWN`, in steps, which may be negative.
    MoveMouse(i16, i16),
    /// `ghosting=on` or `ghosting=off`, as [`Config::ghosting`](crate::Config::ghosting). A
    /// recording starts with the second if it was made so.
    Ghosting(bool),
}

/// Changes of input, each at the start of a frame counted from the program's entry.
///
/// ```
/// # use rustrad_harness::{Change, Key, Script};
/// let script = Script::parse("50 +space  # start\n52 -space")?;
/// assert_eq!(script.changes()[1], (52, Change::Release(Key::Space)));
/// # rustrad_harness::Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// Shared, since each copy of a machine has its script.
    changes: Arc<Vec<(u64, Change)>>,
}

impl Script {
    /// The longest file that [`load`](Self::load) reads, in bytes.
    pub const LARGEST_FILE: u64 = 64 << 20;
    /// The most changes that a text can hold: one in each frame, for 27 hours.
    pub const MOST_CHANGES: usize = 5_000_000;
    /// The last frame that a line can name: over two years of play.
    pub const LAST_FRAME: u64 = u32::MAX as u64;

    /// A script in which nothing happens.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a script from text. Its lines may stand in any order.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_as(text, "line ")
    }

    /// Reads a script from a file in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = files::read(path, Self::LARGEST_FILE)?;
        // Outside comments all is ASCII, so another encoding does no harm.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Self::parse_as(&text, &format!("{}:", path.display()))
    }

    /// Adds a change, after any others of the same frame.
    pub fn push(&mut self, frame: u64, change: Change) -> &mut Self {
        let at = self.changes.partition_point(|(other, _)| *other <= frame);
        Arc::make_mut(&mut self.changes).insert(at, (frame, change));
        self
    }

    /// The changes with their frames, in order.
    pub fn changes(&self) -> &[(u64, Change)] {
        &self.changes
    }

    /// The frame of the last change, or 0.
    pub fn last_frame(&self) -> u64 {
        self.changes.last().map_or(0, |(frame, _)| *frame)
    }

    fn parse_as(text: &str, place: &str) -> Result<Self> {
        let mut changes = Vec::new();
        // Joined files have a byte-order mark on each part; DOS ended a file with Ctrl-Z.
        let lines = text
            .trim_end_matches('\x1A')
            .lines()
            .flat_map(|line| line.split('\r'));
        for (number, line) in (1..).zip(lines) {
            parse_line(line.trim_start_matches('\u{FEFF}'), &mut changes)
                .map_err(|cause| Error::Invalid(format!("{place}{number}: {cause}")))?;
        }
        changes.sort_by_key(|(frame, _)| *frame);
        Ok(Self {
            changes: changes.into(),
        })
    }
}

fn parse_line(line: &str, changes: &mut Vec<(u64, Change)>) -> Result<(), String> {
    let mut words = line
        .split('#')
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .peekable();
    let Some(first) = words.next() else {
        return Ok(());
    };
    if !first.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!(
            "`{}` is not a frame number: a line looks like `50 +space -joy-up`",
            excerpt(first)
        ));
    }
    let frame = first
        .parse()
        .ok()
        .filter(|frame| *frame <= Script::LAST_FRAME);
    let frame = frame.ok_or_else(|| {
        format!(
            "frame {} is too far: the last is {}",
            excerpt(first),
            Script::LAST_FRAME
        )
    })?;
    if words.peek().is_none() {
        return Err(format!(
            "frame {frame} has no change: add `+key` to press a key or `-key` to release it"
        ));
    }
    for word in words {
        if changes.len() == Script::MOST_CHANGES {
            return Err(format!(
                "a script can have at most {} changes: end it sooner",
                Script::MOST_CHANGES
            ));
        }
        changes.push((frame, parse_change(word)?));
    }
    Ok(())
}

fn parse_change(word: &str) -> Result<Change, String> {
    let key = |name: &str| name.parse::<Key>().map_err(|error| error.to_string());
    let shown = || excerpt(word);
    match (word.split_at_checked(1), word.split_once('=')) {
        (Some((sign @ ("+" | "-"), "")), _) => Err(format!(
            "`{sign}` needs a key straight after it, as in `{sign}space`"
        )),
        (Some(("+", name)), _) => key(name).map(Change::Press),
        (Some(("-", name)), _) => key(name).map(Change::Release),
        _ if word.eq_ignore_ascii_case("ghosting=on") => Ok(Change::Ghosting(true)),
        _ if word.eq_ignore_ascii_case("ghosting=off") => Ok(Change::Ghosting(false)),
        (_, Some((device, steps))) if device.eq_ignore_ascii_case("mouse") => steps
            .split_once(',')
            .and_then(|(right, down)| {
                Some(Change::MoveMouse(right.parse().ok()?, down.parse().ok()?))
            })
            .ok_or_else(|| {
                format!(
                    "`{}` needs steps right and down, each within ±32767, as in `mouse=4,-2`",
                    shown()
                )
            }),
        _ => Err(format!(
            "`{}` is not a change: write `+key` to press, `-key` to release, or `mouse=RIGHT,DOWN`",
            shown()
        )),
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Press(key) => write!(f, "+{key}"),
            Self::Release(key) => write!(f, "-{key}"),
            Self::MoveMouse(right, down) => write!(f, "mouse={right},{down}"),
            Self::Ghosting(on) => write!(f, "ghosting={}", if *on { "on" } else { "off" }),
        }
    }
}

/// Gives text that [`Script::parse`] reads back.
impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in self.changes.chunk_by(|a, b| a.0 == b.0) {
            write!(f, "{}", line[0].0)?;
            for (_, change) in line {
                write!(f, " {change}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
