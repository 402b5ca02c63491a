//! The instruction set against `nops.tsv`.

use rustrad_z80::isa::{Cost, Instruction, forms};
use std::collections::BTreeMap;

/// The measured cost of each form, by the table's way of writing it.
pub fn table() -> BTreeMap<String, Cost> {
    let rows = include_str!("../../nops.tsv").lines().skip(1);
    rows.map(|row| {
        let cells: Vec<_> = row.split('\t').collect();
        let nops = cells[2].parse().unwrap();
        let cost = Cost {
            bytes: cells[1].parse().unwrap(),
            nops,
            nops_taken: cells
                .get(3)
                .and_then(|cell| cell.parse().ok())
                .unwrap_or(nops),
        };
        (cells[0].to_owned(), cost)
    })
    .collect()
}

fn as_in_the_table(form: Instruction<u16>) -> String {
    let text = form.disassembly().replace("+0)", "+d)");
    match form {
        Instruction::Jr(..) | Instruction::Djnz(_) => text.replace("&0000", "rel"),
        _ => text.replace("&0000", "nn").replace("&00", "n"),
    }
}

#[test]
fn exactly_the_forms_of_the_table_exist_at_its_costs() {
    let table = table();
    assert_eq!((table.len(), forms().len()), (800, 800));
    for form in forms() {
        let text = as_in_the_table(form);
        assert_eq!(form.cost().as_ref(), table.get(&text), "{text}");
    }
}

#[test]
fn every_form_decodes_to_itself() {
    for form in forms() {
        let mut numbers = [0x12, 0x34].into_iter();
        let instruction = form.map(|_| numbers.next().unwrap());
        let encoded = instruction.encode(0x40).unwrap();
        assert_eq!(
            encoded.len(),
            usize::from(form.cost().unwrap().bytes),
            "{form}"
        );
        let mut code = [0xCB; 4];
        code[..encoded.len()].copy_from_slice(&encoded);
        assert_eq!(Instruction::decode(code, 0x40), Some(instruction));
    }
}

#[test]
fn disassembly_shows_signed_displacements_and_jump_targets() {
    let text = |code| Instruction::decode(code, 0x4000).map(|found| found.disassembly());
    assert_eq!(text([0xDD, 0x36, 0xFE, 0x7F]).unwrap(), "ld (ix-2),&7F");
    assert_eq!(text([0x20, 0xFE, 0, 0]).unwrap(), "jr nz,&4000");
    assert_eq!(text([0xED, 0x4B, 0x34, 0x12]).unwrap(), "ld bc,(&1234)");
    assert_eq!(text([0xDD, 0x00, 0, 0]), None);
}

#[test]
fn a_relative_jump_is_encoded_only_within_its_reach() {
    let from_1000 = |target| Instruction::Djnz(target).encode(1000).map(|code| code[1]);
    assert_eq!(
        [873, 874, 1129, 1130].map(from_1000),
        [None, Some(0x80), Some(0x7F), None]
    );
}
