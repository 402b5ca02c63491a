//! Fits a picture to the window at 4:3.
//!
//! Only a window pixel that straddles two of the picture's is blended, so the picture stays sharp
//! and its pixels all look the same size.

use crate::Picture;

/// The weight of a whole pixel.
const WHOLE: usize = 256;

/// One window pixel along an axis: picture pixel `first`, with `weight` of the next mixed in.
#[derive(Clone, Copy)]
struct Tap {
    first: usize,
    weight: u32,
}

/// Keeps its buffers from frame to frame.
#[derive(Default)]
pub struct Scaler {
    widened: Vec<u32>,
    window: Vec<u32>,
}

impl Scaler {
    /// The window's pixels: the picture as large as fits, centred on black.
    pub fn fit(&mut self, picture: Picture<'_>, width: usize, height: usize) -> &[u32] {
        self.window.clear();
        self.window.resize(width * height, 0);
        let (shown_width, shown_height) = (width.min(height * 4 / 3), height.min(width * 3 / 4));
        if shown_width * shown_height * picture.width * picture.height == 0 {
            return &self.window;
        }

        let columns = taps(picture.width, shown_width);
        self.widened.clear();
        for row in picture.pixels.chunks_exact(picture.width) {
            self.widened
                .extend(columns.iter().map(|tap| match tap.weight {
                    0 => row[tap.first],
                    weight => mix(row[tap.first], row[tap.first + 1], weight),
                }));
        }

        let (left, top) = ((width - shown_width) / 2, (height - shown_height) / 2);
        let widened = |y: usize| &self.widened[y * shown_width..][..shown_width];
        let rows = self.window.chunks_exact_mut(width).skip(top);
        for (row, tap) in rows.zip(taps(picture.height, shown_height)) {
            let row = &mut row[left..][..shown_width];
            row.copy_from_slice(widened(tap.first));
            if tap.weight != 0 {
                for (pixel, &below) in row.iter_mut().zip(widened(tap.first + 1)) {
                    *pixel = mix(*pixel, below, tap.weight);
                }
            }
        }
        &self.window
    }
}

fn taps(from: usize, to: usize) -> Vec<Tap> {
    // In units of 1/`to` of a picture pixel, window pixel `at` spans `at * from..(at + 1) * from`.
    let tap = |at: usize| {
        let first = at * from / to;
        let beyond = ((at + 1) * from).saturating_sub((first + 1) * to);
        Tap {
            first,
            weight: (beyond * WHOLE / from) as u32,
        }
    };
    (0..to).map(tap).collect()
}

fn mix(first: u32, second: u32, weight: u32) -> u32 {
    let channels = |mask: u32| {
        let sum = (first & mask) * (WHOLE as u32 - weight) + (second & mask) * weight;
        (sum / WHOLE as u32) & mask
    };
    channels(0xFF_00FF) | channels(0x00_FF00)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHITE: u32 = 0xFF_FFFF;

    #[test]
    fn the_picture_is_centred_at_four_to_three_in_any_window() {
        let picture = Picture {
            width: 7,
            height: 3,
            pixels: &[WHITE; 21],
        };
        let mut scaler = Scaler::default();
        for (width, height, across, down) in [
            (40, 30, 0..40, 0..30),
            (100, 30, 30..70, 0..30),
            (40, 90, 0..40, 30..60),
            (4, 3, 0..4, 0..3),
            (1, 1, 0..0, 0..0),
        ] {
            for (at, &pixel) in scaler.fit(picture, width, height).iter().enumerate() {
                let inside = across.contains(&(at % width)) && down.contains(&(at / width));
                assert_eq!(
                    pixel,
                    if inside { WHITE } else { 0 },
                    "{width}x{height}, pixel {at}"
                );
            }
        }
    }

    #[test]
    fn only_a_pixel_on_an_edge_is_blended() {
        let picture = Picture {
            width: 3,
            height: 1,
            pixels: &[0xFF_0000, 0x00_FF00, 0x00_00FF],
        };
        let row = Scaler::default().fit(picture, 8, 6)[..8].to_vec();
        let (red, green, blue) = (0xFF_0000, 0x00_FF00, 0x00_00FF);
        assert_eq!(
            row,
            [red, red, 0xAA_5400, green, green, 0x00_55A9, blue, blue]
        );
    }
}
