//! The program `pack_cases` against its model, with 64 KB and with 128.

use std::sync::LazyLock;

use rustrad_harness::{
    Cpc, Drive, Key, Model, ObjectTable, Program, Result, build_bin, build_example,
};
use rustrad_z80::Pack;

use super::model::{self, COLUMNS, FOES, GEMS, HERO, LEVELS, TILES, world_of};

const READY: u8 = 1;
/// The last level, which never fits in what memory has to spare.
const ON_DISC: usize = LEVELS - 1;

static SMALL: LazyLock<Program> =
    LazyLock::new(|| build_bin("tests/programs", "packs_64").unwrap());
static LARGE: LazyLock<Program> =
    LazyLock::new(|| build_bin("tests/programs", "packs_128").unwrap());

fn on_both(test: fn(&mut Cpc) -> Result<()>) -> Result<()> {
    for (program, model) in [(&SMALL, Model::Cpc664), (&LARGE, Model::Cpc6128)] {
        let mut cpc = Cpc::boot(program, model)?;
        cpc.set_picture(false).run_until_mark(READY)?;
        test(&mut cpc)?;
    }
    Ok(())
}

/// What the program prints for a request.
fn ask(cpc: &mut Cpc, letter: char, level: usize) -> Result<String> {
    let before = cpc.output().len();
    cpc.write("REQUEST", [letter as u8, level as u8])?;
    cpc.run_until_mark(READY)?;
    Ok(cpc.output_text()[before..].to_owned())
}

fn checksum(level: usize) -> String {
    model::checksum(&model::ballast(level)).to_string()
}

/// The pens of a screen in mode 0.
#[derive(PartialEq)]
struct Pens([[u8; 160]; 200]);

impl Pens {
    fn shown(cpc: &Cpc) -> Self {
        Self(std::array::from_fn(|y| {
            std::array::from_fn(|x| {
                let byte = cpc.ram()[0xC000 + y % 8 * 0x800 + y / 8 * 80 + x / 2] << (x % 2);
                [1, 5, 3, 7]
                    .iter()
                    .fold(0, |pen, bit| pen << 1 | byte >> bit & 1)
            })
        }))
    }

    fn of_map(level: usize) -> Self {
        let (world, mut pens) = (world_of(level), Self([[0; 160]; 200]));
        for (at, tile) in model::cells(level).into_iter().enumerate() {
            let art = TILES[world].map(|line| &line[4 * usize::from(tile)..][..4]);
            pens.draw(&art, at % COLUMNS * 4, at / COLUMNS * 8);
        }
        pens
    }

    fn of_level(level: usize) -> Self {
        let (world, mut pens) = (world_of(level), Self::of_map(level));
        pens.draw(&FOES[world], 20, 30);
        pens.draw(&GEMS[world], 40, 30);
        pens.draw(&HERO, 60, 30);
        pens.draw(&GEMS[world], 88, 34);
        pens
    }

    fn draw(&mut self, art: &[impl AsRef<str>], x: usize, y: usize) {
        for (line, text) in self.0[y..].iter_mut().zip(art) {
            for (pen, letter) in line[x..].iter_mut().zip(text.as_ref().chars()) {
                *pen = letter.to_digit(16).map_or(*pen, |it| it as u8);
            }
        }
    }
}

#[test]
fn levels_are_whole_in_any_order_and_the_last_ones_sprites_are_erased() -> Result<()> {
    on_both(|cpc| {
        for level in [3, 0, 4, 2, 1] {
            assert_eq!(ask(cpc, 'd', level)?, "");
            assert!(Pens::shown(cpc) == Pens::of_level(level), "level {level}");
            assert_eq!(ask(cpc, 'c', level)?, checksum(level));
        }
        let mut expected = Pens::of_map(1);
        expected.draw(&HERO, 100, 100);
        assert_eq!(ask(cpc, 'l', 3)? + &ask(cpc, 'b', 0)?, "");
        assert!(Pens::shown(cpc) == expected);
        Ok(())
    })
}

#[test]
fn what_safe_code_can_keep_outlasts_its_pack() -> Result<()> {
    on_both(|cpc| {
        // A static keeps its count, and a field starts afresh.
        for visit in 1..=2 {
            let lent = "words/lent title/lent page/lent leaf/lent half/kept motto";
            let kept = "/kept half/kept motto/kept sign/kept greeting 30";
            assert_eq!(ask(cpc, 's', 0)?, format!("{lent} {visit} 1{kept}"));
        }
        let mut mascot = Pens([[0; 160]; 200]);
        mascot.draw(
            &FOES[0].map(|it| String::from_iter(it.chars().rev())),
            20,
            30,
        );
        assert!(Pens::shown(cpc) == mascot);
        Ok(())
    })
}

#[test]
fn edits_and_music_last_until_a_load() -> Result<()> {
    on_both(|cpc| {
        let first = model::cells(0)[0];
        let [declared, edited] = [first, 1 - first].map(|it| it.to_string());
        ask(cpc, 'p', 0)?;
        assert_eq!(ask(cpc, 'e', 0)?, declared);
        assert_eq!(ask(cpc, 'e', 0)?, edited);
        assert_eq!(ask(cpc, 'e', 0)?, declared);
        assert_eq!(ask(cpc, 'm', 0)?, "1");
        assert_ne!(cpc.psg_registers()[8..11], [0; 3]);
        ask(cpc, 'l', 0)?;
        assert_eq!(ask(cpc, 'm', 0)?, "0");
        assert_eq!(cpc.psg_registers()[8..11], [0; 3]);
        assert_eq!(ask(cpc, 'e', 0)?, declared);

        let outside = ask(cpc, 'o', 0).unwrap_err().to_string();
        assert!(outside.contains("lending.rs"), "{outside}");
        Ok(())
    })
}

#[test]
fn a_failed_load_leaves_no_pack() -> Result<()> {
    on_both(|cpc| {
        assert_eq!(ask(cpc, 'c', ON_DISC)?, checksum(ON_DISC));
        let disc = cpc.eject_disc(Drive::A).unwrap();
        assert_eq!(ask(cpc, 'c', ON_DISC)?, checksum(ON_DISC));
        assert_eq!(ask(cpc, 'l', ON_DISC)?, "NO DISC");
        assert_eq!(ask(cpc, 'c', ON_DISC)?, "NO DISC");
        cpc.insert_disc(Drive::A, disc);
        assert_eq!(ask(cpc, 'c', ON_DISC)?, checksum(ON_DISC));
        Ok(())
    })
}

fn has(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|it| it == part)
}

fn is_in(pack: &Pack, part: &[u8]) -> bool {
    pack.segments.iter().any(|it| has(&it.bytes, part))
}

#[test]
fn only_what_is_lent_leaves_memory_and_a_world_is_stored_once() {
    for program in [&SMALL, &LARGE] {
        assert_eq!(program.warnings(), [""; 0]);
        let image = program.image();
        let packs = image.packs();
        let names = Vec::from_iter(packs.iter().map(|it| &it.name));
        assert_eq!(names, ["story", "zero", "one", "two", "three", "four"]);
        let is_resident = |part: &[u8]| {
            has(image.bytes(), part) || image.banks().iter().any(|it| has(&it.bytes, part))
        };
        for text in ["lent title", "lent page", "lent leaf", "lent half"].map(str::as_bytes) {
            assert!(is_in(&packs[0], text) && !is_resident(text));
        }
        assert!(is_resident(b"kept motto") && !is_in(&packs[0], b"kept"));
        // Nor do the shapes, with their fields' names, take any room.
        assert!(!is_resident(b"ballast") && !packs.iter().any(|it| is_in(it, b"ballast")));

        let levels = &packs[1..];
        for (level, pack) in levels.iter().enumerate() {
            let cells = model::cells(level);
            assert!(is_in(pack, &cells) && !is_resident(&cells));
        }
        let shared = |a: usize, b: usize| {
            let both = levels[a]
                .segments
                .iter()
                .filter(|it| levels[b].segments.contains(it));
            both.map(|it| it.bytes.len()).sum::<usize>()
        };
        // The first world's song alone is 3 KB. All levels have the 256 bytes of surfaces.
        assert!(shared(0, 2) > 3000, "{}", shared(0, 2));
        assert!((256..600).contains(&shared(0, 3)), "{}", shared(0, 3));
    }
}

#[test]
fn the_example_can_be_played_to_its_end() -> Result<()> {
    const LOADED: u8 = 1;
    const TABLE: ObjectTable =
        ObjectTable::declared_in(include_str!("../../../examples/packs/main.rs"));
    let program = build_example("packs")?;
    assert_eq!(program.image().packs().len(), 4);
    // This program has pages with gaps, which a pack's small constants must not be used to fill.
    assert!(!has(program.image().bytes(), b"picture"));
    let mut cpc = Cpc::boot(&program, Model::Cpc6128)?;
    cpc.run_frames(100)?;
    cpc.assert_screen("tests/assets/frames/packs-title.png");
    cpc.set_picture(false).hold(Key::JoyFire);
    cpc.run_until_mark(LOADED)?;
    cpc.release_all().hold(Key::JoyRight);

    for (name, spikes) in [
        ("adit", None),
        ("gallery", Some(264)),
        ("glacier", Some(176)),
    ] {
        assert_eq!(cpc.loaded_packs(), [name]);
        let level = cpc.marks().len();
        let mut frames = 0..800;
        while cpc.marks().len() == level && cpc.loaded_packs() != ["title"] {
            let x = cpc.objects(TABLE.slots("Hero"))?[0].map_or(0, |miner| miner.x);
            match spikes.is_some_and(|spikes| (spikes - 32..spikes - 16).contains(&x)) {
                true => cpc.hold(Key::JoyFire),
                false => cpc.release(Key::JoyFire),
            };
            cpc.run_frames(1)?;
            assert!(frames.next().is_some(), "stuck at {x} in {name}");
        }
    }
    assert_eq!(cpc.marks().len(), 3);
    cpc.set_picture(true).run_frames(50)?;
    cpc.assert_screen("tests/assets/frames/packs-title.png");
    Ok(())
}
