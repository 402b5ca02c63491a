//! The compiler's figures may not get worse than those recorded. NOPs are exact, so nothing is timed.

use crate::support::{Ran, cargo_cpc, root};
use std::{env, fs};

const FIGURES: [&str; 2] = ["nops", "bytes"];
const HELP: &str = "if that is meant, run `RUSTRAD_RECORD=1 cargo test -p cargo-cpc benchmarks`";

fn hold_to_record(family: &str, record: &str) {
    let ran = Ran::new(&mut cargo_cpc(&root(), &format!("bench {family} --json")));
    let json = ran.assert(0, &[]).json();
    let rows = json["results"].as_array().unwrap().iter().map(|row| {
        let figures = FIGURES.map(|name| row[name].as_u64().unwrap());
        (row["job"].as_str().unwrap(), figures)
    });
    let rows: Vec<_> = rows.collect();

    let path = root().join("benches/compiler").join(record);
    if env::var_os("RUSTRAD_RECORD").is_some_and(|it| it == "1") {
        let lines = rows
            .iter()
            .map(|(job, [nops, bytes])| format!("{job}\t{nops}\t{bytes}\n"));
        fs::write(
            &path,
            "name\tnops\tbytes\n".to_owned() + &lines.collect::<String>(),
        )
        .unwrap();
    }
    let recorded = fs::read_to_string(path).unwrap();
    assert_eq!(
        recorded.lines().count(),
        rows.len() + 1,
        "the kernels differ; {HELP}"
    );
    let mut worse = Vec::new();
    for ((job, figures), line) in rows.iter().zip(recorded.lines().skip(1)) {
        let mut cells = line.split('\t');
        assert_eq!(cells.next(), Some(*job), "the kernels differ; {HELP}");
        for (name, figure) in FIGURES.iter().zip(figures) {
            let limit: u64 = cells.next().unwrap().parse().unwrap();
            if *figure > limit {
                worse.push(format!("{job}: {figure} {name}, up from {limit}\n"));
            }
        }
    }
    assert!(worse.is_empty(), "{}{HELP}", worse.concat());
}

#[test]
fn the_first_kernels_are_no_slower_and_no_larger() {
    hold_to_record("compiler", "recorded.tsv");
}

#[test]
fn the_further_kernels_are_no_slower_and_no_larger() {
    hold_to_record("compiler-more", "recorded-more.tsv");
}

#[test]
fn the_third_kernels_are_no_slower_and_no_larger() {
    hold_to_record("compiler-third", "recorded-third.tsv");
}
