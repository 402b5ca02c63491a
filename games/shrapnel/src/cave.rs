//! The kinds of object, and what they share.

use heapless::Vec;
use rustrad::engine::{self, Behaviour, Handle, Layout, Point3, Random};

use crate::foes::{Beacon, Blast, Flyer, Guardian, Limb, Mine, Prize, Shard, Spike, Turret, Wave};
use crate::front::Spinner;
use crate::lane::Lane;
use crate::ship::{Bullet, Ship};
use crate::spot::Spot;
use crate::stick::Stick;

// This is the order of drawing. The ship is last, since the beam reaches it last.
rustrad::objects! {
    impl Objects for Cave {
        pub class Controllers[3] { Wave, Spinner }
        pub class Keeper[1] { Guardian }
        pub class Foes[10] { Flyer, Mine, Turret, Limb, Blast, Prize }
        pub class Hazards[8] { Shard, Spike, Beacon }
        pub class Bullets[3] { Bullet }
        pub class Hero[1] { Ship }
    }
}

pub type World = engine::World<Cave>;

/// The most that a pass can move and draw in time: the weight of ten bats.
const MOST_LOAD: u8 = 50;
/// The same where the walls stand still, at a guardian. It leaves time to mask the shots that cross it.
const MOST_LOAD_AT_TOP: u8 = 46;

/// How the level stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Flying,
    /// The ship's explosion has ended.
    ShipLost,
    GuardianDead,
    GivenUp,
}

/// What one of the [`Foes`] is to a bullet.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub struct Target {
    /// The harm that it can still take. Bullets pass through what has none.
    pub strength: u8,
    /// In tens of points.
    pub worth: u8,
    /// The formation that it came with, as an index of [`Cave::squads`], or 0.
    pub squad: u8,
}

impl Target {
    pub const NONE: Target = Target::new(0, 0);

    pub const fn new(strength: u8, points: u16) -> Target {
        Target {
            strength,
            worth: (points / 10) as u8,
            squad: 0,
        }
    }
}

/// What a player keeps from one turn to the next.
#[derive(Clone, Copy)]
pub struct Progress {
    /// In tens of points.
    pub score: u16,
    /// The score that earns the next ship.
    pub next_ship: u16,
    /// The level's line at the bottom of the playfield when the turn starts.
    pub checkpoint: u16,
    /// The gun: 0 to 2.
    pub power: u8,
}

impl Progress {
    pub const SHIP_EVERY: u16 = 2000;
    pub const NEW: Progress = Progress {
        score: 0,
        next_ship: Progress::SHIP_EVERY,
        checkpoint: 0,
        power: 0,
    };

    pub fn earn(&mut self, tens: u8) {
        self.score = self.score.saturating_add(tens.into());
    }
}

/// The data that every behaviour can reach.
pub struct Cave {
    pub lane: Lane,
    /// A column beside the records, by slot.
    pub targets: [Target; Cave::SLOTS],
    /// How many of each formation are still to be shot. The last to fall leaves a gem.
    pub squads: [u8; 8],
    pub last_squad: u8,
    pub status: Status,
    pub level: u8,
    pub progress: Progress,
    pub stick: Stick,
    /// Where the ship is, or last was.
    pub ship: Spot,
    /// The time left in which nothing can harm it, in pairs of frames.
    pub shield: u8,
    /// Nothing can harm it in this game, not even the walls.
    pub is_practice: bool,
    pub guardian: Spot,
    pub is_guardian_dying: bool,
    /// The second sprite of each spike that is at full length.
    pub spike_tips: Vec<(u8, Spot), 8, u8>,
    /// The lines that the walls moved in the last pass: 0 or 1.
    pub scroll: u8,
    /// Frames since the turn began, wrapping.
    pub time: u8,
    /// The frames left of a flash.
    pub flash: u8,
    /// A beacon has come into view, and is yet to be noted in `progress`.
    pub at_checkpoint: bool,
    /// The weight of all but the ship and its bullets: as of the last pass, and so far in this one.
    /// A unit takes about 200 NOPs to move and draw.
    pub load: u8,
    pub weighed: u8,
    /// Whether this pass has its one slow job, such as spawning. Any other then waits.
    pub is_busy: bool,
    /// A foe that has died in a crowded pass, to explode in the next; and whether it leaves a gem.
    pub doomed: Option<(Handle, bool)>,
    /// The axes of the cube on the title.
    pub axes: [Point3; 3],
    pub random: Random,
}

impl Cave {
    pub const fn new() -> Cave {
        Cave {
            lane: Lane::new(),
            targets: [Target::NONE; Cave::SLOTS],
            squads: [0; 8],
            last_squad: 0,
            status: Status::Flying,
            level: 0,
            progress: Progress::NEW,
            stick: Stick::IDLE,
            ship: Spot { x: 0, y: 0 },
            shield: 0,
            is_practice: false,
            guardian: Guardian::ABSENT,
            is_guardian_dying: false,
            spike_tips: Vec::new(),
            scroll: 0,
            time: 0,
            flash: 0,
            at_checkpoint: false,
            load: 0,
            weighed: 0,
            is_busy: false,
            doomed: None,
            axes: [Point3::new(0, 0, 0); 3],
            random: Random::new(1),
        }
    }

    pub fn begin_pass(&mut self) {
        self.time = self.time.wrapping_add(1);
        self.load = core::mem::take(&mut self.weighed);
        self.spike_tips.clear();
        self.is_busy = self.is_for_bullets();
    }

    /// Passes take turns: one tests what the bullets hit, and the next what hits the ship. Nothing
    /// is fast enough to slip through between two tests.
    pub fn is_for_bullets(&self) -> bool {
        self.time.is_multiple_of(2)
    }

    pub fn has_time_to_spare(&self) -> bool {
        !self.is_busy && self.weighed < MOST_LOAD - 9
    }

    /// The weight that masks may add to this picture. In a crowd, looking for overlaps takes the rest.
    pub fn time_for_masks(&self) -> u8 {
        let most: u8 = match self.scroll {
            // It no longer fights, which leaves time for the blasts all over it.
            0 if self.is_guardian_dying => 52,
            // The sound of a hit on it starts in this pass.
            0 if self.flash == Guardian::FLASH_TIME => 45,
            0 => 48,
            _ => 36,
        };
        most.saturating_sub(self.weighed)
    }

    /// An effect costs the interrupt about 600 NOPs to start, and 400 in each frame.
    pub fn has_time_for_a_sound(&self) -> bool {
        self.load < MOST_LOAD - 7
    }

    /// A guardian's fight is always crowded, so there a hit sounds in all but its worst moments.
    pub fn has_time_to_sound_a_hit(&self) -> bool {
        self.has_time_for_a_sound() || self.scroll == 0 && self.load < MOST_LOAD_AT_TOP
    }

    /// Whether there is time to add objects of this weight. If so, they are counted.
    pub fn make_room(&mut self, weight: u8) -> bool {
        let most = if self.scroll == 0 {
            MOST_LOAD_AT_TOP
        } else {
            MOST_LOAD
        };
        if self.is_busy || self.load + weight > most {
            return false;
        }
        self.weighed += weight;
        self.is_busy = true;
        true
    }

    /// The spot, after it has moved with the walls.
    pub fn scrolled(&self, spot: Spot) -> Spot {
        spot.moved(0, self.scroll.cast_signed())
    }

    /// One of two frames, each shown for four passes.
    pub fn flicker(&self, first: u8) -> u8 {
        if self.time & 4 == 0 { first } else { first + 1 }
    }
}

/// Spawns an object, and says whether its class had a slot.
pub fn spawn<K: Behaviour<Game = Cave>>(world: &mut World, state: K, at: Spot) -> bool {
    world.spawn(state, at.x.into(), at.y.into()).is_some()
}
