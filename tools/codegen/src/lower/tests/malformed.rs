//! Damaged text is refused or lowered, and never makes the back end panic.

use super::{LINES, global_asm};
use crate::lower::lower;

const PROGRAM: &str = r#"
%Row = type { i8, [2 x i16] }
@table = constant <{ [2 x i8], ptr }> <{ [2 x i8] c"é", ptr getelementptr (i8, ptr @table, i16 1) }>, align 2
declare void @__trap(ptr)
define noundef { i1, i16 } @f(i16 noundef range(i16 1, 9) %i, ptr byval(%Row) %0, float %x) #0 !dbg !10 {
start:
  %local = alloca %Row, align 2
  call void @llvm.memcpy.p0.p0.i16(ptr %local, ptr @table, i16 4, i1 false), !dbg !11
  %p = getelementptr inbounds %Row, ptr %local, i16 0, i32 1, i16 %i
  %v = load i17, ptr %p, align 1, !range !12, !noundef !12
  %w = sext i17 %v to i200
  %m = mul i200 %w, 12345
  %s = lshr i200 %m, 70
  %t = trunc i200 %s to i8
  %c = call i1 @llvm.is.fpclass.f32(float %x, i32 3)
  br i1 %c, label %loop, label %fail, !prof !12
loop:
  %n = phi i8 [ %t, %start ], [ %a, %loop ]
  %r = call i8 @llvm.fshl.i8(i8 %n, i8 %t, i8 3)
  %o = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %r, i8 %n)
  %e = extractvalue { i8, i1 } %o, 0
  %a = call i8 asm ";z80 a=${0} stack=2\0Ald hl,${2:c} ; 'é' \22", "=r,0,s"(i8 %e, ptr @table)
  switch i8 %a, label %loop [
    i8 1, label %end
  ]
end:
  %q = insertvalue { i1, i16 } undef, i16 %i, 1
  ret { i1, i16 } %q
fail:
  call void @__trap(ptr @table)
  unreachable
}
attributes #0 = { cold }
!12 = !{i17 0, i17 5}
"#;

fn program() -> String {
    global_asm(".global _start\n_start: jp f") + PROGRAM + LINES
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let clean = lower(&program(), &[]).unwrap();
    let other = lower(
        &format!("\u{FEFF}{}", program().replace('\n', " \r\n")),
        &[],
    )
    .unwrap();
    assert_eq!(
        (other.to_string(), other.places),
        (clean.to_string(), clean.places)
    );
}

#[test]
fn a_function_that_is_cut_short_is_refused() {
    let text = program();
    let function = text.find("define").unwrap() + 1..=text.find("\n}").unwrap();
    for end in (0..text.len()).filter(|&end| text.is_char_boundary(end)) {
        let outcome = lower(&text[..end], &[]);
        assert!(outcome.is_err() || !function.contains(&end), "cut at {end}");
    }
}

#[test]
fn any_word_may_be_any_other() {
    let text = program();
    let words: Vec<&str> = text.split_inclusive([' ', '\n', '(', ',']).collect();
    let oddities = [
        "",
        "i0 ",
        "i4000000000 ",
        "4294967295 ",
        "-1 ",
        "void ",
        "é\" ",
        "%start ",
        "{} ",
    ];
    let mut refused = 0;
    for at in 0..words.len() {
        let others = (1..=6).map(|step| words[(at * 31 + step * 67) % words.len()]);
        for other in others.chain(oddities) {
            let damaged = [&words[..at], &[other], &words[at + 1..]].concat().concat();
            refused += usize::from(lower(&damaged, &[]).is_err());
        }
    }
    assert!(refused > words.len());
}
