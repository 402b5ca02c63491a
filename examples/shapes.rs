//! Lines, boxes and pixels on a square screen of 256 by 240 pixels, which fades in.
//!
//! `cargo cpc run --example shapes`

#![no_std]
#![no_main]

use rustrad::gfx::{Fade, Mode1, Screen};
use rustrad::hw::{Colour, gate_array};

const DARK: [Colour; 4] = [Colour::Black; 4];
const LIT: [Colour; 4] = [
    Colour::Blue,
    Colour::SkyBlue,
    Colour::Orange,
    Colour::BrightWhite,
];

#[rustrad::entry]
fn main() -> ! {
    gate_array::set_palette(&DARK);
    gate_array::set_border(Colour::Black);
    let mut screen = Screen::<Mode1<64>>::single().with_rows(30);
    let mut canvas = screen.canvas();

    for step in 0..16 {
        let (x, y) = (step * 17, step * 16);
        canvas.line((0, y), (x, 239), 1);
        canvas.line((x, 0), (255, y), 1);
    }
    for step in 0..6 {
        let (x, y) = (77 + step * 9, 73 + step * 8);
        canvas.fill(x, y, 255 - 2 * x, 239 - 2 * y, 2 + step as u8 % 2);
    }
    for step in 0..64 {
        canvas.plot(step * 4, 238 - step * 15 / 4, 3);
    }

    rustrad::debug::mark(1);
    Fade::new(DARK, LIT).play(6);
    rustrad::debug::exit(0)
}
