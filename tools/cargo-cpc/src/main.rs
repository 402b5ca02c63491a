//! `cargo cpc`: builds and runs Rust programs for the Amstrad CPC.

#![forbid(unsafe_code)]

mod asset;
mod bench;
mod build;
mod debug;
mod files;
mod machine;
mod media;
mod memory;
mod names;
mod new;
mod page;
mod profile;
mod project;
mod report;
mod run;
mod size;
mod song;
mod svg;
mod test;

use anyhow::Result;
use clap::{Parser, Subcommand};
use report::Report;
use std::{env, ffi::OsString, process::ExitCode};

/// Builds and runs Rust programs for the Amstrad CPC
#[derive(Parser)]
#[command(name = "cargo-cpc", bin_name = "cargo cpc", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on standard output, and all else on standard error
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Make a small game to start from
    New(new::Args),
    /// Compile a program, and put it on disc, tape, snapshot or cartridge
    Build(build::Args),
    /// Play a program on the built-in emulator, in a window or headless
    Run(run::Args),
    /// Debug a program by its Rust lines and variables, forwards and backwards
    Debug(debug::Args),
    /// Run a package's #[test] functions on the emulated Z80
    Test(test::Args),
    /// Show where a frame's time goes, by function and line, and draw flame graphs
    Profile(profile::Args),
    /// Show where the memory goes, by function and asset, and draw its map
    Size(size::Args),
    /// Convert a picture, and preview it as the CPC will show it; or describe a song
    Asset(asset::Args),
    /// Time Rustrad's own benchmarks in NOPs, beside their baselines
    Bench(bench::Args),
    /// Run clippy on the code as it is compiled for the CPC, `cfg(cpc)` included
    Clippy {
        /// Arguments for `cargo clippy`, such as `--examples -- -D warnings`
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    let mut arguments: Vec<_> = env::args_os().collect();
    // Cargo passes its subcommand's name on.
    if arguments.get(1).is_some_and(|first| first == "cpc") {
        arguments.remove(1);
    }
    // `cargo test` wants `--` before the runner's flags, and fingers remember that.
    if arguments.get(1).is_some_and(|first| first == "test") {
        arguments.retain(|argument| argument != "--");
    }
    match Cli::try_parse_from(&arguments) {
        Ok(cli) => execute(cli.command, cli.json, &arguments)
            .unwrap_or_else(|error| Report::failure(&error))
            .finish(cli.json),
        Err(usage) if usage.use_stderr() => {
            Report::bad_usage(&usage).finish(arguments.iter().any(|argument| argument == "--json"))
        }
        Err(help) => help.exit(),
    }
}

fn execute(command: Command, json: bool, arguments: &[OsString]) -> Result<Report> {
    if json {
        files::reserve_standard_output();
    }
    match command {
        Command::New(args) => new::new(&args),
        Command::Test(args) => test::test(&args, json),
        Command::Build(args) => build::build(&args),
        Command::Run(args) => run::run(&args, json),
        Command::Debug(args) => debug::debug(&args, json),
        Command::Profile(args) => profile::profile(&args),
        Command::Size(args) => size::size(&args),
        Command::Asset(args) => asset::asset(&args),
        Command::Bench(args) => bench::bench(&args),
        Command::Clippy { .. } => {
            // Taken as typed, since the parser drops a leading `--`.
            let rest = arguments
                .iter()
                .skip_while(|argument| *argument != "clippy");
            let rest: Vec<_> = rest.skip(1).filter(|a| *a != "--json").cloned().collect();
            rustrad_build::Build::new(project::nearest_manifest()?).clippy(&rest)?;
            Ok(Report::new(serde_json::json!({}), ""))
        }
    }
}
