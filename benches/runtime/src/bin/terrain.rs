//! A hero of 16x24 pixels and a foe of 8x16 move over tiles of 4x8, in each way that they can.
//!
//! Each call starts at mark 0, and ends at the mark that names it.

#![no_std]
#![no_main]

use core::hint::black_box;

use rustrad::debug;
use rustrad::engine::{
    Behaviour, Collider, Object, Objects, Surface, SurfaceTable, Surfaces, Terrain, World,
};
use rustrad::gfx::{EditableMap, Map, Mode0, Picture, Tiles, tiles};

const COLUMNS: usize = 40;
const ROOM: [&[u8; COLUMNS]; 12] = [
    b"........................................",
    b"........................................",
    b"........................................",
    b"........................................",
    b"......######....--HH--..................",
    b"..................HH....................",
    b"..................HH....................",
    b"..................HH....................",
    b"..................HH........ab####cd....",
    b"..................HH......ab########cd..",
    b"########################################",
    b"########################################",
];
const FLOOR: i16 = 80;

static CELLS: [u8; COLUMNS * ROOM.len()] = {
    let (mut cells, mut at) = ([0; COLUMNS * ROOM.len()], 0);
    while at < cells.len() {
        while b".#-Habcd"[cells[at] as usize] != ROOM[at / COLUMNS][at % COLUMNS] {
            cells[at] += 1;
        }
        at += 1;
    }
    cells
};
static TILES: Tiles<Mode0, 2, 8> = tiles!(Mode0, 2, 8, Picture::from_art(&["0000"; 64]));
static SURFACES: Surfaces<4> = Surfaces::new(
    &SurfaceTable::new(&[
        Surface::EMPTY,
        Surface::SOLID,
        Surface::ONE_WAY,
        Surface::LADDER,
        Surface::slope(0),
        Surface::slope(1),
        Surface::slope(2),
        Surface::slope(3),
    ]),
    &[[7, 6, 5, 4], [3, 2, 1, 0], [0, 1, 2, 3], [4, 5, 6, 7]],
);

struct Cave {
    terrain: Terrain<'static, 4>,
    /// The hero's next move, and the mark that names it.
    order: (u8, i8, i8),
}

#[derive(Clone, Copy)]
struct Knight;

#[derive(Clone, Copy)]
struct Slime(i8);

rustrad::objects! {
    impl Objects for Cave {
        class All[2] { Knight, Slime }
    }
}

const LEVEL: u8 = 1;
const SLOPES: u8 = 2;
const AIR: u8 = 3;
const LADDER: u8 = 4;
const PATROL: u8 = 5;
const SHOT: u8 = 6;
const SLIDE: u8 = 7;

impl Behaviour for Knight {
    const COLLIDER: Collider = Collider::rect(4, 0, 8, 24);

    fn update(me: &mut Object<Self>, world: &mut World<Cave>) {
        let (mark, dx, dy) = world.order;
        debug::mark(0);
        if mark == LADDER {
            black_box(world.terrain.climb(me, dy));
        } else if mark == SLIDE {
            black_box(world.terrain.slide(me, dx, dy));
        } else {
            black_box(world.terrain.walk(me, dx, dy));
        }
        debug::mark(mark);
        debug::mark(0);
        black_box(world.terrain.is_solid(me.x, me.y));
        debug::mark(SHOT);
    }
}

impl Behaviour for Slime {
    const COLLIDER: Collider = Collider::rect(1, 2, 6, 14);

    fn update(me: &mut Object<Self>, world: &mut World<Cave>) {
        debug::mark(0);
        if !world.terrain.patrol(me, me.state.0) {
            me.state.0 = -me.state.0;
        }
        debug::mark(PATROL);
    }
}

/// Writes where the hero is after each stretch.
#[rustrad::entry]
fn main() -> ! {
    // A game has several levels, so the compiler must not know this one.
    let terrain = black_box(Terrain::new(&Map::new(&TILES, COLUMNS, &CELLS), &SURFACES));
    let order = (0, 0, 0);
    let mut objects = Objects::new(Cave { terrain, order });
    let hero = objects.spawn(Knight, 0, FLOOR - 24).unwrap();
    objects.spawn(Slime(1), 30, 16);
    let jump: [i8; 20] = core::array::from_fn(|nth| (nth as i8 - 9).min(7));
    let stretches: [(u8, i8, &[i8]); 9] = [
        (LEVEL, 2, &[0; 34]),
        (LADDER, 0, &[-2; 24]),
        (LADDER, 0, &[2; 24]),
        (SLOPES, 2, &[0; 40]),
        (SLOPES, -2, &[0; 40]),
        (AIR, -2, &jump),
        (AIR, -2, &jump),
        (SLIDE, 2, &[-2; 20]),
        (SLIDE, 1, &[2; 20]),
    ];
    for (mark, dx, falls) in stretches {
        for &dy in falls {
            objects.order = (mark, dx, dy);
            objects.update();
        }
        debug::write_bytes(&[objects[hero].x as u8, objects[hero].y as u8]);
    }
    // The terrain sees a floor that appears.
    let mut cells = CELLS;
    let map = EditableMap::new(&TILES, COLUMNS, &mut cells);
    let terrain = Terrain::new(&map, &SURFACES);
    map.set(2, 1, 1);
    (objects[hero].x, objects[hero].y) = (0, -40);
    terrain.walk(&mut objects[hero], 0, 100);
    debug::write_byte((objects[hero].y + 24) as u8);
    debug::exit(0)
}
