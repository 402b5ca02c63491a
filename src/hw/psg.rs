//! The AY-3-8912 sound chip. For effects that play by themselves, see [`audio`](crate::audio).
//!
//! ```no_run
//! use rustrad::hw::psg::{self, Channel, Mixer};
//!
//! psg::set_tone(Channel::B, psg::period(440));
//! psg::set_mixer(Mixer::OFF.tone(Channel::B, true));
//! psg::set_volume(Channel::B, 12);
//! ```

use crate::rt::interrupt::ports_without_handler;
use crate::z80_asm;

pub(crate) const NOISE: u8 = 6;
pub(crate) const MIXER: u8 = 7;
pub(crate) const VOLUME_A: u8 = 8;
pub(crate) const ENVELOPE_PERIOD: u8 = 11;
pub(crate) const ENVELOPE_SHAPE: u8 = 13;
pub(crate) const USE_ENVELOPE: u8 = 16;

/// The longest tone period, which gives 15 Hz.
pub const MAX_PERIOD: u16 = 0x0FFF;
/// The loudest volume.
pub const MAX_VOLUME: u8 = 15;

/// One of the three voices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Channel {
    /// On the left.
    A,
    /// In the middle.
    B,
    /// On the right.
    C,
}

impl Channel {
    /// All three.
    pub const ALL: [Self; 3] = [Self::A, Self::B, Self::C];

    pub(crate) const fn bit(self) -> u8 {
        match self {
            Self::A => 1,
            Self::B => 2,
            Self::C => 4,
        }
    }
}

/// Which channels play their tone, and which the noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mixer(u8);

impl Mixer {
    /// No tone and no noise anywhere. Bit 6 is clear, here and always, or the keyboard would stop.
    pub const OFF: Self = Self(0x3F);

    /// With `channel`'s tone on or off.
    #[must_use]
    pub const fn tone(self, channel: Channel, on: bool) -> Self {
        self.switch(channel.bit(), on)
    }

    /// With the noise on or off in `channel`.
    #[must_use]
    pub const fn noise(self, channel: Channel, on: bool) -> Self {
        self.switch(channel.bit() << 3, on)
    }

    const fn switch(self, bit: u8, on: bool) -> Self {
        Self(if on { self.0 & !bit } else { self.0 | bit })
    }
}

/// How the envelope moves the volume. A ramp takes 256 NOPs for each unit of its period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Envelope {
    /// Falls, again and again.
    FallingSaw = 8,
    /// Falls once, and stays silent.
    Fall,
    /// Falls and rises, again and again.
    FallingTriangle,
    /// Falls once, then stays loud.
    FallThenLoud,
    /// Rises, again and again.
    RisingSaw,
    /// Rises once, and stays loud.
    Rise,
    /// Rises and falls, again and again.
    RisingTriangle,
    /// Rises once, then stays silent.
    RiseThenSilent,
}

/// The tone period nearest to a pitch. It divides, so use it in constants.
pub const fn period(hertz: u16) -> u16 {
    if hertz <= 62_500 / MAX_PERIOD {
        MAX_PERIOD
    } else {
        ((62_500 + hertz as u32 / 2) / hertz as u32) as u16
    }
}

/// Sets a channel's pitch to 62,500 / `period` Hz. Only the low 12 bits count.
pub fn set_tone(channel: Channel, period: u16) {
    write_word(2 * channel as u8, period & MAX_PERIOD);
}

/// Sets a channel's volume, from 0 to 15. More counts as 15.
pub fn set_volume(channel: Channel, volume: u8) {
    write(VOLUME_A + channel as u8, volume.min(MAX_VOLUME));
}

/// Has the envelope set a channel's volume, until the next [`set_volume`].
pub fn use_envelope(channel: Channel) {
    write(VOLUME_A + channel as u8, USE_ENVELOPE);
}

/// Sets the noise, which all channels share, from 1 (a hiss) to 31 (a rumble).
pub fn set_noise(period: u8) {
    write(NOISE, period & 0x1F);
}

/// Chooses what each channel plays.
pub fn set_mixer(mixer: Mixer) {
    write(MIXER, mixer.0);
}

/// Starts the envelope, which all channels share, from its beginning.
pub fn set_envelope(shape: Envelope, period: u16) {
    write_word(ENVELOPE_PERIOD, period);
    write(ENVELOPE_SHAPE, shape as u8);
}

/// Sets every volume to 0.
pub fn silence() {
    for channel in Channel::ALL {
        set_volume(channel, 0);
    }
}

/// Exchanges `volumes` with the chip's three. Interrupts must be off.
#[inline(never)] // LLVM would copy assembly of any size.
pub(super) fn swap_volumes(volumes: &mut [u8; 3]) {
    for (register, volume) in (VOLUME_A..).zip(volumes) {
        let old;
        // SAFETY: the ports select only the PPI, which is left idle.
        unsafe {
            z80_asm!(
                include_str!("../../asm/psg_read.asm"),
                inout("a") register => old,
                out("bc") _,
                out("e") _,
                options(nomem),
            );
        }
        write_in_interrupt(register, core::mem::replace(volume, old));
    }
}

fn write_word(register: u8, value: u16) {
    let [low, high] = value.to_le_bytes();
    write(register, low);
    write(register + 1, high);
}

fn write(register: u8, value: u8) {
    ports_without_handler(|| write_in_interrupt(register, value));
}

/// The handler must be held, since the keyboard is read through the same ports.
#[inline(never)] // LLVM would copy assembly of any size.
pub(crate) fn write_in_interrupt(register: u8, value: u8) {
    // SAFETY: the ports select only the PPI, which is left idle.
    unsafe {
        z80_asm!(
            include_str!("../../asm/psg_write.asm"),
            inout("a") register => _,
            in("e") value,
            out("bc") _,
            options(nomem),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_are_rounded_and_stay_in_range() {
        assert_eq!(period(440), 142);
        assert_eq!(period(1000), 63);
        assert_eq!([period(0), period(15), period(16)], [4095, 4095, 3906]);
        assert_eq!(period(u16::MAX), 1);
    }
}
