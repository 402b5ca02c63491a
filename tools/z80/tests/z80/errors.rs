//! Bad source gets its place, cause and cure, and never a panic or a hang.

use fastrand::Rng;
use rustrad_z80::{assemble, assemble_at};

#[test]
fn a_message_has_the_origin_the_line_and_the_cure() {
    let source = "nop\n.origin \"asm/blit.asm\" 10\nnop\n  push b ; save it\n.origin\nnop";
    assert_eq!(
        assemble(source).unwrap_err().to_string(),
        "asm/blit.asm:11: the Z80 has no instruction `push b`\n    push b ; save it\n  \
         help: it takes af, bc, de, hl, ix or iy"
    );
    let error = assemble(".origin \"a.asm\" 7\nnop\n.origin\nnup").unwrap_err();
    assert_eq!((error.file(), error.line()), ("<assembly>", 4));
}

#[test]
fn an_error_in_a_macro_names_its_use_too() {
    let source = ".macro load v\nld a,\\v\n.endm\nload 1\nload big\nbig equ 300";
    assert_eq!(
        assemble(source).unwrap_err().to_string(),
        "<assembly>:2: 300 does not fit in a byte\n    ld a,\\v\n  \
         in the macro used at <assembly>:5: load big\n  \
         help: keep it within -128 to 255, or take one byte with `lo()` or `hi()`"
    );
}

#[track_caller]
fn assert_refused(source: &str, line: u32, cause: &str) {
    let Err(error) = assemble(source) else {
        panic!("accepted: {source}")
    };
    assert!(
        error.line() == line && error.cause().contains(cause),
        "{source}\n{error}"
    );
}

#[test]
fn forms_that_do_not_exist_are_refused() {
    let forms = "ld hl,de|ld b,(de)|ld b,(5)|ld h,ixl|ld ixh,iyl|ld ixh,(ix+0)|ld (hl),(hl)|ld 3,a|\
        add ix,hl|adc ix,de|sub hl,de|and b,c|rl ixh|bit 8,a|set -1,a|rst 3|im 3|jr pe,$|jp (5)|\
        jp z,(hl)|jp (de)|out (c),1|out (5),b|in ixh,(c)|push sp|inc af|ex de,ix|nop 1|ld a|ld|ret 1";
    for form in forms.split('|') {
        assert_refused(form, 1, &format!("no instruction `{form}`"));
    }
}

#[test]
fn each_fault_is_found_on_its_line() {
    let cases = [
        ("nop\nlod a,1", 2, "`lod` is not an instruction"),
        ("loop ld a,1", 1, "`loop` is not an instruction"),
        ("ldi:ldi", 1, "a label or an instruction"),
        (
            "ld a,1 2",
            1,
            "expected the end of the statement, found `2`",
        ),
        ("call a1::b1", 1, "found `::b1`"),
        ("ld a,(1", 1, "expected `)`"),
        ("ld a,", 1, "expected a value"),
        ("ld a,12x", 1, "`12x` is not a number"),
        ("ld a,'ab'", 1, "one byte long"),
        ("cp \"x\"", 1, "`x` is not defined"),
        ("db \"abc", 1, "not closed"),
        ("db \"\\q\"", 1, "unknown escape"),
        ("\"a\\0\": nop", 1, "zero byte"),
        ("ld a,(hl+1)", 1, "the register `hl`"),
        ("ld a,256", 1, "256 does not fit in a byte"),
        ("ld hl,65536", 1, "does not fit in a word"),
        ("ld a,(ix+128)", 1, "displacement 128"),
        ("x: ld a,x", 1, "an address does not fit in a byte"),
        ("x: dw x*2", 1, "only the linker knows"),
        ("x: dw lo(x)+1", 1, "only the linker knows"),
        ("dw WIDHT*2", 1, "`WIDHT` is not defined"),
        ("db 1/0", 1, "division by zero"),
        ("jr far\nds 128\nfar:", 1, "128 bytes away"),
        ("jr elsewhere", 1, "`elsewhere` is not defined"),
        ("jp .L1", 1, "`.L1` is not defined"),
        ("jr 1f\n.scope\n1:\n.endscope", 1, "no label `1:` follows"),
        ("x:\nx:", 2, "already defined, at <assembly>:1"),
        ("x equ 1\n.set x,2", 2, "already defined"),
        ("x:\n.scope\n.global x\nx:\n.endscope", 3, "already defined"),
        (
            ".if later\n.endif\nlater equ 1",
            1,
            "`later` is not defined",
        ),
        (".if 0\n.elseif bad\n.endif", 2, "`bad` is not defined"),
        ("x: jmp x\n.if $-x\n.endif", 2, "not known yet"),
        ("x: ds y-x\ny:", 1, "not known yet"),
        ("nop\n.if 1\nnop", 2, "never closed"),
        (".rept 2\n.endif", 2, "no block to belong to"),
        (".if 1\n.else\n.else\n.endif", 3, "no block to belong to"),
        (".scope\nnop", 1, "never closed"),
        (".func f\nnop", 1, "never closed"),
        (".pushsection .data", 1, "never closed"),
        (".func f\n.endobject", 2, "no `.object` before it"),
        (".func f\n.data\n.endfunc", 3, "not in `.text`"),
        (".popsection", 1, "no `.pushsection`"),
        (".macro m x\n.endm\nm", 3, "too few"),
        (".macro m x\n.endm\nm 1,2", 3, "too many"),
        (".macro ld\n.endm", 1, "already an instruction"),
        (".bss\nnop", 2, "not loaded"),
        (".bss\ndw 1", 2, "not loaded"),
        (".align 3", 1, "cannot align to 3"),
        ("ds -1", 1, "cannot reserve -1"),
        (
            ".assert 1==2, \"too wide\"\nld a,999",
            1,
            "assertion failed: too wide",
        ),
        (
            ".align 256\nnop\nx:\n.assert lo(x)==0",
            4,
            "assertion failed",
        ),
        (".error \"no such mode\"", 1, "no such mode"),
        ("org &4000", 1, "has no `org`"),
        (".loc 3\nnop", 1, "place 3 is not defined"),
        (
            ".place 1 \"f\" 2 1 1\n.loc 1\nnop",
            1,
            "file 2 is not defined",
        ),
        (
            ".file 1 \"a\"\n.place 1 \"f\" 1 1 1 1\n.loc 1",
            3,
            "inlined over 256 deep",
        ),
    ];
    for (source, line, cause) in cases {
        assert_refused(source, line, cause);
    }
    assert_eq!(
        assemble_at("call missing", 0).unwrap_err().cause(),
        "`missing` is not defined"
    );
    assert!(
        assemble_at("dw 0", 0xFFFF)
            .unwrap_err()
            .cause()
            .contains("past the end")
    );
}

#[test]
fn the_spellings_of_other_assemblers_lead_to_the_dialect_setting() {
    let names_it = |source| {
        assemble_at(source, 0)
            .unwrap_err()
            .to_string()
            .contains("`dialect = ")
    };
    let foreign = "macro m\nmend|ld lx,a|ld a,lx|@again: djnz @again|loop djnz loop|org &4000|\
        incbin \"x\"|read \"x\"|ld a,1 and 3|Loop: jp loop|ld hl,de|push bc,de|nop 4|ldi:ldi|\x1A";
    for source in foreign.split('|') {
        assert!(names_it(source), "{source}");
    }
    for source in ["push b", "ld a,256", "call missing"] {
        assert!(!names_it(source), "{source}");
    }
}

#[test]
fn limits_stop_what_would_never_end() {
    assert_refused(".rept 65537\n.endr", 1, "cannot repeat");
    assert_refused(".rept 65536\n.rept 65536\n.endr\n.endr", 2, "over 16 MB");
    assert_refused(".macro m\nm\n.endm\nm", 2, "nested over 64");
    assert_refused(".macro m x\nm x x\n.endm\nm 1", 2, "expands to over");
    assert_refused(".rept 65\n.scope\n.endr", 2, "nested over 64");
    assert_refused(".rept 3\nds 30000\n.endr", 2, "past the end of the 64 KB");
    assert_refused("x equ y\ny equ x", 1, "nested over 200");
    assert_refused("n=later\n.rept 9999\nn=n+n\n.endr", 3, "10000 terms");
    for nested in ["(", "-", "x+", "1?1:", "lo("] {
        assert_refused(
            &format!("dw {}1", nested.repeat(100_000)),
            1,
            "nested over 200",
        );
    }
}

#[test]
fn damaged_source_never_panics() {
    let source = ".macro m a,b=2\nl\\@: ld \\a,(ix+\\b) : db \"é\\x41\",'c'\n.endm\n.scope\n.global f\n\
        .file 1 \"a.rs\"\n.place 1 \"f\" 1 2 3\n.func f\n.loc 1\n.rept 2,i\nm c,i?1:-1\n.endr\n1: djmp 1b\n\
        .remark \"r\"\n.align 4\n.if 1<<2\njr f+1\n.else\nld hl,hi(f)*256\n.endif\n.endfunc\n.endscope\n\
        x equ f-$\n.space 9+x%2\n.origin \"o\" 5\nex af,af'\ndw \"q\"";
    assemble(source).unwrap();
    let (characters, mut random) = (Vec::from_iter(source.chars()), Rng::with_seed(7));
    for _ in 0..10_000 {
        let mut damaged = characters.clone();
        for _ in 0..=random.usize(..3) {
            let (at, other) = (
                random.usize(..damaged.len()),
                characters[random.usize(..characters.len())],
            );
            match random.usize(..3) {
                0 => damaged[at] = other,
                1 => damaged.insert(at, other),
                _ => _ = damaged.remove(at),
            }
        }
        match assemble(&String::from_iter(damaged)) {
            Ok(object) => assert!(object.to_elf().starts_with(b"\x7FELF")),
            Err(error) => assert!(
                !error.file().is_empty() && !error.cure().is_empty(),
                "{error}"
            ),
        }
    }
}
