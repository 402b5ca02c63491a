//! Watches on memory, on locals and on pixels.

use rustrad_debugger::Target;

use crate::support::*;

fn target(debugger: &Debugger, expression: &str) -> Target {
    debugger
        .look(|it| {
            it.target(
                Some(it.own_frame()),
                &it.evaluate(it.own_frame(), expression)?,
            )
        })
        .unwrap()
}

fn story(reason: Reason) -> String {
    let Reason::Watch(_, story) = reason else {
        panic!("{reason:?}")
    };
    story
}

fn told(change: &str, comment: &str) -> String {
    let file = std::path::Path::new("src/bin/debugged.rs").display();
    format!("{change}, written at {file}:{}", line(comment))
}

#[test]
fn a_word_is_one_write_and_is_never_seen_half_done() {
    let mut debugger = at("count");
    debugger
        .add(target(&debugger, "objects.score"), Rules::default())
        .unwrap();
    let change = |score| {
        told(
            &format!("objects.score: {score} -> {}", score + 100),
            "score",
        )
    };
    for score in (0..3000).step_by(100) {
        assert_eq!(story(debugger.go(Forward(Run))), change(score));
        assert_eq!(
            value(&debugger, "OBJECTS.game.score"),
            (score + 100).to_string()
        );
    }
    for score in [2900, 2800, 2700, 2600, 2500] {
        assert_eq!(story(debugger.go(Backward(Run))), change(score));
        assert_eq!(
            (here(&debugger), value(&debugger, "world.score")),
            ("score", score.to_string())
        );
    }
}

#[test]
fn the_last_write_is_found_long_after() {
    let mut debugger = at("count");
    let lives = target(&debugger, "objects.lives");
    tap(&mut debugger, Key::Space);
    debugger.go(Forward(Frames(400)));
    assert_eq!(
        story(debugger.go_to_last_write(lives).unwrap()),
        told("objects.lives: 3 -> 2", "hurt")
    );
    assert_eq!(here(&debugger), "hurt");

    let (now, unwritten) = (debugger.cpc().nops(), target(&debugger, "take_1::TABLE[5]"));
    assert!(debugger.go_to_last_write(unwritten).is_err());
    assert_eq!(debugger.cpc().nops(), now);
}

#[test]
fn a_local_is_followed_through_the_registers() {
    let mut debugger = at("add");
    debugger
        .add(target(&debugger, "sum"), Rules::default())
        .unwrap();
    for change in ["0 -> 3", "3 -> 53", "53 -> 253"] {
        assert_eq!(
            story(debugger.go(Forward(Run))),
            told(&format!("sum: {change}"), "add")
        );
    }
    debugger.go(Backward(Run));
    assert_eq!(
        (here(&debugger), value(&debugger, "sum").as_str()),
        ("add", "53")
    );
}

#[test]
fn a_pixel_is_told_from_its_neighbours_in_the_byte() {
    let mut debugger = at("count");
    debugger.go(Forward(Frames(120)));
    for x in [102, 101, 64, 7] {
        let pixel = debugger.pixel(x, 50).unwrap();
        assert!(story(debugger.go_to_last_write(pixel).unwrap()).contains("pen 0 -> pen 3"));
        assert_eq!(
            (here(&debugger), value(&debugger, "PASSES")),
            ("plot", x.to_string())
        );
    }
    assert!(
        debugger.pixel(320, 0).is_err()
            && debugger.pixel(0, 200).is_err()
            && debugger.pixel(319, 199).is_ok()
    );
}

/// Without `$frame` the condition is tried on the journal.
#[test]
fn a_watchs_own_name_in_its_condition_means_what_is_watched() {
    for more in ["", " && $frame > 0"] {
        let mut debugger = at("score");
        let target = debugger.look(|it| it.target(Some(0), &it.evaluate(0, "world.score")?));
        debugger.go(Forward(Frames(250)));
        let condition = format!("world.score == 12000{more}");
        debugger.add(target.unwrap(), when(&condition)).unwrap();
        let Reason::Watch(_, story) = debugger.go(Backward(Run)) else {
            panic!("no stop")
        };
        assert!(story.starts_with("world.score: 11900 -> 12000,"), "{story}");
        // `main` has no `world` where it first writes the score.
        assert_eq!(debugger.go(Backward(Run)), Reason::StartOfHistory);
    }
}
