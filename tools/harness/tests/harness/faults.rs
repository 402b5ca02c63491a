//! Panics, stack overflows and hangs.

use rustrad_harness::{Config, FaultKind, Key, Registers, Script};

use crate::support::{assert_says, boot, fault_of, load, load_on};

const PANICKING: &str = r#"
    .file 1 "src/main.rs"
    .file 2 "/rustc/0123/library/core/src/slice.rs"
    .place 1 "game::main" 1 5 1
    .place 2 "game::lookup" 1 12 9
    .place 3 "core::slice::index" 2 300 1 2
    .func "game::main"
    .loc 1
    call "game::lookup"
    .endfunc
    .func "game::lookup"
    .loc 3
    scf
    .remark "index out of bounds"
    call c,__trap
    .loc 2
    ret
    .endfunc
    .func __trap
    ld bc,&FFF3
    out (c),a
    ink 16, &4C
    halt
    .endfunc"#;

#[test]
fn a_panic_has_its_reason_place_and_backtrace() {
    let mut cpc = boot(PANICKING);
    let fault = fault_of(cpc.run_frames(5));
    let [main, site] = [
        cpc.address_of("main").unwrap(),
        cpc.address_of("lookup").unwrap() + 1,
    ];
    assert_eq!(
        (fault.kind, fault.kind.name(), cpc.exit_code()),
        (FaultKind::Panic, "panic", Some(101))
    );
    assert_eq!(
        fault.to_string(),
        format!(
            "panic in game::lookup at src/main.rs:12 (&{site:04X}), frame 0: index out of bounds
   0: core::slice::index at /rustc/0123/library/core/src/slice.rs:300 (&{site:04X})
   1: game::lookup at src/main.rs:12 (&{site:04X})
   2: game::main at src/main.rs:5 (&{main:04X})"
        )
    );
    assert_eq!(fault_of(cpc.step()), fault);
    assert_eq!(cpc.fault(), Some(&fault));

    cpc.resume().run_frames(2).unwrap();
    assert_eq!(cpc.screen().colour(0, 0), crate::support::RED);
}

/// `body` as a function with a source line, and a bss that leaves 64 bytes of stack.
fn with_small_stack(body: &str) -> String {
    format!(
        ".file 1 \"src/deep.rs\"\n .place 1 \"game::deep\" 1 7 1\n ld hl,buffer\n .func \"game::deep\"\n .loc 1\n{body}\n exit\n .endfunc\n\
         .section .bss.all\n .align 256\nbuffer: .space &C000 - 64 - &100"
    )
}

#[test]
fn every_way_for_the_stack_to_grow_into_data_is_caught() {
    let fill = ".rept 32\n push hl\n .endr";
    for last in [
        "push hl",
        "push ix",
        "call _start",
        "xor a\n call z,_start",
        "rst 8",
        "ei\n halt",
        "ld hl,-1\n add hl,sp\n ld sp,hl",
        "ld ix,-900\n add ix,sp\n ld sp,ix",
    ] {
        let fault = fault_of(boot(&with_small_stack(&format!("{fill}\n {last}"))).run_to_exit());
        assert_eq!(fault.kind, FaultKind::StackOverflow, "{last}");
        assert_says(
            fault,
            &[
                "stack overflow in game::deep at src/deep.rs:7",
                "ends at &BFC0",
            ],
        );
    }
    boot(&with_small_stack(&format!(
        "{fill}\n xor a\n call nz,_start"
    )))
    .run_to_exit()
    .unwrap();
}

#[test]
fn runaway_recursion_names_the_function_in_a_short_report() {
    let fault = fault_of(boot(&with_small_stack("call \"game::deep\"")).run_to_exit());
    assert_eq!(
        (fault.location.function.as_deref(), fault.backtrace.len()),
        (Some("game::deep"), 33)
    );
    assert_eq!(fault.to_string().lines().count(), 2);
    assert!(fault.to_string().ends_with(", 33 times"));

    let mutual = fault_of(boot(&with_small_stack("1: call 2f\n2: call 1b")).run_to_exit());
    assert!(mutual.to_string().ends_with("and 17 more"));
}

#[test]
fn a_kernel_may_point_sp_at_data() {
    let kernel = "ld sp,buffer + 8\n push hl\n pop de\n ld sp,__stack_limit\n push hl\n ld hl,buffer + 2\n ld sp,hl\n push hl\n ld sp,__stack_top";
    boot(&with_small_stack(kernel)).run_to_exit().unwrap();
    let then_overflow = format!("{kernel}\n .rept 33\n push hl\n .endr");
    assert_eq!(
        fault_of(boot(&with_small_stack(&then_overflow)).run_to_exit()).kind,
        FaultKind::StackOverflow
    );
}

#[test]
fn halt_with_interrupts_off_is_a_hang_in_any_run() {
    let fault = fault_of(load("call sleep\nsleep: halt").run_frames(10));
    assert_eq!(
        (fault.kind, fault.location.function.as_deref()),
        (FaultKind::Hang, Some("sleep"))
    );
    assert_says(fault, &["`halt` with interrupts off"]);
}

/// A handler like a game's: it counts, and reads the keyboard.
const BUSY_HANDLER: &str = "
    jr go
tick:
    push af : push bc : push hl
    ld hl,(ticks) : inc hl : ld (ticks),hl
    scan 9
    ld (keys),a
    pop hl : pop bc : pop af
    ei
    ret
ticks: .word 0
keys: .byte &FF
go:
    handler tick
    ei";

fn limited(frames: u64, source: &str) -> rustrad_harness::Cpc {
    let mut cpc = load_on(Config::default().frame_limit(frames), source);
    cpc.set_picture(false);
    cpc
}

#[test]
fn a_stuck_program_is_proved_so_long_before_the_limit() {
    let cases = [
        ("", "jr stuck"),
        ("", "inc hl\n jr stuck"),
        ("ld hl,&D000", "inc (hl)\n ld a,(&D001)\n or a\n jr z,stuck"),
        ("", "mark 1\n print\n jr stuck"),
        ("", "vsync\n jr stuck"),
        ("ei", "ld a,(&D000)\n or a\n jr z,stuck"),
        (BUSY_HANDLER, "jr stuck"),
        (BUSY_HANDLER, "halt\n jr stuck"),
        (
            BUSY_HANDLER,
            "halt\n call 1f\n jr stuck\n1: push hl\n pop de\n ret",
        ),
    ];
    for (setup, body) in cases {
        let source = format!("{setup}\n ld b,200\n djnz $\nstuck: {body}");
        let mut cpc = limited(1000, &source);
        let fault = fault_of(cpc.run_to_exit());
        assert_eq!(
            (fault.kind, fault.location.function.as_deref()),
            (FaultKind::Hang, Some("stuck")),
            "{body}"
        );
        assert_says(fault, &["for ever"]);

        let mut cpc = limited(1000, &source);
        cpc.run_frames(200).unwrap();
        assert_eq!(
            cpc.stuck_at().and_then(|place| place.function).as_deref(),
            Some("stuck"),
            "{body}"
        );
    }
}

#[test]
fn a_loop_is_noticed_in_the_frame_that_enters_it() {
    let mut cpc = load("ld de,30000\nwork: dec de\n ld a,d\n or e\n jr nz,work\nstuck: jr stuck");
    cpc.run_frames(10).unwrap();
    assert_eq!(cpc.stuck_at(), None);
    cpc.run_frames(1).unwrap();
    assert_eq!(
        cpc.stuck_at().unwrap().address,
        cpc.address_of("stuck").unwrap()
    );
}

#[test]
fn a_program_that_will_go_on_is_never_called_stuck() {
    let count_in = |load: &str, store: &str| {
        format!(
            "again: {load}\n inc hl\n {store}\n ld a,h\n or l\n ld hl,0\n jr z,done\n xor a\n jr again\ndone:"
        )
    };
    let cases = [
        count_in("ld hl,(&D000)", "ld (&D000),hl"),
        format!("ld hl,0\n push hl\n{}", count_in("pop hl", "push hl")),
        format!(
            "{BUSY_HANDLER}\n{}",
            count_in("ld hl,0", "ld (again + 1),hl")
        ),
        "again: exx\n inc hl\n ld a,h\n or l\n exx\n jr z,done\n xor a\n jr again\ndone:"
            .to_owned(),
        format!("{BUSY_HANDLER}\nagain: ld a,(ticks + 1)\n and 8\n jr z,again"),
        format!("{BUSY_HANDLER}\nagain: ld a,(keys)\n inc a\n jr z,again"),
        "again: scan 9\n inc a\n jr z,again".to_owned(),
    ];
    for source in cases {
        let mut cpc = limited(1000, &format!("{source}\n exit"));
        cpc.play(&Script::parse("300 +joy-fire").unwrap());
        cpc.run(None, |cpc| assert_eq!(cpc.stuck_at(), None, "{source}"))
            .unwrap();
    }
}

#[test]
fn a_handler_has_five_seconds_to_end_an_idle_program() {
    let mut cpc = limited(
        1000,
        "handler tick\n ei\n jr $\ntick: exx\n inc hl\n bit 2,h\n exx\n ei\n ret z\n exit",
    );
    assert_eq!((cpc.run_to_exit().unwrap(), cpc.frames()), (0, 1024 / 6));
}

#[test]
fn what_cannot_be_proved_ends_at_the_limit_after_the_script() {
    let mut cpc = limited(
        20,
        &format!(
            "{BUSY_HANDLER}\nwait_for_fire: ld a,(keys)\n and 16\n jr nz,wait_for_fire\n exit"
        ),
    );
    cpc.play(&Script::parse("30 +space").unwrap());
    let mut helped = cpc.clone();
    assert_says(
        fault_of(cpc.run_to_exit()),
        &[
            "hang in wait_for_fire",
            "frame 50",
            "limit of 20 frames",
            "give a frame count",
        ],
    );
    helped.run_frames(100).unwrap();
    helped.hold(Key::JoyFire).run_to_exit().unwrap();
}

#[test]
fn every_open_ended_run_reports_a_hang() {
    let cpc = load("stuck: mark 1\n jr stuck\nnever:");
    let faults = [
        fault_of(cpc.clone().run_until_mark(2)),
        fault_of(cpc.clone().run_to("never")),
        fault_of(cpc.clone().run_until(|_| false)),
        fault_of(cpc.clone().call("stuck", Registers::default())),
    ];
    assert!(faults.iter().all(|fault| fault.kind == FaultKind::Hang));
    // But what the loop does can be waited for again and again.
    let mut cpc = cpc;
    cpc.run_frames(5).unwrap();
    for _ in 0..5000 {
        cpc.run_until_mark(1).unwrap();
    }
}

#[test]
fn without_firmware_a_restart_is_an_exit_and_any_other_rom_call_a_fault() {
    assert_eq!(load("send &7F, &89\n jp 0").run_to_exit().unwrap(), 0);
    let fault = fault_of(load("send &7F, &81\nleap: jp &C006").run_to_exit());
    assert_eq!(
        (fault.kind, fault.location.function.as_deref()),
        (FaultKind::NoFirmware, Some("leap"))
    );
}

#[test]
fn the_interrupts_own_stack_may_not_grow_into_the_main_one() {
    let pushing = |words: u8| {
        let symbols = "__stack_limit equ &9000\n__main_stack_top equ &BFFC\n__stack_top equ &C000";
        let handler = format!(
            "tick: ld (back + 1),sp\n ld sp,__stack_top\n .rept {words}\n push hl\n .endr\nback: ld sp,0\n ret"
        );
        load(&format!("{symbols}\n ld sp,__main_stack_top\n handler tick\n ei\n halt\n push hl\n exit\n{handler}")).run_to_exit()
    };
    pushing(2).unwrap();
    assert_says(
        fault_of(pushing(3)),
        &["stack overflow in tick", "the interrupt's stack of 4 bytes"],
    );
}
