//! A map of tiles, and fish that are erased by drawing the tiles under them again. Each is mirrored
//! by the facing bit of its record, and the two that swim together are one object.
//!
//! `cargo cpc run --example tiles`

#![no_std]
#![no_main]

mod art;

use rustrad::engine::{Behaviour, Facing, Flag, Object, Objects, Part, World};
use rustrad::frame::{Clock, Rate};
use rustrad::gfx::{Map, Mode0, Renderer, Screen, Sprite, Tiled, Tiles, sprite, tiles};

static SEA: Tiles<Mode0, 4, 8> = tiles!(Mode0, 4, 8, art::SEA);
static CELLS: [u8; 20 * 25] = art::cave_cells(20, false);
static CAVE: Map<Mode0> = Map::new(&SEA, 20, &CELLS);

/// The two share their data.
static LEFT: Sprite<Mode0> = sprite!(Mode0, table, art::FISH, mirrored);
static RIGHT: Sprite<Mode0> = sprite!(Mode0, table, art::FISH);

/// What an object's `frame` indexes: a fish alone, and one with a follower.
static FIGURES: [Facing<&[Part<Mode0>]>; 2] = [
    Facing {
        left: &[Part::new(&LEFT, 0, 0)],
        right: &[Part::new(&RIGHT, 0, 0)],
    },
    Facing {
        left: &[Part::new(&LEFT, 0, 0), Part::new(&LEFT, 12, 8)],
        right: &[Part::new(&RIGHT, 0, 0), Part::new(&RIGHT, -12, 8)],
    },
];

struct Tank;

#[derive(Clone, Copy)]
struct Fish;

rustrad::objects! {
    impl Objects for Tank {
        class Shoal[4] { Fish }
    }
}

impl Behaviour for Fish {
    fn update(me: &mut Object<Self>, _: &mut World<Tank>) {
        if !(0..148).contains(&me.x) {
            me.set(Flag::FacingRight, me.x < 0);
        }
        me.move_by(if me.is(Flag::FacingRight) { 2 } else { -2 }, 0);
    }
}

#[rustrad::entry]
fn main() -> ! {
    art::set_colours();
    let mut screen = Screen::<Mode0>::double();
    screen.on_both(|canvas| canvas.map(&CAVE));

    let mut objects = Objects::new(Tank);
    for (x, y, frame) in [(30, 45, 0), (140, 74, 0), (10, 122, 1)] {
        if let Some(fish) = objects.spawn(Fish, x, y) {
            objects[fish].frame = frame;
        }
    }
    let mut renderer = Renderer::<Mode0, _, 4>::new(Tiled(CAVE));
    rustrad::interrupt::start(|_| {});
    let mut clock = Clock::new(Rate::Hz25);
    loop {
        objects.update();
        let mut canvas = screen.canvas();
        objects.draw(&mut renderer.begin(&mut canvas), &FIGURES, (0, 0));
        clock.wait();
        screen.flip();
        rustrad::debug::mark(1);
    }
}
