//! A flame graph: each function is a box as wide as its time, with those that it calls above it.

use crate::names;
use anyhow::{Context, Result};
use inferno::flamegraph::{
    self, Options, TextTruncateDirection,
    color::{Color, PaletteMap},
};
use std::collections::BTreeMap;

/// `stacks` are chains of calls with their NOPs in this many `passes`; the figures are for one.
pub fn draw(title: String, stacks: &[(Vec<String>, u64)], passes: u64) -> Result<Vec<u8>> {
    let mut colours = PaletteMap::default();
    // The box of the whole, which has no name.
    colours.insert("", (220, 220, 220).into());
    // A semicolon, as in `[u8; 4]`, would end the name.
    let short = |name: &String| {
        names::short(name)
            .replace(';', ",")
            .replace(char::is_control, " ")
    };
    let mut sums = BTreeMap::<Vec<String>, u64>::new();
    // The width and colour of the box at the end of each chain.
    let mut boxes = BTreeMap::<Vec<String>, (u64, Color)>::new();
    for (chain, nops) in stacks {
        let mut shorts = Vec::new();
        for name in chain {
            shorts.push(short(name));
            boxes.entry(shorts.clone()).or_insert((0, colour(name))).0 += nops;
        }
        *sums.entry(shorts).or_default() += nops;
    }
    // The figure comes first, as a narrow box loses the end of its label.
    let mut label = |chain: &[String]| {
        let (nops, colour) = boxes[chain];
        let label = format!(
            "{:.0} {}",
            nops as f64 / passes as f64,
            chain[chain.len() - 1]
        );
        colours.insert(&label, colour);
        label
    };
    let line = |(chain, nops): (&Vec<String>, &u64)| {
        let labels = Vec::from_iter((1..=chain.len()).map(|depth| label(&chain[..depth])));
        format!("{} {nops}", labels.join(";"))
    };
    let lines = Vec::from_iter(sums.iter().rev().map(line));
    let mut options = Options::default();
    options.title = title;
    options.count_name = "NOPs".to_owned();
    options.factor = 1.0 / passes as f64;
    options.palette_map = Some(&mut colours);
    // This keeps our order, backwards. Sorted as text, `a2` would part `a` from `a;b`.
    options.flame_chart = true;
    options.text_truncate_direction = TextTruncateDirection::Right;
    let mut svg = Vec::new();
    flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut svg)
        .context("cannot draw the flame graph")?;
    Ok(svg)
}

/// Rustrad's functions are blue and the program's are orange, in shades that tell neighbours apart.
fn colour(name: &str) -> Color {
    let shades = match name.trim_start_matches(['<', '_']).starts_with("rustrad") {
        true => [(166, 206, 227), (143, 191, 224), (188, 220, 240)],
        false => [(253, 191, 111), (252, 168, 90), (254, 212, 154)],
    };
    shades[name.bytes().map(usize::from).sum::<usize>() % shades.len()].into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_function_is_one_box_and_its_name_stays_text() {
        let stacks = [("a", 10), ("a2", 20), ("a|draw::<[u8; 4]>", 30)];
        let stacks = stacks.map(|(chain, nops)| (chain.split('|').map(Into::into).collect(), nops));
        let svg = String::from_utf8(super::draw("<b>".into(), &stacks, 2).unwrap()).unwrap();
        for text in [
            ">20 a</text>",
            ">10 a2</text>",
            ">15 draw&lt;[u8, 4]&gt;</text>",
            ">20 a (20 NOPs",
            ">&lt;b&gt;<",
            "rgb(220,220,220)",
        ] {
            assert!(svg.contains(text), "no `{text}`");
        }
    }
}
