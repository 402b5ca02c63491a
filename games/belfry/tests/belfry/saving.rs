//! The saved game, and trouble with the disc.

use rustrad_harness::{Cpc, Drive, Key, Result};

use crate::chart::Chart;
use crate::marks::Mark;
use crate::pilot::win_level;
use crate::support::*;

fn saved(cpc: &Cpc) -> Vec<u8> {
    cpc.disc(Drive::A).unwrap().read(save_file()).unwrap()
}

#[test]
fn the_furthest_level_is_kept_and_any_before_it_can_be_chosen() -> Result<()> {
    let mut cpc = at_level(2)?;
    win_level(&mut cpc, 2)?;
    cpc.skip_past(Mark::Page, 0)?;
    let reached = saved(&cpc);

    let title = title_with(&reached)?;
    assert_frame(&title, "continue");
    for (keys, level) in [
        (&[Key::Right][..], 3),
        (&[Key::Left, Key::Left], 1),
        (&[Key::Down], 0),
    ] {
        let mut cpc = title.clone();
        cpc.tap_each(keys, MENU_PAUSE)?;
        enter_level(&mut cpc, Key::JoyFire)?;
        assert_eq!(
            (feet(&cpc), saved(&cpc)),
            (Chart::load(level).start, reached.clone())
        );
    }
    Ok(())
}

#[test]
fn a_damaged_file_is_passed_over() -> Result<()> {
    let mut changed = saved_game(4);
    changed[1] = 5;
    for file in [
        changed,
        saved_game(9),
        saved_game(4)[..6].to_vec(),
        vec![1; 3000],
    ] {
        assert_frame(&title_with(&file)?, "title-english");
    }
    Ok(())
}

#[test]
fn the_card_says_when_the_disc_is_protected_or_missing_and_the_game_goes_on() -> Result<()> {
    let mut cpc = title_with(&saved_game(1))?;
    cpc.tap_each(
        &[
            Key::Down,
            Key::Down,
            Key::Down,
            Key::Space,
            Key::Up,
            Key::Up,
            Key::Up,
        ],
        MENU_PAUSE,
    )?;

    let mut protected = cpc.clone();
    protected
        .protect_disc(Drive::A, true)
        .tap_each(&[Key::Space], MENU_PAUSE)?;
    protected.skip_past(Mark::Page, 3)?;
    assert_frame(&protected, "protected");
    enter_level(&mut protected, Key::Space)?;
    assert_eq!(saved(&protected), saved_game(1));

    let disc = cpc.eject_disc(Drive::A).unwrap();
    cpc.tap_each(&[Key::Space], MENU_PAUSE)?;
    cpc.skip_past(Mark::LoadFailed, 10)?;
    assert_frame(&cpc, "no-disc");
    enter_level(cpc.insert_disc(Drive::A, disc), Key::Space)?;
    assert_eq!(feet(&cpc), Chart::load(1).start);
    Ok(())
}
