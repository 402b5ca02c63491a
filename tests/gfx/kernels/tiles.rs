//! Single tiles, blocks of a map, single lines of one, compiled tiles, and erasing by tiles.

use std::fmt::Display;

use fastrand::Rng;
use rustrad::gfx::__private::Sheet;
use rustrad::gfx::{Format, Mode0, Picture};
use rustrad_harness::Registers;

use super::cost::{Formula, stated_latency};
use super::rig::{DATA, Place, Rig, TABLE, cells, function, on_time, pair, registers};
use crate::random::Draw;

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

fn rig(stride: usize, width: usize, height: usize, random: &mut Rng) -> Rig {
    let operands: [(_, &dyn Display); _] =
        [("STRIDE", &stride), ("WIDTH", &width), ("HEIGHT", &height)];
    let source = function("tile", &["tile_lines", "tile"], &operands)
        + &function("map", &["screen", "tile_lines", "tile_map"], &operands)
        + &function(
            "map_on_time",
            &["screen", "tile_lines", "tile_map"],
            &on_time(&operands),
        )
        + &function("slice", &["tile_lines", "tile_slice"], &operands);
    let mut rig = Rig::new(&source, random);
    let map: Vec<u8> = (0..1500)
        .map(|_| random.usize(0..=TILES - 1) as u8)
        .collect();
    rig.poke(MAP, &map);
    rig
}

fn on_grid(random: &mut Rng, stride: usize, width: usize, height: usize) -> Place {
    let mut place = Place::random(random, stride, stride, 24);
    place.offset -= place.offset % width;
    place.line -= place.line % height;
    place
}

#[test]
fn a_tile_equals_the_model() {
    let mut random = Rng::with_seed(20);
    for (width, height) in [(2, 4), (2, 8), (4, 4), (4, 8), (8, 4), (8, 8)] {
        let mut rig = rig(80, width, height, &mut random);
        for _ in 0..20 {
            let place = on_grid(&mut random, 80, width, height);
            let tile = TABLE + (random.usize(0..=TILES - 1) * width * height) as u16;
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
    let mut random = Rng::with_seed(21);
    for (nth, width) in [2, 4, 8].into_iter().enumerate() {
        for stride in [80, 64] {
            let mut rig = rig(stride, width, 8, &mut random);
            for _ in 0..8 {
                let (columns, rows) = (random.usize(1..=stride / width), random.usize(1..=4));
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
                let slower = rig
                    .check("map_on_time", arguments, &expected, &[], &case)
                    .nops;
                assert_eq!(slower + 1, nops + 3 * (columns * rows) as u64);
            }
        }
    }
}

#[test]
fn a_map_delays_an_interrupt_no_longer_than_the_manual_says() {
    let mut rig = rig(80, 2, 8, &mut Rng::with_seed(23));
    let arguments = Registers {
        a: (DATA >> 8) as u8,
        ..registers(MAP, 0xC000, pair(3, 3))
    };
    assert_eq!(rig.latency("map", arguments), stated_latency("a map"));
    assert!(rig.latency("map_on_time", arguments) <= stated_latency("any of these"));
}

#[test]
fn a_line_of_a_map_equals_the_model() {
    let mut random = Rng::with_seed(22);
    for (nth, width) in [2, 4, 8].into_iter().enumerate() {
        let mut rig = rig(80, width, 8, &mut random);
        for line in (0..8).cycle().take(40) {
            let columns = random.usize(1..=80 / width);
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

/// Calls `kernel`, for one that does not keep IY.
fn keeping_iy(name: &str) -> String {
    format!("{name}: push iy\n call kernel\n pop iy\n ret\n")
}

/// As many tiles as may be compiled, of which some have few pens.
fn check_compiled<F: Format, const W: usize>(random: &mut Rng) {
    const CELLS: u16 = TABLE;
    let (stride, count) = (F::WIDTH_BYTES, 512 / W);
    let mut pens = Vec::new();
    for _ in 0..count {
        let highest = random.pick(&[0, 1, 15]);
        pens.extend((0..16 * W).map(|_| random.usize(0..=highest) as u8));
    }
    let sheet = Sheet::<F, W, 8>::new(Picture::new(2 * W, 8 * count, &pens)).compiled();
    let (data, length) = (sheet.data::<0x5200>().0, sheet.data_len());
    let tiles = DATA + (length - count * W * 8) as u16;

    let operands: [(_, &dyn Display); _] = [
        ("STRIDE", &stride),
        ("WIDTH", &W),
        ("HEIGHT", &8),
        ("TABLES", &0),
        ("grid", &"grid"),
    ];
    let files = ["screen", "tile_lines", "compiled_columns"];
    let source =
        function("kernel", &files, &operands) + &keeping_iy("columns") + "grid: .space 3\n";
    let mut rig = Rig::new(&source, random);
    rig.poke(DATA, &data[..length]);
    rig.poke(
        CELLS,
        &Vec::from_iter((0..256).map(|it| (it % count) as u8)),
    );
    rig.cpc.write("grid", [8, 0, (tiles >> 8) as u8]).unwrap();
    for first in (0..count).step_by(64) {
        let mut place = on_grid(random, stride, W, 8);
        place.bank = 0xC000;
        let expected = Vec::from_iter(cells(8 * W, 64).map(|(x, y)| {
            let tile = first + y / 8 * 8 + x / W;
            let byte = rig.peek(tiles + (tile * W * 8 + offset(W, x % W, y % 8)) as u16);
            (place.address(x, y), byte)
        }));
        let arguments = registers(CELLS + first as u16, place.address(0, 56), pair(8, 8));
        let case = format_args!("tiles of {W} from {first} at {place:?}");
        rig.check("columns", arguments, &expected, &[], &case);
    }
}

#[test]
fn every_compiled_tile_of_the_largest_sets_equals_its_data() {
    let mut random = Rng::with_seed(24);
    check_compiled::<Mode0<64>, 2>(&mut random);
    check_compiled::<Mode0, 4>(&mut random);
    check_compiled::<Mode0, 8>(&mut random);
    check_compiled::<Mode0<64>, 8>(&mut random);
}

/// The map is `PITCH` cells across, and the list is at `TABLE`.
const PITCH: usize = 50;

fn erasing_rig(stride: usize, width: usize, on_time: u8, random: &mut Rng) -> Rig {
    const ROWS: u16 = TABLE + 0x140;
    let operands: [(_, &dyn Display); _] = [
        ("STRIDE", &stride),
        ("WIDTH", &width),
        ("HEIGHT", &8),
        ("rows", &ROWS),
        ("slice", &"slice"),
    ];
    let operands = [&operands[..], &[("ON_TIME", &on_time as &dyn Display)]].concat();
    let source = function(
        "kernel",
        &["screen", "tile_lines", "erase_tiles"],
        &operands,
    ) + &function("slice", &["tile_lines", "tile_slice"], &operands)
        + &keeping_iy("erase");
    let mut rig = Rig::new(&source, random);
    let map = (0..32 * PITCH).map(|_| random.usize(0..=TILES - 1) as u8);
    rig.poke(MAP, &Vec::from_iter(map));
    let rows = (0..32).flat_map(|row| ((row * PITCH) as u16).to_le_bytes());
    rig.poke(ROWS, &Vec::from_iter(rows));
    rig
}

/// Gives the kernel the first and last lines and the last byte that it may draw, and some rectangles.
fn list(rig: &mut Rig, place: Place, limits: [usize; 3], notes: &[[usize; 4]]) -> Registers {
    let mut list = [place.address(0, 0), MAP].map(u16::to_le_bytes).concat();
    list.extend(limits.map(|it| it as u8).into_iter().chain([0]));
    for &[x, y, across, down] in notes {
        list.extend([down, place.stride - across, x, y].map(|it| it as u8));
    }
    list.push(0);
    rig.poke(TABLE, &list);
    Registers {
        a: (DATA >> 8) as u8,
        ..registers(TABLE, 0, 0)
    }
}

#[test]
fn erasing_draws_the_half_cells_under_each_sprite_and_nothing_off_the_canvas() {
    let mut random = Rng::with_seed(25);
    for (stride, width) in [(64, 2), (80, 2), (68, 4), (80, 4), (64, 8), (96, 8)] {
        let mut rigs = [0, 1].map(|on_time| erasing_rig(stride, width, on_time, &mut random));
        for round in 0..33 {
            let rig = &mut rigs[usize::from(round >= 25)];
            let place = on_grid(&mut random, stride, width, 8);
            let (top, height) = (random.usize(0..=7), random.pick(&[1, 9, 22, 40, 160]));
            // The map may end before the canvas does.
            let last_line = (top + height - 1).min(random.pick(&[7, 15, 255, 255, 255]));
            let last_byte = random.pick(&[stride / width / 2 * width, stride, stride]) - 1;
            let notes = Vec::from_iter((0..random.usize(0..=3)).map(|_| {
                let (across, down) = (random.usize(1..=12), random.usize(1..=height.min(30)));
                let (x, y) = (
                    random.usize(0..=stride - across),
                    random.usize(0..=height - down),
                );
                [x, y, across, down]
            }));
            let mut expected = Vec::new();
            for &[x, y, across, down] in &notes {
                let lines =
                    ((top + y) / 4 * 4).max(top)..=((top + y + down - 1) | 3).min(last_line);
                for line in lines {
                    let bytes = x / width * width..=((x + across - 1) | (width - 1)).min(last_byte);
                    let byte = |x| (place.address(x, line), map_byte(rig, width, PITCH, x, line));
                    expected.extend(bytes.map(byte));
                }
            }
            let limits = [top, last_line, last_byte];
            let arguments = list(rig, place, limits, &notes);
            let case = format_args!("{notes:?} within {limits:?}, tiles of {width} at {place:?}");
            rig.check("erase", arguments, &expected, &[], &case);
        }
    }
}

#[test]
fn erasing_delays_an_interrupt_no_longer_than_the_manual_says() {
    let place = Place {
        stride: 64,
        ..Place::standard(0)
    };
    let notes =
        Vec::from_iter((0..8).flat_map(|y| [[1, y, 4, 16], [1, y, 4, 3], [1, 20, 4, y + 1]]));
    let [usual, on_time] = [0, 1].map(|on_time| {
        let mut rig = erasing_rig(64, 2, on_time, &mut Rng::with_seed(26));
        let arguments = list(&mut rig, place, [0, 29, 63], &notes);
        rig.latency("erase", arguments)
    });
    assert_eq!(usual, stated_latency("erasing"));
    assert!(on_time <= stated_latency("any of these"));
}
