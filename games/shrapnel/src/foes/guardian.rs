//! A guardian ends each level. Its eye stays shut, and cannot be hurt, while it has a limb.

use rustrad::debug;
use rustrad::engine::{Angle, Behaviour, Collider, Flag, Object};

use super::{BODY, Blast, Shard, Species, WEIGHT, Wave};
use crate::cave::{Bullets, Cave, Hero, Status, Target, World, spawn};
use crate::marks::Mark;
use crate::spot::{ABOVE, Placed, Spot};
use crate::{art, hits, sounds};

/// The middle of its figure of eight.
const HOME: Spot = Spot { x: 52, y: 38 };
/// Its limbs' place in `Cave::squads`.
const LIMBS: u8 = 7;
const DYING_TIME: u8 = 120;

struct Design {
    strength: u8,
    limbs: u8,
    limb_strength: u8,
    /// The angle from one limb to the next.
    spacing: u8,
    /// How fast they circle it. At 0 they swing, as claws.
    spin: u8,
    /// The shots in each fan.
    fan: u8,
    /// What it calls for help, once its eye is open.
    helper: Species,
    /// Whether its limbs grow again when it is half dead.
    regrows: bool,
}

#[rustfmt::skip]
static DESIGNS: [Design; 4] = [
    Design { strength: 75,  limbs: 2, limb_strength: 24, spacing: 64, spin: 0, fan: 1, helper: Species::Bat,  regrows: false },
    Design { strength: 110, limbs: 3, limb_strength: 24, spacing: 85, spin: 1, fan: 2, helper: Species::Wisp, regrows: false },
    Design { strength: 140, limbs: 3, limb_strength: 28, spacing: 85, spin: 254, fan: 2, helper: Species::Rock, regrows: false },
    Design { strength: 200, limbs: 3, limb_strength: 28, spacing: 24, spin: 0, fan: 2, helper: Species::Wasp, regrows: true },
];

fn design(cave: &Cave) -> &'static Design {
    &DESIGNS[usize::from(cave.level % 4)]
}

#[derive(Clone, Copy)]
pub struct Guardian {
    time: u8,
    strength: u8,
    limbs_due: u8,
    /// The shots still to leave in this volley, the next one's way, and the turn between them.
    shots_due: u8,
    way: Angle,
    turn: Angle,
    has_regrown: bool,
}

impl Guardian {
    pub const WIDTH: u8 = 24;
    pub const HEIGHT: u8 = 32;
    /// Where nothing meets it.
    pub const ABSENT: Spot = Spot { x: 192, y: 0 };
    /// The frames for which it flashes when it is hurt.
    pub const FLASH_TIME: u8 = 3;
    const WEIGHT: u8 = 25;
    const HAS_ARRIVED: Flag = Flag::User0;

    pub fn wake(world: &mut World) {
        let design = design(world);
        let guardian = Guardian {
            time: 0,
            strength: design.strength,
            limbs_due: design.limbs,
            shots_due: 0,
            way: Angle(0),
            turn: Angle(0),
            has_regrown: !design.regrows,
        };
        spawn(
            world,
            guardian,
            Spot {
                x: HOME.x,
                y: ABOVE,
            },
        );
        sounds::alarm();
        debug::mark(Mark::Guardian as u8);
    }

    pub fn is_eye_shut(cave: &Cave) -> bool {
        cave.squads[usize::from(LIMBS)] != 0
    }

    fn fight(me: &mut Object<Guardian>, world: &mut World) {
        let (design, time) = (design(world), me.state.time);
        let sway = Angle(time).sin() >> 2;
        let at = HOME.moved(sway - (sway >> 3), Angle(time << 1).sin() >> 4);
        me.go_to(at);
        let (eye, state) = (at.moved(10, 13), &mut me.state);
        let is_open = !Guardian::is_eye_shut(world);
        if state.limbs_due != 0 {
            if world.make_room(WEIGHT) && spawn(world, Limb(state.limbs_due - 1), eye) {
                state.limbs_due -= 1;
            }
        } else if state.shots_due != 0 {
            if world.make_room(Shard::WEIGHT) {
                Shard::throw(world, eye, state.way);
                state.way += state.turn;
                state.shots_due -= 1;
            }
        } else if time % 128 == 96 && is_open {
            (state.shots_due, state.turn) = (6, Angle(24));
            state.way = Angle(world.random.byte() % 16);
        } else if time % 64 == 32 {
            (state.shots_due, state.turn) = (design.fan, Angle(20));
            state.way = Shard::aim(world, eye) - Angle(10 * (design.fan - 1));
            world.is_busy = true;
        } else if time == 192 && is_open {
            // The last volley has gone by now, so they come in while there is time to draw the top lines.
            Wave::send(world, design.helper, 24, 2, 20, 72);
            world.is_busy = true;
        }
    }

    fn take_hits(me: &mut Object<Guardian>, world: &mut World) {
        let Some(bullet) = world.first_hit(me, Bullets) else {
            return;
        };
        world.delete(bullet);
        if Guardian::is_eye_shut(world) {
            if world.has_time_to_sound_a_hit() {
                sounds::ricochet();
            }
            return;
        }
        let (design, state) = (design(world), &mut me.state);
        state.strength = state.strength.saturating_sub(world.progress.power + 1);
        world.flash = Guardian::FLASH_TIME;
        world.progress.earn(5);
        sounds::dent();
        if state.strength == 0 {
            state.time = 0;
            me.set(Flag::Dying, true);
            (world.shield, world.is_guardian_dying) = (255, true);
        } else if state.strength < design.strength / 2 && !state.has_regrown {
            (state.has_regrown, state.limbs_due) = (true, design.limbs);
            world.squads[usize::from(LIMBS)] = design.limbs;
            sounds::alarm();
        }
    }

    fn die(me: &mut Object<Guardian>, world: &mut World) {
        let time = me.state.time;
        if time == DYING_TIME + 60 && world.status == Status::Flying {
            world.status = Status::GuardianDead;
        } else if time == DYING_TIME {
            me.set(Flag::Hidden, true);
            world.flash = 20;
            world.progress.earn(250);
            sounds::wreck();
        } else if time < DYING_TIME && time % 8 < 2 && world.make_room(WEIGHT) {
            let [dx, dy] = world.random.word().to_le_bytes();
            let at = me.spot().moved((dx % 16) as i8, (dy % 32) as i8 - 7);
            Blast::set_off(world, at);
            sounds::explosion();
        }
    }
}

impl Behaviour for Guardian {
    const COLLIDER: Collider = Collider::rect(2, 4, 20, 24);

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        me.show(art::GUARDIAN + cave.level);
        cave.squads[usize::from(LIMBS)] = me.state.limbs_due;
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        if me.is(Flag::Dying) {
            Guardian::die(me, world);
        } else if me.is(Guardian::HAS_ARRIVED) {
            Guardian::fight(me, world);
            if world.is_for_bullets() {
                Guardian::take_hits(me, world);
            } else if let Some(ship) = world.first_hit(me, Hero) {
                hits::harm(world, ship);
            }
        } else {
            me.go_to(me.spot().moved(0, 1));
            me.set(Guardian::HAS_ARRIVED, me.spot().y == HOME.y);
            me.state.time = 255;
        }
        me.state.time = me.state.time.wrapping_add(1);
        world.weighed += Guardian::WEIGHT;
        world.guardian = me.spot();
    }
}

/// One of a guardian's limbs, by its number.
#[derive(Clone, Copy)]
pub struct Limb(u8);

impl Behaviour for Limb {
    const COLLIDER: Collider = BODY;

    fn init(me: &mut Object<Self>, cave: &mut Cave) {
        let design = design(cave);
        cave.targets[me.slot()] = Target {
            squad: LIMBS,
            ..Target::new(design.limb_strength, 500)
        };
        me.show(art::LIMB + cave.level);
        // From here on it is the limb's angle. Claws hang evenly on either side.
        let first = 64u8.wrapping_sub((design.limbs - 1).wrapping_mul(design.spacing) / 2);
        me.state.0 = first.wrapping_add(me.state.0.wrapping_mul(design.spacing));
    }

    fn update(me: &mut Object<Self>, world: &mut World) {
        world.weighed += WEIGHT;
        let mut angle = me.state.0;
        match design(world).spin {
            0 => angle = angle.wrapping_add_signed(Angle(world.time << 1).sin() >> 2),
            spin => angle = angle.wrapping_add(spin.wrapping_mul(world.time)),
        }
        let (across, down) = (Angle(angle).cos() >> 3, Angle(angle).sin() >> 2);
        me.go_to(world.guardian.moved(8 + across + (across >> 2), 10 + down));
    }
}
