//! The keyboard's way from the interrupt to the main program.
//!
//! The interrupt only ever adds edges to the latches, and a poll takes them all at once, so none is
//! lost however late the poll comes. Only rows that changed cost any time.

use super::Key;
use crate::hw::ppi::KEYBOARD_ROWS;
use crate::interrupt::{Band, Tick, without_handler};
use crate::rt::Volatile;
use crate::z80_asm;

/// One poll shows an edge, and the next clears it.
const POLLS_FOR_AN_EDGE: u8 = 2;

type Rows = [Volatile<u8>; KEYBOARD_ROWS];

/// Written by `asm/keyboard_latch.asm`, which relies on this order.
#[repr(C)]
struct Latches {
    /// As last read: a clear bit is a key that is down.
    levels: Rows,
    released: Rows,
    pressed: Rows,
    /// How many more polls have work to do on each row.
    row_polls_due: Rows,
    /// At least as many as any row's.
    polls_due: Volatile<u8>,
}

static LATCHES: Latches = Latches {
    levels: [const { Volatile::new(0xFF) }; KEYBOARD_ROWS],
    released: [const { Volatile::new(0) }; KEYBOARD_ROWS],
    pressed: [const { Volatile::new(0) }; KEYBOARD_ROWS],
    row_polls_due: [const { Volatile::new(0) }; KEYBOARD_ROWS],
    polls_due: Volatile::new(0),
};

/// One row at the last poll, a set bit for each key. Handlers may read it too.
#[repr(C)]
pub(super) struct Row {
    /// Any of the other three, so that one test dismisses an idle key.
    pub active: Volatile<u8>,
    pub held: Volatile<u8>,
    pub pressed: Volatile<u8>,
    pub released: Volatile<u8>,
}

static POLLED: [Row; KEYBOARD_ROWS] = [const {
    Row {
        active: Volatile::new(0),
        held: Volatile::new(0),
        pressed: Volatile::new(0),
        released: Volatile::new(0),
    }
}; KEYBOARD_ROWS];

pub(super) const fn row_of(key: Key) -> &'static Row {
    &POLLED[key.row() as usize]
}

/// The interrupt's part: call it from the handler. It reads the keyboard and both joysticks once a
/// frame, at [`Band::Line190`].
#[inline(always)] // A call would have every interrupt save its registers.
pub fn scan(tick: Tick) {
    if tick.band() == Band::Line190 {
        latch_rows::<KEYBOARD_ROWS>(tick);
    }
}

/// Reads all rows but the first joystick's, and takes that one to be `levels`.
pub(super) fn scan_with_joystick_row(tick: Tick, levels: u8) {
    const ROW: usize = KEYBOARD_ROWS - 1;
    let moved = LATCHES.levels[ROW].read() ^ levels;
    if moved != 0 {
        LATCHES.levels[ROW].write(levels);
        LATCHES.released[ROW].write(LATCHES.released[ROW].read() | moved & levels);
        LATCHES.pressed[ROW].write(LATCHES.pressed[ROW].read() | moved & !levels);
        LATCHES.row_polls_due[ROW].write(POLLS_FOR_AN_EDGE);
        LATCHES.polls_due.write(POLLS_FOR_AN_EDGE);
    }
    latch_rows::<ROW>(tick);
}

#[inline(never)] // LLVM would copy assembly of any size.
fn latch_rows<const ROWS: usize>(_: Tick) {
    // SAFETY: a `Tick` shows that interrupts are off. It writes only the latches, and leaves the PPI
    // as it found it.
    unsafe {
        z80_asm!(
            include_str!("../../asm/keyboard_open.asm"),
            include_str!("../../asm/keyboard_latch.asm"),
            LATCHES = sym LATCHES,
            ROWS = const ROWS,
            POLLS = const POLLS_FOR_AN_EDGE,
            out("a") _, out("bc") _, out("de") _, out("hl") _,
            options(stack = 6),
        );
    }
}

/// Takes all that has happened since the last poll. Call it once in each pass of the game's loop:
/// every answer of this module then stays the same until the next.
pub fn poll() {
    if LATCHES.polls_due.read() != 0 {
        take_changed_rows();
    }
}

fn take_changed_rows() {
    without_handler(|| count_down(&LATCHES.polls_due));
    for (index, due) in LATCHES.row_polls_due.iter().enumerate() {
        if due.read() == 0 {
            continue;
        }
        without_handler(|| {
            count_down(due);
            let held = !LATCHES.levels[index].read();
            let released = take(&LATCHES.released[index]);
            let row = &POLLED[index];
            row.active.write(held | released);
            row.held.write(held);
            row.pressed.write(take(&LATCHES.pressed[index]));
            row.released.write(released);
        });
    }
}

fn count_down(cell: &Volatile<u8>) {
    cell.write(cell.read().wrapping_sub(1));
}

fn take(cell: &Volatile<u8>) -> u8 {
    let bits = cell.read();
    cell.write(0);
    bits
}

/// Whether `key` was down at the last [`poll`].
pub fn held(key: Key) -> bool {
    row_of(key).held.read() & key.mask() != 0
}

/// Whether `key` went down between the last two polls, even if it is up again.
pub fn pressed(key: Key) -> bool {
    row_of(key).pressed.read() & key.mask() != 0
}

/// Whether `key` came up between the last two polls, even if it is down again.
pub fn released(key: Key) -> bool {
    row_of(key).released.read() & key.mask() != 0
}

/// Every key that went down between the last two polls, in the order of [`Key::ALL`].
pub fn all_pressed() -> impl Iterator<Item = Key> {
    let mut next: u8 = 0;
    core::iter::from_fn(move || {
        while let Some(row) = POLLED.get(usize::from(next >> 3)) {
            let bits = row.pressed.read() >> (next & 7);
            if bits == 0 {
                next = (next | 7) + 1;
                continue;
            }
            // SAFETY: `Key` has a variant for each of the eight bits of each row.
            let key = unsafe { core::mem::transmute::<u8, Key>(next) };
            next += 1;
            if bits & 1 != 0 {
                return Some(key);
            }
        }
        None
    })
}

/// A key that went down between the last two polls, if any did.
pub fn any_pressed() -> Option<Key> {
    all_pressed().next()
}
