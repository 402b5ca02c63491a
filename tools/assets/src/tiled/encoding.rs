//! The ways in which a layer's tile numbers are written.

use std::io::Read;

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};

use super::document::Element;
use crate::Result;

/// Exactly `count` tile numbers from `holder`, which is `data` or one of its chunks.
pub(super) fn gids(data: &Element, holder: &Element, count: usize) -> Result<Vec<u32>> {
    let damaged = |cause: &dyn std::fmt::Display| {
        data.error(format!(
            "its tiles are damaged ({cause}); save the map again from Tiled"
        ))
    };
    let gids: Vec<u32> = match data.get("encoding") {
        None => holder
            .all("tile")
            .map(|tile| Ok(tile.number("gid")?.unwrap_or(0)))
            .collect::<Result<_>>()?,
        Some("csv") => {
            let numbers = holder
                .text
                .split(',')
                .map(str::trim)
                .filter(|number| !number.is_empty());
            numbers
                .map(|number| number.parse().map_err(|cause| damaged(&cause)))
                .collect::<Result<_>>()?
        }
        Some("base64") => {
            let text: String = holder.text.split_whitespace().collect();
            let packed = base64::engine::general_purpose::STANDARD
                .decode(text)
                .map_err(|cause| damaged(&cause))?;
            let reader: Box<dyn Read> = match data.get("compression") {
                None => Box::new(&packed[..]),
                Some("zlib") => Box::new(ZlibDecoder::new(&packed[..])),
                Some("gzip") => Box::new(GzDecoder::new(&packed[..])),
                Some("zstd") => Box::new(
                    ruzstd::decoding::StreamingDecoder::new(&packed[..])
                        .map_err(|cause| damaged(&cause))?,
                ),
                Some(other) => {
                    return Err(damaged(&format!("the compression {other:?} is unknown")));
                }
            };
            // One number too many is enough to tell, however far the data would expand.
            let mut bytes = Vec::new();
            reader
                .take(4 * (count as u64 + 1))
                .read_to_end(&mut bytes)
                .map_err(|cause| damaged(&cause))?;
            bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect()
        }
        Some(other) => return Err(damaged(&format!("the encoding {other:?} is unknown"))),
    };
    if gids.len() != count {
        return Err(damaged(&format!("there should be {count}")));
    }
    Ok(gids)
}
