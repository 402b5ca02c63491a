//! The kinds of object, and what they share.

use rustrad::engine::{self, Kind, Object, Random};

use crate::enemies::{Bat, Blast, Gem, Jelly, Mine, Saucer, Shard, Warden, Wasp};
use crate::score::{Points, Score};
use crate::ship::{Bullet, Ship, Stick};
use crate::waves::Squad;

rustrad::objects! {
    impl Objects for Cave {
        pub class Hero[1] { Ship }
        pub class Bullets[3] { Bullet }
        pub class Enemies[10] { Bat, Saucer, Wasp, Jelly, Mine, Warden, Shard, Blast, Gem }
    }
}

pub const SLOTS: usize = 14;

pub type World = engine::World<Cave>;

/// How the level stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Flying,
    /// The ship's explosion has ended, and the next ship is due.
    ShipLost,
    WardenDead,
    GivenUp,
}

/// What an object of [`Enemies`] is to a bullet.
#[derive(Clone, Copy, Default)]
pub struct Target {
    /// The hits that it can still take. Bullets pass through what has none.
    pub strength: u8,
    pub prize: Points,
    /// The formation that it came with.
    pub squad: Option<Squad>,
}

impl Target {
    pub const fn new(strength: u8, points: u16) -> Target {
        Target {
            strength,
            prize: Points::new(points),
            squad: None,
        }
    }
}

/// The data that every behaviour can reach.
pub struct Cave {
    pub status: Status,
    pub score: Score,
    pub stick: Stick,
    /// Where the ship is, or last was, for enemies to aim at.
    pub ship_x: i16,
    pub ship_y: i16,
    /// The time since the level began, wrapping. It drives the animations.
    pub time: u8,
    /// The time left of the flash that lights the cave.
    pub flash: u8,
    /// A column beside the records, by slot.
    pub targets: [Target; SLOTS],
    pub random: Random,
}

impl Cave {
    pub fn new() -> Cave {
        Cave {
            status: Status::Flying,
            score: Score::ZERO,
            stick: Stick::default(),
            ship_x: 0,
            ship_y: 0,
            time: 0,
            flash: 0,
            targets: [Target::default(); SLOTS],
            random: Random::new(0x5A17),
        }
    }

    /// Starts a new enemy off.
    pub fn enlist<K: Kind>(&mut self, me: &mut Object<K>, target: Target, frame: u8) {
        self.targets[me.slot()] = target;
        me.frame = frame.into();
    }
}
