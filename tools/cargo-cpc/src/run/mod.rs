//! `cargo cpc run`

mod capture;
pub mod firmware;
pub mod load;
mod outcome;
mod window;

use crate::{project, report::Report};
use anyhow::Result;
use capture::Capture;
use load::Source;
use rustrad_harness::{Change, Config, Cpc, CrtcType, Key, Model, Script};
use rustrad_player::Player;
use std::path::PathBuf;

/// How long a run goes on when it wanted a window and found no display: eight seconds.
pub const UNATTENDED_FRAMES: u64 = 400;

#[derive(clap::Args)]
#[command(after_help = format!("\
It exits with the program's code, 101 after a panic, 0 when the frames ran out or the window
was closed, and 1 after any other fault or error.

{}", rustrad_player::CONTROLS))]
pub struct Args {
    /// A .elf, .dsk, .cdt, .sna, .cpr or .bin to run, in place of building a package
    #[arg(conflicts_with = "project")]
    file: Option<PathBuf>,
    /// Open no window, and run as fast as possible
    #[arg(long)]
    headless: bool,
    /// Stop after this many frames, of which there are 50 a second
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// A file of key presses, with lines such as `50 +space` and `52 -space`
    #[arg(long, value_name = "SCRIPT")]
    input: Option<PathBuf>,
    /// The CPC to emulate
    #[arg(long, value_name = "464|664|6128", default_value_t)]
    model: Model,
    /// The type of its CRT controller
    #[arg(long, value_name = "0..4", default_value_t)]
    crtc: CrtcType,
    /// Let pass what would fail only on some real machines, such as reading unwritten memory
    #[arg(long)]
    lenient: bool,
    #[command(flatten)]
    capture: capture::Args,
    #[command(flatten)]
    project: project::Args,
    #[command(flatten)]
    firmware: firmware::Args,
}

pub fn run(args: &Args, json: bool) -> Result<Report> {
    let mut script = args.input.as_ref().map(Script::load).transpose()?;
    let basic = args.firmware.load(args.model)?;
    let source = match &args.file {
        Some(path) => Source::read(path)?,
        None => Source::build(&args.project)?,
    };
    // In the window one key is both a cursor key and the joystick, which would make ghosts.
    let config = Config::new(args.model)
        .crtc(args.crtc)
        .ghosting(args.headless);
    let mut cpc = source.boot(args.model, config.strict(!args.lenient), basic.as_ref())?;
    let (mut last_frame, mut outputs) = (args.frames, args.capture.clone());
    outputs.check()?;

    let player = match (!args.headless).then(|| Player::open(&source.name(), capture::SAMPLE_RATE))
    {
        Some(Err(no_display)) => {
            let script_end = script.as_ref().map_or(0, Script::last_frame);
            let frames =
                *last_frame.get_or_insert(script_end.max(cpc.frames()) + UNATTENDED_FRAMES);
            if args.frames.is_none() {
                script.get_or_insert_with(unattended_play);
            }
            outputs.screenshot.get_or_insert(source.screenshot_path()?);
            eprintln!("note: {no_display}\nnote: running headless for {frames} frames");
            None
        }
        opened => opened.and_then(Result::ok),
    };

    cpc.play(&script.unwrap_or_default());
    let mut capture = Capture::start(outputs, &mut cpc, !json, player.is_some());
    match player {
        Some(player) => window::play(player, &mut cpc, &mut capture, last_frame)?,
        None => run_headless(&mut cpc, &mut capture, last_frame)?,
    }
    let saved = capture.finish(&mut cpc);
    let report = outcome::report(&cpc);
    saved.map(|()| report)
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
