//! The examples' pictures, as the beam draws them; and the raster effects on MAME too.

use std::collections::BTreeSet;

use rustrad_harness::{Config, Cpc, CrtcType, Model, Picture, Program, build_example};
use rustrad_mame::{Machine, Mame};
use rustrad_media::{Executable, Release};

/// The marks after each pass of an example that moves, and of one that has come to rest.
const MOVED: u8 = 1;
const AT_REST: u8 = 2;

fn boot(program: &Program) -> Cpc {
    Cpc::boot(program, Model::Cpc464).unwrap()
}

fn assert_frame(cpc: &Cpc, name: &str) {
    cpc.assert_screen(format!("tests/gfx/frames/{name}.png"));
}

fn assert_still(name: &str) {
    let mut cpc = boot(&build_example(name).unwrap());
    assert_eq!(cpc.run_to_exit().unwrap(), 0);
    assert_frame(&cpc, name);
}

/// What the screen comes to show if the main program stops here and the interrupt goes on.
fn settled(cpc: &Cpc) -> Picture {
    const HALT_FOR_EVER: [u8; 3] = [0x76, 0x18, 0xFD];
    let mut stopped = cpc.clone();
    stopped.write_bytes(0x0010, &HALT_FOR_EVER).unwrap();
    stopped.set_pc(0x0010).run_frames(4).unwrap();
    stopped.screen().clone()
}

/// Runs some passes. Each picture that the beam draws must be one that a pass had finished, and
/// each of those must show, in order. Returns them.
fn assert_no_flicker_or_tearing(cpc: &mut Cpc, passes: usize, frames_each: usize) -> Vec<Picture> {
    let mut watcher = cpc.clone();
    let mut finished = vec![settled(cpc)];
    for _ in 0..passes + 2 {
        cpc.run_until_mark(MOVED).unwrap();
        finished.push(settled(cpc));
    }
    assert!(finished.windows(2).all(|pair| pair[0] != pair[1]));

    watcher.run_frames(2).unwrap();
    let mut shown = Vec::new();
    for frame in 0..(passes - 1) * frames_each {
        watcher.run_frames(1).unwrap();
        let pass = finished.iter().position(|it| it == watcher.screen());
        shown.push(pass.unwrap_or_else(|| panic!("frame {frame} shows a pass half done")));
    }
    let is_steady = |run: &[usize]| run[frames_each] == run[0] + 1;
    assert!(shown.windows(frames_each + 1).all(is_steady), "{shown:?}");
    assert_eq!(cpc.late_frames(), 0);
    finished
}

fn after_passes(mut cpc: Cpc, passes: usize) -> Cpc {
    cpc.set_picture(false);
    for _ in 0..passes {
        cpc.run_until_mark(MOVED).unwrap();
    }
    cpc.set_picture(true);
    cpc
}

/// Checks the picture at rest against the stored one, and against MAME's.
fn assert_at_rest(mut cpc: Cpc, program: &Program, name: &str) {
    cpc.set_picture(false).run_until_mark(AT_REST).unwrap();
    cpc.set_picture(true).run_frames(8).unwrap();
    assert_eq!(cpc.late_frames(), 0);
    assert_frame(&cpc, name);

    let Some(mame) = Mame::new(Machine::Cpc6128) else {
        return;
    };
    let image = program.image();
    let executable = Executable::new(image.load_address(), image.entry(), image.bytes()).unwrap();
    let snapshot = Release::new("example", executable).unwrap().snapshot();
    let outcome = mame
        .snapshot(&snapshot)
        .wait_for_mark(AT_REST)
        .wait(8)
        .capture()
        .run();
    cpc.screen()
        .compare_with_png(outcome.screenshot(0))
        .unwrap();
}

#[test]
fn sprites() {
    assert_still("sprites");
}

#[test]
fn collision() {
    assert_still("collision");
}

#[test]
fn blending() {
    assert_still("blending");
}

#[test]
fn text() {
    assert_still("text");
}

#[test]
fn shapes_fade_in_from_black() {
    let mut cpc = boot(&build_example("shapes").unwrap());
    cpc.run_until_mark(1).unwrap();
    let mut whites = vec![cpc.palette()[3]];
    cpc.run(None, |cpc| whites.push(cpc.palette()[3])).unwrap();
    whites.push(cpc.palette()[3]);
    whites.dedup();
    assert_eq!(whites, [0, 1, 4, 13, 14, 17, 26]);
    assert_frame(&cpc, "shapes");
}

#[test]
fn two_buffers_neither_flicker_nor_tear() {
    for name in ["bounce", "tiles", "spin"] {
        let mut cpc = after_passes(boot(&build_example(name).unwrap()), 40);
        assert_no_flicker_or_tearing(&mut cpc, 12, 2);
        cpc.run_until_mark(MOVED).unwrap();
        settled(&cpc).assert_recorded(format!("tests/gfx/frames/{name}.png"));
    }
}

#[test]
fn a_program_links_only_the_kernels_that_it_uses() {
    let program = build_example("tiles").unwrap();
    let symbols = program.image().symbols().iter();
    let kernels = symbols.filter_map(|it| it.name.strip_prefix("rustrad::gfx::kernels::"));
    let kernels = BTreeSet::from_iter(kernels.filter_map(|name| name.split("::").nth(1)));
    let used = [
        "TARGET",
        "address",
        "careful_table",
        "careful_table_translated",
        "clear",
        "table",
        "table_translated",
        "tile_rows",
        "tile_slice",
    ];
    assert_eq!(kernels, used.into());
}

#[test]
fn splits_match_mame() {
    let program = build_example("splits").unwrap();
    assert_at_rest(boot(&program), &program, "splits");
}

#[test]
fn scrolling_across_moves_four_pixels_a_step_and_matches_mame() {
    let program = build_example("scroll_across").unwrap();
    let mut cpc = after_passes(boot(&program), 140);
    // In the monitor's pixels: the roof, above the fish.
    let roof = |picture: &Picture, x| picture.standard_area().crop(x, 8, 624, 56);
    for pair in assert_no_flicker_or_tearing(&mut cpc, 10, 2).windows(2) {
        assert!(roof(&pair[0], 16) == roof(&pair[1], 0));
    }
    assert_at_rest(cpc, &program, "scroll_across");
}

#[test]
fn scrolling_up_moves_one_line_a_frame_on_every_crtc_and_matches_mame() {
    let program = build_example("scroll_up").unwrap();
    for crtc in CrtcType::ALL {
        let cpc = Cpc::boot(&program, Config::new(Model::Cpc464).crtc(crtc)).unwrap();
        let mut cpc = after_passes(cpc, 40);
        // The playfield is lines 7 to 182; the left wall is clear of the balls.
        let wall = |picture: &Picture, y| picture.standard_area().crop(64, y, 160, 175);
        let above = |picture: &Picture| picture.standard_area().crop(0, 0, 640, 7);
        let below = |picture: &Picture| picture.standard_area().crop(0, 183, 640, 17);
        for pair in assert_no_flicker_or_tearing(&mut cpc, 9, 1).windows(2) {
            assert!(wall(&pair[0], 7) == wall(&pair[1], 8), "{crtc:?}");
            assert!(above(&pair[0]) == above(&pair[1]), "{crtc:?}");
            assert!(below(&pair[0]) == below(&pair[1]), "{crtc:?}");
        }
    }
    assert_at_rest(boot(&program), &program, "scroll_up");
}

#[test]
fn a_living_map_keeps_its_pace_and_shows_on_mame() {
    let program = build_example("living_map").unwrap();
    let mut cpc = after_passes(boot(&program), 20);
    assert_no_flicker_or_tearing(&mut cpc, 6, 2);
    cpc.set_picture(false).run_until_mark(AT_REST).unwrap();
    assert_eq!((cpc.late_frames(), cpc.warnings()), (0, &[][..]));

    // The bubbles go on rising, so MAME's picture must be one of their steps.
    let Some(mame) = Mame::new(Machine::Cpc6128) else {
        return;
    };
    let image = program.image();
    let executable = Executable::new(image.load_address(), image.entry(), image.bytes()).unwrap();
    let snapshot = Release::new("example", executable).unwrap().snapshot();
    let at_rest = mame.snapshot(&snapshot).wait_for_mark(AT_REST);
    let outcome = at_rest.wait(8).capture().run();
    cpc.set_picture(true).run_frames(8).unwrap();
    assert!((0..4).any(|_| {
        cpc.run_frames(8).unwrap();
        cpc.screen().compare_with_png(outcome.screenshot(0)).is_ok()
    }));
}
