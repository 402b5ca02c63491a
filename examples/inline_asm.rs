//! Z80 code inside a Rust function, and a routine of its own that Rust calls.

#![no_std]
#![no_main]

use rustrad::{debug, z80_asm, z80_global_asm};

/// Adds one to a score that is kept as two decimal digits, with an instruction that Rust has no name for.
fn next_in_decimal(mut score: u8) -> u8 {
    // SAFETY: changes only A and the flags.
    unsafe { z80_asm!("add a,1", "daa", inout("a") score, options(pure, nomem)) };
    score
}

z80_global_asm!(
    ".section .text.text_length",
    ".global text_length",
    "text_length: xor a",
    "             ld b,a",
    "             ld c,a",
    "             cpir",
    "             ld hl,-1",
    "             sbc hl,bc",
    "             ret",
);

#[cfg(cpc)]
unsafe extern "C" {
    /// The first word comes in HL, and the result goes back there.
    fn text_length(text: *const core::ffi::c_char) -> usize;
}

/// So that the example also links for the host.
#[cfg(not(cpc))]
unsafe fn text_length(text: *const core::ffi::c_char) -> usize {
    // SAFETY: the caller passes a C string.
    unsafe { core::ffi::CStr::from_ptr(text) }.count_bytes()
}

#[rustrad::entry]
fn main() -> ! {
    debug::write_hex(next_in_decimal(0x19));
    debug::write_byte(b' ');
    // SAFETY: the text ends with a zero.
    debug::write_decimal(unsafe { text_length(c"Amstrad".as_ptr()) });
    debug::exit(0)
}
