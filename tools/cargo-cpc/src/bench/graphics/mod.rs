//! The drawing kernels against CPCtelera's, each as the public API calls it.

pub mod crowd;

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustrad_build::Build;
use rustrad_harness::{Cpc, Image, Interrupts, Model};

use super::row::Row;

const FOLDER: &str = "benches/graphics";
const CALL_NOPS: u64 = 5;
/// The time between two marks with nothing between them.
const MARK_NOPS: u64 = 9;
/// Of the screen that CPCtelera's time for `tilemap` was measured on.
const TEST_SCREEN_CRC: u32 = 0x28D3_4596;

/// One run of a job: its kernel from the call to the return, and all else between its marks.
#[derive(Clone, Copy)]
struct Sample {
    kernel: u64,
    api: u64,
}

pub fn measure(root: &Path) -> Result<Vec<Row>> {
    let program = Build::new(root.join(FOLDER)).bin("kernels").build()?;
    let mut cpc = Cpc::boot(&program, Model::Cpc464)?;
    cpc.set_picture(false).run_until_mark(0)?;
    // The program goes on as it would with interrupts, but their time is not a kernel's.
    cpc.set_interrupts(Interrupts::Never);

    let mut samples: HashMap<String, Vec<Sample>> = HashMap::new();
    loop {
        match cpc.run_until_mark(1) {
            Err(_) if cpc.exit_code() == Some(0) => break,
            marked => marked?,
        };
        let job = cpc.output_text().lines().last().unwrap_or("").to_owned();
        let sample = sample(&mut cpc, program.image()).context(job.clone())?;
        samples.entry(job).or_default().push(sample);
    }
    ensure!(
        crc32(&cpc.ram()[0xC000..0x10000]) == TEST_SCREEN_CRC,
        "`tilemap` did not draw the test screen"
    );

    let path = root.join(FOLDER).join("baseline.tsv");
    let baseline = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
    let mut rows = Vec::new();
    for line in baseline.lines().skip(1) {
        let fields: Vec<&str> = line.split('\t').collect();
        let &[job, width, height, _, theirs, _, target] = fields.as_slice() else {
            anyhow::bail!("{}: this line lacks a column: {line}", path.display());
        };
        // The baseline's keyboard, sound and unpacking belong to other families.
        let name = format!("{job} {width} {height}").replace(" -", "");
        let Some(samples) = samples.get(&name) else {
            continue;
        };
        let mean = |time: fn(&Sample) -> u64| {
            samples.iter().map(time).sum::<u64>().div_ceil(samples.len() as u64)
        };
        rows.push(Row {
            job: job.to_owned(),
            width_bytes: width.parse().ok(),
            height: height.parse().ok(),
            nops: mean(|sample| sample.kernel),
            baseline_nops: theirs.parse()?,
            extra: vec![
                ("target_nops", target.parse()?),
                ("api_nops", mean(|sample| sample.api)),
            ],
        });
    }
    Ok(rows)
}

/// Steps from mark 1 to mark 2.
fn sample(cpc: &mut Cpc, image: &Image) -> Result<Sample> {
    let (start, marks) = (cpc.nops(), cpc.marks().len());
    let mut kernel = 0;
    while cpc.marks().len() == marks {
        let from = cpc.pc();
        cpc.step()?;
        if enters_kernel(image, from, cpc.pc()) {
            let entered = cpc.nops();
            let return_address: u16 = cpc.read(cpc.sp())?;
            cpc.run_to(return_address)?;
            kernel += CALL_NOPS + cpc.nops() - entered;
        }
    }
    ensure!(kernel > 0, "no kernel was called");
    let api = cpc.nops() - start - MARK_NOPS - kernel;
    Ok(Sample { kernel, api })
}

/// A compiled sprite is in no function. It is where the jump at the end of a `Sprite`'s own few
/// instructions leads.
fn enters_kernel(image: &Image, from: u16, to: u16) -> bool {
    const KERNELS: [&str; 3] = ["kernels::sprites::", "kernels::memory::", "kernels::tiles::"];
    match image.function_at(to) {
        Some(function) => KERNELS.iter().any(|name| function.name.contains(name)),
        None => image.function_at(from).is_none() && to != from.wrapping_add(3),
    }
}

fn crc32(bytes: &[u8]) -> u32 {
    let bit = |crc: u32, _| crc >> 1 ^ 0xEDB8_8320 & (crc & 1).wrapping_neg();
    !bytes.iter().fold(u32::MAX, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), bit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_meets_its_target_and_a_sprite_is_placed_in_under_100_nops() {
        let rows = measure(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap();
        // All of the baseline but its rows for the keyboard, music and unpacking.
        assert_eq!(rows.len(), 43);
        for row in rows {
            let [(_, target), (_, api)] = row.extra[..] else {
                panic!("a row has a target and the API's time");
            };
            let name = format!("{} {:?}", row.job, row.width_bytes);
            assert!(row.nops <= target, "{name} takes {}", row.nops);
            assert!(api < 100 || !row.job.starts_with("sprite"), "{name} adds {api}");
        }
    }
}
