//! The steps that the engine's state machine calls, from the title to the best score.

use rustrad::engine::{Choice, Game, Objects, Outcome, Session};
use rustrad::frame::Rate;
use rustrad::input::{self, Button, Key};
use rustrad::{audio, debug, frame};

use crate::cards::{Card, SHIP_BONUS};
use crate::cave::{Cave, Status};
use crate::dust::Dust;
use crate::marks::Mark;
use crate::motion::{self, PASS, run_down};
use crate::panel::Figures;
use crate::score::Score;
use crate::ship::{Ship, Stick, any_controls};
use crate::view::View;
use crate::waves::Director;
use crate::{hits, sounds};

/// From fire to play. It is fixed, so that a replay holds however fast the code is.
const READY_FRAMES: u8 = 80;

pub struct Shrapnel {
    objects: Objects<Cave>,
    director: Director,
    dust: Dust,
    view: View,
    figures: Figures,
}

impl Shrapnel {
    pub fn new() -> Shrapnel {
        Shrapnel {
            objects: Objects::new(Cave::new()),
            director: Director::new(),
            dust: Dust::new(),
            view: View::new(),
            figures: Figures {
                score: Score::ZERO,
                best: Score(*b"005000"),
                ships: Self::LIVES,
            },
        }
    }

    #[inline(never)]
    fn show(&mut self, session: &mut Session, card: Card) {
        self.view.show(session, &self.figures, card);
    }

    fn pause(&mut self, session: &mut Session) {
        audio::stop_all();
        self.show(session, Card::Paused);
        while !fire_pressed(session) {
            if input::pressed(Key::Esc) {
                self.objects.status = Status::GivenUp;
                break;
            }
        }
        self.show(session, Card::Empty);
        session.next_frame();
    }
}

impl Game for Shrapnel {
    const LEVELS: u8 = 1;
    const RATE: Rate = motion::RATE;

    fn front_end(&mut self, session: &mut Session) -> Choice {
        self.show(session, Card::Title);
        debug::mark(Mark::Title as u8);
        sounds::theme_tune();
        sounds::theme_bass();
        while !fire_pressed(session) {}
        audio::stop_all();
        Choice::Play { players: 1 }
    }

    fn new_game(&mut self, _: &mut Session) {
        (self.figures.score, self.figures.ships) = (Score::ZERO, Self::LIVES);
    }

    fn start_level(&mut self, session: &mut Session) {
        let start = frame::count();
        self.show(session, Card::GetReady);
        wait_until(session, start, READY_FRAMES - 16);
        self.show(session, Card::Empty);
        self.objects.clear();
        **self.objects = Cave::new();
        self.director = Director::new();
        Ship::launch(&mut self.objects, false);
        wait_until(session, start, READY_FRAMES);
        debug::mark(Mark::Play as u8);
    }

    fn input(&mut self, session: &mut Session) {
        self.view.present(self.objects.flash != 0);
        if input::pressed(Key::Esc) {
            self.pause(session);
        }
        self.objects.stick = Stick::read();
    }

    fn scroll(&mut self) {
        self.dust.fall();
    }

    fn control(&mut self) {
        self.objects.time = self.objects.time.wrapping_add(PASS);
        run_down(&mut self.objects.flash);
        self.director.update(&mut self.objects);
        self.objects.update();
    }

    fn collide(&mut self) {
        hits::resolve(&mut self.objects, &mut self.director);
    }

    fn display(&mut self) {
        self.view.draw(&self.objects, &self.dust, &self.figures);
    }

    fn outcome(&mut self, session: &mut Session) -> Outcome {
        if self.objects.score.ten_thousands() != self.figures.score.ten_thousands() {
            session.add_life();
            sounds::extra_ship();
        }
        let outcome = match self.objects.status {
            Status::Flying => Outcome::Continue,
            Status::ShipLost if session.take_life() => {
                self.objects.status = Status::Flying;
                Ship::launch(&mut self.objects, true);
                Outcome::Continue
            }
            Status::ShipLost | Status::GivenUp => Outcome::GameOver,
            Status::WardenDead => Outcome::LevelComplete,
        };
        (self.figures.score, self.figures.ships) = (self.objects.score, session.lives());
        outcome
    }

    fn game_complete(&mut self, session: &mut Session) {
        sounds::victory_tune();
        sounds::victory_bass();
        self.show(session, Card::LevelComplete);
        debug::mark(Mark::LevelComplete as u8);
        session.wait_frames(130);
        while self.figures.ships != 0 {
            self.figures.ships -= 1;
            self.figures.score.add(SHIP_BONUS);
            self.show(session, Card::LevelComplete);
            sounds::tally();
            session.wait_frames(12);
        }
        linger(session);
    }

    fn game_over(&mut self, session: &mut Session) {
        audio::stop_all();
        sounds::defeat_tune();
        sounds::defeat_bass();
        self.show(session, Card::GameOver);
        debug::mark(Mark::GameOver as u8);
        linger(session);
    }

    fn high_score(&mut self, session: &mut Session) {
        let score = self.figures.score;
        if score > self.figures.best {
            self.figures.best = score;
            self.show(session, Card::NewBest);
            debug::mark(Mark::NewBest as u8);
            sounds::extra_ship();
            linger(session);
        }
    }
}

/// Waits a frame, and says whether fire was pressed in it.
fn fire_pressed(session: &mut Session) -> bool {
    session.next_frame();
    any_controls().pressed(Button::Fire)
}

/// Leaves a card up for four seconds. Fire cuts that short, but not at once, since it was being hammered.
fn linger(session: &mut Session) {
    session.wait_frames(75);
    for _ in 0..125u8 {
        if fire_pressed(session) {
            break;
        }
    }
}

fn wait_until(session: &mut Session, start: u16, frames: u8) {
    while frame::count().wrapping_sub(start) < frames.into() {
        session.next_frame();
    }
}
