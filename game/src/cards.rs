//! The still pictures between bouts of play.

use rustrad::gfx::{Canvas, Mode0};

use crate::art;
use crate::enemies::{Bat, Gem, Jelly, Mine, Saucer, Wasp};
use crate::motion::{LEFT, RIGHT};
use crate::score::{Points, Score};

type Card<'a> = Canvas<'a, Mode0>;

/// What is worth how much, in two columns.
static PRIZES: [(u8, [u8; 3]); 6] = [
    (art::BAT, Bat::TARGET.prize.text()),
    (art::MINE + 1, Mine::TARGET.prize.text()),
    (art::SAUCER, Saucer::TARGET.prize.text()),
    (art::JELLY + 1, Jelly::TARGET.prize.text()),
    (art::WASP, Wasp::TARGET.prize.text()),
    (art::GEM, Gem::PRIZE.text()),
];

/// What each ship that is left earns at the end of the level.
pub const SHIP_BONUS: Points = Points::new(900);

pub fn title(card: &mut Card<'_>) {
    card.draw(&art::LOGO, LEFT, 8);
    let (mut x, mut y) = (40, 62);
    for (frame, prize) in &PRIZES {
        card.draw(&art::FRAMES[usize::from(*frame)], x, y);
        card.write(&art::FONT, x + 12, y + 3, prize);
        (x, y) = if x == 40 { (90, y) } else { (40, y + 18) };
    }
    centre(card, 124, b"PRESS FIRE");
    centre(card, 146, b"JOYSTICK, CURSORS");
    centre(card, 156, b"OR Q A O P SPACE");
}

pub fn get_ready(card: &mut Card<'_>) {
    centre(card, 60, b"LEVEL 1");
    centre(card, 76, b"THE VIOLET DEEP");
    card.draw(&art::FRAMES[usize::from(art::SHIP)], 76, 152);
}

pub fn paused(card: &mut Card<'_>) {
    centre(card, 68, b"PAUSED");
    centre(card, 88, b"FIRE: FLY ON");
    centre(card, 98, b"ESC: GIVE UP");
}

pub fn level_complete(card: &mut Card<'_>) {
    centre(card, 52, b"LEVEL COMPLETE");
    centre(card, 68, b"THE WARDEN FALLS");
    card.draw(&art::FRAMES[usize::from(art::SHIP)], 52, 96);
    card.write(&art::FONT, 66, 101, b"X");
    card.write(&art::FONT, 78, 101, const { SHIP_BONUS.text() });
}

pub fn game_over(card: &mut Card<'_>) {
    card.draw(&art::FRAMES[usize::from(art::WARDEN)], 72, 52);
    centre(card, 88, b"GAME OVER");
}

pub fn new_best(card: &mut Card<'_>, score: &Score) {
    card.draw(&art::FRAMES[usize::from(art::GEM)], 76, 54);
    centre(card, 76, b"A NEW BEST SCORE!");
    centre(card, 92, &score.0);
}

fn centre(card: &mut Card<'_>, y: u8, text: &[u8]) {
    let x = ((LEFT + RIGHT) / 2) as u8 - text.len() as u8 * (art::LETTER_WIDTH / 2);
    card.write(&art::FONT, x.into(), y.into(), text);
}
