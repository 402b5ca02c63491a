// Builds the game, and plays it on an emulated CPC. A panic in the game is an error here, and so is
// anything that would fail on some real machines.

use rustrad_harness::{Cpc, Key, Model, ObjectTable, Program, Result, Script, build_package};
use std::{ops::Range, sync::LazyLock};

const TABLE: ObjectTable = ObjectTable::declared_in(include_str!("../src/things.rs"));
const HERO: Range<usize> = TABLE.slots("Heroes");

static GAME: LazyLock<Program> = LazyLock::new(|| build_package(".").unwrap());

/// Past the title, with the hero at her start.
fn start() -> Result<Cpc> {
    let mut cpc = Cpc::boot(&GAME, Model::Cpc6128)?;
    cpc.set_picture(false).run_frames(100)?;
    cpc.tap(Key::JoyFire)?;
    // A pass takes two frames. Counting from the start keeps keys in step with that, however long it took.
    while cpc.output_text() == "title\n" && cpc.frames() < 500 {
        cpc.run_frames(1)?;
    }
    cpc.run_frames(20)?;
    assert_eq!(cpc.output_text(), "title\nstart\n");
    Ok(cpc)
}

/// Holds only these keys for some frames, and gives the most lines that the hero rose meanwhile.
fn hold(cpc: &mut Cpc, keys: &[Key], frames: u8) -> Result<i16> {
    let y = |cpc: &Cpc| cpc.objects(HERO).map(|slots| slots[0].expect("a hero").y);
    let (first, mut most) = (y(cpc)?, 0);
    cpc.release_all();
    keys.iter().for_each(|&key| _ = cpc.hold(key));
    for _ in 0..frames {
        cpc.run_frames(1)?;
        most = most.max(first - y(cpc)?);
    }
    Ok(most)
}

#[test]
fn the_replay_wins_with_no_late_frame() -> Result<()> {
    let mut cpc = Cpc::boot(&GAME, Model::Cpc6128)?;
    cpc.play(&Script::parse(include_str!("../replays/complete.txt"))?);
    cpc.set_picture(false).run_frames(850)?;
    let output = cpc.output_text();
    let count = |word: &str| output.matches(word).count();
    assert_eq!([count("coin"), count("squash"), count("ouch")], [9, 1, 0]);
    assert!(output.ends_with("won\n"));
    assert_eq!(cpc.late_frames(), 0);
    assert_eq!(cpc.warnings(), []);
    Ok(())
}

#[test]
fn a_longer_press_jumps_higher() -> Result<()> {
    let mut cpc = start()?;
    let short = hold(&mut cpc, &[Key::JoyFire], 4)? + hold(&mut cpc, &[], 40)?;
    let long = hold(&mut cpc, &[Key::JoyFire], 40)?;
    assert!((8..24).contains(&short) && long == 35, "{short}, {long}");
    Ok(())
}

#[test]
fn she_can_jump_just_after_leaving_an_edge() -> Result<()> {
    let mut cpc = start()?;
    hold(&mut cpc, &[Key::JoyRight], 48)?;
    hold(&mut cpc, &[Key::JoyRight, Key::JoyFire], 32)?;
    // This takes her off the end of the first wall.
    hold(&mut cpc, &[Key::JoyRight], 10)?;
    assert!(hold(&mut cpc.clone(), &[Key::JoyFire], 8)? > 0);
    hold(&mut cpc, &[], 6)?;
    assert_eq!(hold(&mut cpc, &[Key::JoyFire], 4)?, 0);
    Ok(())
}

#[test]
fn a_rat_takes_her_three_lives_and_the_title_comes_back() -> Result<()> {
    let mut cpc = start()?;
    for _ in 0..3 {
        // Over the first wall, to wait in the street.
        for (run, jump) in [(48, 32), (8, 28)] {
            hold(&mut cpc, &[Key::JoyRight], run)?;
            hold(&mut cpc, &[Key::JoyRight, Key::JoyFire], jump)?;
        }
        hold(&mut cpc, &[], 250)?;
    }
    hold(&mut cpc, &[], 150)?;
    let lives = "start\nouch\n".repeat(3);
    let output = cpc.output_text().replace("coin\n", "");
    assert_eq!(output, format!("title\n{lives}game over\ntitle\n"));
    assert_eq!(cpc.late_frames(), 0);
    Ok(())
}
