//! Frames and screen bytes.

use rustrad_assets::{Bitmap, Mode};

use crate::support::{picture, rgba_file};

fn row(pixels: &[Option<u8>]) -> Bitmap {
    Bitmap::from_fn(pixels.len(), 1, |x, _| pixels[x])
}

#[test]
fn solid_bytes_are_the_ones_that_cpc_programmers_know() {
    let mode_0 = [
        0x00, 0xC0, 0x0C, 0xCC, 0x30, 0xF0, 0x3C, 0xFC, 0x03, 0xC3, 0x0F, 0xCF, 0x33, 0xF3, 0x3F,
        0xFF,
    ];
    for (mode, bytes) in [
        (Mode::Zero, &mode_0[..]),
        (Mode::One, &[0x00, 0xF0, 0x0F, 0xFF]),
        (Mode::Two, &[0x00, 0xFF]),
    ] {
        let solid: Vec<u8> = (0..mode.pens() as u8)
            .map(|pen| mode.pack([pen; 8]))
            .collect();
        assert_eq!(solid, bytes, "{mode}");
    }
}

#[test]
fn a_row_is_filled_up_with_clear_pixels() {
    let bitmap = row(&[Some(1), None, Some(0), Some(1), Some(1)]);
    for (mode, bytes, masks) in [
        (Mode::Zero, &[0x80, 0x40, 0x80][..], &[0x55, 0x00, 0x55][..]),
        (Mode::One, &[0x90, 0x80], &[0x44, 0x77]),
        (Mode::Two, &[0x98], &[0x47]),
    ] {
        assert_eq!(bitmap.bytes(mode), [bytes], "{mode}");
        assert_eq!(bitmap.masks(mode), [masks], "{mode}");
        assert_eq!(bitmap.width_in_bytes(mode), bytes.len());
    }
    assert_eq!(row(&[Some(3)]).shifted(2), row(&[None, None, Some(3)]));
}

#[test]
fn a_sheet_is_cut_in_reading_order() {
    let sheet = Bitmap::from_fn(4, 4, |x, y| Some((4 * y + x) as u8));
    let frames = sheet.frames(2, 2).unwrap();
    let corners: Vec<_> = frames
        .iter()
        .map(|frame| [frame.pixel(0, 0), frame.pixel(1, 1)].map(Option::unwrap))
        .collect();
    assert_eq!(corners, [[0, 5], [2, 7], [8, 13], [10, 15]]);
}

#[test]
fn a_sheet_must_divide_into_its_frames() {
    let art = picture(&rgba_file(4, &[0; 8]));
    let sheet = art.to_bitmap(&art.palette(Mode::Zero).unwrap()).unwrap();
    for (width, height) in [(3, 2), (4, 3), (0, 2), (4, 0), (8, 2)] {
        let message = sheet.frames(width, height).unwrap_err().to_string();
        let expected = format!(
            "art.png: the sheet is 4x2, which does not divide into frames of {width}x{height}"
        );
        assert!(message.starts_with(&expected), "{message}");
    }
}

#[test]
fn a_screen_has_its_lines_interleaved() {
    let dot = Bitmap::from_fn(320, 200, |x, y| (x == 319 && y == 199).then_some(3));
    let screen = dot.screen_bytes(Mode::One).unwrap();
    let set: Vec<_> = (0xC000..)
        .zip(screen)
        .filter(|&(_, byte): &(u32, u8)| byte != 0)
        .collect();
    assert_eq!(set, [(0xFFCF, 0x11)]);
    let message = dot.screen_bytes(Mode::Zero).unwrap_err().to_string();
    assert!(
        message.contains("mode 0 cannot be 320x200; the usual size is 160x200"),
        "{message}"
    );
}
