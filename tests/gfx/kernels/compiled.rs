//! The sprite compiler, run here on random pictures, and the code that it makes.

use std::collections::HashSet;
use std::fmt::Display;

use fastrand::Rng;
use rustrad::gfx::__private::{Method, Plan};
use rustrad::gfx::{CLEAR, Format, Mode0, Mode1, Mode2, Picture};

use super::rig::{DATA, Place, Rig, TABLE, cells, file, function, registers};
use super::sprites::random_size;
use crate::random::Draw;

/// Runs of a few pens, with holes, and sometimes an empty line.
fn random_pens(random: &mut Rng, width: usize, height: usize, pens: usize) -> Vec<u8> {
    let lowest = random.usize(0..=1);
    let mut choices = vec![CLEAR; random.usize(0..=3)];
    choices.extend((0..random.usize(1..=6)).map(|_| random.usize(lowest..=pens - 1) as u8));
    let mut pixels = Vec::new();
    while pixels.len() < width * height {
        let run = random.pick(&[1, 1, 2, 3, 9, width]);
        pixels.extend([random.pick(&choices)].repeat(run));
    }
    pixels.truncate(width * height);
    pixels
}

/// A byte with one pixel set, from the Gate Array's table of bits.
fn with_pixel(byte: u8, per_byte: usize, pixel: usize, pen: u8) -> u8 {
    let bits: &[usize] = match per_byte {
        2 => &[7, 3, 5, 1],
        4 => &[7, 3],
        _ => &[7],
    };
    bits.iter().enumerate().fold(byte, |byte, (plane, bit)| {
        byte & !(1 << (bit - pixel)) | (pen >> plane & 1) << (bit - pixel)
    })
}

/// `swap.asm`, to lie among the other routines.
fn swap() -> String {
    let text = file("gfx/saving/swap");
    let (_, body) = text.split_once(".func __saving_swap").unwrap();
    format!(
        "__saving_swap:\n.scope{}",
        body.replace(".endfunc", ".endscope")
    )
}

fn check<F: Format>(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let (stride, per_byte) = (F::WIDTH_BYTES, F::PIXELS_PER_BYTE);
    for _ in 0..25 {
        let (width, height) = random_size(&mut random);
        let across = width * per_byte - random.usize(0..=per_byte - 1);
        let pens = random_pens(&mut random, across, height, 1 << (8 / per_byte));
        let plan = Plan::new::<F>(Method::compiled, Picture::new(across, height, &pens));
        let code = plan.compile::<9000, 1500>();
        assert!(code.bytes().len() <= plan.code_capacity());

        let operands: [(_, &dyn Display); _] = [
            ("STRIDE", &stride),
            ("WIDTH", &width),
            ("HEIGHT", &height),
            ("BUFFER", &0),
            ("careful", &"careful"),
            ("lowest_bank", &"lowest_bank"),
            ("across", &"across"),
            ("next_row", &"next_row"),
        ];
        let form = if pens.contains(&0) { "masked" } else { "table" };
        let source = function("check", &["screen", "compiled"], &operands)
            + &function("next_row", &["screen", "next_row"], &operands)
            + &function("careful", &["screen", form, "careful"], &operands)
            + &function("across", &["screen", "compiled_across"], &operands)
            + &swap()
            + "lowest_bank: .space 1\n"
            + &format!("sprite: .space {}\n", code.bytes().len());
        let mut rig = Rig::new(&source, &mut random);
        let sprite = rig.cpc.address_of("sprite").unwrap();
        rig.poke(sprite, code.bytes());
        let calls = code.row_calls().iter().map(|&at| (at, "next_row"));
        for (at, routine) in calls.chain(code.check_call().map(|at| (at, "check"))) {
            let routine = rig.cpc.address_of(routine).unwrap();
            rig.poke(sprite + at as u16, &routine.to_le_bytes());
        }
        rig.poke(DATA, &plan.data::<1400>());
        rig.poke(TABLE, &plan.table::<256>().0);

        for _ in 0..8 {
            let place = Place::random(&mut random, stride, width, height);
            let mut expected: Vec<_> = cells(width, height)
                .map(|(column, line)| {
                    let address = place.address(column, line);
                    let mut byte = rig.peek(address);
                    for x in column * per_byte..across.min((column + 1) * per_byte) {
                        if pens[line * across + x] != CLEAR {
                            byte =
                                with_pixel(byte, per_byte, x % per_byte, pens[line * across + x]);
                        }
                    }
                    (address, byte)
                })
                .collect();
            // With two buffers, the starts of pages are borrowed.
            let lowest_bank: u8 = random.pick(&[0x80, 0x80, 0xC0]);
            rig.cpc.write("lowest_bank", lowest_bank).unwrap();
            if lowest_bank == 0x80 && place.bank >= 0x8000 {
                let drawn: HashSet<u16> = expected.iter().map(|it| it.0).collect();
                let starts = cells(width, 64).map(|(x, page)| place.bank + (page * 256 + x) as u16);
                let borrowed = starts.filter(|it| !drawn.contains(it));
                expected.extend(borrowed.map(|it| (it, rig.peek(it))));
            }
            let arguments = registers(DATA, place.address(0, 0), TABLE);
            let case = format_args!("{across}x{height} {pens:?} at {place:?}");
            rig.check("sprite", arguments, &expected, &[], &case);
        }
    }
}

#[test]
fn compiled_sprites_equal_their_pictures_in_every_mode() {
    check::<Mode0>(30);
    check::<Mode0<64>>(31);
    check::<Mode1<68>>(32);
    check::<Mode2>(33);
}
