//! Skeletons, frogs and ghosts.

use art::frames;
use rustrad::assets::Update;
use rustrad::engine::{Flag, Object, World};

use super::{across_to_wren, face_wren, pace, step_of_three};
use crate::kinds::enums::{Feature, Mood};
use crate::kinds::{Frog, Ghost, Skeleton};
use crate::roster::is_in_view;
use crate::scene::{Scene, forwards, run_down};
use crate::sounds;

const SKELETON_HEALTH: u8 = 2;
const HEAP: u16 = frames::SKELETON + 3;

/// A skeleton is never beaten, but falls into a harmless heap for a while.
pub fn collapse(skeleton: &mut Object<Skeleton>) {
    (skeleton.state.mood, skeleton.state.timer) = (Mood::Resting, 90);
    skeleton.set(Flag::Dying, true);
}

impl Update for Skeleton {
    fn init(me: &mut Object<Self>, scene: &mut Scene) {
        scene.health[me.slot()] = SKELETON_HEALTH;
    }

    fn update(me: &mut Object<Self>, world: &mut World<Scene>) {
        if !is_in_view(me.plain(), world) {
            return;
        }
        if me.state.mood == Mood::Calm {
            me.frame = frames::SKELETON + step_of_three(world);
            pace(me, world, 1);
        } else if run_down(&mut me.state.timer) {
            me.state.mood = Mood::Calm;
            me.set(Flag::Dying, false);
            world.health[me.slot()] = SKELETON_HEALTH;
            face_wren(me, world);
        } else {
            let is_stirring = me.state.timer < 20 && me.state.timer & 2 != 0;
            me.frame = if is_stirring { frames::SKELETON } else { HEAP };
        }
    }
}

/// It crouches, and leaps towards her.
impl Update for Frog {
    fn init(me: &mut Object<Self>, scene: &mut Scene) {
        scene.health[me.slot()] = 2;
    }

    fn update(me: &mut Object<Self>, world: &mut World<Scene>) {
        if !is_in_view(me.plain(), world) {
            return;
        }
        let is_time = run_down(&mut me.state.timer);
        match me.state.mood {
            Mood::Warning if is_time => {
                (me.state.mood, me.state.dy) = (Mood::Attacking, -7);
                me.frame = frames::FROG + 2;
                sounds::croak();
            }
            Mood::Warning => me.frame = frames::FROG + 1,
            Mood::Attacking => leap(me, world),
            _ => {
                me.frame = frames::FROG;
                face_wren(me, world);
                let is_near =
                    across_to_wren(me, world).abs() < 64 && (world.feet.y - me.y).abs() < 48;
                if is_time && is_near {
                    (me.state.mood, me.state.timer) = (Mood::Warning, 9);
                }
            }
        }
    }
}

fn leap(me: &mut Object<Frog>, world: &mut World<Scene>) {
    let level = world.pack();
    let contact = level.terrain.fly(me, forwards(me, 2), me.state.dy);
    me.state.dy = (me.state.dy + 1).min(6);
    if contact.floor() {
        (me.state.mood, me.state.timer) = (Mood::Calm, 16);
        if level.feature_at(me.x + 4, me.y + 8) == Some(Feature::Water) {
            world.roster.note_beaten(me.slot());
            me.delete();
        }
    }
}

/// It drifts through walls towards her back, and hides its face while she looks at it.
impl Update for Ghost {
    fn init(me: &mut Object<Self>, scene: &mut Scene) {
        scene.health[me.slot()] = 3;
    }

    fn update(me: &mut Object<Self>, world: &mut World<Scene>) {
        if !is_in_view(me.plain(), world) {
            return;
        }
        face_wren(me, world);
        if me.is(Flag::FacingRight) != world.wren_faces_right {
            me.frame = frames::GHOST + 2;
        } else {
            me.frame = frames::GHOST + world.flicker();
            me.move_by(forwards(me, 1), (world.feet.y - 22 - me.y).signum() as i8);
        }
    }
}
