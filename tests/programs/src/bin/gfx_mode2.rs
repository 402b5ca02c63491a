//! The graphics test program in mode 2.

#![no_std]
#![no_main]

#[path = "gfx_cases/program.rs"]
mod program;
#[path = "gfx_cases/script.rs"]
mod script;

type Video = rustrad::gfx::Mode2<72>;
const TILE_BYTES: usize = 8;

#[rustrad::entry]
fn main() -> ! {
    program::run()
}
