//! Static frames, spills and atomics under interrupts.

use rustrad_harness::{Cpc, Interrupts, Model, Result, build_bin};

use crate::host_output;

#[test]
fn an_interrupt_at_every_instruction_spoils_nothing() -> Result<()> {
    let mut cpc = Cpc::boot(&build_bin(".", "frames")?, Model::Cpc464)?;
    cpc.set_picture(false);
    let start = cpc.run_until_mark(1)?;
    cpc.set_interrupts(Interrupts::Everywhere);
    let end = cpc.run_until_mark(2)?;
    cpc.set_interrupts(Interrupts::Never);
    assert_eq!(cpc.run_to_exit()?, 0);
    assert_eq!(cpc.output_text(), host_output(env!("CARGO_BIN_EXE_frames")));
    assert!(
        end - start > 200_000,
        "the handler ran only for {} NOPs",
        end - start
    );
    Ok(())
}

#[test]
fn a_long_search_of_the_heap_loses_no_interrupt() -> Result<()> {
    let mut cpc = Cpc::boot(&build_bin(".", "heap_holes")?, Model::Cpc464)?;
    let start = cpc.set_picture(false).run_until_mark(1)?;
    let before = cpc.interrupts_taken();
    let end = cpc.run_until_mark(2)?;
    assert!(end - start > 80 * 2 * 3328, "the searches are too short");
    assert!((cpc.interrupts_taken() - before).abs_diff((end - start) / 3328) <= 1);
    assert_eq!(cpc.run_to_exit()?, 0);
    Ok(())
}
