//! Measures the C twins of the kernels named, with the SDCC on the path, and prints their baselines.
//!
//! `cargo run -p compiler-benchmarks --example sdcc -- sort path`

use anyhow::{Context, Result, ensure};
use rustrad_harness::{Config, Cpc, Model, Registers};
use std::{env, fs, path::Path, process::Command};

/// More effort is not always faster, so the baseline is the fastest of these.
const EFFORTS: [u32; 2] = [3000, 50_000];
const ORIGIN: u16 = 0x100;

fn main() -> Result<()> {
    println!("name\tresult_12345\tresult_777\tsdcc_nops\tsdcc_bytes\tmax_allocs_per_node");
    for name in env::args().skip(1) {
        let mut rows = Vec::new();
        for effort in EFFORTS {
            let (bytes, entry) = compile(&name, effort)?;
            let (first, nops) = run(&bytes, entry, 12345)?;
            let (second, _) = run(&bytes, entry, 777)?;
            let row = format!(
                "{name}\t{first}\t{second}\t{nops}\t{}\t{effort}",
                bytes.len()
            );
            rows.push((nops, row));
        }
        rows.sort();
        println!("{}", rows[0].1);
    }
    Ok(())
}

/// The code, constants and library routines, and the address of `run`.
fn compile(name: &str, effort: u32) -> Result<(Vec<u8>, u16)> {
    let folder = tempfile::tempdir()?;
    let tool = |command: &mut Command| {
        let status = command.current_dir(&folder).status();
        let status =
            status.with_context(|| format!("cannot run {command:?}; is SDCC installed?"))?;
        ensure!(status.success(), "{command:?} failed");
        Ok(())
    };
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("kernels/{name}.c"));
    let flags = format!(
        "-mz80 --sdcccall 1 --opt-code-speed --max-allocs-per-node {effort} \
         --no-std-crt0 --code-loc {ORIGIN} --data-loc 0x8000 -o kernel.ihx"
    );
    tool(Command::new("sdcc").args(flags.split(' ')).arg(source))?;
    tool(Command::new("makebin").args(["-p", "kernel.ihx", "kernel.bin"]))?;

    let symbols = fs::read_to_string(folder.path().join("kernel.noi"))?;
    let entry = symbols
        .lines()
        .find_map(|line| line.strip_prefix("DEF _run 0x"));
    let entry = u16::from_str_radix(entry.context("there is no `run`")?, 16)?;
    let bytes = fs::read(folder.path().join("kernel.bin"))?;
    Ok((bytes[ORIGIN.into()..].to_vec(), entry))
}

/// The result, and the NOPs from the start of the call to the end of its `ret`.
fn run(bytes: &[u8], entry: u16, seed: u16) -> Result<(u16, u64)> {
    let mut cpc = Cpc::from_bytes(ORIGIN, bytes, Config::new(Model::Cpc464).strict(false))?;
    cpc.set_picture(false).enable_interrupts(false);
    let returned = cpc.call(
        entry,
        Registers {
            hl: seed,
            ..Registers::default()
        },
    )?;
    Ok((returned.registers.de, returned.nops))
}
