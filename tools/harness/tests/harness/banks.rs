//! Programs with banks and packs: loading, names, and the checks.

use std::sync::LazyLock;

use fastrand::Rng;
use rustrad_build::{Demands, Pack, Settings};
use rustrad_harness::{Config, Cpc, Fault, FaultKind, Interrupts, Model, Program};
use rustrad_z80::Block;

use crate::support::{MACROS, assert_says, fault_of};

/// Each bank and home has a function and a table at the same addresses as the others, and so has
/// each pack.
const PARTS: &str = r#"
    .file 1 "src/main.rs"
    .macro part name, line, path
    .section .text.\name
    .func \name
    .place \line \path 1 \line 1
    .loc \line
    ld a,(\name\()_table + 1)
    ld b,\line
    djnz $
    ret
    .endfunc
    .section .rodata.\name
    .object \name\()_table
    .byte 0, \line
    .word \name\()_table, home_table
    .space 300, \line
    .endobject
    .section .data.\name
    .object \name\()_count
    .byte \line
    .endobject
    .section .rodata.used
    .word \name, \name\()_count
    .endm
    part home, 1, "game::home"
    part four, 4, "game::four"
    part five, 5, "game::five"
    part top, 7, "game::top"
    part caves, 20, "game::caves"
    part tower, 30, "game::tower"

    .section .rodata.tiles
    .object tiles
    .byte 1, 2, 3, 4
    .endobject
    .section .rodata.used
    .word tiles, __trap, spill
    .section .bss.spill
spill: .space 8
    .section .text.trap
__trap:
    map &C0
    ld bc,&FFF3
    out (c),a
"#;

fn link(main: &str) -> Program {
    let source = format!(
        "{MACROS}\n.macro map value\n send &7F, \\value\n.endm\n\
         .section .text.start\n.global _start\n.func _start\n di\n ld sp,__stack_top\n call main\n exit\n.endfunc\n\
         .global __stack_need\n.equ __stack_need,32\n\
         .section .text.main\n.func main\n{}\n ret\n.endfunc\n{PARTS}",
        main.replace('|', "\n")
    );
    let sections = |name: &str| [".text", ".rodata", ".data"].map(|it| format!("{it}.{name}"));
    let mut demands = Demands::default();
    for (name, block) in [
        ("home", Block::Home),
        ("four", Block::Bank4),
        ("five", Block::Bank5),
        ("top", Block::Bank7OnTop),
        ("caves", Block::Bank6),
        ("tower", Block::Bank6),
        ("tiles", Block::Bank6),
    ] {
        (demands.blocks).extend(sections(name).map(|it| (it, block.into())));
    }
    for name in ["caves", "tower"] {
        demands.packs.push(Pack {
            name: name.to_owned(),
            sections: [name, "tiles"].into_iter().flat_map(sections).collect(),
        });
    }
    let mut settings = Settings::default();
    (settings.memory, settings.screens) = (128, 2);
    let object = rustrad_z80::assemble(&source).unwrap().to_elf();
    rustrad_build::link_with("test", &object, &settings, &demands).unwrap()
}

fn boot(main: &str) -> Cpc {
    Cpc::boot(&link(main), Model::Cpc6128).unwrap()
}

fn with_caves(main: &str) -> Cpc {
    let mut cpc = boot(main);
    cpc.load_pack("caves").unwrap();
    cpc
}

#[track_caller]
fn provoke(kind: FaultKind, mut cpc: Cpc) -> Fault {
    let fault = fault_of(cpc.run_to_exit());
    assert_eq!(fault.kind, kind, "{fault}");
    fault
}

static TOUR: LazyLock<Program> = LazyLock::new(|| {
    link(
        "call home | print | map &C4 | call four | print | map &C5 | call five | print \
         | map &C1 | call top | print | call home | print | map &C0",
    )
});

#[test]
fn each_bank_runs_on_a_6128_and_on_a_464_with_an_expansion() {
    for config in [Config::default(), Config::new(Model::Cpc464).memory(128)] {
        let mut cpc = Cpc::boot(&TOUR, config).unwrap();
        cpc.run_to_exit().unwrap();
        assert_eq!(cpc.output(), [1, 4, 5, 7, 1]);
    }
    let plain = Cpc::boot(&TOUR, Model::Cpc464).unwrap();
    let error = plain.read::<u8>("four_count").unwrap_err();
    assert_says(error, &["four_count", "this machine has 64 KB"]);
    assert_says(provoke(FaultKind::WrongBank, plain), &["in bank 4"]);
}

#[test]
fn the_map_that_a_464_lacks_is_a_fault_there() {
    let program = link("map &C3 | map &C0");
    let on = |model| Cpc::boot(&program, Config::new(model).memory(128)).unwrap();
    on(Model::Cpc6128).run_to_exit().unwrap();
    let fault = provoke(FaultKind::WrongBank, on(Model::Cpc464));
    assert_says(fault, &["464 lack the map &C3"]);
}

#[test]
fn a_test_reaches_a_symbol_in_its_own_bank_whatever_the_map() {
    let mut cpc = Cpc::boot(&TOUR, Model::Cpc6128).unwrap();
    let address = cpc.address_of("five_count").unwrap();
    assert_eq!(cpc.address_of("four_count").unwrap(), address);
    cpc.write("five_count", 55_u8).unwrap();
    let returned = cpc.call("top", Default::default()).unwrap();
    assert_eq!((returned.registers.a, cpc.ram_map()), (7, 0xC0));
    cpc.run_to("five").unwrap();
    assert_eq!((cpc.output(), cpc.ram_map()), (&[1, 4][..], 0xC5));
    let counts = ["home_count", "four_count", "five_count", "top_count"];
    assert_eq!(counts.map(|it| cpc.read::<u8>(it).unwrap()), [1, 4, 55, 7]);
    assert_eq!(cpc.read::<u8>(address).unwrap(), 55);
    assert_eq!(
        cpc.location().to_string(),
        "game::five at src/main.rs:5 (&C5:4000)"
    );

    let error = cpc.read::<u8>("tower_count").unwrap_err();
    assert_says(error, &["the pack `tower`, which is not loaded"]);
    assert_says(cpc.load_pack("x").unwrap_err(), &["choose caves, tower"]);
    cpc.load_pack("tower").unwrap();
    cpc.write("tower_count", 3_u8).unwrap();
    assert_eq!(cpc.loaded_packs(), ["tower"]);
    assert_eq!(cpc.read::<[u8; 4]>("tiles").unwrap(), [1, 2, 3, 4]);
    assert_eq!(cpc.read::<u8>("tower_count").unwrap(), 3);
    assert!(cpc.read::<u8>("caves_count").is_err());
}

#[test]
fn time_goes_to_the_bank_or_pack_that_was_there() {
    let program = link(
        "map &C4 | call four | map &C5 | call five | map &C6 | call caves | mark 1 | call tower",
    );
    let mut cpc = Cpc::boot(&program, Config::default().strict(false)).unwrap();
    cpc.load_pack("caves").unwrap().start_profile();
    cpc.run_until_mark(1).unwrap();
    cpc.load_pack("tower").unwrap().run_to_exit().unwrap();
    let profile = cpc.take_profile();
    for (name, rounds) in [("four", 4), ("five", 5), ("caves", 20), ("tower", 30)] {
        let nops = 4 + 2 + (4 * rounds - 1) + 3;
        assert!(profile.by_function().contains(&(name.to_owned(), nops)));
        let chain = ["_start", "main", &format!("game::{name}")].map(str::to_owned);
        assert!(profile.stacks().contains(&(chain.to_vec(), nops)));
    }
    let in_caves = profile.by_address()[1].0;
    assert_eq!(cpc.locations(in_caves)[0].pack.as_deref(), Some("caves"));
    assert!(cpc.disassemble(in_caves).unwrap().starts_with("djnz"));
}

#[test]
fn a_panic_is_traced_through_the_banks_that_called() {
    let cpc = boot(
        "map &C4 | call outer | ret \
         | .func \"crossing to inner\" | cross: map &C5 | call inner | .endfunc \
         | .pushsection .text.four | .func outer | call cross | .endfunc \
         | .section .text.five | .func inner | .remark \"out of cheese\" | call __trap | .endfunc \
         | .popsection",
    );
    let fault = provoke(FaultKind::Panic, cpc);
    assert_eq!(fault.message, "out of cheese");
    let trail = fault.backtrace.iter();
    let trail = Vec::from_iter(trail.map(|it| (it.function.as_deref().unwrap(), it.space.map)));
    let wanted = [("inner", 0xC5), ("outer", 0xC4), ("main", 0xC0)];
    assert_eq!(trail[..3], wanted);
}

#[test]
fn each_way_into_a_bank_that_is_out_of_view_is_a_fault() {
    for access in [
        "ld a,(four_table)",
        "ld de,(four_table + 9)",
        "ld (four_count),a",
        "ld hl,four_count | inc (hl)",
        "ld hl,four_table | bit 0,(hl)",
        "ld de,four_table | ld a,(de)",
        "ld ix,four_table | ld a,(ix+3)",
        "ld iy,four_count | res 0,(iy+0)",
        "ld hl,four_table | ld de,spill | ldi",
        "ld de,four_count | ld hl,main | ldi",
        "ld (spill),sp | ld sp,four_table | pop hl | ld sp,(spill)",
        "call four",
        "xor a | call z,four",
        "ld hl,four | jp (hl)",
        "ld hl,four | push hl",
    ] {
        let program = link(access);
        let mut cpc = Cpc::boot(&program, Model::Cpc6128).unwrap();
        cpc.run_to("main").unwrap();
        let under = |map| {
            let mut cpc = cpc.clone();
            cpc.set_ram_map(map);
            cpc
        };
        under(0xC4).run_to_exit().unwrap();
        for map in [0xC0, 0xC1, 0xC5] {
            let fault = provoke(FaultKind::WrongBank, under(map));
            assert_eq!(fault.location.function.as_deref(), Some("main"));
            assert_says(
                fault,
                &["&C4:4", "(four", "in bank 4", &format!("{map:X} hides")],
            );
        }
    }
}

#[test]
fn home_the_screen_and_running_code_can_be_hidden_too() {
    for (main, phrase) in [
        (
            "map &C4 | ld hl,(four_table + 4) | ld a,(hl)",
            "(home_table)",
        ),
        (
            "map &C1 | ld a,(top_table) | ld (&F000),a",
            "screen at &F000",
        ),
        ("ld a,(top_table)", "in bank 7"),
        (
            "call away | .pushsection .text.home | away: map &C4 | ret | .popsection",
            "went on at &4005 (away + 5)",
        ),
        (
            "call away | ret | 1: map &C4 | ret \
             | .pushsection .text.home | away: call 1b | ret | .popsection",
            "(away + 3)",
        ),
    ] {
        assert_says(provoke(FaultKind::WrongBank, boot(main)), &[phrase]);
    }
}

/// Each of these leaves the address in HL, a little further on at most.
const DETOURS: [&str; 16] = [
    "push hl | ld hl,0 | pop de | ex de,hl",
    "ld (spill),hl | ld hl,0 | ld hl,(spill)",
    "push hl | pop ix | push ix | pop hl",
    "ld b,h | ld c,l | ld hl,3 | add hl,bc",
    "ex de,hl | ld iy,2 | add iy,de | ld (spill),iy | ld hl,(spill)",
    "ld a,5 | add a,l | ld l,a | adc a,h | sub l | ld h,a",
    "exx | ld hl,five_table | exx",
    "ld a,h | ex af,af' | ld h,0 | xor a | ex af,af' | ld h,a",
    "push hl | ld hl,home_table | ex (sp),hl | pop bc",
    "ld de,9 | add hl,de | or a | sbc hl,de",
    "ld (spill),hl | ld hl,spill | ld de,spill + 2 | ldi | ldi | ld hl,(spill + 2)",
    "ld ix,spill | ld (ix+1),h | ld h,0 | ld h,(ix+1)",
    "inc h | dec h | inc hl",
    "ld a,h | or l | ld a,h | or a | cp 3 | ld h,a",
    // A length is a number, though it comes from another bank's addresses.
    "push hl | ld hl,five_table + 4 | ld de,five_table | or a | sbc hl,de | pop de | add hl,de",
    "ld d,h | ld ixh,d | ld h,1 | ld a,ixh | ld h,a",
];

#[test]
fn an_address_keeps_its_meaning_on_any_way_and_through_interrupts() {
    let mut random = Rng::with_seed(7);
    for case in 0..24 {
        let own = [DETOURS[case % DETOURS.len()]];
        let others = (0..6).map(|_| DETOURS[random.usize(..DETOURS.len())]);
        let way = Vec::from_iter(own.into_iter().chain(others)).join(" | ");
        let start = [
            "ld hl,four_table",
            "ld h,hi(four_table) | ld l,lo(four_table)",
        ][case % 2];
        let program = link(&format!(
            "handler tick | ei | {start} | {way} | di | mark 1 | ld a,(hl) | ret \
             | tick: push hl | push af | ld hl,five_table | ld a,h | pop af | pop hl | ei | ret"
        ));
        let mut cpc = Cpc::boot(&program, Model::Cpc6128).unwrap();
        cpc.run_to("main").unwrap();
        cpc.set_interrupts(Interrupts::Everywhere);
        cpc.run_until_mark(1).unwrap();
        cpc.clone().set_ram_map(0xC4).run_to_exit().unwrap();
        cpc.set_ram_map(0xC5);
        assert_says(provoke(FaultKind::WrongBank, cpc), &["four_table"]);
    }
}

#[test]
fn an_address_made_of_two_banks_addresses_is_not_judged() {
    for main in [
        "ld hl,five_table | ld de,four_table | or a | sbc hl,de | add hl,de",
        "ld de,four_table | ld a,d | cpl | ld h,a | ld a,e | cpl | ld l,a | inc hl \
         | add hl,de | ld de,five_table | add hl,de",
    ] {
        let mut cpc = boot(&format!("map &C5 | {main} | inc hl | ld a,(hl) | print"));
        cpc.run_to_exit().unwrap();
        assert_eq!(cpc.output(), [5]);
    }
}

#[test]
fn a_pack_must_be_loaded_whole_to_be_read_or_run() {
    let good = "map &C6 | call caves | ld hl,caves_count | inc (hl) | ld a,(tiles) | call caves";
    with_caves(good).run_to_exit().unwrap();
    let fault = provoke(FaultKind::PackNotLoaded, boot(good));
    assert_says(fault, &["needs the pack `caves`", "no pack is loaded"]);
    for access in ["call tower", "ld a,(tower_table)", "ld (tower_count),a"] {
        let cpc = with_caves(&format!("map &C6 | {access}"));
        let fault = provoke(FaultKind::PackNotLoaded, cpc);
        assert_says(
            fault,
            &["(tower", "the pack `tower`, while `caves` is loaded"],
        );
    }
    let shared = provoke(FaultKind::PackNotLoaded, boot("map &C6 | ld a,(tiles)"));
    assert_says(shared, &["`caves` or `tower`"]);
    let by_number = provoke(FaultKind::PackNotLoaded, boot("map &C6 | call &4010"));
    assert_says(by_number, &["in the packs' arena"]);
    let spoilt = with_caves("map &C6 | xor a | ld (&4040),a | call caves");
    provoke(FaultKind::PackNotLoaded, spoilt);
}

#[test]
fn a_pack_that_the_program_loads_itself_is_followed() {
    // Each pack is copied from a store in the upper screen. An address in the first is kept.
    let program = link(
        "map &C6 | ld hl,&C000 | call load | call caves | print | ld ix,(caves_table + 2) \
         | ld hl,&C000 | call load | ld a,(ix+1) | print | ld ix,(caves_table + 2) \
         | ld hl,&D000 | call load | call tower | print | ld a,(ix+1) | ret \
         | load: ld de,&4000 | ld bc,400 | ldir | ret",
    );
    let mut cpc = Cpc::boot(&program, Model::Cpc6128).unwrap();
    for (pack, store) in program.image().packs().iter().zip([0xC000, 0xD000]) {
        for segment in &pack.segments {
            let place: u16 = store + (segment.address - 0x4000);
            cpc.write_bytes(place, &segment.bytes).unwrap();
        }
    }
    let fault = fault_of(cpc.run_to_exit());
    assert_eq!(cpc.output(), [20, 20, 30]);
    assert_says(
        fault,
        &["pack not loaded", "caves_table + 1", "`tower` is loaded"],
    );
}

#[test]
fn the_other_checks_hold_in_banks_and_packs() {
    for (main, name) in [
        ("map &C5 | ld (five + 1),a", "&C5:4001 (five + 1)"),
        ("map &C1 | ld (top_table),a", "(top_table)"),
        ("map &C6 | ld (caves_table + 5),a", "(caves_table + 5)"),
    ] {
        assert_says(provoke(FaultKind::WriteToCode, with_caves(main)), &[name]);
    }
    let patch = "map &C5 | ld (patch + 1),a | call patch \
        | .pushsection .text.five | __smc_begin_a: | patch: ld a,0 | __smc_end_a: ret | .popsection";
    boot(patch).run_to_exit().unwrap();

    let fault = provoke(FaultKind::StackOverflow, boot("call main"));
    assert_says(fault, &["the stack has grown"]);
    let unset = boot("map &C4 | ld a,(&7000) | or a | ret z");
    assert_says(provoke(FaultKind::UndefinedValue, unset), &["&C4:7000"]);
    let borrowed = "handler tick | map &C4 | ld sp,four_table + 8 | pop bc | ei | halt | di \
        | ld sp,__stack_top | tick: ret";
    let fault = provoke(FaultKind::InterruptInData, boot(borrowed));
    assert_says(fault, &["four_table + 9"]);
}
