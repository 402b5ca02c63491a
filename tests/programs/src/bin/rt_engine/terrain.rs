//! Random moves over random terrain. It runs on the CPC and on the host, where a model follows it.

use rustrad::engine::{
    Area, Behaviour, Collider, Object, Objects, Random, Surface, SurfaceTable, Surfaces, Terrain,
    World,
};
use rustrad::gfx::{Map, Mode0, Picture, Tiles, tiles};

pub const COLUMNS: usize = 20;
pub const ROWS: usize = 12;
/// Now and then those rows are the last of this many, which a byte cannot count.
const TALL: usize = 300;
/// How many maps the CPC tries. One in three has wide tiles.
pub const MAPS: u16 = 120;
pub const SLOPES: [[u8; 4]; 7] = [
    [7, 6, 5, 4],
    [3, 2, 1, 0],
    [0, 1, 2, 3],
    [4, 5, 6, 7],
    [7, 5, 3, 1],
    [1, 3, 5, 7],
    [7, 7, 2, 2],
];
/// After these five, each tile is a slope.
pub const EMPTY: u8 = 0;
#[allow(dead_code, reason = "the test uses it")]
pub const SOLID: u8 = 1;
#[allow(dead_code, reason = "the test uses it")]
pub const ONE_WAY: u8 = 2;
pub const LADDER: u8 = 3;
pub const BOTH: u8 = 4;
static TABLE: SurfaceTable = SurfaceTable::new(&[
    Surface::EMPTY,
    Surface::SOLID,
    Surface::ONE_WAY,
    Surface::LADDER,
    Surface::ONE_WAY_LADDER,
    Surface::slope(0),
    Surface::slope(1),
    Surface::slope(2),
    Surface::slope(3),
    Surface::slope(4),
    Surface::slope(5),
    Surface::slope(6),
]);
pub static SURFACES: Surfaces<4> = Surfaces::new(&TABLE, &SLOPES);
/// The same slopes, stretched.
static WIDE_SURFACES: Surfaces<16> = Surfaces::new(
    &TABLE,
    &const {
        let (mut slopes, mut at) = ([[0; 16]; SLOPES.len()], 0);
        while at < 16 * SLOPES.len() {
            slopes[at / 16][at % 16] = SLOPES[at / 16][at % 16 / 4];
            at += 1;
        }
        slopes
    },
);
static WIDE_TILES: Tiles<Mode0, 8, 8> =
    tiles!(Mode0, 8, 8, Picture::from_art(&["0000000000000000"; 96]));
pub static TILES: Tiles<Mode0, 2, 8> = tiles!(Mode0, 2, 8, Picture::from_art(&["0000"; 96]));

/// Left, top, width and height.
pub const BOXES: [(i8, i8, u8, u8); 5] = [
    (4, 0, 8, 24),
    (1, 2, 6, 13),
    (-1, -1, 1, 2),
    (-9, -30, 17, 9),
    (-64, -128, 128, 128),
];

#[derive(Clone, Copy)]
pub struct Mover<const BOX: usize>;

impl<const BOX: usize> Behaviour for Mover<BOX>
where
    Self: rustrad::engine::Kind<Game = Ground>,
{
    const COLLIDER: Collider = {
        let (x, y, width, height) = BOXES[BOX];
        Collider::rect(x, y, width, height)
    };

    fn update(_: &mut Object<Self>, _: &mut World<Ground>) {}
}

type Tall = Mover<0>;
type Short = Mover<1>;
type Speck = Mover<2>;
type Wide = Mover<3>;
type Giant = Mover<4>;

pub struct Ground;

rustrad::objects! {
    impl Objects for Ground {
        pub class Movers[4] { Tall, Short, Speck, Wide, Giant }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Call {
    Walk,
    Fly,
    Slide,
    Patrol,
    Climb,
    Drop,
    Ride(Area, (i8, i8)),
    IsSolid,
}

#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "only the host's model reads all of it")]
pub struct Move<'a> {
    pub cells: &'a [u8],
    pub tile_width: usize,
    pub shape: usize,
    pub call: Call,
    pub from: (i16, i16),
    pub by: (i8, i8),
    pub to: (i16, i16),
    /// A `bool`, or the bits of floor, wall and ceiling.
    pub answer: u8,
}

/// `see` says where to go on from.
pub fn run(objects: &mut Objects<Ground>, maps: u16, mut see: impl FnMut(&Move) -> (i16, i16)) {
    let mut random = Random::new(0x7E44);
    let mut all = [EMPTY; COLUMNS * TALL];
    for map in 0..maps {
        let cells = &mut all[COLUMNS * (TALL - ROWS)..];
        let crowding = 10 + random.below(60);
        for at in 0..cells.len() {
            cells[at] = match at.checked_sub(COLUMNS).map(|above| cells[above]) {
                Some(LADDER | BOTH) if random.byte() < 170 => LADDER,
                _ if at > 0 && random.byte() < 60 => cells[at - 1],
                _ if random.byte() < crowding => 1 + random.below(11),
                _ => EMPTY,
            };
        }
        let rows = match map % 16 {
            0 => TALL,
            1 => 102,
            _ => ROWS,
        };
        let cells = &all[COLUMNS * (TALL - rows)..];
        objects.clear();
        if map % 3 == 2 {
            let terrain = Terrain::new(&Map::new(&WIDE_TILES, COLUMNS, cells), &WIDE_SURFACES);
            roam::<0, 16>(objects, &terrain, cells, &mut random, &mut see);
            roam::<2, 16>(objects, &terrain, cells, &mut random, &mut see);
            if map % 4 == 0 {
                roam::<4, 16>(objects, &terrain, cells, &mut random, &mut see);
            }
        } else {
            let terrain = Terrain::new(&Map::new(&TILES, COLUMNS, cells), &SURFACES);
            roam::<0, 4>(objects, &terrain, cells, &mut random, &mut see);
            roam::<1, 4>(objects, &terrain, cells, &mut random, &mut see);
            roam::<2, 4>(objects, &terrain, cells, &mut random, &mut see);
            roam::<3, 4>(objects, &terrain, cells, &mut random, &mut see);
        }
    }
}

fn roam<const BOX: usize, const WIDTH: usize>(
    objects: &mut Objects<Ground>,
    terrain: &Terrain<'_, WIDTH>,
    cells: &[u8],
    random: &mut Random,
    see: &mut dyn FnMut(&Move) -> (i16, i16),
) where
    Mover<BOX>: Behaviour<Game = Ground>,
{
    let me = objects.spawn(Mover::<BOX>, 0, 0).unwrap();
    let me = &mut objects[me];
    for step in 0..60u8 {
        if step % 20 == 0 {
            me.x = (random.word() % (COLUMNS * WIDTH + 30) as u16).cast_signed() - 15;
            me.y = i16::from(random.below(150)) - 40 + 8 * (cells.len() / COLUMNS - ROWS) as i16;
            if random.byte() < 8 {
                me.y = random.word().cast_signed() / 2;
            }
        }
        let from = (me.x, me.y);
        let (dx, dy) = (speed(random), speed(random));
        let call = match random.below(20) {
            16.. => Call::Slide,
            0..7 => Call::Walk,
            7..9 => Call::Fly,
            9..11 => Call::Patrol,
            11..13 => Call::Climb,
            13 => Call::Drop,
            14 => Call::IsSolid,
            _ => {
                let feet = me.y + i16::from(BOXES[BOX].1) + i16::from(BOXES[BOX].3);
                let mut near = |reach: u8| random.below(2 * reach + 1).cast_signed() - reach as i8;
                let (x, y) = (me.x + i16::from(near(20)), feet + i16::from(near(4)));
                let (width, height) = (12, 4);
                Call::Ride(
                    Area {
                        x,
                        y,
                        width,
                        height,
                    },
                    (near(2), near(2)),
                )
            }
        };
        let answer = match call {
            Call::Walk | Call::Fly | Call::Slide => {
                let contact = match call {
                    Call::Walk => terrain.walk(me, dx, dy),
                    Call::Fly => terrain.fly(me, dx, dy),
                    _ => terrain.slide(me, dx, dy),
                };
                u8::from(contact.floor())
                    | u8::from(contact.wall()) << 1
                    | u8::from(contact.ceiling()) << 2
            }
            Call::Patrol => terrain.patrol(me, dx).into(),
            Call::Climb => terrain.climb(me, dy).into(),
            Call::Drop => terrain.drop_through(me).into(),
            Call::Ride(deck, moved) => terrain.ride(me, dy, deck, moved).into(),
            Call::IsSolid => terrain.is_solid(me.x, me.y).into(),
        };
        (me.x, me.y) = see(&Move {
            cells,
            tile_width: WIDTH,
            shape: BOX,
            call,
            from,
            by: (dx, dy),
            to: (me.x, me.y),
            answer,
        });
    }
}

/// Mostly a game's, and now and then any at all.
fn speed(random: &mut Random) -> i8 {
    match random.byte() {
        0..12 => random.byte().cast_signed(),
        12..60 => 0,
        _ => random.below(15).cast_signed() - 6,
    }
}
