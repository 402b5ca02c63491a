//! A flame graph: each function is a box as wide as its time, with those that it calls above it.

use crate::{
    names,
    svg::{LINE, Svg},
};
use rustrad_harness::Profile;

const WIDTH: f64 = 1400.0;
const MARGIN: f64 = 10.0;
/// A box narrower than this is left out, with all above it.
const NARROWEST: f64 = 0.5;

type Stack = (Vec<String>, u64);

struct Graph {
    svg: Svg,
    bottom: f64,
    total: u64,
    passes: u64,
}

/// `profile` covers this many `passes`; the figures are for one.
pub fn draw(title: &str, profile: &Profile, passes: u64) -> Vec<u8> {
    let mut stacks = profile.stacks();
    stacks.sort();
    let deepest = stacks.iter().map(|(chain, _)| chain.len()).max();
    let height = (deepest.unwrap_or(0) + 2) as f64 * LINE + 2.0 * MARGIN;
    let mut graph = Graph {
        svg: Svg::new(WIDTH + 2.0 * MARGIN, height),
        bottom: height - MARGIN,
        total: profile.total().max(1),
        passes,
    };
    graph.svg.text(MARGIN, MARGIN, title);
    graph.row(&stacks, 0, MARGIN);
    graph.svg.finish()
}

impl Graph {
    /// `stacks` are sorted, and alike below `depth`.
    fn row(&mut self, stacks: &[Stack], depth: usize, mut left: f64) {
        for alike in stacks.chunk_by(|a, b| a.0.get(depth) == b.0.get(depth)) {
            let nops: u64 = alike.iter().map(|(_, nops)| nops).sum();
            let share = nops as f64 / self.total as f64;
            let width = WIDTH * share;
            if let Some(name) = alike[0].0.get(depth).filter(|_| width >= NARROWEST) {
                let each = nops as f64 / self.passes as f64;
                let label = format!("{} {each:.0}", names::short(name));
                let tip = format!("{name}\n{each:.1} NOPs, {:.1}%", 100.0 * share);
                let area = [left, self.bottom - (depth + 1) as f64 * LINE, width, LINE];
                self.svg.block(area, colour(name), &label, &tip);
                self.row(alike, depth + 1, left);
            }
            left += width;
        }
    }
}

/// Rustrad's functions are blue and the program's are orange, in shades that tell neighbours apart.
fn colour(name: &str) -> &'static str {
    let shades = match name.trim_start_matches(['<', '_']).starts_with("rustrad") {
        true => ["#a6cee3", "#8fbfe0", "#bcdcf0"],
        false => ["#fdbf6f", "#fca85a", "#fed49a"],
    };
    shades[name.bytes().map(usize::from).sum::<usize>() % shades.len()]
}
