//! The example that is made in Tiled: its constants on the host, and its play on the CPC.

use rustrad::assets::{Area, Roster, Spawner, Update};
use rustrad::engine::{Behaviour, Objects};
use rustrad_harness::{Cpc, Key, Model, ObjectTable, Result, build_example};

use kinds::{Kind, Mine, Shrapnel, Spikes, Walker};

mod kinds {
    rustrad::assets::include_kinds!("examples/minefield/kinds.tsx", mode = 1);
}

mod field {
    rustrad::assets::include_level!(
        "examples/minefield/field.tmx",
        mode = 1,
        kinds = super::kinds,
        scroll = up
    );
}

pub(crate) struct Field;

rustrad::objects! {
    impl Objects for Field {
        pub(crate) class Hero[1] { Walker }
        pub(crate) class Hazards[3] { Mine, Spikes, Shrapnel }
    }
}

impl Update for Walker {
    const IS_RESIDENT: bool = true;
}
impl Update for Mine {}
impl Update for Spikes {}
impl Update for Shrapnel {}

#[test]
fn the_editors_settings_become_constants() {
    assert_eq!(
        (field::COLUMNS, field::ROWS, field::TILES.height()),
        (40, 25, 3 * 8)
    );
    assert_eq!(
        [0, 41].map(|cell| field::SOLID[usize::from(field::CELLS[cell])]),
        [true, false]
    );
    assert_eq!(
        field::EXIT,
        [Area {
            x: 272,
            y: 160,
            width: 40,
            height: 32
        }]
    );
    assert_eq!(
        Mine::NEW,
        Mine {
            fuse: 15,
            lit: false
        }
    );
    assert_eq!(
        field::OBJECTS[4].kind,
        Kind::Mine(Mine {
            fuse: 5,
            lit: false
        })
    );
    assert_eq!(
        [0, 19, 20, 25, 39].map(|tick| Spikes::ANIMATION[tick]),
        [2, 2, 3, 4, 3]
    );

    // The zone is a circle of radius 48 about (6, 6), and the walker's box starts 2 pixels in.
    let in_zone = |x, y| Mine::ZONE.overlaps((0, 0), &Walker::COLLIDER, (x, y));
    assert_eq!(
        [
            in_zone(50, 0),
            in_zone(54, 0),
            in_zone(36, 36),
            in_zone(42, 44)
        ],
        [true, false, true, false]
    );
}

#[test]
fn objects_spawn_as_the_scroll_reaches_them() {
    let (mut objects, mut spawner) = (Objects::new(Field), Spawner::new(&field::OBJECTS));
    let mut advance = |seen| {
        let left_out = spawner.advance(&mut objects, seen, (6, 100));
        (
            left_out,
            objects
                .iter(Hazards)
                .map(|object| (object.x, object.y, object.frame))
                .collect::<Vec<_>>(),
        )
    };
    let spikes = vec![(90, 80, 2), (102, 80, 2)];
    assert_eq!(advance(8), (0, vec![]));
    assert_eq!(advance(9), (0, spikes.clone()));
    assert_eq!(advance(92), (0, spikes.clone()));
    let full = [spikes, vec![(154, -4, 1)]].concat();
    assert_eq!(advance(93), (0, full.clone()));
    assert_eq!(advance(200), (1, full));

    // The mine that found its class full has waited.
    objects.clear();
    spawner.advance(&mut objects, 200, (0, 0));
    assert_eq!(objects.count(Hazards), 1);

    objects.clear();
    let (mut roster, far_off) = (
        Roster::<5>::NEW,
        Area {
            x: 900,
            ..field::EXIT[0]
        },
    );
    Spawner::new(&field::OBJECTS).follow(&mut objects, &mut roster, far_off);
    assert_eq!((objects.count(Hero), objects.count(Hazards)), (1, 0));
}

#[test]
fn walking_into_a_mines_zone_sends_shrapnel_six_ways() -> Result<()> {
    const TABLE: ObjectTable =
        ObjectTable::declared_in(include_str!("../../examples/minefield/main.rs"));
    const SHRAPNEL_FRAME: u16 = 5;
    let walker = |cpc: &Cpc| cpc.objects(TABLE.slots("Hero")).unwrap()[0].unwrap();
    let shrapnel = |cpc: &Cpc| -> Vec<(i16, i16)> {
        let hazards = cpc.objects(TABLE.slots("Hazards")).unwrap();
        let pieces = hazards.iter().flatten();
        let pieces = pieces.filter(|it| it.frame == SHRAPNEL_FRAME);
        pieces.map(|it| (it.x, it.y)).collect()
    };
    let mut cpc = Cpc::boot(&build_example("minefield")?, Model::Cpc464)?;
    cpc.run_frames(100)?;
    assert!(shrapnel(&cpc).is_empty());
    cpc.hold(Key::Right).run_until(|cpc| walker(cpc).x >= 112)?;
    cpc.release_all()
        .run_until(|cpc| !shrapnel(cpc).is_empty())?;
    cpc.run_frames(12)?;
    cpc.assert_screen("tests/assets/frames/minefield.png");

    let turn =
        |&(x, y): &(i16, i16)| f64::from(y - 96).atan2(f64::from(x - 160)) / std::f64::consts::TAU;
    let mut headings: Vec<f64> = shrapnel(&cpc)
        .iter()
        .map(|piece| turn(piece).rem_euclid(1.0) * 256.0)
        .collect();
    headings.sort_by(f64::total_cmp);
    assert_eq!(headings.len(), 6);
    for (heading, expected) in headings.iter().zip([0.0, 42.0, 84.0, 126.0, 168.0, 210.0]) {
        // A step is whole pixels, five long.
        assert!((heading - expected).abs() < 5.0, "{headings:?}");
    }
    assert_eq!(
        cpc.run_to_exit()?,
        1,
        "the walker stands in the way of one piece"
    );
    assert_eq!(cpc.late_frames(), 0);
    Ok(())
}
