//! Time, speeds and the cave's edges.
//!
//! Times are in fiftieths of a second, whatever the frame rate. A pixel is twice as wide as a line is tall.

use rustrad::engine::{Angle, Motion, Object};
use rustrad::frame::Rate;

pub const RATE: Rate = Rate::Hz25;
/// The time that one pass of the game loop takes.
pub const PASS: u8 = 2;

/// The first pixel clear of the left wall.
pub const LEFT: i16 = 24;
/// The first pixel of the right wall.
pub const RIGHT: i16 = 136;
/// The first line of the panel.
pub const BOTTOM: i16 = 176;

/// How far this speed, in pixels or lines a fiftieth, goes in one pass.
pub const fn per_pass(speed: i16) -> i16 {
    speed * PASS as i16
}

/// Counts a timer down by one pass, and says whether it has run out.
pub fn run_down(timer: &mut u8) -> bool {
    *timer = timer.saturating_sub(PASS);
    *timer == 0
}

/// Moves an object down, and deletes it once it is behind the panel.
pub fn sink<K>(me: &mut Object<K>, lines: i16) {
    me.y += lines;
    if me.y >= BOTTOM {
        me.delete();
    }
}

/// The motion of something that flies at `angle` as the eye sees it, at `speed` sixteenths of a line a fiftieth.
pub const fn heading(angle: Angle, speed: i8) -> Motion {
    let (dx, dy) = angle.reach(speed * PASS as i8);
    Motion::new(dx / 2, dy)
}
