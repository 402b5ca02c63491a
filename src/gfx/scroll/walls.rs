//! Scenery that is two walls. `tools/assets/src/tiled/walls.rs` describes its bytes.

use core::marker::PhantomData;

use super::{Position, Scenery, ScrollView};
use crate::gfx::format::{Format, Packed as _};
use crate::gfx::kernels::address::TARGET;
use crate::gfx::kernels::ring;
use crate::gfx::sprite::erase::Sealed;
use crate::packed::{Packed, Stream};
use crate::rt::In;

const TILE_PAGES: usize = 8;
const REACHES: usize = 10;
const PAGES: usize = 11;

/// The `WALLS` of a level that has `encoding = walls`, for [`ScrollView::load`].
#[derive(Clone, Copy, Debug)]
pub struct PackedWalls<'a>(Stream<'a>);

impl PackedWalls<'static> {
    #[doc(hidden)]
    pub const fn new<const SIZE: usize>(packed: Packed<SIZE>) -> Self {
        assert!(SIZE >= size_of::<Head>());
        Self(packed.stream())
    }
}

/// The memory that [`Walls`] of up to `ROWS` rows are unpacked into: 2,818 bytes and 2 a row, rounded
/// up to whole pages.
#[repr(C, align(256))]
pub struct WallsRoom<const ROWS: usize> {
    head: Head,
    /// Each row's left wall, from the bottom up, and then each one's right wall.
    sides: [[u8; 2]; ROWS],
}

#[repr(C)]
struct Head {
    pages: [[u8; 256]; PAGES],
    rows: [u8; 2],
}

impl<const ROWS: usize> Default for WallsRoom<ROWS> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const ROWS: usize> WallsRoom<ROWS> {
    /// Empty room.
    pub const fn new() -> Self {
        Self {
            head: Head {
                pages: [[0; 256]; PAGES],
                rows: [0; 2],
            },
            sides: [[0; 2]; ROWS],
        }
    }
}

/// Scenery that is two walls with a gap of pen 0 between: a level that has `encoding = walls`. It is
/// as wide as a view of 64 bytes, and a new line of it costs only what its walls do.
///
/// ```no_run
/// # use rustrad::gfx::{Mode0, PackedWalls, ScrollView, Walls, WallsRoom};
/// # fn run(cave: &PackedWalls) {
/// let mut room = WallsRoom::<600>::new();
/// let mut view = ScrollView::with_panel(Walls::<Mode0<64>>::new(&mut room), 22, 3);
/// view.load(cave);
/// view.scroll_to(0, u16::MAX);
/// view.canvas();
/// # }
/// ```
#[derive(Debug)]
pub struct Walls<'a, F: Format> {
    /// A [`WallsRoom`].
    room: &'a mut [u8],
    /// The room has two bytes for each.
    rows: usize,
    lines: u16,
    /// Where in the room the top row's left wall is.
    top_wall: usize,
    /// A position's line, less the level's.
    shift: u16,
    /// The high byte of the bank that was last drawn on, and the lines there that have left the playfield.
    bank: u8,
    first_left: u8,
    left: u8,
    /// On the way down, the first of as many lines that have come. A panel's view shows them below the
    /// playfield, so they too must wait for the beam to leave.
    first_come: Option<u16>,
    format: PhantomData<F>,
}

impl<'a, F: Format> Walls<'a, F> {
    /// Walls with no rows, until their view [loads](ScrollView::load) some.
    pub const fn new<const ROWS: usize>(room: &'a mut WallsRoom<ROWS>) -> Self {
        const {
            assert!(
                F::WIDTH_BYTES == ring::WIDTH_BYTES,
                "walls are 64 bytes wide, as `Mode0<64>`"
            )
        };
        let start = (&raw mut *room).cast();
        Self {
            // SAFETY: its fields are plain bytes, with no padding between them.
            room: unsafe { core::slice::from_raw_parts_mut(start, size_of::<Head>() + 2 * ROWS) },
            rows: 0,
            lines: 0,
            top_wall: 0,
            shift: 0,
            bank: 0,
            first_left: 0,
            left: 0,
            first_come: None,
            format: PhantomData,
        }
    }

    /// The level's height in lines.
    pub const fn lines(&self) -> u16 {
        self.lines
    }

    /// On a line of the level: the first pixel that is clear of the left wall, and the first of the
    /// right wall. Each holds for the line's whole row of 8, to a whole byte. Above the level they are
    /// those of its top row.
    pub fn gap(&self, y: i16) -> (u16, u16) {
        // SAFETY: the room starts with one.
        let head = unsafe { &*self.room.as_ptr().cast::<Head>() };
        let reach =
            |wall: u8| u16::from(head.pages[REACHES][usize::from(wall)]) << F::PACKING.shift;
        let (left, right) = self.walls(y.max(0).cast_unsigned());
        (reach(left), (F::WIDTH as u16).wrapping_sub(reach(right)))
    }

    /// Wall 0 has no tiles.
    fn walls(&self, y: u16) -> (u8, u8) {
        if y >= self.lines {
            return (0, 0);
        }
        // SAFETY: the room has two bytes for each row.
        unsafe {
            let left = self.room.as_ptr().add(self.top_wall - usize::from(y / 8));
            (left.read(), left.add(self.rows).read())
        }
    }

    /// # Safety
    /// `bank` must be a screen's.
    #[inline(never)] // It holds two kernels, and its loop seldom runs twice.
    unsafe fn draw_line(&self, line: u16) {
        let y = line.wrapping_sub(self.shift);
        let ((left, right), address) = (self.walls(y), ring::line_address(self.bank, line as u8));
        let page = (self.room.as_ptr().expose_provenance() >> 8) as u8;
        // SAFETY: the room starts with eleven whole pages.
        unsafe {
            ring::wall::<false>(page, y as u8, left, address);
            ring::wall::<true>(page, y as u8, right, address);
        }
    }

    fn load(&mut self, level: &PackedWalls<'_>) {
        assert!(
            level.0.unpack(self.room),
            "the level has more rows than its `WallsRoom`"
        );
        self.rows = (level.0.size() - size_of::<Head>()) / 2;
        self.lines = (self.rows as u16).wrapping_mul(8);
        self.top_wall = size_of::<Head>() + self.rows - 1;
        // SAFETY: the room starts with one.
        let head = unsafe { &mut *self.room.as_mut_ptr().cast::<Head>() };
        for page in &mut head.pages[..TILE_PAGES] {
            for at in 0..128u8 {
                page[usize::from(at ^ 0x83)] = mirrored::<F>(page[usize::from(at)]);
            }
        }
    }
}

impl<F: Format> Sealed for Walls<'_, F> {}

impl<F: Format> Scenery for Walls<'_, F> {
    type Format = F;

    fn moves_by_lines(&self, _: u8) -> bool {
        true
    }

    fn enter(&mut self, _: u8, _: bool) {
        self.left = 0;
    }

    fn settle(&self, _: u16, y: u16, height: u8, by_lines: bool) -> Position {
        let y = y.min(self.lines.saturating_sub(height.into()));
        let line = self.shift.wrapping_add(if by_lines { y } else { y & !7 });
        Position { byte: 0, line }
    }

    fn line_at(&self, position: Position) -> u16 {
        position.line.wrapping_sub(self.shift)
    }

    unsafe fn catch_up(&mut self, from: Option<Position>, to: Position, _: bool) {
        if self.left != 0 {
            // SAFETY: the caller's promise.
            unsafe { self.tidy() };
        }
        self.bank = (TARGET.origin.read() >> 8) as u8 & 0xC0;
        self.first_come = None;
        let height = TARGET.height.read();
        let (mut line, mut lines) = (to.line, height);
        if from.is_some_and(|from| from.line == line.wrapping_add(1)) {
            // A climb's usual step.
            (self.first_left, self.left) = ((line as u8).wrapping_add(height), 1);
            // SAFETY: the bank is the playfield's.
            return unsafe { self.draw_line(line) };
        }
        if let Some(from) = from {
            let down = to.line.wrapping_sub(from.line).cast_signed();
            (self.first_left, self.left) = (from.line as u8, height);
            match u8::try_from(down.unsigned_abs()) {
                // The lines that come are not yet those that leave, round the ring.
                Ok(distance) if distance < height && distance <= height.wrapping_neg() => {
                    (lines, self.left) = (distance, distance);
                    if down < 0 {
                        self.first_left = (to.line as u8).wrapping_add(height);
                    } else {
                        self.first_come = Some(from.line.wrapping_add(height.into()));
                        return;
                    }
                }
                // SAFETY: the caller's promise.
                _ => unsafe { self.tidy() },
            }
        }
        if lines == height {
            // Any stamps have been blanked, and erasing them would make holes in the new walls.
            ring::forget_shown();
        }
        for _ in 0..lines {
            // SAFETY: the bank is the playfield's.
            unsafe { self.draw_line(line) };
            line = line.wrapping_add(1);
        }
    }

    fn tidies_playfield(&self) -> bool {
        self.first_come.is_some()
    }

    unsafe fn tidy(&mut self) {
        while self.left != 0 {
            self.left -= 1;
            let line = self.first_left.wrapping_add(self.left);
            // SAFETY: `catch_up` set the bank as it noted these lines.
            unsafe {
                ring::blank(ring::line_address(self.bank, line));
                if let Some(first) = self.first_come {
                    self.draw_line(first.wrapping_add(self.left.into()));
                }
            }
        }
    }
}

impl<F: Format> ScrollView<Walls<'_, F>> {
    /// Unpacks a level's `WALLS`, in about 8 frames, and [clears](Self::clear) the playfield.
    ///
    /// # Panics
    /// If the level has more rows than the walls have room for.
    pub fn load(&mut self, level: &PackedWalls<'_>) {
        self.clear();
        self.scenery.load(level);
    }

    /// As [`clear`](Self::clear), but the playfield at the chosen position then has a picture from
    /// [`include_screen!`](crate::assets::include_screen), which should be no higher than it. The walls
    /// are drawn over it.
    pub fn unpack(&mut self, picture: &Packed<0x4000, In<'_>>) {
        self.clear();
        // A picture starts at the ring's first line.
        self.scenery.shift = self.scenery.shift.wrapping_sub(self.goal.line);
        (self.goal.line, self.scenery.left) = (0, 0);
        self.display.unpack(picture);
        if self.display.is_double() {
            self.display.swap();
            self.display.unpack(picture);
            self.display.swap();
        }
    }
}

/// A byte with its pixels in the opposite order.
fn mirrored<F: Format>(mut byte: u8) -> u8 {
    for (shift, mask) in [(1, 0x55), (2, 0x33), (4, 0x0F)] {
        if shift < F::PIXELS_PER_BYTE {
            byte = (byte & mask) << shift | byte >> shift & mask;
        }
    }
    byte
}
