//! Each job of `benches/cpctelera.tsv`, through the public API. A job prints its name and size, and then
//! does its work between marks 1 and 2, once for each start line from 32 to 39.

#![no_std]
#![no_main]

use core::hint::black_box;

use graphics_benches::{TILE_PENS, numbers, shape};
use rustrad::debug;
use rustrad::gfx::{
    self, Background, Canvas, Font, Format, Map, Mode0, Mode1, Picture, Screen, Sprite, Tiles,
};

#[inline(always)]
fn job(name: &str, mut work: impl FnMut(i16, i16)) {
    for line in 32..40 {
        debug::write_str(name);
        let (x, y) = black_box((0, line));
        debug::mark(1);
        work(x, y);
        debug::mark(2);
    }
}

/// As in a game, the sprite is not known where it is drawn.
#[inline(never)]
fn sprite_job(canvas: &mut Canvas<'_, Mode0>, name: &str, sprite: &Sprite<Mode0>) {
    job(name, |x, y| canvas.draw(sprite, x, y));
}

#[inline(never)]
fn text_job<F: Format>(canvas: &mut Canvas<'_, F>, name: &str) {
    job(name, |x, y| {
        canvas.text(&Font::WIDE, x, y, 1, 0, "A");
    });
}

macro_rules! jobs_of_size {
    ($canvas:ident, $bytes:literal, $lines:literal) => {{
        macro_rules! name {
            ($job:literal) => {
                concat!($job, " ", $bytes, " ", $lines, "\n")
            };
        }
        const SHAPE: Picture = shape!($bytes, $lines);
        static SPRITES: &[(&str, Sprite<Mode0>)] = &[
            (name!("sprite-opaque"), gfx::sprite!(Mode0, opaque, SHAPE)),
            (name!("sprite-masked"), gfx::sprite!(Mode0, masked, SHAPE)),
            (
                name!("sprite-masked-table"),
                gfx::sprite!(Mode0, table, SHAPE),
            ),
            (
                name!("sprite-compiled"),
                gfx::sprite!(Mode0, compiled, SHAPE),
            ),
            (
                name!("sprite-flipped"),
                gfx::sprite!(Mode0, opaque, SHAPE, mirrored),
            ),
            (
                name!("sprite-flipped-masked"),
                gfx::sprite!(Mode0, table, SHAPE, mirrored),
            ),
        ];
        for (name, sprite) in SPRITES {
            sprite_job(&mut $canvas, name, sprite);
        }
        let mut under = Background::<$bytes, $lines>::new();
        for line in 32..40 {
            let (x, y) = black_box((0, line));
            debug::write_str(name!("background-save"));
            debug::mark(1);
            $canvas.save(&mut under, x, y);
            debug::mark(2);
            debug::write_str(name!("background-restore"));
            debug::mark(1);
            $canvas.restore(&under);
            debug::mark(2);
        }
        job(name!("solid-box"), |x, y| {
            $canvas.fill_box::<$bytes, $lines>(x, y, 1)
        });
    }};
}

static VARIANTS: [(&str, Sprite<Mode0>); 3] = [
    ("sprite-ldi 4 16\n", gfx::sprite!(Mode0, ldi, shape!(4, 16))),
    (
        "sprite-masked-no-stack 4 16\n",
        gfx::sprite!(Mode0, masked_no_stack, shape!(4, 16)),
    ),
    (
        "sprite-sensing 4 16\n",
        gfx::sprite!(Mode0, sensing, shape!(4, 16)),
    ),
];

const SHEET: Picture = Picture::new(8, 128, &TILE_PENS);
static TILES: Tiles<Mode0, 4, 8> = gfx::tiles!(Mode0, 4, 8, SHEET);
static SMALL_TILES: Tiles<Mode0, 2, 4> = gfx::tiles!(Mode0, 2, 4, SHEET);
static CELLS: [u8; 500] = numbers(TILE_PENS.len(), 16);
static MAP: Map<Mode0> = Map::new(&TILES, 20, &CELLS);

#[rustrad::entry]
fn main() -> ! {
    let mut screen = Screen::<Mode0>::single();
    rustrad::interrupt::start(|_| {});
    debug::mark(0);

    let mut canvas = screen.canvas();
    jobs_of_size!(canvas, 2, 8);
    jobs_of_size!(canvas, 4, 16);
    jobs_of_size!(canvas, 8, 24);
    jobs_of_size!(canvas, 16, 32);
    for (name, sprite) in &VARIANTS {
        sprite_job(&mut canvas, name, sprite);
    }
    job("tile 2 4\n", |x, y| {
        canvas.tile(&SMALL_TILES, 5, x as u8, y as u8 / 4)
    });
    job("tile 4 8\n", |x, y| {
        canvas.tile(&TILES, 5, x as u8, y as u8 / 8)
    });
    text_job(&mut canvas, "char-mode0 4 8\n");
    text_job(&mut canvas.in_mode::<Mode1>(), "char-mode1 2 8\n");

    let mut copy = [0; 1024];
    job("copy-1k\n", |_, _| {
        gfx::copy(black_box(&mut copy), &TILE_PENS)
    });
    job("clear-16k\n", |_, _| screen.clear(0));
    // It comes last, so that the screen can be checked.
    job("tilemap 80 200\n", |_, _| screen.canvas().map(&MAP));
    debug::exit(0)
}
