//! CPCtelera's measured times, and the most that each of our kernels may take.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rustrad_harness::Cpc;

use super::Row;

/// Of the screen that `tilemap` draws and `unpack-16k` unpacks.
const TEST_SCREEN_CRC: u32 = 0x28D3_4596;

/// A line of `benches/cpctelera.tsv`.
pub struct Job {
    name: String,
    width_bytes: Option<u32>,
    height: Option<u32>,
    their_nops: u64,
    target_nops: u64,
}

pub fn jobs(root: &Path) -> Result<Vec<Job>> {
    let path = root.join("benches/cpctelera.tsv");
    let table = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
    let job = |line: &str| {
        let fields: Vec<&str> = line.split('\t').collect();
        let &[name, width, height, _, theirs, _, target] = fields.as_slice() else {
            bail!("{}: this line lacks a column: {line}", path.display());
        };
        Ok(Job {
            name: name.to_owned(),
            width_bytes: width.parse().ok(),
            height: height.parse().ok(),
            their_nops: theirs.parse()?,
            target_nops: target.parse()?,
        })
    };
    table.lines().skip(1).map(job).collect()
}

impl Job {
    /// The name and any size, as in `tile 4 8`.
    pub fn title(&self) -> String {
        let sizes = [self.width_bytes, self.height].into_iter().flatten();
        sizes.fold(self.name.clone(), |title, size| format!("{title} {size}"))
    }

    pub fn row(&self, nops: u64, extra: &[(&'static str, u64)]) -> Row {
        Row {
            job: self.name.clone(),
            width_bytes: self.width_bytes,
            height: self.height,
            nops,
            baseline_nops: self.their_nops,
            extra: [&[("target_nops", self.target_nops)], extra].concat(),
        }
    }
}

/// Holds a job to the picture that CPCtelera's time was measured on.
pub fn check_test_screen(cpc: &Cpc, job: &str) -> Result<()> {
    let bit = |crc: u32, _| crc >> 1 ^ 0xEDB8_8320 & (crc & 1).wrapping_neg();
    let byte = |crc, &byte: &u8| (0..8).fold(crc ^ u32::from(byte), bit);
    let crc = !cpc.ram()[0xC000..0x10000].iter().fold(u32::MAX, byte);
    ensure!(
        crc == TEST_SCREEN_CRC,
        "`{job}` did not give the test screen"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::{graphics, runtime};
    use super::*;

    #[test]
    fn every_job_meets_its_target_and_a_sprite_is_placed_in_under_100_nops() -> Result<()> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let mut rows = graphics::measure(&root)?;
        rows.extend(runtime::measure(&root)?);
        for job in jobs(&root)? {
            let is_its = |row: &Row| row.job == job.name && row.height == job.height;
            assert!(rows.iter().any(is_its), "{} has no row", job.title());
        }
        for row in rows {
            let name = format!("{} {:?}", row.job, row.height);
            if let Some(target) = row.extra("target_nops") {
                assert!(row.nops <= target, "{name} takes {}", row.nops);
            }
            if row.job.starts_with("sprite") {
                let api = row.extra("api_nops").unwrap();
                assert!(api < 100, "{name} adds {api}");
            }
        }
        Ok(())
    }
}
