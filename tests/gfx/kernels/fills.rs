//! Boxes, clearing, copying and characters.

use std::fmt::Display;

use fastrand::Rng;

use super::cost::{Formula, mean_over_a_row, stated_latency};
use super::rig::{DATA, Place, Rig, STRIDES, TABLE, cells, function, on_time, pair, registers};
use super::sprites::random_size;
use crate::random::Draw;

fn box_rig(stride: usize, width: usize, height: usize, random: &mut Rng) -> Rig {
    let operands: [(_, &dyn Display); _] = [
        ("STRIDE", &stride),
        ("WIDTH", &width),
        ("HEIGHT", &height),
        ("MIRROR", &0),
        ("careful", &"fill"),
    ];
    let unrolled = function("box", &["screen", "box", "walk"], &operands)
        + &function(
            "box_on_time",
            &["screen", "box", "walk"],
            &on_time(&operands),
        );
    Rig::new(
        &(unrolled + &function("fill", &["screen", "fill"], &operands)),
        random,
    )
}

#[test]
fn boxes_of_a_fixed_size_and_of_any_equal_the_model() {
    let mut random = Rng::with_seed(10);
    for round in 0..40 {
        let stride = random.pick(&STRIDES);
        let (width, height) = match round % 10 {
            0 => (stride - random.usize(0..=1), random.usize(1..=10)),
            _ => random_size(&mut random),
        };
        let mut rig = box_rig(stride, width, height, &mut random);
        for _ in 0..8 {
            for (name, size) in [
                ("box", 0),
                ("box_on_time", 0),
                ("fill", pair(height, width)),
            ] {
                let place = Place::random(&mut random, stride, width, height);
                let byte = random.u8(..);
                let expected: Vec<_> = cells(width, height)
                    .map(|(column, line)| (place.address(column, line), byte))
                    .collect();
                let arguments = registers(size, place.address(0, 0), u16::from(byte) * 257);
                let case = format_args!("{width}x{height} at {place:?}");
                rig.check(name, arguments, &expected, &[], &case);
            }
        }
    }
}

#[test]
fn boxes_cost_what_their_headers_say() {
    let mut random = Rng::with_seed(11);
    for (width, height) in [
        (1, 5),
        (2, 8),
        (4, 16),
        (5, 9),
        (6, 3),
        (8, 24),
        (11, 9),
        (16, 32),
    ] {
        let mut rig = box_rig(80, width, height, &mut random);
        let mut time = |name| {
            mean_over_a_row(|line| {
                let screen = Place::standard(line).address(0, 0);
                rig.time(name, registers(pair(height, width), screen, 0))
            })
        };
        Formula::nth("box", usize::from(width >= 6)).check(width, height, time("box"));
        Formula::of("fill").check(width, height, time("fill"));
    }
}

#[test]
fn a_wide_box_delays_an_interrupt_no_longer_than_the_manual_says() {
    // No row of it crosses a page, so it is pushed.
    let mut rig = box_rig(80, 79, 16, &mut Rng::with_seed(16));
    let mut latency =
        |line| rig.latency("box", registers(0, Place::standard(line).address(0, 0), 0));
    assert_eq!(latency(0).max(latency(1)), stated_latency("a box"));
}

#[test]
fn clear_fills_its_bank_and_no_more() {
    let mut random = Rng::with_seed(12);
    let mut rig = Rig::new(&function("clear", &["clear"], &[]), &mut random);
    for bank in [0x4000, 0x8000, 0xC000] {
        let byte = random.u8(..);
        let expected: Vec<_> = (0..0x4000).map(|offset| (bank + offset, byte)).collect();
        let arguments = registers(bank + random.usize(0..=0x3FFF) as u16, 0, byte.into());
        let nops = rig.check("clear", arguments, &expected, &[], &bank).nops;
        Formula::of("clear").check(0, 0, nops as f64);
    }
}

#[test]
fn copy_moves_any_length() {
    let mut random = Rng::with_seed(13);
    let mut rig = Rig::new(&function("copy", &["copy"], &[]), &mut random);
    for length in (1..=34).chain([255, 256, 257, 1024]) {
        let (from, to) = (
            DATA + u16::from(random.u8(..)),
            0x8000 + u16::from(random.u8(..)),
        );
        let expected: Vec<_> = (0..length)
            .map(|at| (to + at, rig.peek(from + at)))
            .collect();
        let nops = rig
            .check("copy", registers(from, to, length), &expected, &[], &length)
            .nops;
        Formula::of("copy").check(length.into(), 0, nops as f64);
    }
}

#[test]
fn glyphs_equal_the_model_in_every_mode() {
    let mut random = Rng::with_seed(14);
    for (pixels, width) in [(2, 4), (2, 3), (2, 2), (2, 1), (4, 2), (4, 1), (8, 1)] {
        let operands: [(_, &dyn Display); _] = [
            ("STRIDE", &80),
            ("WIDTH", &width),
            ("HEIGHT", &8),
            ("MIRROR", &0),
            ("PIXELS", &pixels),
            ("careful", &"wrap"),
        ];
        let source = function("glyph", &["screen", "glyph", "walk"], &operands) + "wrap: ret\n";
        let mut rig = Rig::new(&source, &mut random);
        for _ in 0..20 {
            let mut place = Place::random(&mut random, 80, width, 8);
            // The wrap is drawn in Rust, so the tests of the API cover it.
            place.offset %= 1024;
            let glyph = DATA + random.usize(240..=260) as u16;
            let expected: Vec<_> = cells(width, 8)
                .map(|(column, line)| {
                    let bits = rig.peek(glyph + line as u16);
                    let own = (0xFF00u16 >> pixels) as u8 >> (column * pixels);
                    let byte = match pixels {
                        8 => bits & rig.peek(TABLE + 1) ^ rig.peek(TABLE),
                        _ => rig.peek(TABLE + u16::from(bits & own)),
                    };
                    (place.address(column, line), byte)
                })
                .collect();
            let arguments = registers(glyph, place.address(0, 0), TABLE);
            let case = format_args!("{width} bytes of {pixels} at {place:?}");
            rig.check("glyph", arguments, &expected, &[], &case);
        }
        let nops = mean_over_a_row(|line| {
            let screen = Place::standard(line).address(0, 0);
            rig.time("glyph", registers(DATA, screen, TABLE))
        });
        Formula::nth("glyph", usize::from(pixels == 8)).check(width, 8, nops);
    }
}

#[test]
fn addresses_follow_the_crtc_at_every_width() {
    let mut random = Rng::with_seed(15);
    for stride in (32..=96).step_by(4) {
        let source = function("address", &["screen", "address"], &[("STRIDE", &stride)]);
        let mut rig = Rig::new(&source, &mut random);
        for line in 0..=255 {
            let place = Place {
                line: 0,
                ..Place::random(&mut random, stride, stride, 200)
            };
            let column = random.usize(0..=stride - 1);
            rig.cpc.write("target", place.address(0, 0)).unwrap();
            let mut arguments = registers(0xFFFF, pair(0xFF, column), 0xFFFF);
            arguments.a = line;
            let found = rig.cpc.call("address", arguments).unwrap().registers.de;
            assert_eq!(
                found,
                place.address(column, line.into()),
                "{place:?} {column} {line}"
            );
        }
    }
}
