//! Programs that spread over the banks of a 6128. The harness faults at any reach into the wrong one.

use std::collections::BTreeSet;
use std::ops::Range;

use rustrad_build::{Build, ErrorKind, Program};
use rustrad_harness::{Cpc, FaultKind, Interrupts, Model, Result, build_bin};

use crate::{compare, compare_built};

/// The bytes of code and constants that are loaded, in all blocks.
fn loaded(program: &Program) -> usize {
    let banks = program.image().banks().iter().map(|it| it.bytes.len());
    (program.size().code + program.size().rodata) as usize + banks.sum::<usize>()
}

fn line_of(source: &str, marker: &str) -> u32 {
    1 + source.lines().position(|it| it.contains(marker)).unwrap() as u32
}

#[test]
fn ninety_kilobytes_give_the_hosts_results_and_a_panic_has_its_line() -> Result<()> {
    let (program, cpc) = compare("banked_tables", env!("CARGO_BIN_EXE_banked_tables"))?;
    assert!(loaded(&program) > 90 * 1024, "{}", loaded(&program));
    assert!(cpc.interrupts_taken() > 100);

    let mut cpc = Cpc::boot(&program, Model::Cpc6128)?;
    cpc.set_picture(false).write("OVERSTEP", 2u8)?;
    let error = cpc.run_to_exit().unwrap_err();
    let fault = error.fault().unwrap();
    let line = line_of(
        include_str!("../../src/bin/banked/tables.rs"),
        "// out of bounds",
    );
    assert_eq!(
        (fault.kind, fault.location.line),
        (FaultKind::Panic, Some(line)),
        "{fault}"
    );
    Ok(())
}

#[test]
fn eighty_kilobytes_of_functions_that_are_called_once_fit_beside_two_screens() -> Result<()> {
    let (program, mut cpc) = compare("banked_code", env!("CARGO_BIN_EXE_banked_code"))?;
    assert!(loaded(&program) > 80 * 1024, "{}", loaded(&program));

    // Each of the 190 scenes has a loop of about 90 rounds, and none of those crosses.
    let nops = cpc.nops();
    cpc = Cpc::boot(&program, Model::Cpc6128)?;
    cpc.set_picture(false).start_profile().run_to_exit()?;
    let functions = cpc.take_profile().by_function().into_iter();
    let crossing: u64 = functions
        .filter(|it| is_crossing(&it.0))
        .map(|it| it.1)
        .sum();
    assert!(
        0 < crossing && crossing <= 190 * 2 * 60,
        "{crossing} of {nops} NOPs"
    );
    Ok(())
}

macro_rules! shapes {
    ($($name:ident),*) => {$(
        #[test]
        #[ignore = "compiles 90 KB"]
        fn $name() -> Result<()> {
            let (program, _) = compare(stringify!($name), env!(concat!("CARGO_BIN_EXE_", stringify!($name))))?;
            println!("{}: {} bytes", stringify!($name), loaded(&program));
            assert!(loaded(&program) > 90_000);
            Ok(())
        }
    )*};
}

shapes!(
    banked_small,
    banked_huge,
    banked_dynamic,
    banked_recursive,
    banked_messages
);

#[test]
fn the_things_in_a_list_of_references_may_lie_in_different_banks() -> Result<()> {
    let (program, _) = compare("banked_lists", env!("CARGO_BIN_EXE_banked_lists"))?;
    assert!(loaded(&program) > 90_000, "{}", loaded(&program));
    Ok(())
}

/// Compares a program with the host's, with its parts in the blocks that each seed chooses.
fn scatter(name: &str, executable: &str, seeds: Range<u64>) -> Result<Vec<Program>> {
    let ir = Build::new(".").bin(name).with_banks().ir()?;
    let mut options = ir.options();
    let scattered = |seed| {
        options.scatter = Some(seed);
        Ok(compare_built(ir.compile(&options)?, executable)?.0)
    };
    seeds.map(scattered).collect()
}

#[test]
fn no_disguise_lets_a_reference_be_followed_while_it_is_out_of_view() -> Result<()> {
    let executable = env!("CARGO_BIN_EXE_banked_references");
    for program in scatter("banked_references", executable, 0..2)? {
        assert!(program.size().in_banks > 1000, "{}", program.size());
    }
    Ok(())
}

#[test]
#[ignore = "builds the programs again"]
fn other_programs_give_the_hosts_results_when_spread_over_the_banks() -> Result<()> {
    scatter(
        "banked_references",
        env!("CARGO_BIN_EXE_banked_references"),
        2..12,
    )?;
    scatter("text", env!("CARGO_BIN_EXE_text"), 0..1)?;
    scatter("heap", env!("CARGO_BIN_EXE_heap"), 1..2)?;
    scatter("crates_data", env!("CARGO_BIN_EXE_crates_data"), 2..3)?;
    scatter("crates_logic", env!("CARGO_BIN_EXE_crates_logic"), 3..4)?;
    Ok(())
}

fn is_crossing(function: &str) -> bool {
    function.starts_with("crossing to ") || function.starts_with("__select_")
}

/// What each crossing of a run adds, with the first instruction of its stub.
fn crossings(program: &Program) -> Result<Vec<(u64, String)>> {
    let (mut cpc, image) = (Cpc::boot(program, Model::Cpc6128)?, program.image());
    cpc.set_picture(false)
        .set_interrupts(Interrupts::Never)
        .run_to("__rustrad_main")?;
    // The stubs that have been entered and not left: SP at the start, the time so far, and the code.
    let (mut open, mut done) = (Vec::<(u16, u64, String)>::new(), Vec::new());
    while cpc.exit_code().is_none() {
        let function = image.function_at(cpc.resolve(cpc.pc()));
        let is_stub = function.is_some_and(|it| is_crossing(&it.name));
        if function.is_some_and(|it| it.name.starts_with("crossing") && it.address == cpc.pc()) {
            open.push((cpc.sp(), 0, String::new()));
        }
        let (before, text) = (cpc.nops(), cpc.disassemble(cpc.pc()).unwrap_or_default());
        cpc.step()?;
        if let Some((start, nops, shape)) = open.last_mut().filter(|_| is_stub) {
            *nops += cpc.nops() - before;
            shape.extend(text.chars().take(2));
            if cpc.sp() > *start || text.starts_with("jp") && shape.len() == 2 {
                done.extend(open.pop().map(|it| (it.1, it.2)));
            }
        }
    }
    Ok(done)
}

#[test]
fn each_kind_of_crossing_keeps_its_values_and_costs_at_most_60_nops() -> Result<()> {
    let (executable, mut shapes) = (env!("CARGO_BIN_EXE_banked_crossings"), BTreeSet::new());
    for program in scatter("banked_crossings", executable, 0..24)? {
        shapes.extend(crossings(&program)?);
    }
    let costs = BTreeSet::from_iter(shapes.iter().map(|it| it.0));
    assert_eq!(costs.last(), Some(&60), "{shapes:?}");
    assert!(shapes.len() >= 5, "{shapes:?}");
    Ok(())
}

#[test]
fn a_program_that_fits_stays_in_the_first_64_kb() -> Result<()> {
    assert!(!build_bin(".", "banked_crossings")?.image().is_banked());
    Ok(())
}

#[test]
fn a_load_that_may_reach_more_than_can_be_in_view_is_refused_with_its_line() {
    let error = Build::new(".").bin("banked_too_wide").build().unwrap_err();
    let line = line_of(
        include_str!("../../src/bin/banked/too_wide.rs"),
        "// any of them",
    );
    let message = error.to_string();
    assert_eq!(error.kind(), ErrorKind::TooBig);
    let place = format!("too_wide.rs:{line}: ");
    for wanted in [&place, "must be in view at once", "NORTH", "WEST", "packs"] {
        assert!(message.contains(wanted), "no `{wanted}` in:\n{message}");
    }
    assert!(message.lines().count() <= 14, "{message}");
}
