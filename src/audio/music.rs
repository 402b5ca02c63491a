//! Plays a packed song from the interrupt. `asm/music.asm` does the decoding.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;
use core::ptr::null;

use super::player;
use crate::hw::psg::{self, Channel};
use crate::interrupt::{Tick, free};
use crate::z80_asm;

/// Three tones, three levels, the noise, and the envelope's period and shape.
const STREAMS: usize = 9;
const LEVELS: usize = 3;
const NOISE: usize = 6;
/// The noise stream's last value in a song that does not loop.
const FINISHED: u8 = 0x60;
/// In a mask of what effects have borrowed, the noise generator. The other bits are the mixer's.
pub(super) const NOISE_GENERATOR: u8 = 0x40;

/// A song, from [`include_song!`](crate::assets::include_song).
#[derive(Clone, Copy, Debug)]
pub struct Song(&'static [u8]);

impl Song {
    /// # Safety
    /// The bytes must come from `rustrad_assets::Song::pack`: the player follows the offsets in them.
    #[doc(hidden)]
    pub const unsafe fn from_packed(bytes: &'static [u8]) -> Self {
        Self(bytes)
    }

    /// The bytes that it takes.
    pub const fn size(&self) -> usize {
        self.0.len()
    }
}

#[repr(C)]
struct Stream {
    wait: u8,
    tokens_left: u8,
    depth: u8,
    next: *const u8,
    value: [u8; 2],
    repeats: [MaybeUninit<u8>; 17],
}

#[repr(C, align(256))]
struct Decoder {
    streams: [Stream; STREAMS],
    periods: *const u8,
    borrowed: u8,
    sources: u8,
}

#[cfg(cpc)]
const _: () = assert!(size_of::<Stream>() == 24 && size_of::<Decoder>() == 256);

#[repr(transparent)]
struct Guarded<T>(UnsafeCell<T>);

// SAFETY: these statics are used only with interrupts off.
unsafe impl<T> Sync for Guarded<T> {}

/// Not volatile, so that in a program that never starts a song the optimiser sees that it stays
/// false, and drops the decoder.
static IS_ON: Guarded<bool> = Guarded(UnsafeCell::new(false));

static DECODER: Guarded<Decoder> = Guarded(UnsafeCell::new(Decoder {
    streams: [const {
        Stream {
            wait: 0,
            tokens_left: 0,
            depth: 0,
            next: null(),
            value: [0; 2],
            repeats: [MaybeUninit::zeroed(); 17],
        }
    }; STREAMS],
    periods: null(),
    borrowed: 0,
    sources: 0,
}));

/// Starts `song` from its beginning in the next frame, in place of any other.
#[inline(never)]
pub fn play_music(song: &Song) {
    let start = song.0.as_ptr();
    // SAFETY: interrupts are off. A song starts with the offset of each stream, then its periods.
    free(|| unsafe {
        let decoder = &mut *DECODER.0.get();
        let mut offsets = start.cast::<[u8; 2]>();
        for stream in &mut decoder.streams {
            stream.wait = 1;
            stream.depth = 0;
            stream.next = start.add(u16::from_le_bytes(offsets.read()).into());
            // No period has this high byte, so the first one is written whole.
            stream.value = [0, 0xFF];
            offsets = offsets.add(1);
        }
        decoder.periods = offsets.cast();
        decoder.sources = 0;
        *IS_ON.0.get() = true;
    });
}

/// Stops the song. Effects play on.
#[inline(never)]
pub fn stop_music() {
    // SAFETY: interrupts are off.
    free(|| unsafe { *IS_ON.0.get() = false });
    for channel in Channel::ALL {
        free(|| {
            if !player::is_busy(channel) {
                psg::set_volume(channel, 0);
            }
        });
    }
}

/// Whether a song has been started, and has neither been stopped nor come to its end.
pub fn is_music_playing() -> bool {
    // SAFETY: interrupts are off.
    free(|| unsafe { *IS_ON.0.get() && (*DECODER.0.get()).streams[NOISE].value[0] != FINISHED })
}

/// Plays one frame, if a song is on, on all that is not `borrowed`. Returns the sources that it wants.
#[inline(always)]
pub(super) fn advance(_: Tick, borrowed: u8) -> Option<u8> {
    let decoder = DECODER.0.get();
    // SAFETY: a `Tick` shows that interrupts are off, and `play_music` has set the decoder up.
    unsafe {
        if !*IS_ON.0.get() {
            return None;
        }
        let returned = (*decoder).borrowed & !borrowed;
        (*decoder).borrowed = borrowed;
        if returned != 0 {
            restore(&*decoder, returned);
        }
        music_frame();
        Some((*decoder).sources)
    }
}

/// # Safety
/// Interrupts must be off, and the decoder be set up.
#[inline(always)]
unsafe fn music_frame() {
    // SAFETY: the caller's promise. It writes only the decoder, and leaves the PPI idle.
    unsafe {
        z80_asm!(
            include_str!("../../asm/music.asm"),
            DECODER = sym DECODER,
            out("a") _, out("bc") _, out("de") _, out("hl") _,
            options(stack = 8),
        );
    }
}

/// The decoder writes only changes, so what an effect gives back must first be brought up to date.
#[inline(never)]
fn restore(decoder: &Decoder, returned: u8) {
    let (tones, levels) = decoder.streams.split_at(LEVELS);
    let (mut channel, mut bit) = (0, 1);
    for (tone, level) in tones.iter().zip(levels) {
        if returned & bit != 0 {
            psg::write_in_interrupt(2 * channel, tone.value[0]);
            psg::write_in_interrupt(2 * channel + 1, tone.value[1] & 0x0F);
            psg::write_in_interrupt(psg::VOLUME_A + channel, level.value[0] & 0x1F);
        }
        channel += 1;
        bit <<= 1;
    }
    if returned & NOISE_GENERATOR != 0 {
        psg::write_in_interrupt(psg::NOISE, decoder.streams[NOISE].value[0] & 0x1F);
    }
}
