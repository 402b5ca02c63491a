//! Choosing an object's frame as time passes.

/// A run of frames, each shown for the same number of passes. Make it a `const`, so that its
/// numbers fold into the code.
///
/// ```
/// use rustrad::engine::Animation;
///
/// const SPIN: Animation = Animation::new(10, 4, 2);
///
/// assert_eq!([0, 1, 2, 7, 8].map(|pass| SPIN.frame_at(pass)), [10, 10, 11, 13, 10]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Animation {
    first: u16,
    frames: u8,
    passes_each: u8,
}

impl Animation {
    /// The `frames` frames from `first` on.
    pub const fn new(first: u16, frames: u8, passes_each: u8) -> Self {
        assert!(
            frames > 0 && passes_each > 0,
            "an animation cannot be empty"
        );
        assert!(
            first.checked_add(frames as u16).is_some(),
            "frames end at 65,534"
        );
        Self {
            first,
            frames,
            passes_each,
        }
    }

    /// The frame to start an object on.
    pub const fn first(self) -> u16 {
        self.first
    }

    /// The frame for a counter that objects share, so that they keep step and need no state. With powers
    /// of two for both counts, this is a shift and a mask.
    ///
    /// With others, move the counter on by [`next_count`](Self::next_count) for an even pace, or wrap it after
    /// whole rounds. If it runs on to 255, the last frame stays for the counts that are left over.
    pub const fn frame_at(self, counter: u8) -> u16 {
        let length = self.frames as u16 * self.passes_each as u16;
        let whole_rounds_end = 256 - 256 % length;
        let nth = if length > 256 || (counter as u16) < whole_rounds_end {
            counter / self.passes_each % self.frames
        } else {
            self.frames - 1
        };
        self.first + nth as u16
    }

    /// What follows `counter`, for [`frame_at`](Self::frame_at). It goes back to 0 as the animation does.
    ///
    /// # Panics
    /// If the animation takes over 256 passes. Use [`advance`](Self::advance) for that.
    pub const fn next_count(self, counter: u8) -> u8 {
        let last = self.frames as u16 * self.passes_each as u16 - 1;
        assert!(last < 256, "a shared counter serves 256 passes at most");
        if counter < last as u8 { counter + 1 } else { 0 }
    }

    /// Moves an object's own `frame` on by one pass; `timer` is a byte of its state that starts at 0.
    /// Returns true as it goes back to the first frame, which is when an explosion deletes itself.
    #[inline(always)] // Most objects do this in every pass; a call adds 25 NOPs.
    pub const fn advance(self, frame: &mut u16, timer: &mut u8) -> bool {
        let waited = timer.wrapping_add(1);
        if waited < self.passes_each {
            *timer = waited;
            return false;
        }
        // There are fewer than 256 frames, so the low bytes tell which is next.
        let next = (*frame as u8)
            .wrapping_sub(self.first as u8)
            .wrapping_add(1);
        let is_over = next >= self.frames;
        *frame = self.first + if is_over { 0 } else { next as u16 };
        *timer = 0;
        is_over
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_that_wraps_skips_no_frame() {
        for (frames, passes_each) in
            (1..=40).flat_map(|it| (1..=255 / it).map(move |each| (it, each)))
        {
            let animation = Animation::new(0, frames, passes_each);
            let shown = std::vec::Vec::from_iter((0..=255).map(|it| animation.frame_at(it)));
            let runs = shown.chunk_by(|a, b| a == b);
            let mut next = 0;
            for run in runs {
                assert!(
                    run[0] == next && run.len() >= passes_each.into(),
                    "{animation:?}"
                );
                next = (next + 1) % u16::from(frames);
            }
            assert_eq!(next, 0, "{animation:?}");
        }
    }

    #[test]
    fn a_counter_that_the_game_wraps_after_whole_rounds_keeps_an_even_pace() {
        for (frames, each) in (1..=40).flat_map(|it| (1..=255).map(move |each| (it, each))) {
            let animation = Animation::new(0, frames, each);
            let length = usize::from(frames) * usize::from(each);
            let round = (0..frames).flat_map(|it| std::iter::repeat_n(it.into(), each.into()));
            let counts = (0..=255).take((256 / length).max(1) * length);
            for (count, frame) in counts.zip(round.cycle()) {
                assert_eq!(animation.frame_at(count), frame, "{animation:?}, {count}");
            }
        }
    }

    #[test]
    fn an_object_s_own_animation_equals_the_shared_one() {
        let animation = Animation::new(254, 3, 5);
        let (mut frame, mut timer) = (animation.first(), 0);
        let mut counter = 0;
        for pass in 1..=1000 {
            counter = animation.next_count(counter);
            assert_eq!(animation.advance(&mut frame, &mut timer), pass % 15 == 0);
            assert_eq!(frame, animation.frame_at(counter));
        }
    }
}
