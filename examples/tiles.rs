//! A map of tiles, and fish that are erased by drawing the tiles under them again. Each is mirrored
//! by the facing bit of its record.
//!
//! `cargo cpc run --example tiles`

#![no_std]
#![no_main]

mod art;

use rustrad::engine::{Behaviour, Flag, Object, Objects, World};
use rustrad::frame::{Clock, Rate};
use rustrad::gfx::{Map, Mode0, Renderer, Screen, Sprite, Tiled, Tiles, sprite, tiles};

static SEA: Tiles<Mode0, 4, 8> = tiles!(Mode0, 4, 8, art::SEA);
static CELLS: [u8; 20 * 25] = art::cave_cells(20, false);
static CAVE: Map<Mode0> = Map::new(&SEA, 20, &CELLS);

/// Facing left, then right. They share their data.
static FISH: [Sprite<Mode0>; 2] = [
    sprite!(Mode0, table, art::FISH, mirrored),
    sprite!(Mode0, table, art::FISH),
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
    for (x, y) in [(30, 45), (140, 74), (84, 103), (10, 132)] {
        objects.spawn(Fish, x, y);
    }
    let mut renderer = Renderer::<Mode0, _, 4>::new(Tiled(CAVE));
    rustrad::interrupt::start(|_| {});
    let mut clock = Clock::new(Rate::Hz25);
    loop {
        objects.update();
        let mut canvas = screen.canvas();
        let mut frame = renderer.begin(&mut canvas);
        for fish in objects.visible() {
            frame.draw(
                &FISH[usize::from(fish.is(Flag::FacingRight))],
                fish.x,
                fish.y,
            );
        }
        clock.wait();
        screen.flip();
        rustrad::debug::mark(1);
    }
}
