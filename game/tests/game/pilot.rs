//! Finds `replays/complete.txt`. After a change to the level, run it with
//! `cargo test -p shrapnel -- --ignored`.
//!
//! It flies under the highest enemy with fire held. When it loses a ship it goes back a little,
//! and flies at random for that stretch.

use rustrad_harness::{Change, Cpc, Key, Model, Result, Script};

use crate::marks::Mark;
use crate::support::{FIRE_FRAME, Random, boot, count, objects};

const STEP_FRAMES: u64 = 8;
const MOVES: [Option<Key>; 5] = [
    None,
    Some(Key::JoyLeft),
    Some(Key::JoyRight),
    Some(Key::JoyDown),
    Some(Key::JoyUp),
];

fn hunt(cpc: &Cpc) -> Option<Key> {
    let objects = objects(cpc);
    let (x, y) = objects[0]?;
    let target = objects[4..]
        .iter()
        .flatten()
        .min_by_key(|enemy| enemy.1)
        .map_or(76, |enemy| enemy.0);
    match target - x {
        ..-4 => Some(Key::JoyLeft),
        5.. => Some(Key::JoyRight),
        _ => (y < 140).then_some(Key::JoyDown),
    }
}

#[test]
#[ignore = "a tool: it writes replays/complete.txt"]
fn find_a_replay_that_wins() -> Result<()> {
    let mut cpc = boot(Model::Cpc464)?;
    cpc.set_picture(false).run_frames(FIRE_FRAME)?;
    cpc.hold(Key::JoyFire);
    // The machine before each step, and the move made in it.
    let mut steps: Vec<(Cpc, Option<Key>)> = Vec::new();
    let (mut random, mut dodging_until, mut whim) = (Random(2), 0, None);
    while count(&cpc, Mark::LevelComplete) == 0 {
        if random.below(2) == 0 {
            whim = MOVES[random.below(MOVES.len())];
        }
        let key = if steps.len() < dodging_until {
            whim
        } else {
            hunt(&cpc)
        };
        steps.push((cpc.clone(), key));
        key.map(|key| cpc.hold(key));
        cpc.run_frames(STEP_FRAMES)?;
        key.map(|key| cpc.release(key));
        if count(&cpc, Mark::ShipLost) != 0 {
            dodging_until = steps.len() + 1;
            steps.truncate(steps.len() - 1 - random.below(6));
            cpc = steps.pop().expect("the first step is safe").0;
        }
    }

    let (mut script, mut held) = (Script::new(), None);
    script.push(FIRE_FRAME, Change::Press(Key::JoyFire));
    for (frame, key) in steps
        .iter()
        .map(|(before, key)| (before.frames(), *key))
        .chain([(cpc.frames(), None)])
    {
        if key != held {
            for change in held
                .map(Change::Release)
                .into_iter()
                .chain(key.map(Change::Press))
            {
                script.push(frame, change);
            }
            held = key;
        }
    }
    let text =
        format!("# Wins the level with no ship lost. Found by tests/game/pilot.rs.\n{script}");
    std::fs::write("replays/complete.txt", text).unwrap();
    Ok(())
}
