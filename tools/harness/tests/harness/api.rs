//! What a test does with a machine: run it, look into it, call it, watch it and profile it.

use rustrad_harness::{
    Config, Cpc, CrtcType, Error, Interrupts, Key, Model, NOPS_PER_FRAME, Registers,
};

use crate::support::{ORIGIN, assert_says, boot, load};

#[test]
fn a_program_starts_as_the_firmware_leaves_it() {
    let cpc = Cpc::from_bytes(0x0040, &[1, 2, 3], Model::Cpc464).unwrap();
    let registers = cpc.registers();
    assert_eq!(
        (cpc.pc(), cpc.sp(), registers.bc, registers.de, registers.hl),
        (0x40, 0xBFFA, 0xB0FF, 0x40, 0xABFF)
    );
    assert_eq!(
        (
            cpc.nops(),
            cpc.frames(),
            cpc.mode(),
            cpc.interrupts_enabled()
        ),
        (0, 0, 1, true)
    );
    assert_eq!(
        cpc.crtc_registers()[..14],
        [63, 40, 46, 0x8E, 38, 0, 25, 30, 0, 7, 0, 0, 0x30, 0]
    );
    assert_eq!(cpc.read::<[u8; 3]>(0x40).unwrap(), [1, 2, 3]);
    assert_says(
        Cpc::from_bytes(0xFFFF, &[0; 2], Model::Cpc464).unwrap_err(),
        &["2 bytes at &FFFF"],
    );
}

#[test]
fn other_ram_is_noise_that_depends_only_on_the_seed() {
    let noise = |seed| {
        Cpc::from_bytes(0x40, &[], Config::default().seed(seed))
            .unwrap()
            .read_bytes(0x100, 0x4000)
            .unwrap()
    };
    assert!(noise(1) == noise(1) && noise(1) != noise(2));
    let noise = noise(0);
    assert!((0..=255).all(|byte| noise.contains(&byte)));
}

#[test]
fn the_debug_ports_report_output_marks_lateness_and_the_exit() {
    let source = "ld a,'h'\n print\n mark 1\n mark 2\n nop\n mark 1\n ld c,&F4\n out (c),a\n out (c),a\n ld c,&F2\n ld a,7\n out (c),a\n mark 3";
    let mut cpc = load(source);
    assert_eq!(cpc.run_until_mark(2).unwrap(), 28);
    assert_eq!(cpc.run_until_mark(1).unwrap(), 38);
    assert_eq!(cpc.exit_code(), None);
    cpc.run_frames(10).unwrap();
    assert_eq!(
        (
            cpc.exit_code(),
            cpc.frames(),
            cpc.late_frames(),
            &*cpc.output_text()
        ),
        (Some(7), 0, 2, "h")
    );
    assert_eq!(
        cpc.marks()
            .iter()
            .map(|mark| (mark.id, mark.nops))
            .collect::<Vec<_>>(),
        [(1, 19), (2, 28), (1, 38)]
    );
    assert_eq!(
        (
            cpc.time_between(1, 2).unwrap(),
            cpc.time_between(1, 1).unwrap()
        ),
        (9, 19)
    );
    assert_says(
        cpc.time_between(2, 2).unwrap_err(),
        &["mark 2 after mark 2"],
    );
    assert!(matches!(
        cpc.run_until_mark(3),
        Err(Error::Exited { code: 7, .. })
    ));
}

#[test]
fn runs_end_where_they_are_told_to() {
    let mut cpc = load("ld hl,0\ncount: inc hl\n ld (counter),hl\n jr count\ncounter: .word 0");
    cpc.run_frames(2).unwrap();
    assert!((0..5).contains(&(cpc.nops() - 2 * NOPS_PER_FRAME)));
    cpc.run_until(|cpc| cpc.read::<u16>("counter").unwrap() > 9000)
        .unwrap();
    assert_eq!(cpc.frames(), 5);
    let mut seen = Vec::new();
    cpc.run(Some(3), |cpc| seen.push(cpc.frames())).unwrap();
    assert_eq!(seen, [6, 7, 8]);
    cpc.run_to("count").unwrap();
    let before = cpc.nops();
    cpc.run_to("count").unwrap();
    assert_eq!(cpc.nops() - before, 10);
}

#[test]
fn skipping_ends_some_whole_frames_after_the_next_mark() {
    // A round takes 7 NOPs 65,536 times, which is 22.97 frames.
    let mut cpc = load(
        "round: mark 1\n mark 2\n ld de,0\nwait: dec de\n ld a,d\n or e\n jr nz,wait\n jr round",
    );
    for (marks, frames) in [(1, 1 + 3), (2, 23 + 3)] {
        cpc.skip_past(1, 3).unwrap();
        assert_eq!((cpc.count_marks(1), cpc.frames()), (marks, frames));
        assert_eq!(cpc.screen(), &cpc.still_screen());
    }
    cpc.tap_each(&[Key::A, Key::B], 4).unwrap();
    assert_eq!((cpc.frames(), cpc.is_held(Key::B)), (26 + 2 * 10, false));

    let mut cpc = load("mark 1\n exit");
    assert_says(cpc.skip_past(2, 0).unwrap_err(), &["mark 2"]);
}

const VARIABLES: &str = r#"
    ld hl,("game::SHIP_X")
    dec hl
    ld ("game::SHIP_X"),hl
    exit
    .section .data.x
    .object "game::SHIP_X"
    .word -2
    .endobject
    .object "game::hero::LIVES"
    .byte 3
    .endobject
    .object "game::boss::LIVES"
    .byte 9
    .endobject"#;

#[test]
fn symbols_are_read_and_written_by_name() {
    let mut cpc = boot(VARIABLES);
    assert_eq!(cpc.read::<i16>("SHIP_X").unwrap(), -2);
    cpc.write("game::SHIP_X", [0x00_u8, 0x01]).unwrap();
    cpc.run_to_exit().unwrap();
    assert_eq!(
        (
            cpc.read::<i16>("SHIP_X").unwrap(),
            cpc.read::<u8>("boss::LIVES").unwrap()
        ),
        (255, 9)
    );

    assert_says(
        cpc.read::<u8>("LIVES").unwrap_err(),
        &["game::hero::LIVES, game::boss::LIVES"],
    );
    assert_says(
        cpc.read::<u8>("SHIP_Y").unwrap_err(),
        &["no symbol `SHIP_Y`"],
    );
    assert_says(
        cpc.write("SHIP_X", 0_u32).unwrap_err(),
        &["4 bytes do not fit in the 2", "game::SHIP_X"],
    );
    assert_says(
        cpc.read::<u16>(0xFFFF).unwrap_err(),
        &["2 bytes do not fit in the 1"],
    );
}

/// Adds 1 to a variable, in a way that an interrupt can spoil; and a handler that adds 16.
const RACE: &str = "
    handler tick
    ei
ready:
    jr ready
bump:
    ld a,(shared)
    inc a
    ld (shared),a
    ret
tick:
    push af
    ld a,(shared)
    add a,16
    ld (shared),a
    pop af
    ei
    ret
shared: .byte 0";

fn race() -> Cpc {
    let mut cpc = load(RACE);
    cpc.run_to("ready").unwrap();
    // The instruction after `ei` takes no interrupt.
    cpc.step().unwrap();
    cpc
}

#[test]
fn an_interrupt_can_be_forced_at_each_boundary_in_turn() {
    let cpc = race();
    let quiet = cpc
        .clone()
        .set_interrupts(Interrupts::Never)
        .call("bump", Registers::default())
        .unwrap();
    assert_eq!(
        (quiet.instructions, quiet.nops, quiet.interrupts),
        (4, 5 + 4 + 1 + 4 + 3, 0)
    );
    let results = (0..quiet.instructions).map(|boundary| {
        let mut cpc = cpc.clone();
        let returned = cpc
            .set_interrupts(Interrupts::After(boundary))
            .call("bump", Registers::default())
            .unwrap();
        assert_eq!((returned.nops, returned.interrupts), (quiet.nops, 1));
        cpc.read::<u8>("shared").unwrap()
    });
    assert_eq!(results.collect::<Vec<_>>(), [17, 1, 1, 17]);
}

#[test]
fn an_interrupt_can_be_forced_at_every_boundary_at_once() {
    let mut cpc = race();
    let returned = cpc
        .set_interrupts(Interrupts::Everywhere)
        .call("bump", Registers::default())
        .unwrap();
    assert_eq!(
        (
            returned.interrupts,
            returned.nops,
            cpc.read::<u8>("shared").unwrap()
        ),
        (4, 17, 16 + 1 + 16)
    );
}

#[test]
fn a_call_leaves_the_program_as_it_was() {
    let mut cpc = race();
    let before = (cpc.registers(), cpc.pc(), cpc.sp());
    cpc.call(
        "bump",
        Registers {
            hl: 5,
            ..Registers::default()
        },
    )
    .unwrap();
    assert_eq!((cpc.registers(), cpc.pc(), cpc.sp()), before);
}

#[test]
fn a_call_may_start_at_any_time_in_a_frame() {
    let mut cpc = load("ei\nidle: halt\n jr idle\nnothing: ret");
    cpc.play(&rustrad_harness::Script::parse("1 +a").unwrap())
        .run_nops(NOPS_PER_FRAME - 10)
        .unwrap();
    for _ in 0..10 {
        cpc.step().unwrap();
        let mut cpc = cpc.clone();
        assert_eq!(cpc.call("nothing", Registers::default()).unwrap().nops, 8);
        cpc.run_nops(10).unwrap();
        assert!(cpc.is_held(Key::A));
    }
}

#[test]
fn watched_writes_say_who_made_them() {
    let mut cpc = race();
    let [shared, bump, tick] = ["shared", "bump", "tick"].map(|name| cpc.address_of(name).unwrap());
    cpc.watch_writes(shared..shared + 1)
        .watch_writes(..0)
        .set_interrupts(Interrupts::After(3));
    cpc.call("bump", Registers::default()).unwrap();
    let writes: Vec<_> = cpc
        .take_writes()
        .iter()
        .map(|write| {
            (
                write.address,
                write.old,
                write.value,
                write.pc,
                write.in_interrupt,
            )
        })
        .collect();
    assert_eq!(
        writes,
        [
            (shared, 0, 1, bump + 4, false),
            (shared, 1, 17, tick + 6, true)
        ]
    );
    assert!(cpc.take_writes().is_empty());
}

#[test]
fn a_clone_goes_on_alike_and_apart() {
    let source = "ei\n ld hl,&C000\nagain: scan 9\n ld d,a\n ld a,r\n xor d\n ld (hl),a\n inc l\n exx\n inc hl\n exx\n jp again";
    let mut original = load(source);
    original.run_nops(30_001).unwrap();
    let (mut same, mut other) = (original.clone(), original.clone());
    other.hold(Key::JoyFire);
    for cpc in [&mut other, &mut same, &mut original] {
        cpc.run_frames(3).unwrap();
    }
    assert_eq!(
        (same.nops(), same.registers(), same.screen()),
        (original.nops(), original.registers(), original.screen())
    );
    assert!(same.ram() == original.ram() && other.ram() != original.ram());
    std::thread::spawn(move || same.run_frames(1))
        .join()
        .unwrap()
        .unwrap();
}

/// `main` calls `outer` twice, into which `inlined` and a part of `core` are inlined.
const PROFILED: &str = r#"
    .file 1 "src/main.rs"
    .file 2 "/rustc/0123/library/core/src/num.rs"
    .place 1 "game::main" 1 5 1
    .place 2 "game::outer" 1 10 1
    .place 3 "game::inlined" 1 20 1 2
    .place 4 "core::num::add" 2 99 1 3
    .func "game::main"
    .loc 1
    call "game::outer"
    call "game::outer"
    exit
    .endfunc
    .func "game::outer"
    .loc 3
    ld b,10
    .loc 4
    djnz $
    .loc 2
    ret
    .endfunc"#;

#[test]
fn a_profile_sums_by_address_function_line_and_stack() {
    let mut cpc = boot(PROFILED);
    cpc.run_to("main").unwrap();
    let start = cpc.nops();
    cpc.start_profile().run_nops(50).unwrap();
    let mut profile = cpc.take_profile();
    cpc.run_to_exit().unwrap();
    profile.merge(&cpc.take_profile());

    assert_eq!(profile.total(), cpc.nops() - start);
    assert_eq!(
        profile.by_address()[0],
        ((cpc.address_of("outer").unwrap() + 2).into(), 78)
    );
    assert_eq!(
        profile.by_function(),
        [
            ("game::outer".to_owned(), 88),
            ("game::main".to_owned(), 17)
        ]
    );
    let lines: Vec<_> = profile
        .by_line()
        .iter()
        .map(|(place, nops)| (place.line.unwrap(), *nops))
        .collect();
    assert_eq!(lines, [(20, 82), (5, 17), (10, 6)]);
    let stacks: Vec<_> = profile
        .stacks()
        .iter()
        .map(|(chain, nops)| format!("{} {nops}", chain.join(";").replace("game::", "")))
        .collect();
    assert_eq!(stacks, ["main;outer;inlined 82", "main 17", "main;outer 6"]);
}

#[test]
fn a_profile_counts_halts_and_keeps_interrupts_apart() {
    let mut cpc = load("handler tick\n call idle\nidle: ei\n halt\n jr idle\ntick: ret");
    cpc.start_profile().run_frames(1).unwrap();
    let profile = cpc.take_profile();
    assert_eq!(profile.total(), cpc.nops());
    let stacks = profile.stacks();
    assert_eq!(stacks[0].0, ["start", "idle"]);
    assert!(
        stacks.contains(&(vec!["tick".to_owned()], 6 * 3))
            && stacks.contains(&(vec!["&0038".to_owned()], 6 * (5 + 3)))
    );
}

#[test]
fn names_of_models_and_bad_source_are_checked() {
    assert_eq!(
        (
            "664".parse::<Model>().unwrap(),
            "3".parse::<CrtcType>().unwrap()
        ),
        (Model::Cpc664, CrtcType::Type3)
    );
    assert_says("465".parse::<Model>().unwrap_err(), &["464, 664 or 6128"]);
    assert_says("5".parse::<CrtcType>().unwrap_err(), &["0, 1, 2, 3 or 4"]);
    assert!(matches!(
        Cpc::from_asm("ld q,1", ORIGIN, Model::Cpc464),
        Err(Error::Build(_))
    ));
}
