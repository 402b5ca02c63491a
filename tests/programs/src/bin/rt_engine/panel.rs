//! A game that has a panel, and leaves the interrupt's handler to the engine.

use rustrad::debug;
use rustrad::engine::{self, Choice, Game, Session};
use rustrad::gfx::{Mode0, Screen};
use rustrad::hw::{Colour, gate_array};

struct Panelled;

impl Game for Panelled {
    const LEVELS: u8 = 1;

    fn front_end(&mut self, session: &mut Session) -> Choice {
        gate_array::set_palette(&[Colour::Black, Colour::BrightRed]);
        let mut screen = Screen::<Mode0<64>>::with_panel(20, 2);
        screen.panel().clear(1);
        session.wait_frames(60);
        debug::exit(0)
    }
}

pub fn run() -> ! {
    engine::run(Panelled)
}
