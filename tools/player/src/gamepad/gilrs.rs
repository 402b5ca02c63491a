//! Reads the gamepads through `gilrs`.

use gilrs::{Axis, Button, Gilrs};

use super::Pad;

/// `None` where the system has no support for them, which is no reason not to play.
pub struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    pub fn read(&mut self) -> Pad {
        let mut all = Pad::default();
        let Some(gilrs) = &mut self.0 else {
            return all;
        };
        // Taking the events updates the state, and finds a pad that has just been plugged in.
        while gilrs.next_event().is_some() {}
        for (_, pad) in gilrs.gamepads() {
            let push = |button| f32::from(pad.is_pressed(button));
            all.right +=
                pad.value(Axis::LeftStickX) + push(Button::DPadRight) - push(Button::DPadLeft);
            all.up += pad.value(Axis::LeftStickY) + push(Button::DPadUp) - push(Button::DPadDown);
            all.fire |= pad.is_pressed(Button::South) || pad.is_pressed(Button::Start);
            all.fire2 |= pad.is_pressed(Button::East) || pad.is_pressed(Button::West);
            all.back |= pad.is_pressed(Button::Select);
        }
        all
    }
}
