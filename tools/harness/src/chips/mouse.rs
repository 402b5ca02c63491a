//! The movement of an AMX mouse, which sits on the first joystick's line of the keyboard.
//!
//! Each step is one low pulse on a direction bit, and the next is shown when the line has been
//! deselected and selected again. The buttons are plain switches, so the keyboard has them.
//! Unlike the real mouse, this one keeps steps that come faster than they are read.

/// The keyboard line that the mouse is on.
pub(crate) const LINE: u8 = 9;

#[derive(Clone, Default)]
pub(crate) struct Mouse {
    /// Steps still to be shown: rightwards and downwards.
    pending: (i32, i32),
    selected: bool,
    low: u8,
}

impl Mouse {
    pub fn push(&mut self, right: i16, down: i16) {
        self.pending = (
            self.pending.0.saturating_add(right.into()),
            self.pending.1.saturating_add(down.into()),
        );
    }

    pub fn select_line(&mut self, line: u8) {
        let was_selected = std::mem::replace(&mut self.selected, line == LINE);
        if !self.selected {
            self.low = 0;
        } else if !was_selected {
            let (right, down) = self.pending;
            self.low = u8::from(down < 0)
                | u8::from(down > 0) << 1
                | u8::from(right < 0) << 2
                | u8::from(right > 0) << 3;
            self.pending = (right - right.signum(), down - down.signum());
        }
    }

    /// The bits of the selected line, 0 for a pulse.
    pub fn read(&self) -> u8 {
        !self.low
    }
}
