//! Flips between two places of a map, under a split that waits from the interrupt before the picture.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use rustrad::gfx::{self, LineSplits, Look, Map, Mode0, Picture, Scroller, Tiles, tiles};
use rustrad::hw::Colour;
use rustrad::interrupt::{self, Shared};
use rustrad::{debug, frame};

/// The test writes these: whether there is a panel, and the frames between flips, or 0 for flips at all times.
static CASE: Shared<[u8; 2]> = Shared::new([0xFF; 2]);

type Narrow = Mode0<64>;
#[rustfmt::skip]
static TILES: Tiles<Narrow, 2, 8> = tiles!(Narrow, 2, 8, Picture::from_art(&[
    "11111111", "12131415", "11161718", "191A1B11", "11111C1D", "1E1F1111", "12111311", "11141115",
]));
static CELLS: [u8; 41 * 40] = {
    let (mut cells, mut at) = ([0; _], 0);
    while at < cells.len() {
        cells[at] = (at % 7 % 2) as u8;
        at += 1;
    }
    cells
};

const DAY: Look = Look::new().border(Colour::Blue).pens(1, &[Colour::Red]);
const NIGHT: Look = Look::new().border(Colour::Green).pens(1, &[Colour::Pink]);
static HIGH: LineSplits<3> = LineSplits::new(DAY, [(12, NIGHT), (60, DAY), (141, NIGHT)]);

/// After each flip, it marks the buffer that is to show.
#[rustrad::entry]
fn main() -> ! {
    let [has_panel, frames] = CASE.get();
    interrupt::start(|tick| {
        gfx::tick(tick);
        HIGH.apply(tick);
    });
    let map = Map::new(&TILES, 41, &CELLS);
    let mut view = match has_panel {
        0 => Scroller::double(map, 20),
        _ => Scroller::double_with_panel(map, 20, 2),
    };
    for (x, y) in [(4, 3), (24, 85)] {
        view.scroll_to(x, y);
        view.canvas();
        view.flip();
    }
    frame::wait();
    debug::mark(9);
    let (mut pause, mut shown) = (0u8, 1);
    loop {
        (0..frames).for_each(|_| frame::wait());
        // So that flips do not fall into step with the interrupts.
        pause = pause.wrapping_mul(5).wrapping_add(1);
        (0..pause / 16).for_each(|it| _ = core::hint::black_box(it));
        view.flip();
        shown ^= 1;
        debug::mark(shown);
    }
}
