//! Long runs of the differential tester.

use anyhow::{Context, Result};
use clap::Parser;
use rustrad_differential::{Batch, NEIGHBOURS, Setting, Workshop, generate, shrink};
use std::{env, fs, path::Path, path::PathBuf, process::ExitCode};

const BUILT_TOGETHER: u64 = 4 * NEIGHBOURS;

/// Compares random Rust programs on the Z80 and on the host
#[derive(Parser)]
enum Arguments {
    /// Tries the programs of many seeds, and lists those that fail
    Run {
        /// The first seed
        first: u64,
        /// How many
        count: u64,
        /// Only these ways to compile
        #[arg(long, value_delimiter = ',', default_value = "speed,plain,size")]
        settings: Vec<Setting>,
        /// Keep rustc's work in this folder, for later runs of the same seeds
        #[arg(long)]
        keep: Option<PathBuf>,
    },
    /// Prints a seed's program
    Show { seed: u64 },
    /// Cuts a failing seed's program down, and prints it
    Shrink { seed: u64, setting: Setting },
    /// Tries the program in a file
    Check {
        file: PathBuf,
        /// Save its LLVM IR here
        #[arg(long)]
        ir: Option<PathBuf>,
    },
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let usual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/cpc");
    let workshop = Workshop::new(env::var_os("RUSTRAD_TARGET_DIR").map_or(usual, PathBuf::from))?;
    let failures = match arguments {
        Arguments::Run {
            first,
            count,
            settings,
            keep,
        } => run(&workshop.keeping(keep), first, count, &settings)?,
        Arguments::Show { seed } => {
            print!("{}", generate(seed).source());
            0
        }
        Arguments::Shrink { seed, setting } => {
            print!("{}", shrunk(&workshop, seed, setting)?);
            0
        }
        Arguments::Check { file, ir } => {
            let source = fs::read_to_string(&file)
                .with_context(|| format!("cannot read {}", file.display()))?;
            let batch = workshop.build(&[source])?;
            if let Some(path) = ir {
                fs::write(&path, batch.ir_of(&[0]))
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
            report(&batch, &[file.display().to_string()], &Setting::ALL)
        }
    };
    Ok(ExitCode::from(u8::from(failures > 0)))
}

fn run(workshop: &Workshop, first: u64, count: u64, settings: &[Setting]) -> Result<usize> {
    let (end, mut failures, mut panics) = (first.saturating_add(count), 0, 0);
    for start in (first..end).step_by(BUILT_TOGETHER as usize) {
        let seeds = start..end.min(start.saturating_add(BUILT_TOGETHER));
        let sources: Vec<_> = seeds.clone().map(|seed| generate(seed).source()).collect();
        let batch = workshop
            .build(&sources)
            .with_context(|| format!("seeds {seeds:?}"))?;
        let names: Vec<_> = seeds.clone().map(|seed| format!("seed {seed}")).collect();
        failures += report(&batch, &names, settings);
        panics += batch
            .expected()
            .iter()
            .filter(|outcome| outcome.panicked)
            .count();
        eprintln!(
            "{} programs, of which {panics} are meant to panic; {failures} failures",
            seeds.end - first
        );
    }
    Ok(failures)
}

fn report(batch: &Batch, names: &[String], settings: &[Setting]) -> usize {
    let (all, mut count): (Vec<_>, _) = ((0..names.len()).collect(), 0);
    for &setting in settings {
        let groups = all.chunks(NEIGHBOURS as usize);
        for (case, failure) in groups.flat_map(|cases| batch.check(cases, setting)) {
            println!("{}, {setting:?}: {failure}", names[case]);
            count += 1;
        }
    }
    count
}

fn shrunk(workshop: &Workshop, seed: u64, setting: Setting) -> Result<String> {
    let failure_of =
        |source| Ok::<_, anyhow::Error>(workshop.build(&[source])?.check(&[0], setting).pop());
    let program = generate(seed);
    let (_, first) =
        failure_of(program.source())?.context("that program does not fail on its own")?;
    let smallest = shrink(program, |sources| {
        let batch = workshop.build(sources)?;
        eprintln!(
            "trying {} programs of about {} bytes",
            sources.len(),
            sources[0].len()
        );
        let fails = |case| {
            batch
                .check(&[case], setting)
                .iter()
                .any(|(_, failure)| failure.resembles(&first))
        };
        Ok((0..sources.len()).map(fails).collect())
    })?;
    let (_, last) = failure_of(smallest.source())?.unwrap_or((0, first));
    let heading = last
        .to_string()
        .lines()
        .next()
        .unwrap_or_default()
        .to_owned();
    Ok(format!(
        "// Seed {seed}, {setting:?}: {heading}\n{}",
        smallest.source()
    ))
}
