//! A reel: a climb by single lines over a still panel, with 14 sprites at 50 frames a second.
//!
//! `cargo cpc run --example reel`

#![no_std]
#![no_main]

use rustrad::assets::{include_course, include_palette, include_picture};
use rustrad::frame::{Clock, Rate};
use rustrad::gfx::{self, Course, Font, Mode0, PackedCourse, Reel, Stamp, stamp};
use rustrad::hw::{Colour, gate_array};
use rustrad::interrupt::{self, Band};

type Narrow = Mode0<64>;

macro_rules! art {
    ($path:literal) => {
        stamp!(
            Narrow,
            include_picture!($path, palette = "examples/reel/palette.png")
        )
    };
}

static SHIP: Stamp<Narrow> = art!("examples/reel/ship.png");
static BULLET: Stamp<Narrow> = art!("examples/reel/bullet.png");
static MINE: Stamp<Narrow> = art!("examples/reel/mine.png");
static SHAFT: PackedCourse<3066> = include_course!(
    "examples/reel/shaft.tmx",
    palette = "examples/reel/palette.png",
    classes = [Sign],
    values = [letter]
);

#[rustrad::entry]
fn main() -> ! {
    gate_array::set_border(Colour::Black);
    gate_array::set_palette(&include_palette!("examples/reel/palette.png"));
    let (mut reel, mut course) = (Reel::new(22, 2), Course::new());
    reel.panel().clear(1);
    course.load(&SHAFT);
    reel.start(&mut course, 0);

    interrupt::start(gfx::tick);
    let mut clock = Clock::new(Rate::Hz50).at(Band::Line190);
    loop {
        let is_moving = reel.climb(&mut course);
        if let Some(sign) = course.next_cue() {
            let letter = &sign.values[..1];
            reel.panel()
                .text(&Font::WIDE, sign.x.into(), 4, 12, 1, letter);
        }
        let time = course.seen() as u8;
        for nth in 0..10u8 {
            let y = time.wrapping_mul(3).wrapping_add(nth * 7 + 128);
            reel.put(&MINE, 24 + nth * 8, y);
        }
        for nth in 0..3u8 {
            reel.put(&BULLET, 64, (nth * 40).wrapping_sub(time.wrapping_mul(5)));
        }
        // What stays away from the top goes last, since the beam reaches it last.
        reel.put(&SHIP, 60, 150);
        clock.wait();
        reel.show();
        rustrad::debug::mark(if is_moving { 1 } else { 2 });
    }
}
