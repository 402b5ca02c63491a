//! The buffer between the emulator's clock and the sound card's, which never quite agree.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Playing starts, or starts again, with this much in hand: three frames.
const RESERVE_MS: usize = 60;
/// Beyond this the sound lags too far behind the picture, and skips forward.
const LIMIT_MS: usize = 200;

pub struct Queue {
    reserve: usize,
    limit: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    samples: VecDeque<[i16; 2]>,
    playing: bool,
    /// Repeated through a gap, since a jump to zero would click.
    last: [i16; 2],
}

impl Queue {
    pub fn new(sample_rate: u32) -> Queue {
        let samples = |ms: usize| sample_rate as usize * ms / 1000;
        Queue {
            reserve: samples(RESERVE_MS),
            limit: samples(LIMIT_MS),
            state: Mutex::default(),
        }
    }

    pub fn push(&self, samples: &[[i16; 2]]) {
        let mut state = self.lock();
        state.samples.extend(samples);
        if state.samples.len() > self.limit {
            let stale = state.samples.len() - self.reserve;
            state.samples.drain(..stale);
        }
    }

    /// Always gives `count` samples.
    pub fn take(&self, count: usize) -> Vec<[i16; 2]> {
        let mut state = self.lock();
        state.playing |= state.samples.len() >= self.reserve;
        let next = |_| {
            if state.playing {
                match state.samples.pop_front() {
                    Some(sample) => state.last = sample,
                    None => state.playing = false,
                }
            }
            state.last
        };
        (0..count).map(next).collect()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ramp(values: std::ops::Range<i16>) -> Vec<[i16; 2]> {
        values.map(|value| [value, -value]).collect()
    }

    #[test]
    fn it_waits_for_a_reserve_and_holds_its_level_through_a_gap() {
        let queue = Queue::new(1000);
        queue.push(&ramp(1..41));
        assert_eq!(queue.take(5), [[0, 0]; 5]);
        queue.push(&ramp(41..61));
        assert_eq!(queue.take(59), ramp(1..60));
        assert_eq!(queue.take(3), [[60, -60]; 3]);
        queue.push(&ramp(61..81));
        assert_eq!(queue.take(1), [[60, -60]]);
    }

    #[test]
    fn a_backlog_is_dropped() {
        let queue = Queue::new(1000);
        queue.push(&ramp(0..300));
        assert_eq!(queue.take(60), ramp(240..300));
    }
}
