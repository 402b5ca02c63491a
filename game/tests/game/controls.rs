//! Flying and shooting.

use rustrad_harness::{Key, Result};

use crate::support::{flying, objects};

#[test]
fn each_set_of_controls_flies_the_ship_to_each_edge_and_fires() -> Result<()> {
    for [up, down, left, right, fire] in [
        [Key::Q, Key::A, Key::O, Key::P, Key::Space],
        [Key::Up, Key::Down, Key::Left, Key::Right, Key::Space],
        [
            Key::JoyUp,
            Key::JoyDown,
            Key::JoyLeft,
            Key::JoyRight,
            Key::JoyFire,
        ],
    ] {
        let start = flying(fire)?;
        assert_eq!(objects(&start)[0], Some((76, 152)));
        for (key, edge) in [
            (up, (76, 40)),
            (down, (76, 160)),
            (left, (24, 152)),
            (right, (126, 152)),
        ] {
            let mut cpc = start.clone();
            cpc.hold(key).run_frames(64)?;
            assert_eq!(objects(&cpc)[0], Some(edge), "{key}");
        }
        let mut cpc = start.clone();
        cpc.hold(fire).run_frames(42)?;
        let columns: Vec<i16> = objects(&cpc)[1..4]
            .iter()
            .flatten()
            .map(|bullet| bullet.0)
            .collect();
        assert_eq!(columns, [80; 3], "{fire}");
    }
    Ok(())
}

#[test]
fn the_game_is_silent_until_the_ship_fires() -> Result<()> {
    let mut cpc = flying(Key::Space)?;
    cpc.record_sound(22_050);
    let mut swing = |key: Option<Key>| -> Result<i32> {
        key.map(|key| cpc.hold(key));
        cpc.run_frames(20)?;
        let left: Vec<i32> = cpc
            .take_sound()
            .samples()
            .iter()
            .step_by(2)
            .map(|&level| level.into())
            .collect();
        Ok(left.iter().max().unwrap() - left.iter().min().unwrap())
    };
    assert_eq!(swing(None)?, 0);
    assert!(swing(Some(Key::Space))? > 1000);
    Ok(())
}
