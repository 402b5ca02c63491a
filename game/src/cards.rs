//! The still pictures between bouts of play. Each is a table, which is smaller than code.

use rustrad::gfx::{Canvas, Mode0};

use crate::art;
use crate::enemies::{Bat, Gem, Jelly, Mine, Saucer, Wasp};
use crate::motion::{LEFT, RIGHT};
use crate::panel::Figures;
use crate::score::Points;

/// What each ship that is left earns at the end of the level.
pub const SHIP_BONUS: Points = Points::new(900);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Card {
    Empty,
    /// It goes under the logo, which is part of the scenery.
    Title,
    GetReady,
    Paused,
    LevelComplete,
    GameOver,
    NewBest,
}

/// Something to draw, and its x and y.
enum Part {
    Text(&'static [u8], u8, u8),
    Frame(u8, u8, u8),
    Score(u8, u8),
}

use Part::{Frame, Score, Text};

const fn centred(text: &'static [u8], y: u8) -> Part {
    Text(
        text,
        ((LEFT + RIGHT) / 2) as u8 - text.len() as u8 * (art::LETTER_WIDTH / 2),
        y,
    )
}

#[rustfmt::skip]
static TITLE: &[Part] = &[
    Frame(art::BAT, 38, 62),       Text(&Bat::TARGET.prize.text(), 50, 65),
    Frame(art::SAUCER, 38, 80),    Text(&Saucer::TARGET.prize.text(), 50, 83),
    Frame(art::WASP, 38, 98),      Text(&Wasp::TARGET.prize.text(), 50, 101),
    Frame(art::MINE, 92, 62),      Text(&Mine::TARGET.prize.text(), 104, 65),
    Frame(art::JELLY + 1, 92, 80), Text(&Jelly::TARGET.prize.text(), 104, 83),
    Frame(art::GEM, 92, 98),       Text(&Gem::PRIZE.text(), 104, 101),
    centred(b"PRESS FIRE", 126),
    centred(b"JOYSTICK, CURSORS", 148),
    centred(b"OR QAOP AND SPACE", 158),
];
static GET_READY: &[Part] = &[
    centred(b"LEVEL 1", 60),
    centred(b"THE VIOLET DEEP", 76),
    Frame(art::SHIP, 76, 152),
];
static PAUSED: &[Part] = &[
    centred(b"PAUSED", 64),
    centred(b"FIRE: FLY ON", 88),
    centred(b"ESC: GIVE UP", 98),
];
static LEVEL_COMPLETE: &[Part] = &[
    centred(b"LEVEL COMPLETE", 52),
    centred(b"THE WARDEN FALLS", 68),
    Frame(art::SHIP, 56, 96),
    Text(b"=", 72, 101),
    Text(&SHIP_BONUS.text(), 84, 101),
];
static GAME_OVER: &[Part] = &[Frame(art::WARDEN, 72, 52), centred(b"GAME OVER", 88)];
static NEW_BEST: &[Part] = &[
    Frame(art::GEM, 76, 54),
    centred(b"A NEW BEST SCORE!", 76),
    Score(62, 92),
];

impl Card {
    pub fn draw(self, canvas: &mut Canvas<'_, Mode0>, figures: &Figures) {
        for part in self.parts() {
            let (text, x, y) = match *part {
                Text(text, x, y) => (text, x, y),
                Score(x, y) => (&figures.score.0[..], x, y),
                Frame(frame, x, y) => {
                    canvas.draw(&art::FRAMES[usize::from(frame)], x.into(), y.into());
                    continue;
                }
            };
            canvas.write(&art::FONT, x.into(), y.into(), text);
        }
    }

    fn parts(self) -> &'static [Part] {
        match self {
            Card::Empty => &[],
            Card::Title => TITLE,
            Card::GetReady => GET_READY,
            Card::Paused => PAUSED,
            Card::LevelComplete => LEVEL_COMPLETE,
            Card::GameOver => GAME_OVER,
            Card::NewBest => NEW_BEST,
        }
    }
}
