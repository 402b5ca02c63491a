//! Starts the game, and reads it: off the screen as a player would, and from its objects' records.

use std::ops::Range;
use std::sync::LazyLock;

use rustrad_harness::{
    Config, Cpc, Drive, Key, Model, NOPS_PER_FRAME, Object, ObjectTable, Picture, Program, Result,
    build_package,
};
use rustrad_media::{FileName, Medium, Release};

use crate::chart::Point;
use crate::marks::Mark;
use crate::model::Stick;

const TABLE: ObjectTable = ObjectTable::declared_in(include_str!("../../src/scene.rs"));
pub const PROPS: Range<usize> = TABLE.slots("Props");
pub const BOSS: usize = TABLE.slots("Bosses").start;
pub const FOES: Range<usize> = TABLE.slots("Foes");
pub const WREN: usize = TABLE.slots("Hero").start;
pub const MISSILES: Range<usize> = TABLE.slots("Missiles");
const SLOTS: usize = TABLE.slot_count();

/// The frames that a menu needs between taps.
pub const MENU_PAUSE: u64 = 9;

/// What each pass of the replay leaves, so that a little slower code is still on time.
pub const SPARE_NOPS: u64 = 400;

pub static GAME: LazyLock<Program> = LazyLock::new(|| build_package(".").unwrap());
pub static RELEASE: LazyLock<Release> =
    LazyLock::new(|| Release::of_image("belfry", GAME.image()).unwrap());

impl From<Mark> for u8 {
    fn from(mark: Mark) -> Self {
        mark as Self
    }
}

pub fn boot_from(medium: Medium, config: impl Into<Config>) -> Result<Cpc> {
    Cpc::from_release(GAME.image(), &RELEASE, medium, config)
}

pub fn boot() -> Result<Cpc> {
    boot_from(Medium::Disc, Model::Cpc6128)
}

pub fn save_file() -> FileName {
    FileName::new("BELFRY.SAV").unwrap()
}

/// A saved game that has reached a level, with the settings as they first are.
pub fn saved_game(level: usize) -> Vec<u8> {
    let number = |key: Key| 8 * key.place().0 + key.place().1;
    let mut bytes = vec![1, level as u8, 0, 0, 0, 1];
    bytes.extend([Key::Q, Key::A, Key::O, Key::P, Key::Space, Key::M].map(number));
    bytes.push(bytes.iter().fold(0, |sum, &byte| byte.wrapping_add(sum)));
    bytes
}

/// The title, with this as the saved game on the disc.
pub fn title_with(saved: &[u8]) -> Result<Cpc> {
    let mut cpc = boot()?;
    let mut disc = cpc.eject_disc(Drive::A).unwrap();
    disc.add(save_file(), saved).unwrap();
    cpc.insert_disc(Drive::A, disc).skip_past(Mark::Title, 3)?;
    Ok(cpc)
}

/// Presses a fire button on each page until the level starts, and runs to the middle of its first pass.
pub fn enter_level(cpc: &mut Cpc, fire: Key) -> Result<()> {
    let turns = cpc.count_marks(Mark::Play);
    cpc.set_picture(false);
    while cpc.count_marks(Mark::Play) == turns {
        _ = if cpc.frames() % 8 < 4 {
            cpc.hold(fire)
        } else {
            cpc.release(fire)
        };
        cpc.run_frames(1)?;
    }
    cpc.release(fire).run_frames(1)
}

/// The first pass of a level, by way of a saved game.
pub fn at_level(level: usize) -> Result<Cpc> {
    let mut cpc = title_with(&saved_game(level))?;
    enter_level(&mut cpc, Key::JoyFire)?;
    Ok(cpc)
}

/// Each switch of the joystick, and whether it is closed.
pub fn switches(stick: Stick) -> [(Key, bool); 6] {
    [
        (Key::JoyLeft, stick.dx < 0),
        (Key::JoyRight, stick.dx > 0),
        (Key::JoyUp, stick.dy < 0),
        (Key::JoyDown, stick.dy > 0),
        (Key::JoyFire, stick.ring),
        (Key::JoyFire2, stick.jump),
    ]
}

/// Runs from the middle of one pass, when its objects have moved, to the middle of the next.
/// Says whether the first had `SPARE_NOPS` left.
pub fn pass(cpc: &mut Cpc, stick: Stick) -> Result<bool> {
    const HALT: u8 = 0x76;
    for (key, is_closed) in switches(stick) {
        _ = if is_closed {
            cpc.hold(key)
        } else {
            cpc.release(key)
        };
    }
    cpc.run_nops(NOPS_PER_FRAME - SPARE_NOPS)?;
    let is_waiting = cpc.peek(cpc.pc() - 1) == HALT;
    cpc.run_frames(2)?;
    Ok(is_waiting)
}

/// The object in each slot.
pub fn things(cpc: &Cpc) -> [Option<Object>; SLOTS] {
    cpc.objects(0..SLOTS).unwrap().try_into().unwrap()
}

pub fn feet(cpc: &Cpc) -> Point {
    let wren = things(cpc)[WREN].unwrap();
    (wren.x + 6, wren.y + 28)
}

#[track_caller]
pub fn assert_frame(cpc: &Cpc, name: &str) {
    cpc.assert_screen(format!("tests/frames/{name}.png"));
}

/// Some digits of the panel, from a pixel of it.
pub fn panel_number(cpc: &Cpc, left: usize, length: usize) -> u32 {
    static DIGITS: LazyLock<Picture> =
        LazyLock::new(|| Picture::load_png("assets/panel.png").unwrap());
    // Where the panel's fields are on the monitor, whose pixels are a quarter as wide.
    const CORNER: (usize, usize) = (128, 217);
    let screen = cpc.screen();
    (0..length).fold(0, |number, place| {
        let shows = |digit: &usize| {
            (0..32).map(|at| (at % 4, at / 4)).all(|(x, y)| {
                screen.colour(CORNER.0 + 4 * (left + 4 * place + x), CORNER.1 + y)
                    == DIGITS.colour(4 * digit + x, 16 + y)
            })
        };
        10 * number + (0..10).find(shows).expect("a digit") as u32
    })
}

pub fn lives(cpc: &Cpc) -> u32 {
    panel_number(cpc, 64, 1)
}
