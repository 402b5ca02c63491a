//! What a Tiled project with two levels on one tile set gives a program.

use rustrad::assets::{Area, Route, Spawner, Update, include_palette};
use rustrad::engine::Objects;
use rustrad::hw::Colour;

use kinds::enums::Heading;
use kinds::{Kind, Lift, Sign};

mod kinds {
    rustrad::assets::include_kinds!("tests/assets/files/keep/kinds.tsx");
}

mod hall {
    rustrad::assets::include_level!("tests/assets/files/keep/hall.tmx", kinds = super::kinds);
}

mod tower {
    rustrad::assets::include_level!("tests/assets/files/keep/tower.tmj");
}

pub(crate) struct Keep;

rustrad::objects! {
    impl Objects for Keep {
        pub(crate) class All[4] { Lift, Sign }
    }
}

impl Update for Lift {}
impl Update for Sign {}

#[test]
fn the_picture_s_palette_fits_its_tile_set_s_kinds_though_only_that_names_the_key() {
    const PALETTE: [Colour; 16] = include_palette!("tests/assets/files/keep/kinds.png");
    let colours = kinds::FRAMES.map(|frame| PALETTE[usize::from(frame.pen(1, 0))]);
    assert_eq!(
        colours,
        [Colour::BrightRed, Colour::BrightWhite, Colour::BrightGreen]
    );
}

#[test]
fn one_level_s_tiles_and_tables_serve_the_other() {
    const PALETTE: [Colour; 16] = include_palette!("tests/assets/files/keep/hall.tmx");
    let colour = |tile: u8| PALETTE[usize::from(hall::TILES.pen(0, 8 * usize::from(tile)))];
    assert_eq!(tower::CELLS.map(colour), [Colour::White, Colour::Orange]);
    assert_eq!(
        tower::CELLS.map(|tile| hall::SOLID[usize::from(tile)]),
        [true, false]
    );
    assert_eq!((hall::SOLID, hall::LADDER), (tower::SOLID, [false; 5]));

    let [water] = hall::TILE_ANIMATIONS;
    assert_eq!((water.tile(), water.length()), (hall::CELLS[4], 15));
    assert_eq!(
        [9, 10].map(|time| colour(water.at(time))),
        [Colour::BrightBlue, Colour::SkyBlue]
    );
    let currents = [hall::CELLS[0], water.at(10)].map(|tile| hall::CURRENT[usize::from(tile)]);
    assert_eq!(currents, [None, Some(Heading::Down)]);
}

#[test]
fn maps_and_shapes_have_typed_properties() {
    assert_eq!(
        (hall::TITLE, hall::GRAVITY, hall::MAP_ROWS),
        ("The \"great\" hall", -300_i16, 0.5)
    );
    assert_eq!(tower::WIND, tower::enums::Heading::Down);
    assert_eq!(hall::DOOR_ROOM, [1, 2]);
    assert_eq!(
        hall::DOOR_TO.map(|to| to.map(|to| to.area)),
        [None, Some(hall::DOOR[0])]
    );
    assert_eq!(hall::START.unwrap().index, Some(1));
    assert_eq!(
        [7, 8, 11, 12].map(|x| hall::DOOR[1].contains(x, 0)),
        [false, true, true, false]
    );

    let pool = Area {
        x: 0,
        y: 0,
        width: 4,
        height: 4,
    };
    assert_eq!((tower::POOLS, tower::POOLS_IS_ROUND), ([pool], [true]));
    assert_eq!(
        tower::PATROL,
        [Route {
            points: &[(1, 1), (5, 1), (5, 3)],
            is_closed: true
        }]
    );
}

#[test]
fn kinds_have_typed_state_and_show_the_tile_that_was_placed() {
    assert_eq!(
        Lift::NEW,
        Lift {
            heading: Heading::Up,
            mass: 1.5,
            way: None
        }
    );
    let [Kind::Sign(sign), Kind::Lift(lift)] = hall::OBJECTS.map(|placed| placed.kind) else {
        panic!("{:?}", hall::OBJECTS)
    };
    assert_eq!(
        sign,
        Sign {
            words: &"Keep\nout",
            ..Sign::VARIANTS[1]
        }
    );
    assert_eq!(
        (sign.ink, Sign::NEW.ink),
        (Colour::BrightGreen, Colour::Black)
    );
    assert_eq!(lift.way.unwrap().route.points, [(4, 12), (4, 2), (12, 6)]);

    let mut objects = Objects::new(Keep);
    Spawner::new(&hall::OBJECTS).advance(&mut objects, i16::MAX, (0, 0));
    assert_eq!(
        objects
            .iter(All)
            .map(|object| object.frame)
            .collect::<Vec<_>>(),
        [2, 0]
    );
}
