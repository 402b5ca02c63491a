//! The game on MAME, from its disc and its cartridge.

use rustrad_harness::{Change, Result};
use rustrad_mame::{Key, Machine, Mame};

use crate::marks::Mark;
use crate::replay;
use crate::support::*;

fn from_disc() -> Option<Mame> {
    let disc = RELEASE.disc().unwrap().to_bytes();
    Some(
        Mame::new(Machine::Cpc6128)?
            .disc(&disc)
            .command("run\"belfry"),
    )
}

fn from_cartridge() -> Option<Mame> {
    Some(Mame::new(Machine::Cpc6128Plus)?.cartridge(&RELEASE.cartridge().unwrap()))
}

fn press_fire_at(mame: Mame, mark: Mark) -> Mame {
    mame.wait_for_next_mark(mark as u8)
        .wait(3)
        .hold(Key::FIRE)
        .wait(2)
        .release(Key::FIRE)
}

/// Gives MAME the replay, up to a frame of it, and gives the marks that the harness has made by then.
/// Loading takes another time there, so each page and each level is timed from its own mark.
fn follow_replay(mut mame: Mame, last_frame: u64) -> Result<(Mame, Vec<u8>)> {
    let (script, mut cpc) = (replay::script()?, replay::start()?);
    let (mut seen, mut level_frame) = (0, None);
    cpc.set_picture(false);
    while cpc.frames() < last_frame {
        let now = cpc.frames();
        if let Some(last) = &mut level_frame {
            for (_, change) in script.changes().iter().filter(|(frame, _)| *frame == now) {
                let (Change::Press(key) | Change::Release(key)) = change else {
                    continue;
                };
                let key = Key(key.place().0, key.place().1);
                mame = mame.wait((now - std::mem::replace(last, now)) as u32);
                mame = if matches!(change, Change::Press(_)) {
                    mame.hold(key)
                } else {
                    mame.release(key)
                };
            }
        }
        cpc.run_frames(1)?;
        for made in &cpc.marks()[seen..] {
            if let Some(&mark) = [Mark::Title, Mark::Page]
                .iter()
                .find(|&&it| it as u8 == made.id)
            {
                (mame, level_frame) = (press_fire_at(mame, mark), None);
            } else if made.id == Mark::Play as u8 {
                (mame, level_frame) = (mame.wait_for_next_mark(made.id), Some(cpc.frames()));
            }
        }
        seen = cpc.marks().len();
    }
    let mame = mame.wait(level_frame.map_or(0, |last| (last_frame - last) as u32));
    Ok((
        mame.frame_limit(last_frame as u32 + 10_000),
        cpc.marks().iter().map(|made| made.id).collect(),
    ))
}

fn assert_same_play(mame: Option<Mame>) -> Result<()> {
    let Some(mame) = mame else { return Ok(()) };
    let (mame, marks) = follow_replay(mame, replay::script()?.last_frame())?;
    assert!(marks.contains(&(Mark::Ending as u8)));
    assert_eq!(mame.run().marks, marks);
    Ok(())
}

#[test]
#[ignore = "the whole game"]
fn the_replay_wins_on_mame_from_the_disc() -> Result<()> {
    assert_same_play(from_disc())
}

#[test]
#[ignore = "the whole game"]
fn the_replay_wins_on_mame_from_the_cartridge() -> Result<()> {
    assert_same_play(from_cartridge())
}

#[test]
#[ignore = "two minutes of play"]
fn a_game_that_is_saved_on_mame_is_there_after_a_reset() -> Result<()> {
    let Some(mame) = from_disc() else {
        return Ok(());
    };
    let mut cpc = replay::start()?;
    replay::watch_level(&mut cpc, |_| {})?;
    cpc.skip_past(Mark::Page, 0)?;
    let (mame, _) = follow_replay(mame, cpc.frames())?;
    // With a saved game, fire continues, and the one page is the level's card. A new game has four.
    let mame = press_fire_at(mame.reset().command("run\"belfry"), Mark::Title);
    let outcome = press_fire_at(mame, Mark::Page).wait(100).run();
    assert!(
        outcome
            .marks
            .ends_with(&[Mark::Title, Mark::Page, Mark::Play].map(|it| it as u8)),
        "{:?}",
        outcome.marks
    );
    Ok(())
}
