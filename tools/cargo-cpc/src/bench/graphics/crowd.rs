//! How many sprites the renderer can move with no late frame, and what a whole game's pass costs.

use std::path::Path;

use anyhow::{Context, Result};
use rustrad_build::Build;
use rustrad_harness::{Cpc, Model, Script};

use super::{FOLDER, Row};

/// In the order of the program's own lists.
const METHODS: [&str; 4] = ["compiled", "masked", "table", "masked-no-stack"];
const BACKDROPS: [&str; 3] = ["flat", "saved", "tiled"];
const SAVED: u8 = 1;
const STILL: u8 = 0;
const ACROSS: u8 = 1;
const ANY_WAY: u8 = 2;
const STILL_OVER_PANEL: u8 = 3;
const BY_LINES: u8 = 4;
const BY_LINES_PLAINLY: u8 = 5;
const ACROSS_PLAINLY: u8 = 6;

const MOST: u64 = 44;
const PASSES: u64 = 150;
const FRAME_NOPS: u64 = 19_968;
/// Few enough to fit 25 Hz by every method.
const TIMED_SPRITES: u8 = 8;

/// CPCtelera's kernels alone, for 4 bytes by 16 lines: a masked sprite, and what erases it. It has
/// nothing to redraw tiles with, so saving and restoring stands in for that.
const DRAW_NOPS: u64 = 1500;
const ERASE_NOPS: [u64; 3] = [557, 708 + 694, 708 + 694];

/// CPCtelera cannot scroll by lines. Its tile map takes this long for one row of cells, of 8 lines.
const LINE_NOPS: u64 = 95_368 / 25 * 64 / 80;
/// The platformer's worst pass with CPCtelera and SDCC, as `docs/internals/graphics.md` calculates it.
const PLATFORMER_NOPS: u64 = 49_100;
/// The frames of its script in which the hero runs.
const PLATFORMER_FRAMES: std::ops::Range<u64> = 100..660;

/// A crowd's NOPs are all that one more sprite costs: moving, erasing and drawing it.
pub fn measure(root: &Path) -> Result<Vec<Row>> {
    let program = Build::new(root.join(FOLDER)).bin("crowd").build()?;
    let mut ready = Cpc::boot(&program, Model::Cpc464)?;
    ready.set_picture(false).run_until_mark(0)?;

    let mut rows = Vec::new();
    for (backdrop, backdrop_name) in (0..).zip(BACKDROPS) {
        let with_none = |movement, frames| passes(&ready, [0, backdrop, movement, frames, 0]);
        let empty = with_none(STILL, 2)?.context("an empty pass is late")?;
        for (method, method_name) in (0..).zip(METHODS) {
            let run = |movement, frames, count| {
                passes(&ready, [method, backdrop, movement, frames, count])
            };
            let some = run(STILL, 2, TIMED_SPRITES)?.with_context(|| {
                format!("{TIMED_SPRITES} {method_name} sprites do not fit 25 Hz")
            })?;
            let each = (some.mean - empty.mean) / u64::from(TIMED_SPRITES);
            let mut extra = Vec::new();
            for (name, movement, frames) in [
                ("still_50_hz", STILL, 1),
                ("still_25_hz", STILL, 2),
                ("scrolling_50_hz", ACROSS, 1),
                ("scrolling_25_hz", ACROSS, 2),
                ("plain_tiles_50_hz", ACROSS_PLAINLY, 1),
                ("plain_tiles_25_hz", ACROSS_PLAINLY, 2),
                ("any_way_50_hz", ANY_WAY, 1),
                ("any_way_25_hz", ANY_WAY, 2),
            ] {
                // From above, since a run that is late ends early.
                let mut count = (u64::from(frames) * FRAME_NOPS / each + 1).min(MOST) as u8;
                while count > 0 && run(movement, frames, count)?.is_none() {
                    count -= 1;
                }
                extra.push((name, count.into()));
            }
            rows.push(Row {
                job: format!("crowd-{method_name}-{backdrop_name}"),
                nops: each,
                baseline_nops: DRAW_NOPS + ERASE_NOPS[usize::from(backdrop)],
                extra,
                ..Row::default()
            });
        }
    }
    for (job, movement) in [
        ("scroll-line", BY_LINES),
        ("scroll-line-plain", BY_LINES_PLAINLY),
    ] {
        let run = |movement| passes(&ready, [0, SAVED, movement, 1, 0])?.context(job);
        let (still, moving) = (run(STILL_OVER_PANEL)?, run(movement)?);
        rows.push(Row {
            job: job.to_owned(),
            nops: moving.mean - still.mean,
            baseline_nops: LINE_NOPS,
            extra: vec![("mean_pass", moving.mean), ("worst_pass", moving.worst)],
            ..Row::default()
        });
    }
    rows.push(platformer(root)?);
    Ok(rows)
}

/// The times of some passes, from the wait for the frame to the next one, with interrupts.
struct Times {
    mean: u64,
    worst: u64,
}

impl Times {
    fn of(passes: &[u64]) -> Self {
        Self {
            mean: passes.iter().sum::<u64>() / passes.len() as u64,
            worst: passes.iter().copied().fold(0, u64::max),
        }
    }
}

/// `None` if any pass was late.
fn passes(ready: &Cpc, settings: [u8; 5]) -> Result<Option<Times>> {
    let (mut cpc, mut times) = (ready.clone(), Vec::new());
    cpc.write("SETTINGS", settings)?;
    // The first pass on each buffer has nothing to erase, and the last is only to see the one before.
    for _ in 0..PASSES + 3 {
        let started = cpc.run_until_mark(2)?;
        if cpc.late_frames() > 0 {
            return Ok(None);
        }
        times.push(cpc.run_until_mark(1)? - started);
    }
    Ok(Some(Times::of(&times[2..])))
}

/// Its NOPs are its worst pass, as `profile` counts it: with the interrupts that come while it waits.
fn platformer(root: &Path) -> Result<Row> {
    let folder = root.join("benches/platformer");
    let script = Script::load(folder.join("play.txt"))?;
    let mut cpc = Cpc::boot(&Build::new(folder).build()?, Model::Cpc464)?;
    cpc.set_picture(false).play(&script);
    cpc.run_frames(PLATFORMER_FRAMES.start)?;
    let passes = cpc.profile_passes(PLATFORMER_FRAMES.end - PLATFORMER_FRAMES.start, None)?;
    let times = Times::of(&Vec::from_iter(passes.list.iter().map(|pass| pass.work)));
    Ok(Row {
        job: "platformer".to_owned(),
        nops: times.worst,
        baseline_nops: PLATFORMER_NOPS,
        extra: vec![
            ("mean_pass", times.mean),
            ("worst_pass", times.worst),
            ("late_frames", cpc.late_frames()),
        ],
        ..Row::default()
    })
}
