//! The title, the pause and the sums.

use rustrad_harness::{Config, CrtcType, Key, Model, Result};

use crate::marks::Mark::{GameOver, Play, Title};
use crate::score::{Points, Score};
use crate::support::{Random, assert_frame, assert_stages, boot, count, flying, objects, panel};

#[test]
fn the_title_stands_still_on_every_machine() -> Result<()> {
    for (model, crtc) in Model::ALL.into_iter().cycle().zip(CrtcType::ALL) {
        let mut cpc = boot(Config::new(model).crtc(crtc))?;
        cpc.run_until_mark(Title as u8)?;
        cpc.run_frames(2)?;
        assert_frame(&cpc, "title");
        let title = cpc.screen().clone();
        cpc.run(Some(60), |cpc| {
            assert!(cpc.screen().colours() == title.colours())
        })?;
        assert_eq!(panel(&cpc), (0, 3, 5000));
    }
    Ok(())
}

#[test]
fn esc_pauses_and_then_gives_up() -> Result<()> {
    let mut cpc = flying(Key::Space)?;
    cpc.run_frames(120)?;
    cpc.tap(Key::Esc)?;
    let frozen = objects(&cpc);
    cpc.run_frames(50)?;
    assert_frame(&cpc, "paused");
    assert_eq!(objects(&cpc), frozen);

    cpc.tap(Key::Space)?;
    cpc.run_frames(30)?;
    assert_ne!(objects(&cpc), frozen);
    for _ in 0..2 {
        cpc.tap(Key::Esc)?;
        cpc.run_frames(30)?;
    }
    cpc.run_until(|cpc| count(cpc, Title) == 2)?;
    assert_stages(&cpc, &[Title, Play, GameOver, Title]);
    assert_eq!(cpc.late_frames(), 0);
    Ok(())
}

#[test]
fn a_score_in_digits_equals_one_in_binary() {
    let (mut random, mut score, mut expected) = (Random(1), Score::ZERO, 0);
    for _ in 0..1500 {
        let points = 10 * random.below(100);
        score.add(Points::new(points as u16));
        expected += points;
        assert_eq!(score.0, format!("{expected:06}").as_bytes());
    }
}
