//! Flying and shooting, with each of the controls.

use rustrad_harness::{Cpc, Key, Result};

use crate::marks::Mark;
use crate::support::*;

const JOYSTICK: [Key; 5] = [
    Key::JoyUp,
    Key::JoyDown,
    Key::JoyLeft,
    Key::JoyRight,
    Key::JoyFire,
];

fn bullets(cpc: &Cpc) -> Vec<i16> {
    things(cpc)[BULLETS]
        .iter()
        .flatten()
        .map(|it| it.x)
        .collect()
}

fn assert_flies(start: &Cpc, [up, down, left, right, fire]: [Key; 5]) -> Result<()> {
    assert_eq!(ship(start), (60, 148));
    for (key, place) in [
        (up, (60, 108)),
        (down, (60, 160)),
        (left, (40, 148)),
        (right, (80, 148)),
    ] {
        let mut cpc = start.clone();
        cpc.hold(key).run_frames(20)?;
        cpc.release(key).run_frames(3)?;
        assert_eq!(ship(&cpc), place, "{key}");
    }
    let mut cpc = start.clone();
    cpc.hold(fire).run_frames(30)?;
    assert_eq!(bullets(&cpc), [62; 3], "{fire}");
    Ok(())
}

#[test]
fn whichever_of_the_keys_and_the_joystick_starts_the_game_flies_the_ship() -> Result<()> {
    let title = at_title()?;
    let keys = [Key::Q, Key::A, Key::O, Key::P, Key::Space];
    for (own, other) in [(keys, JOYSTICK), (JOYSTICK, keys)] {
        let mut cpc = take_off(title.clone(), own[4])?;
        assert_flies(&cpc, own)?;
        cpc.hold(other[0]).hold(other[4]).run_frames(20)?;
        assert_eq!((ship(&cpc), bullets(&cpc)), ((60, 148), vec![]));
    }
    Ok(())
}

#[test]
fn keys_can_be_defined() -> Result<()> {
    let mut cpc = at_title()?;
    cpc.tap_each(&[Key::Up, Key::Up, Key::Up, Key::Space], MENU_PAUSE)?;
    cpc.run_frames(40)?;
    // Esc leaves a key as it was.
    cpc.tap_each(&[Key::W, Key::S, Key::Esc, Key::D, Key::Return], MENU_PAUSE)?;
    assert_frame(&cpc, "keys");
    cpc.skip_past(Mark::Title, 5)?;
    cpc.tap_each(&[Key::S, Key::S, Key::S], MENU_PAUSE)?;
    let cpc = take_off(cpc, Key::Return)?;
    assert_flies(&cpc, [Key::W, Key::S, Key::O, Key::D, Key::Return])
}

#[test]
fn the_menu_still_works_when_both_fire_buttons_are_defined_as_directions() -> Result<()> {
    use Key::*;
    let mut cpc = at_title()?;
    cpc.tap_each(&[Up, Up, Up, Space], MENU_PAUSE)?;
    cpc.run_frames(40)?;
    cpc.tap_each(&[Space, JoyFire, Esc, Esc, JoyUp], MENU_PAUSE)?;
    cpc.skip_past(Mark::Title, 5)?;
    cpc.tap_each(&[JoyFire, JoyFire, JoyFire], MENU_PAUSE)?;
    assert_eq!(take_off(cpc, JoyUp)?.count_marks(Mark::Play), 1);
    Ok(())
}

#[test]
fn the_mouse_moves_the_ship_a_pixel_a_step() -> Result<()> {
    let mut cpc = at_title()?;
    cpc.tap_each(
        &[Key::Down, Key::Down, Key::Left, Key::Up, Key::Up],
        MENU_PAUSE,
    )?;
    assert_eq!(text(&cpc, 68, 130, 8), "MOUSE   ");
    let mut cpc = take_off(cpc, Key::Space)?;
    for _ in 0..10 {
        cpc.move_mouse(2, -1).run_frames(2)?;
    }
    cpc.hold(Key::JoyFire).run_frames(26)?;
    assert_eq!((ship(&cpc), bullets(&cpc)), ((80, 128), vec![82; 3]));
    Ok(())
}

#[test]
fn walls_are_deadly_and_a_first_timer_survives_half_a_minute() -> Result<()> {
    let start = take_off(at_title()?, Key::JoyFire)?;
    for key in [Key::JoyLeft, Key::JoyRight] {
        let mut cpc = start.clone();
        cpc.set_picture(false).hold(key).run_frames(50)?;
        assert_eq!(cpc.count_marks(Mark::ShipLost), 0);
        cpc.run_frames(12)?;
        assert_eq!(cpc.count_marks(Mark::ShipLost), 1);
    }
    // One who has found only the fire button, and one who has not.
    for (keys, lost) in [(&[Key::JoyFire][..], 0), (&[], 1)] {
        let mut cpc = start.clone();
        keys.iter().for_each(|&key| _ = cpc.hold(key));
        cpc.set_picture(false).run_frames(1500)?;
        assert_eq!(cpc.count_marks(Mark::ShipLost), lost, "{keys:?}");
    }
    Ok(())
}
