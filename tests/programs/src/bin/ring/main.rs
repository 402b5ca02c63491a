//! Draws each pass of stamps that its test writes into `PASS`, on a still screen or between walls.

#![no_std]
#![no_main]

mod script;

use rustrad::assets::{include_palette, include_screen};
use rustrad::gfx::{
    self, Format, Frame, Mode0, Mode1, Mode2, Picture, Renderer, Screen, ScrollView, Sprite,
    Stamped, Walls, WallsRoom, sprite,
};
use rustrad::hw::{Colour, gate_array};
use rustrad::interrupt::{self, Shared};
use rustrad::{debug, frame};
use script::*;

#[unsafe(no_mangle)]
static LAYOUT: Shared<u8> = Shared::new(0);
#[unsafe(no_mangle)]
static PASS: Shared<Pass> = Shared::new([0; _]);

mod kinds {
    rustrad::assets::include_kinds!(
        "../../examples/climb/kinds.tsx",
        palette = "../../examples/climb/palette.png",
        behaviour = false,
    );
}

mod shaft {
    rustrad::assets::include_level!(
        "../../examples/climb/shaft.tmx",
        palette = "../../examples/climb/palette.png",
        kinds = crate::kinds,
        encoding = walls,
    );
}

const fn pens<const N: usize>(stamp: usize, width: usize, count: usize) -> [u8; N] {
    let (mut pens, mut at) = ([0; N], 0);
    while at < N {
        pens[at] = pen(stamp, at % width, at / width, count);
        at += 1;
    }
    pens
}

macro_rules! stamps {
    ($format:ty, $pens:literal) => {
        stamps!(
            $format, $pens,
            stamp 0 stamp 1 stamp 2 stamp 3
            maskable_stamp 0 maskable_stamp 1 maskable_stamp 2 maskable_stamp 3
        )
    };
    ($format:ty, $pens:literal, $($method:ident $nth:literal)*) => {
        [$({
            const WIDTH: usize = STAMPS[$nth].0 * <$format>::PIXELS_PER_BYTE;
            const HEIGHT: usize = STAMPS[$nth].1 + STAMPS[$nth].2;
            const PENS: [u8; WIDTH * HEIGHT] = pens($nth, WIDTH, $pens);
            sprite!($format, $method, Picture::new(WIDTH, HEIGHT, &PENS))
        }),*]
    };
}

type Stamps<F> = [Sprite<F, Stamped>; 2 * STAMPS.len()];

static MODE_0: Stamps<Mode0<64>> = stamps!(Mode0<64>, 16);
static MODE_1: Stamps<Mode1<64>> = stamps!(Mode1<64>, 4);
static MODE_2: Stamps<Mode2<64>> = stamps!(Mode2<64>, 2);

fn next_pass() -> Pass {
    debug::mark(READY);
    PASS.get()
}

fn draw<F: Format>(mut frame: Frame<F, Stamped>, stamps: &Stamps<F>, list: &[i16]) {
    for &[stamp, x, y] in list.as_chunks().0 {
        let sprite = &stamps[(stamp & (2 * MASKABLE - 1)) as usize];
        match stamp & MASKED {
            0 => frame.draw(sprite, x, y),
            _ => frame.draw_masked(sprite, x, y),
        }
    }
}

fn still<F: Format>(stamps: &Stamps<F>) -> ! {
    let mut screen = Screen::<F>::single().with_rows(STILL_ROWS);
    let mut renderer = Renderer::<F, _, ROOM, 1>::new(Stamped);
    loop {
        let [top, height, list @ ..] = next_pass();
        let mut canvas = screen.canvas().window(top as u8, height as u8);
        draw(renderer.begin(&mut canvas), stamps, &list);
        renderer.show();
    }
}

fn between_walls(layout: u8) -> ! {
    gate_array::set_border(Colour::Black);
    gate_array::set_palette(&include_palette!("../../examples/climb/palette.png"));
    let mut room = WallsRoom::<{ shaft::ROWS }>::new();
    let walls = Walls::new(&mut room);
    let mut view = match layout & !WALLS {
        0 => ScrollView::single(walls, WALLS_ROWS),
        DOUBLE => ScrollView::double(walls, WALLS_ROWS),
        PANEL => ScrollView::with_panel(walls, WALLS_ROWS, 2),
        _ => ScrollView::double_with_panel(walls, WALLS_ROWS, 2),
    };
    let mut renderer = Renderer::<_, _, ROOM, 1>::new(Stamped);
    view.load(&shaft::WALLS);
    loop {
        let [top, height, list @ ..] = next_pass();
        view.scroll_to(0, top as u16);
        if height == 0 {
            view.unpack(&include_screen!(
                "src/bin/ring/banner.png",
                palette = "../../examples/climb/palette.png",
            ));
        }
        if layout & DOUBLE == 0 {
            draw(renderer.begin_scrolled(&mut view), &MODE_0, &list);
            debug::mark(LISTED);
            renderer.show_scrolled(&mut view);
        } else {
            view.canvas();
            view.flip();
        }
        (0..3).for_each(|_| frame::wait());
    }
}

#[rustrad::entry]
fn main() -> ! {
    interrupt::start(gfx::tick);
    debug::mark(READY);
    match LAYOUT.get() {
        0 => still(&MODE_0),
        1 => still(&MODE_1),
        2 => still(&MODE_2),
        layout => between_walls(layout),
    }
}
