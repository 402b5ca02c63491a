//! The graphics test program in mode 0.

#![no_std]
#![no_main]

#[path = "gfx_cases/program.rs"]
mod program;
#[path = "gfx_cases/script.rs"]
mod script;

type Video = rustrad::gfx::Mode0<80>;
const TILE_BYTES: usize = 2;

#[rustrad::entry]
fn main() -> ! {
    program::run()
}
