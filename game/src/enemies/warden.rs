//! The warden guards the end of the cave. It can be hurt only while its eye is open.

use rustrad::engine::{Angle, Behaviour, Collider, Flag, Object};

use super::{Blast, Shard, Wasp};
use crate::cave::{Cave, Status, Target, World};
use crate::motion::{LEFT, PASS, RIGHT, per_pass};
use crate::{art, sounds};

/// The middle of its figure of eight.
const HOME_Y: u8 = 26;
const DYING_TIME: u8 = 128;
/// With fewer hits left than this it is angry: it throws more, and calls wasps.
const ANGRY: u8 = 16;

/// The moments of its round, which lasts until the time wraps.
const EYE_SHUTS: u8 = 176;
const BURSTS: u8 = 216;

#[derive(Clone, Copy, Default)]
pub struct Warden {
    time: u8,
    arrived: bool,
}

impl Warden {
    pub const TARGET: Target = Target::new(32, 900);
    pub const START_X: u8 = 72;

    pub fn is_eye_open(&self) -> bool {
        self.arrived && self.time < EYE_SHUTS
    }

    pub fn kill(me: &mut Object<Warden>) {
        me.set(Flag::Dying, true);
        me.state.time = 0;
    }

    fn fight(me: &mut Object<Warden>, world: &mut World) {
        let time = me.state.time.wrapping_add(PASS);
        me.state.time = time;
        me.x = i16::from(Warden::START_X.wrapping_add_signed(Angle(time).sin() >> 2));
        me.y = i16::from(HOME_Y.wrapping_add_signed(Angle(time << 1).sin() >> 3));

        let (x, y) = (me.x + 6, me.y + 14);
        let angry = world.targets[me.slot()].strength < ANGRY;
        if time == BURSTS {
            Shard::burst(world, x, y);
            sounds::explosion();
        } else if time == EYE_SHUTS && angry {
            world.spawn(Wasp::default(), LEFT + 4, -super::HEIGHT);
            world.spawn(Wasp::default(), RIGHT - 12, -super::HEIGHT);
        } else if time & 63 == 32 && time < EYE_SHUTS {
            Shard::throw_at_ship(world, x, y, 0);
            if angry {
                Shard::throw_at_ship(world, x, y, -18);
                Shard::throw_at_ship(world, x, y, 18);
            }
        }
    }

    fn die(me: &mut Object<Warden>, world: &mut World) {
        me.state.time += PASS;
        let time = me.state.time;
        if time >= DYING_TIME + 40 {
            world.status = Status::WardenDead;
            me.delete();
        } else if time == DYING_TIME {
            me.set(Flag::Hidden, true);
            world.flash = 16;
            sounds::wreck();
        } else if time < DYING_TIME && time & 3 == 0 {
            let (dx, dy) = (world.random.byte() & 15, world.random.byte() & 31);
            world.spawn(
                Blast::default(),
                me.x - 4 + i16::from(dx),
                me.y - 10 + i16::from(dy),
            );
            sounds::explosion();
        }
    }
}

impl Behaviour for Warden {
    const COLLIDER: Collider = Collider::rect(1, 3, 14, 18);

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        cave.enlist(me, Warden::TARGET, art::WARDEN);
        me.y = -24;
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        if me.is(Flag::Dying) {
            Warden::die(me, world);
        } else if me.state.arrived {
            Warden::fight(me, world);
        } else {
            me.y += per_pass(1);
            me.state.arrived = me.y >= i16::from(HOME_Y);
        }
        me.frame = u16::from(art::WARDEN + u8::from(!me.state.is_eye_open()));
    }
}
