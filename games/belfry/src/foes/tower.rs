//! Clockwork soldiers and bats. The tower's cogs are among the machines.

use art::frames;
use rustrad::assets::Update;
use rustrad::engine::{Flag, Object, World};

use super::{Missile, pace, sees_wren, step_of_three};
use crate::kinds::enums::Mood;
use crate::kinds::{Bat, Soldier};
use crate::roster::is_in_view;
use crate::scene::{Scene, forwards, run_down};
use crate::sounds;

/// It marches, and takes aim and shoots when it sees her.
impl Update for Soldier {
    fn init(me: &mut Object<Self>, scene: &mut Scene) {
        scene.health[me.slot()] = 4;
    }

    fn update(me: &mut Object<Self>, world: &mut World<Scene>) {
        if !is_in_view(me.plain(), world) {
            return;
        }
        let is_time = run_down(&mut me.state.timer);
        match me.state.mood {
            Mood::Warning if is_time => {
                (me.state.mood, me.state.timer) = (Mood::Calm, 28);
                world.spawn(Missile::straight(forwards(me, 40)), me.x + 2, me.y + 8);
                sounds::shot();
            }
            Mood::Warning => me.frame = frames::SOLDIER + 3,
            _ if is_time && sees_wren(me, world, 24, 80) => {
                (me.state.mood, me.state.timer) = (Mood::Warning, 12);
                sounds::click();
            }
            _ => {
                me.frame = frames::SOLDIER + step_of_three(world);
                pace(me, world, 1);
            }
        }
    }
}

/// It flutters to and fro, as far as its `reach` to each side.
impl Update for Bat {
    fn init(me: &mut Object<Self>, scene: &mut Scene) {
        scene.health[me.slot()] = 1;
        me.state.timer = me.state.reach;
    }

    fn update(me: &mut Object<Self>, world: &mut World<Scene>) {
        if !is_in_view(me.plain(), world) {
            return;
        }
        if run_down(&mut me.state.timer) {
            me.state.timer = me.state.reach.saturating_mul(2);
            me.set(Flag::FacingRight, !me.is(Flag::FacingRight));
        }
        // Each bob is undone on the way back, so it never drifts.
        let bob = if me.state.timer & 8 == 0 { 1 } else { -1 };
        me.move_by(forwards(me, 1), forwards(me, bob));
        me.frame = frames::BAT + step_of_three(world);
    }
}
