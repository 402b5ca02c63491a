//! Bats weave down the cave, one behind another.

use rustrad::engine::{Angle, Behaviour, Collider, Object};

use crate::art;
use crate::cave::{Cave, Target, World};
use crate::motion::{PASS, per_pass, sink};

#[derive(Clone, Copy, Default)]
pub struct Bat {
    /// The x that it weaves about, 16 pixels each way.
    centre: u8,
    phase: u8,
}

impl Bat {
    pub const TARGET: Target = Target::new(1, 50);
}

impl Behaviour for Bat {
    const COLLIDER: Collider = super::BODY;

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        cave.enlist(me, Bat::TARGET, art::BAT);
        me.state.centre = me.x as u8;
    }

    fn update(me: &mut Object<Self>, _: &mut World) {
        let phase = me.state.phase.wrapping_add(2 * PASS);
        me.state.phase = phase;
        me.x = i16::from(me.state.centre.wrapping_add_signed(Angle(phase).sin() >> 3));
        me.frame = art::to_and_fro(art::BAT, phase >> 1);
        sink(me, per_pass(1));
    }
}
