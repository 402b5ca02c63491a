//! The player's ship and its bullets.

use rustrad::debug;
use rustrad::engine::{Behaviour, Collider, Flag, Handle, Object};

use crate::cave::{Cave, Status, World, spawn};
use crate::marks::Mark;
use crate::spot::{HEIGHT, Placed, Spot, WIDTH, run_down};
use crate::stick::Stick;
use crate::{art, sounds};

pub const START: Spot = Spot { x: 60, y: 148 };
/// High enough to fetch a prize, and low enough to see what is coming.
const CEILING: u8 = 48;
const FLOOR: u8 = HEIGHT - 16;
const RELOAD_TIME: u8 = 7;
const WRECK_TIME: u8 = 80;

/// In pairs of frames. It blinks as it fades.
const SHIELD_FADES: u8 = 50;
pub const SHIELD_TIME: u8 = 250;
pub const MOST_POWER: u8 = 2;

#[derive(Clone, Copy)]
pub struct Ship {
    reload: u8,
    /// The time since it was hit.
    wrecked: u8,
}

impl Ship {
    pub fn launch(world: &mut World) {
        let ship = Ship {
            reload: RELOAD_TIME,
            wrecked: 0,
        };
        (world.ship, world.shield) = (START, 0);
        spawn(world, ship, START);
    }

    pub fn wreck(world: &mut World, ship: Handle) {
        if world.is_practice || world[ship].is(Flag::Dying) {
            return;
        }
        world[ship].set(Flag::Dying, true);
        sounds::wreck();
        debug::mark(Mark::ShipLost as u8);
    }

    fn fly(me: &mut Object<Ship>, world: &mut World) {
        let Stick { dx, dy, fire } = world.stick;
        let mut at = me.spot().moved(dx, 2 * dy);
        if at.x > WIDTH - 10 {
            at.x = me.spot().x;
        }
        at.y = at.y.clamp(CEILING, FLOOR);
        me.go_to(at);
        world.ship = at;

        let pose = match dx {
            0 => world.time & 2,
            ..0 => 4,
            _ => 6,
        };
        me.show(art::SHIP + pose + at.x % 2);
        if world.shield != 0 {
            world.shield -= world.time & 1;
            if world.shield > SHIELD_FADES || world.time & 8 == 0 {
                me.show(art::SHIELDED + at.x % 2);
            }
        }

        let is_ready = run_down(&mut me.state.reload) && !world.is_busy;
        if is_ready && fire && spawn(world, Bullet, at.moved(2, -6)) {
            me.state.reload = RELOAD_TIME;
            world.is_busy = true;
            if world.has_time_for_a_sound() {
                sounds::shot();
            }
        }
    }

    fn burn(me: &mut Object<Ship>, world: &mut World) {
        let time = me.state.wrecked;
        me.state.wrecked = time.wrapping_add(1);
        me.show(art::BLAST + (time / 8).min(4));
        me.set(Flag::Hidden, time >= 5 * 8);
        if time == 0 {
            world.flash = 10;
        } else if time == WRECK_TIME {
            world.status = Status::ShipLost;
        }
    }
}

impl Behaviour for Ship {
    // Only the hull counts, so that a near miss is a miss.
    const COLLIDER: Collider = Collider::rect(3, 3, 3, 9);

    fn init(me: &mut Object<Self>, _: &mut Cave) {
        me.show(art::SHIP);
    }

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
    // Longer than it looks, to cover its flight between two tests.
    const COLLIDER: Collider = Collider::rect(0, 0, 6, 11);

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        me.show(art::BULLET + cave.progress.power);
        if !cave.lane.at(me.spot().y).holds(me.spot().x, 8) {
            me.set(Flag::Hidden, true);
        }
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        let at = me.spot().moved(0, -6);
        me.y = at.y.into();
        me.set(Flag::Hidden, false);
        // A guardian takes so long to draw that the beam would be at the top lines before a bullet.
        let is_too_high = at.y < 20 && world.scroll == 0;
        if at.y >= HEIGHT || is_too_high || !world.lane.at(at.y).holds(at.x, 8) {
            me.delete();
        }
    }
}
