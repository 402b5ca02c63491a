//! What the program of stamps and walls and its tests agree on.

/// The program makes this mark when it wants its layout, and then each pass.
pub const READY: u8 = 1;

/// A layout is the mode of a still screen, or `WALLS` with any of the other two bits.
pub const WALLS: u8 = 4;
pub const DOUBLE: u8 = 1;
pub const PANEL: u8 = 2;

pub const STILL_ROWS: u8 = 31;
pub const WALLS_ROWS: u8 = 22;
/// The stamps that the renderer has room for.
pub const ROOM: usize = 6;

/// The first line that is in view and the number of them, then which stamp to draw and where, for two
/// more than there is room for. Walls take only the first line, and unpack a picture if the number is 0.
pub type Pass = [i16; 2 + 3 * (ROOM + 2)];

/// Each stamp's width in bytes, its empty lines at the top, and its lines after those.
pub const STAMPS: [(usize, usize, usize); 4] = [(1, 0, 2), (2, 0, 5), (5, 3, 14), (16, 0, 32)];

/// Added to a stamp's number: take it as a `maskable_stamp`, and give it to `draw_masked`.
pub const MASKABLE: i16 = 4;
pub const MASKED: i16 = 8;

pub const fn pen(stamp: usize, x: usize, y: usize, pens: usize) -> u8 {
    let (_, empty, lines) = STAMPS[stamp];
    if y < empty || y >= empty + lines {
        0
    } else if x == 0 {
        1
    } else {
        ((x * y / 3 + x / 5 + y + stamp) % pens) as u8
    }
}
/// Marks that a pass between walls has begun, and is not yet shown.
pub const LISTED: u8 = READY + 1;
