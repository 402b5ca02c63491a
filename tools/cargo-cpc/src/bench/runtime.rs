//! The keyboard, the music player and unpacking against CPCtelera, and the objects against SDCC.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustrad_harness::{Cpc, Key, Model, NOPS_PER_FRAME, Registers, build_bin};

use super::{MARK_NOPS, Row, cpctelera};

/// SDCC 4.2's code for the objects' logic, and the most that ours may take.
const SDCC_OBJECTS_NOPS: u64 = 6968;
const TARGET_OBJECTS_NOPS: u64 = 4200;

/// The length of the loop that the interrupt is timed in.
const BUSY_NOPS: u64 = 100_001;

pub fn measure(root: &Path) -> Result<Vec<Row>> {
    let package = root.join("benches/runtime");
    let mut rows = services(&package, &cpctelera::jobs(root)?)?;
    rows.push(objects(&package)?);
    Ok(rows)
}

fn services(package: &Path, jobs: &[cpctelera::Job]) -> Result<Vec<Row>> {
    let mut cpc = Cpc::boot(&build_bin(package, "services")?, Model::Cpc464)?;
    cpc.set_picture(false).run_until_mark(1)?;
    for key in [Key::Q, Key::P, Key::Space] {
        cpc.tap(key)?;
    }
    cpc.run_to_exit()?;
    cpctelera::check_test_screen(&cpc, "unpack-16k")?;

    let buffer = Registers {
        hl: 0x8000,
        ..Registers::default()
    };
    let scan = cpc
        .resume()
        .enable_interrupts(false)
        .call("keyboard_scan", buffer)?;
    let busy = worst(&cpc, 1)?;
    let input = [
        (
            "handler_a_frame",
            (busy - BUSY_NOPS) * NOPS_PER_FRAME / busy,
        ),
        ("worst_poll", worst(&cpc, 2)?),
    ];
    let music = spans(&cpc, 4);
    let average = music
        .iter()
        .sum::<u64>()
        .div_ceil(music.len().max(1) as u64);
    let row = |name, nops, extra: &[_]| {
        let job = jobs.iter().find(|job| job.title() == name);
        job.map(|job| job.row(nops, extra)).context(name)
    };
    Ok(vec![
        row("keyboard-scan", scan.nops, &input)?,
        row("music-average", average, &[])?,
        row(
            "music-worst",
            worst(&cpc, 4)?,
            &[("effect", worst(&cpc, 3)?)],
        )?,
        row("unpack-16k", worst(&cpc, 5)?, &[])?,
    ])
}

fn objects(package: &Path) -> Result<Row> {
    let mut cpc = Cpc::boot(&build_bin(package, "object_logic")?, Model::Cpc464)?;
    cpc.set_picture(false).run_to_exit()?;
    ensure!(cpc.output() == [1; 4], "each scene should have had one hit");
    let mut extra = vec![("target_nops", TARGET_OBJECTS_NOPS)];
    for (name, mark) in [
        ("with_a_hit", 13),
        ("by_copy_area", 40),
        ("for_32", 20),
        ("for_64", 30),
        ("spawn", 11),
        ("spawn_of_64", 31),
        ("delete", 12),
        ("delete_of_64", 32),
    ] {
        extra.push((name, worst(&cpc, mark)?));
    }
    Ok(Row {
        job: "objects-14".to_owned(),
        nops: worst(&cpc, 10)?,
        baseline_nops: SDCC_OBJECTS_NOPS,
        extra,
        ..Row::default()
    })
}

/// The time from the mark before to each mark `id`.
fn spans(cpc: &Cpc, id: u8) -> Vec<u64> {
    let pairs = cpc.marks().windows(2).filter(|pair| pair[1].id == id);
    pairs
        .map(|pair| pair[1].nops - pair[0].nops - MARK_NOPS)
        .collect()
}

fn worst(cpc: &Cpc, id: u8) -> Result<u64> {
    spans(cpc, id)
        .into_iter()
        .max()
        .with_context(|| format!("mark {id} never came"))
}
