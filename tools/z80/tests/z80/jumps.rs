//! `jmp` and `djmp` are as short as they can be.

use crate::support::bytes;
use fastrand::Rng;
use rustrad_z80::{assemble, assemble_at};
use std::fmt::Write;

#[test]
fn a_jump_grows_exactly_when_it_does_not_reach() {
    let forwards = |jump, gap| bytes(&format!("{jump} to\nds {gap}\nto:"));
    assert_eq!(forwards("jmp", 127)[..2], [0x18, 127]);
    assert_eq!(forwards("jmp c,", 128)[..3], [0xDA, 131, 0x40]);
    assert_eq!(forwards("jmp pe,", 0), [0xEA, 3, 0x40]);
    assert_eq!(forwards("jp", 0), [0xC3, 3, 0x40]);
    let backwards = |gap| bytes(&format!("to: ds {gap}\ndjmp to")).split_off(gap);
    assert_eq!(backwards(126), [0x10, 0x80]);
    assert_eq!(backwards(127), [0x05, 0xC2, 0, 0x40]);
}

#[test]
fn a_jump_out_of_its_section_or_over_much_padding_is_long() {
    assert_eq!(
        bytes("jmp to\n.section .text.other\nto: jmp 0"),
        [0xC3, 3, 0x40, 0xC3, 0, 0]
    );
    assert_eq!(bytes("jmp to\n.align 4\nto:"), [0x18, 2, 0, 0]);
    assert_eq!(bytes("jmp to\n.align 256\nto:")[..3], [0xC3, 0, 0x41]);
}

/// Each entry is a gap, then a jump to the start of the entry of that index.
type Layout = [(usize, usize)];

/// Which jumps must be long, found by going over all of them until none changes.
fn model(layout: &Layout) -> Vec<bool> {
    let mut long = vec![false; layout.len()];
    loop {
        let mut starts = vec![0];
        for (&(gap, _), &long) in layout.iter().zip(&long) {
            starts.push(starts[starts.len() - 1] + (gap + 2 + usize::from(long)) as i64);
        }
        let fails = |&at: &usize| i8::try_from(starts[layout[at].1] - starts[at + 1]).is_err();
        match (0..layout.len()).filter(|&at| !long[at]).find(fails) {
            Some(at) => long[at] = true,
            None => return long,
        }
    }
}

fn source(layout: &Layout, mnemonic: impl Fn(usize) -> &'static str) -> String {
    let entry = |(at, (gap, to))| format!("l{at}: ds {gap}\n{} nz,l{to}\n", mnemonic(at));
    layout.iter().copied().enumerate().map(entry).collect()
}

#[test]
fn random_programs_equal_a_plain_model() {
    let mut random = Rng::with_seed(1);
    for _ in 0..200 {
        let widest_gap = 1 + random.usize(..24);
        let layout: Vec<_> = (0..80)
            .map(|_| (random.usize(..widest_gap), random.usize(..80)))
            .collect();
        let long = model(&layout);
        let expected = source(&layout, |at| if long[at] { "jp" } else { "jr" });
        assert_eq!(bytes(&source(&layout, |_| "jmp")), bytes(&expected));
    }
}

#[test]
fn growth_runs_down_a_whole_chain_of_jumps() {
    // Each jump just reaches back over the one before it, until that one grows.
    let mut source = "l0: ds 200\njmp l0\nl1: ds 62\njmp l0\n".to_owned();
    for at in 2..900 {
        writeln!(source, "l{at}: ds 62\njmp l{}", at - 1).unwrap();
    }
    assert_eq!(assemble_at(&source, 0).unwrap().bytes.len(), 203 + 899 * 65);
}

#[test]
fn a_hundred_thousand_lines_assemble() {
    let mut source = String::new();
    for at in 0..10_000 {
        let next = at + 1;
        writeln!(
            source,
            ".section .text.f{at}\n.func \"game::f{at}\"\n.L{at}: ld hl,(frame+{at})\nld a,(ix+3)\n\
             add a,l ; why\njmp nz,.L{at}\ncall \"game::f{next}\"\nex de,hl\nret\n.endfunc"
        )
        .unwrap();
    }
    let object = assemble(&source).unwrap();
    let undefined: Vec<_> = object
        .undefined()
        .map(|(name, error)| (name, error.line()))
        .collect();
    assert_eq!(undefined, [("frame", 3), ("game::f10000", 99_997)]);
    assert!(object.to_elf().starts_with(b"\x7FELF"));
}
