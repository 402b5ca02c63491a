//! The time from saving an edit to the game of `cargo cpc new` until its first frame has run.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{fs, io};

const REQUIRED: Duration = Duration::from_secs(3);
const ROUNDS: usize = 5;
const RUN: &str = "run --headless --frames 1";
/// What is edited: its name, its file, and the text before a digit in it.
const EDITS: [(&str, &str, &str); 2] = [
    ("code", "src/main.rs", "saturating_add(1"),
    ("level", "assets/garden.tmx", "x=\"136\" y=\"3"),
];

fn cargo_cpc(folder: &Path, arguments: &str) -> io::Result<Duration> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-cpc"));
    command.current_dir(folder).args(arguments.split(' '));
    let target_dir = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("cpc");
    let start = Instant::now();
    let output = command.env("RUSTRAD_TARGET_DIR", target_dir).output()?;
    match output.status.success() {
        true => Ok(start.elapsed()),
        false => Err(io::Error::other(String::from_utf8_lossy(&output.stderr))),
    }
}

fn main() -> io::Result<ExitCode> {
    let folder = tempfile::tempdir()?;
    let game = folder.path();
    cargo_cpc(game, "new . --name edited")?;
    println!("{:.2?}: the first build", cargo_cpc(game, RUN)?);

    let mut slowest = Duration::ZERO;
    for (name, file, text) in EDITS {
        let original = fs::read_to_string(game.join(file))?;
        let digit = original.find(text).expect(text) + text.len();
        let mut times = Vec::new();
        for round in 0..ROUNDS {
            let mut edited = original.clone();
            edited.replace_range(digit..=digit, &(round + 3).to_string());
            fs::write(game.join(file), edited)?;
            times.push(cargo_cpc(game, RUN)?);
        }
        times.sort();
        println!("{:.2?}: an edit to the {name}", times[ROUNDS / 2]);
        slowest = slowest.max(times[ROUNDS / 2]);
    }
    if slowest >= REQUIRED {
        eprintln!("error: an edit must take under {REQUIRED:?}");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
