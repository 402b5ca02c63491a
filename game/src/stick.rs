//! What the player asks of the ship, and what they ask it with.

use rustrad::engine::Angle;
use rustrad::input::{self, Button, Controls, Key, Pad};
use rustrad::interrupt::{Shared, Tick};

use crate::cave::Cave;

/// Whether the interrupt counts the mouse's steps, which takes time.
pub static USES_MOUSE: Shared<bool> = Shared::new(false);

static JOYSTICK: Controls = Controls::JOYSTICK;
static CURSORS: Controls = Controls::CURSORS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Device {
    Keys,
    Joystick,
    Mouse,
}

#[derive(Clone, Copy)]
pub struct Stick {
    /// In pixels, and pairs of lines.
    pub dx: i8,
    pub dy: i8,
    pub fire: bool,
}

impl Stick {
    pub const IDLE: Stick = Stick {
        dx: 0,
        dy: 0,
        fire: false,
    };

    /// The demo's pilot, who weaves up the middle.
    #[cold]
    #[inline(never)]
    pub fn of_demo(cave: &Cave) -> Stick {
        let lane = cave.lane.at(cave.ship.y - 16);
        let sway = Angle(cave.time).sin() >> if lane.right - lane.left > 72 { 3 } else { 5 };
        let goal = (lane.middle() - 4).wrapping_add_signed(sway);
        Stick {
            dx: goal.cmp(&cave.ship.x) as i8,
            dy: 0,
            fire: true,
        }
    }
}

/// The player's choice of controls.
pub struct Hands {
    pub device: Device,
    /// Until the menu sets the device, it is whichever starts the game.
    pub is_chosen: bool,
    pub keys: Controls,
}

impl Hands {
    pub const NEW: Hands = Hands {
        device: Device::Keys,
        is_chosen: false,
        keys: Controls::KEYS,
    };

    #[inline(always)]
    pub fn stick(&self) -> Stick {
        let pad = match self.device {
            Device::Keys => &self.keys,
            _ => &JOYSTICK,
        }
        .read();
        let (dx, dy) = if self.device == Device::Mouse {
            let (right, down) = input::take_mouse_steps();
            (at_most_two(right), at_most_two(down))
        } else {
            (pad.dx(), pad.dy())
        };
        let fire = pad.held(Button::Fire) || pad.pressed(Button::Fire);
        Stick { dx, dy, fire }
    }

    /// Menus answer to everything.
    #[inline(never)]
    pub fn menu_pad(&self) -> Pad {
        [&self.keys, &CURSORS, &JOYSTICK]
            .iter()
            .fold(Pad::IDLE, |pad, controls| pad | controls.read())
    }

    /// A GX4000's pause button is the P key, which the keyboard's player may need for steering.
    #[inline(always)]
    pub fn wants_pause(&self) -> bool {
        input::pressed(Key::Esc) || self.device != Device::Keys && input::pressed(Key::P)
    }
}

#[inline(never)]
fn at_most_two(steps: i8) -> i8 {
    steps.clamp(-2, 2)
}

#[inline(always)]
pub fn scan(tick: Tick) {
    if USES_MOUSE.get() {
        input::scan_with_mouse(tick);
    } else {
        input::scan(tick);
    }
}
