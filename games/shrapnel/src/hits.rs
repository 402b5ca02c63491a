//! What happens when two things touch.

use rustrad::engine::{Handle, Objects};

use crate::cave::{Bullets, Cave, Foes, Hazards, Hero, World};
use crate::foes::{Blast, Prize};
use crate::lane::Edges;
use crate::ship::Ship;
use crate::sounds;
use crate::view::View;

/// From this load on, a pass has no time for both a hit and its explosion.
const CROWD: u8 = 38;

pub fn resolve(objects: &mut Objects<Cave>, view: &View) {
    if objects.is_for_bullets() {
        return objects.collide(Bullets, Foes, strike);
    }
    objects.collide(Hero, Foes, |world, ship, foe| {
        match world.downcast::<Prize>(foe) {
            Some(prize) => Prize::take(world, prize),
            None => harm(world, ship),
        }
    });
    objects.collide(Hero, Hazards, |world, ship, _| harm(world, ship));
    if is_in_wall(objects, view) {
        objects.for_each(Hero, Ship::wreck);
    }
}

fn strike(world: &mut World, bullet: Handle, foe: Handle) {
    let harm = world.progress.power + 1;
    let target = &mut world.targets[foe.slot()];
    if target.strength == 0 {
        return;
    }
    target.strength = target.strength.saturating_sub(harm);
    let target = *target;
    world.delete(bullet);
    if target.strength != 0 {
        if world.has_time_to_sound_a_hit() {
            sounds::dent();
        }
        return;
    }
    world.progress.earn(target.worth);
    let left = &mut world.squads[usize::from(target.squad % 8)];
    let leaves_gem = *left == 1;
    *left = left.saturating_sub(1);
    if world.load < CROWD || world.doomed.is_some() {
        explode(world, foe, leaves_gem);
    } else {
        world.doomed = Some((foe, leaves_gem));
    }
}

/// Call it before the objects move, so that it changes nothing but one picture.
pub fn explode_the_doomed(world: &mut World) {
    if let Some((foe, leaves_gem)) = world.doomed.take() {
        explode(world, foe, leaves_gem);
    }
}

fn explode(world: &mut World, foe: Handle, leaves_gem: bool) {
    world.replace(foe, Blast::new(leaves_gem));
    if world.has_time_to_sound_a_hit() {
        sounds::explosion();
    }
}

pub fn harm(world: &mut World, ship: Handle) {
    if world.shield == 0 {
        Ship::wreck(world, ship);
    }
}

/// No shield helps against rock. The wings may scrape it, but not the hull.
fn is_in_wall(world: &World, view: &View) -> bool {
    let ship = world.ship;
    if world.lane.at(ship.y).holds(ship.x, 9) {
        return false;
    }
    let Edges { left, right } = view.gap((view.seen - u16::from(ship.y + 10)) / 8);
    ship.x + 3 < left || ship.x + 6 > right
}
