//! `cargo cpc run`

mod capture;
mod catalogue;
mod firmware;
pub mod keeper;
pub mod load;
pub mod outcome;
mod watch;
pub mod window;

use crate::{files, machine, project, report::Report};
use anyhow::{Context, Result};
use capture::Capture;
pub use capture::SAMPLE_RATE;
use keeper::Keeper;
use load::{Setup, Source};
use rustrad_harness::{Change, Cpc, Key, Picture, Script};
use rustrad_player::Player;
use std::path::PathBuf;
use watch::Watcher;

/// How long a run goes on when it wanted a window and found no display: eight seconds.
pub const UNATTENDED_FRAMES: u64 = 400;

#[derive(clap::Args)]
#[command(after_help = format!("\
It exits with the program's code, 101 after a panic, 0 when the frames ran out or the window
was closed, and 1 after any other fault or error.

{}", rustrad_player::CONTROLS))]
pub struct Args {
    /// A .elf, .dsk, .cdt, .wav, .sna, .cpr or .bin to run, in place of building a package
    #[arg(conflicts_with = "project")]
    file: Option<PathBuf>,
    /// Build and start again whenever a source file or asset changes
    #[arg(long, conflicts_with = "file")]
    watch: bool,
    /// Stop after this many frames, of which there are 50 a second
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Put this disc in drive A, and keep in it what the program writes. It is made if need be
    #[arg(long, value_name = "FILE.dsk")]
    disc: Option<PathBuf>,
    #[command(flatten)]
    machine: machine::Args,
    #[command(flatten)]
    capture: capture::Args,
    #[command(flatten)]
    project: project::Args,
    #[command(flatten)]
    firmware: firmware::Args,
}

pub fn run(args: &Args, json: bool) -> Result<Report> {
    files::note_inputs(&args.disc);
    let mut runner = Runner {
        args,
        script: files::read_script(args.machine.input.as_deref())?,
        print_text: !json,
        player: None,
    };
    if !args.watch {
        let source = match &args.file {
            Some(path) => Source::read(path)?,
            None => Source::build(&args.project)?,
        };
        return Ok(runner.run(&source, &|| false)?.report);
    }

    let watcher = Watcher::start(args.project.to_build()?, args.project.folder()?);
    let is_outdated = || watcher.has_a_new_build();
    loop {
        let source = watcher.next_build().context("the builds have stopped")?;
        eprintln!("    Starting {}", source.name());
        let mut run = runner.run(&source, &is_outdated)?;
        if !run.was_closed && !is_outdated() {
            eprintln!("note: waiting for a change");
            if let Some(player) = &mut runner.player {
                run.was_closed = window::hold(player, &run.last_picture, &is_outdated)?;
            }
        }
        if run.was_closed {
            return Ok(run.report);
        }
    }
}

/// What lasts from one run to the next.
struct Runner<'a> {
    args: &'a Args,
    script: Option<Script>,
    print_text: bool,
    player: Option<Player>,
}

struct Run {
    report: Report,
    last_picture: Picture,
    /// The user closed the window.
    was_closed: bool,
}

impl Runner<'_> {
    /// In a window, the run also ends once `is_outdated` says so.
    fn run(&mut self, source: &Source, is_outdated: &dyn Fn() -> bool) -> Result<Run> {
        let args = self.args;
        let (mut cpc, typing) = source.boot(&Setup {
            firmware: args.firmware.if_given(),
            ..args.machine.setup()
        })?;
        if let Err(lack) = crate::memory::require_enough(&cpc) {
            eprintln!("note: {lack}");
        }
        let (mut last_frame, mut outputs) = (args.frames, args.capture.clone());
        let mut script = self.script.clone();
        outputs.check()?;

        let mut no_display = None;
        if !args.machine.headless && self.player.is_none() {
            match window::open(&source.name()) {
                Ok(player) => self.player = Some(player),
                Err(cause) => no_display = Some(cause),
            }
        }
        let keeper = self.keeper(source, &mut cpc)?;
        if let Some(typing) = typing {
            typing.start(&mut cpc)?;
        }
        if let Some(no_display) = no_display {
            let start = script.as_ref().map_or(0, Script::last_frame);
            let frames = *last_frame.get_or_insert(start.max(cpc.frames()) + UNATTENDED_FRAMES);
            if args.frames.is_none() {
                script.get_or_insert_with(unattended_play);
            }
            outputs.screenshot.get_or_insert(source.screenshot_path()?);
            eprintln!("note: {no_display}\nnote: running headless for {frames} frames");
        }

        cpc.play(&script.unwrap_or_default());
        let mut capture = Capture::start(outputs, &mut cpc, self.print_text, self.player.is_some())
            .with_keeper(keeper);
        let was_closed = match &mut self.player {
            Some(player) => {
                let last_frame = last_frame.unwrap_or(u64::MAX);
                let is_over = |cpc: &Cpc| cpc.frames() >= last_frame || is_outdated();
                window::play(player, &mut cpc, &mut capture, &is_over)?
            }
            None => run_headless(&mut cpc, &mut capture, last_frame).map(|()| false)?,
        };
        let last_picture = capture::last_picture(&cpc);
        let saved = capture.finish(&mut cpc, &last_picture);
        let report = outcome::report(&cpc);
        saved.map(|()| Run {
            report,
            last_picture,
            was_closed,
        })
    }

    /// A headless run keeps nothing unless it is given a disc, so that it can be repeated.
    fn keeper(&self, source: &Source, cpc: &mut Cpc) -> Result<Option<Keeper>> {
        if let Some(path) = &self.args.disc {
            return Keeper::of_disc(path, source.foreign_disc(), cpc).map(Some);
        }
        if self.player.is_none() || self.args.machine.no_saves {
            return Ok(None);
        }
        let path = source.saves_path()?;
        if self.args.capture.records_input() && path.exists() {
            eprintln!(
                "note: so that the recording can be replayed, this run neither reads nor changes \
                 the saves in {}",
                path.display()
            );
            return Ok(None);
        }
        Keeper::of_saves(path, cpc)
    }
}

fn run_headless(cpc: &mut Cpc, capture: &mut Capture, last_frame: Option<u64>) -> Result<()> {
    let frames = last_frame.map(|last| last.saturating_sub(cpc.frames()));
    match cpc.run(frames, |cpc| capture.after_frame(cpc)) {
        // The machine keeps its fault for the report.
        Err(error) if error.fault().is_none() => Err(error.into()),
        _ => Ok(()),
    }
}

/// Taps fire, to get past a title and then to shoot, and steers from side to side.
pub fn unattended_play() -> Script {
    let mut script = Script::new();
    let mut hold = |key, from, frames| {
        script.push(from, Change::Press(key));
        script.push(from + frames, Change::Release(key));
    };
    for frame in (50..UNATTENDED_FRAMES).step_by(12) {
        hold(Key::Space, frame, 4);
        hold(Key::JoyFire, frame, 4);
    }
    hold(Key::JoyLeft, 250, 20);
    hold(Key::JoyRight, 320, 35);
    script
}
