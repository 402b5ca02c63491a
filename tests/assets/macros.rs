//! What the macros expand to.

use rustrad::assets::{
    Packed, include_animation, include_frames, include_packed, include_palette, include_picture,
};
use rustrad::gfx::{CLEAR, Picture};
use rustrad::hw::Colour;

fn art(picture: &Picture) -> Vec<String> {
    let pixel = |x, y| match picture.pen(x, y) {
        CLEAR => '.',
        pen => char::from_digit(pen.into(), 16).unwrap(),
    };
    (0..picture.height())
        .map(|y| (0..picture.width()).map(|x| pixel(x, y)).collect())
        .collect()
}

#[test]
fn a_png_sheet_and_an_aseprite_file_give_the_same_frames() {
    const DRAWN: [Picture; 3] = include_frames!("tests/assets/files/moth.aseprite");
    const EXPORTED: [Picture; 3] = include_frames!(
        r"tests\assets\files\moth.png",
        size = (8, 6),
        clear = 0xFF00FF,
        palette = "tests/assets/files/moth.aseprite",
    );
    assert_eq!(
        art(&DRAWN[1]),
        [
            "........", "...33...", "11133111", "12133121", ".1.33.1.", "........"
        ]
    );
    assert_eq!(DRAWN.each_ref().map(art), EXPORTED.each_ref().map(art));
}

#[test]
fn a_given_palette_decides_the_pens() {
    const MOTH: Picture = include_picture!(
        "tests/assets/files/moth.png",
        mode = 1,
        palette = [26, 8, 24, 15]
    );
    assert_eq!(art(&MOTH)[2], "323003233330033311300311");
}

#[test]
fn a_palette_has_a_colour_for_each_pen_of_its_mode() {
    const PALETTE: [Colour; 16] = include_palette!("tests/assets/files/moth.png");
    assert_eq!(
        PALETTE[..4],
        [
            Colour::Orange,
            Colour::BrightMagenta,
            Colour::BrightWhite,
            Colour::BrightYellow
        ]
    );
    assert_eq!(PALETTE[4..], [Colour::Black; 12]);
}

#[test]
fn a_tag_has_a_frame_for_each_fiftieth() {
    const FLAP: [u8; 8] = include_animation!("tests/assets/files/moth.aseprite", tag = "flap");
    assert_eq!(FLAP, [0, 0, 0, 1, 1, 2, 1, 1]);
}

#[test]
fn a_packed_file_unpacks_to_itself() {
    static STORY: Packed<360> = include_packed!("tests/assets/files/story.txt");
    let mut text = [0; 360];
    STORY.unpack(&mut text);
    assert_eq!(&text, include_bytes!("files/story.txt"));
}
