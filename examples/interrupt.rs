//! A different colour in each of the frame's six interrupts, moved on twice a second by the main loop.

#![no_std]
#![no_main]

use rustrad::frame::{Clock, Rate};
use rustrad::hw::{Colour, gate_array};
use rustrad::interrupt::{self, Shared, Tick};

static DUSK: [Colour; 8] = [
    Colour::Black,
    Colour::Blue,
    Colour::Mauve,
    Colour::Pink,
    Colour::Orange,
    Colour::PastelYellow,
    Colour::SkyBlue,
    Colour::BrightBlue,
];
static FIRST: Shared<u8> = Shared::new(0);

fn paint(tick: Tick) {
    let colour = DUSK[(tick.band().index() + usize::from(FIRST.get())) % DUSK.len()];
    gate_array::set_pen(0, colour);
    gate_array::set_border(colour);
}

#[rustrad::entry]
fn main() -> ! {
    interrupt::start(paint);
    let mut clock = Clock::new(Rate::Hz50);
    loop {
        for _ in 0..25 {
            clock.wait();
        }
        FIRST.update(|first| first.wrapping_add(1));
    }
}
