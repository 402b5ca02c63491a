use super::{LINES, check, global_asm, lowered};
use crate::ir::Exit;

const CORE: &str = r#"
declare void @__trap(ptr, i16)
@zero = private constant [25 x i8] c"attempt to divide by zero"
define void @_RNvNtCs1_4core9panicking18panic_bounds_check(i16 %i) {
  %slot = alloca i16
  store i16 %i, ptr %slot
  br i1 undef, label %again, label %report
again:
  call void @_RNvNtCs1_4core9panicking18panic_bounds_check(i16 0)
  unreachable
report:
  call void @_RNvNtCs1_4core9panicking9panic_fmt(ptr null, ptr %slot)
  unreachable
}
define void @_RNvNtCs1_4core9panicking11div_by_zero() {
  call void @_RNvNtCs1_4core9panicking9panic_fmt(ptr @zero, ptr inttoptr (i16 51 to ptr))
  unreachable
}
define void @_RNvNtCs1_4core9panicking9panic_fmt(ptr %text, ptr %arguments) {
  ; handler
  call void @__trap(ptr %text, i16 0)
  unreachable
}
"#;

fn calling(call: &str) -> String {
    format!("define void @f() {{\ncall void @{call}, !dbg !6\nunreachable\n}}{CORE}{LINES}")
}

#[test]
fn a_panic_is_a_trap_with_its_reason() {
    for (call, reason) in [
        (
            "_RNvNtCs1_4core9panicking18panic_bounds_check(i16 3)",
            Some("index out of bounds"),
        ),
        (
            "_RNvNtCs1_4core9panicking11div_by_zero()",
            Some("attempt to divide by zero"),
        ),
        ("llvm.trap()", None),
    ] {
        let module = lowered(&calling(call));
        assert_eq!(
            module.functions[0].blocks[0].exit,
            Exit::Trap(reason.map(str::to_owned))
        );
        assert_eq!((module.functions.len(), module.globals.len()), (1, 0));
    }
}

#[test]
fn formatting_for_a_panic_is_not_linked() {
    let text = r#"
@template = private constant [17 x i8] c"\04bad \C1 \00\00h\01/\C8\00\00\00"
define void @display() {
  ret void
}
define void @f(i8 %x) {
  %value = alloca i8
  %arguments = alloca [4 x i8], align 2
  call void @llvm.lifetime.start.p0(ptr %arguments)
  %y = udiv i8 %x, 3
  store i8 %y, ptr %value
  store ptr %value, ptr %arguments
  %second = getelementptr i8, ptr %arguments, i16 2
  store ptr @display, ptr %second
  call void @_RNvNtCs1_4core9panicking9panic_fmt(ptr @template, ptr %arguments)
  unreachable
}"#;
    check(
        &(text.to_owned() + CORE),
        "fn f(v0:1)\nb0:\ntrap \"bad {}/{}\"",
    );
}

#[test]
fn a_handler_that_does_something_is_called() {
    for effect in [
        "store volatile i8 1, ptr null",
        "store i8 1, ptr @zero",
        r#"call void asm ";z80\0Adi", ""()"#,
    ] {
        let text = calling("_RNvNtCs1_4core9panicking11div_by_zero()").replace("; handler", effect);
        let module = lowered(&(global_asm(".global __trap") + &text));
        assert_eq!(
            module.functions[0].blocks[0].exit,
            Exit::Unreachable,
            "{effect}"
        );
        assert!(matches!(module.functions[2].blocks[0].exit, Exit::Trap(_)));
    }
}

#[test]
fn a_function_that_only_panics_is_reported_under_its_caller() {
    let helper = r#"
define void @_RNvCs1_4game4fail() {
  call void @_RNvNtCs1_4core9panicking11div_by_zero(), !dbg !21
  unreachable
}
!20 = distinct !DISubprogram(name: "fail", scope: !3, file: !1, line: 30)
!21 = !DILocation(line: 31, column: 5, scope: !20)"#;
    let module = lowered(&(calling("_RNvCs1_4game4fail()") + helper));
    let inner = &module.places[module.functions[0].blocks[0].exit_place.unwrap()];
    assert_eq!((&*inner.function, inner.line), ("game::fail", 31));
    assert_eq!(module.places[inner.inlined_at.unwrap()].line, 7);
    assert_eq!(module.functions.len(), 1);
}
