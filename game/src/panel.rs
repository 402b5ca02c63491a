//! The panel under the cave.

use rustrad::gfx::{Canvas, Mode0};

use crate::art;
use crate::motion::BOTTOM;
use crate::score::{DIGITS, Score};

const LINE: i16 = BOTTOM + 11;
const SCORE_X: u8 = 14;
const SHIPS_X: u8 = 64;
const BEST_X: u8 = 110;
const SHIP_WIDTH: u8 = 8;
const MOST_SHIPS_SHOWN: u8 = 4;

/// What the panel tells.
#[derive(Clone, Copy)]
pub struct Figures {
    pub score: Score,
    pub best: Score,
    /// Counting the one in flight.
    pub ships: u8,
}

/// What one screen's panel now shows, so that only what changes is drawn.
#[derive(Clone, Copy)]
pub struct Panel(Figures);

impl Panel {
    /// The panel as its picture has it.
    pub const BLANK: Panel = Panel(Figures {
        score: Score([b' '; DIGITS]),
        best: Score([b' '; DIGITS]),
        ships: 0,
    });

    pub fn show(&mut self, canvas: &mut Canvas<'_, Mode0>, figures: &Figures) {
        let shown = &mut self.0;
        show_digits(canvas, SCORE_X, &mut shown.score, &figures.score);
        show_digits(canvas, BEST_X, &mut shown.best, &figures.best);

        let x = |ship: u8| i16::from(SHIPS_X + ship * SHIP_WIDTH);
        let ships = figures.ships.min(MOST_SHIPS_SHOWN);
        while shown.ships < ships {
            canvas.draw(&art::LIFE, x(shown.ships), LINE);
            shown.ships += 1;
        }
        while shown.ships > ships {
            shown.ships -= 1;
            canvas.fill(x(shown.ships), LINE, SHIP_WIDTH.into(), 8, art::BACKDROP);
        }
    }
}

fn show_digits(canvas: &mut Canvas<'_, Mode0>, mut x: u8, shown: &mut Score, score: &Score) {
    for (shown, &digit) in shown.0.iter_mut().zip(&score.0) {
        if *shown != digit {
            *shown = digit;
            canvas.write(&art::FONT, x.into(), LINE, core::slice::from_ref(shown));
        }
        x += art::LETTER_WIDTH;
    }
}
