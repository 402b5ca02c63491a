//! Kernels for a screen of 64 bytes a line. Its 16 KB are a ring of exactly 256 lines, so a line is
//! one byte, and its address is a rotation.

use core::cell::UnsafeCell;

use super::address::TARGET;
use crate::gfx::format::{Format, Packed};
use crate::gfx::global::Global;
use crate::rt::far::Restore;
use crate::z80_asm;

pub const WIDTH_BYTES: usize = 64;

/// The line of the ring that is the current canvas's first. That must start on the ring's first column.
pub fn top_line() -> u8 {
    let [low, high] = TARGET.origin.read().to_le_bytes();
    (low | high & 7)
        .rotate_right(3)
        .wrapping_add(TARGET.top.read())
}

/// The first byte of one of the ring's lines. `bank` is the high byte of its bank's first.
pub fn line_address(bank: u8, line: u8) -> u16 {
    let bits = line.rotate_left(3);
    u16::from_le_bytes([bits & 0xC0, bits & 0x3F | bank])
}

/// A sprite of the method `stamp`. `put.asm` knows the order of the fields.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Stamp {
    pub(in crate::gfx) first_line: u8,
    pub(in crate::gfx) pairs: u8,
    pub(in crate::gfx) last_column: u8,
    pub(in crate::gfx) pair_bytes: u8,
    pub(in crate::gfx) data: *const u8,
    pub(in crate::gfx) kernel: unsafe fn(),
}

const ENTRY: [u8; 11] = [0x11, 0, 0, 0x3E, 0, 0x21, 0, 0, 0xCD, 0, 0];
const RET: u8 = 0xC9;
/// With a spare entry, they fill a page.
pub const MOST_STAMPS: usize = 256 / ENTRY.len() - 1;

/// Code that calls a kernel for each stamp. A `ret` stands in for the first byte of its next entry.
#[repr(C, align(256))]
struct Lists(UnsafeCell<[[u8; 256]; 2]>);

// SAFETY: only the main program draws, and the host never gets as far as these.
unsafe impl Sync for Lists {}

static LISTS: Lists = {
    let mut list = [0; 256];
    let mut at = 0;
    while at < list.len() {
        list[at] = ENTRY[at % ENTRY.len()];
        at += 1;
    }
    Lists(UnsafeCell::new([list; 2]))
};

/// The kernels know the order of the fields.
#[repr(C)]
struct State {
    /// The low and high bytes of the address of the next entry of the list that is being made.
    next: Global<u8>,
    making: Global<u8>,
    /// That list's canvas: its first line in the ring, and its height.
    top: Global<u8>,
    height: Global<u8>,
    /// The low byte that `next` may not pass.
    end: Global<u8>,
    /// The list that is on the screen: where it ends, and its page.
    shown_end: Global<u8>,
    shown: Global<u8>,
    /// The page of the table of masks.
    masks: Global<u8>,
}

static STATE: State = State {
    next: Global::new(0),
    making: Global::new(0),
    top: Global::new(0),
    height: Global::new(0),
    end: Global::new(0),
    shown_end: Global::new(0),
    shown: Global::new(0),
    masks: Global::new(0),
};

/// Empties both lists.
pub fn forget() {
    let page = (LISTS.0.get().expose_provenance() >> 8) as u8;
    STATE.next.set(0);
    STATE.making.set(page);
    STATE.shown_end.set(0);
    STATE.shown.set(page + 1);
}

/// For when the stamps on the screen have been wiped away.
pub fn forget_shown() {
    STATE.shown_end.set(0);
}

/// The owner's turn in which the stamps on the screen were drawn, or 0 if they are not to be erased.
/// Only loading a pack reads it, so in other programs it costs nothing.
pub static SHOWN_IN: Global<u16> = Global::new(0);

/// Erases the stamps on the screen, if they were drawn in this turn.
///
/// # Safety
/// Their kernels must still be in memory.
pub unsafe fn erase_shown(turn: u16) {
    if SHOWN_IN.get() != 0 && SHOWN_IN.get() == turn {
        // SAFETY: the caller's promise; the list has been run before.
        unsafe { run(STATE.shown.get(), STATE.shown_end.get(), 0xFF) };
    }
    SHOWN_IN.set(0);
}

/// Starts a list of up to `N` stamps, for the current canvas.
pub fn open<const N: usize>() {
    const {
        assert!(
            N <= MOST_STAMPS,
            "a `Stamped` renderer draws 22 sprites at most"
        )
    };
    STATE.next.set(0);
    STATE.top.set(top_line());
    STATE.height.set(TARGET.height.read());
    STATE.end.set((N * ENTRY.len()) as u8);
}

/// Erases the stamps on the screen, and draws those that have been put since.
///
/// # Safety
/// [`forget`] must have been called at some time.
pub unsafe fn redraw() {
    let (old, new, end) = (STATE.shown.get(), STATE.making.get(), STATE.next.get());
    // SAFETY: the caller's promise.
    unsafe {
        run(old, STATE.shown_end.get(), 0xFF);
        run(new, end, 0);
    }
    STATE.shown.set(new);
    STATE.shown_end.set(end);
    STATE.making.set(old);
    STATE.next.set(0);
}

/// Runs a list up to `end`. The top bit of `erase` says whether to erase or draw.
#[inline(never)]
#[cfg_attr(cpc_banks, unsafe(link_section = ".text.far_scope"))]
unsafe fn run(page: u8, end: u8, erase: u8) {
    let _restore = Restore::with_screen();
    // SAFETY: `put` wrote each entry before `end`, for a rectangle of the ring at &C000.
    unsafe {
        z80_asm!(
            "ld (hl),{RET}",
            "push hl",
            "ld l,0",
            "rla",
            "call .Lrun",
            "pop hl",
            "ld (hl),{FIRST}",
            "jr .Lend",
            ".Lrun: jp (hl)",
            ".Lend:",
            inout("hl") u16::from_le_bytes([end, page]) => _,
            inout("a") erase => _,
            out("bc") _,
            out("de") _,
            RET = const RET,
            FIRST = const ENTRY[0],
            options(self_modifying, stack = 6),
        );
    }
}

/// # Safety
/// As for [`redraw`].
#[inline(never)]
pub unsafe fn put<F: Format>(stamp: &Stamp, x: i16, y: i16) {
    // SAFETY: it writes only a list and `STATE`.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/ring/put.asm"),
            inout("hl") stamp => _,
            inout("de") x => _,
            inout("bc") y => _,
            out("a") _,
            SHIFT = const F::PACKING.shift,
            BANKS = const cfg!(cpc_banks) as u8,
            list = sym STATE,
            options(returns, stack = 6),
        );
    }
}

/// Where the list that is being made ends. It changes if a stamp is added.
pub fn end_of_list() -> u8 {
    STATE.next.get()
}

/// Has the newest stamp drawn through these masks.
///
/// # Safety
/// [`put`] must have just added one, and the masks must start a page.
#[inline(never)]
pub unsafe fn mask(masks: &'static [u8; 256]) {
    // SAFETY: it writes only `STATE` and that entry, which then calls another entry of its kernel.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/ring/mask.asm"),
            inout("hl") masks => _,
            out("a") _,
            out("de") _,
            list = sym STATE,
            options(returns, stack = 0),
        );
    }
}

/// # Safety
/// For a list alone to call.
#[inline(never)]
pub unsafe fn stamp<const W: usize, const MASKS: bool>() {
    // SAFETY: the caller's promise.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/ring/stamp.asm"),
            out("a") _,
            out("bc") _,
            out("de") _,
            out("hl") _,
            WIDTH = const W,
            MASKS = const MASKS as u8,
            list = sym STATE,
            BANKS = const cfg!(cpc_banks) as u8,
            options(returns, self_modifying, stack = 0),
        );
    }
}

/// # Safety
/// `line` must be from [`line_address`], in a screen's bank.
#[inline(never)]
pub unsafe fn blank(line: u16) {
    // SAFETY: it writes only that line.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/ring/blank.asm"),
            inout("hl") line => _,
            out("bc") _,
            options(self_modifying, stack = 0),
        );
    }
}

/// # Safety
/// `page` must be the first of eleven that can be read, and `line` as for [`blank`].
pub unsafe fn wall<const RIGHT: bool>(page: u8, tile_line: u8, wall: u8, line: u16) {
    // SAFETY: the caller's promise.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/ring/wall.asm"),
            inout("h") page + tile_line % 8 => _,
            inout("b") page + 8 => _,
            inout("c") wall => _,
            inout("de") line => _,
            out("a") _,
            out("l") _,
            RIGHT = const RIGHT as u8,
            options(self_modifying, stack = 0),
        );
    }
}
