//! Seeded random play.

use art::frames;
use fastrand::Rng;
use rustrad_harness::{Cpc, Key, Object, Result, Script};

use crate::chart::{Chart, NAMES};
use crate::marks::Mark;
use crate::model::Stick;
use crate::replay;
use crate::support::*;

/// Plays at random for some frames, or until the level or the game ends. Gives the frames.
fn wander(cpc: &mut Cpc, level: usize, random: &mut Rng, frames: u64) -> Result<u64> {
    let mut chart = Chart::load(level);
    chart.open_doors(|_| true);
    let ends = |cpc: &Cpc| cpc.count_marks(Mark::LevelComplete) + cpc.count_marks(Mark::GameOver);
    let (first, ended, mut stick) = (cpc.frames(), ends(cpc), Stick::default());
    cpc.set_picture(false);
    while cpc.frames() < first + frames && ends(cpc) == ended {
        match random.u8(..24) {
            0..2 => stick.dx = random.i16(-1..=1),
            2..4 => stick.dy = random.i16(-1..=1),
            4..7 => stick.jump ^= true,
            7..9 => stick.ring ^= true,
            9 if random.u8(..40) == 0 => cpc.tap_each(&[Key::P, Key::P], MENU_PAUSE)?,
            _ => {}
        }
        pass(cpc, stick)?;
        // She passes through walls when she is rescued, and when she faints.
        let is_in_play = |wren: &Object| wren.frame < frames::CHIME && !wren.is_dying;
        if things(cpc)[WREN].filter(is_in_play).is_some() && !chart.has_room(feet(cpc)) {
            // The machine may have stopped in the middle of her move.
            cpc.run_frames(1)?;
            let is_free =
                things(cpc)[WREN].filter(is_in_play).is_none() || chart.has_room(feet(cpc));
            assert!(is_free, "{}: in a wall at {:?}", NAMES[level], feet(cpc));
        }
    }
    assert!(
        cpc.warnings().is_empty(),
        "{}: {:?}",
        NAMES[level],
        cpc.warnings()
    );
    Ok(cpc.frames() - first)
}

#[test]
fn random_play_from_the_start_of_each_region_causes_no_fault() -> Result<()> {
    for level in [1, 5, 6] {
        let mut cpc = at_level(level)?;
        wander(&mut cpc, level, &mut Rng::with_seed(1), 600)?;
        assert_eq!(cpc.late_frames(), 0);
    }
    Ok(())
}

/// Random play seldom gets far, so it starts from places all along the replay's way.
#[test]
#[ignore = "450,000 frames"]
fn random_play_all_over_every_level_causes_no_fault_and_leaves_her_in_no_wall() -> Result<()> {
    let mut cpc = replay::start()?;
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for level in 0..NAMES.len() {
            let (mut starts, mut passes) = (Vec::new(), 0);
            replay::watch_level(&mut cpc, |cpc| {
                if passes % 40 == 0 {
                    starts.push(cpc.clone());
                }
                passes += 1;
            })?;
            threads.push(scope.spawn(move || soak(level, &starts)));
        }
        threads.into_iter().try_for_each(|it| it.join().unwrap())
    })
}

fn soak(level: usize, starts: &[Cpc]) -> Result<()> {
    let (mut random, mut frames, mut late, mut lives) = (Rng::with_seed(level as u64), 0, 0, 0);
    while frames < 50_000 {
        let mut cpc = random.choice(starts).unwrap().clone();
        frames += wander(cpc.play(&Script::new()), level, &mut random, 1000)?;
        late += cpc.late_frames();
        lives += cpc.count_marks(Mark::LifeLost);
    }
    println!(
        "{}: {frames} frames, {late} late passes, {lives} lives lost",
        NAMES[level]
    );
    Ok(())
}
