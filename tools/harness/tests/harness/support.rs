//! Ways to get a small program running.

use rustrad_harness::{Config, Cpc, Fault, Model, Program, Result};

pub const ORIGIN: u16 = 0x4000;
pub const MACROS: &str = include_str!("macros.asm");

// Colour numbers.
pub const BLACK: u8 = 0;
pub const BLUE: u8 = 1;
pub const RED: u8 = 6;
pub const GREEN: u8 = 18;
pub const YELLOW: u8 = 24;
pub const WHITE: u8 = 26;

/// The macros, `di`, and then `source`.
pub fn whole_source(source: &str) -> String {
    format!("{MACROS}\n.origin \"test\" 1\nstart: di\n{source}\n")
}

pub fn load_on(config: impl Into<Config>, source: &str) -> Cpc {
    Cpc::from_asm(&whole_source(source), ORIGIN, config).unwrap()
}

pub fn load(source: &str) -> Cpc {
    load_on(Model::Cpc6128, source)
}

/// A 6128 that lets a program do what hardware would.
pub fn lenient() -> Config {
    Config::default().strict(false)
}

/// What `source` prints, with an exit added.
#[track_caller]
pub fn printed(config: impl Into<Config>, source: &str) -> Vec<u8> {
    let mut cpc = load_on(config, &format!("{source}\n exit"));
    cpc.run_to_exit().unwrap();
    cpc.output().to_vec()
}

/// Links `source` as the toolchain would, so that it has sections, a stack limit and source lines.
pub fn link(source: &str) -> Program {
    let start = ".section .text.start\n.global _start\n_start: di\n ld sp,__stack_top";
    let object = rustrad_z80::assemble(&format!("{MACROS}\n{start}\n{source}\n")).unwrap();
    rustrad_build::link(
        "test",
        &object.to_elf(),
        &rustrad_build::Settings::default(),
    )
    .unwrap()
}

pub fn boot(source: &str) -> Cpc {
    Cpc::boot(&link(source), Model::Cpc6128).unwrap()
}

#[track_caller]
pub fn fault_of<T>(result: Result<T>) -> Fault {
    match result {
        Ok(_) => panic!("there was no fault"),
        Err(error) => error
            .fault()
            .unwrap_or_else(|| panic!("not a fault: {error}"))
            .clone(),
    }
}

#[track_caller]
pub fn assert_says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}

/// Random bytes.
pub fn noise(random: &mut fastrand::Rng, count: usize) -> Vec<u8> {
    (0..count).map(|_| random.u8(..)).collect()
}
