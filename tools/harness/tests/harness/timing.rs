//! Every instruction form takes the time that the table gives.

use rustrad_harness::{Cpc, Interrupts, Registers};

use crate::support::{ORIGIN, lenient, load};

const TABLE: &str = include_str!("../../../z80/nops.tsv");

/// Registers that make every repeat go on or end, and every condition on a clear flag hold or fail.
fn registers(flags: u8, count: u16) -> Registers {
    Registers {
        f: flags,
        a: 1,
        bc: count,
        de: 0x9000,
        hl: 0xC000,
        ix: 0xC000,
        iy: 0xC000,
        ..Registers::default()
    }
}

/// The operand names of the table as numbers. Jumps aim at the next instruction.
fn concrete(form: &str) -> String {
    let (mnemonic, operands) = form.split_once(' ').unwrap_or((form, ""));
    let operand = |operand: &str| match operand {
        "n" | "(n)" => operand.replace('n', "&FF"),
        "nn" | "rel" => "next".to_owned(),
        _ => operand.replace("(nn)", "(&9000)").replace("+d", "+5"),
    };
    format!(
        "{mnemonic} {}\nnext:",
        operands
            .split(',')
            .map(operand)
            .collect::<Vec<_>>()
            .join(",")
    )
}

/// Whether `form` branches or repeats with these registers, worked out from its text.
fn is_taken(form: &str, registers: &Registers) -> bool {
    let (mnemonic, operands) = form.split_once(' ').unwrap_or((form, ""));
    match (mnemonic, operands.split(',').next().unwrap()) {
        ("djnz" | "inir" | "indr" | "otir" | "otdr", _) => registers.bc >> 8 != 1,
        ("ldir" | "lddr" | "cpir" | "cpdr", _) => registers.bc != 1,
        (_, "nz" | "nc" | "po" | "p") => registers.f == 0,
        (_, "z" | "c" | "pe" | "m") => registers.f != 0,
        _ => panic!("{form} has no condition"),
    }
}

fn machine_for(form: &str, blank: &Cpc) -> (Cpc, usize) {
    let bytes = rustrad_z80::assemble_at(&concrete(form), ORIGIN)
        .unwrap()
        .bytes;
    let mut cpc = blank.clone();
    cpc.write_bytes(ORIGIN, &bytes).unwrap();
    (cpc, bytes.len())
}

fn blank() -> Cpc {
    let mut cpc = Cpc::from_bytes(ORIGIN, &[], lenient()).unwrap();
    cpc.set_picture(false);
    cpc
}

const CASES: [(u8, u16); 3] = [(0x00, 0x0001), (0xFF, 0x0100), (0xFF, 0xFFFF)];

#[test]
fn all_800_forms_take_the_time_of_the_table() {
    let (blank, mut forms) = (blank(), 0);
    for row in TABLE.lines().skip(1) {
        let [form, bytes, nops, if_taken] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let (loaded, length) = machine_for(form, &blank);
        assert_eq!(length.to_string(), bytes, "{form}");
        let mut outcomes = [false; 2];
        for (flags, count) in CASES {
            let (mut cpc, registers) = (loaded.clone(), registers(flags, count));
            cpc.set_registers(registers).step().unwrap();
            let taken = !if_taken.is_empty() && is_taken(form, &registers);
            assert_eq!(
                cpc.nops().to_string(),
                if taken { if_taken } else { nops },
                "{form} with {registers:?}"
            );
            outcomes[usize::from(taken)] = true;
        }
        assert_eq!(
            outcomes,
            [true, !if_taken.is_empty()],
            "{form} was not tried both ways"
        );
        forms += 1;
    }
    assert_eq!(forms, 800);
}

#[test]
fn an_interrupt_costs_one_less_after_just_the_listed_forms() {
    let blank = blank();
    for form in TABLE
        .lines()
        .skip(1)
        .map(|row| row.split('\t').next().unwrap())
        .filter(|form| !["di", "ei", "im 2"].contains(form))
    {
        let (loaded, _) = machine_for(form, &blank);
        for (flags, count) in CASES {
            let (mut cpc, registers) = (loaded.clone(), registers(flags, count));
            cpc.set_registers(registers)
                .set_interrupts(Interrupts::After(1))
                .step()
                .unwrap();
            let before = cpc.nops();
            cpc.step().unwrap();
            let shorter = match form.split([' ', ',']).collect::<Vec<_>>()[..] {
                ["inc" | "dec", "bc" | "de" | "hl" | "sp" | "ix" | "iy"] => true,
                ["ld", "sp", "hl" | "ix" | "iy"] | ["ex", "(sp)", _] => true,
                ["ld", "i" | "r", _] | ["ld", _, "i" | "r"] | ["ldi" | "ldd" | "ldir" | "lddr"] => {
                    true
                }
                ["ret", _] => !is_taken(form, &registers),
                ["cpir" | "cpdr"] => is_taken(form, &registers),
                _ => false,
            };
            assert_eq!(
                (cpc.pc(), cpc.nops() - before),
                (0x38, 5 - u64::from(shorter)),
                "after {form}"
            );
        }
    }
}

#[test]
fn ldir_of_n_bytes_takes_6n_less_1() {
    let mut cpc = load("copy: ldir\n ret");
    cpc.enable_interrupts(false);
    for count in [1, 2, 1000] {
        let returned = cpc.call("copy", registers(0, count)).unwrap();
        assert_eq!(returned.nops, 5 + (6 * u64::from(count) - 1) + 3);
    }
}

#[test]
fn a_needless_prefix_costs_one_nop() {
    // DD FD ld iy,&1234; DD nop; DD neg
    let mut cpc = load(".byte &DD, &FD, &21, &34, &12\n .byte &DD, 0\n .byte &DD, &ED, &44\nend:");
    cpc.run_to("end").unwrap();
    assert_eq!(cpc.nops(), 1 + (1 + 4) + (1 + 1) + (1 + 2));
    assert_eq!((cpc.registers().iy, cpc.registers().ix), (0x1234, 0));
}
