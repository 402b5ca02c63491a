//! Lets the player's window drive the emulator.

use super::Capture;
use anyhow::Result;
use rustrad_harness::{Cpc, Error, Key, Picture};
use rustrad_player::{CONTROLS, Flow, Machine, Player};
use std::path::Path;

pub fn play(
    player: Player,
    cpc: &mut Cpc,
    capture: &mut Capture,
    last_frame: Option<u64>,
) -> Result<()> {
    eprintln!("{CONTROLS}");
    if let Some(reason) = player.why_silent() {
        eprintln!("note: playing without sound: {reason}");
    }
    player.play(&mut Session {
        pixels: vec![0; cpc.screen().colours().len()],
        held: Vec::new(),
        last_frame: last_frame.unwrap_or(u64::MAX),
        cpc,
        capture,
    })?;
    Ok(())
}

struct Session<'a> {
    cpc: &'a mut Cpc,
    capture: &'a mut Capture,
    last_frame: u64,
    held: Vec<Key>,
    pixels: Vec<u32>,
}

impl Session<'_> {
    /// Passes on only the changes, so that an input script can hold keys too.
    fn press(&mut self, held: Vec<Key>) {
        for &key in self.held.iter().filter(|key| !held.contains(key)) {
            self.cpc.release(key);
        }
        for &key in held.iter().filter(|key| !self.held.contains(key)) {
            self.cpc.hold(key);
        }
        self.held = held;
    }

    fn paint(&mut self) {
        let palette: [u32; 27] = std::array::from_fn(|colour| {
            let [red, green, blue] = Picture::rgb(colour as u8);
            u32::from_be_bytes([0, red, green, blue])
        });
        for (pixel, &colour) in self.pixels.iter_mut().zip(self.cpc.screen().colours()) {
            *pixel = palette[usize::from(colour)];
        }
    }
}

impl Machine for Session<'_> {
    type Error = Error;

    fn run_frame(&mut self, held: &[&'static str]) -> Result<Flow, Error> {
        if self.cpc.frames() >= self.last_frame {
            return Ok(Flow::Stop);
        }
        self.press(
            held.iter()
                .map(|name| name.parse())
                .collect::<Result<_, _>>()?,
        );
        match self.cpc.run_frames(1) {
            // The machine keeps its fault for the report.
            Err(error) if error.fault().is_some() => return Ok(Flow::Stop),
            outcome => outcome?,
        }
        self.capture.after_frame(self.cpc);
        self.paint();
        Ok(match self.cpc.exit_code() {
            Some(_) => Flow::Stop,
            None => Flow::Continue,
        })
    }

    fn move_mouse(&mut self, right: i16, down: i16) {
        self.cpc.move_mouse(right, down);
    }

    /// Failing to save is no reason to end the game.
    fn screenshot(&mut self) {
        let mut names = (1..u32::MAX).map(|number| format!("screenshot-{number}.png"));
        let name = names
            .find(|name| !Path::new(name).exists())
            .unwrap_or_default();
        match self.cpc.screen().save_png(&name) {
            Ok(()) => eprintln!("Saved {name}"),
            Err(error) => eprintln!("warning: cannot save {error}"),
        }
    }

    fn picture(&self) -> rustrad_player::Picture<'_> {
        rustrad_player::Picture {
            width: self.cpc.screen().width(),
            height: self.cpc.screen().height(),
            pixels: &self.pixels,
        }
    }

    fn sound(&mut self) -> &[[i16; 2]] {
        self.capture.last_sound().samples().as_chunks().0
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_emulator_knows_every_key_that_the_window_sends() {
        for name in rustrad_player::key_names() {
            assert!(name.parse::<super::Key>().is_ok(), "{name}");
        }
    }
}
