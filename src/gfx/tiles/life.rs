//! A map's foreground and its animated tiles.
//!
//! An animation overwrites its tile's picture, so whatever draws the tile draws it as it now is. The
//! foreground is drawn again over each sprite that reaches it. A [`Survey`] of the whole map spares
//! both from looking at most cells.

use super::grid::{FIRST, GAPS, GRID, PLAIN, trim};
use super::set::{Life, Set};
use crate::gfx::format::Format;
use crate::gfx::global::Global;
use crate::gfx::kernels::address::{Extent, TARGET, address};
use crate::gfx::kernels::edges::{self, SOURCE};
use crate::gfx::kernels::tiles;
use crate::{frame, z80_asm};

/// A tile's marks are this, if it is ever in the foreground, and the [mark](mark_of) of its animation.
pub const FRONT_MARK: u8 = 0x80;
/// A tile's front is 0, or this if all of it is in the foreground, or this and 1 more than the number
/// of its masks.
pub const WHOLE_FRONT: u8 = 1;
/// The survey's widest gap, in bytes.
const FAR: u8 = 16;

/// Animations share seven marks.
pub const fn mark_of(animation: usize) -> u8 {
    1 << (animation % 7)
}

/// Where the map has marks. Places that are 128 apart share an entry, which can only cost time.
#[repr(C)]
pub struct Survey {
    /// For each pair of bytes across, how many bytes to the right the foreground next starts.
    gaps: [u8; 128],
    /// For each row, the marks of all its tiles. The first 32 come again, so that a playfield's are in a run.
    rows: [u8; 160],
}

/// Where an animation has got to. Offsets count from the first tile.
#[repr(C, packed)]
pub struct Clock {
    tile: u8,
    mark: u8,
    /// The frames that this step has left.
    left: u16,
    step: u16,
}

#[repr(C, packed)]
pub struct Step {
    picture: u16,
    front: u8,
    time: u16,
    next: u16,
}

impl Clock {
    pub const fn bytes(tile: u8, mark: u8, left: u16, step: usize) -> [u8; size_of::<Self>()] {
        let (left, step) = (left.to_le_bytes(), step.to_le_bytes());
        [tile, mark, left[0], left[1], step[0], step[1]]
    }
}

impl Step {
    pub const fn bytes(
        picture: usize,
        front: u8,
        time: u16,
        next: usize,
    ) -> [u8; size_of::<Self>()] {
        let (at, time, next) = (
            picture.to_le_bytes(),
            time.to_le_bytes(),
            next.to_le_bytes(),
        );
        [at[0], at[1], front, time[0], time[1], next[0], next[1]]
    }
}

/// The frame at which the clocks were last moved on.
static LAST_FRAME: Global<u16> = Global::new(0);
/// The clocks stand still.
pub static IS_HELD: Global<bool> = Global::new(false);
/// The marks of the animations that the buffer in hand, and the other, show out of date.
static STALE: Global<[u8; 2]> = Global::new([0; 2]);
/// The parts of the set that is on the screen.
static DATA: Global<*mut u8> = Global::new(core::ptr::null_mut());
static FRONTS: Global<*mut u8> = Global::new(core::ptr::null_mut());
static ROWS: Global<*const u8> = Global::new(core::ptr::null());
/// The first, and how many there are, where 0 is 256.
static CLOCKS: Global<(*mut Clock, u8)> = Global::new((core::ptr::null_mut(), 0));
static LIFE: Global<*const Life> = Global::new(core::ptr::null());

/// # Safety
/// `cells` must be a map of the set, with `rows` rows, that [`SOURCE`] describes.
#[cold] // It runs seldom, and is smaller so.
pub unsafe fn enter<const W: usize>(set: &Set, life: &Life, mut cells: *const u8, rows: u16) {
    // SAFETY: the caller's promise.
    unsafe {
        let survey = &mut *life.survey.cast::<Survey>();
        survey.gaps.fill(FAR);
        survey.rows.fill(0);
        GAPS.set(life.survey);
        ROWS.set(life.survey.add(core::mem::offset_of!(Survey, rows)));
        for row in 0..rows {
            for column in 0..SOURCE.pitch.get() {
                if *life.marks.add((*cells).into()) != 0 {
                    survey_cell::<W>(life, *cells, column as u8, row as u8);
                }
                cells = cells.add(1);
            }
        }
    }
    GRID.front.set(life.cover);
    DATA.set(set.data);
    FRONTS.set(life.fronts);
    CLOCKS.set((life.clocks.cast(), life.clock_count as u8));
    LIFE.set(life);
    LAST_FRAME.set(frame::count());
    IS_HELD.set(false);
}

/// # Safety
/// The set must have the tile.
#[cold] // It runs seldom, and is smaller so.
pub unsafe fn survey_cell<const W: usize>(life: &Life, tile: u8, column: u8, row: u8) {
    // SAFETY: the caller's promise. No other reference to the survey is alive.
    let (marks, survey) = unsafe {
        (
            *life.marks.add(tile.into()),
            &mut *life.survey.cast::<Survey>(),
        )
    };
    let row = usize::from(row % 128);
    survey.rows[row] |= marks;
    if let Some(again) = survey.rows.get_mut(row + 128) {
        *again |= marks;
    }
    if marks & FRONT_MARK != 0 {
        let last = column.wrapping_add(1).wrapping_mul(W as u8 / 2);
        for back in 1..(W as u8 + FAR) / 2 {
            let gap = &mut survey.gaps[usize::from(last.wrapping_sub(back) % 128)];
            *gap = (2 * back).saturating_sub(W as u8).min(*gap);
        }
    }
}

/// The marks of the playfield's rows, from this one on.
///
/// # Safety
/// The grid's set must be alive, and the row show.
unsafe fn marks_from(row: u8) -> *const u8 {
    let first = GRID.row.get() as u8 % 128 + row;
    // SAFETY: the caller's promise.
    unsafe { ROWS.get().add(first.into()) }
}

/// A [`Cover`](super::set::Cover).
///
/// # Safety
/// The grid must describe the current canvas, and its set be alive. `MASKS` says if that has any.
pub unsafe fn cover<F: Format, const W: usize, const MASKS: bool>(
    sprite: &Extent,
    column: i16,
    y: i16,
) {
    let Some((top, bottom)) = ends(y, sprite.height(), TARGET.height.read()) else {
        return;
    };
    let above = TARGET.top.read();
    let (mut row, last_row) = (top.wrapping_add(above) / 8, bottom.wrapping_add(above) / 8);
    // SAFETY: the caller's promise. The rows and the columns show.
    unsafe {
        let mut marks = marks_from(row);
        while *marks & FRONT_MARK == 0 {
            if row == last_row {
                return;
            }
            (row, marks) = (row + 1, marks.add(1));
        }
        let Some((left, right)) = ends(column, sprite.width::<F>(), F::WIDTH_BYTES as u8) else {
            return;
        };
        let skew = GRID.byte.get() & 1;
        let first = (left + skew) / W as u8;
        let count = (right + skew) / W as u8 + 1 - first;
        live_cells::<F, W, true, MASKS>(last_row, row, first, count);
    }
}

/// The first and the last of `start..start + length` that lie in `0..limit`. `length` must not be 0.
#[inline(always)] // Its result would come back through memory.
fn ends(start: i16, length: u8, limit: u8) -> Option<(u8, u8)> {
    let [low, high] = start.to_le_bytes();
    let (last, has_carried) = low.overflowing_add(length.wrapping_sub(1));
    let (first, last) = match (high, has_carried) {
        (0, false) => (low, last),
        (0, true) => (low, u8::MAX),
        (0xFF, true) => (0, last),
        _ => return None,
    };
    (first < limit).then(|| (first, last.min(limit - 1)))
}

/// # Safety
/// The cells must show, and `count` not be 0.
#[inline(never)] // The compiler cannot see how large its assembly is.
unsafe fn live_cells<F: Format, const W: usize, const FRONT: bool, const MASKS: bool>(
    last_row_or_tile: u8,
    row: u8,
    column: u8,
    count: u8,
) {
    // SAFETY: the caller's promise.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/screen.asm"),
            include_str!("../../../asm/gfx/live_cells.asm"),
            inout("a") last_row_or_tile => _,
            inout("h") row => _,
            inout("l") column => _,
            inout("c") count => _,
            out("b") _,
            out("de") _,
            out("ix") _,
            out("iy") _,
            STRIDE = const F::WIDTH_BYTES,
            WIDTH = const W,
            FRONT = const FRONT as u8,
            target = sym TARGET,
            grid = sym SOURCE,
            first = sym FIRST,
            fronts = sym FRONTS,
            plain = sym PLAIN,
            tile = sym tiles::tile::<W, 8>,
            slowly = sym put_slowly::<F, W, MASKS>,
            options(returns, self_modifying, stack = 8),
        );
    }
}

/// For `live_cells.asm` alone.
unsafe fn put_slowly<F: Format, const W: usize, const MASKS: bool>(tile: u8, line: u8, column: u8) {
    // SAFETY: the cell shows, and holds this tile.
    unsafe {
        match *FRONTS.get().add(tile.into()) {
            front if MASKS && front > WHOLE_FRONT => {
                put_masked::<F, W>(front - WHOLE_FRONT - 1, column, line / 8);
            }
            _ if GRID.phase.get() != 0 => put_trimmed::<F, W>(tile, line, column),
            _ => GRID.paint.get()(column, line / 8, 1, 1),
        }
    }
}

/// Does what painting one cell does, in under half the time: a whole row of them may be animated.
///
/// # Safety
/// The cell must be in the first or the last row of a playfield whose phase is not 0.
unsafe fn put_trimmed<F: Format, const W: usize>(tile: u8, line: u8, column: u8) {
    let (screen, phase) = (address::<F>(column * W as u8, line), GRID.phase.get());
    let (hidden, lines) = match line {
        0 => (screen, phase),
        _ => (screen | u16::from(phase * 8) << 8, 8 - phase),
    };
    // SAFETY: the caller's promise. A view that moves by lines stands on whole tiles.
    unsafe {
        tiles::tile::<W, 8>(DATA.get().add(usize::from(tile) * W * 8), screen);
        edges::blank_cells(hidden, W as u8 / 2, lines);
    }
}

/// # Safety
/// The cell must show, and the set have these masks.
unsafe fn put_masked<F: Format, const W: usize>(masks: u8, column: u8, row: u8) {
    let left = (column * W as u8).wrapping_sub(GRID.byte.get() & 1);
    // SAFETY: the caller's promise. Only the bytes that are on the playfield are drawn.
    unsafe {
        let mut masks = (*LIFE.get()).masks.add(usize::from(masks) * W * 16);
        for nth in 0..W as u8 {
            let byte = left.wrapping_add(nth);
            if usize::from(byte) < F::WIDTH_BYTES {
                edges::front_column(masks, address::<F>(byte, row * 8));
            }
            masks = masks.add(16);
        }
        // A view that moves by lines stands on whole tiles.
        if GRID.phase.get() != 0 {
            trim::<F>(left, W as u8 / 2, row, row + 1);
        }
    }
}

/// Moves the animations on, and draws the cells that this buffer shows out of date.
///
/// # Safety
/// The grid must describe the current canvas, and its set have animations. `LINES` says if that has tables.
pub unsafe fn animate<F: Format, const W: usize, const LINES: bool>() {
    let now = frame::count();
    // A long wait counts for less, so that catching up takes no time.
    let passed = u8::try_from(now.wrapping_sub(LAST_FRAME.get())).unwrap_or(u8::MAX);
    let passed = if IS_HELD.get() { 0 } else { passed };
    LAST_FRAME.set(now);
    let ((mut clock, mut count), mut changed) = (CLOCKS.get(), 0);
    // SAFETY: the caller's promise. No other reference to the clocks or `STALE` is alive.
    unsafe {
        loop {
            let (left, has_ended) = (*clock).left.overflowing_sub(passed.into());
            (*clock).left = left;
            if has_ended || left == 0 {
                changed |= advance::<W, LINES>(&mut *clock);
            }
            (clock, count) = (clock.add(1), count.wrapping_sub(1));
            if count == 0 {
                break;
            }
        }
        let [first, second] = &mut *STALE.as_ptr();
        let (this, other) = match TARGET.origin.read() & 0x4000 {
            0 => (second, first),
            _ => (first, second),
        };
        *other |= changed;
        let marks = core::mem::take(this) | changed;
        if marks != 0 {
            redraw::<F, W>(marks);
        }
    }
}

/// Goes on to a later step from one whose time left is 0 or below, and gives the tile its picture.
/// Returns the clock's mark.
#[inline(never)] // Most passes never come here.
unsafe fn advance<const W: usize, const LINES: bool>(clock: &mut Clock) -> u8 {
    // SAFETY: the offsets are those of the set's own steps and pictures.
    unsafe {
        let data = DATA.get();
        let step_at = |offset: u16| &*data.add(offset.into()).cast::<Step>();
        let mut over = (clock.left as u8).wrapping_neg();
        let step = loop {
            clock.step = step_at(clock.step).next;
            let step = step_at(clock.step);
            if u16::from(over) < step.time {
                break step;
            }
            over -= step.time as u8;
        };
        clock.left = step.time - u16::from(over);
        let (tile, picture) = (usize::from(clock.tile), data.add(step.picture.into()));
        FRONTS.get().add(tile).write(step.front);
        picture.copy_to_nonoverlapping(data.add(tile * W * 8), W * 8);
        if LINES {
            let table = 256 * usize::from((*LIFE.get()).tables);
            z80_asm!(
                include_str!("../../../asm/gfx/line_tables.asm"),
                in("ix") picture,
                inout("hl") data.sub(8 * table).add(2 * tile) => _,
                in("de") table - 1,
                out("a") _,
            );
        }
    }
    clock.mark
}

/// Draws every cell that shows, of the animations with these marks.
unsafe fn redraw<F: Format, const W: usize>(marks: u8) {
    // SAFETY: as for `animate`.
    unsafe {
        let (mut row, mut rows) = (GRID.rows.get(), marks_from(GRID.rows.get()));
        while row != 0 {
            (row, rows) = (row - 1, rows.sub(1));
            if *rows & marks != 0 {
                redraw_row::<F, W>(*rows & marks, row);
            }
        }
    }
}

#[inline(never)] // Most rows never come here.
unsafe fn redraw_row<F: Format, const W: usize>(marks: u8, row: u8) {
    let (mut clock, mut count) = CLOCKS.get();
    // SAFETY: as for `animate`. The row shows.
    unsafe {
        loop {
            if (*clock).mark & marks != 0 {
                live_cells::<F, W, false, false>((*clock).tile, row, 0, GRID.columns.get());
            }
            (clock, count) = (clock.add(1), count.wrapping_sub(1));
            if count == 0 {
                return;
            }
        }
    }
}
