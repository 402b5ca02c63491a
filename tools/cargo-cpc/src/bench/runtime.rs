//! The keyboard, the music player and the object system, against CPCtelera and SDCC.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustrad_harness::{Cpc, Key, Model, NOPS_PER_FRAME, Registers, build_bin};

use super::Row;

/// CPCtelera's `cpct_scanKeyboard_if` and its Arkos Tracker 1 player, and SDCC 4.2's code for the
/// objects' logic, each with the most that ours may take.
const KEYBOARD: (u64, u64) = (173, 173);
const MUSIC_AVERAGE: (u64, u64) = (999, 950);
const MUSIC_WORST: (u64, u64) = (1642, 1400);
const OBJECTS: (u64, u64) = (6968, 4200);

const MARK_NOPS: u64 = 9;
/// The length of the loop that the interrupt program is timed in.
const BUSY_NOPS: u64 = 100_001;

pub fn measure(root: &Path) -> Result<Vec<Row>> {
    let package = root.join("benches/runtime");
    let mut rows = interrupt(&package)?;
    rows.push(objects(&package)?);
    Ok(rows)
}

fn interrupt(package: &Path) -> Result<Vec<Row>> {
    let mut cpc = Cpc::boot(&build_bin(package, "interrupt_work")?, Model::Cpc464)?;
    cpc.set_picture(false).run_until_mark(1)?;
    for key in [Key::Q, Key::P, Key::Space] {
        cpc.tap(key)?;
    }
    cpc.run_to_exit()?;

    let buffer = Registers {
        hl: 0x8000,
        ..Registers::default()
    };
    let scan = cpc.resume().enable_interrupts(false).call("keyboard_scan", buffer)?;
    let busy = worst(&cpc, 1)?;
    let input = vec![
        ("handler_nops_a_frame", (busy - BUSY_NOPS) * NOPS_PER_FRAME / busy),
        ("worst_poll_nops", worst(&cpc, 2)?),
    ];
    let music = spans(&cpc, 4);
    let average = music.iter().sum::<u64>().div_ceil(music.len().max(1) as u64);
    Ok(vec![
        row("keyboard-scan", scan.nops, KEYBOARD, input)?,
        row("music-average", average, MUSIC_AVERAGE, Vec::new())?,
        row("music-worst", worst(&cpc, 4)?, MUSIC_WORST, vec![("worst_effect_nops", worst(&cpc, 3)?)])?,
    ])
}

fn objects(package: &Path) -> Result<Row> {
    let mut cpc = Cpc::boot(&build_bin(package, "object_logic")?, Model::Cpc464)?;
    cpc.set_picture(false).run_to_exit()?;
    ensure!(cpc.output() == [1; 4], "each scene should have had one hit");
    let figures = [
        ("with_a_hit", 13),
        ("by_copy_area", 40),
        ("for_32", 20),
        ("for_64", 30),
        ("spawn", 11),
        ("spawn_of_64", 31),
        ("delete", 12),
        ("delete_of_64", 32),
    ];
    let extra = figures.into_iter().map(|(name, mark)| Ok((name, worst(&cpc, mark)?)));
    row("objects-14", worst(&cpc, 10)?, OBJECTS, extra.collect::<Result<_>>()?)
}

fn row(job: &str, nops: u64, (baseline_nops, target): (u64, u64), extra: Vec<(&'static str, u64)>) -> Result<Row> {
    ensure!(nops <= target, "{job} takes {nops} NOPs, and may take {target}");
    Ok(Row {
        job: job.to_owned(),
        nops,
        baseline_nops,
        extra,
        ..Row::default()
    })
}

/// The time from the mark before to each mark `id`.
fn spans(cpc: &Cpc, id: u8) -> Vec<u64> {
    let pairs = cpc.marks().windows(2).filter(|pair| pair[1].id == id);
    pairs.map(|pair| pair[1].nops - pair[0].nops - MARK_NOPS).collect()
}

fn worst(cpc: &Cpc, id: u8) -> Result<u64> {
    spans(cpc, id).into_iter().max().with_context(|| format!("mark {id} never came"))
}
