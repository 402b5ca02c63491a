//! Shards fly straight, and cannot be shot.

use rustrad::engine::{Angle, Behaviour, Collider, Motion, Object};

use crate::art;
use crate::cave::{Cave, Target, World};
use crate::motion::{LEFT, RIGHT, heading, sink};

const WIDTH: i16 = 4;
const SPEED: i8 = 26;

/// Six headings a sixth of a turn apart. The downward ones are first, in case slots run out.
static BURST: [Motion; 6] = [
    towards(64),
    towards(21),
    towards(107),
    towards(235),
    towards(149),
    towards(192),
];

const fn towards(angle: u8) -> Motion {
    heading(Angle(angle), SPEED)
}

#[derive(Clone, Copy)]
pub struct Shard(Motion);

impl Shard {
    pub fn burst(world: &mut World, x: i16, y: i16) {
        for &motion in &BURST {
            Shard::throw(world, x, y, motion);
        }
    }

    /// `spread` turns it to one side, in 256ths of a turn.
    pub fn throw_at_ship(world: &mut World, x: i16, y: i16, spread: i8) {
        let Angle(aim) = Angle::towards(2 * (world.ship_x + 3 - x), world.ship_y + 5 - y);
        Shard::throw(world, x, y, towards(aim.wrapping_add_signed(spread)));
    }

    fn throw(world: &mut World, x: i16, y: i16, motion: Motion) {
        world.spawn(Shard(motion), x, y);
    }
}

impl Behaviour for Shard {
    const COLLIDER: Collider = Collider::rect(0, 1, 3, 3);

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        cave.enlist(me, Target::default(), art::SHARD);
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        me.frame = art::flicker(art::SHARD, world.time);
        let (dx, dy) = me.state.0.step();
        me.x += i16::from(dx);
        sink(me, dy.into());
        if me.x < LEFT || me.x > RIGHT - WIDTH || me.y < 0 {
            me.delete();
        }
    }
}
