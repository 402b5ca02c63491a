//! Every method of drawing a sprite from data, whole and clipped, and saving a background.

use fastrand::Rng;
use rustrad_harness::Registers;

use super::cost::{Formula, mean_over_a_row};
use super::rig::{DATA, Place, Rig, STRIDES, TABLE, cells, function, pair, registers};
use crate::random::Draw;

/// A byte of the screen after one entry of data is drawn on it, given the two pages of table.
type Rule = fn(screen: u8, entry: &[u8], table: &[u8]) -> u8;

#[derive(Clone, Copy)]
struct Method {
    file: &'static str,
    /// The file whose `careful_byte` it uses.
    careful: &'static str,
    entry: usize,
    zigzag: bool,
    mirror: bool,
    blend: u8,
    rule: Rule,
}

impl Method {
    const fn new(file: &'static str, entry: usize, rule: Rule) -> Self {
        Self {
            file,
            careful: file,
            entry,
            zigzag: true,
            mirror: false,
            blend: 0,
            rule,
        }
    }

    const fn mirrored(mut self) -> Self {
        self.mirror = true;
        self
    }

    const fn blend(blend: u8, rule: Rule) -> Self {
        Self {
            blend,
            ..Self::new("blend", 1, rule)
        }
    }

    fn rig(&self, stride: usize, width: usize, height: usize, random: &mut Rng) -> Rig {
        let mirror = u8::from(self.mirror);
        let operands: [(_, &dyn std::fmt::Display); _] = [
            ("STRIDE", &stride),
            ("WIDTH", &width),
            ("HEIGHT", &height),
            ("MIRROR", &mirror),
            ("BLEND", &self.blend),
            ("BUFFER", &0),
            ("careful", &"careful"),
        ];
        let whole = function("whole", &["screen", self.file, "walk"], &operands);
        let careful = function("careful", &["screen", self.careful, "careful"], &operands);
        let mut rig = Rig::new(&(whole + &careful), random);
        // `table_translated` needs every bit of its second table to be set in its first.
        for index in 0..256 {
            let both = rig.peek(TABLE + index) | rig.peek(TABLE + 256 + index);
            rig.poke(TABLE + index, &[both]);
        }
        rig
    }

    /// Where the entry that lands in a column is stored.
    fn offset(&self, width: usize, column: usize, line: usize) -> u16 {
        let backwards = (self.zigzag && line % 2 == 1) != self.mirror;
        let nth = if backwards {
            width - 1 - column
        } else {
            column
        };
        ((line * width + nth) * self.entry) as u16
    }

    fn result(&self, rig: &Rig, entry: u16, address: u16) -> (u16, u8) {
        let ram = rig.cpc.ram();
        let byte = (self.rule)(
            rig.peek(address),
            &ram[entry.into()..],
            &ram[TABLE.into()..],
        );
        (address, byte)
    }
}

const OPAQUE: Method = Method::new("opaque", 1, |_, entry, _| entry[0]);
const MASKED: Method = Method::new("masked", 2, |screen, entry, _| screen & entry[0] | entry[1]);
const SENSING: Method = Method::new("sensing", 2, MASKED.rule);
const OPAQUE_TRANSLATED: Method = Method::new("opaque_translated", 1, |_, entry, table| {
    table[usize::from(entry[0])]
});
const TABLE_TRANSLATED: Method = Method::new("table_translated", 1, |screen, entry, table| {
    screen & table[usize::from(entry[0])] | table[256 + usize::from(entry[0])]
});

const METHODS: [Method; 14] = [
    OPAQUE,
    Method {
        zigzag: false,
        ..Method::new("ldi", 1, OPAQUE.rule)
    },
    MASKED,
    Method {
        careful: "masked",
        ..Method::new("masked_no_stack", 2, MASKED.rule)
    },
    Method::new("masked_mirrored", 2, |screen, entry, table| {
        screen & table[usize::from(entry[0])] | table[usize::from(entry[1])]
    })
    .mirrored(),
    Method::new("table", 1, |screen, entry, table| {
        screen & table[usize::from(entry[0])] | entry[0]
    }),
    OPAQUE_TRANSLATED,
    OPAQUE_TRANSLATED.mirrored(),
    TABLE_TRANSLATED,
    TABLE_TRANSLATED.mirrored(),
    Method::blend(0, |screen, entry, _| screen ^ entry[0]),
    Method::blend(1, |screen, entry, _| screen | entry[0]),
    Method::blend(2, |screen, entry, _| screen & entry[0]),
    SENSING,
];

/// Small sizes come up most, since the special cases are there.
pub fn random_size(random: &mut Rng) -> (usize, usize) {
    let widest = random.pick(&[3, 6, 20]);
    let tallest = random.pick(&[3, 12, 34]);
    (random.usize(1..=widest), random.usize(1..=tallest))
}

#[test]
fn whole_sprites_equal_the_model_at_any_place() {
    let mut random = Rng::with_seed(1);
    for method in METHODS {
        for _ in 0..7 {
            let (stride, (width, height)) = (random.pick(&STRIDES), random_size(&mut random));
            let mut rig = method.rig(stride, width, height, &mut random);
            for _ in 0..8 {
                let place = Place::random(&mut random, stride, width, height);
                let data = DATA + random.usize(0..=300) as u16;
                let expected: Vec<_> = cells(width, height)
                    .map(|(column, line)| {
                        let entry = data + method.offset(width, column, line);
                        method.result(&rig, entry, place.address(column, line))
                    })
                    .collect();
                let case = format_args!("{} {width}x{height} at {place:?}", method.file);
                let arguments = registers(data, place.address(0, 0), TABLE);
                rig.check("whole", arguments, &expected, &[], &case);
            }
        }
    }
}

#[test]
fn any_part_of_a_sprite_equals_the_model() {
    let mut random = Rng::with_seed(2);
    for method in METHODS {
        let stride = random.pick(&STRIDES);
        let mut rig = method.rig(stride, 1, 1, &mut random);
        for round in 0..30 {
            let (width, height) = match round {
                0 => (stride, 9),
                _ => random_size(&mut random),
            };
            let (left, top) = (random.usize(0..=width - 1), random.usize(0..=height - 1));
            let (columns, lines) = (
                random.usize(1..=width - left),
                random.usize(1..=height - top),
            );
            let place = Place::random(&mut random, stride, columns, lines);
            let expected: Vec<_> = cells(columns, lines)
                .map(|(column, line)| {
                    let entry = DATA + method.offset(width, left + column, top + line);
                    method.result(&rig, entry, place.address(column, line))
                })
                .collect();

            let job = [left, width - left - columns, (TABLE >> 8).into()].map(|it| it as u8);
            rig.cpc.write("job", job).unwrap();
            let first_line = DATA + (top * width * method.entry) as u16;
            let arguments = Registers {
                a: u8::from((top % 2 == 1) != method.mirror),
                ..registers(first_line, place.address(0, 0), pair(lines, columns))
            };
            let case = format_args!("{} {job:?} {columns}x{lines} at {place:?}", method.file);
            rig.check("careful", arguments, &expected, &[], &case);
        }
    }
}

#[test]
fn sensing_tells_exactly_when_it_covers_a_pixel() {
    let mut random = Rng::with_seed(3);
    let (width, height) = (3, 10);
    let mut rig = SENSING.rig(80, width, height, &mut random);
    let mut hits = 0;
    for _ in 0..200 {
        let place = Place::random(&mut random, 80, width, height);
        for (column, line) in cells(width, height) {
            rig.poke(place.address(column, line), &[0]);
        }
        let (column, line) = (random.usize(0..=width - 1), random.usize(0..=height - 1));
        let pixel = 1 << random.usize(0..=7);
        rig.poke(place.address(column, line), &[pixel]);
        let covered = rig.peek(DATA + SENSING.offset(width, column, line)) & pixel == 0;

        rig.cpc.write("touched", 0u16).unwrap();
        rig.time("whole", registers(DATA, place.address(0, 0), 0));
        assert_eq!(
            rig.cpc.read::<u16>("touched").unwrap() != 0,
            covered,
            "{place:?}"
        );
        hits += usize::from(covered);
    }
    assert!((50..150).contains(&hits));
}

const SAVE: Method = Method::new("save", 1, OPAQUE.rule);

#[test]
fn a_saved_background_is_an_opaque_sprite() {
    let mut random = Rng::with_seed(4);
    for _ in 0..30 {
        let (stride, (width, height)) = (random.pick(&STRIDES), random_size(&mut random));
        let mut rig = SAVE.rig(stride, width, height, &mut random);
        for _ in 0..12 {
            let place = Place::random(&mut random, stride, width, height);
            let buffer = DATA + random.usize(2..=300) as u16;
            let expected: Vec<_> = cells(width, height)
                .map(|(column, line)| {
                    let byte = rig.peek(place.address(column, line));
                    (buffer + OPAQUE.offset(width, column, line), byte)
                })
                .collect();
            let length = (width * height) as u16;
            let mut scratch = vec![buffer - 2, buffer - 1];
            scratch.extend((length % 2 == 1).then_some(buffer + length));

            let end = buffer + length.next_multiple_of(2);
            let arguments = registers(end, place.address(0, height - 1), 0);
            let case = format_args!("save {width}x{height} at {place:?}");
            let returned = rig.check("whole", arguments, &expected, &scratch, &case);
            assert_eq!(returned.registers.hl, place.address(0, 0), "{case}");
        }
    }
}

#[test]
fn each_method_costs_what_its_header_says() {
    let mut random = Rng::with_seed(5);
    for method in METHODS.into_iter().chain([SAVE]) {
        let formula = Formula::of(method.file);
        for (width, height) in [(1, 5), (2, 8), (3, 13), (4, 16), (8, 24), (15, 2), (16, 32)] {
            let mut rig = method.rig(80, width, height, &mut random);
            let nops = mean_over_a_row(|line| {
                let place = Place::standard(line);
                for (column, line) in cells(width, height) {
                    rig.poke(place.address(column, line), &[0]);
                }
                let first = if method.file == "save" { height - 1 } else { 0 };
                rig.time(
                    "whole",
                    registers(DATA + 1100, place.address(0, first), TABLE),
                )
            });
            formula.check(width, height, nops);
        }
    }
}

#[test]
fn each_method_costs_what_its_header_says_when_clipped() {
    let mut random = Rng::with_seed(6);
    for method in METHODS.into_iter().chain([SAVE]) {
        let mut rig = method.rig(80, 1, 1, &mut random);
        rig.cpc.write("job", [1, 2, (TABLE >> 8) as u8]).unwrap();
        for (width, height) in [(1, 8), (3, 16), (8, 24), (15, 2)] {
            let nops = mean_over_a_row(|line| {
                let place = Place::standard(line);
                for (column, line) in cells(width, height) {
                    rig.poke(place.address(column, line), &[0]);
                }
                rig.time(
                    "careful",
                    registers(DATA, place.address(0, 0), pair(height, width)),
                )
            });
            Formula::nth(method.careful, 1).check(width, height, nops);
        }
    }
}
