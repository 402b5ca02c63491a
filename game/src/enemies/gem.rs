//! The reward for shooting a whole formation.

use rustrad::engine::{Behaviour, Collider, Object};

use crate::art;
use crate::cave::{Cave, Target, World};
use crate::motion::{per_pass, sink};
use crate::score::Points;

#[derive(Clone, Copy)]
pub struct Gem;

impl Gem {
    pub const PRIZE: Points = Points::new(500);
}

impl Behaviour for Gem {
    // Generous, so that a wing tip is enough to catch it.
    const COLLIDER: Collider = Collider::rect(-3, 0, 13, 14);

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        cave.enlist(me, Target::default(), art::GEM);
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        me.frame = art::to_and_fro(art::GEM, world.time);
        sink(me, per_pass(1));
    }
}
