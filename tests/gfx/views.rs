//! Views that take the screen from each other, with the panel among the code. The harness stops a
//! program that writes to its code or constants, or whose picture loses VSYNC.

#[path = "../programs/src/bin/views/script.rs"]
mod script;

use std::sync::LazyLock;

use fastrand::Rng;
use rustrad_harness::{Config, Cpc, CrtcType, Model, NOPS_PER_FRAME, Program, build_bin};

use script::*;

static PROGRAM: LazyLock<Program> = LazyLock::new(|| build_bin("tests/programs", "views").unwrap());

fn boot(crtc: CrtcType) -> Cpc {
    let mut cpc = Cpc::boot(&PROGRAM, Config::new(Model::Cpc464).crtc(crtc)).unwrap();
    cpc.set_picture(false).run_until_mark(READY).unwrap();
    cpc
}

fn attempt(cpc: &mut Cpc, command: Command) -> Result<(), String> {
    cpc.write("COMMAND", command).unwrap();
    cpc.run_until_mark(READY)
        .map(drop)
        .map_err(|fault| fault.to_string())
}

fn run(cpc: &mut Cpc, commands: &[Command]) {
    for &command in commands {
        attempt(cpc, command).unwrap_or_else(|fault| panic!("{command:?}: {fault}"));
    }
}

fn warns(cpc: &Cpc, words: &str) -> bool {
    (cpc.warnings().iter()).any(|warning| warning.to_string().contains(words))
}

#[test]
fn no_sequence_of_calls_writes_outside_the_screen_or_loses_the_picture() {
    let mut refusals = 0;
    for (seed, crtc) in (0..).zip(CrtcType::ALL) {
        let (mut cpc, mut random) = (boot(crtc), Rng::with_seed(seed));
        let (mut has_view, mut leaks) = ([false; 2], 0..4);
        for _ in 0..200 {
            let mut between =
                |low: i16, high: i16| low + random.usize(0..=(high - low) as usize) as i16;
            let side = between(0, 1);
            let command = match between(MAKE, STALE_FRAME) {
                LEAK if leaks.next().is_some() => [side, LEAK, 0, 0, 0],
                MAKE | TICK | LEAK => [side, MAKE, between(0, 7), between(16, 23), 0],
                SWAP => [side, SWAP, 0, 0, 0],
                WAIT => [side, WAIT, between(0, 3), between(0, 900), 0],
                verb @ (SHOW | SAVE | SCRIBBLE | RENDER) if between(0, 5) == 0 => {
                    let mut far =
                        || [i16::MIN, -257, -256, 255, 256, i16::MAX][between(0, 5) as usize];
                    [side, verb, far(), far(), between(2, 7)]
                }
                SHOW => [side, SHOW, between(0, 90), between(0, 200), 0],
                verb => [
                    side,
                    verb,
                    between(-24, 330),
                    between(-20, 40),
                    between(2, 7),
                ],
            };
            let is_stale = command[1] >= STALE_CANVAS && has_view == [true; 2];
            if is_stale {
                let refusal = attempt(&mut cpc.clone(), command).unwrap_err();
                assert!(
                    refusal.contains("has lost the screen"),
                    "{command:?}: {refusal}"
                );
                refusals += 1;
            } else {
                run(&mut cpc, &[command]);
            }
            if let MAKE | DROP | LEAK = command[1] {
                has_view[side as usize] = command[1] == MAKE;
            }
        }
    }
    assert!(refusals > 10);
}

#[test]
fn a_panel_starts_cleanly_at_any_moment_after_a_screen_of_another_height() {
    for crtc in CrtcType::ALL {
        let mut cpc = boot(crtc);
        for delay in (0..100).step_by(20) {
            run(
                &mut cpc,
                &[
                    [0, MAKE, 0, 20, 0],
                    [0, DROP, 0, 0, 0],
                    [0, WAIT, 6, delay, 0],
                ],
            );
            run(
                &mut cpc,
                &[[0, MAKE, SCROLLS | PANEL, 20, 0], [0, WAIT, 8, 0, 0]],
            );
            let vsync = cpc.last_vsync();
            run(&mut cpc, &[[0, WAIT, 2, 0, 0]]);
            assert_eq!(cpc.last_vsync() - vsync, 2 * 19_968, "{crtc:?}");
        }
    }
}

#[test]
fn a_still_view_shows_its_panel_under_either_buffer() {
    for crtc in CrtcType::ALL {
        let mut cpc = boot(crtc);
        run(
            &mut cpc,
            &[
                [1, MAKE, DOUBLE | PANEL, 18, 0],
                [1, CLEAR, 3, 0, 1],
                [1, WAIT, 12, 0, 0],
            ],
        );
        cpc.set_picture(true);
        for pen in [1, 2, 1] {
            // Just after VSYNC, a flip is in time for the very next picture.
            run(
                &mut cpc,
                &[
                    [1, CLEAR, pen, 0, 0],
                    [1, WAIT, 2, 0, 0],
                    [1, SHOW, 0, 0, 0],
                    [1, WAIT, 1, 0, 0],
                ],
            );
            let (screen, palette) = (cpc.screen().standard_area(), cpc.palette());
            for y in 0..200 {
                let colour = match y {
                    7..151 => palette[pen as usize],
                    160..184 => palette[3],
                    _ => cpc.border(),
                };
                assert_eq!(screen.colour(320, y), colour, "{crtc:?}, line {y}");
            }
        }
    }
}

#[test]
fn without_tick_a_view_scrolls_or_the_harness_says_why_not() {
    for (kind, is_reported) in [(SCROLLS | DOUBLE, false), (SCROLLS | PANEL, true)] {
        let mut cpc = boot(CrtcType::Type0);
        run(&mut cpc, &[[0, TICK, 0, 0, 0], [0, MAKE, kind, 20, 0]]);
        for step in 0..if is_reported { 60 } else { 14 } {
            run(&mut cpc, &[[0, SHOW, 4 * step, 0, 0], [0, WAIT, 1, 0, 0]]);
            assert!(is_reported || cpc.crtc_registers()[13] == step as u8);
        }
        assert_eq!(warns(&cpc, "gfx::tick"), is_reported);
    }
}

#[test]
fn a_panel_that_is_never_used_again_is_reported_too() {
    for has_tick in [false, true] {
        let mut cpc = boot(CrtcType::Type0);
        let (tick, make) = ([0, TICK, has_tick.into(), 0, 0], [0, MAKE, PANEL, 20, 0]);
        run(&mut cpc, &[tick, make, [0, WAIT, 60, 0, 0]]);
        assert_eq!(warns(&cpc, "gfx::tick"), !has_tick);
    }
}

#[test]
fn a_sprite_past_the_limit_is_reported_unless_it_is_out_of_sight() {
    let mut cpc = boot(CrtcType::Type0);
    run(
        &mut cpc,
        &[
            [0, MAKE, DOUBLE, 20, 0],
            [0, RENDER, 9, 9, 4],
            [0, RENDER, -99, 9, 20],
        ],
    );
    assert!(!warns(&cpc, "full"));
    run(&mut cpc, &[[0, RENDER, 9, 9, 6]]);
    assert!(warns(&cpc, "the renderer is full"));
}

#[test]
fn nothing_that_was_saved_on_one_view_is_put_back_on_another() {
    let mut cpc = boot(CrtcType::Type0);
    run(
        &mut cpc,
        &[
            [0, MAKE, 0, 20, 0],
            [0, CLEAR, 3, 0, 0],
            [0, SAVE, 9, 9, 0],
            [0, RENDER, 40, 9, 2],
        ],
    );
    run(
        &mut cpc,
        &[
            [0, MAKE, 0, 20, 0],
            [0, RESTORE, 0, 0, 0],
            [0, RENDER, 0, 0, 0],
        ],
    );
    assert!(cpc.ram()[0xC000..0x10000].iter().all(|&byte| byte == 0));
    assert!(warns(&cpc, "saved from another view"));
}

#[test]
fn a_buffer_drawn_in_the_interrupt_spoils_no_sprite_of_the_main_program() {
    // The build refuses it, unless inlining shows that the two share no kernel.
    match build_bin("tests/programs", "buffers") {
        Ok(program) => {
            let mut cpc = Cpc::boot(&program, Model::Cpc464).unwrap();
            assert_eq!(cpc.run_to_exit().unwrap(), 0);
        }
        Err(error) => assert!(
            error.to_string().contains("from both the interrupt"),
            "{error}"
        ),
    }
}

/// Runs a command, and checks that each VSYNC is on time, and that the picture's size changes out of sight.
fn run_steadily(cpc: &mut Cpc, command: Command) {
    cpc.write("COMMAND", command).unwrap();
    let (marks, mut registers) = (cpc.count_marks(READY), cpc.crtc_registers());
    let mut vsync = cpc.last_vsync();
    cpc.run_until(|cpc| {
        if cpc.last_vsync() != vsync {
            assert_eq!(cpc.last_vsync() - vsync, NOPS_PER_FRAME, "{command:?}");
            vsync = cpc.last_vsync();
        }
        let now = cpc.crtc_registers();
        let is_split = now[5] != 0 || registers[5] != 0;
        if !is_split && [1, 2, 6].iter().any(|&it| now[it] != registers[it]) {
            let line = (cpc.nops() - vsync) / 64;
            assert!(line < 35, "{command:?} shows, {line} lines after VSYNC");
        }
        registers = now;
        cpc.count_marks(READY) != marks
    })
    .unwrap_or_else(|fault| panic!("{command:?}: {fault}"));
}

#[test]
fn a_view_of_any_size_opens_in_the_flyback_and_the_monitor_keeps_step() {
    let mut random = Rng::with_seed(6);
    for (nth, crtc) in CrtcType::ALL.into_iter().enumerate() {
        let config = Config::new(Model::Cpc464).crtc(crtc);
        let mut cpc = Cpc::boot(&PROGRAM, config).unwrap();
        let has_interrupts = nth % 2 == 0;
        cpc.write("STARTS_INTERRUPTS", has_interrupts).unwrap();
        cpc.set_picture(false).run_until_mark(READY).unwrap();
        for rows in [1, 31, 1, 24, 31, 20, 12, 22] {
            let (side, kind) = match rows {
                20 | 22 if has_interrupts => (rows / 2 % 2, PANEL),
                16..=24 => (1, SCROLLS),
                _ => (0, SCROLLS),
            };
            run_steadily(&mut cpc, [side, WAIT, 0, random.i16(0..900), 0]);
            run_steadily(&mut cpc, [side, MAKE, kind, rows, 0]);
            run_steadily(&mut cpc, [side, WAIT, 2, 0, 0]);
            if kind != PANEL {
                let shape = [4, 6, 7].map(|it| i16::from(cpc.crtc_registers()[it]));
                assert_eq!(shape, [38, rows, 18 + rows / 2]);
            }
        }
    }
}
