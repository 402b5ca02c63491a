//! Shrapnel from the project's root, and from each medium on MAME with the real firmware.

use crate::support::*;
use rustrad_harness::{Config, Cpc, Disc, Drive, Firmware, Image, Model, ObjectTable, Picture};
use rustrad_mame::{Key, Machine, Mame, outside};
use std::{collections::HashMap, sync::LazyLock};

/// The marks of `games/shrapnel/src/marks.rs`.
const TITLE: u8 = 1;
const PLAY: u8 = 2;
const INTRO: u8 = 3;
const OBJECTS: ObjectTable =
    ObjectTable::declared_in(include_str!("../../games/shrapnel/src/cave.rs"));

/// The game's files, by extension.
static GAME: LazyLock<HashMap<&str, Vec<u8>>> = LazyLock::new(|| {
    let folder = Folder::new();
    let mut build = cargo_cpc(&root(), "build --format dsk,cdt,sna,cpr --out-dir");
    let ran = Ran::new(build.arg(folder.path("")));
    assert!(ran.assert(0, &[]).stdout.contains("RUN\"SHRAPNEL"));
    let kinds = ["elf", "dsk", "cdt", "sna", "cpr"];
    kinds
        .map(|kind| (kind, folder.read(&format!("shrapnel.{kind}"))))
        .into()
});

/// With the joystick alone, goes through the intro and the title into play, and steers left.
/// The title must equal the harness's in every pixel, but for its spinning cube.
fn assert_plays(mame: Mame) {
    let intro = mame.wait_for_mark(INTRO).wait(5).tap(Key::FIRE);
    let title = intro.wait_for_mark(TITLE).wait(10).capture();
    let play = title.tap(Key::FIRE).wait_for_mark(PLAY).wait(10).capture();
    let outcome = play.hold(Key::LEFT).wait(20).capture().run();
    assert!(!outcome.panicked);

    let image = Image::parse(&GAME["elf"]).unwrap();
    let mut cpc = Cpc::from_image(&image, Model::Cpc6128).unwrap();
    cpc.set_picture(false).run_until_mark(TITLE).unwrap();
    cpc.set_picture(true).run_frames(10).unwrap();
    let theirs = Picture::load_png(outcome.screenshot(0)).unwrap();
    let seen = |picture: &Picture| -> Vec<u8> {
        let parts = [picture.crop(0, 0, 768, 92), picture.crop(0, 154, 768, 118)];
        let colours = parts.iter().flat_map(|part| part.colours().iter().copied());
        colours.map(rustrad_mame::as_shown).collect()
    };
    let ours = seen(cpc.screen());
    assert!(ours.iter().any(|&colour| colour != ours[0]));
    assert!(ours == seen(&theirs), "the titles differ");

    let [before, after] = [1, 2].map(|capture| {
        let hero = ObjectTable::read(&image, &outcome.ram(capture), OBJECTS.slots("Hero"));
        hero.unwrap()[0].unwrap().x
    });
    // A pixel a frame is full speed.
    assert!(
        (18..=21).contains(&(before - after)),
        "the ship went from {before} to {after}"
    );
}

#[test]
fn with_no_display_run_in_the_root_reaches_play() {
    let ran = Ran::new(&mut cargo_cpc(&root(), "run --json"));
    let json = ran.assert(0, &["no display", "shrapnel.png"]).json();
    assert!(
        json["marks"]
            .as_array()
            .unwrap()
            .iter()
            .any(|mark| mark["id"] == PLAY)
    );
    assert!(json["faults"].as_array().unwrap().is_empty());
}

#[test]
fn it_plays_from_disc_on_a_6128() {
    let Some(mame) = Mame::new(Machine::Cpc6128) else {
        return;
    };
    assert_plays(mame.disc(&GAME["dsk"]).command("RUN\"SHRAPNEL"));
}

#[test]
fn it_plays_from_disc_on_a_664() {
    let Some(mame) = Mame::new(Machine::Cpc664) else {
        return;
    };
    assert_plays(mame.disc(&GAME["dsk"]).command("RUN\"SHRAPNEL"));
}

#[test]
fn its_disc_loads_when_another_rom_keeps_memory() {
    let Some(folder) = outside::firmware() else {
        return;
    };
    let firmware = Firmware::load(folder, Model::Cpc6128).unwrap();
    let keeper = include_str!("../../tools/media/tests/media/keeper.asm");
    for kept in [256, 2048] {
        let source = format!("KEPT equ {kept}\n{keeper}");
        let mut rom = rustrad_z80::assemble_at(&source, 0xC000).unwrap().bytes;
        rom.resize(0x4000, 0);
        let firmware = firmware.clone().with_rom(9, &rom).unwrap();
        let mut cpc = Cpc::power_on(&firmware, Config::new(Model::Cpc6128).frame_limit(1500));
        cpc.set_picture(false)
            .insert_disc(Drive::A, Disc::parse(&GAME["dsk"]).unwrap())
            .run_frames(Firmware::BOOT_FRAMES)
            .unwrap();
        cpc.type_text("run\"shrapnel\n").unwrap();
        cpc.run_until_mark(INTRO).unwrap();
    }
}

#[test]
#[ignore = "takes half a minute"]
fn it_plays_from_tape_on_a_464() {
    let Some(mame) = Mame::new(Machine::Cpc464) else {
        return;
    };
    assert_plays(mame.run_tape(&GAME["cdt"]).frame_limit(25_000));
}

#[test]
fn it_plays_from_a_snapshot() {
    let Some(mame) = Mame::new(Machine::Cpc464) else {
        return;
    };
    assert_plays(mame.snapshot(&GAME["sna"]));
}

#[test]
fn it_plays_from_a_cartridge() {
    for machine in [Machine::Cpc6128Plus, Machine::Gx4000] {
        let Some(mame) = Mame::new(machine) else {
            return;
        };
        assert_plays(mame.cartridge(&GAME["cpr"]));
    }
}
