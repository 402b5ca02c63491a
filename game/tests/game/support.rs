//! Starts the game, and reads it as a player would: off the screen.

use std::sync::LazyLock;

use rustrad_harness::{Config, Cpc, Key, Model, Picture, Program, Result, build_package};

use crate::marks::Mark;

/// The frame in which the replays press fire, well after the title is up.
pub const FIRE_FRAME: u64 = 100;

static GAME: LazyLock<Program> = LazyLock::new(|| build_package(".").unwrap());

pub fn boot(config: impl Into<Config>) -> Result<Cpc> {
    Cpc::boot(&GAME, config)
}

pub fn run_to_frame(cpc: &mut Cpc, frame: u64) -> Result<()> {
    cpc.run_frames(frame - cpc.frames())
}

/// A game in which the ship has just begun to fly.
pub fn flying(fire: Key) -> Result<Cpc> {
    let mut cpc = boot(Model::Cpc464)?;
    cpc.run_frames(FIRE_FRAME)?;
    cpc.tap(fire)?;
    cpc.run_until(|cpc| count(cpc, Mark::Play) == 1)?;
    Ok(cpc)
}

pub fn count(cpc: &Cpc, mark: Mark) -> usize {
    cpc.marks()
        .iter()
        .filter(|made| made.id == mark as u8)
        .count()
}

/// Checks the marks so far, leaving out those for gems and crowds.
#[track_caller]
pub fn assert_stages(cpc: &Cpc, expected: &[Mark]) {
    let is_stage = |id: &u8| ![Mark::GemTaken as u8, Mark::Crowded as u8].contains(id);
    let stages: Vec<u8> = cpc
        .marks()
        .iter()
        .map(|mark| mark.id)
        .filter(is_stage)
        .collect();
    assert_eq!(
        stages,
        expected.iter().map(|&mark| mark as u8).collect::<Vec<_>>()
    );
}

#[track_caller]
pub fn assert_frame(cpc: &Cpc, name: &str) {
    cpc.assert_screen(format!("tests/frames/{name}.png"));
}

/// The position of the object in each slot: the ship, three bullets and ten enemies.
pub fn objects(cpc: &Cpc) -> [Option<(i16, i16)>; 14] {
    const LIVE: i16 = 0x80;
    let records: [[i16; 8]; 14] = cpc.read("OBJECTS").unwrap();
    records.map(|[x, y, _, flags, ..]| (flags & LIVE != 0).then_some((x, y)))
}

/// The score, ships and best score that the panel shows.
pub fn panel(cpc: &Cpc) -> (u32, usize, u32) {
    static FONT: LazyLock<Picture> =
        LazyLock::new(|| Picture::load_png("assets/font.png").unwrap());
    static LIFE: LazyLock<Picture> =
        LazyLock::new(|| Picture::load_png("assets/life.png").unwrap());
    let screen = cpc.screen().standard_area();
    let shows = |left: usize, art: &Picture, art_left: usize, width: usize| {
        (0..width * 8)
            .map(|at| (at % width, at / width))
            .all(|(x, y)| screen.colour(4 * (left + x), 187 + y) == art.colour(art_left + x, y))
    };
    let number = |left: usize| {
        (0..6).fold(0, |number, place| {
            let digit = (0..10).find(|digit| shows(left + 6 * place, &FONT, 6 * (16 + digit), 6));
            10 * number + digit.expect("the panel shows a digit") as u32
        })
    };
    (
        number(14),
        (0..4)
            .filter(|ship| shows(64 + 8 * ship, &LIFE, 0, 8))
            .count(),
        number(110),
    )
}

/// A seeded xorshift generator.
pub struct Random(pub u32);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0 as usize % limit
    }
}
