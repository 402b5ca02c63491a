//! `cargo cpc debug`

mod window;

use crate::run::keeper::Keeper;
use crate::run::load::Source;
use crate::{files, machine, project, report::Report, run};
use anyhow::{Context, Result, ensure};
use rustrad_debugger::{Adapter, Debugger, Front, Prompt};
use rustrad_player::Player;
use serde_json::json;
use std::io::{self, BufReader, IsTerminal};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
It debugs the very bytes that `build` makes. `help` at the prompt lists the commands, which may also
come from a pipe. In the window, F5 pauses and goes on, and F6 runs one frame.")]
pub struct Args {
    /// Serve an editor by the Debug Adapter Protocol, on standard input and output
    #[arg(long)]
    dap: bool,
    /// Put a copy of this disc in drive A. The file is not changed
    #[arg(long, value_name = "FILE.dsk")]
    disc: Option<PathBuf>,
    #[command(flatten)]
    machine: machine::Args,
    #[command(flatten)]
    project: project::Args,
}

pub fn debug(args: &Args, json: bool) -> Result<Report> {
    ensure!(
        !json,
        "`debug` talks on standard output, and so has no --json\nhelp: programs can use --dap"
    );
    let input = BufReader::new(io::stdin());
    if !args.dap {
        let (debugger, player) = prepare(args, &mut |note| eprintln!("{note}"))?;
        let is_terminal = io::stdin().is_terminal();
        let mut prompt = Prompt::new(input, io::stdout(), is_terminal);
        if is_terminal {
            signal_hook::flag::register(signal_hook::consts::SIGINT, prompt.interrupt())
                .context("cannot catch Ctrl-C")?;
        }
        return serve(&mut prompt, debugger, player);
    }
    let mut adapter = Adapter::new(input, io::stdout());
    if !adapter.greet() {
        return finish(&adapter);
    }
    adapter.print("Building the program. The first time takes a minute or two.");
    match prepare(args, &mut |note| adapter.print(note)) {
        Ok((debugger, player)) => serve(&mut adapter, debugger, player),
        Err(cause) => {
            adapter.refuse(&format!("{cause:#}"));
            Err(cause)
        }
    }
}

/// Builds the program, and puts it in a machine as `run` would.
fn prepare(args: &Args, say: &mut dyn FnMut(&str)) -> Result<(Debugger, Option<Player>)> {
    let script = files::read_script(args.machine.input.as_deref())?;
    // An editor shows no standard error, so there rustc's messages must be part of the error.
    let build = args
        .project
        .to_build()?
        .variables(true)
        .show_progress(!args.dap);
    let program = build.build()?;
    if args.dap {
        rustrad_brief::messages(program.warnings())
            .iter()
            .for_each(|it| say(&format!("warning: {it}")));
    }
    let elf = program.elf().to_vec();
    let source = Source::built(build, program)?;
    let (mut cpc, _) = source.boot(&args.machine.setup())?;
    crate::memory::require_enough(&cpc)?;
    let player = match (!args.machine.headless).then(|| run::window::open(&source.name())) {
        Some(Ok(player)) => Some(player),
        Some(Err(cause)) => {
            say(&format!("note: {cause}\nnote: debugging without a window"));
            None
        }
        None => None,
    };
    // Nothing keeps the saves: a disc that goes back in time must not be written to a file.
    if let Some(path) = &args.disc {
        let file = files::read(path)?;
        let disc = run::keeper::with_own_files(path, &file, false, &cpc)?;
        cpc.insert_disc(rustrad_harness::Drive::A, disc);
    } else if player.is_some() && !args.machine.no_saves && script.is_none() {
        Keeper::of_saves(source.saves_path()?, &mut cpc)?;
    }
    if player.is_some() {
        cpc.record_sound(run::SAMPLE_RATE);
    }
    cpc.play(&script.unwrap_or_default());
    Ok((Debugger::new(cpc, &elf, &args.project.folder()?)?, player))
}

fn serve(front: &mut dyn Front, mut debugger: Debugger, player: Option<Player>) -> Result<Report> {
    match player {
        Some(mut player) => window::play(&mut player, front, &mut debugger)?,
        None => while front.tick(&mut debugger, true) {},
    }
    finish(front)
}

fn finish(front: &dyn Front) -> Result<Report> {
    front
        .failure()
        .map_or(Ok(Report::new(json!({}), "")), |it| Err(it.into()))
}
