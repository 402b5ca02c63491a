//! Pictures for the graphics examples, in mode 0.

#![allow(dead_code, reason = "each example uses a few of them")]

use rustrad::gfx::Picture;
use rustrad::hw::{Colour, gate_array};

pub const PALETTE: [Colour; 16] = {
    use Colour::*;
    [
        Black,
        Blue,
        BrightBlue,
        SkyBlue,
        PastelCyan,
        BrightWhite,
        White,
        Red,
        BrightRed,
        Orange,
        BrightYellow,
        Green,
        BrightGreen,
        Magenta,
        Yellow,
        Pink,
    ]
};

pub const WHITE: u8 = 5;
pub const YELLOW: u8 = 10;

/// For `recolour`: the reds and yellows turned to greens, and everything turned to white.
pub const GREENS: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 11, 11, 12, 4, 11, 12, 13, 14, 15];
pub const FLASH: [u8; 16] = [WHITE; 16];

pub fn set_colours() {
    gate_array::set_palette(&PALETTE);
    gate_array::set_border(Colour::Black);
}

pub const FISH: Picture = Picture::from_art(&[
    "......88....",
    ".....888....",
    "8....9999...",
    "88..99A999..",
    "88.99A9955..",
    ".899A999519.",
    ".89999999999",
    ".89989999977",
    "88.98899999.",
    "88..789999..",
    "8....7777...",
    "......8.....",
]);

pub const BALL: Picture = Picture::from_art(&[
    "...99...", //
    "..9AA9..", //
    ".9A5A98.", //
    ".9A5A98.", //
    "9A55A998", //
    "9AAAA998", //
    "9AAA9988", //
    "99A99988", //
    "99999887", //
    "89998887", //
    "88988877", //
    "88888877", //
    ".888877.", //
    ".788777.", //
    "..7777..", //
    "...77...", //
]);

/// Four tiles of 8 by 8 pixels: water, a bubble, rock and weed.
pub const SEA: Picture = Picture::from_art(&[
    "11111111111111116665666E111B1111",
    "1111111111133111665666EE11BC11B1",
    "111122111131431166666E6711CB1BC1",
    "111111111131131166666EE711BC1CB1",
    "11111111111331116E66EE7E1BC11BC1",
    "11111111111111116EEEEE771CB1BC11",
    "1221111111111131EE7EE7771BCBCB11",
    "11111111111111117777777111BCB111",
]);

/// A tile of a cave that is `across` cells wide, and whose walls wind.
pub const fn cave(along: usize, side: usize, across: usize) -> u8 {
    const WALL: [usize; 16] = [1, 1, 2, 2, 3, 4, 4, 3, 3, 2, 1, 1, 2, 3, 2, 1];
    let (near, far) = (WALL[along % 16], across - WALL[(along + 5) % 16]);
    if side < near || side >= far {
        2
    } else if side + 1 == far && !along.is_multiple_of(3) {
        3
    } else {
        (along * 7 + side * side).is_multiple_of(11) as u8
    }
}

/// A cave that runs across a map, or up it.
pub const fn cave_cells<const N: usize>(width: usize, upwards: bool) -> [u8; N] {
    let mut cells = [0; N];
    let mut at = 0;
    while at < N {
        let (column, row) = (at % width, at / width);
        cells[at] = if upwards {
            cave(row, column, width)
        } else {
            cave(column, row, N / width)
        };
        at += 1;
    }
    cells
}
