//! The graphics test program in mode 1.

#![no_std]
#![no_main]

#[path = "gfx_cases/program.rs"]
mod program;
#[path = "gfx_cases/script.rs"]
mod script;

type Video = rustrad::gfx::Mode1<64>;
const TILE_BYTES: usize = 4;

#[rustrad::entry]
fn main() -> ! {
    program::run()
}
