//! Entering a name, and keeping the table on disc.

use fastrand::Rng;
use rustrad_harness::{Cpc, Drive, Key, Model, Result};
use rustrad_media::{Disc, FileName};

use crate::marks::Mark::*;
use crate::support::*;

const FILE: &str = "SHRAPNEL.HI";

fn disc(files: &[(&str, &[u8])]) -> Disc {
    let mut disc = Disc::new();
    for (name, bytes) in files {
        disc.add(FileName::new(name).unwrap(), bytes).unwrap();
    }
    disc
}

fn with_disc(drive: Drive, disc: Disc) -> Result<Cpc> {
    let mut cpc = boot(Model::Cpc6128)?;
    cpc.insert_disc(drive, disc);
    to_title(cpc)
}

/// Shoots enough for the table's last line, gives up, and returns the score.
fn to_name_entry(title: Cpc) -> Result<(Cpc, String)> {
    let mut cpc = take_off(title, Key::JoyFire)?;
    cpc.set_picture(false).hold(Key::JoyFire).run_frames(1000)?;
    cpc.release(Key::JoyFire)
        .tap_each(&[Key::Esc, Key::Esc], MENU_PAUSE)?;
    cpc.skip_past(NameEntry, 3)?;
    let score = panel(&cpc)[0].clone();
    Ok((cpc, score))
}

fn line(cpc: &Cpc, nth: usize) -> String {
    text(cpc, 22, 76 + 12 * nth, 14)
}

fn open_table(cpc: &mut Cpc) -> Result<()> {
    cpc.tap_each(&[Key::Up, Key::Up, Key::Space], MENU_PAUSE)?;
    cpc.skip_past(Scores, 3)
}

#[test]
fn a_typed_name_is_saved_on_the_games_disc_and_is_there_next_time() -> Result<()> {
    let title = with_disc(Drive::B, disc(&[("SHRAPNEL.BIN", b"game")]))?;
    let (mut cpc, score) = to_name_entry(title)?;
    cpc.tap_each(&[Key::A, Key::D, Key::X, Key::Del, Key::A], MENU_PAUSE)?;
    assert_frame(&cpc, "name-entry");
    cpc.tap_each(&[Key::Return], MENU_PAUSE)?;
    cpc.skip_past(Scores, 3)?;
    assert_eq!(line(&cpc, 7), format!("ADA     {score}"));

    let mut cpc = with_disc(Drive::A, cpc.eject_disc(Drive::B).unwrap())?;
    open_table(&mut cpc)?;
    assert_eq!(line(&cpc, 0), "HEART   080000");
    assert_eq!(line(&cpc, 7), format!("ADA     {score}"));
    Ok(())
}

#[test]
fn a_pad_alone_enters_a_name_and_a_disc_that_is_not_ours_or_is_protected_stays_as_it_was()
-> Result<()> {
    for (name, is_protected) in [("OTHER.BIN", false), ("SHRAPNEL.BIN", true)] {
        let before = disc(&[(name, b"game")]);
        let (mut cpc, score) = to_name_entry(with_disc(Drive::A, before.clone())?)?;
        cpc.protect_disc(Drive::A, is_protected);
        cpc.tap_each(
            &[Key::JoyUp, Key::JoyFire, Key::JoyUp, Key::JoyUp],
            MENU_PAUSE,
        )?;
        cpc.tap_each(&[Key::JoyFire; 5], MENU_PAUSE)?;
        cpc.skip_past(Scores, 3)?;
        assert_eq!(line(&cpc, 7), format!("AB      {score}"));
        assert!(cpc.disc(Drive::A).unwrap().to_bytes() == before.to_bytes());
    }
    Ok(())
}

#[test]
fn a_file_of_noise_gives_a_table_in_order() -> Result<()> {
    let mut random = Rng::with_seed(3);
    let noise: Vec<u8> = (0..300).map(|_| random.u8(..)).collect();
    let mut cpc = with_disc(Drive::A, disc(&[("SHRAPNEL.BIN", b"game"), (FILE, &noise)]))?;
    open_table(&mut cpc)?;
    let tens = noise
        .chunks(8)
        .take(8)
        .map(|line| u16::from_le_bytes([line[6], line[7]]));
    let mut expected: Vec<String> = tens.map(|tens| format!("{tens:05}0")).collect();
    expected.sort();
    let shown: Vec<String> = (0..8)
        .rev()
        .map(|nth| line(&cpc, nth)[8..].to_owned())
        .collect();
    assert_eq!(shown, expected);
    Ok(())
}

/// `released.hi` is the one record that the disc code of commit 77097e6 saved for this table.
#[test]
fn a_file_of_the_released_game_opens() -> Result<()> {
    let record = include_bytes!("../released.hi");
    let mut disc = disc(&[(FILE, record), ("SHRAPNEL.BIN", b"game")]);
    // It left no exact length in the entry.
    disc.track_mut(0, 0)[0].data[13] = 0;
    let mut cpc = with_disc(Drive::A, disc)?;
    open_table(&mut cpc)?;
    let expected = [
        "ADA     133700",
        "HEART   080000",
        "QUEEN   050000",
        "IDOL    030000",
        "ZOE 42  024680",
        "WARDEN  015000",
        "CRAB    008000",
        "JELLY   004000",
    ];
    assert_eq!(std::array::from_fn(|nth| line(&cpc, nth)), expected);
    assert_eq!(panel(&cpc)[2], "133700");
    Ok(())
}

#[test]
fn a_version_1_file_opens_whatever_pads_it() -> Result<()> {
    let lines = b"OLDEST\x10\x27".repeat(8);
    for padding in [0x1A, b'!'] {
        let record = [&lines[..], &[padding; 64]].concat();
        let mut disc = disc(&[(FILE, &record), ("SHRAPNEL.BIN", b"game")]);
        // Its entry has no exact length.
        disc.track_mut(0, 0)[0].data[13] = 0;
        let mut cpc = with_disc(Drive::A, disc)?;
        open_table(&mut cpc)?;
        (0..8).for_each(|nth| assert_eq!(line(&cpc, nth), "OLDEST  100000"));
    }
    Ok(())
}
