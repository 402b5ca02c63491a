//! Collects what comes out of the machine: text, pictures, sound and saves.

use super::keeper::Keeper;
use crate::{files, report};
use anyhow::Result;
use rustrad_harness::{Cpc, FaultKind, Gif, Picture, Sound};
use std::path::PathBuf;

pub const SAMPLE_RATE: u32 = 44_100;
/// Long enough for the runtime to show a panic on the screen.
const PANIC_FRAMES: u64 = 25;

#[derive(Clone, clap::Args)]
#[group(id = "capture")]
#[command(next_help_heading = "What to keep")]
pub struct Args {
    /// Save the last frame
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Save the whole run as an animation
    #[arg(long, value_name = "FILE.gif")]
    record: Option<PathBuf>,
    /// Save the sound
    #[arg(long, value_name = "FILE.wav")]
    wav: Option<PathBuf>,
    /// Save the keys pressed, as a script for --input
    #[arg(long, value_name = "SCRIPT")]
    record_input: Option<PathBuf>,
}

impl Args {
    pub fn records_input(&self) -> bool {
        self.record_input.is_some()
    }

    /// A bad path should not be found only after a long run.
    pub fn check(&self) -> Result<()> {
        let paths = [
            &self.screenshot,
            &self.record,
            &self.wav,
            &self.record_input,
        ];
        files::check_outputs(&Vec::from_iter(
            paths.into_iter().flat_map(Option::as_deref),
        ))
    }
}

pub struct Capture {
    screenshot: Option<PathBuf>,
    animation: Option<(PathBuf, Gif)>,
    recording: Option<(PathBuf, Sound)>,
    input: Option<PathBuf>,
    keeper: Option<Keeper>,
    last_sound: Sound,
    /// How much of the program's text has been printed, if it is to be printed.
    printed: Option<usize>,
}

impl Capture {
    pub fn start(args: Args, cpc: &mut Cpc, print_text: bool, for_window: bool) -> Self {
        cpc.set_picture(for_window || args.screenshot.is_some() || args.record.is_some());
        if for_window || args.wav.is_some() {
            cpc.record_sound(SAMPLE_RATE);
        }
        if args.record_input.is_some() {
            cpc.record_input();
        }
        Self {
            screenshot: args.screenshot,
            animation: args.record.map(|path| (path, Gif::new())),
            recording: args.wav.map(|path| (path, cpc.take_sound())),
            input: args.record_input,
            keeper: None,
            last_sound: cpc.take_sound(),
            printed: print_text.then_some(0),
        }
    }

    pub fn with_keeper(self, keeper: Option<Keeper>) -> Self {
        Self { keeper, ..self }
    }

    pub fn after_frame(&mut self, cpc: &mut Cpc) {
        // First, so that a save is safe by the time that the program is seen to say so.
        if let Some(keeper) = &mut self.keeper {
            keeper.after_frame(cpc);
        }
        if let Some((_, gif)) = &mut self.animation {
            gif.push(cpc.screen());
        }
        self.take_text_and_sound(cpc);
    }

    /// The sound of the last frame.
    pub fn last_sound(&self) -> &Sound {
        &self.last_sound
    }

    fn take_text_and_sound(&mut self, cpc: &mut Cpc) {
        if let Some(printed) = &mut self.printed {
            report::print(&cpc.output()[*printed..]);
            *printed = cpc.output().len();
        }
        self.last_sound = cpc.take_sound();
        if let Some((_, sound)) = &mut self.recording {
            sound.append(&self.last_sound);
        }
    }

    /// Writes the files, after a fault too.
    pub fn finish(mut self, cpc: &mut Cpc, last_picture: &Picture) -> Result<()> {
        let kept = self.keeper.take().map_or(Ok(()), |it| it.finish(cpc));
        self.take_text_and_sound(cpc);
        let outputs = [
            self.screenshot.map(|path| (path, last_picture.to_png())),
            self.animation.map(|(path, gif)| (path, gif.finish())),
            self.recording.map(|(path, sound)| (path, sound.to_wav())),
            self.input.zip(
                cpc.recorded_input()
                    .map(|script| script.to_string().into_bytes()),
            ),
        ];
        let outputs: Vec<_> = outputs.into_iter().flatten().collect();
        files::write_all(&outputs)?;
        for (path, _) in outputs {
            eprintln!("Saved {}", path.display());
        }
        kept
    }
}

/// After a panic, it is what a real machine would go on to show.
pub fn last_picture(cpc: &Cpc) -> Picture {
    if cpc
        .fault()
        .is_some_and(|fault| fault.kind == FaultKind::Panic)
    {
        let mut later = cpc.clone();
        _ = later.resume().run_frames(PANIC_FRAMES);
        return later.screen().clone();
    }
    cpc.screen().clone()
}
