//! Holds the emulator to the CPC's frame rate.

use std::time::{Duration, Instant};

/// 312 lines of 64 µs: 50.08 Hz.
pub const FRAME: Duration = Duration::from_micros(19_968);

/// After a longer stall the lost time is written off, or the game would race to make it up.
const MOST_FRAMES_OWED: u32 = 4;

/// Counts frames from a fixed start, so that the errors of sleeping do not add up.
pub struct Pace {
    next: Instant,
}

impl Pace {
    pub fn new(now: Instant) -> Pace {
        Pace { next: now }
    }

    /// How long until a frame is due.
    pub fn wait(&self, now: Instant) -> Duration {
        self.next.saturating_duration_since(now)
    }

    /// How many frames to run before the next is drawn: more than one where drawing is slow.
    pub fn take_frames(&mut self, now: Instant) -> u32 {
        let owed = now.saturating_duration_since(self.next).as_micros() / FRAME.as_micros() + 1;
        match u32::try_from(owed) {
            Ok(frames @ ..=MOST_FRAMES_OWED) => {
                self.next += FRAME * frames;
                frames
            }
            _ => {
                self.next = now + FRAME;
                1
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames run in a simulated minute, if each pass of the loop takes `work`.
    fn frames_in_a_minute(work: Duration) -> u32 {
        let start = Instant::now();
        let (mut pace, mut now, mut frames) = (Pace::new(start), start, 0);
        while now + pace.wait(now) < start + Duration::from_secs(60) {
            now += pace.wait(now);
            frames += pace.take_frames(now);
            now += work;
        }
        frames
    }

    #[test]
    fn the_rate_is_the_cpcs_whether_drawing_is_quick_or_slow() {
        assert_eq!(frames_in_a_minute(Duration::from_millis(3)), 3005);
        assert!((3003..=3005).contains(&frames_in_a_minute(Duration::from_millis(45))));
    }

    #[test]
    fn a_stall_is_not_made_up() {
        let start = Instant::now();
        let mut pace = Pace::new(start);
        let later = start + Duration::from_secs(5);
        assert_eq!(pace.take_frames(later), 1);
        assert_eq!(pace.wait(later), FRAME);
    }
}
