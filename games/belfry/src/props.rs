//! Lanterns, which are the checkpoints, and prizes.

use art::frames;
use rustrad::assets::Update;
use rustrad::engine::{Object, Outcome, World};

use crate::kinds::enums::Item;
use crate::kinds::{Lantern, Prize};
use crate::marks::Mark;
use crate::roster::is_in_view;
use crate::scene::{Hero, Progress, Scene, Spot};
use crate::sounds;

impl Update for Lantern {
    fn update(me: &mut Object<Self>, world: &mut World<Scene>) {
        if !is_in_view(me.plain(), world) {
            return;
        }
        let foot = Spot {
            x: me.x + 4,
            y: me.y + 16,
        };
        me.frame = frames::LANTERN;
        if world.progress.checkpoint == foot {
            me.frame += 1 + world.flicker();
        } else if world.first_hit(me, Hero).is_some() {
            world.progress.checkpoint = foot;
            sounds::checkpoint();
            Mark::Checkpoint.make();
        }
    }
}

impl Update for Prize {
    fn init(me: &mut Object<Self>, _: &mut Scene) {
        me.frame = frames::ITEMS + me.state.item as u16;
    }

    fn update(me: &mut Object<Self>, world: &mut World<Scene>) {
        if !is_in_view(me.plain(), world) || world.first_hit(me, Hero).is_none() {
            return;
        }
        me.delete();
        world.roster.note_taken(me.slot());
        sounds::prize();
        Mark::Prize.make();
        let progress = &mut world.progress;
        progress.add_score(50);
        match me.state.item {
            Item::Key => progress.has_key = true,
            Item::Heart => progress.hearts = Progress::MOST_HEARTS.min(progress.hearts + 2),
            Item::SilverBell => progress.has_silver_bell = true,
            Item::Life => progress.has_earned_a_life = true,
            Item::Clapper => world.outcome = Outcome::LevelComplete,
        }
    }
}
