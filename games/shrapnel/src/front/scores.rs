//! The best scores, which are kept on the game's disc if it came from one.

use rustrad::debug;
use rustrad::engine::{NameEntry, ScoreTable, Session};
use rustrad::storage::{Disc, FileName};

use crate::flow::Shrapnel;
use crate::marks::Mark;
use crate::panel::{self, Window};
use crate::spot::Spot;
use crate::view::LINE_PITCH;
use crate::{art, sounds};

const LINES: usize = 8;
const NAME: usize = 6;
/// A line of the file: a name, and tens of points as a word.
type Line = [u8; NAME + 2];

static GAME: FileName = FileName::new("SHRAPNEL.BIN");
static FILE: FileName = FileName::new("SHRAPNEL.HI");

const fn line(&[a, b, c, d, e, f]: &[u8; NAME], points: u32) -> Line {
    let [low, high] = ((points / 10) as u16).to_le_bytes();
    [a, b, c, d, e, f, low, high]
}

static FIRST_SCORES: [Line; LINES] = [
    line(b"HEART ", 80_000),
    line(b"QUEEN ", 50_000),
    line(b"IDOL  ", 30_000),
    line(b"WARDEN", 15_000),
    line(b"CRAB  ", 8_000),
    line(b"JELLY ", 4_000),
    line(b"WASP  ", 2_000),
    line(b"BAT   ", 500),
];

pub struct Scores {
    table: ScoreTable<u16, LINES, NAME>,
    has_disc: bool,
}

impl Scores {
    pub const NEW: Scores = Scores {
        table: ScoreTable::new(),
        has_disc: false,
    };
}

/// Reads or writes the file. Says whether the game's disc was there.
fn use_disc(lines: &mut [Line; LINES], is_saving: bool) -> bool {
    let Ok(disc) = &mut Disc::holding(&GAME) else {
        return false;
    };
    // A missing file or a protected disc leaves the scores as they are. An overlong file fills them.
    if is_saving {
        _ = disc.save(&FILE, lines.as_flattened());
    } else {
        _ = disc.load(&FILE, lines.as_flattened_mut());
    }
    true
}

impl Shrapnel {
    pub fn load_scores(&mut self) {
        let mut lines = FIRST_SCORES;
        self.scores.has_disc = use_disc(&mut lines, false);
        for &[name @ .., low, high] in &lines {
            self.add_score(name, u16::from_le_bytes([low, high]));
        }
    }

    fn add_score(&mut self, name: [u8; NAME], score: u16) -> Option<usize> {
        let place = self.scores.table.insert(name, score);
        if place == Some(0) {
            self.view.panel.set(Window::Best, &panel::digits(score));
        }
        place
    }

    /// Shows the table, with a pointer at one line, and says whether fire ended that.
    pub fn show_scores(&mut self, session: &mut Session, place: Option<usize>) -> bool {
        self.view.set_scene(2, 0, true);
        self.view.say(56, b"HIGH SCORES");
        let mut y = 76;
        for nth in 0..LINES {
            let Some(&line) = self.scores.table.lines().get(nth) else {
                break;
            };
            self.view.write(22, y, &line.name);
            self.view.write(70, y, &panel::digits(line.points));
            if place == Some(nth) {
                self.view.put(art::CURSOR, Spot { x: 14, y });
            }
            y += LINE_PITCH;
        }
        self.view.show();
        self.view.light(true);
        debug::mark(Mark::Scores as u8);
        self.linger(session, 250)
    }

    pub fn take_score(&mut self, session: &mut Session) {
        let score = self.objects.progress.score;
        if self.objects.is_practice || self.scores.table.place_for(score).is_none() {
            return;
        }
        let name = self.enter_name(session);
        let place = self.add_score(name, score);
        if self.scores.has_disc {
            let mut lines = [[0; NAME + 2]; LINES];
            for ([name @ .., low, high], line) in lines.iter_mut().zip(self.scores.table.lines()) {
                (*name, [*low, *high]) = (line.name, line.points.to_le_bytes());
            }
            self.view.light(false);
            use_disc(&mut lines, true);
        }
        self.show_scores(session, place);
    }

    fn enter_name(&mut self, session: &mut Session) -> [u8; NAME] {
        const X: u8 = 46;
        const Y: u8 = 124;
        self.view.set_scene(3, 0, true);
        self.name_player(session, 56);
        self.view.say(76, b"A GREAT SCORE!\n\nENTER YOUR NAME");
        self.view.say(Y + 7, b"------");
        self.view.light(true);
        self.play_tune(1);
        session.next_frame();
        debug::mark(Mark::NameEntry as u8);
        let mut entry = NameEntry::<NAME>::new();
        loop {
            let before = entry.name();
            let x = X + entry.cursor() as u8 * art::LETTER_WIDTH;
            self.view.put(art::BALL, Spot { x, y: Y + 16 });
            session.next_frame();
            self.view.show();
            if entry.update() {
                sounds::prize();
                return entry.name();
            }
            if entry.name() != before {
                self.view.write(X, Y, &entry.name());
            }
        }
    }
}
