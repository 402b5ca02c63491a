//! Recording pictures as an animated GIF.

use super::{COLOURS, LINE_HEIGHT, Picture, palette};

/// A fiftieth of a second, in the format's hundredths.
const FRAME_TIME: u16 = 2;
/// The index for a pixel that keeps its colour.
const UNCHANGED: u8 = COLOURS;
const IN_MEMORY: &str = "writing to memory cannot fail";

/// An animated GIF of the monitor at 50 frames a second, which loops.
///
/// Only what changes is stored, so a still stretch costs nothing.
pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    /// The picture last pushed, and its frame, which is held back until its length is known.
    last: Option<(Picture, gif::Frame<'static>)>,
}

impl Gif {
    /// A recording with no frames yet.
    pub fn new() -> Self {
        let (width, height) = (
            Picture::WIDTH as u16,
            (Picture::HEIGHT * LINE_HEIGHT) as u16,
        );
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, &palette()).expect(IN_MEMORY);
        encoder.set_repeat(gif::Repeat::Infinite).expect(IN_MEMORY);
        Self {
            encoder,
            last: None,
        }
    }

    /// Shows `picture` for one frame.
    ///
    /// # Panics
    /// If it is not a picture of the whole monitor.
    #[track_caller]
    pub fn push(&mut self, picture: &Picture) {
        assert!(
            (picture.width, picture.height()) == (Picture::WIDTH, Picture::HEIGHT),
            "{picture:?} is not the whole monitor"
        );
        let mut changes = picture.clone();
        if let Some((before, frame)) = &mut self.last {
            if before == picture && frame.delay <= u16::MAX - FRAME_TIME {
                frame.delay += FRAME_TIME;
                return;
            }
            self.encoder.write_frame(frame).expect(IN_MEMORY);
            for (colour, old) in changes.colours.iter_mut().zip(&before.colours) {
                *colour = if colour == old { UNCHANGED } else { *colour };
            }
        }
        self.last = Some((picture.clone(), frame_of(&changes)));
    }

    /// The file. With no frames pushed, it shows black.
    pub fn finish(mut self) -> Vec<u8> {
        let frame = self
            .last
            .map_or_else(|| frame_of(&Picture::black()), |(_, frame)| frame);
        self.encoder.write_frame(&frame).expect(IN_MEMORY);
        self.encoder.into_inner().expect(IN_MEMORY)
    }
}

impl Default for Gif {
    fn default() -> Self {
        Self::new()
    }
}

/// The smallest frame that holds every changed pixel.
fn frame_of(changes: &Picture) -> gif::Frame<'static> {
    let is_changed = |colour: &u8| *colour != UNCHANGED;
    let (left, top, right, bottom) = changes
        .rows()
        .enumerate()
        .filter_map(|(y, row)| {
            Some((
                row.iter().position(is_changed)?,
                y,
                row.iter().rposition(is_changed)?,
                y,
            ))
        })
        .reduce(|above, row| (above.0.min(row.0), above.1, above.2.max(row.2), row.3))
        .unwrap_or_default();
    let part = changes.crop(left, top, right - left + 1, bottom - top + 1);
    gif::Frame {
        delay: FRAME_TIME,
        dispose: gif::DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        left: left as u16,
        top: (top * LINE_HEIGHT) as u16,
        width: part.width as u16,
        height: (part.height() * LINE_HEIGHT) as u16,
        buffer: part.tall_colours().into(),
        ..gif::Frame::default()
    }
}
