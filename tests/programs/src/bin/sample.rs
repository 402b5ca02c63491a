//! The smallest program: a mark, a line of output and an exit code.

#![no_std]
#![no_main]

#[rustrad::entry]
fn main() -> ! {
    rustrad::debug::mark(1);
    rustrad::debug::write_bytes(b"hello\n");
    rustrad::debug::exit(0)
}
