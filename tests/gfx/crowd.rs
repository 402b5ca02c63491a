//! Holds the counts of sprites, and the time of a line, that `docs/graphics-speed.md` gives.

use std::sync::LazyLock;

use rustrad_harness::{Cpc, Model, Program, build_bin};

// The settings of `benches/graphics/src/bin/crowd.rs`.
const COMPILED: u8 = 0;
const MASKED: u8 = 1;
const FLAT: u8 = 0;
const SAVED: u8 = 1;
const TILED: u8 = 2;
const STILL: u8 = 0;
const ACROSS: u8 = 1;
const ANY_WAY: u8 = 2;
const STILL_OVER_PANEL: u8 = 3;
const BY_LINES: u8 = 4;
const ACROSS_PLAINLY: u8 = 6;

const PASSES: u64 = 150;

static PROGRAM: LazyLock<Program> =
    LazyLock::new(|| build_bin("benches/graphics", "crowd").unwrap());

/// The mean NOPs of a pass, of which none may be late.
fn mean_pass(method: u8, backdrop: u8, movement: u8, frames: u8, count: u8) -> u64 {
    let settings = [method, backdrop, movement, frames, count];
    let mut cpc = Cpc::boot(&PROGRAM, Model::Cpc464).unwrap();
    cpc.set_picture(false).run_until_mark(0).unwrap();
    cpc.write("SETTINGS", settings).unwrap();
    let times = Vec::from_iter((0..PASSES + 3).map(|_| {
        let started = cpc.run_until_mark(2).unwrap();
        cpc.run_until_mark(1).unwrap() - started
    }));
    assert_eq!(cpc.late_frames(), 0, "{settings:?}");
    times[3..].iter().sum::<u64>() / PASSES
}

#[test]
fn the_published_crowds_are_never_late() {
    for (backdrop, method, movement, counts) in [
        (SAVED, MASKED, ACROSS, [8, 20]),
        (SAVED, MASKED, ANY_WAY, [7, 17]),
        (SAVED, MASKED, ACROSS_PLAINLY, [7, 19]),
        (SAVED, COMPILED, ANY_WAY, [9, 21]),
        (SAVED, COMPILED, ACROSS, [10, 24]),
        (SAVED, COMPILED, ACROSS_PLAINLY, [9, 23]),
        (TILED, MASKED, ACROSS, [6, 16]),
        (TILED, MASKED, ACROSS_PLAINLY, [5, 15]),
        (TILED, MASKED, ANY_WAY, [5, 13]),
        (TILED, COMPILED, ANY_WAY, [5, 16]),
        (TILED, COMPILED, ACROSS, [7, 19]),
        (TILED, COMPILED, ACROSS_PLAINLY, [6, 19]),
        (FLAT, COMPILED, ACROSS, [11, 28]),
    ] {
        for (frames, count) in (1..).zip(counts) {
            mean_pass(method, backdrop, movement, frames, count);
        }
    }
}

#[test]
fn a_compiled_sprite_on_tiles_takes_1600_nops_at_most() {
    let pass = |count| mean_pass(COMPILED, TILED, STILL, 2, count);
    let each = (pass(8) - pass(0)) / 8;
    assert!((500..=1600).contains(&each), "{each}");
}

#[test]
fn scrolling_by_a_line_takes_1700_nops_at_most() {
    let pass = |movement| mean_pass(COMPILED, SAVED, movement, 1, 0);
    let line = pass(BY_LINES) - pass(STILL_OVER_PANEL);
    assert!((500..=1700).contains(&line), "{line}");
}
