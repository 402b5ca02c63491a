//! A game that only writes down which step is called, and plays a fixed script.

use rustrad::engine::{self, Choice, Game, Outcome, Session};
use rustrad::input::{self, Key};
use rustrad::{debug, frame};

struct Trace {
    choices: core::slice::Iter<'static, Choice>,
    outcomes: core::slice::Iter<'static, Outcome>,
}

/// Writes the step, then the player, level and lives.
fn screen(name: &str, session: &mut Session) {
    debug::write_str(name);
    for number in [session.player(), session.level(), session.lives()] {
        debug::write_decimal(number);
    }
    debug::write_byte(b' ');
    session.wait_frames(2);
}

impl Game for Trace {
    const LEVELS: u8 = 2;
    const LIVES: u8 = 2;

    fn intro(&mut self, session: &mut Session) {
        while !input::pressed(Key::Space) {
            session.next_frame();
        }
        debug::write_str("intro ");
    }

    fn front_end(&mut self, _: &mut Session) -> Choice {
        debug::write_str("front ");
        *self.choices.next().unwrap_or(&Choice::Quit)
    }

    fn new_game(&mut self, session: &mut Session) {
        debug::write_str(if session.is_demo() { "demo " } else { "new " });
    }

    fn start_level(&mut self, session: &mut Session) {
        screen("start", session);
        // Loading takes time that no clock sees.
        frame::wait();
        frame::wait();
    }

    fn input(&mut self, _: &mut Session) {
        debug::mark(1);
        debug::write_byte(b'i');
    }

    fn scroll(&mut self) {
        debug::write_byte(b's');
    }

    fn control(&mut self) {
        debug::write_byte(b'c');
    }

    fn collide(&mut self) {
        debug::write_byte(b'x');
    }

    fn display(&mut self) {
        debug::write_str("d ");
    }

    fn outcome(&mut self, _: &mut Session) -> Outcome {
        *self.outcomes.next().unwrap()
    }

    fn level_complete(&mut self, session: &mut Session) {
        screen("done", session);
        session.add_life();
    }

    fn game_complete(&mut self, session: &mut Session) {
        screen("won", session);
    }

    fn game_over(&mut self, session: &mut Session) {
        screen("over", session);
    }

    fn high_score(&mut self, session: &mut Session) {
        screen("score", session);
    }
}

pub fn run() {
    use Outcome::{Continue, LevelComplete, LifeLost};
    engine::run(Trace {
        choices: [Choice::Play { players: 2 }, Choice::Demo].iter(),
        outcomes: [
            Continue,
            LifeLost,
            LevelComplete,
            LifeLost,
            LifeLost,
            LevelComplete,
            LifeLost,
        ]
        .iter(),
    })
}
