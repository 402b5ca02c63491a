//! Packs with every way of holding a pointer.

use core::sync::atomic::AtomicU8;

use rustrad::assets::{Packed, Placement, Route, include_packed, include_song};
use rustrad::audio::Song;
use rustrad::engine::{Facing, Part, Surface, SurfaceTable, Surfaces, Terrain};
use rustrad::gfx::{Editable, Mode0, Picture, Saved, Sprite, Tiles, editable, sprite, tiles};
use rustrad::pack::{Contents, In, Pack, pack};

use super::model::{self, BALLAST, COLUMNS, FOES, GEMS, TILES, world_of};

pub type Art<'a> = Sprite<Mode0, Saved, In<'a>>;

#[derive(Contents)]
pub struct Level<'a> {
    pub map: Editable<'a, Mode0, 2>,
    pub terrain: Terrain<'a, 4>,
    pub cast: Cast<'a>,
    pub song: Song<In<'a>>,
    pub ballast: &'a [u8; BALLAST],
}

#[derive(Contents)]
pub struct Cast<'a> {
    pub foe: Art<'a>,
    /// The hero is the program's too.
    pub others: Facing<&'a Art<'a>>,
    pub parts: &'a [Part<Mode0, Saved, In<'a>>],
}

/// A kind with a string, as `include_kinds!` makes them.
#[derive(Clone, Copy)]
pub struct Sign(pub &'static &'static str);

/// A text that starts with `lent` goes with the pack, and one that starts with `kept` must not.
#[derive(Contents)]
pub struct Story<'a> {
    pub title: &'a str,
    pub pages: &'a [Option<&'a str>],
    pub pair: Option<(u8, &'a str, &'static str)>,
    pub packed: Packed<5, In<'a>>,
    pub motto: &'static str,
    /// The same text as `motto`, on loan.
    pub echo: &'a str,
    pub signs: &'a [Placement<Sign>],
    pub route: &'a Route,
    pub greeting: fn() -> &'static str,
    /// With no `In`, it can be copied out.
    pub mascot: Sprite<Mode0, Saved>,
    pub visits: &'a AtomicU8,
    pub reads: AtomicU8,
}

pub static HERO: Art = sprite!(Mode0, compiled, Picture::from_art(&model::HERO));
static SURFACES: SurfaceTable = SurfaceTable::new(&[Surface::EMPTY, Surface::SOLID]);
static VISITS: AtomicU8 = AtomicU8::new(0);
static MOTTO: &str = "kept motto";

macro_rules! worlds {
    ($($world:literal $song:literal),*) => {
        static SETS: [&Tiles<Mode0, 2, 8>; 2] = [$({
            static SET: Tiles<Mode0, 2, 8> = tiles!(Mode0, 2, 8, Picture::from_art(&TILES[$world]));
            &SET
        }),*];
        static FOE: [Art; 2] = [$(sprite!(Mode0, compiled, Picture::from_art(&FOES[$world]))),*];
        static GEM: [&Art; 2] = [$(&sprite!(Mode0, masked, Picture::from_art(&GEMS[$world]))),*];
        static SONGS: [Song; 2] = [$(include_song!($song)),*];
    };
}

worlds!(0 "../../examples/sound/lanterns.tune", 1 "../../examples/packs/thaw.tune");

macro_rules! level {
    ($name:ident, $number:literal) => {
        pack!($name: Level = {
            const WORLD: usize = world_of($number);
            const CELLS: [u8; COLUMNS * model::ROWS] = model::cells($number);
            static NOISE: [u8; BALLAST] = model::ballast($number);
            static PARTS: [Part<Mode0, Saved>; 1] = [Part::new(GEM[WORLD], 8, 4)];
            let map = editable!(SETS[WORLD], COLUMNS, CELLS);
            Level {
                map,
                terrain: Terrain::new(&map.map(), &Surfaces::new(&SURFACES, &[])),
                cast: Cast {
                    foe: FOE[WORLD],
                    others: Facing { left: GEM[WORLD], right: &HERO },
                    parts: &PARTS,
                },
                song: SONGS[WORLD],
                ballast: &NOISE,
            }
        })
    };
}

pub static STORY: Pack<Story> = pack!(story: Story = Story {
    title: "lent title",
    pages: &[Some("lent page"), None, Some("lent leaf")],
    pair: Some((7, "lent half", "kept half")),
    packed: include_packed!("src/bin/pack_cases/word.txt"),
    motto: MOTTO,
    echo: MOTTO,
    signs: &[Placement { kind: Sign(&"kept sign"), x: 0, y: 0, is_flipped: false, distance: 0 }],
    route: &Route { points: &[(1, 2), (31, 2)], is_closed: false },
    greeting: || "kept greeting",
    mascot: sprite!(Mode0, compiled, Picture::from_art(&FOES[0]), mirrored),
    visits: &VISITS,
    reads: AtomicU8::new(0),
});

pub static LEVELS: [Pack<Level>; model::LEVELS] = [
    level!(zero, 0),
    level!(one, 1),
    level!(two, 2),
    level!(three, 3),
    level!(four, 4),
];
