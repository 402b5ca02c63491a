//! The intro, the title's menu, the demo, the pause and taking turns.

use rustrad_harness::{Config, Cpc, CrtcType, Key, Model, Object, Result};

use crate::art;
use crate::marks::Mark::*;
use crate::support::*;

#[test]
fn the_title_is_the_same_on_every_machine_and_its_cube_spins() -> Result<()> {
    let mut titles = Vec::new();
    for (model, crtc) in Model::ALL.into_iter().cycle().zip(CrtcType::ALL) {
        let mut cpc = to_title(boot(Config::new(model).crtc(crtc))?)?;
        let parts = |cpc: &Cpc| {
            [(0, 92), (92, 62), (154, 118)].map(|(y, lines)| cpc.screen().crop(0, y, 768, lines))
        };
        let [logo, cube, menu] = parts(&cpc);
        cpc.run_frames(6)?;
        let later = parts(&cpc);
        assert!(
            logo == later[0] && cube != later[1] && menu == later[2],
            "{crtc:?}"
        );
        assert_eq!(text(&cpc, 20, 112, 5), "START");
        assert_eq!(panel(&cpc), ["000000", "", "080000"]);
        titles.push((logo, menu));
    }
    assert!(titles.windows(2).all(|pair| pair[0] == pair[1]));
    Ok(())
}

#[test]
fn left_alone_it_tells_its_story_and_plays_a_demo_that_any_key_ends() -> Result<()> {
    let mut cpc = boot(Model::Cpc464)?;
    cpc.skip_past(Intro, 380)?;
    assert_frame(&cpc, "intro");
    cpc.skip_past(Scores, 3)?;
    assert_frame(&cpc, "scores");
    cpc.skip_past(Demo, 700)?;
    let [score, ships, _] = panel(&cpc);
    assert!(score != "000000" && ships == "DEMO", "{score} {ships}");
    cpc.tap_each(&[Key::X], MENU_PAUSE)?;
    cpc.skip_past(Title, 0)?;
    assert_stages(&cpc, &[Intro, Title, Scores, Ready, Demo, Title]);
    assert_eq!(cpc.late_frames(), 0);
    Ok(())
}

#[test]
fn a_pad_alone_chooses_a_tune_or_silence_and_quits() -> Result<()> {
    let mut cpc = at_title()?;
    cpc.tap_each(&[Key::JoyDown; 3], MENU_PAUSE)?;
    let mut heard = Vec::new();
    for name in ["DEEP  ", "EMBERS", "OFF   "] {
        cpc.tap_each(&[Key::JoyFire], MENU_PAUSE)?;
        assert_eq!(text(&cpc, 68, 139, 6), name);
        // Channel A's first note, if it sounds.
        let chip = cpc.psg_registers();
        heard.push((chip[8] != 0).then(|| 62_500 / u32::from(chip[0])));
    }
    // E4 and D5, in hertz.
    assert_eq!(heard, [Some(328), Some(589), None]);
    cpc.tap_each(&[Key::JoyDown, Key::JoyDown, Key::JoyFire], MENU_PAUSE)?;
    cpc.skip_past(Scores, 3)?;
    cpc.tap_each(&[Key::JoyFire], MENU_PAUSE)?;
    cpc.skip_past(Title, 5)?;
    cpc.tap_each(&[Key::JoyDown, Key::JoyFire], MENU_PAUSE)?;
    assert_eq!(cpc.exit_code(), Some(0));
    Ok(())
}

#[test]
fn esc_or_the_consoles_button_pauses_and_esc_again_gives_up() -> Result<()> {
    let mut cpc = take_off(at_title()?, Key::JoyFire)?;
    cpc.run_frames(120)?;
    for (pause, resume) in [(Key::Esc, Key::JoyFire), (Key::P, Key::P)] {
        cpc.tap_each(&[pause], MENU_PAUSE)?;
        let frozen = cpc.screen().clone();
        cpc.run_frames(30)?;
        assert!(*cpc.screen() == frozen);
        assert_eq!(panel(&cpc)[1], "PAUSED");
        cpc.tap_each(&[resume], MENU_PAUSE)?;
        cpc.run_frames(30)?;
        assert!(*cpc.screen() != frozen);
        assert_eq!(panel(&cpc)[1], "####");
    }
    cpc.tap_each(&[Key::Esc, Key::Esc], MENU_PAUSE)?;
    cpc.skip_past(Title, 0)?;
    assert_stages(&cpc, &[Intro, Title, Ready, Play, GameOver, Title]);
    assert_eq!(cpc.late_frames(), 0);
    Ok(())
}

#[test]
fn the_tune_is_silent_in_a_pause_and_goes_on_from_where_it_was() -> Result<()> {
    /// The periods of channels A and C, frame by frame. Effects borrow B.
    fn listen(cpc: &mut Cpc, frames: usize) -> Result<Vec<[u8; 4]>> {
        let mut next = || {
            cpc.run_frames(1)?;
            Ok([0, 1, 4, 5].map(|register| cpc.psg_registers()[register]))
        };
        (0..frames).map(|_| next()).collect()
    }
    let mut cpc = take_off(at_title()?, Key::JoyFire)?;
    let tune = listen(&mut cpc.set_picture(false).clone(), 400)?;
    cpc.run_frames(170)?;
    cpc.tap_each(&[Key::Esc], MENU_PAUSE)?;
    cpc.run_frames(100)?;
    assert_eq!(cpc.psg_registers()[8..=10], [0; 3]);
    cpc.tap_each(&[Key::JoyFire], MENU_PAUSE)?;
    let heard = listen(&mut cpc, 200)?;
    let place = tune.windows(heard.len()).position(|it| it == heard);
    assert!(matches!(place, Some(172..=182)), "{place:?}");
    Ok(())
}

#[test]
fn two_players_take_turns_each_with_their_own_score_ships_and_checkpoint() -> Result<()> {
    let mut cpc = at_title()?;
    cpc.tap_each(&[Key::JoyDown, Key::JoyRight, Key::JoyUp], MENU_PAUSE)?;
    let mut cpc = take_off(cpc, Key::JoyFire)?;
    // The first player reaches a checkpoint, and from then on both fly into the wall.
    cpc.hold(Key::JoyFire).skip_past(Checkpoint, 30)?;
    let score = panel(&cpc)[0].clone();
    assert_ne!(score, "000000");
    cpc.release(Key::JoyFire).hold(Key::JoyRight);
    for turn in 1..8 {
        cpc.skip_past(Ready, 3)?;
        assert_eq!(text(&cpc, 40, 40, 8), format!("PLAYER {}", turn % 2 + 1));
        let own = if turn % 2 == 0 { &score } else { "000000" };
        assert_eq!(panel(&cpc)[..2], [own, &"#".repeat(4 - turn / 2)]);
        cpc.skip_past(Play, 10)?;
        // The checkpoint's beacon is the first thing that its player meets.
        let is_beacon = |it: &Object| art::frames("BEACON").contains(&it.frame);
        assert_eq!(things(&cpc).iter().flatten().any(is_beacon), turn % 2 == 0);
        if turn == 6 {
            cpc.skip_past(NameEntry, 3)?;
            cpc.tap_each(&[Key::Return], MENU_PAUSE)?;
        }
    }
    cpc.skip_past(GameOver, 3)?;
    assert_frame(&cpc, "game-over");
    cpc.skip_past(Title, 0)?;
    assert_eq!(
        (cpc.count_marks(ShipLost), cpc.count_marks(GameOver)),
        (8, 2)
    );
    Ok(())
}

#[test]
fn in_practice_the_walls_do_no_harm_and_the_score_does_not_count() -> Result<()> {
    let mut cpc = take_off_to_practise(at_title()?)?;
    cpc.set_picture(false).hold(Key::JoyFire).run_frames(1000)?;
    cpc.release(Key::JoyFire)
        .hold(Key::JoyLeft)
        .run_frames(80)?;
    cpc.release(Key::JoyLeft).set_picture(true).run_frames(3)?;
    assert!(panel(&cpc)[0].as_str() > "000500", "too few for the table");
    cpc.tap_each(&[Key::Esc, Key::Esc], MENU_PAUSE)?;
    cpc.skip_past(Title, 5)?;
    assert_eq!(
        (cpc.count_marks(ShipLost), cpc.count_marks(NameEntry)),
        (0, 0)
    );
    let mut cpc = take_off(cpc, Key::JoyFire)?;
    cpc.hold(Key::JoyLeft).run_frames(80)?;
    assert_eq!(cpc.count_marks(ShipLost), 1);
    Ok(())
}
