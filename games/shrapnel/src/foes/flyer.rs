//! The foes that come in waves. They differ in a row of a table, and in how they move.

use rustrad::engine::{Angle, Behaviour, Collider, Object};

use super::{BODY, Shard, WEIGHT};
use crate::art;
use crate::cave::{Cave, Target, World};
use crate::spot::{Placed, Spot};

#[derive(Clone, Copy)]
pub enum Species {
    /// Weaves down the cave.
    Bat,
    /// Bounces from wall to wall, and after the first level shoots.
    Saucer,
    /// Hovers, then dives at the ship.
    Wasp,
    /// Swims towards the ship in strokes.
    Jelly,
    /// Trembles, then falls ever faster.
    Rock,
    /// Loops the loop.
    Wisp,
    /// Sidles across, and drops bombs.
    Crab,
}

impl Species {
    fn breed(self) -> &'static Breed {
        &BREEDS[self as usize]
    }
}

struct Breed {
    frames: [u8; 4],
    target: Target,
}

const fn breed(first: u8, steps: [u8; 4], strength: u8, points: u16) -> Breed {
    Breed {
        frames: [
            first + steps[0],
            first + steps[1],
            first + steps[2],
            first + steps[3],
        ],
        target: Target::new(strength, points),
    }
}

static BREEDS: [Breed; 7] = [
    breed(art::BAT, [0, 1, 2, 1], 1, 50),
    breed(art::SAUCER, [0, 1, 2, 1], 2, 80),
    breed(art::WASP, [0, 1, 0, 1], 1, 120),
    breed(art::JELLY, [0, 1, 2, 1], 5, 200),
    breed(art::ROCK, [0, 1, 2, 1], 7, 60),
    breed(art::WISP, [0, 0, 1, 1], 2, 100),
    breed(art::CRAB, [0, 1, 0, 1], 6, 300),
];

/// For each frame of a swing: the pixels from its middle, and the lines that a wisp moves down.
static SWAY: [i8; 64] = swing(0, 3);
static LOOP: [i8; 64] = {
    let (mut steps, mut nth) = (swing(64, 5), 0);
    while nth < steps.len() {
        steps[nth] = (steps[nth] + 3) >> 1;
        nth += 1;
    }
    steps
};
/// A rock's speed, which changes every 16 frames.
static FALL: [i8; 8] = [1, 1, 1, 2, 3, 4, 4, 4];

const fn swing(start: u8, shift: u8) -> [i8; 64] {
    let (mut table, mut nth) = ([0; 64], 0);
    while nth < table.len() {
        table[nth] = Angle(start.wrapping_add(nth as u8 * 4)).sin() >> shift;
        nth += 1;
    }
    table
}

/// A wasp stops steering this far above the ship, so that a late dodge always works.
const COMMITTED: u8 = 56;

#[derive(Clone, Copy)]
pub struct Flyer {
    species: Species,
    /// Its age, wrapping.
    time: u8,
    /// From the middle of the lane, so that a formation winds with the cave.
    offset: i8,
    /// 1 for right, or -1.
    way: i8,
    is_loaded: bool,
    squad: u8,
}

impl Flyer {
    pub fn new(species: Species, offset: i8, squad: u8) -> Flyer {
        Flyer {
            species,
            // Those on the right start half a swing on, so that two waves mirror each other.
            time: if offset > 0 && matches!(species, Species::Bat | Species::Wisp) {
                32
            } else {
                0
            },
            offset,
            way: if offset < 0 { 1 } else { -1 },
            is_loaded: false,
            squad,
        }
    }

    /// Its place in a formation that sways by `sway`.
    fn follow(&self, cave: &Cave, y: u8, sway: i8) -> Spot {
        let edges = cave.lane.at(y);
        let x = edges
            .middle()
            .wrapping_add_signed(self.offset.wrapping_add(sway));
        Spot {
            x: edges.confine(x),
            y,
        }
    }

    /// The species that go their own way.
    fn roam(&mut self, world: &mut World, at: Spot, time: u8) -> Spot {
        // That is a little more work.
        world.weighed += 1;
        let half = (time & 1).cast_signed();
        let goal = match self.species {
            Species::Saucer => {
                if time == 40 && world.level != 0 {
                    self.is_loaded = true;
                }
                at.moved(self.way, 1)
            }
            Species::Crab => {
                if time % 32 == 31 {
                    self.is_loaded = true;
                }
                at.moved(self.way, half)
            }
            Species::Wasp => match time {
                ..32 => at.moved(0, 1),
                32..64 => at,
                _ if at.y + COMMITTED < world.ship.y => at.moved(towards_ship(world, at), 3),
                _ => at.moved(0, 3),
            },
            Species::Jelly if time & 24 == 0 => at.moved(towards_ship(world, at), 2),
            Species::Jelly => at.moved(0, half),
            _ => at.moved(0, FALL[usize::from(time / 16 % 8)]),
        };
        let x = world.lane.at(goal.y).confine(goal.x);
        if x != goal.x {
            self.way = if x > goal.x { 1 } else { -1 };
        }
        Spot { x, y: goal.y }
    }

    fn shoot(&mut self, world: &mut World, at: Spot) {
        let is_aimed = matches!(self.species, Species::Saucer);
        self.is_loaded = !Shard::fire(world, at, is_aimed);
    }
}

fn towards_ship(cave: &Cave, at: Spot) -> i8 {
    cave.ship.x.cmp(&at.x) as i8
}

impl Behaviour for Flyer {
    const COLLIDER: Collider = BODY;

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        let breed = me.state.species.breed();
        cave.targets[me.slot()] = Target {
            squad: me.state.squad,
            ..breed.target
        };
        me.show(breed.frames[0]);
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        world.weighed += WEIGHT;
        let time = me.state.time.wrapping_add(1);
        me.state.time = time;
        if time.is_multiple_of(4) {
            me.show(me.state.species.breed().frames[usize::from(time / 4 % 4)]);
        }
        let (at, turn) = (me.spot(), usize::from(time % 64));
        let fall = match me.state.species {
            Species::Bat => Some(1 + (time % 2).cast_signed()),
            Species::Wisp => Some(LOOP[turn]),
            _ => None,
        };
        let at = match fall {
            Some(fall) => (me.state).follow(world, at.moved(0, fall).y, SWAY[turn]),
            None => me.state.roam(world, at, time),
        };
        me.go_to(at);
        if me.state.is_loaded && !world.is_busy {
            let at = me.spot();
            me.state.shoot(world, at);
        }
    }
}
