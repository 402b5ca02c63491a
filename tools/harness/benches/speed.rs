//! How many times as fast as a CPC the harness runs, by this process's CPU time.
//!
//! It fails if a game with the picture and every check on is under 20 times.

use std::hint::black_box;
use std::process::ExitCode;

use cpu_time::ProcessTime;
use rustrad_harness::{Config, Cpc, NOPS_PER_FRAME, Result};

const REQUIRED: f64 = 20.0;
const FRAMES: u64 = 500;
const ROUNDS: usize = 3;

/// Never idle: an interrupt that reads the keyboard and plays a note, masked sprites, a copy and a call.
const GAME: &str = include_str!("game.asm");
/// The most instructions that a CPC can run.
const SHORTEST: &str = "di\nagain: .rept 100\n inc a\n .endr\n inc hl\n jp again";
/// The same on noise, which makes the harness follow every bit.
const UNDEFINED: &str = "di\n ld a,(&9000)\nagain: .rept 100\n inc a\n .endr\n inc hl\n jp again";

/// The least CPU time of a few rounds, in seconds.
fn best_time(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..ROUNDS {
        let start = ProcessTime::now();
        work()?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok(best)
}

fn speed(
    name: &str,
    source: &str,
    config: Config,
    prepare: fn(&mut Cpc) -> &mut Cpc,
) -> Result<f64> {
    let mut cpc = Cpc::from_asm(source, 0x4000, config)?;
    prepare(&mut cpc);
    let times = (FRAMES * NOPS_PER_FRAME) as f64 / 1e6 / best_time(|| cpc.run_frames(FRAMES))?;
    println!("{times:6.1} times a CPC: {name}");
    Ok(times)
}

fn main() -> Result<ExitCode> {
    let strict = Config::default();
    let required = [
        speed("a game", GAME, strict, |cpc| cpc)?,
        speed("a game, with sound", GAME, strict, |cpc| {
            cpc.record_sound(48_000)
        })?,
    ];
    speed("one-NOP instructions", SHORTEST, strict, |cpc| cpc)?;
    speed(
        "one-NOP instructions, all on undefined values",
        UNDEFINED,
        strict,
        |cpc| cpc,
    )?;
    speed("a game, profiled", GAME, strict, Cpc::start_profile)?;
    speed(
        "a game, with no picture or strict checks",
        GAME,
        strict.strict(false),
        |cpc| cpc.set_picture(false),
    )?;

    let cpc = Cpc::from_asm(GAME, 0x4000, strict)?;
    let clones = best_time(|| {
        (0..1000).for_each(|_| drop(black_box(cpc.clone())));
        Ok(())
    })?;
    println!("{:6.1} microseconds: a clone", clones * 1000.0);

    if required.iter().any(|times| *times < REQUIRED) {
        eprintln!("error: a game must reach {REQUIRED} times");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
