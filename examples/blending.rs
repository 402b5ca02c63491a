//! Sprites combined with the screen by XOR, OR and AND, and a picture put together in a buffer.
//!
//! `cargo cpc run --example blending`

#![no_std]
#![no_main]

mod art;

use art::{BALL, FISH, WHITE};
use rustrad::gfx::{Buffer, Font, Mode0, Screen, Sprite, sprite};

static BLENDS: [(&str, Sprite<Mode0>); 3] = [
    ("xor", sprite!(Mode0, xor, BALL)),
    ("or", sprite!(Mode0, or, BALL)),
    ("and", sprite!(Mode0, and, BALL)),
];
static SWIMMER: Sprite<Mode0> = sprite!(Mode0, masked, FISH);

#[rustrad::entry]
fn main() -> ! {
    art::set_colours();
    let mut screen = Screen::<Mode0>::single();
    let mut canvas = screen.canvas();

    let mut y = 20;
    for (name, sprite) in &BLENDS {
        canvas.text(&Font::NARROW, 8, y + 8, WHITE, 0, name);
        for (x, pen) in [(40, 0), (60, 2), (80, 5), (100, 11), (120, 13)] {
            canvas.fill_box::<10, 24>(x, y, pen);
            canvas.draw(sprite, x + 6, y + 4);
        }
        y += 32;
    }

    let mut tank = Buffer::<Mode0, 12, 32>::new();
    tank.clear(1);
    for (x, y) in [(-4, 2), (6, 12), (16, 24)] {
        tank.draw(&SWIMMER, x, y);
    }
    canvas.text(&Font::NARROW, 8, 146, WHITE, 0, "buffer");
    for x in [40, 78, 116] {
        canvas.draw_buffer(&tank, x, 134);
    }
    rustrad::debug::exit(0)
}
