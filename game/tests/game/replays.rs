//! Whole games, played from the scripts in `replays`.

use rustrad_harness::{Cpc, Model, Picture, Result, Script};

use crate::marks::Mark::{
    self, Crowded, GameOver, GemTaken, LevelComplete, NewBest, Play, ShipLost, Title, WardenAppears,
};
use crate::support::{assert_frame, assert_stages, boot, count, panel, run_to_frame};

fn replay(name: &str) -> Result<Cpc> {
    let mut cpc = boot(Model::Cpc464)?;
    cpc.play(&Script::load(format!("replays/{name}.txt"))?);
    Ok(cpc)
}

/// Runs to `frames` after the mark's next coming, drawing only the end.
fn skip_past(cpc: &mut Cpc, mark: Mark, frames: u64) -> Result<()> {
    let before = count(cpc, mark);
    cpc.set_picture(false)
        .run_until(|cpc| count(cpc, mark) > before)?;
    cpc.set_picture(true).run_frames(frames)
}

fn skip_to_frame(cpc: &mut Cpc, frame: u64) -> Result<()> {
    run_to_frame(cpc.set_picture(false), frame - 3)?;
    run_to_frame(cpc.set_picture(true), frame)
}

#[test]
fn the_level_can_be_won_with_no_ship_lost_and_no_late_frame() -> Result<()> {
    let mut cpc = replay("complete")?;
    skip_to_frame(&mut cpc, 150)?;
    assert_frame(&cpc, "get-ready");
    skip_to_frame(&mut cpc, 3900)?;
    assert_frame(&cpc, "play");
    skip_to_frame(&mut cpc, 6600)?;
    assert_frame(&cpc, "warden");
    skip_past(&mut cpc, Crowded, 2)?;
    assert_each_picture_is_shown_whole_for_two_frames(&mut cpc)?;

    skip_past(&mut cpc, LevelComplete, 20)?;
    assert_frame(&cpc, "level-complete");
    let (score, ships, best) = panel(&cpc);
    assert_eq!((score, ships, best), (12_540, 4, 5000));

    skip_past(&mut cpc, NewBest, 20)?;
    assert_frame(&cpc, "new-best");
    skip_past(&mut cpc, Title, 3)?;
    assert_eq!(panel(&cpc), (score + 4 * 900, 0, score + 4 * 900));
    assert_stages(
        &cpc,
        &[Title, Play, WardenAppears, LevelComplete, NewBest, Title],
    );
    assert!(count(&cpc, GemTaken) > 0);
    assert_eq!(cpc.late_frames(), 0);
    Ok(())
}

#[test]
fn three_lost_ships_end_the_game_and_the_next_starts_afresh() -> Result<()> {
    let mut cpc = replay("game-over")?;
    for ships in [2, 1] {
        skip_past(&mut cpc, ShipLost, 90)?;
        assert_eq!(panel(&cpc).1, ships);
    }
    skip_past(&mut cpc, GameOver, 20)?;
    assert_frame(&cpc, "game-over");
    assert_eq!(panel(&cpc), (1860, 0, 5000));
    skip_past(&mut cpc, Play, 10)?;
    assert_eq!(panel(&cpc), (0, 3, 5000));
    assert_stages(
        &cpc,
        &[
            Title, Play, ShipLost, ShipLost, ShipLost, GameOver, Title, Play,
        ],
    );
    assert_eq!(cpc.late_frames(), 0);
    Ok(())
}

/// A picture that was drawn on, or flipped, while the beam passed would differ from its twin.
fn assert_each_picture_is_shown_whole_for_two_frames(cpc: &mut Cpc) -> Result<()> {
    let mut frames: Vec<Picture> = Vec::new();
    cpc.run(Some(41), |cpc| frames.push(cpc.screen().clone()))?;
    let differ = |pair: &[Picture]| pair[0].colours() != pair[1].colours();
    let changes: Vec<bool> = frames.windows(2).map(differ).collect();
    assert!(
        changes.windows(2).all(|pair| pair[0] != pair[1]),
        "{changes:?}"
    );
    Ok(())
}
