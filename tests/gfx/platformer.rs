//! A whole game that scrolls: its speed as `bench crowd` measures it, and each frame against a plain model.

use std::path::Path;
use std::sync::LazyLock;

use rustrad::assets::{Update, include_frames, include_picture};
use rustrad::gfx::{CLEAR, Picture};
use rustrad::hw::Colour;
use rustrad_build::Build;
use rustrad_harness::{Config, Cpc, CrtcType, Object, ObjectTable, Program, Script};

use crate::far::model_for;
use kinds::{Bat, Slime};

mod kinds {
    rustrad::assets::include_kinds!(
        "benches/platformer/assets/kinds.tsx",
        palette = "benches/platformer/assets/palette.png"
    );
}

mod level {
    rustrad::assets::include_level!(
        "benches/platformer/assets/level.tmx",
        palette = "benches/platformer/assets/palette.png",
        kinds = super::kinds
    );
}

pub(crate) struct Tower;

rustrad::objects! {
    impl Objects for Tower {
        pub(crate) class Foes[2] { Slime, Bat }
    }
}

impl Update for Slime {}
impl Update for Bat {}

const HERO: [Picture; 8] = include_frames!(
    "benches/platformer/assets/hero.png",
    size = (16, 24),
    palette = "benches/platformer/assets/palette.png"
);
const SHOT: Picture = include_picture!(
    "benches/platformer/assets/bullet.png",
    palette = "benches/platformer/assets/palette.png"
);
/// What the splits make of pen 1.
const SKY: [Colour; 4] = [Colour::Blue, Colour::Magenta, Colour::Red, Colour::Cyan];
const WIDTH: usize = 128;
const HEIGHT: usize = 160;
const TABLE: ObjectTable =
    ObjectTable::declared_in(include_str!("../../benches/platformer/src/main.rs"));
const SLOTS: usize = TABLE.slot_count();
const KNIGHT: usize = TABLE.slots("Hero").start;

const FOLDER: &str = "benches/platformer";

static PROGRAM: LazyLock<Program> = LazyLock::new(|| Build::new(FOLDER).build().unwrap());

fn build() -> (&'static Program, Script) {
    let script = Script::load(Path::new(FOLDER).join("play.txt")).unwrap();
    (&PROGRAM, script)
}

fn worst_pass(program: &Program, script: &Script) -> u64 {
    let mut cpc = Cpc::boot(program, model_for(program)).unwrap();
    cpc.set_picture(false).play(script);
    cpc.run_frames(100).unwrap();
    let passes = cpc.profile_passes(560, None).unwrap().list;
    assert!(passes.len() > 270, "only {} passes", passes.len());
    passes.iter().map(|pass| pass.work).max().unwrap()
}

#[test]
fn the_platformers_worst_pass_is_within_32000_nops() {
    let (program, script) = build();
    let worst = worst_pass(program, &script);
    assert!(worst <= 32_000, "{worst} NOPs");
}

#[test]
#[ignore = "builds the program again"]
fn spread_over_the_banks_its_worst_pass_is_at_most_3_percent_more() {
    let (flat, script) = build();
    let banked = Build::new(FOLDER)
        .feature("story")
        .with_banks()
        .build()
        .unwrap();
    assert!(banked.size().in_banks > 40_000, "{}", banked.size());
    let [before, after] = [flat, &banked].map(|it| worst_pass(it, &script));
    println!("{before} NOPs in 64 KB, and {after} with {}", banked.size());
    assert!(banked.warnings().is_empty(), "{:?}", banked.warnings());
    assert!(after * 100 <= before * 103);
    check_frames(&banked, &script, CrtcType::Type1);
}

const LEVEL_WIDTH: usize = 4 * level::COLUMNS;

/// The whole level's pens in `sheet`, at each of the animations' four steps.
fn scenery(sheet: Picture) -> [Vec<u8>; 4] {
    [0, 8, 16, 24].map(|time| {
        let pen = |at: usize| {
            let (x, y) = (at % LEVEL_WIDTH, at / LEVEL_WIDTH);
            let cell = level::CELLS[y / 8 * level::COLUMNS + x / 4];
            let animation = level::TILE_ANIMATIONS.iter().find(|it| it.tile() == cell);
            let tile = animation.map_or(cell, |it| it.at(time));
            sheet.frame(4, 8, tile.into()).pen(x % 4, y % 8)
        };
        (0..LEVEL_WIDTH * HEIGHT).map(pen).collect()
    })
}

/// The playfield's pens for these objects, at a step of the animations.
fn model(table: &[Option<Object>], step: usize) -> Vec<u8> {
    static SCENERY: LazyLock<[[Vec<u8>; 4]; 2]> =
        LazyLock::new(|| [level::TILES, level::FOREGROUND].map(scenery));
    let hero_x = table[KNIGHT].map_or(0, |it| i32::from(it.x));
    let camera = (hero_x - 56).clamp(0, (LEVEL_WIDTH - WIDTH) as i32) & !3;
    let [tiles, front] = (SCENERY.each_ref()).map(|it| &it[step % 4][camera as usize..]);
    let lines = tiles.chunks(LEVEL_WIDTH).map(|line| &line[..WIDTH]);
    let mut pens = Vec::from_iter(lines).concat();
    for object in table.iter().flatten().filter(|it| !it.is_hidden) {
        let [left, top] = [object.x, object.y].map(i32::from);
        // The game's frames are the kinds', then the shot's, then the hero's.
        let frame = usize::from(object.frame);
        let picture = match frame.checked_sub(kinds::FRAMES.len()) {
            None => kinds::FRAMES[frame],
            Some(0) => SHOT,
            Some(after) if object.faces_right => HERO[after - 1],
            Some(after) => HERO[after - 1].mirrored(),
        };
        for at in 0..picture.width() * picture.height() {
            let (across, down) = (at % picture.width(), at / picture.width());
            let x = (((left - camera) & !1) + across as i32) as usize;
            let (y, pen) = ((top + down as i32) as usize, picture.pen(across, down));
            if x < WIDTH && y < HEIGHT && pen != CLEAR && front[y * LEVEL_WIDTH + x] == CLEAR {
                pens[y * WIDTH + x] = pen;
            }
        }
    }
    pens
}

fn wrong_pixels(cpc: &Cpc, pens: Vec<u8>) -> impl Iterator<Item = usize> {
    let (screen, palette) = (cpc.screen().standard_area(), cpc.palette());
    let is_right = move |at: usize| {
        let shown = screen.colour((16 + at % WIDTH) * 4 + 2, 7 + at / WIDTH);
        match pens[at] {
            1 => SKY.iter().any(|&sky| sky.number() == shown),
            pen => palette[usize::from(pen)] == shown,
        }
    };
    (0..WIDTH * HEIGHT).filter(move |&at| !is_right(at))
}

#[test]
fn each_frame_of_the_platformer_equals_the_model_on_every_crtc() {
    let (program, script) = build();
    for crtc in CrtcType::ALL {
        check_frames(program, &script, crtc);
    }
}

fn check_frames(program: &Program, script: &Script, crtc: CrtcType) {
    let mut cpc = Cpc::boot(program, Config::new(model_for(program)).crtc(crtc)).unwrap();
    cpc.play(script);
    let mut tables = Vec::new();
    // Which of `tables` is on show, and the step of the animations. Neither may go back.
    let (mut shown, mut step) = (0, 0);
    for frame in 0..660 {
        cpc.run_frames(1).unwrap();
        tables.push(cpc.objects(0..SLOTS).unwrap());
        if frame < 100 {
            continue;
        }
        let steps = if frame == 100 { 4 } else { 2 };
        let recent = shown.max(tables.len() - 5)..tables.len();
        let cases = recent.flat_map(|nth| (step..step + steps).map(move |step| (nth, step)));
        let wrong = |&(nth, step): &(usize, usize)| wrong_pixels(&cpc, model(&tables[nth], step));
        let right = cases.clone().find(|it| wrong(it).next().is_none());
        (shown, step) = right.unwrap_or_else(|| {
            let fewest = cases.map(|it| wrong(&it).count()).min();
            panic!("{crtc:?}, frame {frame}: at best {fewest:?} pixels are wrong")
        });
    }
    assert!(step > 60, "{crtc:?}: the tiles took only {step} steps");
    assert_eq!((cpc.late_frames(), cpc.warnings()), (0, &[][..]));
}
