//! From a file's colours to pens.

use rustrad_assets::{Colour, Mode, Palette, Picture};

use crate::support::{CLEAR, indexed_file, numbers, pens, picture, rgba_file};

const RED: u32 = 0xFF_0000;
const BLUE: u32 = 0x00_00FF;
const WHITE: u32 = 0xFF_FFFF;

fn given(mode: Mode, numbers: &[u8]) -> Palette {
    Palette::new(
        mode,
        numbers
            .iter()
            .map(|&number| Colour::new(number).unwrap())
            .collect(),
    )
    .unwrap()
}

#[test]
fn nominal_and_measured_levels_give_the_firmwares_numbers() {
    for levels in [
        [0, 0x7F, 0xFF],
        [0, 0x80, 0xFF],
        [0, 0x60, 0xFF],
        [0x0C, 0x6E, 0xF0],
        [2, 0x7D, 0xF9],
    ] {
        for number in 0..27 {
            let (green, red, blue) = (number / 9, number / 3 % 3, number % 3);
            assert_eq!(
                Colour::nearest([levels[red], levels[green], levels[blue]]).number(),
                number as u8
            );
        }
    }
    assert_eq!(Colour::new(15).unwrap().rgb(), [0xFF, 0x80, 0]);
    assert_eq!(Colour::new(27), None);
}

#[test]
fn pens_go_to_colours_as_they_first_appear() {
    let art = picture(&rgba_file(2, &[WHITE, RED, 0xF0_0808, BLUE]));
    let palette = art.palette(Mode::One).unwrap();
    assert_eq!(numbers(&palette), [26, 6, 2]);
    assert_eq!(pens(&art, &palette), [0, 1, 1, 2].map(Some));
}

#[test]
fn clear_pixels_keep_pen_0_for_the_background_if_there_is_room() {
    let art = picture(&rgba_file(3, &[RED, CLEAR, 0]));
    let palette = art.palette(Mode::One).unwrap();
    assert_eq!(numbers(&palette), [0, 6, 0]);
    assert_eq!(pens(&art, &palette), [Some(1), None, Some(2)]);
    let palette = art.palette(Mode::Two).unwrap();
    assert_eq!(pens(&art, &palette), [Some(0), None, Some(1)]);
    assert_eq!(
        numbers(&picture(&rgba_file(1, &[CLEAR])).palette(Mode::Two).unwrap()),
        [0]
    );
}

#[test]
fn an_indexed_picture_keeps_its_order_and_its_twin_pens() {
    let art = picture(&indexed_file(
        &[BLUE, RED, WHITE, RED, 0, CLEAR],
        &[3, 1, 5, 0],
    ));
    let palette = art.palette(Mode::One).unwrap();
    assert_eq!(numbers(&palette), [2, 6, 26, 6]);
    assert_eq!(pens(&art, &palette), [Some(3), Some(1), None, Some(0)]);
    // Mode 2 has no pen 3, but two colours still fit it.
    assert_eq!(numbers(&art.palette(Mode::Two).unwrap()), [6, 2]);
    assert_eq!(
        pens(&art, &given(Mode::One, &[0, 2, 6])),
        [Some(2), Some(2), None, Some(1)]
    );
}

#[test]
fn a_key_colour_can_stand_for_clear() {
    let art =
        picture(&rgba_file(3, &[0xFF_00FF, 0xFE_00FF, RED])).with_clear_colour([0xFF, 0, 0xFF]);
    assert_eq!(
        pens(&art, &given(Mode::One, &[0, 6, 8])),
        [None, Some(2), Some(1)]
    );
}

#[test]
fn too_many_colours_are_listed_with_a_pixel_of_each() {
    let art = picture(&rgba_file(3, &[RED, BLUE, BLUE, 0xF8_F8F0, BLUE, RED]));
    assert_eq!(
        art.palette(Mode::Two).unwrap_err().to_string(),
        "art.png: the picture has 3 of the CPC's colours, and mode 2 has only 2 pens:
  bright blue (2): 3 pixels, such as #0000FF at (1, 0)
  bright red (6): 2 pixels, such as #FF0000 at (0, 0)
  bright white (26): 1 pixel, #F8F8F0 at (0, 1)
Repaint the rarest 1, and turn off smoothing if the picture was scaled. If one stands for clear, name it with `clear = 0xRRGGBB`."
    );
}

#[test]
fn a_colour_outside_a_given_palette_is_an_error() {
    let art = picture(&rgba_file(2, &[RED, BLUE]));
    assert_eq!(
        art.to_bitmap(&given(Mode::One, &[0, 6]))
            .unwrap_err()
            .to_string(),
        "art.png: the palette has no pen for:
  bright blue (2): 1 pixel, #0000FF at (1, 0)
Repaint these pixels, or change the palette, which is: black (0), bright red (6)."
    );
}

#[test]
fn a_strip_has_a_pen_for_each_swatch_however_it_was_saved() {
    let strip = [0, BLUE, 0, RED];
    let enlarged: Vec<u32> = (0..12 * 3).map(|at| strip[at % 12 / 3]).collect();
    for file in [
        rgba_file(4, &strip),
        rgba_file(1, &strip),
        rgba_file(12, &enlarged),
        rgba_file(4, &[CLEAR, BLUE, 0, RED]),
        rgba_file(7, &[0, BLUE, 0, RED, 0, 0, 0]),
        indexed_file(&[RED, 0, BLUE], &[1, 2, 1, 0]),
    ] {
        assert_eq!(
            numbers(&picture(&file).palette(Mode::One).unwrap()),
            [0, 2, 0, 6]
        );
    }
    let keyed =
        picture(&rgba_file(4, &[RED, BLUE, 0xFF_00FF, WHITE])).with_clear_colour([255, 0, 255]);
    assert_eq!(numbers(&keyed.palette(Mode::One).unwrap()), [6, 2, 0, 26]);
    // A thin sprite on a table that it shares is no strip.
    let line = picture(&indexed_file(&[0, BLUE, RED], &[2, 2, 2]));
    assert_eq!(numbers(&line.palette(Mode::One).unwrap()), [0, 2, 6]);
}

#[test]
fn readings_with_and_without_a_key_agree() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..200 {
        let pixels = [(); 6].map(|()| random.choice([RED, BLUE, 0, 0xFF_00FF]).unwrap());
        let plain = picture(&rgba_file(3, &pixels));
        let keyed = plain.clone().with_clear_colour([255, 0, 255]);
        for mode in [Mode::Zero, Mode::One] {
            let with_key =
                |art: &Picture| art.palette_with(mode, &|_| Some([255, 0, 255])).unwrap();
            assert_eq!(with_key(&keyed), keyed.palette(mode).unwrap());
            let mut shown = numbers(&with_key(&plain));
            shown.resize(mode.pens(), 0);
            let drawn = pens(&keyed, &with_key(&keyed));
            let seen = drawn.into_iter().map(|pen| Some(shown[usize::from(pen?)]));
            let wanted = pixels.map(|pixel| match pixel {
                RED => Some(6),
                BLUE => Some(2),
                0 => Some(0),
                _ => None,
            });
            assert_eq!(seen.collect::<Vec<_>>(), wanted, "{pixels:06X?} in {mode}");
            assert_eq!(
                shown[0] == 0,
                numbers(&with_key(&keyed))[0] == 0,
                "{pixels:06X?}"
            );
        }
    }
}

#[test]
fn shades_that_become_one_colour_are_named_and_keep_pens_of_their_own_in_a_strip() {
    let greys = [0, 0x55_5555, 0xAA_AAAA, WHITE];
    let art = picture(&rgba_file(2, &greys));
    let warning = art.merged_shades().unwrap().to_string();
    assert!(
        warning.contains("#555555 at (1, 0) and #AAAAAA at (0, 1) are both white (13)"),
        "{warning}"
    );
    let strip = picture(&rgba_file(4, &greys)).palette(Mode::One).unwrap();
    assert_eq!(pens(&art, &strip), [0, 1, 2, 3].map(Some));
    assert_eq!(
        picture(&rgba_file(2, &[0x7F_0000, 0x80_0000])).merged_shades(),
        None
    );
}
