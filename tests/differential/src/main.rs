//! Long runs of the differential tester.

use anyhow::{Context, Result};
use clap::{Args, Parser};
use rustrad_differential::{
    Batch, Findings, NEIGHBOURS, Setting, Workshop, generate, planted::Measure, shrink,
};
use std::{env, fs, ops::Range, path::Path, path::PathBuf, process::ExitCode};

const BUILT_TOGETHER: usize = 7 * NEIGHBOURS as usize;

/// Compares random Rust programs on the Z80 and on the host
#[derive(Parser)]
enum Arguments {
    /// Tries the programs of many seeds, and lists those that fail
    Run {
        /// The first seed
        first: u64,
        /// How many
        count: u64,
        #[command(flatten)]
        manner: Manner,
    },
    /// Compares what a debugger would show at each line with the host's variables
    Variables {
        /// The first seed
        first: u64,
        /// How many
        count: u64,
        #[command(flatten)]
        work: Work,
    },
    /// The same for the programs in files, with every setting
    Watch {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        work: Work,
    },
    /// Prints a seed's program
    Show { seed: u64 },
    /// Cuts a failing seed's program down, and prints it
    Shrink { seed: u64, setting: Setting },
    /// Tries the programs in files
    Check {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Save the LLVM IR of the first here
        #[arg(long)]
        ir: Option<PathBuf>,
        #[command(flatten)]
        manner: Manner,
    },
    /// Plants faults in a copy of the back end, and tells what catches each
    Faults {
        /// Only these
        names: Vec<String>,
        /// The first seed of the random programs
        #[arg(long, default_value_t = 0)]
        first: u64,
        /// How many of them
        #[arg(long, default_value_t = 1000)]
        count: u64,
        /// Leave out the quick tests
        #[arg(long)]
        only_random: bool,
        #[command(flatten)]
        work: Work,
    },
}

#[derive(Args)]
struct Work {
    /// The ways to compile every random program
    #[arg(long, value_delimiter = ',', default_value = "speed,plain,size,banks")]
    settings: Vec<Setting>,
    /// Keep rustc's work in this folder, for later runs of the same programs
    #[arg(long)]
    keep: Option<PathBuf>,
}

#[derive(Args)]
struct Manner {
    #[command(flatten)]
    work: Work,
    /// Give each group of 32 programs only one of the settings, in turn
    #[arg(long)]
    in_turn: bool,
    /// Stop at the first failure
    #[arg(long)]
    stop: bool,
    /// Only fill the folder of `--keep`
    #[arg(long, requires = "keep")]
    prepare: bool,
}

/// A program to try.
struct Case {
    name: String,
    source: String,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let usual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/cpc");
    let target_dir = env::var_os("RUSTRAD_TARGET_DIR").map_or(usual, PathBuf::from);
    let workshop = Workshop::new(&target_dir)?;
    let failures = match arguments {
        Arguments::Run {
            first,
            count,
            manner,
        } => {
            let cases = (first..first.saturating_add(count)).map(|seed| Case {
                name: format!("seed {seed}"),
                source: generate(seed).source(),
            });
            run(workshop, cases, &manner)?
        }
        Arguments::Variables { first, count, work } => {
            variables(workshop, first..first.saturating_add(count), work)?
        }
        Arguments::Watch { files, work } => {
            let cases: Vec<_> = files.iter().map(|it| read(it)).collect::<Result<_>>()?;
            watch(workshop, &cases, work)?
        }
        Arguments::Show { seed } => {
            print!("{}", generate(seed).source());
            0
        }
        Arguments::Shrink { seed, setting } => {
            print!("{}", shrunk(&workshop, seed, setting)?);
            0
        }
        Arguments::Check { files, ir, manner } => {
            let cases: Vec<_> = files.iter().map(|it| read(it)).collect::<Result<_>>()?;
            if let Some(path) = ir {
                let batch = workshop.build(&[cases[0].source.clone()])?;
                fs::write(&path, batch.ir_of(&[0]))
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
            run(workshop, cases.into_iter(), &manner)?
        }
        Arguments::Faults {
            names,
            first,
            count,
            only_random,
            work,
        } => {
            let temporary = tempfile::tempdir()?;
            let measure = Measure {
                names: &names,
                seeds: first..first.saturating_add(count),
                settings: &work.settings,
                quick_tests: !only_random,
                tester: &env::current_exe()?,
                kept: work.keep.as_deref().unwrap_or(temporary.path()),
            };
            measure.print()?
        }
    };
    Ok(ExitCode::from(u8::from(failures > 0)))
}

fn read(file: &Path) -> Result<Case> {
    let name = file.display().to_string();
    Ok(Case {
        source: fs::read_to_string(file).with_context(|| format!("cannot read {name}"))?,
        name,
    })
}

/// Prints each failure, and counts them.
fn run(workshop: Workshop, mut all: impl Iterator<Item = Case>, manner: &Manner) -> Result<usize> {
    let workshop = workshop.keeping(manner.work.keep.clone());
    let (mut count, mut failures, mut panics) = (0, 0, 0);
    loop {
        let cases: Vec<_> = all.by_ref().take(BUILT_TOGETHER).collect();
        let Some(last) = cases.last().filter(|_| !manner.stop || failures == 0) else {
            return Ok(failures);
        };
        let sources: Vec<_> = cases.iter().map(|case| case.source.clone()).collect();
        let batch = workshop
            .build(&sources)
            .with_context(|| format!("in the batch that starts with {}", cases[0].name))?;
        if !manner.prepare {
            failures += report(&batch, &cases, count, manner);
        }
        count += cases.len();
        panics += batch.expected().iter().filter(|it| it.panicked).count();
        eprintln!(
            "up to {}: {count} programs, of which {panics} are meant to panic; {failures} failures",
            last.name
        );
    }
}

/// Gives each group of programs one of the settings, in turn. Prints each fault, and counts them.
fn variables(workshop: Workshop, seeds: Range<u64>, work: Work) -> Result<usize> {
    let (workshop, mut findings) = (workshop.keeping(work.keep), Findings::default());
    let mut settings = work.settings.iter().cycle();
    for first in seeds.clone().step_by(BUILT_TOGETHER) {
        let end = seeds.end.min(first + BUILT_TOGETHER as u64);
        let watched = workshop.watch(&Vec::from_iter(
            (first..end).map(|it| generate(it).source()),
        ))?;
        let cases = Vec::from_iter(0..(end - first) as usize);
        for (group, &setting) in cases.chunks(NEIGHBOURS as usize).zip(&mut settings) {
            let known = findings.faults.len();
            watched.check(group, setting, &mut findings)?;
            for (case, fault) in &findings.faults[known..] {
                println!("seed {}, {setting:?}: {fault}", first + *case as u64);
            }
        }
        eprintln!("up to seed {}: {findings}", end - 1);
    }
    Ok(findings.faults.len())
}

/// Prints each wrong variable, and counts them.
fn watch(workshop: Workshop, cases: &[Case], work: Work) -> Result<usize> {
    let sources = Vec::from_iter(cases.iter().map(|it| it.source.clone()));
    let watched = workshop.keeping(work.keep).watch(&sources)?;
    let (all, mut findings) = (Vec::from_iter(0..cases.len()), Findings::default());
    for setting in work.settings {
        let known = findings.faults.len();
        watched.check(&all, setting, &mut findings)?;
        for (case, fault) in &findings.faults[known..] {
            println!("{}, {setting:?}: {fault}", cases[*case].name);
        }
    }
    eprintln!("{findings}");
    Ok(findings.faults.len())
}

/// `before` programs have been tried already.
fn report(batch: &Batch, cases: &[Case], before: usize, manner: &Manner) -> usize {
    let (all, mut count): (Vec<_>, _) = ((0..cases.len()).collect(), 0);
    let most = if manner.stop { 1 } else { usize::MAX };
    for group in all.chunks(NEIGHBOURS as usize) {
        let mut settings = &manner.work.settings[..];
        if manner.in_turn {
            let turn = (before + group[0]) / NEIGHBOURS as usize % settings.len();
            settings = &settings[turn..=turn];
        }
        for &setting in settings {
            for (case, failure) in batch.find_failures(group, setting, most) {
                println!("{}, {setting:?}: {failure}", cases[case].name);
                count += 1;
            }
            if count >= most {
                return count;
            }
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
