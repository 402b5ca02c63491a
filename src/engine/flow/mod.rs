//! A game's life from the front end to the high scores, and the order of its loop.

mod control;
mod machine;
mod music;
mod session;
mod stage;
#[cfg(test)]
mod tests;

pub use control::{ControlChoice, Device};
pub use machine::{Choice, MAX_PLAYERS, Outcome, Phase};
pub use music::MusicChoice;
pub use session::Session;
pub use stage::Stage;

use crate::frame::{Clock, Rate};
use crate::interrupt::{self, Band, Tick};
use crate::{audio, gfx, hw, input};
use machine::Machine;
use stage::OwnSteps;

/// The steps of a game. [`run`] calls them in order, and those with nothing to do can be left out.
///
/// The screens, from [`intro`](Self::intro) to [`high_score`](Self::high_score), take as long as
/// they like and loop on [`Session::next_frame`]. The steps from [`present`](Self::present) to
/// [`outcome`](Self::outcome) are one pass of the loop, and should fit its [`RATE`](Self::RATE).
#[allow(unused_variables, reason = "the names document the empty steps")]
pub trait Game: 'static {
    /// How many levels there are.
    const LEVELS: u8;
    /// The lives that each player starts with.
    const LIVES: u8 = 3;
    /// How often the loop runs.
    const RATE: Rate = Rate::Hz50;
    /// The interrupt at which each pass starts.
    const SYNC: Band = Band::Vsync;

    /// The interrupt's handler. A game that replaces it, for a raster effect say, also calls [`input::scan`] and
    /// [`audio::tick`], and before them [`gfx::tick`] if it has a panel.
    fn interrupt(tick: Tick) {
        gfx::tick_for_panels(tick);
        input::scan(tick);
        audio::tick(tick);
    }

    /// Runs once, as the program starts.
    fn intro(&mut self, session: &mut Session) {}

    /// Shows the title until something is chosen.
    fn front_end(&mut self, session: &mut Session) -> Choice;

    /// Resets what lasts for a whole game, such as the scores.
    fn new_game(&mut self, session: &mut Session) {}

    /// Sets up [`Session::level`] for [`Session::player`], at its start or after a lost life.
    fn start_level(&mut self, session: &mut Session) {}

    /// Plays one turn at the level, by running the steps below until the outcome is not to continue.
    ///
    /// A game whose levels are [packs](crate::pack) replaces it: it loads the level, and gives
    /// [`Session::play`] a [`Stage`] that borrows it. The steps below are then not used.
    fn play(&mut self, session: &mut Session) -> Outcome {
        session.play(&mut OwnSteps(self))
    }

    /// Shows what the last pass drew. It comes straight after the wait, for work that races the beam.
    fn present(&mut self) {}

    /// Reads the controls, which have just been polled. A pause belongs here.
    fn input(&mut self, session: &mut Session) {}

    /// Moves the background. It comes before the objects, so that they do not wobble against it.
    fn scroll(&mut self) {}

    /// Moves and animates the objects.
    fn control(&mut self) {}

    /// Deals with what has hit what.
    fn collide(&mut self) {}

    /// Draws.
    fn display(&mut self) {}

    /// Tests for the end. A game must have either this or its own [`play`](Self::play).
    fn outcome(&mut self, session: &mut Session) -> Outcome {
        panic!("a `Game` needs an `outcome`, or a `play` of its own")
    }

    /// Shows that [`Session::level`] is done, when another follows.
    fn level_complete(&mut self, session: &mut Session) {}

    /// Rewards the player who has finished the last level.
    fn game_complete(&mut self, session: &mut Session) {}

    /// Shows that the player has no lives left.
    fn game_over(&mut self, session: &mut Session) {}

    /// Takes the player's score, however their game ended.
    fn high_score(&mut self, session: &mut Session) {}
}

/// Starts the interrupt and plays `game` for ever, or until it chooses to quit.
pub fn run<G: Game>(mut game: G) -> ! {
    const {
        assert!(
            G::LEVELS > 0 && G::LIVES > 0,
            "a game needs a level and a life"
        )
    };
    interrupt::start(G::interrupt);
    let session = &mut Session {
        machine: Machine::new(),
        clock: Clock::new(G::RATE).at(G::SYNC),
    };
    loop {
        match session.phase() {
            Phase::Intro => game.intro(session),
            Phase::FrontEnd => {
                let choice = game.front_end(session);
                session.machine.choose(choice, G::LIVES);
                continue;
            }
            Phase::NewGame => game.new_game(session),
            Phase::LevelStart => game.start_level(session),
            Phase::Playing => {
                let outcome = game.play(session);
                session.machine.judge(outcome, G::LEVELS);
                continue;
            }
            Phase::LevelComplete => game.level_complete(session),
            Phase::GameComplete => game.game_complete(session),
            Phase::GameOver => game.game_over(session),
            Phase::HighScore => game.high_score(session),
            Phase::Quit => hw::quit_to_basic(),
        }
        session.machine.advance();
    }
}
