//! Single tiles, blocks of a map, and single lines of one.

use std::fmt::Display;

use rustrad_harness::Registers;

use super::cost::{Formula, stated_latency};
use super::rig::{DATA, Place, Rig, TABLE, cells, function, pair, registers};
use crate::random::Random;

const TILES: usize = 64;
/// After the largest set.
const MAP: u16 = DATA + 0x1000;

/// Where a tile keeps a byte: its lines are in Gray-code order, and every other one is backwards.
fn offset(width: usize, column: usize, line: usize) -> usize {
    let place = (0..8).find(|place| place ^ place >> 1 == line).unwrap();
    place * width
        + if place % 2 == 1 {
            width - 1 - column
        } else {
            column
        }
}

fn rig(stride: usize, width: usize, height: usize, random: &mut Random) -> Rig {
    let operands: [(_, &dyn Display); _] =
        [("STRIDE", &stride), ("WIDTH", &width), ("HEIGHT", &height)];
    let source = function("tile", &["tile_lines", "tile"], &operands)
        + &function("map", &["screen", "tile_lines", "tile_map"], &operands)
        + &function("slice", &["tile_lines", "tile_slice"], &operands);
    let mut rig = Rig::new(&source, random);
    let map: Vec<u8> = (0..1500)
        .map(|_| random.range(0..=TILES - 1) as u8)
        .collect();
    rig.poke(MAP, &map);
    rig
}

fn on_grid(random: &mut Random, stride: usize, width: usize, height: usize) -> Place {
    let mut place = Place::random(random, stride, stride, 24);
    place.offset -= place.offset % width;
    place.line -= place.line % height;
    place
}

#[test]
fn a_tile_equals_the_model() {
    let mut random = Random::new(20);
    for (width, height) in [(2, 4), (2, 8), (4, 4), (4, 8), (8, 4), (8, 8)] {
        let mut rig = rig(80, width, height, &mut random);
        for _ in 0..20 {
            let place = on_grid(&mut random, 80, width, height);
            let tile = TABLE + (random.range(0..=TILES - 1) * width * height) as u16;
            let expected: Vec<_> = cells(width, height)
                .map(|(column, line)| {
                    let byte = rig.peek(tile + offset(width, column, line) as u16);
                    (place.address(column, line), byte)
                })
                .collect();
            let arguments = registers(tile, place.address(0, 0), 0);
            let case = format_args!("{width}x{height} at {place:?}");
            let nops = rig.check("tile", arguments, &expected, &[], &case).nops;
            Formula::of("tile").check(width, height, nops as f64);
        }
    }
}

/// The byte of the map's picture, for a map that is `pitch` cells across.
fn map_byte(rig: &Rig, width: usize, pitch: usize, column: usize, line: usize) -> u8 {
    let cell = usize::from(rig.peek(MAP + (line / 8 * pitch + column / width) as u16));
    rig.peek(DATA + (cell * width * 8 + offset(width, column % width, line % 8)) as u16)
}

#[test]
fn a_block_of_a_map_equals_the_model() {
    let mut random = Random::new(21);
    for (nth, width) in [2, 4, 8].into_iter().enumerate() {
        for stride in [80, 64] {
            let mut rig = rig(stride, width, 8, &mut random);
            for _ in 0..8 {
                let (columns, rows) = (random.range(1..=stride / width), random.range(1..=4));
                let pitch = columns + random.pick(&[0, 3, 300]);
                let place = on_grid(&mut random, stride, width, 8);
                let expected: Vec<_> = cells(columns * width, rows * 8)
                    .map(|(x, y)| (place.address(x, y), map_byte(&rig, width, pitch, x, y)))
                    .collect();
                let arguments = Registers {
                    a: (DATA >> 8) as u8,
                    ix: (pitch - columns) as u16,
                    ..registers(MAP, place.address(0, 0), pair(rows, columns))
                };
                let case = format_args!("{columns}x{rows} of {width} at {place:?}");
                let nops = rig.check("map", arguments, &expected, &[], &case).nops;
                Formula::nth("tile_map", nth).check(columns, rows, nops as f64);
            }
        }
    }
}

#[test]
fn a_map_delays_an_interrupt_no_longer_than_the_manual_says() {
    let mut rig = rig(80, 2, 8, &mut Random::new(23));
    let arguments = Registers {
        a: (DATA >> 8) as u8,
        ..registers(MAP, 0xC000, pair(3, 3))
    };
    assert_eq!(rig.latency("map", arguments), stated_latency("a map"));
}

#[test]
fn a_line_of_a_map_equals_the_model() {
    let mut random = Random::new(22);
    for (nth, width) in [2, 4, 8].into_iter().enumerate() {
        let mut rig = rig(80, width, 8, &mut random);
        for line in (0..8).cycle().take(40) {
            let columns = random.range(1..=80 / width);
            let place = on_grid(&mut random, 80, width, 8);
            let expected: Vec<_> = (0..columns * width)
                .map(|x| (place.address(x, line), map_byte(&rig, width, 0, x, line)))
                .collect();
            let arguments = Registers {
                a: offset(width, 0, line) as u8,
                ..registers(
                    MAP,
                    place.address(0, line),
                    pair(columns, (DATA >> 8).into()),
                )
            };
            let case = format_args!("line {line} of {columns} of {width} at {place:?}");
            let nops = rig.check("slice", arguments, &expected, &[], &case).nops;
            Formula::nth("tile_slice", nth).check(columns, 1, nops as f64);
        }
    }
}
