//! What is asked of `asm/terrain.asm`.

use super::Terrain;
use crate::engine::{Collider, Object};

/// The most lines that a step of one pixel may rise or fall.
pub const STEP: u8 = 2;
/// The most rows that the kernel tells apart at once.
pub const MOST_ROWS: u8 = 160;

/// The jobs, apart from travelling, which is any lower number.
pub const CLIMB: u8 = 128;
pub const PATROL: u8 = 129;
pub const CAN_DROP: u8 = 130;

/// The box round a collider.
#[repr(C)]
pub struct Hull {
    /// From the object's position to the box's left edge, and to its bottom line.
    pub left: i16,
    pub sole: i16,
    /// Its width and height, each less one.
    pub span: u8,
    pub reach: u8,
}

impl Hull {
    pub const fn of(collider: &Collider) -> Self {
        let (left, top, width, height) = collider.rectangle();
        assert!(
            matches!((width, height), (1..=128, 2..=128)),
            "to move over terrain, a kind needs a `COLLIDER` that is 2 to 128 high, and up to 128 wide; in Tiled, draw it in the collision editor"
        );
        Self {
            left: left as i16,
            sole: top as i16 + height as i16 - 1,
            span: width - 1,
            reach: height - 1,
        }
    }
}

/// A step of one pixel across may rise by `RISE` lines.
#[inline(never)]
pub fn move_over_terrain<const WIDTH: usize, const RISE: u8>(
    terrain: &Terrain<'_, WIDTH>,
    object: &mut Object,
    hull: &Hull,
    job: u8,
    (dx, dy): (i8, i8),
) -> u8 {
    #[cfg(not(cpc))]
    if true {
        return super::plain::run(terrain, object, hull, job, (dx, dy), RISE);
    }
    let answer;
    // SAFETY: it reads only cells that the map has, and slopes that the table names. It writes the
    // object's position.
    unsafe {
        crate::z80_asm!(
            include_str!("../../../asm/terrain.asm"),
            in("ix") terrain,
            inout("de") object => _,
            inout("hl") hull => _,
            inout("c") dx => _,
            inout("b") dy => _,
            inout("a") job => answer,
            out("iy") _,
            SHIFT = const WIDTH.ilog2(),
            STEP = const RISE,
            MOST_ROWS = const MOST_ROWS,
            CLIMB = const CLIMB,
            options(returns, self_modifying, stack = 22),
        );
    }
    answer
}
