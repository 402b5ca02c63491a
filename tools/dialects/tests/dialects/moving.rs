//! What `org` means when the linker places the code, and which names cross to Rust.

use rustrad_dialects::Dialect::{Maxam, Pasmo, Rasm};
use rustrad_dialects::{Operand, Piece, translate};
use rustrad_z80::assemble_at;

use crate::support::*;

#[test]
fn code_with_an_org_keeps_its_place_in_a_page() {
    let flat = placed(Maxam, &[text("org &4003\nstart ld hl,start")], 0x1080).unwrap();
    assert_eq!(flat.symbols["start"], 0x1103);
    assert!(flat.bytes.ends_with(&[0x21, 0x03, 0x11]));
}

#[test]
fn code_with_none_is_aligned_only_as_its_arithmetic_needs() {
    let start = |source| placed(Rasm, &[text(source)], 0x1001).unwrap().symbols["start"];
    assert_eq!(start("start jp start+5 : db last-start : last"), 0x1001);
    assert_eq!(start("start db start & 15"), 0x1010);
    assert_eq!(start("start dw ($+256) & #ff00"), 0x1100);
}

#[test]
fn numbers_that_mean_the_code_move_with_it() {
    let source = "base equ &4000\norg base\nld hl,base+1\njp &4003\nld a,(&4001)\ndw $-&4000\n\
                  ld bc,&4000\ncall &BB5A";
    let plain = "ld hl,&101\njp &103\nld a,(&101)\ndw 9\nld bc,&4000\ncall &BB5A";
    let flat = placed(Maxam, &[text(source)], 0x100).unwrap();
    assert_eq!(flat.bytes, assemble_at(plain, 0x100).unwrap().bytes);
}

fn doubt(source: &str) -> Option<String> {
    let folder = Folder::new();
    folder.write("song.bin", [2, 0x80, 9]);
    folder.write("font.bin", [0, 0x7E, 9]);
    let main = Piece::File(folder.write("main.asm", format!("org &4000\n{source}\nds 9")));
    let translation = translate(Maxam, &[main], &[]).unwrap();
    translation.doubt.map(|it| it.to_string())
}

#[test]
fn what_may_point_into_moved_code_is_doubted() {
    for (source, phrase) in [
        (
            "ld hl,&4003",
            "2: &4003 may be an address in &4000 to &400B",
        ),
        ("nop\ndw 1,&4003", "3: &4003 may"),
        ("x equ &4001\nld ix,x", "3: &4001 may"),
        ("ld bc,&4003", "2: &4003 may"),
        ("ld bc,&4003:ld a,(bc):ldir", "2: &4003 may"),
        ("ld bc,&4003:call x:ldir", "2: &4003 may"),
        ("ret\norg &38\nhandler ret", "3: these bytes may be of use"),
        (
            "ret\norg &C000\npicture db 1",
            "3: these bytes may be of use",
        ),
        ("ld h,&40", "2: &40 may be the high byte"),
        ("ld a,&40\nld e,a:ld h,e", "2: &40 may be the high byte"),
        ("ld a,c\nadd a,&40:ld d,a", "3: &40 may be the high byte"),
        ("ld b,&40\nld a,(bc)", "2: &40 may be the high byte"),
        ("ld de,&8001\norg &8000\nx", "2: &8001 may"),
        ("ret\norg &8000\nx db 2,&80", "4: &80 may"),
        ("ret\norg &8000\nx incbin song.bin", "song.bin may hold"),
        ("org &8000\nx incbin song.bin\nret", "song.bin may hold"),
        ("org &8000\nret\nx incbin song.bin", "song.bin may hold"),
    ] {
        let doubt = doubt(source).expect(source);
        assert!(
            doubt.contains(phrase) && doubt.contains("`movable = true`"),
            "{doubt}"
        );
    }
}

#[test]
fn counts_ports_labels_and_other_addresses_are_not() {
    for source in [
        "ld bc,&4000:ld hl,&C000:ld (hl),0:ldir",
        "ld bc,&4001:out (c),c",
        "x ld hl,x+3:ld h,x/256:dw x,0,&3FFF,&4100:call &4003",
        "ld a,&40:db &40",
        "ld a,&40:out (c),a:ld a,(hl):ld h,a",
        "ret\norg &8000\nx incbin font.bin",
    ] {
        assert_eq!(doubt(source), None, "{source}");
    }
}

#[test]
fn each_distant_org_is_placed_by_itself_and_one_with_no_bytes_only_names_addresses() {
    let source = "org &4000\ndw table,screen,y\norg &8000\ntable db 7\n\
                  org &C000\nscreen\nnocode\norg 0\nx rmem 2\ny db 0";
    let flat = placed(Maxam, &[text(source)], 0x100).unwrap();
    assert_eq!(flat.bytes[..6], [0, 2, 0, 0xC0, 2, 0]);
    assert_eq!(flat.bytes[256..], [7]);
}

#[test]
fn every_outer_label_is_exported_unless_some_are_public() {
    let names = |pieces: &[_]| {
        let text = translate(Rasm, pieces, &[]).unwrap().text;
        let flat = assemble_at(&format!(".scope\n{text}\n.endscope"), 0).unwrap();
        Vec::from_iter(flat.symbols.into_keys())
    };
    let source = text("N equ 3 : Unpack nop : .x : @y : patch equ $+1 : add: ld a,N");
    assert_eq!(
        names(std::slice::from_ref(&source)),
        ["Unpack", "add", "patch"]
    );
    assert_eq!(names(&[source, text("public unpack,N")]), ["N", "unpack"]);
}

#[test]
fn operands_and_undefined_names_come_from_outside() {
    let operands = [("FAST", Some(1)), ("buffer", None)].map(|(name, value)| Operand {
        name: name.to_owned(),
        value,
    });
    let source = "if FAST\nld hl,buffer+2 ; {x}\nendif\ndb high (buffer+256),buffer/256+1,buffer\ncall other";
    let text = translate(Pasmo, &[text(source)], &operands).unwrap().text;
    let text = text.replace("{buffer}", "&1234") + "other equ &5678";
    assert!(!text.contains(['{', '}']));
    assert_eq!(
        assemble_at(&text, 0).unwrap().bytes,
        [0x21, 0x36, 0x12, 0x13, 0x13, 0x34, 0xCD, 0x78, 0x56]
    );
}
