//! Saucers cross from wall to wall, a step lower each time, and then drop on the ship's lane.

use rustrad::engine::{Behaviour, Collider, Flag, Object};

use crate::art;
use crate::cave::{Cave, Target, World};
use crate::motion::{LEFT, RIGHT, per_pass, run_down, sink};

const STEP_TIME: u8 = 24;
/// From this line down it no longer crosses.
const LAST_ROW: i16 = 56;

#[derive(Clone, Copy, Default)]
pub struct Saucer {
    /// The time left of the step down.
    sinking: u8,
}

impl Saucer {
    pub const TARGET: Target = Target::new(1, 80);
}

impl Behaviour for Saucer {
    const COLLIDER: Collider = super::BODY;

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        cave.enlist(me, Saucer::TARGET, art::SAUCER);
        me.set(Flag::FacingRight, me.x < (LEFT + RIGHT) / 2);
        me.state.sinking = STEP_TIME;
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        me.frame = art::to_and_fro(art::SAUCER, world.time);
        if me.state.sinking != 0 {
            run_down(&mut me.state.sinking);
            return sink(me, per_pass(1));
        }
        let rightwards = me.is(Flag::FacingRight);
        let at_wall = if rightwards {
            me.x >= RIGHT - super::WIDTH - 2
        } else {
            me.x <= LEFT + 2
        };
        let over_ship = if rightwards {
            me.x >= world.ship_x
        } else {
            me.x <= world.ship_x
        };
        if me.y >= LAST_ROW && (at_wall || over_ship) {
            me.state.sinking = u8::MAX;
        } else if at_wall {
            me.set(Flag::FacingRight, !rightwards);
            me.state.sinking = STEP_TIME;
        } else {
            me.x += per_pass(if rightwards { 1 } else { -1 });
        }
    }
}
