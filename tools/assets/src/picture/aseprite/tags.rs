//! Turns tags into animations.

use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::tags::{AnimationDirection, Tag};
use aseprite_loader::binary::raw_file::RawFile;

use super::{chunks, damaged};
use crate::Animation;

/// The most frames that all the tags of a file may play, repeats included.
const MAX_STEPS: usize = 1 << 16;

pub(super) fn animations(file: &RawFile<'_>) -> Result<Vec<Animation>, String> {
    let mut animations = Vec::new();
    let mut room = MAX_STEPS;
    for chunk in chunks(file) {
        let Chunk::Tags(chunk) = chunk else { continue };
        for tag in &chunk.tags {
            if usize::from(*tag.frames.end()) >= file.frames.len() {
                return Err(damaged(&format!(
                    "tag {:?} ends after the last frame",
                    tag.name
                )));
            }
            let order = order(tag, room)?;
            room -= order.len();
            let steps = order
                .into_iter()
                .map(|frame| (frame, file.frames[frame].duration))
                .collect();
            animations.push(Animation {
                name: tag.name.to_owned(),
                steps,
            });
        }
    }
    Ok(animations)
}

/// The frames that a tag plays: all of its repeats, or one whole turn of a tag that loops for ever.
fn order(tag: &Tag<'_>, room: usize) -> Result<Vec<usize>, String> {
    let (backwards, bounces) = match tag.animation_direction {
        AnimationDirection::Forward => (false, false),
        AnimationDirection::Reverse => (true, false),
        AnimationDirection::PingPong => (false, true),
        AnimationDirection::PingPongReverse => (true, true),
        AnimationDirection::Unknown(_) => {
            return Err(damaged(&format!(
                "tag {:?} has an unknown direction",
                tag.name
            )));
        }
    };
    let mut pass: Vec<usize> = tag.frames.clone().map(usize::from).collect();
    if backwards {
        pass.reverse();
    }
    let (length, repeats) = (pass.len(), usize::from(tag.animation_repeat));
    // A bounce does not show the frame at the turn twice, and each way counts as one repeat.
    let steps = if bounces && length > 1 {
        let back: Vec<usize> = pass[1..length - 1].iter().rev().copied().collect();
        pass.extend(back);
        if repeats == 0 {
            pass.len()
        } else {
            repeats * (length - 1) + 1
        }
    } else {
        repeats.max(1) * length
    };
    if steps > room {
        return Err(format!(
            "with tag {:?} the tags play more than {MAX_STEPS} frames; repeat it less",
            tag.name
        ));
    }
    Ok(pass.into_iter().cycle().take(steps).collect())
}
