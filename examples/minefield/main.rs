//! A level and its kinds of object, made in Tiled: spikes, and mines that burst when you come near.
//! Walk to the bottom right corner with the cursor keys.
//!
//! Open `field.tmx` in Tiled, and turn on View > Show Tile Collision Shapes to see the mines' zones.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use rustrad::assets::{Spawner, Update, include_palette};
use rustrad::engine::{Angle, Behaviour, Object, Objects, World};
use rustrad::frame::{Clock, Rate};
use rustrad::gfx::{self, Map, Mode1, Renderer, Screen, Sprite, Tiled, Tiles};
use rustrad::input::{self, Controls};
use rustrad::{debug, hw, interrupt};

use kinds::{Mine, Shrapnel, Spikes, Walker};

mod kinds {
    rustrad::assets::include_kinds!("examples/minefield/kinds.tsx", mode = 1);
}

mod field {
    rustrad::assets::include_level!(
        "examples/minefield/field.tmx",
        mode = 1,
        palette = "examples/minefield/kinds.png",
        kinds = crate::kinds,
    );
}

static TILES: Tiles<Mode1, 2, 8> = gfx::tiles!(Mode1, 2, 8, field::TILES);
static MAP: Map<Mode1, 2> = Map::new(&TILES, field::COLUMNS, &field::CELLS);
static SPRITES: [Sprite<Mode1>; 6] = gfx::sprites!(Mode1, masked, kinds::FRAMES, 6);

struct Field;

rustrad::objects! {
    impl Objects for Field {
        class Hero[1] { Walker }
        class Hazards[10] { Mine, Spikes, Shrapnel }
    }
}

impl Update for Spikes {
    fn update(me: &mut Object<Self>, _: &mut World<Field>) {
        me.state.time = (me.state.time + 2) % Self::ANIMATION.len() as u8;
        me.frame = Self::ANIMATION[usize::from(me.state.time)].into();
    }
}

impl Update for Mine {
    fn update(me: &mut Object<Self>, world: &mut World<Field>) {
        me.state.lit |= world.first_in_zone(me, Hero).is_some();
        me.state.fuse -= u8::from(me.state.lit);
        if me.state.fuse == 0 {
            for piece in 0..6 {
                let mut shrapnel = Shrapnel::NEW;
                shrapnel.heading = 42 * piece;
                world.spawn(shrapnel, me.x, me.y);
            }
            me.delete();
        }
    }
}

impl Update for Shrapnel {
    fn update(me: &mut Object<Self>, _: &mut World<Field>) {
        let (dx, dy) = Angle(me.state.heading).reach(5);
        me.move_by(dx, dy);
        me.state.life -= 1;
        if me.state.life == 0 {
            me.delete();
        }
    }
}

impl Update for Walker {
    fn update(me: &mut Object<Self>, world: &mut World<Field>) {
        let pad = Controls::CURSORS.read();
        let to = (
            me.x + 4 * i16::from(pad.dx()),
            me.y + 4 * i16::from(pad.dy()),
        );
        let is_solid = |column: i16, row: i16| {
            MAP.cell(column as u16, row as u16)
                .is_none_or(|tile| field::SOLID[usize::from(tile)])
        };
        if !Self::COLLIDER.touches_tile::<8, 8>(to, is_solid) {
            (me.x, me.y) = to;
        }
        if world.first_hit(me, Hazards).is_some() {
            debug::exit(1);
        }
        if me.x >= field::EXIT[0].x && me.y >= field::EXIT[0].y {
            debug::exit(0);
        }
    }
}

#[rustrad::entry]
fn main() -> ! {
    hw::gate_array::set_palette(&include_palette!("examples/minefield/kinds.png", mode = 1));
    hw::gate_array::set_border(hw::Colour::Black);
    let mut screen = Screen::<Mode1>::double();
    screen.on_both(|canvas| canvas.map(&MAP));
    let mut renderer = Renderer::<Mode1, _, 11>::new(Tiled(MAP));

    // The whole level is in view from the start.
    let mut objects = Objects::new(Field);
    Spawner::new(&field::OBJECTS).advance(&mut objects, i16::MAX, (0, 0));

    interrupt::start(input::scan);
    let mut clock = Clock::new(Rate::Hz25);
    loop {
        input::poll();
        objects.update();
        let mut canvas = screen.canvas();
        objects.draw(&mut renderer.begin(&mut canvas), &SPRITES, (0, 0));
        clock.wait();
        screen.flip();
    }
}
