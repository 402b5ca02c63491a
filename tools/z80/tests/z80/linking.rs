//! Objects through the toolchain's `rust-lld`, and back in as images.

use crate::support::{folder, installed, run};
use fastrand::Rng;
use rustrad_z80::{Image, SectionKind, SymbolKind, assemble, assemble_at};
use std::path::{Path, PathBuf};

const SCRIPT: &str = "ENTRY(_start) small = 7; SECTIONS {
    .text 0x40 : { *(.text*) } .rodata : { *(.rodata*) } .data : { *(.data*) } .bss : { *(.bss*) }
}";

/// Returns the folder that holds `linked.elf`, and that file's bytes.
fn link(test: &str, sources: &[&str]) -> (PathBuf, Vec<u8>) {
    let folder = folder(test);
    std::fs::write(folder.join("link.x"), SCRIPT).unwrap();
    let objects: Vec<_> = (0..sources.len()).map(|at| format!("{at}.o")).collect();
    for (source, object) in sources.iter().zip(&objects) {
        std::fs::write(folder.join(object), assemble(source).unwrap().to_elf()).unwrap();
    }
    let libraries = run(Path::new("."), "rustc", &["--print", "target-libdir"]);
    let lld = Path::new(libraries.trim())
        .with_file_name("bin")
        .join("rust-lld");
    let mut arguments = vec![
        "-flavor",
        "gnu",
        "--gc-sections",
        "-Tlink.x",
        "-o",
        "linked.elf",
    ];
    arguments.extend(objects.iter().map(String::as_str));
    run(&folder, lld, &arguments);
    let elf = std::fs::read(folder.join("linked.elf")).unwrap();
    (folder, elf)
}

#[test]
fn the_linker_fills_in_what_a_fixed_address_gives() {
    let source = "
        .global _start
        _start: ld hl,odd+300
            ld de,odd-&1000
            ld a,lo(odd) : ld a,hi(odd) : ld a,lo(odd-&1000) : ld a,hi(odd-&1000)
            ld a,hi(odd)+1 : ld a,lo(odd)-1 : ld a,odd>>8 : ld a,odd/256 : ld a,odd&255
            ld a,(odd+255>>8)&255 : ld a,odd%256
            ld (ix+odd_end-odd),lo(variable)
            ld bc,hi(odd)*256+5 : ld bc,hi(odd)+1<<8|9
            ld bc,(odd & &FF00)-1 : ld bc,lo(odd) : ld bc,hi(odd)
            jmp nz,odd
            ld l,lo(page+3) : ld h,hi(page)
        .section .text.odd
            ds 301
        odd: dw $,variable
        odd_end:
        .section .rodata.page
            .align 256
        page: db 1,2
            .assert lo(page)==0 && hi(page)==hi($) && $%4==2
        .section .bss.variable
        variable: ds 2";
    let image = Image::parse(&link("relocations", &[source]).1).unwrap();
    assert_eq!(image.bytes(), assemble_at(source, 0x40).unwrap().bytes);
}

const PROGRAM: &str = r#"
    .global _start
    .file 1 "src/main.rs"
    .file 2 "/rustc/library/core/src/num.rs"
    .place 1 "game::main" 1 10 5
    .place 2 "game::step" 1 20 9 1
    .place 3 "core::num::add" 2 300 13 2
    .place 4 "game::main" 1 11 5
    .place 5 "game::unused" 1 40 1
    .place 6 "game::dead" 1 50 1 5
    .section .text.main
    .func _start
        .loc 1 : nop                                    ; &40
        .loc 3 : nop                                    ; &41
        .loc 4 : ld a,small                             ; &42
        .loc 2 : .remark "overflow" : call helper       ; &44
    .endfunc
    after: ld hl,("game::SCORE")                        ; &47
        dw "game::a::N", "game::b::N"
    .section .text.unused
    .func "game::unused"
        .loc 6 : ds &44 : .remark "dropped" : ds 200
    .endfunc
    .section .data.score
    .object "game::SCORE" : dw 1234 : .endobject
    .section .bss.frames
    .object "game::a::N" : ds 1 : .endobject
    .object "game::b::N" : ds 3 : .endobject
"#;

const HELPER: &str = r#"
    .scope
    .global helper
    .file 1 "helper.rs"
    .place 1 "helper" 1 1 2
    helper: .func private : .loc 1 : ret : .endfunc     ; &4E
    .endscope
"#;

#[test]
fn an_image_has_the_sections_and_symbols_that_were_kept() {
    let image = Image::parse(&link("symbols", &[PROGRAM, HELPER]).1).unwrap();
    assert_eq!((image.entry(), image.load_address()), (0x40, 0x40));
    assert_eq!(image.bytes()[2..7], [0x3E, 7, 0xCD, 0x4E, 0]);
    assert_eq!(image.bytes()[14..], [0xC9, 0xD2, 0x04]);
    let sections: Vec<_> = image
        .sections()
        .iter()
        .map(|s| (s.address, s.size, s.kind))
        .collect();
    let expected = [
        (0x40, 15, SectionKind::Code),
        (0x4F, 2, SectionKind::Data),
        (0x51, 4, SectionKind::Bss),
    ];
    assert_eq!(sections, expected);

    let symbol = |name| image.symbol(name).map(|s| (s.address, s.size, s.kind));
    assert_eq!(symbol("_start"), Some((0x40, 7, SymbolKind::Function)));
    assert_eq!(symbol("after"), Some((0x47, 0, SymbolKind::Label)));
    assert_eq!(symbol("small"), Some((7, 0, SymbolKind::Absolute)));
    assert_eq!(symbol("SCORE"), Some((0x4F, 2, SymbolKind::Object)));
    assert_eq!(symbol("b::N"), Some((0x52, 3, SymbolKind::Object)));
    assert_eq!(["N", "CORE", "unused"].map(symbol), [None; 3]);

    let function = |address| image.function_at(address).map(|s| s.name.as_str());
    assert_eq!(
        [0x3F, 0x46, 0x47, 0x4E].map(function),
        [None, Some("_start"), None, Some("private")]
    );
    assert_eq!(image.label_before(0x49).unwrap().name, "after");
}

#[test]
fn frames_and_remarks_survive_the_dropping_of_sections() {
    let image = Image::parse(&link("frames", &[PROGRAM, HELPER]).1).unwrap();
    let frames = |address| Vec::from_iter(image.frames_at(address).iter().map(|f| f.to_string()));
    let (main, step) = (
        "game::main at src/main.rs:10:5",
        "game::step at src/main.rs:20:9",
    );
    assert_eq!(frames(0x40), [main]);
    assert_eq!(
        frames(0x41),
        [
            "core::num::add at /rustc/library/core/src/num.rs:300:13",
            step,
            main
        ]
    );
    assert_eq!(frames(0x43), ["game::main at src/main.rs:11:5"]);
    assert_eq!(frames(0x46), [step, main]);
    assert_eq!(frames(0x4E), ["helper at helper.rs:1:2"]);
    assert!(
        [0, 1, 0x3F, 0x47, 0x4F, 0xFFFF]
            .iter()
            .all(|&address| frames(address).is_empty())
    );
    assert_eq!(
        [0x44, 0x45].map(|address| image.remark_at(address)),
        [Some("overflow"), None]
    );
}

#[test]
fn gnu_addr2line_reads_the_same_frames() {
    if !installed("addr2line") {
        return;
    }
    let kept = PROGRAM.replace("dw \"game::a::N\"", "dw \"game::unused\", \"game::a::N\"");
    let (folder, _) = link("addr2line", &[&kept, HELPER]);
    let text = run(
        &folder,
        "addr2line",
        &["-f", "-i", "-s", "-e", "linked.elf", "0x41"],
    );
    let expected = "core::num::add num.rs:300 game::step main.rs:20 game::main main.rs:10";
    assert_eq!(text.trim().replace('\n', " "), expected);
}

#[test]
fn other_and_damaged_files_are_errors() {
    let refusal = |bytes: &[u8]| Image::parse(bytes).unwrap_err().to_string();
    assert!(refusal(b"10 PRINT").starts_with("not a linked Z80 program"));
    assert!(refusal(&assemble("nop").unwrap().to_elf()).contains("not been through the linker"));

    let (elf, mut random) = (link("damaged", &[PROGRAM, HELPER]).1, Rng::with_seed(3));
    // Most of the file is the padding before its first section.
    let used: Vec<_> = (0..elf.len()).filter(|&at| elf[at] != 0).collect();
    let mut refused = 0;
    for _ in 0..1000 {
        let mut damaged = elf.clone();
        damaged[used[random.usize(..used.len())]] = random.u8(..);
        match Image::parse(&damaged) {
            Ok(image) => assert!(image.frames_at(0x41).len() <= 4),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}
