//! Drives the player with a stand-in machine: colour bars, 440 Hz on the left while a key is
//! down, and a line of output for each change of keys. Esc stops it.

use std::convert::Infallible;
use std::process::ExitCode;

use rustrad_player::{Flow, Machine, Picture, Player};

const WIDTH: usize = 768;
const HEIGHT: usize = 272;
const RATE: u32 = 44_100;
const BARS: [u32; 4] = [0xFF_0000, 0x00_FF00, 0x00_00FF, 0xFF_FFFF];

struct TestCard {
    pixels: Vec<u32>,
    held: Vec<&'static str>,
    sound: Vec<[i16; 2]>,
    frames: u64,
}

impl Machine for TestCard {
    type Error = Infallible;

    fn run_frame(&mut self, held: &[&'static str]) -> Result<Flow, Infallible> {
        if held != self.held || self.frames == 0 {
            println!("{} [{}]", self.frames, held.join(" "));
            self.held = held.to_vec();
        }
        let samples_before = |frame: u64| frame * 19_968 * u64::from(RATE) / 1_000_000;
        let volume = if held.is_empty() { 0 } else { 8000 };
        let square = |at: u64| {
            if (at * 880 / u64::from(RATE)).is_multiple_of(2) {
                volume
            } else {
                -volume
            }
        };
        let span = samples_before(self.frames)..samples_before(self.frames + 1);
        self.sound = span.map(|at| [square(at), 0]).collect();
        self.frames += 1;
        Ok(if held.contains(&"esc") {
            Flow::Stop
        } else {
            Flow::Continue
        })
    }

    fn picture(&self) -> Picture<'_> {
        Picture {
            width: WIDTH,
            height: HEIGHT,
            pixels: &self.pixels,
        }
    }

    fn sound(&mut self) -> &[[i16; 2]] {
        &self.sound
    }
}

/// Plays until Esc is pressed or the window is closed.
pub fn main() -> ExitCode {
    let mut player = match Player::open("Test card", RATE) {
        Ok(player) => player,
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    };
    println!("sound: {}", player.why_silent().unwrap_or("on"));
    let pixels = (0..WIDTH * HEIGHT)
        .map(|at| BARS[at % WIDTH * BARS.len() / WIDTH])
        .collect();
    match player.play(&mut TestCard {
        pixels,
        held: Vec::new(),
        sound: Vec::new(),
        frames: 0,
    }) {
        Ok(ended) => println!("{ended:?}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
