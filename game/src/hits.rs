//! What happens when two things touch.

use rustrad::debug;
use rustrad::engine::{Flag, Handle, Objects};

use crate::cave::{Bullets, Cave, Enemies, Hero, World};
use crate::enemies::{Blast, Gem, Warden};
use crate::marks::Mark;
use crate::ship::Ship;
use crate::sounds;
use crate::waves::Director;

/// How far a hit pushes back an enemy that survives it.
const RECOIL: i16 = 3;

pub fn resolve(objects: &mut Objects<Cave>, director: &mut Director) {
    objects.collide(Bullets, Enemies, |world, bullet, enemy| {
        if world.targets[enemy.slot()].strength != 0 {
            world.delete(bullet);
            strike(world, enemy, director);
        }
    });
    objects.collide(Hero, Enemies, touch);
}

fn strike(world: &mut World, enemy: Handle, director: &mut Director) {
    let warden = world.downcast::<Warden>(enemy);
    if warden.is_some_and(|warden| !world[warden].state.is_eye_open()) {
        return sounds::ricochet();
    }
    let target = &mut world.targets[enemy.slot()];
    target.strength -= 1;
    let target = *target;
    if target.strength != 0 {
        sounds::dent();
        world[enemy].y -= RECOIL;
        if warden.is_some() {
            world.flash = 4;
        }
        return;
    }
    world.score.add(target.prize);
    sounds::explosion();
    match warden {
        Some(warden) => Warden::kill(&mut world[warden]),
        None => {
            let earns_gem = target.squad.is_some_and(|squad| director.count_kill(squad));
            world.replace(enemy, Blast::new(earns_gem));
        }
    }
}

fn touch(world: &mut World, hero: Handle, enemy: Handle) {
    if world.downcast::<Gem>(enemy).is_some() {
        world.delete(enemy);
        world.score.add(Gem::PRIZE);
        sounds::gem();
        debug::mark(Mark::GemTaken as u8);
    } else if world
        .downcast::<Ship>(hero)
        .is_some_and(|ship| !world[ship].state.is_shielded())
    {
        world[hero].set(Flag::Dying, true);
        world.flash = 10;
        sounds::wreck();
        debug::mark(Mark::ShipLost as u8);
    }
}
