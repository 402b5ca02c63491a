//! Hardware scrolling by single lines, at 50 frames a second with one buffer, over a still panel.
//!
//! `cargo cpc run --example scroll_up`

#![no_std]
#![no_main]

mod art;

use rustrad::frame::{Clock, Rate};
use rustrad::gfx::{
    self, Font, Map, Mode0, Renderer, Saved, Scroller, Sprite, Tiles, sprite, tiles,
};
use rustrad::interrupt::{self, Band};

type Narrow = Mode0<64>;

static SEA: Tiles<Narrow, 4, 8> = tiles!(Narrow, 4, 8, art::SEA);
static CELLS: [u8; 16 * 60] = art::cave_cells(16, true);
static CAVE: Map<Narrow> = Map::new(&SEA, 16, &CELLS);
static BALL: Sprite<Narrow, Saved> = sprite!(Narrow, compiled, art::BALL);

#[rustrad::entry]
fn main() -> ! {
    art::set_colours();
    let mut scroller = Scroller::with_panel(CAVE, 22, 2);
    let mut panel = scroller.panel();
    panel.clear(7);
    panel.text(&Font::WIDE, 12, 4, art::YELLOW, 7, "A still panel");

    scroller.scroll_to(0, u16::MAX);
    scroller.canvas();
    let mut renderer = Renderer::<Narrow, _, 2, 1>::new(Saved);
    interrupt::start(gfx::tick);
    // The beam has just left the playfield then, and is away for 129 lines.
    let mut clock = Clock::new(Rate::Hz50).at(Band::Line190);
    loop {
        let (_, y) = scroller.position();
        scroller.scroll_to(0, y.saturating_sub(1).max(3));
        clock.wait();
        let mut frame = renderer.begin_scrolled(&mut scroller);
        frame.draw(&BALL, 48, 4);
        frame.draw(&BALL, 70, 120);
        rustrad::debug::mark(if y == 3 { 2 } else { 1 });
    }
}
