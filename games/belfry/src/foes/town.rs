//! Rats, crows and soot imps.

use art::frames;
use rustrad::assets::Update;
use rustrad::engine::{Object, World};

use super::{Missile, across_to_wren, face_wren, pace, sees_wren};
use crate::kinds::enums::Mood;
use crate::kinds::{Crow, Imp, Rat};
use crate::roster::is_in_view;
use crate::scene::{Scene, forwards, run_down};
use crate::sounds;

/// It paces, and crouches and dashes when it sees her.
impl Update for Rat {
    fn init(me: &mut Object<Self>, scene: &mut Scene) {
        scene.health[me.slot()] = 1;
    }

    fn update(me: &mut Object<Self>, world: &mut World<Scene>) {
        if !is_in_view(me.plain(), world) {
            return;
        }
        let is_time = run_down(&mut me.state.timer);
        me.frame = frames::RAT + world.flicker();
        match me.state.mood {
            Mood::Warning if is_time => (me.state.mood, me.state.timer) = (Mood::Attacking, 18),
            Mood::Warning => me.frame = frames::RAT + 2,
            Mood::Attacking => {
                if !pace(me, world, 3) || is_time {
                    (me.state.mood, me.state.timer) = (Mood::Calm, 20);
                }
            }
            _ if is_time && sees_wren(me, world, 10, 64) => {
                (me.state.mood, me.state.timer) = (Mood::Warning, 9);
                sounds::squeak();
            }
            _ => _ = pace(me, world, 1),
        }
    }
}

/// It sits until she is near, flaps up, swoops at her, and flies away.
impl Update for Crow {
    fn init(me: &mut Object<Self>, scene: &mut Scene) {
        scene.health[me.slot()] = 1;
    }

    fn update(me: &mut Object<Self>, world: &mut World<Scene>) {
        if !is_in_view(me.plain(), world) {
            return;
        }
        let is_time = run_down(&mut me.state.timer);
        let down_to_her_bell = world.feet.y - 20 - me.y;
        me.frame = frames::CROW + u16::from(world.time & 2 != 0);
        match me.state.mood {
            Mood::Calm => {
                me.frame = frames::CROW + 2;
                face_wren(me, world);
                if across_to_wren(me, world).abs() < 60 && (-40..56).contains(&down_to_her_bell) {
                    (me.state.mood, me.state.timer) = (Mood::Warning, 10);
                    sounds::caw();
                }
            }
            Mood::Warning if is_time => (me.state.mood, me.state.timer) = (Mood::Attacking, 30),
            Mood::Warning => me.y -= 2,
            Mood::Attacking if is_time => me.state.mood = Mood::Resting,
            Mood::Attacking => me.move_by(forwards(me, 2), down_to_her_bell.clamp(-1, 3) as i8),
            Mood::Resting => me.move_by(forwards(me, 2), -3),
        }
    }
}

/// It stands and lobs embers.
impl Update for Imp {
    fn init(me: &mut Object<Self>, scene: &mut Scene) {
        scene.health[me.slot()] = 3;
    }

    fn update(me: &mut Object<Self>, world: &mut World<Scene>) {
        const WINDS_UP: u8 = 10;
        const THROWS: u8 = 20;
        const RESTS: u8 = 26;
        const STARTS_AGAIN: u8 = 48;

        if !is_in_view(me.plain(), world) {
            return;
        }
        face_wren(me, world);
        me.state.timer += 1;
        me.frame = match me.state.timer {
            WINDS_UP..THROWS => frames::IMP + 1,
            THROWS..RESTS => frames::IMP + 2,
            _ => frames::IMP,
        };
        if me.state.timer == THROWS {
            let ember = Missile::lobbed(me.x + 4, world.feet);
            world.spawn(ember, me.x + 2, me.y - 4);
            sounds::throw();
        } else if me.state.timer == STARTS_AGAIN {
            me.state.timer = 0;
        }
    }
}
