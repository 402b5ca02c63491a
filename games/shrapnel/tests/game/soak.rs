//! Seeded random input. `SOAK_FRAMES` sets how long for.

use fastrand::Rng;
use rustrad_harness::{Key, Model, Result};

use crate::marks::Mark;
use crate::support::boot;

/// No screen waits longer than this for the keys that come here, and no level has no mark for as long.
const MOST_FRAMES_WITHOUT_A_MARK: u64 = 10_000;

#[test]
fn random_input_causes_no_panic_hang_fault_or_late_frame() -> Result<()> {
    use Key::*;
    const KEYS: [Key; 12] = [
        Q, A, O, P, Space, JoyUp, JoyDown, JoyLeft, JoyRight, JoyFire, JoyFire, Space,
    ];
    let mut left: u64 = std::env::var("SOAK_FRAMES").map_or(8000, |frames| frames.parse().unwrap());
    let (mut random, mut boots, mut turns, mut games) = (Rng::with_seed(0x5EED), 0, 0, 0);
    // The menu's QUIT is chosen now and then.
    while left > 0 {
        let mut cpc = boot(Model::ALL[boots % Model::ALL.len()])?;
        cpc.set_picture(false);
        let (mut marks, mut last_mark) = (0, 0);
        while cpc.frames() < left && cpc.exit_code().is_none() {
            let key = KEYS[random.usize(..KEYS.len())];
            _ = if cpc.is_held(key) {
                cpc.release(key)
            } else {
                cpc.hold(key)
            };
            match random.usize(..400) {
                0 => cpc.tap(Esc)?,
                1..5 => {
                    _ = cpc.move_mouse(
                        random.usize(..41) as i16 - 20,
                        random.usize(..21) as i16 - 10,
                    )
                }
                _ => {}
            }
            cpc.run_frames(1 + random.usize(..6) as u64)?;
            if cpc.marks().len() != marks {
                (marks, last_mark) = (cpc.marks().len(), cpc.frames());
            }
            assert!(
                cpc.frames() - last_mark < MOST_FRAMES_WITHOUT_A_MARK,
                "a hang"
            );
        }
        assert_eq!((cpc.exit_code().unwrap_or(0), cpc.late_frames()), (0, 0));
        left = left.saturating_sub(cpc.frames());
        boots += 1;
        turns += cpc.count_marks(Mark::Play);
        games += cpc.count_marks(Mark::GameOver);
        println!("{boots} starts, {turns} turns, {games} games over; {left} frames to go");
    }
    assert!(turns > 0);
    Ok(())
}
