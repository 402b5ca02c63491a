//! Jellies sink in pulses, take three hits, and spit at the ship.

use rustrad::engine::{Behaviour, Collider, Object};

use super::Shard;
use crate::art;
use crate::cave::{Cave, Target, World};
use crate::motion::{PASS, per_pass, sink};

/// It holds its fire when the ship is nearer than this, since there would be no time to dodge.
const NEAREST_SHOT: i16 = 56;

#[derive(Clone, Copy, Default)]
pub struct Jelly {
    time: u8,
}

impl Jelly {
    pub const TARGET: Target = Target::new(3, 200);
}

impl Behaviour for Jelly {
    const COLLIDER: Collider = super::BODY;

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        cave.enlist(me, Jelly::TARGET, art::JELLY);
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        let time = me.state.time.wrapping_add(PASS);
        me.state.time = time;
        me.frame = art::to_and_fro(art::JELLY, time >> 1);
        if time & 127 == 64 && me.y < world.ship_y - NEAREST_SHOT {
            Shard::throw_at_ship(world, me.x + 2, me.y + 8, 0);
        }
        if time & 16 == 0 {
            sink(me, per_pass(1));
        }
    }
}
