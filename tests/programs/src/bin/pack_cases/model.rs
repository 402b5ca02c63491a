//! What the packs hold, for the program and for the test alike.

pub const LEVELS: usize = 5;
pub const COLUMNS: usize = 40;
pub const ROWS: usize = 25;
/// With it, the packs together are far larger than memory.
pub const BALLAST: usize = 15_000;

include!("../../noise.rs");

pub const fn ballast(level: usize) -> [u8; BALLAST] {
    noise(1 + level as u16)
}

/// The first three levels are of one world, and the rest of another.
pub const fn world_of(level: usize) -> usize {
    level / 3
}

/// Each is one of two tiles.
pub const fn cells(level: usize) -> [u8; COLUMNS * ROWS] {
    let (mut cells, mut at) = (noise(101 + level as u16), 0);
    while at < COLUMNS * ROWS {
        cells[at] &= 1;
        at += 1;
    }
    cells
}

pub fn checksum(bytes: &[u8]) -> u16 {
    (bytes.iter()).fold(0, |sum: u16, &byte| sum.rotate_left(1) ^ u16::from(byte))
}

/// For each world: two tiles side by side, a foe and a gem.
pub const TILES: [[&str; 8]; 2] = [["11112222"; 8], ["33434545"; 8]];
pub const FOES: [[&str; 4]; 2] = [
    ["66..77..", "6677889A", ".9999999", "AA....AA"],
    ["BBBBBBBB", "C......C", "CDDDDDDC", "..EEEE.."],
];
pub const GEMS: [[&str; 2]; 2] = [[".FF.", "F88F"], ["7..7", ".66."]];
pub const HERO: [&str; 2] = ["EDDE", ".CC."];
