//! Turns this computer's gamepads into the CPC's joystick.

#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod gilrs;

#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
pub use self::gilrs::Gamepads;

/// This build reads none.
#[cfg(all(not(feature = "gamepad"), target_os = "linux"))]
pub struct Gamepads;

#[cfg(all(not(feature = "gamepad"), target_os = "linux"))]
impl Gamepads {
    pub fn open() -> Self {
        Self
    }

    pub fn read(&mut self) -> Pad {
        Pad::default()
    }
}

pub const NAMES: [&str; 7] = [
    "joy-up",
    "joy-down",
    "joy-left",
    "joy-right",
    "joy-fire",
    "joy-fire2",
    "esc",
];

/// At 0.38, a stick that is pushed right over has eight equal sectors.
const THRESHOLD: f32 = 0.38;

/// All the gamepads together. A stick at its end, or the cross, counts as 1.
#[derive(Clone, Copy, Default)]
pub struct Pad {
    right: f32,
    up: f32,
    fire: bool,
    fire2: bool,
    back: bool,
}

impl Pad {
    pub fn switches(self) -> impl Iterator<Item = &'static str> {
        let [up, down, left, right] =
            [self.up, -self.up, -self.right, self.right].map(|push| push > THRESHOLD);
        let closed = [up, down, left, right, self.fire, self.fire2, self.back];
        (NAMES.into_iter().zip(closed)).filter_map(|(name, closed)| closed.then_some(name))
    }
}

#[cfg(test)]
mod tests {
    use super::Pad;

    #[test]
    fn a_stick_has_eight_directions_and_a_dead_centre() {
        for (right, up, fire, wanted) in [
            (0.2, -0.3, false, ""),
            (-1.0, 0.1, false, "joy-left"),
            (0.7, 0.7, false, "joy-up joy-right"),
            (0.0, -1.0, true, "joy-down joy-fire"),
        ] {
            let pad = Pad {
                right,
                up,
                fire,
                ..Pad::default()
            };
            assert_eq!(Vec::from_iter(pad.switches()).join(" "), wanted);
        }
    }
}
