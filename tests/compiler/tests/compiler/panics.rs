//! Each panic is reported with its own line and reason, and links no formatting.

use rustrad_harness::{Cpc, FaultKind, Model, Result, build_bin};

#[test]
fn each_panic_has_its_line_and_its_reason() -> Result<()> {
    let program = build_bin(".", "panics")?;
    let source = include_str!("../../src/bin/panics.rs");
    for case in 0..=12u8 {
        let marker = format!("// {case}: ");
        let mut lines = (1..).zip(source.lines());
        let (line, (_, reason)) = lines
            .find_map(|(number, text)| Some((number, text.split_once(&marker)?)))
            .unwrap();
        let mut cpc = Cpc::boot(&program, Model::Cpc464)?;
        cpc.write("CASE", case)?;
        let error = cpc.run_to_exit().unwrap_err();
        let fault = error.fault().unwrap();
        assert_eq!(
            (fault.kind, &*fault.message, fault.location.line),
            (FaultKind::Panic, reason, Some(line))
        );
        assert!(
            fault.location.file.as_ref().unwrap().ends_with("panics.rs"),
            "{fault}"
        );
    }
    assert!(!program.assembly().contains(".func \"core::fmt"));
    assert!(
        program.size().code + program.size().rodata < 800,
        "{:?}",
        program.size()
    );
    Ok(())
}
