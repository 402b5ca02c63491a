//! The search for a byte that two sprites both cover.

use fastrand::Rng;

use super::cost::Formula;
use super::rig::{DATA, Rig, TABLE, cells, function, pair, registers};
use super::sprites::random_size;

const FIRST: u16 = 0x4000;
const SECOND: u16 = 0x5000;
const LINE: usize = 40;

/// Through both pages of the table, forwards over single bytes and backwards over pairs.
fn write_scans(rig: &mut Rig, columns: usize) {
    let scan = |step: [u8; 2], gap: usize, first: u16| {
        let [gap, first] = [gap as u16, first].map(u16::to_le_bytes);
        [
            &[0x7E, 0x24, 0xAE, 0x25][..],
            &step,
            &gap,
            &first,
            &[(TABLE >> 8) as u8],
        ]
        .concat()
    };
    let forwards = scan([0x13, 0], LINE - columns, FIRST);
    let backwards = scan([0x1B; 2], LINE + 2 * columns, SECOND);
    rig.poke(DATA, &[forwards, backwards].concat());
}

#[test]
fn the_first_shared_byte_is_found_and_a_miss_costs_what_the_header_says() {
    let mut random = Rng::with_seed(32);
    let mut rig = Rig::new(
        &function("overlap", &["overlap"], &[("BANKS", &0)]),
        &mut random,
    );
    // Each byte stands for its own clear bits.
    for index in 0..256 {
        let second = rig.peek(TABLE + 256 + index);
        rig.poke(TABLE + index, &[second ^ index as u8]);
    }
    for _ in 0..60 {
        let (width, height) = random_size(&mut random);
        let mut expected = None;
        for (column, line) in cells(width, height) {
            let ours = random.u8(..);
            let theirs = if random.usize(..60) == 0 {
                random.u8(..)
            } else {
                !ours
            };
            rig.poke(FIRST + (line * LINE + column) as u16, &[ours]);
            rig.poke(SECOND + (line * LINE) as u16 - 2 * column as u16, &[theirs]);
            if ours | theirs != 0xFF {
                expected.get_or_insert(pair(height - line, width - column));
            }
        }
        write_scans(&mut rig, width);
        let arguments = registers(DATA, 0, pair(height, width));
        let returned = rig.check(
            "overlap",
            arguments,
            &[],
            &[],
            &format_args!("{width}x{height}"),
        );
        let left = returned.registers.bc;
        assert_eq!((left >> 8 != 0).then_some(left), expected);
        if expected.is_none() {
            Formula::of("overlap").check(width, height, returned.nops as f64);
        }
    }
}
