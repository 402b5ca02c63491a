//! Going back gives the very state that was there.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustrad_debugger::KEPT_FRAMES;
use rustrad_harness::Drive;

use crate::support::*;

/// All that can be seen of a machine.
fn state(cpc: &Cpc) -> (u64, u16, u64) {
    let mut hasher = DefaultHasher::new();
    (
        cpc.ram(),
        cpc.ram_map(),
        cpc.registers(),
        cpc.sp(),
        cpc.interrupts_enabled(),
    )
        .hash(&mut hasher);
    (
        cpc.screen(),
        cpc.beam_line(),
        cpc.beam_column(),
        cpc.palette(),
        cpc.psg_registers(),
    )
        .hash(&mut hasher);
    cpc.disc(Drive::A).unwrap().to_bytes().hash(&mut hasher);
    (cpc.nops(), cpc.pc(), hasher.finish())
}

/// The judge is a machine with no debugger, which runs straight from the start.
#[test]
fn after_any_moves_the_machine_is_as_a_plain_run_has_it() {
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut debugger, mut inputs) = (at("count"), Vec::new());
        let mut seen = Vec::new();
        // First some play, with keys at any moment and a save.
        for turn in 0..24 {
            let key = if turn < 2 { Key::S } else { Key::P };
            let change = if turn % 2 == 0 {
                Change::Press(key)
            } else {
                Change::Release(key)
            };
            inputs.push((debugger.cpc().nops(), change));
            debugger.apply(change);
            debugger.go(Forward(Frames(random.u64(3..25))));
            for _ in 0..random.u8(0..3) {
                debugger.go(Forward(Into));
            }
        }
        for _ in 0..40 {
            let strides = [
                Into,
                Over,
                Instruction,
                InstructionOver,
                Frames(1),
                Frames(random.u64(2..60)),
            ];
            let (stride, before) = (random.choice(strides).unwrap(), debugger.cpc().nops());
            let is_back = random.u8(0..3) > 0;
            debugger.go(if is_back {
                Backward(stride)
            } else {
                Forward(stride)
            });
            assert!(debugger.cpc().nops() == before || (debugger.cpc().nops() < before) == is_back);
            seen.push(state(debugger.cpc()));
        }

        seen.sort_unstable();
        let (mut plain, mut inputs) = (machine(), inputs.into_iter().peekable());
        for expected in seen {
            while let Some((nops, change)) = inputs.next_if(|it| it.0 < expected.0) {
                plain.run_nops(nops - plain.nops()).unwrap();
                plain.apply(change);
            }
            plain.run_nops(expected.0 - plain.nops()).unwrap();
            assert_eq!(state(&plain), expected, "seed {seed}");
        }
    }
}

#[test]
fn steps_back_retrace_the_steps_forwards() {
    for (start, stride) in [
        ("prologue", Into),
        ("count", Into),
        ("count", Over),
        ("count", Instruction),
    ] {
        let mut debugger = at(start);
        let mut trail = Vec::new();
        for _ in 0..40 {
            trail.push((debugger.cpc().nops(), here(&debugger)));
            assert_eq!(debugger.go(Forward(stride)), Reason::Step);
        }
        for expected in trail.into_iter().rev() {
            debugger.go(Backward(stride));
            assert_eq!(debugger.cpc().nops(), expected.0, "{stride:?} from {start}");
            assert!(stride == Instruction || here(&debugger) == expected.1);
        }
    }
}

#[test]
fn a_save_is_undone_and_done_again() {
    let mut debugger = at("count");
    let files = |it: &Debugger| it.cpc().disc(Drive::A).unwrap().files().unwrap().len();
    stop_at(&mut debugger, "saved", Rules::default());
    tap(&mut debugger, Key::S);
    debugger.go(Forward(Frames(500)));
    let saved = state(debugger.cpc());
    assert_eq!((here(&debugger), files(&debugger)), ("saved", 1));
    assert_eq!(debugger.go(Backward(Run)), Reason::StartOfHistory);
    assert_eq!(files(&debugger), 0);
    debugger.go(Forward(Frames(500)));
    assert_eq!(state(debugger.cpc()), saved);
}

#[test]
fn recorded_keys_stand_until_the_player_presses_one() {
    let mut debugger = at("count");
    let play = |debugger: &mut Debugger, keys: &[Key]| {
        debugger.start(Forward(Frames(60)));
        while {
            debugger.hold(keys);
            debugger.poll().is_none()
        } {}
        (value(debugger, "#0.x"), value(debugger, "objects.lives"))
    };
    play(&mut debugger, &[]);
    let first = play(&mut debugger, &[Key::P]);
    assert!(first.0.parse::<i16>().unwrap() > 60);
    debugger.go(Backward(Frames(60)));
    assert_eq!(play(&mut debugger, &[]), first);
    debugger.go(Backward(Frames(60)));
    assert_eq!(
        play(&mut debugger, &[Key::Space]),
        ("10".into(), "2".into())
    );
}

#[test]
fn the_past_is_two_minutes_long_and_no_longer() {
    let mut debugger = at("count");
    debugger.go(Forward(Frames(KEPT_FRAMES + 200)));
    let now = debugger.cpc().frames();
    let id = stop_at(&mut debugger, "update", when("PASSES == 400"));
    assert_eq!(
        debugger.go(Backward(Run)),
        Reason::Breakpoint(vec![id], None)
    );
    assert_eq!(value(&debugger, "PASSES"), "400");
    assert_eq!(debugger.go(Backward(Run)), Reason::StartOfHistory);
    assert!((KEPT_FRAMES..=KEPT_FRAMES + 50).contains(&(now - debugger.cpc().frames())));
}

/// Backwards, a condition is first tried on the journal. Forwards, it sees the machine itself.
#[test]
fn the_journal_finds_what_a_replay_finds() {
    let mut random = fastrand::Rng::with_seed(18);
    for of_machine in [false, true] {
        let (every, rewound) = (random.u16(30..140), random.u64(20..90));
        let mut debugger = at("count");
        debugger.go(Forward(Frames(200)));
        // The past is run through twice, and part of it gets another future.
        debugger.go(Backward(Frames(rewound + 60)));
        debugger.go(Forward(Frames(60)));
        debugger.apply(Change::Press(Key::P));
        debugger.go(Forward(Frames(150)));
        let end = debugger.cpc().frames();
        let condition = match of_machine {
            true => format!("($frame + $nops + $line + $column + $hl) % {every} == 0"),
            false => format!("me.state.speed < 0 && (me.y - 2) % {} == 0", 2 * every),
        };
        stop_at(&mut debugger, "fall", when(&condition));
        let (mut by_journal, mut by_replay) = (Vec::new(), Vec::new());
        while debugger.go(Backward(Run)) != Reason::StartOfHistory {
            by_journal.insert(0, debugger.cpc().nops());
        }
        while let Reason::Breakpoint(..) =
            debugger.go(Forward(Frames(end - debugger.cpc().frames())))
        {
            by_replay.push(debugger.cpc().nops());
        }
        assert!(!by_replay.is_empty());
        assert_eq!(by_journal, by_replay);
    }
}
