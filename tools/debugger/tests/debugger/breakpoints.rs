//! Breakpoints, their rules, and what is seen at them.

use crate::support::*;

#[test]
fn a_line_stops_in_each_inlined_copy() {
    let mut debugger = debugger();
    let target = debugger.function("shout").unwrap();
    debugger.add(target, Rules::default()).unwrap();
    for (letter, caller) in [("33", "fourth"), ("10", "fifth")] {
        debugger.go(Forward(Frames(100)));
        assert_eq!(
            (here(&debugger), value(&debugger, "letter").as_str()),
            ("shout", letter)
        );
        assert_eq!(
            debugger.look(|it| it.frames()[1].source.as_ref().unwrap().line),
            line(caller)
        );
    }
}

/// The judge is the harness's own search for a symbol.
#[test]
fn a_function_in_a_bank_is_not_taken_for_another_at_its_address() {
    let mut banks = Vec::new();
    for name in ["take_1", "take_2", "take_3", "take_4", "take_5"] {
        let (mut debugger, mut plain) = (debugger(), machine());
        let target = debugger.function(name).unwrap();
        debugger.add(target, Rules::default()).unwrap();
        plain.run_to(format!("debugged::{name}")).unwrap();
        debugger.go(Forward(Frames(100)));
        assert!(
            (plain.nops()..plain.nops() + 30).contains(&debugger.cpc().nops()),
            "{name}"
        );
        assert_eq!(
            debugger.look(|it| it.frames()[1].name.clone()),
            "debugged::prologue"
        );
        assert_eq!(value(&debugger, "at"), "9");
        banks.extend(plain.resolve(plain.pc()).space.bank());
        assert_eq!(debugger.go(Forward(Frames(30))), Reason::Step, "{name}");
    }
    assert!(banks.len() >= 2, "{banks:?}");
}

/// The interrupt comes at every place in the loop, sooner or later, and must not count twice.
#[test]
fn counts_agree_with_the_programs_own() {
    let mut debugger = at("count");
    let rules = |count| Rules {
        count: Some(count),
        ..Rules::default()
    };
    stop_at(&mut debugger, "update", rules("% 100"));
    for passes in ["100", "200"] {
        debugger.go(Forward(Run));
        assert_eq!(value(&debugger, "PASSES"), passes);
    }
    debugger.go(Backward(Frames(150)));
    debugger.go(Forward(Run));
    assert_eq!(value(&debugger, "PASSES"), "100");

    let mut debugger = at("second");
    stop_at(&mut debugger, "add", rules("== 3"));
    debugger.go(Forward(Run));
    assert_eq!(value(&debugger, "sum"), "53");
    assert_eq!(debugger.go(Forward(Frames(5))), Reason::Step);
}

#[test]
fn conditions_hold_in_both_directions() {
    let mut debugger = at("count");
    stop_at(
        &mut debugger,
        "fall",
        when("me.state.speed < 0 && PASSES % 40 == 0"),
    );
    for (motion, y) in [
        (Forward(Run), "-78"),
        (Forward(Run), "-158"),
        (Backward(Run), "-78"),
    ] {
        debugger.go(motion);
        assert_eq!(value(&debugger, "me.y"), y);
    }
    let id = stop_at(&mut debugger, "plot", when("missing == 1"));
    let Reason::Breakpoint(ids, Some(doubt)) = debugger.go(Forward(Run)) else {
        panic!("no doubt")
    };
    assert!(ids == [id] && doubt.contains("`missing`"), "{doubt}");
}

#[test]
fn expressions_follow_rusts_rules() {
    let mut debugger = at("second");
    debugger.go(Forward(Into));
    let cases = [
        ("numbers", "[3, 50, 200, 7]"),
        ("numbers[2]", "200"),
        ("(*numbers)[1] + 2 * (numbers[0] - 1)", "54"),
        ("-numbers[3] >> 1 == -4 && !(1 | 2 < 3)", "true"),
        ("0x10 + &10 + 0b10 + 'a'", "131"),
        ("true || 1 / 0", "true"),
        ("$hl == $h << 8 | $l", "true"),
    ];
    for (expression, expected) in cases {
        assert_eq!(value(&debugger, expression), expected, "{expression}");
    }
    let (deep, long) = (
        "(".repeat(9000) + "1" + &")".repeat(9000),
        "1+".repeat(9000) + "1",
    );
    for bad in [
        "",
        "1 +",
        "1 / 0",
        "numbers[4]",
        "sum = 1",
        "$zz",
        "#9",
        "1 2",
        "é'",
        "\"",
        "1 << 999",
        &deep,
        &long,
    ] {
        assert!(debugger.look(|it| it.evaluate(0, bad)).is_err(), "{bad}");
    }
}

#[test]
fn objects_are_listed_by_kind() {
    let debugger = at("plot");
    let listed = debugger.look(|scene| {
        let kinds = scene.objects().into_iter();
        Vec::from_iter(kinds.flat_map(|kind| {
            scene
                .children(&kind, 0..9)
                .into_iter()
                .map(move |it| format!("{} {} {}", kind.name, it.name, it.text))
        }))
    });
    assert_eq!(
        listed,
        [
            "Hero #0 x: 10, y: 20, frame: 0, flags: none, state: Hero",
            "Rock #1 x: 30, y: 1, frame: 0, flags: none, state: Rock { speed: 1 }",
            "Rock #2 x: 40, y: -2, frame: 0, flags: none, state: Rock { speed: -2 }",
        ]
    );
    assert_eq!(
        value(&debugger, "objects"),
        "Field { score: 200, lives: 3 }"
    );
}

#[test]
fn statics_of_one_path_each_have_their_own_value() {
    let statics = at("plot").look(|it| it.statics());
    let twins = statics.iter().filter(|it| it.name.ends_with("::TWIN"));
    let mut values = Vec::from_iter(twins.map(|it| it.text.as_str()));
    values.sort_unstable();
    assert_eq!(values, ["[1, 2]", "[3, 4]"]);
}

#[test]
fn a_world_in_a_field_stands_for_the_games_data() {
    let mut debugger = at("count");
    let id = stop_at(&mut debugger, "held", when("holder.1.lives == 3"));
    assert_eq!(
        tap(&mut debugger, Key::H),
        Reason::Breakpoint(vec![id], None)
    );
    let field = debugger.look(|it| it.children(&it.locals(0)[0], 1..2)[0].text.clone());
    assert_eq!(field, value(&debugger, "holder.1"));
    assert!(field.ends_with("lives: 3 }"), "{field}");
}
