//! The 8255 PPI: VSYNC, the keyboard matrix and the machine's links.
//!
//! ```no_run
//! use rustrad::hw::ppi;
//!
//! let mut rows = [0; ppi::KEYBOARD_ROWS];
//! ppi::scan_keyboard(&mut rows);
//! let is_any_key_down = rows.iter().any(|&row| row != 0xFF);
//! ```

use crate::rt::interrupt::without_handler;
pub use crate::rt::vsync::{in_vsync, wait_for_vsync};
use crate::z80_asm;

/// The rows of the keyboard matrix. The last is the first joystick.
pub const KEYBOARD_ROWS: usize = 10;

/// Reads the keyboard as it is now: a clear bit is a key that is down. It needs no interrupts.
/// Games use [`input`](crate::input), which misses no press.
pub fn scan_keyboard(rows: &mut [u8; KEYBOARD_ROWS]) {
    without_handler(|| keyboard_scan(rows));
}

/// The handler must be held.
#[inline(never)] // LLVM would copy assembly of any size.
fn keyboard_scan(rows: &mut [u8; KEYBOARD_ROWS]) {
    // SAFETY: writes the ten bytes, and leaves the PPI as it found it.
    unsafe {
        z80_asm!(
            include_str!("../../asm/keyboard_open.asm"),
            include_str!("../../asm/keyboard_scan.asm"),
            inout("hl") rows.as_mut_ptr() => _,
            out("a") _, out("bc") _, out("de") _,
        );
    }
}

/// Whether the machine was sold for 50 Hz, as all but a few were.
pub fn is_50_hz() -> bool {
    let port: u8;
    // SAFETY: reading port B changes nothing.
    unsafe { z80_asm!("ld a,&F5", "in a,(&FF)", out("a") port, options(nomem)) };
    port & 0x10 != 0
}
