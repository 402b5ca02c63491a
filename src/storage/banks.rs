//! The second 64 KB of a 6128, or of a memory expansion.

use crate::{interrupt, z80_asm, z80_global_asm};

z80_global_asm!(include_str!("../../asm/bank_copy.asm"));

/// The size of `__bank_buffer`, and so the most that is copied while interrupts are off.
const PIECE: usize = 64;
/// Where a bank appears, and its size.
const WINDOW: usize = 0x4000;
/// For the Gate Array: the first extra bank in the window.
const FIRST_BANK: u8 = 0xC4;
const NO_BANK: u8 = 0xC0;

/// Proof that the machine has an extra 64 KB. It is one run of bytes, addressed from 0, that data
/// is copied to and from. An address may be of any integer type.
///
/// No reference ever points into a bank, so the program may lie anywhere and interrupts stay on.
/// A copy holds them off for up to 14 lines at a time. While there are [`LineSplits`](crate::gfx::LineSplits)
/// it goes a byte at a time, at 26 NOPs each, and holds them off for only 12.
///
/// ```no_run
/// use rustrad::storage::Banks;
///
/// let mut level = [0; 2000];
/// if let Some(banks) = Banks::detect() {
///     banks.write(30_000, &level);
///     banks.read(30_000, &mut level);
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Banks(());

impl Banks {
    /// How many bytes there are.
    pub const BYTES: u32 = 0x1_0000;

    /// Looks for the extra memory, and leaves all memory as it was. With `memory = 128` that memory
    /// holds the program and its packs, so this is `None`, and the build warns of the call.
    #[cfg_attr(
        cpc_banks,
        deprecated = "with `memory = 128` the banks hold the program, so this is always `None`; \
                      keep the data in a static or a pack"
    )]
    pub fn detect() -> Option<Self> {
        if cfg!(cpc_banks) {
            return None;
        }
        // SAFETY: with the handler held, it changes and restores the last byte of memory, in the
        // screen and in the bank that &C1 puts over the screen.
        interrupt::without_handler(|| unsafe {
            let seen: u8;
            z80_asm!(
                "ld hl,&FFFF",
                "ld d,(hl)",
                "ld (hl),0",
                "ld bc,&7FC1",
                "out (c),c",
                "ld e,(hl)",
                "ld (hl),c",
                "dec c",
                "out (c),c",
                "ld a,(hl)",
                "inc c",
                "out (c),c",
                "ld (hl),e",
                "dec c",
                "out (c),c",
                "ld (hl),d",
                out("a") seen,
                out("bc") _,
                out("de") _,
                out("hl") _,
            );
            (seen == 0).then_some(Self(()))
        })
    }

    /// Fills `buffer` from the extra memory.
    ///
    /// # Panics
    /// If that would pass its end, as an index past a slice's does.
    pub fn read(self, address: impl TryInto<u16>, buffer: &mut [u8]) {
        let address = check(address.try_into().ok(), buffer.len());
        // SAFETY: the buffer is borrowed for writing.
        unsafe { copy(address, buffer.as_mut_ptr(), buffer.len(), false) }
    }

    /// Copies `bytes` into the extra memory.
    ///
    /// # Panics
    /// As [`read`](Self::read).
    pub fn write(self, address: impl TryInto<u16>, bytes: &[u8]) {
        let address = check(address.try_into().ok(), bytes.len());
        // SAFETY: a copy to the banks only reads main memory.
        unsafe { copy(address, bytes.as_ptr().cast_mut(), bytes.len(), true) }
    }
}

fn check(address: Option<u16>, length: usize) -> u16 {
    match address {
        Some(address) if length.saturating_sub(1) <= usize::from(!address) => address,
        _ => panic!("a copy goes past the end of the banks"),
    }
}

/// # Safety
/// The banks must exist, and `main` must be `length` bytes to read, or unless `to_bank` to write.
unsafe fn copy(mut address: u16, mut main: *mut u8, mut length: usize, to_bank: bool) {
    while length != 0 {
        let offset = usize::from(address) % WINDOW;
        let count = length.min(PIECE).min(WINDOW - offset);
        let bank = FIRST_BANK + (address >> 14) as u8;
        let banked = core::ptr::without_provenance_mut(WINDOW + offset);
        // SAFETY: the caller's promise, and the piece is within the window.
        unsafe {
            match interrupt::is_on_and_awaited() {
                true => copy_singly(bank, banked, main, count as u8, to_bank),
                false => copy_at_once(bank, banked, main, count as u8, to_bank),
            }
        }
        address = address.wrapping_add(count as u16);
        main = main.wrapping_add(count);
        length -= count;
    }
}

/// # Safety
/// As for [`copy`], for 1 to [`PIECE`] bytes, which `banked` has in the window.
unsafe fn copy_at_once(bank: u8, banked: *mut u8, main: *mut u8, count: u8, to_bank: bool) {
    let is_covered = (WINDOW - PIECE..2 * WINDOW).contains(&main.addr());
    let buffer = buffer();
    // SAFETY: each copy has `count` bytes of the bank or of the buffer on one side, and on the
    // other main memory that is in view. Nothing else runs meanwhile.
    interrupt::free(|| unsafe {
        match (to_bank, is_covered) {
            (true, false) => copy_with(bank, main, banked, count),
            (false, false) => copy_with(bank, banked, main, count),
            (true, true) => {
                copy_with(NO_BANK, main, buffer, count);
                copy_with(bank, buffer, banked, count);
            }
            (false, true) => {
                copy_with(bank, banked, buffer, count);
                copy_with(NO_BANK, buffer, main, count);
            }
        }
    });
}

/// # Safety
/// As for [`copy_at_once`], and interrupts must be on.
unsafe fn copy_singly(bank: u8, banked: *mut u8, main: *mut u8, count: u8, to_bank: bool) {
    // SAFETY: the caller's promise.
    unsafe {
        z80_asm!(
            "call __bank_copy_singly",
            inout("a") u8::from(to_bank) => _,
            inout("hl") banked => _,
            inout("ix") main => _,
            inout("d") count => _,
            in("e") bank,
            out("bc") _,
        );
    }
}

/// # Safety
/// As `bank_copy.asm` says.
unsafe fn copy_with(bank: u8, from: *const u8, to: *mut u8, count: u8) {
    // SAFETY: the caller's promise.
    unsafe {
        z80_asm!(
            "call __bank_copy",
            in("a") bank,
            inout("hl") from => _,
            inout("de") to => _,
            inout("c") count => _,
            out("b") _,
        );
    }
}

fn buffer() -> *mut u8 {
    let address: *mut u8;
    // SAFETY: it only names an address.
    unsafe { z80_asm!("ld hl,__bank_buffer", out("hl") address, options(pure, nomem)) };
    address
}
