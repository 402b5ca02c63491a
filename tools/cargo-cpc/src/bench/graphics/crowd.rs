//! How many sprites the renderer can move with no late frame.

use std::path::Path;

use anyhow::Result;
use rustrad_build::Build;
use rustrad_harness::{Cpc, Model};

use super::{FOLDER, Row};

/// In the order of the program's own lists.
const METHODS: [&str; 4] = ["compiled", "masked", "table", "masked-no-stack"];
const BACKDROPS: [&str; 3] = ["flat", "saved", "tiled"];
const MOST: u8 = 48;
const PASSES: usize = 24;
/// Few enough to fit 25 Hz by every method.
const TIMED_SPRITES: u8 = 8;

/// CPCtelera's kernels alone, for 4 bytes by 16 lines: a masked sprite, and what erases it. It has
/// nothing to redraw tiles with, so saving and restoring stands in for that.
const DRAW_NOPS: u64 = 1500;
const ERASE_NOPS: [u64; 3] = [557, 708 + 694, 708 + 694];

/// A row's NOPs are all that one more sprite costs: moving, erasing and drawing it.
pub fn measure(root: &Path) -> Result<Vec<Row>> {
    let program = Build::new(root.join(FOLDER)).bin("crowd").build()?;
    let mut ready = Cpc::boot(&program, Model::Cpc464)?;
    ready.set_picture(false).run_until_mark(0)?;

    let mut rows = Vec::new();
    for (backdrop, backdrop_name) in (0..).zip(BACKDROPS) {
        for (method, method_name) in (0..).zip(METHODS) {
            let run = |scrolls, frames, count| {
                passes(ready.clone(), [method, backdrop, scrolls, frames, count])
            };
            let mut extra = Vec::new();
            for (name, scrolls, frames) in [
                ("still_50_hz", 0, 1),
                ("still_25_hz", 0, 2),
                ("scrolling_50_hz", 1, 1),
                ("scrolling_25_hz", 1, 2),
            ] {
                let (mut fits, mut too_many) = (0, MOST + 1);
                while fits + 1 < too_many {
                    let count = fits.midpoint(too_many);
                    match run(scrolls, frames, count)? {
                        Some(_) => fits = count,
                        None => too_many = count,
                    }
                }
                extra.push((name, fits.into()));
            }
            let (Some(none), Some(some)) = (run(0, 2, 0)?, run(0, 2, TIMED_SPRITES)?) else {
                anyhow::bail!("{TIMED_SPRITES} {method_name} sprites do not fit 25 Hz");
            };
            rows.push(Row {
                job: format!("crowd-{method_name}-{backdrop_name}"),
                nops: (some - none) / u64::from(TIMED_SPRITES),
                baseline_nops: DRAW_NOPS + ERASE_NOPS[usize::from(backdrop)],
                extra,
                ..Row::default()
            });
        }
    }
    Ok(rows)
}

/// The mean time from VSYNC to the end of a pass, with interrupts, or `None` if any pass was late.
fn passes(mut cpc: Cpc, settings: [u8; 5]) -> Result<Option<u64>> {
    cpc.write("SETTINGS", settings)?;
    let mut total = 0;
    for pass in 0..PASSES + 2 {
        let started = cpc.run_until_mark(2)?;
        if cpc.late_frames() > 0 {
            return Ok(None);
        }
        let ended = cpc.run_until_mark(1)?;
        // The first pass on each buffer has nothing to erase.
        if pass >= 2 {
            total += ended - started;
        }
    }
    Ok(Some(total / PASSES as u64))
}
