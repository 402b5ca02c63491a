//! The whole game, played from `replays/complete.txt`.

use rustrad_harness::{Cpc, Gif, Model, Result, Script};

use crate::marks::Mark::*;
use crate::support::*;

fn replay(model: Model) -> Result<Cpc> {
    let mut cpc = boot(model)?;
    cpc.play(&Script::load("replays/complete.txt")?);
    Ok(cpc)
}

/// Runs on, drawing only the last frames.
fn skip(cpc: &mut Cpc, frames: u64) -> Result<()> {
    cpc.set_picture(false).run_frames(frames - 3)?;
    cpc.set_picture(true).run_frames(3)
}

#[test]
fn the_game_can_be_won_with_no_ship_lost_and_no_late_frame() -> Result<()> {
    let mut cpc = replay(Model::Cpc464)?;
    let mut stages = vec![Intro, Title];
    let mut frames = Vec::new();
    for level in 1..=4 {
        skip_past(&mut cpc, Play, 0)?;
        skip(&mut cpc, 2700)?;
        frames.push((format!("level-{level}"), cpc.clone()));
        skip_past(&mut cpc, Guardian, 0)?;
        skip(&mut cpc, 130)?;
        frames.push((format!("guardian-{level}"), cpc.clone()));
        stages.extend([Ready, Play, Checkpoint, Checkpoint, Checkpoint, Guardian]);
        stages.push(if level < 4 { LevelComplete } else { Reward });
    }
    skip_past(&mut cpc, Reward, 10)?;
    assert_stages(&cpc, &stages);
    assert_eq!(cpc.late_frames(), 0);
    assert!(count(&cpc, PrizeTaken) > 0);
    assert_eq!(text(&cpc, 36, 112, 9), "DAYLIGHT!");
    for (name, cpc) in frames {
        assert_frame(&cpc, &name);
    }
    assert_eq!(panel(&cpc)[0], "133400");
    Ok(())
}

/// A disc drive makes the start later, and the script allows for that.
#[test]
fn the_replay_holds_on_a_6128() -> Result<()> {
    let mut cpc = replay(Model::Cpc6128)?;
    skip_past(&mut cpc, Play, 0)?;
    skip(&mut cpc, 2700)?;
    assert_frame(&cpc, "level-1");
    Ok(())
}

#[test]
#[ignore = "a tool: it writes the pictures in docs"]
fn record_the_pictures() -> Result<()> {
    let (mut cpc, mut gif) = (replay(Model::Cpc464)?, Gif::new());
    let scenes = [
        (Title, 3, 70),
        (Play, 2660, 90),
        (Play, 2660, 90),
        (Guardian, 120, 130),
        (Play, 900, 80),
        (Play, 1300, 80),
        (Guardian, 110, 130),
    ];
    for (nth, (mark, wait, frames)) in scenes.into_iter().enumerate() {
        skip_past(&mut cpc, mark, 0)?;
        skip(&mut cpc, wait)?;
        cpc.run(Some(frames), |cpc| gif.push(cpc.screen()))?;
        if nth == 2 {
            cpc.screen().save_png("../docs/shrapnel.png")?;
        }
    }
    std::fs::write("../docs/shrapnel.gif", gif.finish()).unwrap();
    Ok(())
}
