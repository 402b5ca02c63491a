//! Each medium on MAME, with the real firmware.

use crate::programs::*;
use rustrad_harness::Picture;
use rustrad_mame::{Key, Machine, Mame, Outcome};
use rustrad_media::{Disc, Executable, FileName, Release};

const BLUE: u8 = 1;

/// Runs the remaining steps, and checks the memory and screen that the program starts with.
fn assert_starts(mame: Mame, program: &Executable, capture: usize) -> Outcome {
    let outcome = mame.wait_for_mark(STARTED).wait(3).capture().run();
    let ram = outcome.ram(capture);
    let differs = |(index, byte): (usize, &u8)| ram[0x40 + index] != *byte;
    assert_eq!(program.bytes().iter().enumerate().position(differs), None);
    assert!(ram[0xC000..].iter().all(|&byte| byte == 0));
    let picture = Picture::load_png(outcome.screenshot(capture)).unwrap();
    assert!(picture.standard_area().colours().iter().all(|&c| c == BLUE));
    outcome
}

fn assert_shows_the_loading_screen(outcome: &Outcome) {
    let picture = Picture::load_png(outcome.screenshot(0)).unwrap();
    let wanted = (0..640 * 200).map(|i| SCREEN_COLOURS[screen_pen(i % 640 / 2, i / 640)]);
    assert!(picture.standard_area().colours().iter().copied().eq(wanted));
    assert_eq!(picture.colour(30, 100), SCREEN_COLOURS[0], "the border");
}

/// The last bytes of the screen's chequer, which the loader unpacks last.
fn wait_for_the_loading_screen(mame: Mame) -> Mame {
    let line: Vec<u8> = (0..80)
        .map(|x| [0, 0xF0, 0x0F, 0xFF][screen_pen(x * 4, 199)])
        .collect();
    mame.wait_for_ram(0xFF80, &line).wait(8).capture()
}

fn dsk(release: &Release) -> Vec<u8> {
    release.disc().unwrap().to_bytes()
}

#[test]
fn the_largest_plain_file_runs_from_disc() {
    let Some(mame) = Mame::new(Machine::Cpc6128) else {
        return;
    };
    let program = program(ONE_LOAD, 1000);
    assert_eq!(release(&program).bin().unwrap().len(), 128 + ONE_LOAD);
    assert_starts(
        mame.disc(&dsk(&release(&program))).command("run\"test"),
        &program,
        0,
    );
}

#[test]
fn a_program_that_fills_memory_unpacks_itself_from_one_file() {
    let Some(mame) = Mame::new(Machine::Cpc464) else {
        return;
    };
    let (program, release) = FULL.clone();
    let disc = release.disc().unwrap();
    assert_eq!(disc.files().unwrap().len(), 1);
    assert_starts(
        mame.disc(&disc.to_bytes()).command("run\"my-ownga"),
        &program,
        0,
    );
}

#[test]
fn noise_that_fills_memory_loads_in_parts_from_drive_b() {
    let Some(mame) = Mame::new(Machine::Cpc664) else {
        return;
    };
    let (program, release) = FULL_OF_NOISE.clone();
    let release = release.with_loading_screen(loading_screen());
    assert_eq!(release.disc().unwrap().files().unwrap().len(), 3);
    let mame = mame.disc(&Disc::new().to_bytes()).disc_in_b(&dsk(&release));
    let mame = wait_for_the_loading_screen(mame.command("|b").wait(100).command("run\"my-ownga"));
    assert_shows_the_loading_screen(&assert_starts(mame, &program, 1));
}

#[test]
fn a_disc_loads_in_parts_on_a_plus() {
    let Some(mame) = Mame::new(Machine::Cpc6128Plus) else {
        return;
    };
    let program = program(5000, 100);
    let release = release(&program).with_loading_screen(loading_screen());
    assert_starts(mame.disc(&dsk(&release)).command("run\"test"), &program, 0);
}

#[test]
fn a_missing_part_gives_a_message_and_then_basic() {
    let Some(mame) = Mame::new(Machine::Cpc6128) else {
        return;
    };
    let whole = release(&program(100, 0)).with_loading_screen(loading_screen());
    let name = FileName::new("test.bin").unwrap();
    let mut disc = Disc::new();
    disc.add(name, &whole.disc().unwrap().read(name).unwrap())
        .unwrap();
    let failed = mame
        .disc(&disc.to_bytes())
        .command("run\"test")
        .wait(300)
        .capture();
    let outcome = failed
        .tap(Key::SPACE)
        .wait(100)
        .command("out &fff2,9")
        .wait_for_exit()
        .run();
    let picture = Picture::load_png(outcome.screenshot(0))
        .unwrap()
        .standard_area();
    let (text, rest) = picture.colours().split_at(640 * 8);
    assert!(text.contains(&24) && rest.iter().all(|&colour| colour == BLUE));
    assert_eq!(outcome.exit, Some(9));
}

#[test]
fn one_key_press_loads_a_tape_in_parts() {
    let Some(mame) = Mame::new(Machine::Cpc464) else {
        return;
    };
    let (program, release) = FULL.clone();
    let tape = release
        .with_loading_screen(loading_screen())
        .tape()
        .unwrap();
    let mame = wait_for_the_loading_screen(mame.run_tape(&tape.to_cdt()));
    assert_shows_the_loading_screen(&assert_starts(mame.frame_limit(5000), &program, 1));
}

#[test]
fn a_tapes_sound_loads() {
    let Some(mame) = Mame::new(Machine::Cpc6128) else {
        return;
    };
    let program = program(600, 500);
    let wav = release(&program).tape().unwrap().to_wav();
    assert_starts(mame.run_tape(&wav), &program, 0);
}

#[test]
#[ignore = "takes a minute"]
fn noise_that_fills_memory_loads_from_tape() {
    let Some(mame) = Mame::new(Machine::Cpc464) else {
        return;
    };
    let program = program(ALL_MEMORY, ALL_MEMORY - 16);
    let cdt = release(&program).tape().unwrap().to_cdt();
    assert_starts(mame.run_tape(&cdt).frame_limit(25_000), &program, 0);
}

#[test]
fn a_snapshot_starts() {
    let program = program(ALL_MEMORY, 1000);
    for machine in [Machine::Cpc464, Machine::Cpc6128] {
        let Some(mame) = Mame::new(machine) else {
            return;
        };
        assert_starts(mame.snapshot(&release(&program).snapshot()), &program, 0);
    }
}

#[test]
fn a_cartridge_copies_itself_to_ram() {
    let program = program(ALL_MEMORY, 1000);
    for machine in [Machine::Gx4000, Machine::Cpc6128Plus] {
        let Some(mame) = Mame::new(machine) else {
            return;
        };
        assert_starts(
            mame.cartridge(&release(&program).cartridge().unwrap()),
            &program,
            0,
        );
    }
}
