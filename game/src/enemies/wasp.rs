//! Wasps hover at the top, then dive at the ship.

use rustrad::engine::{Behaviour, Collider, Object};

use crate::cave::{Cave, Target, World};
use crate::motion::{per_pass, run_down, sink};
use crate::{art, sounds};

const HOVER_LINE: i16 = 16;
const HOVER_TIME: u8 = 50;
/// It stops steering this far above the ship, so that a late dodge always works.
const COMMITTED: i16 = 64;

#[derive(Clone, Copy, Default)]
pub struct Wasp {
    hovering: u8,
}

impl Wasp {
    pub const TARGET: Target = Target::new(1, 120);
}

impl Behaviour for Wasp {
    const COLLIDER: Collider = super::BODY;

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        cave.enlist(me, Wasp::TARGET, art::WASP);
        me.state.hovering = HOVER_TIME;
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        me.frame = art::flicker(art::WASP, world.time << 1);
        if me.y < HOVER_LINE {
            me.y += per_pass(1);
        } else if me.state.hovering != 0 {
            if run_down(&mut me.state.hovering) {
                sounds::dive();
            }
        } else {
            if me.y < world.ship_y - COMMITTED {
                me.x += per_pass((world.ship_x - me.x).signum());
            }
            sink(me, per_pass(2));
        }
    }
}
