//! Numbers, expressions, names and directives.

use crate::support::bytes;
use rustrad_z80::isa::{Byte, Instruction, Reg};
use rustrad_z80::{assemble_at, quote};

#[test]
fn numbers_have_every_usual_spelling() {
    assert_eq!(
        bytes("db 171, &AB, #ab, $AB, 0xAb, 0ABh, %10101011, 0b1010_1011, 10101011b"),
        [171; 9]
    );
    assert_eq!(
        bytes(r"db 'a', ';', '\'', '\n', '\xA4', 'a'+1, 0b1h, 0b"),
        b"a;'\n\xA4b\xB1\0"
    );
}

#[test]
fn operators_bind_as_in_c() {
    let cases = [
        ("2+3*4", 14),
        ("(2+3)*4", 20),
        ("10-3-2", 5),
        ("1<<2+1", 8),
        ("6&3==3", 0),
        ("1|2^3&5", 3),
        ("7%4 + 7 % %11", 4),
        ("&F0 && &0F", 1),
        ("&FF & &0F", 15),
        ("-7/2", -3),
        ("-8>>1", -4),
        ("~1 + !0 + !5", -1),
        ("(1<2)+(2<=2)+(1>2)+(2>=3)+(1!=2)+(1<>1)+(1=1)", 4),
        ("0 ? 1/0 : 1 ? 5 : 6", 5),
        ("(0 && 1/0) + (3 || missing)", 1),
        ("hi(&1234)*2 + LO(&1234)", 0x58),
        ("$+1", 0x4001),
    ];
    for (text, value) in cases {
        assert_eq!(
            bytes(&format!("dw {text}")),
            i16::to_le_bytes(value),
            "{text}"
        );
    }
}

#[test]
fn only_brackets_around_the_whole_operand_mean_memory() {
    assert_eq!(bytes("ld a,(1+2)"), [0x3A, 3, 0]);
    assert_eq!(bytes("ld a,(1)+(2)"), [0x3E, 3]);
    let constant = Instruction::Ld(Byte::Reg(Reg::A), Byte::Imm("(1+2)"));
    assert_eq!(bytes(&constant.to_string()), [0x3E, 3]);
}

#[test]
fn other_spellings_give_the_same_code() {
    let cases = [
        ("LD A , ( IX + 2 - 3 )", "ld a,(ix-1)"),
        ("ld a,(ix+-1)", "ld a,(ix-1)"),
        ("inc (iy)", "inc (iy+0)"),
        ("add b", "add a,b"),
        ("sub a,3", "sub 3"),
        ("ex hl,de", "ex de,hl"),
        ("jp hl", "jp (hl)"),
        ("in (c)", "in f,(c)"),
        ("ex af,af' : nop ; it's a comment", "ex af,af'\nnop"),
        ("ld a,1:ld b,2 // both", "ld a,1\nld b,2"),
        (".rept 2 : ldi : .endr", "ldi\nldi"),
        (
            "\u{FEFF}top:\tnop  \r\n\r\n\u{FEFF}  jr top\t\rret",
            "nop\njr $-1\nret",
        ),
        (
            "defb 1\nDEFW 2\ndefs 2,7\n.long -2",
            "db 1,2,0,7,7,254,255,255,255",
        ),
    ];
    for (text, plain) in cases {
        assert_eq!(bytes(text), bytes(plain), "{text}");
    }
}

#[test]
fn strings_are_bytes_and_quoted_names_are_addresses() {
    assert_eq!(
        bytes(r#".byte "a;b:\"", 'cd', "", "é\u{E9}""#),
        "a;b:\"cdéé".as_bytes()
    );
    let name = "<T as a::B<'_>>::{{closure}}; \"C\" \\ \n é";
    let source = format!("nop\n{0}: dw {0}\ndb hi({0})\njp {0}", quote(name));
    let flat = assemble_at(&source, 0x1200).unwrap();
    assert_eq!(flat.bytes, [0, 1, 0x12, 0x12, 0xC3, 1, 0x12]);
    assert_eq!(flat.symbols[name], 0x1201);
    assert_eq!(
        bytes("\"hl\": add: ld hl,\"hl\"\njp add"),
        [0x21, 0, 0x40, 0xC3, 0, 0x40]
    );
}

#[test]
fn equates_may_come_later_and_variables_change() {
    assert_eq!(
        bytes("db x,y,size\nx equ y+1\ny: EQU 2\n.equ size,end-$\nnop\nend:"),
        [3, 2, 1, 0]
    );
    assert_eq!(
        bytes("n = 1\ndb n\n.set n,n*2\ndb n\nn defl n+later\ndb n\nlater equ 5"),
        [1, 2, 7]
    );
    assert_eq!(
        bytes("n=0\n.rept 5000\nn=n+1\n.endr\ndw n"),
        5000u16.to_le_bytes()
    );
}

#[test]
fn repeats_count_and_nest() {
    assert_eq!(
        bytes("rept 2,i\nrept 3,j\ndb i*16+j\nendr\nendm"),
        [0, 1, 2, 16, 17, 18]
    );
    assert_eq!(
        bytes("rept 2,i\nrept 2,i\nendr\nld a,i\nendr\nld a,i"),
        [0x3E, 0, 0x3E, 1, 0xED, 0x57]
    );
    assert_eq!(bytes(".rept 0\nnonsense \"\n.endr"), []);
}

#[test]
fn exactly_one_branch_of_an_if_is_taken() {
    let chain =
        ".if n==0\ndb 10\n.elseif n<3\n.if n==1\ndb 11\n.else\ndb 12\n.endif\n.else\ndb 13\n.endif";
    assert_eq!(
        bytes(&format!(".rept 4,n\n{chain}\n.endr")),
        [10, 11, 12, 13]
    );
    assert_eq!(
        bytes("x equ 0\n.ifdef x\ndb 1\n.endif\n.ifndef y\ndb 2\n.endif\ny:"),
        [1, 2]
    );
    assert_eq!(bytes("start: nop\n.if $-start == 1\ndb 7\n.endif"), [0, 7]);
}

#[test]
fn macros_take_marked_bare_and_default_arguments() {
    let marked = ".macro put a, to=(hl)\nld a,\\a\nld \\to,a\n.endm\nput b\nput ',', (ix+1)";
    assert_eq!(
        bytes(marked),
        bytes("ld a,b\nld (hl),a\nld a,','\nld (ix+1),a")
    );
    assert_eq!(
        bytes("twice macro op,x\nop x\nop x\nendm\ntwice inc,hl"),
        [0x23, 0x23]
    );
    let labels = ".macro wait n\n\\n\\()_at: l\\@: djnz l\\@\n.endm\nwait x\nwait y\ndw y_at";
    assert_eq!(bytes(labels), [0x10, 0xFE, 0x10, 0xFE, 2, 0x40]);
    let recursive = ".macro down n\n.if n\ndb n\ndown n-1\n.endif\n.endm\ndown 3";
    assert_eq!(bytes(recursive), [3, 2, 1]);
    let defining = ".macro make name,v\n.macro \\name\ndb \\v\n.endm\n.endm\nmake nine,9\nnine";
    assert_eq!(bytes(defining), [9]);
}

#[test]
fn numbered_labels_find_their_nearest_definition() {
    assert_eq!(
        bytes(".rept 2\n1: jr 1f\njr 1b\n.endr\n1:"),
        [0x18, 2, 0x18, 0xFC].repeat(2)
    );
    assert_eq!(
        bytes("2: nop\n.scope\n2: nop\n.endscope\njr 2b"),
        [0, 0, 0x18, 0xFC]
    );
}

#[test]
fn a_scope_hides_all_but_its_globals() {
    let source = "
        x equ 1
        .scope
            .global shared
            db x, y             ; this x is the one below
            x equ 2
            .macro m : db 3 : .endm
            shared: own: m
        .endscope
        .scope
            .macro m : db 4 : .endm
            own: m
            db x, lo(shared)
        .endscope
        y equ 9
        .Lhidden:";
    let flat = assemble_at(source, 0x4000).unwrap();
    assert_eq!(flat.bytes, [2, 9, 3, 4, 1, 2]);
    assert_eq!(Vec::from_iter(flat.symbols.keys()), ["shared", "x", "y"]);
}

#[test]
fn sections_follow_one_another_with_uninitialised_ones_last() {
    let source = "
        db 1
        .section .bss.v
        v: .space 3
        .section .data.d
        db 2
        .pushsection .text
        db 3
        .popsection
        .align 4,&FF
        w: dw v
        .space w+5-$,7";
    let flat = assemble_at(source, 0x4003).unwrap();
    assert_eq!(flat.bytes, [1, 3, 2, 0xFF, 0xFF, 0x0D, 0x40, 7, 7, 7]);
    assert_eq!((flat.symbols["w"], flat.symbols["v"]), (0x4008, 0x400D));
}
