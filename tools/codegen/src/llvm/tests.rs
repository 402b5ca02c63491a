use super::*;

fn kind(line: &str) -> String {
    let source = Source::index("%Pair = type { i8, ptr addrspace(1) }").unwrap();
    format!("{:?}", Instruction::parse(&source, line).kind)
}

fn contents(text: &str) -> Value<'_> {
    let variable = Source::default().variable(text).unwrap();
    variable.contents.unwrap().value
}

#[test]
fn types_have_no_padding() {
    assert_eq!(kind("%a = alloca [3 x %Pair], align 2"), "Alloca(9, 2)");
    assert_eq!(
        kind("%a = alloca <{ i24, [0 x i8], i128 }>"),
        "Alloca(19, 1)"
    );
    assert_eq!(kind("%a = alloca double, i16 3, align 1"), "Alloca(24, 1)");
}

#[test]
fn strings_are_unescaped() {
    let bytes = contents(r#"constant [5 x i8] c"a\\\00\22\FF""#);
    assert_eq!(bytes, Value::Bytes(b"a\\\0\"\xFF".to_vec()));
}

#[test]
fn floats_are_read_as_their_bits() {
    for (text, bits) in [
        ("constant float 1.500000e+00", 1.5f32.to_bits().into()),
        ("constant float 0x3FB99999A0000000", 0.1f32.to_bits().into()),
        ("constant float 0x36A0000000000000", 1),
        ("constant float 0xFFF4000020000000", 0xFFA0_0001),
        ("constant double -0.000000e+00", 1 << 63),
    ] {
        assert_eq!(contents(text), Value::Bits(bits), "{text}");
    }
}

#[test]
fn a_wide_integer_is_read_as_limbs() {
    let Value::Aggregate(limbs) = contents("constant i129 -18446744073709551617") else {
        panic!("not limbs");
    };
    let limbs: Vec<_> = limbs
        .into_iter()
        .map(|limb| (limb.ty, limb.value))
        .collect();
    let limb = |bits, number: u64| (Type::Int(bits), Value::Bits(number.into()));
    assert_eq!(limbs, [limb(64, !0), limb(64, !1), limb(1, !0)]);
}

#[test]
fn attachments_are_not_looked_for_in_strings() {
    let line = r#"call void asm "x, !dbg !1", ""(), !dbg !7, !srcloc !8"#;
    let instruction = Instruction::parse(&Source::default(), line);
    assert!(matches!(instruction.kind, Kind::Call(_)));
    assert_eq!(instruction.attachment("dbg"), Some(7));
    assert_eq!(instruction.attachment("prof"), None);
}

#[test]
fn hints_are_skipped() {
    let source = Source::index(
        r#"attributes #3 = { "target-cpu"="b" allockind("(") cold memory(argmem: read) }"#,
    )
    .unwrap();
    let header = r#"internal fastcc noundef { i8, i8 } @"a b"(ptr align 1 initializes((0, 2)) %"p q", i8 noundef range(i8 -1, 2) %0) addrspace(1) #3 section ".x" !dbg !5 {"#;
    let signature = source.signature(header).unwrap();
    assert_eq!(signature.params[0].name, "p q");
    assert_eq!(signature.params[1].attributes.range, Some((u128::MAX, 2)));
    assert!(signature.attributes.cold && signature.attributes.read_only);
    assert_eq!(
        (signature.section.as_deref(), signature.subprogram),
        (Some(".x"), Some(5))
    );
}

#[test]
fn endless_nesting_is_refused() {
    let deep = format!("%a = alloca {}", "[1 x ".repeat(100_000));
    assert!(kind(&deep).contains("more than 100 deep"));
    let source = Source::index("%Ring = type { %Ring }").unwrap();
    let error = source.variable("global %Ring undef").unwrap_err();
    assert!(error.contains("more than 100 deep"), "{error}");
}

#[test]
fn what_is_not_ir_is_refused_with_its_line() {
    let error = |text| Source::index(text).unwrap_err();
    assert_eq!(
        error("; fine\n\nfn main() {}"),
        "line 3: expected an item of LLVM IR at `fn main() {}`"
    );
    assert_eq!(
        error("define void @f() {\n  ret void\n"),
        "line 1: the function has no end"
    );
    assert!(error(r#"target datalayout = "e-m:e-p270:32:32""#).contains("not for `avr-none`"));
}
