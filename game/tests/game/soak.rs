//! Seeded random input. `SOAK_FRAMES` sets how long for.

use rustrad_harness::{Key, Model, Result};

use crate::marks::Mark;
use crate::support::{Random, boot, count};

#[test]
fn random_input_causes_no_fault_late_frame_or_damage_to_the_walls() -> Result<()> {
    const KEYS: [Key; 9] = [
        Key::Q,
        Key::A,
        Key::O,
        Key::P,
        Key::Space,
        Key::JoyLeft,
        Key::JoyRight,
        Key::JoyFire,
        Key::Down,
    ];
    let frames = std::env::var("SOAK_FRAMES").map_or(8000, |frames| frames.parse().unwrap());
    let (mut cpc, mut random) = (boot(Model::Cpc6128)?, Random(0x5EED));
    cpc.set_picture(false).run_until_mark(Mark::Title as u8)?;
    let walls = |ram: &[u8]| -> Vec<u8> {
        let lines = [0x8000, 0xC000]
            .into_iter()
            .flat_map(|bank| (0..176).map(move |y| bank + y % 8 * 0x800 + y / 8 * 80));
        lines
            .flat_map(|line| [&ram[line..][..12], &ram[line + 68..][..12]].concat())
            .collect()
    };
    let clean_walls = walls(cpc.ram());

    while cpc.frames() < frames {
        let key = KEYS[random.below(KEYS.len())];
        if cpc.is_held(key) {
            cpc.release(key)
        } else {
            cpc.hold(key)
        };
        if random.below(400) == 0 {
            cpc.tap(Key::Esc)?;
        }
        cpc.run_frames(1 + random.below(10) as u64)?;
        assert!(walls(cpc.ram()) == clean_walls, "frame {}", cpc.frames());
    }
    assert_eq!((cpc.exit_code(), cpc.late_frames()), (None, 0));
    // A hang would have stopped the games from coming.
    assert!(count(&cpc, Mark::GameOver) as u64 >= frames / 8000);
    Ok(())
}
