//! Erasing by drawing a map's tiles again. Drawing only notes where each sprite is, and
//! `asm/gfx/erase_tiles.asm` finds the cells.

use core::mem::{MaybeUninit, offset_of};

use super::backdrop::Backdrop;
use crate::gfx::format::Format;
use crate::gfx::global::Global;
use crate::gfx::kernels::address::{TARGET, address};
use crate::gfx::kernels::tiles;
use crate::gfx::scroll::Position;
use crate::gfx::sprite::Sprite;
use crate::gfx::sprite::erase::Sealed;
use crate::gfx::sprite::held::draw_noted;
use crate::gfx::sprite::noted::{LEFT, NEXT, Note};
use crate::gfx::tiles::Map;
use crate::interrupt::must_be_on_time;
use crate::z80_asm;

/// A backdrop that is a map. The tiles under each sprite are drawn again, so nothing is saved, and
/// it takes plain `Sprite<F>`s. Under a [`Scroller`](crate::gfx::Scroller) it follows the view.
#[derive(Debug)]
pub struct Tiled<'a, F: Format, const W: usize = 4>(pub Map<'a, F, W>);

/// One buffer's sprites. The kernels know the order of the fields, here and in the parts.
#[repr(C, align(2))]
pub struct Notes<const N: usize> {
    ground: MaybeUninit<Ground>,
    /// They end with a height of 0.
    notes: [MaybeUninit<Note>; N],
    end: MaybeUninit<u8>,
}

// SAFETY: its pointer is used only as its renderer's map is.
unsafe impl<const N: usize> Send for Notes<N> {}
// SAFETY: as above.
unsafe impl<const N: usize> Sync for Notes<N> {}

/// How the map lay on the canvas. Lines count from the top of the row that holds the canvas's first.
#[repr(C, align(2))]
struct Ground {
    /// That row's first byte, and its first cell.
    origin: u16,
    cells: *const u8,
    /// What both the canvas and the map have.
    first_line: u8,
    last_line: u8,
    last_byte: u8,
}

/// The cells before each row, in the map that was last used to erase. It lies in one page.
#[repr(C, align(64))]
struct Rows([Global<u16>; 32]);

static ROWS: Rows = Rows([const { Global::new(0) }; _]);

impl<F: Format, const W: usize> Sealed for Tiled<'_, F, W> {}

impl<F: Format, const W: usize> Backdrop<F> for Tiled<'_, F, W> {
    type Erase = ();
    type List<const N: usize> = Notes<N>;
    type Cursor<'a>
        = ()
    where
        Self: 'a;
    type Guard = ();

    const GUARD: () = ();
    const NEEDS_GRID: bool = true;

    unsafe fn empty<const N: usize>(list: *mut Notes<N>) {
        // SAFETY: the caller's promise.
        unsafe { first_note(list).cast::<u8>().write(0) }
    }

    unsafe fn erase<const N: usize>(&self, list: &mut Notes<N>) {
        let list = &raw mut *list;
        // SAFETY: a list has a first height. If that is not 0, `open` gave it its ground, from this map.
        unsafe {
            if first_note(list).cast::<u8>().read() != 0 {
                if ROWS.0[1].get() != self.0.width() {
                    count_rows(self.0.width());
                }
                match must_be_on_time() {
                    true => erase::<F, W, true>(self.0.page(), list.cast()),
                    false => erase::<F, W, false>(self.0.page(), list.cast()),
                }
            }
        }
    }

    unsafe fn open<const N: usize>(&self, list: &mut Notes<N>) {
        list.ground.write(ground(&self.0));
        let list = &raw mut *list;
        LEFT.set(N as u8);
        NEXT.set(first_note(list));
        // SAFETY: it is writable.
        unsafe { Self::empty(list) }
    }

    unsafe fn draw((): &mut (), sprite: &Sprite<F>, x: i16, y: i16) {
        // SAFETY: the caller's promise.
        unsafe { draw_noted::<F>(&sprite.body, x, y) }
    }

    fn follow(&mut self, position: Position) {
        self.0 = self.0.at(position.byte / W as u16, position.line / 8);
    }
}

fn first_note<const N: usize>(list: *mut Notes<N>) -> *mut Note {
    list.wrapping_byte_add(offset_of!(Notes<N>, notes)).cast()
}

#[cold] // It runs seldom, and is smaller so.
fn count_rows(pitch: u16) {
    let mut cells: u16 = 0;
    for row in &ROWS.0 {
        row.set(cells);
        cells = cells.wrapping_add(pitch);
    }
}

fn ground<F: Format, const W: usize>(map: &Map<'_, F, W>) -> Ground {
    let (top, (cells, columns, rows)) = (TARGET.top.read(), map.in_view());
    let last_line = (top % 8).wrapping_add(TARGET.height.read()).wrapping_sub(1);
    let (first_line, last_line) = match columns == 0 || rows == 0 {
        true => (1, 0),
        false => (top % 8, last_line.min((rows - 1) * 8 + 7)),
    };
    Ground {
        origin: address::<F>(0, top & !7),
        cells,
        first_line,
        last_line,
        last_byte: (columns * W as u8).wrapping_sub(1),
    }
}

/// # Safety
/// The list must have a ground, whose map has its tiles at `page` and its rows in [`ROWS`].
#[inline(never)] // The compiler cannot see how large its assembly is.
unsafe fn erase<F: Format, const W: usize, const ON_TIME: bool>(page: u8, list: *const u8) {
    // SAFETY: the caller's promise; it keeps within the ground.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/gfx/screen.asm"),
            include_str!("../../../asm/gfx/tile_lines.asm"),
            include_str!("../../../asm/gfx/erase_tiles.asm"),
            inout("a") page => _,
            inout("hl") list => _,
            out("bc") _,
            out("de") _,
            out("ix") _,
            out("iy") _,
            STRIDE = const F::WIDTH_BYTES,
            WIDTH = const W,
            HEIGHT = const 8,
            rows = sym ROWS,
            slice = sym tiles::tile_slice::<W>,
            ON_TIME = const ON_TIME as u8,
            spare = sym tiles::SPARE,
            state = sym crate::rt::interrupt::STATE,
            options(returns, self_modifying, stack = 6),
        );
    }
}
