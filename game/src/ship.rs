//! The player's ship and its bullets.

use rustrad::engine::{Behaviour, Collider, Flag, Object};
use rustrad::input::{Button, Controls, Pad};

use crate::cave::{Cave, Status, World};
use crate::motion::{BOTTOM, LEFT, PASS, RIGHT, per_pass, run_down};
use crate::{art, sounds};

const WIDTH: i16 = 10;
const HEIGHT: i16 = 16;
/// High enough to fetch a gem, and low enough to see what is coming.
const CEILING: i16 = 40;
const START_X: i16 = 76;

const SHIELD_TIME: u8 = 120;
const WRECK_TIME: u8 = 70;
/// Holding fire shoots this often. Tapping it is quicker.
const RELOAD_TIME: u8 = 12;

/// What the player asks of the ship.
#[derive(Clone, Copy, Default)]
pub struct Stick {
    dx: i8,
    dy: i8,
    fire_held: bool,
    fire_pressed: bool,
}

impl Stick {
    pub fn read() -> Stick {
        let pad = any_controls();
        Stick {
            dx: pad.dx(),
            dy: pad.dy(),
            fire_held: pad.held(Button::Fire),
            fire_pressed: pad.pressed(Button::Fire),
        }
    }
}

/// All of the controls work at once, so there is nothing to choose.
pub fn any_controls() -> Pad {
    Controls::KEYS.read() | Controls::CURSORS.read() | Controls::JOYSTICK.read()
}

#[derive(Clone, Copy)]
pub struct Ship {
    /// The time left in which nothing can harm it.
    shield: u8,
    reload: u8,
    /// The time since it was hit.
    wrecked: u8,
}

impl Ship {
    pub fn launch(world: &mut World, shielded: bool) {
        let shield = if shielded { SHIELD_TIME } else { 0 };
        world.spawn(
            Ship {
                shield,
                reload: RELOAD_TIME,
                wrecked: 0,
            },
            START_X,
            BOTTOM - HEIGHT - 8,
        );
    }

    pub fn is_shielded(&self) -> bool {
        self.shield != 0
    }

    fn fly(me: &mut Object<Ship>, world: &mut World) {
        let Stick {
            dx,
            dy,
            fire_held,
            fire_pressed,
        } = world.stick;
        me.x = (me.x + per_pass(dx.into())).clamp(LEFT, RIGHT - WIDTH);
        me.y = (me.y + per_pass(2 * i16::from(dy))).clamp(CEILING, BOTTOM - HEIGHT);
        (world.ship_x, world.ship_y) = (me.x, me.y);
        me.frame = match dx {
            0 => art::flicker(art::SHIP, world.time),
            ..0 => u16::from(art::SHIP + 2),
            _ => u16::from(art::SHIP + 3),
        };
        run_down(&mut me.state.shield);
        me.set(Flag::Hidden, me.state.shield & 12 == 12);

        let loaded = run_down(&mut me.state.reload);
        if (fire_pressed || fire_held && loaded)
            && world.spawn(Bullet, me.x + 4, me.y - 2).is_some()
        {
            me.state.reload = RELOAD_TIME;
            sounds::shot();
        }
    }

    fn burn(me: &mut Object<Ship>, world: &mut World) {
        let time = me.state.wrecked;
        me.state.wrecked += PASS;
        me.frame = u16::from(art::BLAST + (time >> 3).min(4));
        me.set(Flag::Hidden, time >= 5 << 3);
        if time >= WRECK_TIME && world.status == Status::Flying {
            world.status = Status::ShipLost;
            me.delete();
        }
    }
}

impl Behaviour for Ship {
    // Only the hull counts, so that a near miss is a miss.
    const COLLIDER: Collider = Collider::rect(3, 3, 3, 10);

    fn update(me: &mut Object<Self>, world: &mut World) {
        if me.is(Flag::Dying) {
            Ship::burn(me, world)
        } else {
            Ship::fly(me, world)
        }
    }
}

#[derive(Clone, Copy)]
pub struct Bullet;

impl Behaviour for Bullet {
    // Wider than it looks, and long enough not to jump over anything between two passes.
    const COLLIDER: Collider = Collider::rect(-1, 0, 4, 10);

    fn init(me: &mut Object<Self>, _: &mut Cave) {
        me.frame = art::BULLET.into();
    }

    fn update(me: &mut Object<Self>, _: &mut World) {
        me.y -= per_pass(5);
        if me.y < 0 {
            me.delete();
        }
    }
}
