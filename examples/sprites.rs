//! One picture drawn by each method, mirrored, recoloured, placed to the pixel and clipped.
//!
//! `cargo cpc run --example sprites`

#![no_std]
#![no_main]

mod art;

use art::{FISH, FLASH, GREENS, WHITE};
use rustrad::gfx::{Font, Mode0, Screen, Sprite, sprite};

static SHOWN: [(&str, Sprite<Mode0>); 10] = [
    ("compiled", sprite!(Mode0, compiled, FISH)),
    ("masked", sprite!(Mode0, masked, FISH)),
    ("no stack", sprite!(Mode0, masked_no_stack, FISH)),
    ("table", sprite!(Mode0, table, FISH)),
    ("opaque", sprite!(Mode0, opaque, FISH)),
    ("ldi", sprite!(Mode0, ldi, FISH)),
    ("mirrored", sprite!(Mode0, masked, FISH, mirrored)),
    ("green", sprite!(Mode0, table, FISH, recolour = GREENS)),
    (
        "both",
        sprite!(Mode0, table, FISH, mirrored, recolour = GREENS),
    ),
    ("flash", sprite!(Mode0, table, FISH, recolour = FLASH)),
];

/// A frame for each of the two pixels of a byte.
static FINE: [Sprite<Mode0>; 2] = [
    sprite!(Mode0, masked, FISH),
    sprite!(Mode0, masked, FISH.shifted(1)),
];

#[rustrad::entry]
fn main() -> ! {
    art::set_colours();
    let mut screen = Screen::<Mode0>::single();
    screen.clear(1);
    let mut canvas = screen.canvas();

    let mut y = 20;
    for (name, sprite) in &SHOWN {
        canvas.text(&Font::NARROW, 24, y + 2, WHITE, 1, name);
        canvas.draw(sprite, 62, y);
        canvas.draw_fine(&FINE, 100 + y / 16, y);
        y += 16;
    }
    for (x, y) in [(-4, 90), (154, 90), (74, -5), (74, 193)] {
        canvas.draw(&SHOWN[0].1, x, y);
    }
    rustrad::debug::exit(0)
}
