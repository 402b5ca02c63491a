//! Turns this computer's pointer into the steps of an AMX mouse.

use minifb::{MouseButton, Window};

pub const BUTTONS: [(MouseButton, &str); 3] = [
    (MouseButton::Left, "mouse-left"),
    (MouseButton::Right, "mouse-right"),
    (MouseButton::Middle, "mouse-middle"),
];

/// A step is about one pixel of mode 0, of which the picture is this many wide.
const STEPS_ACROSS: f32 = 192.0;
/// A CPC reads one step at each interrupt. More would queue up, and the mouse would lag.
const MOST_STEPS: f32 = 6.0;

pub fn buttons(window: &Window) -> impl Iterator<Item = &'static str> {
    BUTTONS
        .into_iter()
        .filter(|(button, _)| window.get_mouse_down(*button))
        .map(|(_, name)| name)
}

#[derive(Default)]
pub struct Mouse {
    /// Where the pointer was, in whole steps.
    last: Option<(f32, f32)>,
}

impl Mouse {
    /// The steps right and down since the last frame.
    pub fn take_steps(&mut self, pointer: Option<(f32, f32)>, window_width: usize) -> (i16, i16) {
        let step = window_width.max(1) as f32 / STEPS_ACROSS;
        let now = pointer.map(|(x, y)| ((x / step).floor(), (y / step).floor()));
        let steps = |from: f32, to: f32| (to - from).clamp(-MOST_STEPS, MOST_STEPS) as i16;
        let moved = std::mem::replace(&mut self.last, now).zip(now);
        moved.map_or((0, 0), |(from, to)| {
            (steps(from.0, to.0), steps(from.1, to.1))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_moves_add_up_and_large_ones_are_cut_short() {
        let mut mouse = Mouse::default();
        let pointers = [
            (100.0, 100.0),
            (103.0, 100.0),
            (106.0, 90.0),
            (900.0, 90.0),
            (900.0, 90.0),
        ];
        let steps = pointers.map(|pointer| mouse.take_steps(Some(pointer), 960));
        assert_eq!(steps, [(0, 0), (0, 0), (1, -2), (6, 0), (0, 0)]);
    }
}
