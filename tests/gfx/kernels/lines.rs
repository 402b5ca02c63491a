//! Lines.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::cost::{Formula, mean_over_a_row};
use super::rig::{DATA, Place, Rig, STRIDES, function, pair, registers};
use crate::random::Draw;

fn rig(stride: usize, random: &mut Rng) -> Rig {
    Rig::new(
        &function("line", &["screen", "line"], &[("STRIDE", &stride)]),
        random,
    )
}

fn write_stroke(rig: &mut Rig, across: usize, down: usize, is_leftwards: bool) {
    let (major, minor) = (across.max(down), across.min(down));
    let flags = pair(is_leftwards.into(), (down > across).into());
    let lengths = [major / 2, minor, major, major].map(|it| it as u16);
    rig.cpc.write(DATA, lengths).unwrap();
    rig.cpc.write(DATA + 8, flags).unwrap();
}

#[test]
fn a_line_equals_the_model_in_every_mode() {
    let mut random = Rng::with_seed(30);
    for (per_byte, left_mask) in [(2, 0xAA), (4, 0x88), (8, 0x80u8)].repeat(2) {
        let stride = random.pick(&STRIDES);
        let mut rig = rig(stride, &mut random);
        for _ in 0..25 {
            let most = random.pick(&[2, 20, stride * per_byte - 8]);
            let (across, down) = (random.usize(0..=most), random.usize(0..=most.min(160)));
            let (is_leftwards, inset) = (random.usize(..2) == 0, random.usize(0..=per_byte - 1));
            let place = Place::random(&mut random, stride, across / per_byte + 1, down + 1);
            let pixel = |x: usize, y| {
                let x = inset + if is_leftwards { across - x } else { x };
                (place.address(x / per_byte, y), left_mask >> (x % per_byte))
            };

            // Each step along the longer axis has the nearest pixel on the other.
            let (major, ink) = (across.max(down), random.u8(..));
            let along = |step, length| (step * length + major.saturating_sub(1) / 2) / major.max(1);
            let mut expected = BTreeMap::new();
            for step in 0..=major {
                let (address, mask) = pixel(along(step, across), along(step, down));
                let byte = expected.entry(address).or_insert(rig.peek(address));
                *byte = *byte & !mask | ink & mask;
            }

            write_stroke(&mut rig, across, down, is_leftwards);
            let (address, mask) = pixel(0, 0);
            let arguments = registers(DATA, address, pair(ink.into(), mask.into()));
            let case = format_args!("{across}x{down} of {per_byte} at {place:?}");
            rig.check("line", arguments, &Vec::from_iter(expected), &[], &case);
        }
    }
}

#[test]
fn a_line_costs_what_its_header_says() {
    let mut rig = rig(80, &mut Rng::with_seed(31));
    for (across, down) in [(20, 0), (150, 9), (100, 100), (0, 20), (9, 150), (60, 80)] {
        write_stroke(&mut rig, across, down, false);
        let nops = mean_over_a_row(|line| {
            rig.time(
                "line",
                registers(DATA, Place::standard(line).address(0, 0), 0xAA),
            )
        });
        Formula::nth("line", (down > across).into()).check(across, down, nops);
    }
}
