//! The level: which enemies come, where and when.

use rustrad::debug;

use crate::cave::{Enemies, World};
use crate::enemies::{Bat, HEIGHT, Jelly, Mine, Saucer, Warden, Wasp};
use crate::marks::Mark;
use crate::motion::run_down;
use crate::sounds;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Bat,
    Saucer,
    Wasp,
    Jelly,
    Mine,
    Warden,
}

/// Enemies of one kind, which enter at the top one after another.
struct Wave {
    kind: Kind,
    count: u8,
    /// Where the first enters, and how much further right each of the rest does.
    x: u8,
    step: i8,
    /// The time between two of them, and after the last.
    gap: u8,
    rest: u8,
}

const fn wave(kind: Kind, count: u8, x: u8, step: i8, gap: u8, rest: u8) -> Wave {
    Wave {
        kind,
        count,
        x,
        step,
        gap,
        rest,
    }
}

/// Each kind is met alone before it is met in company.
#[rustfmt::skip]
static LEVEL: [Wave; 32] = [
    //   kind      count    x  step  gap  rest
    wave(Kind::Bat,     5,  50,   0,  18, 130),
    wave(Kind::Bat,     5, 102,   0,  18, 130),
    wave(Kind::Saucer,  6,  28,   0,  16, 250),
    wave(Kind::Bat,     6,  76,   0,  16, 110),
    wave(Kind::Saucer,  6, 124,   0,  16, 250),
    wave(Kind::Mine,    1,  76,   0,   0, 150),
    wave(Kind::Mine,    2,  44,  64,  70, 150),
    wave(Kind::Wasp,    2,  48,  56,  70, 110),
    wave(Kind::Wasp,    4,  34,  28,  30, 150),
    wave(Kind::Jelly,   1,  76,   0,   0, 130),
    wave(Kind::Jelly,   2,  46,  60,  40, 170),
    wave(Kind::Bat,    10,  42,   7,  12, 120),
    wave(Kind::Saucer,  5,  28,   0,  16,  60),
    wave(Kind::Mine,    2, 108, -60,  60, 160),
    wave(Kind::Wasp,    5, 120, -22,  22,  90),
    wave(Kind::Bat,     5,  46,   0,  14,  20),
    wave(Kind::Bat,     5, 106,   0,  14, 130),
    wave(Kind::Jelly,   3,  40,  36,  30,  90),
    wave(Kind::Saucer,  6, 124,   0,  14, 220),
    wave(Kind::Mine,    4,  36,  26,  50, 100),
    wave(Kind::Bat,    10, 110,  -7,  10, 100),
    wave(Kind::Saucer,  5,  28,   0,  14,  10),
    wave(Kind::Saucer,  5, 124,   0,  14, 220),
    wave(Kind::Jelly,   2,  34,  84,  10,  50),
    wave(Kind::Wasp,    4,  52,  16,  26, 110),
    wave(Kind::Mine,    3, 112, -36,  40,  40),
    wave(Kind::Bat,     8,  76,   0,  10, 100),
    wave(Kind::Jelly,   4, 118, -28,  36, 120),
    wave(Kind::Wasp,    6,  30,  18,  20,  60),
    wave(Kind::Bat,     6,  60,   6,  12,  40),
    wave(Kind::Wasp,    4, 116, -26,  20, 100),
    wave(Kind::Warden,  1, Warden::START_X, 0, 0, 0),
];

/// A wave of at least this many leaves a gem if all of it is shot.
const SMALLEST_SQUAD: u8 = 4;

/// Names a wave.
#[derive(Clone, Copy)]
pub struct Squad(u8);

/// Sends the waves.
pub struct Director {
    wave: u8,
    sent: u8,
    next_x: u8,
    wait: u8,
    /// How many of each wave have been shot.
    shot: [u8; LEVEL.len()],
}

impl Director {
    pub fn new() -> Director {
        Director {
            wave: 0,
            sent: 0,
            next_x: 0,
            wait: 50,
            shot: [0; LEVEL.len()],
        }
    }

    pub fn update(&mut self, world: &mut World) {
        let Some(wave) = LEVEL.get(usize::from(self.wave)) else {
            return;
        };
        if !run_down(&mut self.wait) {
            return;
        }
        if self.sent == 0 {
            self.next_x = wave.x;
        }
        // With no slot free, the wave waits.
        let Some(slot) = send(wave.kind, self.next_x.into(), world) else {
            return;
        };
        world.targets[slot].squad = Some(Squad(self.wave));
        self.next_x = self.next_x.wrapping_add_signed(wave.step);
        self.sent += 1;
        self.wait = wave.gap;
        if self.sent == wave.count {
            (self.wave, self.sent, self.wait) = (self.wave + 1, 0, wave.rest);
        }
    }

    /// Counts one of a wave as shot, and says whether that earns a gem.
    pub fn count_kill(&mut self, Squad(wave): Squad) -> bool {
        let shot = &mut self.shot[usize::from(wave)];
        *shot += 1;
        *shot >= SMALLEST_SQUAD && *shot == LEVEL[usize::from(wave)].count
    }
}

/// Spawns one enemy above the cave, and gives its slot.
fn send(kind: Kind, x: i16, world: &mut World) -> Option<usize> {
    let y = -HEIGHT;
    Some(match kind {
        Kind::Bat => world.spawn(Bat::default(), x, y)?.slot(),
        Kind::Saucer => world.spawn(Saucer::default(), x, y)?.slot(),
        Kind::Wasp => world.spawn(Wasp::default(), x, y)?.slot(),
        Kind::Jelly => world.spawn(Jelly::default(), x, y)?.slot(),
        Kind::Mine => world.spawn(Mine::NEW, x, y)?.slot(),
        Kind::Warden if world.count(Enemies) != 0 => return None,
        Kind::Warden => {
            debug::mark(Mark::WardenAppears as u8);
            sounds::alarm();
            world.spawn(Warden::default(), x, y)?.slot()
        }
    })
}
