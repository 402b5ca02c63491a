//! Holding the formula in a kernel's header to the measurement.

use super::rig::file;

/// How far a formula may be off: `screen.asm` says the same.
const SLACK_NOPS: f64 = 14.0;
const SLACK_PART: f64 = 0.02;

/// A sum of products of numbers, `W` and `H`.
pub struct Formula {
    kernel: String,
    text: String,
}

impl Formula {
    pub fn of(kernel: &str) -> Self {
        Self::nth(kernel, 0)
    }

    /// From a header that gives one on each of several lines.
    pub fn nth(kernel: &str, nth: usize) -> Self {
        let text = file(&format!("gfx/{kernel}"));
        let (_, cost) = text.split_once("; Cost:").expect("a cost in the header");
        let line = cost.lines().nth(nth).unwrap().trim_start_matches(';');
        let (formula, _) = line.split_once("NOPs").expect("a formula in NOPs");
        Self {
            kernel: kernel.to_owned(),
            text: formula.trim().to_owned(),
        }
    }

    pub fn check(&self, width: usize, height: usize, nops: f64) {
        let factor = |factor: &str| match factor.trim() {
            "W" => width as f64,
            "H" => height as f64,
            number => number.parse().expect("a number, W or H"),
        };
        let terms = self.text.split('+');
        let said: f64 = terms
            .map(|term| term.split('*').map(factor).product::<f64>())
            .sum();
        assert!(
            (said - nops).abs() <= SLACK_NOPS + SLACK_PART * nops,
            "{}.asm at {width}x{height} takes {nops} NOPs, but `{}` gives {said}",
            self.kernel,
            self.text
        );
    }
}

/// The mean of a time over the start lines 32 to 39.
pub fn mean_over_a_row(time: impl FnMut(usize) -> u64) -> f64 {
    (32..40).map(time).sum::<u64>() as f64 / 8.0
}

/// The longest wait of an interrupt, from the row of the manual's table that starts with these words.
pub fn stated_latency(kernel: &str) -> u64 {
    let manual = std::fs::read_to_string("docs/graphics-speed.md").unwrap();
    let start = format!("| {kernel}");
    let (_, section) = manual.split_once("\n## Interrupts\n").unwrap();
    let row = section
        .lines()
        .find(|line| line.starts_with(&start))
        .unwrap();
    row.split('|').nth(2).unwrap().trim().parse().unwrap()
}
