use super::{LINES, check, lowered, refusal, try_lower};
use crate::ir::{GlobalId, Symbol};

#[test]
fn blocks_are_ordered_and_aggregates_are_split() {
    check(
        r#"
define { i1, i16 } @f(i16 noundef range(i16 1, 9) %0) {
  switch i16 %0, label %"the end" [
    i16 -1, label %other
    i16 2, label %"the end"
  ]
"the end":
  %p = phi { i1, i16 } [ zeroinitializer, %1 ], [ zeroinitializer, %1 ], [ %q, %other ], [ undef, %never ]
  ret { i1, i16 } %p
never:
  %x = atomicrmw add ptr null, i8 1 monotonic
  br label %"the end"
other:
  %q = insertvalue { i1, i16 } { i1 true, i16 poison }, i16 %0, 1
  br label %"the end"
}"#,
        "fn f(v0:2) -> 1, 2
           promise v0, 1, 8
         b0:
           switch v0, b2, 65535 b1, 2 b2
         b1:
           jump b2
         b2:
           v1:1 = phi b0 0:1, b1 1:1
           v2:2 = phi b0 0:2, b1 v0
           return v1, v2",
    );
}

#[test]
fn addresses_are_sums_with_the_pointer_on_the_left() {
    check(
        "
%Row = type { i8, [2 x i16] }
@table = global [3 x %Row] zeroinitializer
define i16 @f(i16 %i, i8 %j) {
  %p = getelementptr inbounds nuw %Row, ptr getelementptr (i8, ptr @table, i16 5), i16 %i, i32 1, i8 %j
  %x = load volatile i16, ptr %p, align 1
  ret i16 %x
}",
        "g0 = variable 15
         fn f(v0:2, v1:1) -> 2
         b0:
           v2:2 = mul.nuw.nsw v0, 5:2
           v3:2 = add.nuw.inbounds g0+5, v2
           v4:2 = add.nuw.inbounds v3, 1:2
           v5:2 = sext v1
           v6:2 = shl.nuw.nsw v5, 1:2
           v7:2 = add.nuw.inbounds v4, v6
           v8:2 = load.volatile [v7]
           return v8",
    );
}

#[test]
fn nothing_is_promised_of_what_may_be_poison() {
    check(
        "
define i8 @f(ptr %p) {
  %sure = load i8, ptr %p, !range !1, !noundef !2
  %unsure = load i8, ptr %p, !range !1
  %sum = add nuw i8 %sure, %unsure
  %fixed = freeze i8 %sum
  ret i8 %fixed
}
!1 = !{i8 0, i8 2, i8 5, i8 7}
!2 = !{}",
        "fn f(v0:2) -> 1
           promise v1, 0, 6
         b0:
           v1:1 = load [v0]
           v2:1 = load [v0]
           v3:1 = add v1, v2
           return v3",
    );
}

#[test]
fn a_parameter_by_value_is_copied() {
    check(
        "define void @f(ptr byval([3 x i8]) %p) {\nstore volatile i8 1, ptr %p\nret void\n}",
        "g0 = local f0 3
         fn f(v0:2)
         b0:
           copy g0, v0, 3:2
           store.volatile [g0], 1:1
           return",
    );
}

#[test]
fn only_what_is_reached_is_named_and_names_have_no_hashes() {
    let module = lowered(
        r#"
@alloc_ff = private constant <{ i8, ptr, [1 x i8] }> <{ i8 7, ptr getelementptr (i8, ptr @anon.aa.9, i16 1), [1 x i8] undef }>
@anon.aa.9 = private constant [2 x i8] c"ab"
@unused = global <4 x i8> zeroinitializer
@_RNvCs1_4game4KEPT = internal global i8 1, section ".kept"
@llvm.used = appending global [1 x ptr] [ptr @_RNvCs1_4game4KEPT], section "llvm.metadata"
@same = alias void (), ptr @_RNvCs2_4game4step
define ptr @f() {
  call void @_RNvCs1_4game4step()
  call void @same()
  ret ptr @alloc_ff
}
define void @_RNvCs2_4game4step() {
  ret void
}
define void @_RNvCs1_4game4step() {
  ret void
}"#,
    );
    let functions: Vec<_> = module.functions.iter().map(|it| &it.name).collect();
    assert_eq!(functions, ["f", "game::step", "game::step#2"]);
    let globals: Vec<_> = module.globals.iter().map(|it| &it.name).collect();
    assert_eq!(globals, ["constant.1", "constant.2", "game::KEPT"]);
    assert_eq!(module.globals[0].bytes, [7, 0, 0, 0]);
    assert_eq!(
        module.globals[0].pointers,
        [(1, Symbol::Global(GlobalId(1)), 1)]
    );
    assert_eq!(module.globals[2].section.as_deref(), Some(".kept"));
}

#[test]
fn a_place_has_its_chain_of_inlined_calls() {
    let module = lowered(&format!(
        "define void @f() !dbg !10 {{\nret void, !dbg !11\n}}{LINES}"
    ));
    let inner = &module.places[module.functions[0].blocks[0].exit_place.unwrap()];
    let outer = &module.places[inner.inlined_at.unwrap()];
    assert_eq!((&*inner.function, inner.line), ("core::cell::get", 51));
    assert_eq!(
        (&*outer.function, outer.line, outer.column),
        ("game::f", 7, 9)
    );
    assert_eq!(
        (outer.file.replace('\\', "/").as_str(), outer.inlined_at),
        ("/game/src/main.rs", None)
    );
}

#[test]
fn a_library_is_read_only_when_it_is_needed() {
    let program = |body| format!("define float @f(float %x) {{\n%r = {body}\nret float %r\n}}");
    let (negation, product) = (program("fneg float %x"), program("fmul float %x, 2.0"));
    assert!(try_lower(&negation, &["rubbish"]).is_ok());
    assert!(
        try_lower(&product, &["rubbish"])
            .unwrap_err()
            .contains("cannot be read")
    );
    assert!(refusal(&product).contains("needs `__mulsf3`"));
    let library =
        "module asm \"ldi r21, 16\"\ndefine float @__mulsf3(float %a, float %b) {\nret float %b\n}";
    assert_eq!(
        try_lower(&product, &[library]).unwrap().functions[1].name,
        "compiler_builtins::__mulsf3"
    );
}

#[test]
fn a_refusal_names_the_users_line_the_cause_and_the_cure() {
    for (line, cause, cure) in [
        (
            "%x = cmpxchg ptr null, i8 0, i8 1 seq_cst seq_cst",
            "no atomic read-modify-write",
            "interrupts off",
        ),
        (
            "%x = load atomic i32, ptr null seq_cst",
            "only bytes and words",
            "interrupts off",
        ),
        (
            "store <2 x i8> zeroinitializer, ptr null",
            "no SIMD",
            "arrays",
        ),
        ("call void (i8, ...) @puts(i8 1)", "variadic", "slice"),
        (
            "call void @llvm.novel.i8(i8 1)",
            "`llvm.novel`",
            "stable Rust",
        ),
        (
            "call void @puts()",
            "the crate `game` uses the function `puts`",
            "z80_global_asm!",
        ),
        ("call void @f(i8 1)", "other arguments", "declaration"),
        (
            "store i8 1, ptr @huge",
            "`huge`: it does not fit",
            "smaller",
        ),
        (
            r#"call void asm "\09cli", ""()"#,
            "the crate `game` has assembly for another processor (`cli`)",
            "z80_asm!",
        ),
    ] {
        let error = refusal(&format!(
            "@huge = global [70000 x i8] undef\ndeclare void @puts()\n\
             define void @f() !dbg !10 {{\n{line}, !dbg !11\nret void\n}}{LINES}"
        ));
        let (problem, help) = error.split_once("\nhelp: ").unwrap_or((&error, ""));
        assert!(problem.contains("main.rs:7: in `game::f`: "), "{error}");
        assert!(problem.contains(cause) && help.contains(cure), "{error}");
    }
}
