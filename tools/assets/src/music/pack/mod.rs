//! The packed form of a song, which `asm/music.asm` plays straight from where it lies.
//!
//! A song is nine streams: the periods of A, B and C, their levels, the noise, and the envelope's
//! period and shape. Kept apart, a drum's levels repeat whatever its pitch, and a vibrato whatever its
//! note. The bytes are each stream's offset (a word), a table of up to 64 periods, and the streams.
//!
//! | Token | Meaning |
//! |---|---|
//! | `00`-`7F` | one frame with a new value; see below |
//! | `80`-`BF` | 1 to 64 frames with no change |
//! | `C0`-`DE` *low* | repeat 2 to 32 of the above from `FF`*low* bytes on |
//! | `DF` *low high* | loop: go on from that many bytes on |
//! | `E0`-`FF` *low count* | repeat *count* of them from *token low* bytes on |
//!
//! Offsets are negative, and count from the end of the token. What is repeated may hold repeats, even
//! the repeat itself, and ends when its count does.
//!
//! A period is `00`-`3F` for one from the table, `40`-`6F` for a step of -24 to 23, or `70`-`7F` and a
//! low byte. A level is the volume, plus `20` for tone and `40` for noise. Noise `60` ends the song.

mod repeats;
mod streams;

use super::{Reading, SongFrame};

/// The player takes a high byte of `FF` to mean that there has been no period yet.
pub const MAX_PERIOD: u16 = 0xFEFF;
/// No array on the CPC can be longer.
const MAX_BYTES: usize = i16::MAX as usize;

pub fn pack(frames: &[SongFrame], loop_frame: Option<usize>) -> Reading<Vec<u8>> {
    let (periods, streams) = streams::split(frames, loop_frame)?;
    let (starts, tokens) = repeats::pack(&streams);
    let header = 2 * (starts.len() + periods.len());
    let size = header + tokens.len();
    if size > MAX_BYTES {
        return Err(format!(
            "the song packs to {size} bytes, and the limit is {MAX_BYTES}; shorten it, or repeat more"
        ));
    }
    let offsets = starts.iter().map(|start| (header + start) as u16);
    Ok(offsets
        .chain(periods)
        .flat_map(u16::to_le_bytes)
        .chain(tokens)
        .collect())
}
