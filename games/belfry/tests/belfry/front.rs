//! The title, the story and the keys.

use rustrad_harness::{Drive, Key, Model, Result};
use rustrad_media::Medium;

use crate::marks::Mark;
use crate::replay;
use crate::support::*;

#[test]
fn the_title_the_story_and_a_card_are_in_each_language() -> Result<()> {
    let mut title = boot()?;
    title.skip_past(Mark::Title, 3)?;
    for language in ["english", "french", "spanish"] {
        let mut cpc = title.clone();
        assert_frame(&cpc, &format!("title-{language}"));
        cpc.hold(Key::Space);
        for page in 1..=4 {
            cpc.skip_past(Mark::Page, 3)?;
            if page == 2 {
                assert_frame(&cpc, &format!("story-{language}"));
            } else if page == 4 && language == "french" {
                assert_frame(&cpc, "card");
            }
            cpc.release(Key::Space).run_frames(2)?;
            cpc.hold(Key::Space);
        }
        assert!(cpc.warnings().is_empty(), "{:?}", cpc.warnings());
        title.tap_each(&[Key::Down, Key::Right, Key::Up], MENU_PAUSE)?;
    }
    Ok(())
}

#[test]
fn keys_that_are_defined_move_her_and_are_saved() -> Result<()> {
    use Key::*;
    let mut cpc = title_with(&saved_game(1))?;
    cpc.tap_each(&[Up, Space], MENU_PAUSE)?;
    for key in [K, Esc, Z, X, Shift, LeftBracket] {
        cpc.tap_each(&[key], MENU_PAUSE)?;
        cpc.run_frames(15)?;
    }
    cpc.tap_each(&[A], MENU_PAUSE)?;
    enter_level(&mut cpc, Shift)?;
    let saved = cpc.disc(Drive::A).unwrap().read(save_file()).unwrap();
    let mut cpc = title_with(&saved)?;
    enter_level(&mut cpc, Shift)?;
    let start = feet(&cpc);
    cpc.tap_each(&[P, Q], MENU_PAUSE)?;
    assert_eq!(feet(&cpc), start);
    cpc.hold(X).hold(LeftBracket).run_frames(6)?;
    assert!(feet(&cpc).0 > start.0 && feet(&cpc).1 < start.1);
    Ok(())
}

/// Packs come many times sooner than from the disc.
#[test]
fn the_replay_holds_on_a_cartridge_with_no_disc() -> Result<()> {
    let mut cpc = boot_from(Medium::Cartridge, Model::Cpc6128)?;
    cpc.play(&replay::script()?);
    replay::watch_level(&mut cpc, |_| {})?;
    cpc.skip_past(Mark::Play, 0)
}
