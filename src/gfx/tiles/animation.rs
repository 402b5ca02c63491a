//! The animated tiles of a level.

/// How one of a level's tiles changes. Its frames are tiles of the level too, with the same properties.
///
/// ```
/// use rustrad::gfx::TileAnimation;
///
/// const WATER: TileAnimation = TileAnimation::new(4, &[(4, 10), (7, 5)]);
///
/// assert_eq!([0, 9, 10, 14, 15].map(|time| WATER.at(time)), [4, 4, 7, 7, 4]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileAnimation {
    tile: u8,
    steps: &'static [(u8, u16)],
    length: u16,
}

impl TileAnimation {
    /// `steps` has each tile to show in place of `tile`, and for how many fiftieths of a second.
    ///
    /// # Panics
    /// Unless they last 1 to 65,535 fiftieths in all.
    pub const fn new(tile: u8, steps: &'static [(u8, u16)]) -> Self {
        let (mut length, mut rest) = (0_u16, steps);
        while let [(_, time), later @ ..] = rest {
            length = length
                .checked_add(*time)
                .expect("the animation is too long");
            rest = later;
        }
        assert!(length > 0, "an animation cannot be empty");
        Self {
            tile,
            steps,
            length,
        }
    }

    /// The number that its cells have. That tile looks like its first frame.
    pub const fn tile(&self) -> u8 {
        self.tile
    }

    /// Each tile to show, and for how many fiftieths of a second.
    pub const fn steps(&self) -> &'static [(u8, u16)] {
        self.steps
    }

    /// The fiftieths of a second that it takes to come round.
    pub const fn length(&self) -> u16 {
        self.length
    }

    /// The tile to show in this frame.
    #[inline(always)] // So that a constant's length folds.
    pub fn now(&self) -> u8 {
        self.at(crate::frame::cycle(self.length.into()) as u16)
    }

    /// The tile to show after some fiftieths of a second.
    pub const fn at(&self, time: u16) -> u8 {
        let (mut time, mut rest) = (time % self.length, self.steps);
        while let [(tile, length), later @ ..] = rest {
            if time < *length {
                return *tile;
            }
            (time, rest) = (time - *length, later);
        }
        self.tile
    }
}
