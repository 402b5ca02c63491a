//! Stamps at any place, and walls that move any way, against a plain model. The harness stops a
//! program that writes to its code or constants.

#[path = "../programs/src/bin/ring/script.rs"]
mod script;

use std::sync::LazyLock;

use fastrand::Rng;
use rustrad_harness::{Cpc, Picture, Program, build_bin};

use crate::climb::shaft;
use crate::far::{model_for, scattered_bin};
use crate::random::Draw;
use script::*;

static PROGRAM: LazyLock<Program> = LazyLock::new(|| build_bin("tests/programs", "ring").unwrap());

/// A stamp's number, x and y.
type Placed = [i16; 3];

fn boot(program: &Program, layout: u8) -> Cpc {
    let mut cpc = Cpc::boot(program, model_for(program)).unwrap();
    cpc.set_picture(layout & WALLS != 0);
    cpc.run_until_mark(READY).unwrap();
    cpc.write("LAYOUT", layout).unwrap();
    cpc.run_until_mark(READY).unwrap();
    cpc
}

fn run(cpc: &mut Cpc, top: i16, height: i16, list: &[Placed]) {
    let mut pass: Pass = [0; _];
    pass[..2].copy_from_slice(&[top, height]);
    for (nth, place) in pass[2..].chunks_mut(3).enumerate() {
        place.copy_from_slice(list.get(nth).unwrap_or(&[0, 0, i16::MAX]));
    }
    cpc.write("PASS", pass).unwrap();
    cpc.run_until_mark(READY).unwrap();
}

fn between(random: &mut Rng, low: i16, high: i16) -> i16 {
    low + random.usize(0..=(high - low) as usize) as i16
}

/// Mostly near an edge, or where an edge would be if a high byte were lost.
fn near(random: &mut Rng, size: i16, reach: i16) -> i16 {
    let edge = random.pick(&[0, 0, size, size, size / 2, 256, -256, 512, i16::MIN]);
    edge.wrapping_add(between(random, -reach, 3))
}

/// Each pixel that the stamps cover on a canvas, with its pen. A pair of lines shows only if both do.
fn pixels(mode: u8, height: i16, list: &[Placed]) -> Vec<(usize, usize, u8)> {
    let (per_byte, pens) = (2 << mode, [16, 4, 2][usize::from(mode)]);
    let (mut pixels, mut count) = (Vec::new(), 0);
    for &[stamp, x, y] in list {
        let (is_masked, stamp) = (stamp >= MASKABLE + MASKED, stamp % MASKABLE);
        let (bytes, empty, lines) = STAMPS[stamp as usize];
        let column = usize::try_from(x).map(|x| x / per_byte);
        let Some(column) = column.ok().filter(|column| column + bytes <= 64) else {
            continue;
        };
        let line = |nth: usize| i32::from(y) + nth as i32;
        let pairs = (empty..empty + lines).step_by(2);
        let shown = pairs.filter(|&nth| line(nth) >= 0 && line(nth + 1) < height.into());
        let shown: Vec<usize> = shown.flat_map(|nth| [nth, nth + 1]).collect();
        count += usize::from(!shown.is_empty());
        for nth in shown.into_iter().filter(|_| count <= ROOM) {
            pixels.extend((0..bytes * per_byte).filter_map(|x| {
                let pen = pen(stamp as usize, x, nth, pens);
                let pixel = (column * per_byte + x, line(nth) as usize, pen);
                (pen != 0 || !is_masked).then_some(pixel)
            }));
        }
    }
    pixels
}

#[test]
fn stamps_at_any_place_write_only_what_shows_of_them() {
    check_stamps(&PROGRAM);
}

fn check_stamps(program: &Program) {
    // Where each bit of a pen is, for a byte's first pixel.
    const BITS: [u8; 4] = [7, 3, 5, 1];
    for mode in 0..3 {
        let (mut cpc, mut random) = (boot(program, mode), Rng::with_seed(mode.into()));
        let (per_byte, lines) = (2 << mode, 8 * i16::from(STILL_ROWS));
        for _ in 0..400 {
            let top = between(&mut random, 0, lines - 34);
            let height = between(&mut random, 34, lines - top);
            let is_crowded = random.usize(..4) == 0;
            let list = [(); ROOM + 2].map(|()| {
                let x = match is_crowded || random.usize(..2) == 0 {
                    true => between(&mut random, 0, 48 * per_byte),
                    false => near(&mut random, 64 * per_byte, 17 * per_byte),
                };
                let y = match is_crowded {
                    true => between(&mut random, -12, 12),
                    false => near(&mut random, height, 35),
                };
                let way = random.pick(&[0, MASKABLE, MASKED, MASKABLE + MASKED, MASKABLE + MASKED]);
                [between(&mut random, 0, 3) + way, x, y]
            });
            run(&mut cpc, top, height, &list);

            let mut bank = vec![0; 0x4000];
            for (x, y, pen) in pixels(mode, height, &list) {
                let (y, per_byte) = (y + top as usize, per_byte as usize);
                let byte = &mut bank[y % 8 * 0x800 + y / 8 * 64 + x / per_byte];
                for (nth, bit) in BITS[..8 / per_byte].iter().enumerate() {
                    let bit = bit - (x % per_byte) as u8;
                    *byte = *byte & !(1 << bit) | (pen >> nth & 1) << bit;
                }
            }
            assert!(
                cpc.ram()[0xC000..0x10000] == bank,
                "mode {mode}, {height} lines from {top}: {list:?}"
            );
        }
    }
}

#[test]
fn a_stamp_that_passes_a_side_is_reported_unless_it_is_out_of_sight() {
    for mode in 0..3 {
        let (cpc, per_byte) = (boot(&PROGRAM, mode), 2 << mode);
        for column in [-200, -65, -64, -5, -4, -1, 0, 59, 60, 63, 64, 127, 128] {
            for y in [-9, 20] {
                let mut cpc = cpc.clone();
                run(&mut cpc, 0, 100, &[[2, column * per_byte, y]]);
                let is_reported =
                    (cpc.warnings().iter()).any(|it| it.to_string().contains("passes a side"));
                let passes = matches!(column, -4..0 | 60..64);
                assert_eq!(is_reported, passes, "mode {mode}, column {column}");
            }
        }
    }
}

#[test]
fn masking_a_plain_stamp_is_reported() {
    for (way, is_reported) in [(MASKED, true), (MASKABLE + MASKED, false)] {
        for stamp in 0..4 {
            let mut cpc = boot(&PROGRAM, 0);
            run(&mut cpc, 0, 100, &[[stamp + way, 8, 8]]);
            let mut warnings = cpc.warnings().iter();
            let is_found = warnings.any(|it| it.to_string().contains("maskable_stamp"));
            assert_eq!(is_found, is_reported, "stamp {stamp}");
        }
    }
}

#[test]
fn walls_move_any_distance_either_way_on_every_layout() {
    check_walls(&PROGRAM);
}

#[test]
fn on_the_way_down_nothing_is_drawn_while_the_last_picture_shows() {
    let (mut cpc, height) = (boot(&PROGRAM, WALLS | PANEL), 8 * i16::from(WALLS_ROWS));
    run(&mut cpc, 0, height, &[]);
    for top in [1, 2, 5, 20] {
        let before = cpc.ram()[0xC000..0x10000].to_vec();
        let mut pass: Pass = [i16::MAX; _];
        pass[2..].iter_mut().step_by(3).for_each(|stamp| *stamp = 0);
        pass[..2].copy_from_slice(&[top, height]);
        cpc.write("PASS", pass).unwrap();
        cpc.run_until_mark(LISTED).unwrap();
        assert!(cpc.ram()[0xC000..0x10000] == before, "line {top}");
        cpc.run_until_mark(READY).unwrap();
    }
}

fn check_walls(program: &Program) {
    const WIDTH: usize = 128;
    const HEIGHT: i16 = 8 * WALLS_ROWS as i16;
    let banner = Picture::load_png("tests/programs/src/bin/ring/banner.png").unwrap();
    let shaft = shaft();
    let lowest = (shaft.len() / WIDTH) as i16 - HEIGHT;
    for layout in [0, DOUBLE, PANEL, DOUBLE | PANEL] {
        let (mut cpc, mut random) = (boot(program, WALLS | layout), Rng::with_seed(layout.into()));
        let (step, margin) = if layout & PANEL == 0 { (8, 8) } else { (1, 7) };
        let mut top = 0;
        // The monitor takes a few frames to lock to the split.
        (0..4).for_each(|_| run(&mut cpc, top, HEIGHT, &[]));
        for pass in 0..60 {
            let reach = random.pick(&[step, 12, 90, lowest]);
            let to = match pass {
                // The banner stays for a pass on each buffer, then leaves with the lines that it is on.
                30 => 16,
                31 => top,
                32 | 33 => 240,
                _ => top + between(&mut random, -reach, reach),
            };
            top = to.clamp(0, lowest) / step * step;
            let walls = &shaft[top as usize * WIDTH..][..HEIGHT as usize * WIDTH];
            let mut field = walls.to_vec();
            let palette = cpc.palette();

            // Stamps keep to the gap, but the next walls may be drawn where they were.
            let mut list = Vec::new();
            while layout & DOUBLE == 0 && !matches!(pass, 30 | 31) && list.len() < ROOM {
                let x = random.pick(&[8, 16, 24, 32, 56, 88, 96, 104]);
                let placed = [2, x, between(&mut random, -20, HEIGHT)];
                let is_clear = |&(x, y, _): &(usize, usize, u8)| {
                    walls[y * WIDTH + x / 8 * 8..][..8] == [palette[0]; 8]
                };
                if pixels(0, HEIGHT, &[placed]).iter().all(is_clear) {
                    list.push(placed);
                }
            }
            for (x, y, pen) in pixels(0, HEIGHT, &list) {
                field[y * WIDTH + x] = palette[usize::from(pen)];
            }
            run(&mut cpc, top, if pass == 30 { 0 } else { HEIGHT }, &list);

            let screen = cpc.screen().standard_area();
            for (x, y) in (0..HEIGHT as usize).flat_map(|y| (0..WIDTH).map(move |x| (x, y))) {
                let is_banner = matches!(pass, 30 | 31) && (40..88).contains(&x) && y < 16;
                let expected = match is_banner {
                    true => banner.colour(x, y),
                    false => field[y * WIDTH + x],
                };
                assert_eq!(
                    screen.colour(64 + 4 * x, margin + y),
                    expected,
                    "layout {layout}, pass {pass} at line {top}: ({x}, {y})"
                );
            }
        }
    }
}

#[test]
#[ignore = "builds the program again"]
fn stamps_and_walls_are_right_when_spread_over_the_banks() {
    let program = scattered_bin("ring", 2);
    check_stamps(&program);
    check_walls(&program);
}
