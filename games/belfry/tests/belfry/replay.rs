//! The whole game, played from `replays/complete.txt`.

use rustrad_harness::{Cpc, Result, Script};

use crate::chart::NAMES;
use crate::marks::Mark::*;
use crate::support::*;

pub fn script() -> Result<Script> {
    Script::load("replays/complete.txt")
}

pub fn start() -> Result<Cpc> {
    let mut cpc = boot()?;
    cpc.play(&script()?);
    Ok(cpc)
}

/// Runs to the end of the next level, and calls `look` in the middle of each pass.
pub fn watch_level(cpc: &mut Cpc, mut look: impl FnMut(&Cpc)) -> Result<()> {
    let done = cpc.count_marks(LevelComplete);
    cpc.skip_past(Play, 1)?;
    while cpc.count_marks(LevelComplete) == done {
        assert_eq!(
            (cpc.count_marks(Hurt), cpc.late_frames()),
            (0, 0),
            "hurts and late frames at frame {}; README.md says how to find a new replay",
            cpc.frames()
        );
        assert!(cpc.frames() < 60_000, "she has lost her way");
        look(cpc);
        cpc.run_frames(2)?;
    }
    Ok(())
}

/// Those that are drawn, but for missiles that have yet to fall into an arena.
fn sprites(cpc: &Cpc) -> usize {
    things(cpc)
        .iter()
        .flatten()
        .filter(|it| !it.is_hidden && it.y >= 0)
        .count()
}

/// The pass of each level that is held to a stored picture.
const PICTURED_PASS: usize = 250;

#[test]
fn the_first_level_can_be_won_unhurt_with_no_late_frame_flicker_or_fault() -> Result<()> {
    let (mut cpc, mut passes) = (start()?, 0);
    watch_level(&mut cpc, |cpc| {
        passes += 1;
        if passes == PICTURED_PASS {
            assert_frame(cpc, NAMES[0]);
        }
    })?;
    assert!(passes > PICTURED_PASS);
    assert_eq!(cpc.warnings(), []);
    Ok(())
}

#[test]
#[ignore = "the whole game, which .ci/run plays"]
fn the_whole_game_can_be_won_unhurt_with_no_late_frame_flicker_or_fault() -> Result<()> {
    let mut cpc = start()?;
    let (mut passes, mut crowded, mut pictures) = (0, 0, Vec::new());
    for name in NAMES {
        let first = passes;
        watch_level(&mut cpc, |cpc| {
            passes += 1;
            crowded += usize::from(sprites(cpc) >= 10);
            if passes == first + PICTURED_PASS {
                pictures.push((name, cpc.clone()));
            }
        })?;
    }
    cpc.skip_past(Page, 3)?;
    pictures.push(("ending", cpc.clone()));
    cpc.skip_past(Title, 3)?;
    println!(
        "{passes} passes, {crowded} with ten sprites, in {} frames",
        cpc.frames()
    );
    assert!(passes >= 7 * 60 * 25, "only {passes} passes of play");
    assert!(crowded > 0, "ten sprites never showed at once");
    assert_eq!(
        [Door, Secret, BossBeaten].map(|mark| cpc.count_marks(mark)),
        [7, 6, 3]
    );
    assert!(cpc.warnings().is_empty(), "{:?}", cpc.warnings());
    for (name, cpc) in pictures {
        assert_frame(&cpc, name);
    }
    Ok(())
}
