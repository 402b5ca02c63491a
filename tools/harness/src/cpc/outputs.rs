//! What leaves the machine: the picture, the sound, and writes to ports.

use std::path::Path;

use super::Cpc;
use crate::sound::Recorder;
use crate::{NOPS_PER_FRAME, Picture, PortWrite, PsgWrite, Sound};

impl Cpc {
    /// The last whole frame that the monitor drew, as the beam met it: black before the first.
    /// After the program's exit, it is the [`still_screen`](Self::still_screen).
    pub fn screen(&self) -> &Picture {
        self.board.video.monitor.picture()
    }

    /// What the monitor would settle on if the CPU stopped now: memory as it stands, with no
    /// tearing and no raster effects.
    pub fn still_screen(&self) -> Picture {
        let mut video = self.board.video.clone();
        video.monitor.switch(true);
        // One frame for the CRTC to take its start, one to find the sync, and one to draw.
        video.run_to(self.board.now + 3 * NOPS_PER_FRAME, self.board.memory.ram());
        video.monitor.picture().clone()
    }

    /// Holds the [`screen`](Self::screen) to a PNG, as [`Picture::assert_recorded`] describes.
    ///
    /// # Panics
    /// If they differ, or there is no such file.
    #[track_caller]
    pub fn assert_screen(&self, path: impl AsRef<Path>) {
        self.screen().assert_recorded(path);
    }

    /// Turns drawing off, or on again. The program cannot tell; the harness is faster without it.
    pub fn set_picture(&mut self, on: bool) -> &mut Self {
        self.board.video.monitor.switch(on);
        self
    }

    /// Starts to record sound at `rate` samples a second, kept between 1,000 and 384,000.
    pub fn record_sound(&mut self, rate: u32) -> &mut Self {
        let rate = rate.clamp(*Recorder::RATES.start(), *Recorder::RATES.end());
        self.board.recorder = Some(Recorder::new(rate, self.board.now));
        self
    }

    /// The sound since it was last taken; none if it is not being recorded.
    pub fn take_sound(&mut self) -> Sound {
        self.board.catch_up_sound();
        self.board
            .recorder
            .as_mut()
            .map_or_else(|| Sound::empty(44_100), Recorder::take)
    }

    /// Starts to record writes to the sound chip's registers.
    pub fn watch_psg(&mut self) -> &mut Self {
        self.board.psg_writes.get_or_insert_default();
        self
    }

    /// The writes to the sound chip since the last time, in order.
    pub fn take_psg_writes(&mut self) -> Vec<PsgWrite> {
        self.board
            .psg_writes
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }

    /// Starts to record every `out`.
    pub fn watch_ports(&mut self) -> &mut Self {
        self.watches.port_writes.get_or_insert_default();
        self
    }

    /// The writes to ports since the last time, in order.
    pub fn take_port_writes(&mut self) -> Vec<PortWrite> {
        self.watches
            .port_writes
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }
}
