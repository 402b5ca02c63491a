//! Fly the bee to every flower, and keep away from the spiders.

#![no_std]
#![cfg_attr(not(test), no_main)]

use rustrad::assets::{Spawner, Update, include_palette, include_song};
use rustrad::audio::{self, Channel, Effect, Song, Step};
use rustrad::engine::{Behaviour, Collider, Object, Objects, World};
use rustrad::frame::{self, Clock, Rate};
use rustrad::gfx::{Digits, Font, Map, Mode0, Renderer, Saved, Screen, Sprite, Tiles};
use rustrad::gfx::{sprites, tiles};
use rustrad::hw::{Colour, gate_array};
use rustrad::input::{self, Controls};
use rustrad::{debug, interrupt};

use kinds::{Bee, Flower, Spider};

mod kinds {
    rustrad::assets::include_kinds!("assets/kinds.tsx");
}

mod level {
    rustrad::assets::include_level!("assets/garden.tmx", kinds = crate::kinds);
}

const PALETTE: [Colour; 16] = include_palette!();
const YELLOW: u8 = 2;

/// A sprite is erased by putting back what was behind it: 4 bytes by 12 lines.
type Behind = Saved<48>;

static TILES: Tiles<Mode0, 4, 8> = tiles!(Mode0, 4, 8, level::TILES);
static MAP: Map<Mode0> = Map::new(&TILES, level::COLUMNS, &level::CELLS);
static SPRITES: [Sprite<Mode0, Behind>; 5] = sprites!(Mode0, compiled, kinds::FRAMES, 5);

static THEME: Song = include_song!("assets/theme.tune");
static SIP: Effect = Effect::new(1, &[Step::tone(120, 15).slide(-8).fade(-16).frames(10)]);
static BITE: Effect = Effect::new(2, &[Step::noise(20, 15).fade(-8).frames(30)]);

/// What the objects share.
#[derive(Default)]
struct Garden {
    score: u16,
    is_bitten: bool,
}

rustrad::objects! {
    impl Objects for Garden {
        class Flowers[8] { Flower }
        class Spiders[4] { Spider }
        class Hero[1] { Bee }
    }
}

impl Update for Flower {
    fn update(me: &mut Object<Self>, world: &mut World<Garden>) {
        if world.first_hit(me, Hero).is_some() {
            me.delete();
            world.score = world.score.saturating_add(10);
            audio::play(Channel::B, &SIP);
            debug::write_str("sip\n");
        }
    }
}

impl Update for Spider {
    fn update(me: &mut Object<Self>, _: &mut World<Garden>) {
        let Spider { dx, dy } = me.state;
        if is_in_hedge(&Self::COLLIDER, me.x + i16::from(dx), me.y + i16::from(dy)) {
            me.state = Spider { dx: -dx, dy: -dy };
        } else {
            me.move_by(dx, dy);
        }
        me.frame = frame_of(&Self::ANIMATION);
    }
}

impl Update for Bee {
    fn update(me: &mut Object<Self>, world: &mut World<Garden>) {
        let pad = Controls::CURSORS.read() | Controls::JOYSTICK.read();
        // One direction at a time, so that the bee slides along a hedge.
        let x = me.x + 2 * i16::from(pad.dx());
        if !is_in_hedge(&Self::COLLIDER, x, me.y) {
            me.x = x;
        }
        let y = me.y + 4 * i16::from(pad.dy());
        if !is_in_hedge(&Self::COLLIDER, me.x, y) {
            me.y = y;
        }
        me.frame = frame_of(&Self::ANIMATION);
        world.is_bitten = world.first_hit(me, Spiders).is_some();
    }
}

fn is_in_hedge(collider: &Collider, x: i16, y: i16) -> bool {
    collider.touches_tile::<8, 8>((x, y), |column, row| {
        MAP.cell(column as u16, row as u16)
            .is_none_or(|tile| level::SOLID[usize::from(tile)])
    })
}

/// An animation has a frame for each fiftieth of a second.
fn frame_of<const N: usize>(animation: &[u8; N]) -> u16 {
    animation[frame::cycle(N)].into()
}

/// Plays until the flowers are gone, or the bee is bitten.
fn play(screen: &mut Screen<Mode0>, objects: &mut Objects<Garden>) {
    screen.on_both(|canvas| canvas.map(&MAP));
    objects.clear();
    // The whole level is in view from the start.
    Spawner::new(&level::OBJECTS).advance(objects, i16::MAX, (0, 0));

    let mut renderer = Renderer::<Mode0, Behind, 13>::new(Saved);
    let mut clock = Clock::new(Rate::Hz25);
    loop {
        input::poll();
        objects.update();

        let mut canvas = screen.canvas();
        let score = Digits::<5>::new(objects.score);
        canvas.text(&Font::NARROW, 70, 0, YELLOW, 0, score);
        objects.draw(&mut renderer.begin(&mut canvas), &SPRITES, (0, 0));
        clock.wait();
        screen.flip();

        if objects.is_bitten || objects.count(Flowers) == 0 {
            return;
        }
    }
}

#[rustrad::entry]
fn main() -> ! {
    gate_array::set_palette(&PALETTE);
    gate_array::set_border(Colour::Black);
    let mut screen = Screen::<Mode0>::double();
    let mut objects = Objects::new(Garden::default());
    interrupt::start(|tick| {
        input::scan(tick);
        audio::tick(tick);
    });
    audio::play_music(&THEME);

    loop {
        play(&mut screen, &mut objects);
        if objects.is_bitten {
            objects.score = 0;
            objects.is_bitten = false;
            audio::play(Channel::B, &BITE);
            debug::write_str("bitten\n");
        }
        for _ in 0..50 {
            frame::wait();
        }
    }
}

/// `cargo cpc test` runs these on the Z80, and `cargo test` on this computer.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_starts_in_a_hedge() {
        assert!(is_in_hedge(&Bee::COLLIDER, 0, 8));
        for object in &level::OBJECTS {
            assert!(!is_in_hedge(&Bee::COLLIDER, object.x, object.y));
        }
    }
}
