//! The whole game, played from `replays/complete.txt`.

use rustrad_harness::{Cpc, Gif, Model, Result, Script};

use crate::marks::Mark::{self, *};
use crate::overlaps::Overlaps;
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

/// Runs to `frames` after the mark's next coming, drawing only the last few.
fn watch_past(cpc: &mut Cpc, overlaps: &mut Overlaps, mark: Mark, frames: u64) -> Result<()> {
    let (before, limit) = (cpc.count_marks(mark), cpc.frames() + 15_000);
    cpc.set_picture(false);
    while cpc.count_marks(mark) == before {
        assert!(cpc.frames() < limit, "{mark:?} never came");
        overlaps.run_frame(cpc)?;
    }
    for left in (0..frames).rev() {
        if left == 2 {
            cpc.set_picture(true);
        }
        overlaps.run_frame(cpc)?;
    }
    Ok(())
}

#[test]
#[ignore = "the whole game, which .ci/run plays"]
fn the_whole_game_can_be_won_with_no_ship_lost_no_late_frame_and_few_overlaps() -> Result<()> {
    let (mut cpc, mut overlaps) = (replay(Model::Cpc464)?, Overlaps::default());
    let mut stages = vec![Intro, Title];
    let mut frames = Vec::new();
    for level in 1..=4 {
        watch_past(&mut cpc, &mut overlaps, Play, 2700)?;
        frames.push((format!("level-{level}"), cpc.clone()));
        watch_past(&mut cpc, &mut overlaps, Guardian, 130)?;
        frames.push((format!("guardian-{level}"), cpc.clone()));
        stages.extend([Ready, Play, Checkpoint, Checkpoint, Checkpoint, Guardian]);
        stages.push(if level < 4 { LevelComplete } else { Reward });
    }
    watch_past(&mut cpc, &mut overlaps, Reward, 10)?;
    assert_stages(&cpc, &stages);
    assert_eq!(cpc.late_frames(), 0);
    let (main, interrupt) = cpc.deepest_stacks();
    assert!(u32::from(main + interrupt) <= GAME.size().stack);
    assert!(cpc.count_marks(PrizeTaken) > 0);
    assert_eq!(text(&cpc, 36, 112, 9), "DAYLIGHT!");
    assert_eq!(cpc.warnings(), []);
    assert_eq!(panel(&cpc)[0], "129460");
    for (name, cpc) in frames {
        assert_frame(&cpc, &name);
    }
    overlaps.assert_masked_in_all_but_the_thickest_crowds();
    Ok(())
}

/// A disc drive makes the start later, and the script allows for that.
#[test]
fn the_replay_holds_on_a_6128() -> Result<()> {
    let mut cpc = replay(Model::Cpc6128)?;
    cpc.skip_past(Play, 0)?;
    skip(&mut cpc, 2700)?;
    assert_frame(&cpc, "level-1");
    Ok(())
}

/// The machine a little before the level's most crowded moment.
fn busiest_scene(cpc: &mut Cpc) -> Result<Cpc> {
    cpc.skip_past(Play, 0)?;
    let (guardians, mut recent, mut best) = (cpc.count_marks(Guardian), Vec::new(), None);
    while cpc.count_marks(Guardian) == guardians {
        let all = things(cpc);
        let foes = all[FOES.start..HAZARDS.end].iter().flatten();
        recent.push((cpc.clone(), foes.filter(|it| it.y > 0).count()));
        if recent.len() == 7 {
            let crowd: usize = recent.iter().map(|(_, foes)| foes).sum();
            let (first, _) = recent.remove(0);
            if best.as_ref().is_none_or(|(_, most)| crowd > *most) {
                best = Some((first, crowd));
            }
        }
        cpc.set_picture(false).run_frames(12)?;
    }
    Ok(best.unwrap().0)
}

#[test]
#[ignore = "a tool: it writes the pictures in docs"]
fn record_the_pictures() -> Result<()> {
    let (mut cpc, mut gif) = (replay(Model::Cpc464)?, Gif::new());
    // Scrolling changes every pixel, so to keep the file small it has every second frame.
    let mut film = |mut cpc: Cpc, wait: u64, pictures: usize| -> Result<Cpc> {
        skip(&mut cpc, wait)?;
        for _ in 0..pictures {
            (0..2).for_each(|_| gif.push(cpc.screen()));
            cpc.run_frames(2)?;
        }
        Ok(cpc)
    };
    cpc.skip_past(Title, 0)?;
    film(cpc.clone(), 3, 32)?;
    for level in 1..=4 {
        let scene = busiest_scene(&mut cpc)?;
        film(scene.clone(), 3, 36)?;
        if level == 3 {
            film(scene, 40, 0)?
                .screen()
                .save_png("../../docs/shrapnel.png")?;
        }
        if level >= 3 {
            film(cpc.clone(), 100, 60)?;
        }
    }
    std::fs::write("../../docs/shrapnel.gif", gif.finish()).unwrap();
    Ok(())
}
