//! A profile's figures for the average pass and the worst, side by side.

use crate::names;
use rustrad_harness::{Cpc, Passes, Profile};
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

/// The NOPs of one function, line or instruction.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    average: f64,
    worst: u64,
}

impl Cost {
    /// What costs much in either column comes first.
    fn rank(self) -> f64 {
        self.average.max(self.worst as f64)
    }

    fn columns(self) -> String {
        format!("{:>9.1}{:>7}", self.average, self.worst)
    }
}

fn costs<K: Ord>(passes: &Passes, list: impl Fn(&Profile) -> Vec<(K, u64)>) -> BTreeMap<K, Cost> {
    let mut costs = BTreeMap::<K, Cost>::new();
    for (key, nops) in list(&passes.all) {
        costs.entry(key).or_default().average += nops as f64 / passes.list.len() as f64;
    }
    for (key, nops) in list(&passes.worst_profile) {
        costs.entry(key).or_default().worst += nops;
    }
    costs
}

fn ranked<K>(costs: BTreeMap<K, Cost>) -> Vec<(K, Cost)> {
    let mut costs = Vec::from_iter(costs);
    costs.sort_by(|a, b| b.1.rank().total_cmp(&a.1.rank()));
    costs
}

/// The functions round the game's loop, from the entry down, which all show the same time.
fn round_the_loop(profile: &Profile, total: &[(String, Cost)]) -> Vec<String> {
    let Some((outermost, most)) = total.first() else {
        return Vec::new();
    };
    let has_it_all = |name: &String| {
        let row = total.iter().find(|it| it.0 == *name);
        row.is_some_and(|it| it.1.average >= most.average * 0.999)
    };
    let stacks = profile.stacks().into_iter();
    let stacks = stacks.filter(|(chain, _)| chain.contains(outermost));
    let busiest = stacks.max_by_key(|it| it.1).map(|it| it.0);
    let mut chain = Vec::from_iter(busiest.into_iter().flatten().take_while(has_it_all));
    // The innermost stands for them all, even if it recurses.
    let innermost = chain.pop();
    chain.retain(|name| Some(name) != innermost.as_ref());
    chain
}

pub struct Tables {
    /// Each function's own instructions, wherever it was inlined.
    own: Vec<(String, Cost)>,
    /// The same, with all that it calls.
    total: Vec<(String, Cost)>,
    /// Those of `total` that would only fill the top of its table.
    outer: Vec<String>,
    /// By file, line and function.
    lines: Vec<((String, u32, String), Cost)>,
}

impl Tables {
    pub fn new(passes: &Passes) -> Self {
        let own = |profile: &Profile| {
            let stacks = profile.stacks().into_iter();
            Vec::from_iter(stacks.filter_map(|(mut chain, nops)| Some((chain.pop()?, nops))))
        };
        let total = |profile: &Profile| {
            let stacks = profile.stacks().into_iter();
            // A function that recurses counts once.
            Vec::from_iter(stacks.flat_map(|(chain, nops)| {
                (BTreeSet::from_iter(chain).into_iter()).map(move |name| (name, nops))
            }))
        };
        let lines = |profile: &Profile| {
            Vec::from_iter(profile.by_line().into_iter().map(|(at, nops)| {
                let (file, function) = (at.file.unwrap_or_default(), at.function);
                (
                    (file, at.line.unwrap_or(0), function.unwrap_or_default()),
                    nops,
                )
            }))
        };
        let total = ranked(costs(passes, total));
        Self {
            own: ranked(costs(passes, own)),
            outer: round_the_loop(&passes.all, &total),
            total,
            lines: ranked(costs(passes, lines)),
        }
    }

    pub fn text(&self, rows: usize) -> String {
        let mut text = String::new();
        let mut total = self.total.clone();
        total.retain(|it| !self.outer.contains(&it.0));
        for (title, functions) in [
            ("function, with all that it calls", &total),
            ("function alone, wherever it is inlined", &self.own),
        ] {
            text += &heading(title);
            for (name, cost) in functions.iter().take(rows) {
                text += &format!("{}  {}\n", cost.columns(), names::short(name));
            }
        }
        text += &heading("line");
        for ((file, line, function), cost) in self.lines.iter().take(rows) {
            let row = format!(
                "{}  {}  {}",
                cost.columns(),
                place(file, *line, function),
                source(file, *line).unwrap_or_default()
            );
            text += &format!("{}\n", row.trim_end());
        }
        text
    }

    pub fn functions_json(&self) -> Value {
        let own: BTreeMap<_, _> = self.own.iter().map(|(name, cost)| (name, *cost)).collect();
        let row = |(name, total): &(String, Cost)| {
            let own = own.get(name).copied().unwrap_or_default();
            json!({
                "function": name,
                "average": total.average, "worst": total.worst,
                "own_average": own.average, "own_worst": own.worst,
            })
        };
        self.total.iter().map(row).collect()
    }

    pub fn lines_json(&self) -> Value {
        let rows = self.lines.iter().map(|((file, line, function), cost)| {
            json!({
                "file": file, "line": line, "function": function,
                "average": cost.average, "worst": cost.worst,
            })
        });
        rows.collect()
    }
}

/// The instructions that ran in the functions whose name has `pattern`, inlined or not.
pub fn listing(passes: &Passes, cpc: &Cpc, pattern: &str) -> Option<String> {
    let matches = |name: &String| name.contains(pattern) || names::short(name).contains(pattern);
    let (mut text, mut last) = (String::new(), String::new());
    for (address, cost) in costs(passes, Profile::by_address) {
        let frames = cpc.locations(address);
        if !frames.iter().flat_map(|it| &it.function).any(matches) {
            continue;
        }
        let at = &frames[0];
        let [file, function] = [&at.file, &at.function].map(|it| it.as_deref().unwrap_or_default());
        let here = place(file, at.line.unwrap_or(0), function);
        let instruction = cpc.disassemble(address).unwrap_or_default();
        let comment = if here == last { "" } else { &here };
        let row = format!("{}  {address}  {instruction:<18}{comment}", cost.columns());
        text += &format!("{}\n", row.trim_end());
        last = here;
    }
    (!text.is_empty()).then(|| heading("instruction") + &text)
}

fn heading(title: &str) -> String {
    format!("\n  average  worst  {title}\n")
}

fn place(file: &str, line: u32, function: &str) -> String {
    match (file, line) {
        ("", _) => names::short(function),
        (_, 0) => format!("{} in {}", names::short_file(file), names::short(function)),
        _ => format!(
            "{}:{line} in {}",
            names::short_file(file),
            names::short(function)
        ),
    }
}

/// The start of a line of source, if the file is still there.
fn source(file: &str, line: u32) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let line = text.lines().nth((line as usize).checked_sub(1)?)?;
    Some(line.trim().chars().take(48).collect())
}
