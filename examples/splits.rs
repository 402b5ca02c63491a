//! Three modes on one screen, each with its own colours, changed from the interrupt.
//!
//! `cargo cpc run --example splits`

#![no_std]
#![no_main]

mod art;

use rustrad::gfx::{Font, Look, Mode0, Mode1, Mode2, Screen, Splits};
use rustrad::hw::{Colour, Mode};
use rustrad::interrupt::{self, Band};

const TOP: Look = Look::new()
    .mode(Mode::Two)
    .palette(&[Colour::Black, Colour::BrightGreen]);
const MIDDLE: Look = Look::new().mode(Mode::Zero).palette(&art::PALETTE);
const BOTTOM: Look = Look::new().mode(Mode::One).palette(&[
    Colour::Black,
    Colour::Magenta,
    Colour::Pink,
    Colour::PastelYellow,
]);

static SPLITS: Splits = Splits::new()
    .at(Band::Vsync, TOP)
    .at(Band::Line34, MIDDLE)
    .at(Band::Line138, BOTTOM);

#[rustrad::entry]
fn main() -> ! {
    art::set_colours();
    let mut screen = Screen::<Mode0>::single();

    // A few lines after each split are left blank, while its pens change.
    let mut top = screen.canvas().window(0, 32).in_mode::<Mode2>();
    top.text(
        &Font::WIDE,
        128,
        12,
        1,
        0,
        "Mode 2 has two pens, and 640 pixels to each line",
    );

    let mut middle = screen.canvas().window(48, 84);
    middle.text(&Font::WIDE, 24, 4, art::WHITE, 0, "Mode 0 has 16");
    for pen in 0..16 {
        middle.fill(i16::from(pen) * 10, 24, 10, 52, pen);
    }

    let mut bottom = screen.canvas().window(148, 52).in_mode::<Mode1>();
    bottom.text(&Font::WIDE, 96, 4, 3, 0, "Mode 1 has four");
    for pen in 0..4 {
        bottom.fill(i16::from(pen) * 80, 20, 80, 24, pen);
    }

    interrupt::start(|tick| SPLITS.apply(tick));
    rustrad::debug::mark(2);
    loop {
        rustrad::frame::wait();
    }
}
