//! Every form of `nops.tsv`, with several operands, against pasmo and GNU as.

use crate::isa::table;
use crate::support::{folder, installed, run};
use rustrad_z80::assemble_at;
use rustrad_z80::isa::Instruction;

/// Each form once for each set of operand values.
fn lines() -> Vec<String> {
    let values = [
        ("0", "0", "+0", "$"),
        ("4660", "86", "+1", "$+2"),
        ("65535", "255", "+127", "$+129"),
        ("-2", "-128", "-128", "$-126"),
        ("256", "1", "-1", "$+5"),
    ];
    let mut lines = Vec::new();
    for form in table().keys() {
        let mut variants = Vec::from(values.map(|(word, byte, displacement, target)| {
            let Some((mnemonic, operands)) = form.split_once(' ') else {
                return form.clone();
            };
            let operands = operands.split(',').map(|operand| match operand {
                "nn" | "(nn)" => operand.replace("nn", word),
                "n" | "(n)" => operand.replace('n', byte),
                "rel" => target.to_owned(),
                _ => operand.replace("+d", displacement),
            });
            format!("{mnemonic} {}", operands.collect::<Vec<_>>().join(","))
        }));
        variants.dedup();
        lines.extend(variants);
    }
    lines
}

fn source(lines: &[String]) -> String {
    lines.iter().map(|line| format!(" {line}\n")).collect()
}

fn assert_same(lines: &[String], theirs: &[u8]) {
    let mut address = 0;
    for line in lines {
        let ours = assemble_at(line, address as u16).unwrap().bytes;
        assert_eq!(ours, theirs[address..address + ours.len()], "{line}");
        address += ours.len();
    }
    assert_eq!(assemble_at(&source(lines), 0).unwrap().bytes, theirs);
}

#[test]
fn gnu_as_agrees_on_every_form() {
    if !installed("z80-unknown-coff-as") {
        return;
    }
    let (folder, lines) = (folder("gnu"), lines());
    // GNU's name for `sll` is `sli`.
    std::fs::write(folder.join("all.s"), source(&lines).replace("sll", "sli")).unwrap();
    run(
        &folder,
        "z80-unknown-coff-as",
        &["-march=z80+full", "all.s", "-o", "all.o"],
    );
    run(
        &folder,
        "z80-unknown-coff-objcopy",
        &["-O", "binary", "all.o", "all.bin"],
    );
    assert_same(&lines, &std::fs::read(folder.join("all.bin")).unwrap());
}

#[test]
fn pasmo_agrees_on_every_form_that_it_has() {
    if !installed("pasmo") {
        return;
    }
    let (folder, mut lines) = (folder("pasmo"), lines());
    lines.retain(|line| line != "in f,(c)" && line != "out (c),0");
    std::fs::write(folder.join("all.s"), source(&lines)).unwrap();
    run(&folder, "pasmo", &["all.s", "all.bin"]);
    assert_same(&lines, &std::fs::read(folder.join("all.bin")).unwrap());
}

#[test]
fn encoding_and_disassembly_agree_with_the_assembler() {
    for line in lines() {
        let bytes = assemble_at(&line, 0x1000).unwrap().bytes;
        let mut code = [0; 4];
        code[..bytes.len()].copy_from_slice(&bytes);
        let instruction = Instruction::decode(code, 0x1000).unwrap();
        assert_eq!(*instruction.encode(0x1000).unwrap(), bytes, "{line}");
        assert_eq!(
            assemble_at(&instruction.disassembly(), 0x1000)
                .unwrap()
                .bytes,
            bytes,
            "{line}"
        );
    }
}
