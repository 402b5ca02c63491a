//! Sound output. The emulator fills a queue, and the sound system empties it from its own thread.

#[cfg_attr(target_os = "linux", path = "pulse.rs")]
#[cfg_attr(not(target_os = "linux"), path = "cpal.rs")]
mod output;
mod queue;

use std::sync::Arc;

use queue::Queue;

/// The default sound output, open until this is dropped.
pub struct Speaker {
    queue: Arc<Queue>,
    _stream: output::Stream,
}

impl Speaker {
    /// The error says why there is no sound.
    pub fn open(sample_rate: u32) -> Result<Speaker, String> {
        let queue = Arc::new(Queue::new(sample_rate));
        let stream = output::open(sample_rate, Arc::clone(&queue))?;
        Ok(Speaker {
            queue,
            _stream: stream,
        })
    }

    /// Never waits, so a sound system that stalls or dies cannot hold up the game.
    pub fn queue(&self, samples: &[[i16; 2]]) {
        self.queue.push(samples);
    }
}
