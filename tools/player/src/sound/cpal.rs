//! Sound on Windows and macOS: the default output device.

use std::sync::Arc;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::Queue;

/// Dropping it ends the sound.
pub type Stream = cpal::Stream;

pub fn open(sample_rate: u32, queue: Arc<Queue>) -> Result<Stream, String> {
    let refused = |cause: cpal::Error| format!("the sound device cannot be used: {cause}");
    let device = cpal::default_host()
        .default_output_device()
        .ok_or("there is no sound device")?;
    // A shared device takes only its own rate and channels.
    let config = device.default_output_config().map_err(refused)?.config();
    let (channels, device_rate) = (usize::from(config.channels), config.sample_rate as usize);
    let sample_rate = sample_rate as usize;

    // `phase` counts in 1/`device_rate` of a sample.
    let (mut phase, mut current) = (0, [0; 2]);
    let fill = move |buffer: &mut [f32], _: &cpal::OutputCallbackInfo| {
        let needed = (phase + buffer.len() / channels * sample_rate) / device_rate;
        let mut samples = queue.take(needed).into_iter();
        for frame in buffer.chunks_exact_mut(channels) {
            phase += sample_rate;
            current = samples
                .by_ref()
                .take(phase / device_rate)
                .last()
                .unwrap_or(current);
            phase %= device_rate;
            let [left, right] = current.map(|level| f32::from(level) / 32768.0);
            match frame {
                [mono] => *mono = (left + right) / 2.0,
                _ => {
                    frame.fill(0.0);
                    frame[..2].copy_from_slice(&[left, right]);
                }
            }
        }
    };
    // If the device goes away, play goes on in silence.
    let stream = device
        .build_output_stream(config, fill, |_| {}, None)
        .map_err(refused)?;
    stream.play().map_err(refused)?;
    Ok(stream)
}
