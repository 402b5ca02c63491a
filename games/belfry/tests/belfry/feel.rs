//! How Wren answers the joystick, at the start of the first level.

use std::sync::{LazyLock, Mutex};

use rustrad_harness::{Cpc, Key, Result};

use crate::chart::Chart;
use crate::marks::Mark;
use crate::model::Stick;
use crate::support::*;

const STILL: Stick = Stick {
    dx: 0,
    dy: 0,
    jump: false,
    ring: false,
};
const JUMP: Stick = Stick {
    jump: true,
    ..STILL
};
const RIGHT: Stick = Stick { dx: 1, ..STILL };
const LEFT: Stick = Stick { dx: -1, ..STILL };
/// The line of the street.
const STREET: i16 = 232;

fn in_the_lane() -> Cpc {
    static START: LazyLock<Mutex<Cpc>> = LazyLock::new(|| Mutex::new(at_level(0).unwrap()));
    START.lock().unwrap().clone()
}

/// Holds the joystick in each way for some passes, and gives the highest line that her feet reach.
fn play(cpc: &mut Cpc, holds: &[(Stick, usize)]) -> Result<i16> {
    let mut highest = feet(cpc).1;
    for &(stick, passes) in holds {
        for _ in 0..passes {
            pass(cpc, stick)?;
            highest = highest.min(feet(cpc).1);
        }
    }
    Ok(highest)
}

#[test]
fn a_jump_is_higher_the_longer_it_is_held() -> Result<()> {
    let height =
        |held| play(&mut in_the_lane(), &[(JUMP, held), (STILL, 12)]).map(|top| STREET - top);
    assert_eq!(
        [height(1)?, height(3)?, height(5)?, height(9)?],
        [12, 23, 32, 35]
    );
    Ok(())
}

#[test]
fn a_jump_counts_just_before_she_lands_and_just_after_she_leaves_an_edge() -> Result<()> {
    for (wait, jumps) in [(6, false), (9, true)] {
        let mut cpc = in_the_lane();
        play(&mut cpc, &[(JUMP, 9), (STILL, wait), (JUMP, 12)])?;
        assert_eq!(feet(&cpc).1 < STREET, jumps, "{wait} passes from the top");
    }
    // Onto the first step, which is 16 lines high, and back to its edge.
    let mut on_the_step = in_the_lane();
    play(
        &mut on_the_step,
        &[(RIGHT, 36), (Stick { dx: 1, ..JUMP }, 6), (STILL, 14)],
    )?;
    let chart = Chart::load(0);
    assert_eq!(feet(&on_the_step).1, STREET - 16);
    while chart.has_floor(feet(&on_the_step)) {
        pass(&mut on_the_step, LEFT)?;
    }
    for (late, jumps) in [(1, true), (2, false)] {
        let highest = play(
            &mut on_the_step.clone(),
            &[(LEFT, late), (JUMP, 2), (STILL, 1)],
        )?;
        assert_eq!(highest < STREET - 16, jumps, "{late} passes past the edge");
    }
    Ok(())
}

#[test]
fn spikes_cost_her_hearts_then_lives_and_then_the_game() -> Result<()> {
    let mut cpc = in_the_lane();
    for lives_left in [3, 2, 1] {
        let start = cpc.frames();
        cpc.set_picture(true).run_frames(4)?;
        assert_eq!((lives(&cpc), feet(&cpc)), (lives_left, (16, STREET)));
        cpc.set_picture(false);
        let lost = cpc.count_marks(Mark::LifeLost);
        while cpc.count_marks(Mark::LifeLost) == lost {
            let (x, jump) = (feet(&cpc).0, (cpc.frames() - start) % 48 < 24);
            pass(
                &mut cpc,
                Stick {
                    dx: (312 - x).signum(),
                    jump: jump && x < 260,
                    ..STILL
                },
            )?;
        }
        pass(&mut cpc, STILL)?;
        cpc.skip_past(
            if lives_left > 1 {
                Mark::Play
            } else {
                Mark::GameOver
            },
            0,
        )?;
    }
    assert_eq!(cpc.count_marks(Mark::Hurt), 12);
    cpc.skip_past(Mark::Page, 3)?;
    assert_frame(&cpc, "game-over");
    Ok(())
}

#[test]
fn a_shallow_pool_costs_one_heart_and_she_floats_back_to_its_bank() -> Result<()> {
    const BANK: i16 = 88;
    const POOL: std::ops::Range<i16> = 184..208;
    let mut cpc = at_level(3)?;
    // Her bell clears the way.
    let onwards = Stick {
        ring: true,
        ..RIGHT
    };
    while feet(&cpc).1 <= BANK {
        assert!(feet(&cpc).0 < POOL.end, "she has passed the pool");
        pass(&mut cpc, onwards)?;
    }
    let hurts = cpc.count_marks(Mark::Hurt);
    play(&mut cpc, &[(STILL, 40)])?;
    assert_eq!(
        (cpc.count_marks(Mark::Hurt) - hurts, feet(&cpc).1),
        (1, BANK)
    );
    Ok(())
}

#[test]
fn a_pause_stops_her_and_the_tune_and_del_gives_up() -> Result<()> {
    let mut cpc = in_the_lane();
    cpc.set_picture(true).tap_each(&[Key::Esc], MENU_PAUSE)?;
    play(&mut cpc, &[(RIGHT, 4), (STILL, 1)])?;
    assert_eq!(
        (feet(&cpc).0, &cpc.psg_registers()[8..11]),
        (16, &[0; 3][..])
    );
    assert_frame(&cpc, "paused");
    cpc.tap_each(&[Key::JoyFire], MENU_PAUSE)?;
    play(&mut cpc, &[(RIGHT, 4), (STILL, 2)])?;
    assert_eq!((feet(&cpc).0, lives(&cpc), cpc.late_frames()), (24, 3, 0));
    assert_ne!(cpc.psg_registers()[8..11], [0; 3]);
    cpc.tap_each(&[Key::Esc, Key::Del], MENU_PAUSE)?;
    cpc.run_frames(20)?;
    assert_eq!(cpc.count_marks(Mark::GameOver), 1);
    Ok(())
}

/// Saving the shadow registers in every interrupt, and not only round the sound, would add 180.
#[test]
fn the_interrupts_own_code_takes_under_820_nops_a_frame() -> Result<()> {
    let mut cpc = at_level(3)?;
    cpc.start_profile().run_frames(20)?;
    let functions = cpc.take_profile().by_function();
    let own = functions
        .iter()
        .filter(|it| it.0.contains("interrupt::root"));
    let nops = own.map(|it| it.1).sum::<u64>() / 20;
    assert!((500..820).contains(&nops), "{nops}");
    Ok(())
}
