//! Drivers for the CPC's chips.
//!
//! They are free functions, safe in any order. Each holds the interrupt off for its own few port
//! writes, so the main program and a handler may both use every chip.

mod colour;
pub mod crtc;
pub mod gate_array;
pub mod ppi;
pub mod psg;

pub use colour::Colour;
pub use gate_array::Mode;

use crate::z80_asm;

/// Restarts the machine, which comes up in BASIC. The harness takes it as an exit with code 0.
pub fn quit_to_basic() -> ! {
    // SAFETY: nothing of the program runs again. The ROM covers low memory as soon as it is on, so
    // that `out (c),c` is put at &FFFE, from where the program counter wraps to the reset vector.
    unsafe {
        z80_asm!(
            "di",
            "xor a",
            "ld bc,&FFF2",
            "out (c),a",
            "ld bc,&7FC0",
            "out (c),c",
            "ld hl,&49ED",
            "ld (&FFFE),hl",
            "ld c,&89",
            "jp &FFFE",
            options(noreturn),
        )
    }
}
