//! Starts the game, and reads it: off the screen as a player would, and from its objects' records.

use std::ops::Range;
use std::sync::LazyLock;

use rustrad_harness::{
    Config, Cpc, Key, Model, Object, ObjectTable, Picture, Program, Result, build_package,
};

use crate::marks::Mark;

const TABLE: ObjectTable = ObjectTable::declared_in(include_str!("../../src/cave.rs"));
pub const GUARDIAN: usize = TABLE.slots("Keeper").start;
pub const FOES: Range<usize> = TABLE.slots("Foes");
pub const HAZARDS: Range<usize> = TABLE.slots("Hazards");
pub const BULLETS: Range<usize> = TABLE.slots("Bullets");
pub const SHIP: usize = TABLE.slots("Hero").start;
const SLOTS: usize = TABLE.slot_count();

/// The frames that a menu needs between taps.
pub const MENU_PAUSE: u64 = 1;

/// Where the playfield is on the monitor, whose pixels are a quarter as wide.
pub const LEFT: usize = 128;
pub const TOP: usize = 44;
pub const WIDTH: usize = 128;
pub const HEIGHT: usize = 176;

/// From VSYNC to just after the playfield's last line.
const TO_PLAYFIELD_END: u64 = (72 + 184) * 64;

pub static GAME: LazyLock<Program> = LazyLock::new(|| build_package(".").unwrap());

impl From<Mark> for u8 {
    fn from(mark: Mark) -> Self {
        mark as Self
    }
}

pub fn boot(config: impl Into<Config>) -> Result<Cpc> {
    Cpc::boot(&GAME, config)
}

/// Cuts the intro short.
pub fn to_title(mut cpc: Cpc) -> Result<Cpc> {
    cpc.skip_past(Mark::Intro, 3)?;
    cpc.tap_each(&[Key::JoyFire], MENU_PAUSE)?;
    cpc.skip_past(Mark::Title, 5)?;
    Ok(cpc)
}

pub fn at_title() -> Result<Cpc> {
    to_title(boot(Model::Cpc464)?)
}

/// From START on the title, until the ship has just begun to fly.
pub fn take_off(mut cpc: Cpc, fire: Key) -> Result<Cpc> {
    cpc.tap_each(&[fire], MENU_PAUSE)?;
    cpc.skip_past(Mark::Ready, 3)?;
    cpc.tap_each(&[fire], MENU_PAUSE)?;
    cpc.skip_past(Mark::Play, 0)?;
    Ok(cpc)
}

/// As [`take_off`], with a ship that nothing can wreck.
pub fn take_off_to_practise(mut cpc: Cpc) -> Result<Cpc> {
    cpc.hold(Key::Esc);
    let mut cpc = take_off(cpc, Key::JoyFire)?;
    cpc.release(Key::Esc);
    Ok(cpc)
}

/// Checks the marks so far, leaving out those of what happens in flight.
#[track_caller]
pub fn assert_stages(cpc: &Cpc, expected: &[Mark]) {
    let passing = [Mark::PrizeTaken, Mark::MineBurst].map(|mark| mark as u8);
    let marks = cpc.marks().iter().map(|mark| mark.id);
    let stages: Vec<u8> = marks.filter(|id| !passing.contains(id)).collect();
    let expected: Vec<u8> = expected.iter().map(|&mark| mark as u8).collect();
    assert_eq!(stages, expected);
}

#[track_caller]
pub fn assert_frame(cpc: &Cpc, name: &str) {
    cpc.assert_screen(format!("tests/frames/{name}.png"));
}

/// The object in each slot. Its `y` is negative above the playfield.
pub fn things(cpc: &Cpc) -> [Option<Object>; SLOTS] {
    let mut all = cpc.objects(0..SLOTS).unwrap();
    for thing in all.iter_mut().flatten().filter(|it| it.y >= 224) {
        thing.y -= 256;
    }
    all.try_into().unwrap()
}

pub fn ship(cpc: &Cpc) -> (i16, i16) {
    let ship = things(cpc)[SHIP].unwrap();
    (ship.x, ship.y)
}

/// Runs from VSYNC to just after the playfield's last line. Gives the line of the screen's ring that
/// the beam showed at the playfield's top.
pub fn run_through_playfield(cpc: &mut Cpc) -> Result<u8> {
    const LINE: usize = HEIGHT / 2;
    let start = cpc.nops();
    cpc.run_nops((72 + TOP - Picture::STANDARD_TOP + LINE) as u64 * 64 + 8)?;
    let address = cpc.byte_in_beam_line(0).unwrap_or(0);
    cpc.run_nops(start + TO_PLAYFIELD_END - cpc.nops())?;
    let line = address % 0x800 / 64 * 8 + address / 0x800 % 8;
    Ok((line as u8).wrapping_sub(LINE as u8))
}

/// The pen of a pixel of the playfield, in the CPC's memory.
pub fn pen(ram: &[u8], top: u8, x: usize, y: usize) -> usize {
    let line = (usize::from(top) + y) % 256;
    let bits = ram[0xC000 + line % 8 * 0x800 + line / 8 * 64 + x / 2] << (x % 2);
    usize::from(bits >> 7 | bits >> 2 & 2 | bits >> 3 & 4 | bits << 2 & 8)
}

/// The letters from a pixel of the playfield, or of the panel, which is below line 184.
pub fn text(cpc: &Cpc, left: usize, top: usize, length: usize) -> String {
    const LETTERS: &[u8] = b"# ,-./0123456789:;!'>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    static FONT: LazyLock<Picture> =
        LazyLock::new(|| Picture::load_png("assets/font.png").unwrap());
    let screen = cpc.screen();
    let letter = |place: usize| {
        let matches = |glyph: &usize| {
            (0..42).map(|at| (at % 6, at / 6)).all(|(x, y)| {
                let shown = screen.colour(LEFT + 4 * (left + 6 * place + x), TOP + top + y);
                shown == FONT.colour(6 * glyph + x, y)
            })
        };
        let glyph = (0..FONT.width() / 6).find(matches);
        glyph.map_or('~', |glyph| char::from(LETTERS[glyph]))
    };
    (0..length).map(letter).collect()
}

/// The panel's three windows. A ship is `#`.
pub fn panel(cpc: &Cpc) -> [String; 3] {
    [4, 46, 88].map(|left| text(cpc, left, 196, 6).trim().to_owned())
}
