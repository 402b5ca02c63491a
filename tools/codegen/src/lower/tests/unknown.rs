//! IR that a later LLVM might write.

use super::{lowered, refusal};

/// Each `<>` is a place for a word.
const PROGRAM: &str = r#"
@v = internal <> global i8 0, align 1 <>
declare i8 @llvm.ctpop.i8(i8) memory(none)
declare void @llvm.assume(i1)
define <> i8 @g(ptr <> %p) <> #0 !dbg !1 <> {
  %a = load <> i8, ptr %p <>, align 1 <>
  %b = add <> i8 %a, 1 <>
  %c = icmp <> ult i8 %b, 9 <>
  %d = zext <> i1 %c to i8 <>
  %e = call <> i8 @llvm.ctpop.i8(i8 <> %d) <> #1 <>
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i16 1) ] <>
  store atomic i8 %e, ptr getelementptr <> (i8, ptr @v, i16 0) <> release, align 1
  fence syncscope("singlethread") <> seq_cst
  call void asm <> sideeffect "", "~{memory}"() <>
  <> br label %end <>
end:
  ret i8 %e <>
}
define i8 @f() {
  %r = call fastcc i8 @g(ptr @v) <>
  ret i8 %r
}
attributes #0 = { nounwind <> "target-cpu"="atmega328p" }
attributes #1 = { <> }
"#;

#[test]
fn an_unknown_word_is_refused_wherever_it_stands() {
    lowered(&PROGRAM.replace("<>", ""));
    for (at, _) in PROGRAM.match_indices("<>") {
        for word in [
            "novel",
            "novel(1)",
            r#""novel"="1""#,
            ", novel",
            r#"[ "novel"() ]"#,
        ] {
            let text = format!("{}{word}{}", &PROGRAM[..at], &PROGRAM[at..]).replace("<>", "");
            println!("{text}");
            assert!(!refusal(&text).is_empty());
        }
    }
}

#[test]
fn attributes_that_change_the_meaning_are_refused_by_name() {
    for (before, parameter, after, word) in [
        ("avr_intrcc", "", "", "avr_intrcc"),
        ("", "inalloca(i8)", "", "inalloca"),
        ("", "", "naked", "naked"),
        ("", "", "returns_twice", "returns_twice"),
        ("", "", "prologue i8 1", "prologue"),
        ("", "", r#""signal""#, "signal"),
    ] {
        let text =
            format!("define {before} void @f(ptr {parameter} %p) {after} {{\n  ret void\n}}");
        let error = refusal(&text);
        assert!(error.contains(&format!("attribute `{word}`")), "{error}");
    }
}

#[test]
fn an_unknown_intrinsic_is_refused_if_its_result_or_its_effect_could_matter() {
    for (promise, after) in [
        ("memory(none)", "store volatile i8 %a, ptr null\n  ret void"),
        ("", "ret void"),
        ("", "call void @llvm.trap()\n  unreachable"),
    ] {
        let error = refusal(&format!(
            "declare i8 @llvm.novel() {promise}\n\
             define void @g() {{\n  %a = call i8 @llvm.novel()\n  {after}\n}}\n\
             define void @f() {{\n  call void @g()\n  ret void\n}}"
        ));
        assert!(error.contains("intrinsic `llvm.novel`"), "{error}");
    }
}

#[test]
fn a_layout_may_differ_in_its_native_widths_but_not_in_its_padding() {
    let older = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8-a:8";
    lowered(&format!(
        "target datalayout = \"{older}\"\n{}",
        PROGRAM.replace("<>", "")
    ));
    let layout = "e-P1-p:16:8-i8:8-i16:16-i32:8-i64:8-f32:8-f64:8-n8:16-a:8";
    let error = refusal(&format!("target datalayout = \"{layout}\""));
    assert!(error.contains("not for `avr-none`"), "{error}");
}
