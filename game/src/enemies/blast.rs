//! An explosion, which harms nothing.

use rustrad::engine::{Behaviour, Object};

use super::Gem;
use crate::art;
use crate::cave::{Cave, World};
use crate::motion::PASS;

const FRAMES: u8 = 5;

#[derive(Clone, Copy, Default)]
pub struct Blast {
    time: u8,
    leaves_gem: bool,
}

impl Blast {
    pub fn new(leaves_gem: bool) -> Blast {
        Blast {
            time: 0,
            leaves_gem,
        }
    }
}

impl Behaviour for Blast {
    fn init(me: &mut Object<Self>, _: &mut Cave) {
        me.frame = u16::from(art::BLAST);
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        me.state.time += PASS;
        let frame = (me.state.time >> 2).min(FRAMES);
        if frame < FRAMES {
            me.frame = u16::from(art::BLAST + frame);
        } else if !me.state.leaves_gem || world.spawn(Gem, me.x, me.y).is_some() {
            me.delete();
        } else {
            // No slot is free: wait for one.
            me.state.time -= PASS;
        }
    }
}
