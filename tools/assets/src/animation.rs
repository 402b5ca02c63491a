//! A named run of frames, as an Aseprite tag or an animated tile gives it.

/// Frames of a picture in the order and at the speed that they play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Animation {
    pub(crate) name: String,
    /// Each frame's number, from 0, and its time in milliseconds.
    pub(crate) steps: Vec<(usize, u16)>,
}

impl Animation {
    /// The tag's name, or the tile's class.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The frame to show in each fiftieth of a second. Each shows at least once, and rounding does not add up.
    pub fn frame_at_each_tick(&self) -> impl Iterator<Item = usize> {
        const TICK_MS: usize = 20;
        let (mut elapsed_ms, mut ticks) = (0, 0);
        self.steps.iter().flat_map(move |&(frame, ms)| {
            elapsed_ms += usize::from(ms);
            let length = ((elapsed_ms + TICK_MS / 2) / TICK_MS)
                .saturating_sub(ticks)
                .max(1);
            ticks += length;
            std::iter::repeat_n(frame, length)
        })
    }
}
