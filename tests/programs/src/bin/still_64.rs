//! `still_cases` in 64 KB.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod still_cases;

#[rustrad::entry]
fn main() -> ! {
    still_cases::run()
}
