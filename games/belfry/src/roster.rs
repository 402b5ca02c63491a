//! Brings a level's objects on as the view nears them, from any side, and takes them off behind it.

use rustrad::assets::{Placement, Spawn};
use rustrad::engine::{Flag, Layout, Object, World};

use crate::kinds::Kind;
use crate::scene::Scene;

pub const MOST_PLACEMENTS: usize = 32;
/// Enough to come round before the camera has crossed the margin of `Camera::is_near`.
const CALLS_AT_A_TIME: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Waiting,
    OnStage,
    /// It has left, and must not appear again while its place is in sight.
    Away,
    /// Until Wren's next life.
    Beaten,
    /// For good.
    Taken,
}

pub struct Roster {
    /// By placement.
    presences: [Presence; MOST_PLACEMENTS],
    /// By slot, the placement that each object came from.
    origins: [u8; Scene::SLOTS],
    next: u8,
}

impl Roster {
    pub const NEW: Roster = Roster {
        presences: [Presence::Waiting; MOST_PLACEMENTS],
        origins: [0; Scene::SLOTS],
        next: 0,
    };

    pub fn note_beaten(&mut self, slot: usize) {
        self.note(slot, Presence::Beaten);
    }

    pub fn note_taken(&mut self, slot: usize) {
        self.note(slot, Presence::Taken);
    }

    fn note(&mut self, slot: usize, presence: Presence) {
        self.presences[usize::from(self.origins[slot])] = presence;
    }
}

/// Starts a life. Machines keep time with each other, so they are always on stage.
pub fn call_all(world: &mut World<Scene>, placements: &[Placement<Kind>]) {
    world.roster.next = 0;
    for (number, placement) in placements.iter().enumerate() {
        if world.roster.presences[number] != Presence::Taken {
            world.roster.presences[number] = Presence::Waiting;
            let is_machine = matches!(placement.kind, Kind::Lift(_) | Kind::Cog(_));
            if is_machine || world.camera.is_near(placement.x, placement.y) {
                bring_on(world, placement, number);
            }
        }
    }
}

/// Looks at the next few placements, and brings on one at most.
pub fn call_some(world: &mut World<Scene>, placements: &[Placement<Kind>]) {
    for _ in 0..CALLS_AT_A_TIME {
        let number = usize::from(world.roster.next) % MOST_PLACEMENTS;
        let Some(placement) = placements.get(number) else {
            world.roster.next = 0;
            return;
        };
        world.roster.next = number as u8 + 1;
        let is_near = || world.camera.is_near(placement.x, placement.y);
        match world.roster.presences[number] {
            Presence::Waiting if is_near() => return bring_on(world, placement, number),
            Presence::Away if !is_near() => world.roster.presences[number] = Presence::Waiting,
            _ => {}
        }
    }
}

fn bring_on(world: &mut World<Scene>, placement: &Placement<Kind>, number: usize) {
    if let Some(object) = placement.kind.spawn(world, placement.x, placement.y) {
        world[object].set(Flag::FacingRight, placement.is_flipped);
        world[object].set(Flag::Hidden, true);
        world.roster.origins[object.slot()] = number as u8;
        world.roster.presences[number] = Presence::OnStage;
    }
}

/// The start of a placed object's update: says whether it shows. If not it is to do nothing, so that
/// no attack comes from out of sight.
pub fn is_in_view(me: &mut Object, world: &mut World<Scene>) -> bool {
    let shows = world.camera.shows(me.x, me.y);
    me.set(Flag::Hidden, !shows);
    if !shows && !world.camera.is_near(me.x, me.y) {
        let slot = world.slot_of(me);
        world.roster.note(slot, Presence::Away);
        me.delete();
    }
    shows
}
