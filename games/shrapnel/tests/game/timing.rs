//! Full speed under the heaviest load: a ship that cannot be wrecked, flying through every level.
//! `FLIGHT_SEED` chooses another flight.

use fastrand::Rng;
use rustrad_harness::{Config, Cpc, CrtcType, Key, Model, Object, Result};

use crate::marks::Mark;
use crate::pilot::Pilot;
use crate::support::*;

/// Runs two frames, and says whether in the second the walls had moved on, and the beam drew the
/// playfield as it was once finished.
fn is_next_frame_whole(cpc: &mut Cpc) -> Result<bool> {
    let last_top = run_through_playfield(cpc.set_picture(true))?;
    cpc.run_frames(1)?;
    let top = run_through_playfield(cpc)?;
    let has_stopped = top == last_top && things(cpc)[GUARDIAN].is_some();
    let has_moved_on = top == last_top.wrapping_sub(1) || has_stopped;
    let (memory, palette) = (cpc.ram().to_vec(), cpc.palette());
    cpc.run_frames(1)?;
    let screen = cpc.screen();
    Ok(has_moved_on
        && (0..HEIGHT).all(|y| {
            (0..WIDTH)
                .all(|x| screen.colour(LEFT + 4 * x, TOP + y) == palette[pen(&memory, top, x, y)])
        }))
}

fn on_screen(things: &[Option<Object>]) -> usize {
    things.iter().flatten().filter(|it| it.y >= 0).count()
}

/// Ten foes and three bullets seldom come together. This tries each way of flying on from a crowd, and
/// gives the frames that had them all.
fn count_full_frames(start: &Cpc) -> Result<usize> {
    let mut full_frames = 0;
    let ways = [Key::JoyLeft, Key::JoyRight].map(|way| [4, 12, 24, 40].map(|frames| (way, frames)));
    for &(way, frames) in ways.as_flattened() {
        let mut cpc = start.clone();
        cpc.hold(way).set_picture(false);
        for frame in 0..50 {
            if frame == frames {
                cpc.release(way);
            }
            cpc.run_frames(1)?;
            let all = things(&cpc);
            if on_screen(&all[FOES]) == 10 && on_screen(&all[BULLETS]) == 3 {
                full_frames += 1;
                assert!(is_next_frame_whole(&mut cpc)?, "from {}", start.frames());
            }
        }
        assert_eq!(cpc.late_frames(), start.late_frames(), "{way}");
    }
    Ok(full_frames)
}

#[test]
fn no_frame_is_late_and_no_crowd_flickers_in_the_first_waves() -> Result<()> {
    fly(Some(3)).map(drop)
}

#[test]
#[ignore = "the whole game, which .ci/run plays"]
fn no_frame_is_late_and_no_crowd_flickers_in_the_whole_game() -> Result<()> {
    let (cpc, full_frames) = fly(None)?;
    let is_chosen = std::env::var_os("FLIGHT_SEED").is_some();
    assert!(
        full_frames > 0 || is_chosen,
        "ten foes and three bullets never came"
    );
    assert!(cpc.count_marks(Mark::MineBurst) > 0);
    Ok(())
}

/// Flies to the end, or until so many crowds have been looked at. Gives the frames that were full.
fn fly(enough_crowds: Option<usize>) -> Result<(Cpc, usize)> {
    let config = Config::new(Model::Cpc464)
        .crtc(CrtcType::Type1)
        .strict(false);
    let mut cpc = take_off_to_practise(to_title(boot(config)?)?)?;
    let seed = std::env::var("FLIGHT_SEED").map_or(7, |seed| seed.parse().unwrap());
    let mut crowds = 0;
    let (mut whims, mut full_frames, mut torn, mut late) =
        (Rng::with_seed(seed), 0, vec![], vec![]);
    'game: for level in 0..4 {
        let (pilot, start) = (Pilot::new(&cpc), cpc.frames());
        let (mut before, mut whim) = (things(&cpc), None);
        cpc.hold(Key::JoyFire);
        while cpc.count_marks(Mark::LevelComplete) == level && things(&cpc)[SHIP].is_some() {
            if cpc.frames() > start + 4700 {
                // Guardians must be aimed at in the end.
                whim = None;
            } else if level % 2 == 0 {
                // From beside the wall its bullets miss, so the waves stay whole.
                let (x, y) = ship(&cpc);
                let goal = pilot.gap(cpc.frames(), y - 40).0 + 2;
                whim = Some((((goal - x) / 3).signum(), 0));
            } else if whims.u8(..6) == 0 {
                let mut way = || whims.i16(-1..=1);
                whim = Some((way(), way()));
            }
            let late_before = cpc.late_frames();
            pilot.fly(cpc.set_picture(false), &mut before, whim)?;
            before = things(&cpc);
            if before[FOES].iter().all(Option::is_some) && full_frames < 20 {
                full_frames += count_full_frames(&cpc)?;
            }
            // A guardian takes as long to draw as five foes, and the masks over it as two more.
            let has_guardian = before[GUARDIAN].is_some_and(|it| !it.is_hidden);
            if on_screen(&before) + 6 * usize::from(has_guardian) >= 11 {
                crowds += 1;
                let is_full = on_screen(&before[FOES]) == 10 && on_screen(&before[BULLETS]) == 3;
                full_frames += usize::from(is_full);
                if !is_next_frame_whole(&mut cpc)? {
                    torn.push((level + 1, cpc.frames() - start));
                }
            }
            if cpc.late_frames() != late_before {
                late.push((level + 1, cpc.frames() - start));
            }
            if Some(crowds) == enough_crowds {
                break 'game;
            }
        }
        if level < 3 {
            cpc.release(Key::JoyFire).skip_past(Mark::Play, 0)?;
        }
    }
    assert_eq!(
        (&late[..], &torn[..]),
        (&[][..], &[][..]),
        "by level and frame; {full_frames} full"
    );
    assert!(crowds > 0, "no crowd came");
    Ok((cpc, full_frames))
}
