//! Mines drift down. One that the ship comes near blinks, then bursts into six shards.

use rustrad::engine::{Angle, Behaviour, Collider, Motion, Object};

use super::{Blast, Shard};
use crate::cave::{Cave, Hero, Target, World};
use crate::motion::{heading, run_down, sink};
use crate::{art, sounds};

const FUSE_TIME: u8 = 40;

#[derive(Clone, Copy)]
pub struct Mine {
    fall: Motion,
    /// The time until it bursts, or 0 if it is not yet lit.
    fuse: u8,
}

impl Mine {
    pub const TARGET: Target = Target::new(2, 150);
    pub const NEW: Mine = Mine {
        fall: heading(Angle::DOWN, 11),
        fuse: 0,
    };
}

impl Behaviour for Mine {
    const COLLIDER: Collider = super::BODY;
    const ZONE: Collider = Collider::rect(-26, -16, 59, 84);

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        cave.enlist(me, Mine::TARGET, art::MINE);
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        if me.state.fuse == 0 {
            me.frame = art::flicker(art::MINE, world.time >> 3);
            if me.y > 0 && world.first_in_zone(me, Hero).is_some() {
                me.state.fuse = FUSE_TIME;
                sounds::fuse();
            }
            let (_, lines) = me.state.fall.step();
            sink(me, lines.into());
        } else if run_down(&mut me.state.fuse) {
            Shard::burst(world, me.x + 2, me.y + 4);
            world.spawn(Blast::default(), me.x, me.y);
            sounds::explosion();
            me.delete();
        } else {
            me.frame = art::flicker(art::MINE, world.time << 1);
        }
    }
}
