//! `cargo cpc size`

mod map;

use crate::{
    files, names, project,
    report::{self, Report},
};
use anyhow::Result;
use rustrad_build::{Part, PartKind, Region, Size, Survey};
use serde_json::{Value, json};
use std::{cmp::Reverse, collections::BTreeMap, path::PathBuf};

#[derive(clap::Args)]
#[command(after_help = "\
It works on a program that does not fit, too. A sprite's pixels, a song's notes and other constants
with no name count towards the static, const or macro call that leads to them.")]
pub struct Args {
    /// Rows in each table
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Where NAME.memory.svg goes [default: target/cpc]
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    project: project::Args,
}

/// Names and their bytes, the largest first.
type Table = Vec<(String, u32)>;

pub fn size(args: &Args) -> Result<Report> {
    let build = args.project.to_build()?;
    let survey = build.survey()?;
    report::warn(&survey.warnings);
    let of_kind = |kind| {
        let parts = survey.parts().filter(|part| part.kind == kind);
        ranked(parts.map(|part| (part.name.clone(), part.size)))
    };
    let tables = [
        (
            "functions",
            "function, with what is inlined into it",
            of_kind(PartKind::Code),
        ),
        (
            "sources",
            "function alone, all its copies together",
            ranked(survey.sources.clone().into_iter()),
        ),
        (
            "constants",
            "constants and assets",
            of_kind(PartKind::Constant),
        ),
        ("variables", "variables", of_kind(PartKind::Variable)),
    ];

    let mut title = format!("{}: {}", survey.name, survey.size);
    if survey.excess > 0 {
        title += &format!("; too big by {} bytes", survey.excess);
    }
    let strips = map::strips(&survey);
    let folder = (args.out_dir.clone()).map_or_else(|| build.find_target_dir(), Ok)?;
    let path = folder.join(format!("{}.memory.svg", survey.name));
    files::write_all(&[(path.clone(), map::svg(&title, &strips))])?;

    let mut text = format!("{title}\n\n{}", map::text(&strips));
    let in_64_kb =
        (survey.regions.iter().flat_map(|it| &it.parts)).filter(|it| it.space.bank().is_none());
    let mut json = json!({
        "size": to_json(survey.size),
        "padding": survey.size.padding,
        "excess": survey.excess,
        "map": Vec::from_iter(in_64_kb.map(part_json)),
        "blocks": Vec::from_iter(survey.regions.iter().map(region_json)),
        "packs": Vec::from_iter(survey.packs.iter().map(region_json)),
        "files": [path.to_string_lossy()],
    });
    let (places, nowhere) = (places(&survey), Places::new());
    for (key, title, table) in tables {
        // A function's source may have been inlined anywhere.
        let places = if key == "sources" { &nowhere } else { &places };
        text += &table_text(title, &table, places, args.top);
        let rows = table.iter();
        json[key] = (rows.map(|(name, bytes)| json!({ "name": name, "bytes": bytes }))).collect();
    }
    if !survey.packs.is_empty() {
        let packs = ranked(survey.packs.iter().map(|it| (it.name.clone(), used(it))));
        text += &table_text("packs, with what they share", &packs, &nowhere, args.top);
    }
    let total = |kind| survey.regions.iter().map(|it| it.bytes(kind)).sum::<u32>();
    text += &format!("\n{:>7}  padding\n", total(PartKind::Padding));
    text += &match survey.excess {
        0 => format!("{:>7}  free\n", total(PartKind::Free)),
        excess => format!("{excess:>7}  too many\n"),
    };
    text += &format!("\nMemory map: {}\n", path.display());
    Ok(Report::new(json, text))
}

fn used(region: &Region) -> u32 {
    region.parts.iter().map(|part| part.size).sum::<u32>() - region.bytes(PartKind::Free)
}

fn region_json(region: &Region) -> Value {
    json!({
        "name": region.name,
        "bytes": used(region),
        "free": region.bytes(PartKind::Free),
        "excess": region.excess,
        "map": Vec::from_iter(region.parts.iter().map(part_json)),
    })
}

fn part_json(part: &Part) -> Value {
    let mut json = json!({
        "name": part.name, "kind": map::kind_name(part.kind),
        "address": part.address, "bytes": part.size,
    });
    if let Some(bank) = part.space.bank() {
        json["bank"] = bank.into();
    }
    json
}

/// The blocks and packs that have parts of each name.
type Places<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// Empty if there is only one place to be.
fn places(survey: &Survey) -> Places<'_> {
    let mut places = Places::new();
    let regions = survey.regions.iter().chain(&survey.packs);
    let regions = Vec::from_iter(regions.filter(|it| used(it) > 0));
    for region in regions.iter().filter(|_| regions.len() > 1) {
        for part in &region.parts {
            let list = places.entry(&part.name).or_default();
            list.push(&region.name);
            list.dedup();
        }
    }
    places
}

/// The six figures cover the 64 KB, so padding counts as `bss`.
pub fn to_json(size: Size) -> Value {
    json!({
        "code": size.code,
        "rodata": size.rodata,
        "data": size.data,
        "bss": size.bss + size.padding,
        "stack": size.stack,
        "free": size.free,
    })
}

fn ranked(rows: impl Iterator<Item = (String, u32)>) -> Table {
    let mut sums = BTreeMap::new();
    for (name, bytes) in rows {
        *sums.entry(name).or_default() += bytes;
    }
    let mut table = Table::from_iter(sums);
    table.sort_by_key(|(_, bytes)| Reverse(*bytes));
    table
}

fn table_text(title: &str, table: &Table, places: &Places, rows: usize) -> String {
    let sum = |rows: &[(String, u32)]| rows.iter().map(|(_, bytes)| bytes).sum::<u32>();
    let mut text = format!("\n{:>7}  {title}\n", sum(table));
    let (shown, rest) = table.split_at(rows.min(table.len()));
    for (name, bytes) in shown {
        let place = match places.get(name.as_str()).map_or(&[][..], Vec::as_slice) {
            [] => String::new(),
            [first, others @ ..] if others.len() > 2 => {
                format!("  ({first} and {} more)", others.len())
            }
            few => format!("  ({})", few.join(", ")),
        };
        text += &format!("{bytes:>7}    {}{place}\n", names::short(name));
    }
    if !rest.is_empty() {
        text += &format!("{:>7}    {} others\n", sum(rest), rest.len());
    }
    text
}
