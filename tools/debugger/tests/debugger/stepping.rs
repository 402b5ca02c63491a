//! Steps go where the source says.

use rustrad_harness::{FaultKind, NOPS_PER_FRAME};

use crate::support::*;

fn walk(
    debugger: &mut Debugger,
    motion: rustrad_debugger::Motion,
    steps: usize,
) -> Vec<&'static str> {
    let step = |_| {
        debugger.go(motion);
        here(debugger)
    };
    (0..steps).map(step).collect()
}

#[test]
fn next_passes_over_real_and_inlined_calls() {
    let mut debugger = at("first");
    assert_eq!(
        walk(&mut debugger, Forward(Over), 4),
        ["second", "third", "fourth", "fifth"]
    );
    assert_eq!(debugger.take_output(), b"260!");
    assert_eq!(
        walk(&mut debugger, Backward(Over), 5),
        ["fourth", "third", "second", "first", "prologue"]
    );
}

#[test]
fn step_enters_the_games_functions_and_finish_leaves_them() {
    let mut debugger = at("second");
    debugger.go(Forward(Into));
    let names = debugger.look(|it| Vec::from_iter(it.frames().iter().map(|it| it.name.clone())));
    assert_eq!(names[..2], ["debugged::add_up", "debugged::prologue"]);
    assert_eq!(walk(&mut debugger, Forward(Out), 1), ["third"]);
    // `write_decimal` is Rustrad's.
    assert_eq!(
        walk(&mut debugger, Forward(Into), 4),
        ["fourth", "shout", "fifth", "shout"]
    );
    assert_eq!(walk(&mut debugger, Backward(Out), 1), ["fifth"]);

    let mut debugger = at("update");
    let lines = walk(&mut debugger, Forward(Into), 12);
    assert!(
        lines.contains(&"fall") && lines.contains(&"plot"),
        "{lines:?}"
    );
}

#[test]
fn frames_are_stepped_both_ways() {
    let mut debugger = at("count");
    let first = debugger.cpc().frames();
    for (motion, frame) in [
        (Forward(Frames(70)), 70),
        (Backward(Frames(1)), 69),
        (Backward(Frames(30)), 39),
        (Forward(Frames(1)), 40),
    ] {
        debugger.go(motion);
        assert_eq!(debugger.cpc().frames(), first + frame);
        assert!(debugger.cpc().nops() % NOPS_PER_FRAME < 8);
    }
    assert!(debugger.elapsed().abs_diff(NOPS_PER_FRAME as i64) < 8);
}

#[test]
fn a_panic_and_a_fault_stop_where_they_happen() {
    let mut debugger = at("count");
    let Reason::Fault(fault) = tap(&mut debugger, Key::U) else {
        panic!("no fault")
    };
    assert_eq!(
        (fault.kind, here(&debugger)),
        (FaultKind::WriteToCode, "spoil")
    );
    assert_eq!(debugger.cpc().pc(), fault.location.address);

    let mut debugger = at("count");
    let reasons = [0; 3].map(|_| tap(&mut debugger, Key::Space));
    let [Reason::Step, Reason::Step, Reason::Fault(fault)] = &reasons else {
        panic!("{reasons:?}")
    };
    assert_eq!((fault.kind, here(&debugger)), (FaultKind::Panic, "die"));
    assert_eq!(
        (
            fault.message.as_str(),
            value(&debugger, "objects.lives").as_str()
        ),
        ("no lives are left", "0")
    );
    assert_eq!(debugger.go(Forward(Run)), reasons[2]);
}

#[test]
fn an_exit_can_be_gone_back_from() {
    let mut debugger = at("count");
    assert_eq!(tap(&mut debugger, Key::Q), Reason::Exit(3));
    assert_eq!(debugger.go(Forward(Over)), Reason::Exit(3));
    debugger.go(Backward(Frames(2)));
    assert_eq!(debugger.cpc().exit_code(), None);
    assert_eq!(debugger.go(Forward(Run)), Reason::Exit(3));
}

#[test]
fn a_step_out_into_the_engine_ends_at_the_games_next_line() {
    let mut debugger = at("fall");
    assert_eq!(
        walk(&mut debugger, Forward(Over), 3),
        ["score", "fall", "score"]
    );
    assert_eq!(
        walk(&mut debugger, Backward(Over), 3),
        ["fall", "score", "fall"]
    );
    // The other rock's update is passed over.
    assert_eq!(walk(&mut debugger, Forward(Out), 1), ["plot"]);
}

#[test]
fn a_function_that_is_cut_into_parts_is_still_one() {
    let mut debugger = debugger();
    let target = debugger.function("in_parts").unwrap();
    assert_eq!(target.copies(), 1);
    debugger.add(target, Rules::default()).unwrap();
    debugger.go(Forward(Frames(100)));
    let (mut lines, mut was_in_part) = (Vec::new(), false);
    while here(&debugger) != "whole 6" {
        lines.push(here(&debugger));
        let caller = debugger.look(|it| it.frames()[1].name.clone());
        assert_eq!(caller, "debugged::main");
        let (image, cpc) = (debugger.cpc().image().unwrap(), debugger.cpc());
        let function = image.function_at(cpc.resolve(cpc.pc())).unwrap();
        was_in_part |= function.name.contains("{part ");
        debugger.go(Forward(Over));
    }
    assert!(
        was_in_part && lines.windows(2).all(|it| it[0] != it[1]),
        "{lines:?}"
    );
    assert!(
        (1..=5).all(|it| lines.contains(&&*format!("whole {it}"))),
        "{lines:?}"
    );
    lines.insert(0, "parts");
    lines.reverse();
    assert_eq!(walk(&mut debugger, Backward(Over), lines.len()), lines);
}
