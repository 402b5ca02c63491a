//! `i128`.

#![no_std]
#![no_main]

#[rustrad::entry]
fn main() -> ! {
    compiler_tests::integer_operations!(i128);
    rustrad::debug::exit(0)
}
