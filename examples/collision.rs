//! Collision to the pixel: between two sprites, and between a sprite and whatever it is drawn on.
//!
//! `cargo cpc run --example collision`

#![no_std]
#![no_main]

mod art;

use art::{BALL, FISH, WHITE, YELLOW};
use rustrad::gfx::{Digits, Font, Mode0, Screen, Sprite, sprite};

static SWIMMER: Sprite<Mode0> = sprite!(Mode0, sensing, FISH);
static MINE: Sprite<Mode0> = sprite!(Mode0, table, BALL);

#[rustrad::entry]
fn main() -> ! {
    art::set_colours();
    let mut screen = Screen::<Mode0>::single();
    let mut canvas = screen.canvas();
    canvas.text(&Font::NARROW, 52, 20, YELLOW, 0, "touched  pens that met");

    // Their rectangles meet in all but the first row.
    for (y, x, lower) in [(44, 8, 2), (80, 12, 13), (116, 10, 2), (152, 14, -4)] {
        let (mine, swimmer) = ((20, y), (x, y + lower));
        canvas.draw(&MINE, mine.0, mine.1);
        canvas.draw(&SWIMMER, swimmer.0, swimmer.1);

        let touched = if canvas.touched() { "yes" } else { "no" };
        canvas.text(&Font::NARROW, 52, y + 4, WHITE, 0, touched);
        if let Some(hit) = SWIMMER.overlap(swimmer, &MINE, mine) {
            for (x, pen) in [(88, hit.pen), (104, hit.other_pen)] {
                canvas.text(&Font::NARROW, x, y + 4, pen, 0, Digits::<2>::new(pen));
            }
        }
    }
    rustrad::debug::exit(0)
}
