//! Keys, joysticks and the mouse, from the matrix to the game.

use fastrand::Rng;
use rustrad::input::{Button, Controls, Key};
use rustrad_harness::{self as harness, Cpc, Result};

use crate::{Case, boot};

const HELD: u8 = 1;
const PRESSED: u8 = 2;
const RELEASED: u8 = 4;

/// The harness's key of the same name, so that the two tables of the matrix check each other.
fn same_key(key: Key) -> harness::Key {
    let name = format!("{key:?}");
    let found = harness::Key::ALL
        .iter()
        .find(|it| format!("{it:?}") == name);
    *found.unwrap_or_else(|| panic!("the harness has no key {name}"))
}

fn started(case: Case) -> Result<Cpc> {
    let mut cpc = boot(case)?;
    cpc.set_picture(false).run_frames(3)?;
    Ok(cpc)
}

/// Has the program poll, and gives what it then writes. Ends at the start of a frame.
fn poll(cpc: &mut Cpc) -> Result<Vec<u8>> {
    let before = cpc.output().len();
    cpc.write("COMMAND", 1u8)?;
    cpc.run_until_mark(2)?;
    cpc.run_nops(harness::NOPS_PER_FRAME - cpc.nops() % harness::NOPS_PER_FRAME)?;
    Ok(cpc.output()[before..].to_vec())
}

fn report_of(keys: &[u8; 80]) -> Vec<u8> {
    let controls = [Controls::KEYS, Controls::JOYSTICK, Controls::JOYSTICK_2];
    let button = |button| {
        controls
            .iter()
            .fold(0, |all, it| all | keys[it.key(button) as usize])
    };
    let pressed = (0..80).filter(|&key| keys[usize::from(key)] & PRESSED != 0);
    keys.iter()
        .copied()
        .chain(Button::ALL.map(button))
        .chain(pressed)
        .collect()
}

#[test]
fn no_press_is_lost_however_seldom_the_game_polls() -> Result<()> {
    for (case, skip) in [(Case::Input, 0), (Case::Mouse, 2)] {
        let mut cpc = started(case)?;
        let (mut random, mut keys) = (Rng::with_seed(11), [0u8; 80]);
        let mut taps = 0;
        for round in 0..160 {
            for frame in 0..random.u8(..6) + u8::from(round < 80) {
                // Each key has a round in which it is tapped; others come and go at random.
                let chosen = (frame < 2 && round < 80).then_some(round);
                let extra = [random.u8(..160), random.u8(..160)];
                let mut moved =
                    Vec::from_iter(chosen.into_iter().chain(extra).filter(|&it| it < 80));
                moved.sort_unstable();
                moved.dedup();
                for index in moved.into_iter().map(usize::from) {
                    keys[index] ^= HELD;
                    if keys[index] & HELD != 0 {
                        keys[index] |= PRESSED;
                        cpc.hold(same_key(Key::ALL[index]));
                    } else {
                        keys[index] |= RELEASED;
                        cpc.release(same_key(Key::ALL[index]));
                    }
                }
                cpc.run_frames(1)?;
            }
            assert_eq!(poll(&mut cpc)?[skip..], report_of(&keys), "round {round}");
            taps += keys.iter().filter(|&&it| it == PRESSED | RELEASED).count();
            keys = keys.map(|state| state & HELD);
        }
        assert!(taps > 20);
    }
    Ok(())
}

#[test]
fn the_second_joystick_is_on_the_keys_that_it_shares() -> Result<()> {
    let mut cpc = started(Case::Input)?;
    use harness::Key::{Joy2Down, Joy2Fire, Joy2Left, Joy2Right, Joy2Up};
    for (button, key) in [Joy2Up, Joy2Down, Joy2Left, Joy2Right, Joy2Fire]
        .into_iter()
        .enumerate()
    {
        cpc.hold(key).run_frames(1)?;
        assert_eq!(poll(&mut cpc)?[80 + button], HELD | PRESSED);
    }
    Ok(())
}

#[test]
fn the_mouse_counts_every_step_and_works_the_pad() -> Result<()> {
    let mut cpc = started(Case::Mouse)?;
    cpc.move_mouse(23, -2).run_frames(6)?;
    let report = poll(&mut cpc)?;
    assert_eq!([report[0] as i8, report[1] as i8], [23, -2]);
    assert_eq!(
        report[82..87],
        [PRESSED | RELEASED, 0, 0, PRESSED | RELEASED, 0]
    );

    cpc.move_mouse(-400, 1)
        .hold(harness::Key::MouseLeft)
        .run_frames(30)?;
    let report = poll(&mut cpc)?;
    assert_eq!([report[0] as i8, report[1] as i8], [-128, 1]);
    assert_eq!(
        report[82..87],
        [0, PRESSED | RELEASED, HELD | PRESSED, 0, HELD | PRESSED]
    );
    Ok(())
}

#[test]
fn keys_type_the_characters_that_scripts_call_them_by() {
    for key in Key::ALL {
        if let [character] = same_key(key).to_string().as_bytes() {
            assert_eq!(key.ascii(), Some(character.to_ascii_uppercase()));
        }
    }
    assert_eq!(
        [Key::Space, Key::Comma, Key::F1].map(Key::ascii),
        [Some(b' '), Some(b','), None]
    );
}

#[test]
fn each_fire_button_has_its_own_key() -> Result<()> {
    let mut cpc = Cpc::boot(&crate::build("buttons"), harness::Model::Cpc464)?;
    for (key, expected) in [
        (Key::Space, [1, 0]),
        (Key::M, [2, 0]),
        (Key::Z, [4, 0]),
        (Key::N, [0, 0]),
        (Key::JoyFire, [0, 1]),
        (Key::JoyFire2, [0, 2]),
        (Key::JoyFire3, [0, 4]),
    ] {
        cpc.hold(same_key(key)).run_frames(4)?;
        assert!(cpc.output().ends_with(&expected), "{key:?}");
        cpc.release(same_key(key));
    }
    Ok(())
}
