//! Plays a packed song from the interrupt. `asm/music.asm` does the decoding.

use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::mem::{offset_of, zeroed};

use super::player::{self, CHANNEL_BITS, ENVELOPE_GENERATOR, NOISE_GENERATOR};
use crate::hw::psg;
use crate::interrupt::{Tick, without_handler};
use crate::rt::In;
use crate::rt::far::{self, Bank, Map, Restore, Tag};
use crate::z80_asm;

/// The register of each stream, and what an effect must have borrowed to keep the stream from it.
/// The first four are periods, which have the next register too.
static ROUTES: [(u8, u8); 10] = [
    (0, CHANNEL_BITS),
    (2, CHANNEL_BITS << 1),
    (4, CHANNEL_BITS << 2),
    (psg::ENVELOPE_PERIOD, ENVELOPE_GENERATOR),
    (psg::NOISE, NOISE_GENERATOR),
    (psg::MIXER, 0xFF),
    (psg::VOLUME_A, CHANNEL_BITS),
    (psg::VOLUME_A + 1, CHANNEL_BITS << 1),
    (psg::VOLUME_A + 2, CHANNEL_BITS << 2),
    (psg::ENVELOPE_SHAPE, ENVELOPE_GENERATOR),
];
const NOISE: usize = 4;
const MIXER: usize = 5;
/// The CPC's chip lacks the port that this register is for. A stream that must not be heard writes
/// there, which spares the decoder a test for each write.
const NOWHERE: u8 = 15;
/// The noise stream's last value in a song that does not loop.
const FINISHED: u8 = 0x60;
/// The interrupt's rate, in the half hertz that a song's is in.
const INTERRUPT_RATE: u16 = 600;

/// A song, from [`include_song!`](crate::assets::include_song). The parameter is for one that lies [`In`] a pack.
#[derive(Clone, Copy)]
pub struct Song<L = In<'static>> {
    bytes: &'static [u8],
    bank: Bank,
    /// [`RATE`], unless it plays at 50 Hz. In a program with only such songs nothing then leads to
    /// that static, so the optimiser drops all that tests it.
    rate: Option<&'static Guarded<u16>>,
    life: PhantomData<L>,
}

impl Song {
    /// # Safety
    /// The bytes must come from `rustrad_assets::Song::pack`: the player follows the offsets in them.
    #[doc(hidden)]
    pub const unsafe fn from_packed(bytes: &'static [u8]) -> Self {
        let rate = match bytes {
            [0, 0, ..] => None,
            _ => Some(&RATE),
        };
        Self {
            bytes,
            bank: Bank::ANY,
            rate,
            life: PhantomData,
        }
    }

    /// The same, for bytes that may then lie in a bank.
    ///
    /// # Safety
    /// As for [`from_packed`](Self::from_packed).
    #[doc(hidden)]
    pub const unsafe fn from_far(tag: &'static Tag<[u8]>) -> Self {
        Self {
            bank: tag.bank(),
            // SAFETY: the caller's promise.
            ..unsafe { Self::from_packed(tag.data) }
        }
    }
}

impl Song<In<'_>> {
    /// The bytes that it takes.
    pub const fn size(&self) -> usize {
        self.bytes.len()
    }
}

impl core::fmt::Debug for Song<In<'_>> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Song({} bytes)", self.size())
    }
}

#[repr(C)]
struct Stream {
    /// For each repeat that is open, from the end: the tokens left and the address outside it.
    repeats: [u8; 15],
    /// The low byte of the address of the innermost, or of this field if there is none.
    innermost: u8,
    /// `0x80` more than the frames still to wait.
    wait: u8,
    tokens_left: u8,
    next: *const u8,
    register: u8,
    value: [u8; 2],
    high_register: u8,
}

#[repr(C, align(256))]
struct Decoder {
    streams: [Stream; ROUTES.len()],
    /// The table's tokens start at `0x40`, so this is 128 bytes before it.
    periods: *const u8,
    borrowed: u8,
    /// Grows by the song's rate in each interrupt; 0 until the song's first frame.
    phase: u16,
    /// Under this the song is in view.
    map: Map,
}

#[cfg(cpc)]
const _: () = assert!(size_of::<Stream>() == 24 && size_of::<Decoder>() == 256);

#[repr(transparent)]
struct Guarded<T>(UnsafeCell<T>);

// SAFETY: these statics are used only by the handler, or while it is held.
unsafe impl<T> Sync for Guarded<T> {}

/// Not volatile, so that in a program that never starts a song the optimiser sees that it stays
/// false, and drops the decoder.
static IS_ON: Guarded<bool> = Guarded(UnsafeCell::new(false));
/// The decoder is set up, and waits to go on. This too is dropped from a program that never sets it.
static IS_PAUSED: Guarded<bool> = Guarded(UnsafeCell::new(false));
/// That of the song that is on, in half hertz; 0 for 50 Hz.
static RATE: Guarded<u16> = Guarded(UnsafeCell::new(0));
// SAFETY: it has only integers and raw pointers.
static DECODER: Guarded<Decoder> = Guarded(UnsafeCell::new(unsafe { zeroed() }));

/// Starts `song` from its beginning in the next frame, in place of any other. Loading a
/// [pack](crate::pack) stops it.
pub fn play_music(song: &Song<In<'_>>) {
    let start = song.bytes.as_ptr();
    // SAFETY: the handler is held, and the arguments are one song's.
    without_handler(|| unsafe { set_up(song.bank.map(), start, song.rate) });
}

far::scope! {
    /// # Safety
    /// The handler must be held, and the arguments be those of one song.
    #[cfg_attr(not(cpc_banks), inline(always))]
    unsafe fn set_up(map: Map, start: *const u8, rate: Option<&Guarded<u16>>) {
        let _restore = Restore::new();
        // SAFETY: the caller's promise. A song starts with its rate, the offset of each stream, and its periods.
        unsafe {
            let decoder = &mut *DECODER.0.get();
            decoder.map = map;
            let start = map.select(start);
            let mut words = start.cast::<[u8; 2]>();
            *RATE.0.get() = 0;
            if let Some(rate) = rate {
                *rate.0.get() = u16::from_le_bytes(words.read());
                decoder.phase = 0;
            }
            for (stream, &(register, _)) in decoder.streams.iter_mut().zip(&ROUTES) {
                words = words.add(1);
                stream.innermost = (&raw const stream.innermost).addr() as u8;
                stream.wait = 0x80;
                stream.tokens_left = 0;
                stream.next = start.add(u16::from_le_bytes(words.read()).into());
                stream.register = register;
                // No first period has this high byte, so it is written whole.
                stream.value = [0, 0xFF];
                stream.high_register = register + 1;
            }
            decoder.periods = words.add(1).wrapping_sub(0x40).cast();
            decoder.borrowed = 0;
            (*IS_ON.0.get(), *IS_PAUSED.0.get()) = (true, false);
        }
    }
}

/// Stops the song. Effects play on.
pub fn stop_music() {
    without_handler(|| {
        // SAFETY: the handler is held.
        unsafe { (*IS_ON.0.get(), *IS_PAUSED.0.get(), *RATE.0.get()) = (false, false, 0) };
        silence();
    });
}

/// Silences the song, if one is on, and keeps its place for [`resume_music`]. Effects play on.
pub fn pause_music() {
    // SAFETY: the handler is held.
    without_handler(|| unsafe {
        if *IS_ON.0.get() {
            (*IS_ON.0.get(), *IS_PAUSED.0.get()) = (false, true);
            // Effects may now change any register, so it is as if they had borrowed them all.
            reroute(&mut *DECODER.0.get(), 0xFF);
            silence();
        }
    });
}

/// As [`stop_music`], but a program that starts no song is spared the code.
pub(crate) fn stop_any_music() {
    // SAFETY: the handler is held.
    if without_handler(|| unsafe { *IS_ON.0.get() || *IS_PAUSED.0.get() }) {
        stop_music();
    }
}

/// Goes on from where [`pause_music`] was called, with the notes that were sounding then; the chip's envelope
/// starts again. It does nothing unless a song is paused: [`play_music`] and [`stop_music`] end a pause.
pub fn resume_music() {
    // SAFETY: the handler is held.
    without_handler(|| unsafe {
        if *IS_PAUSED.0.get() {
            (*IS_ON.0.get(), *IS_PAUSED.0.get()) = (true, false);
            reroute(&mut *DECODER.0.get(), player::borrowed());
        }
    });
}

/// Silences the channels that no effect has. The handler must be held.
fn silence() {
    let busy = player::busy();
    let (mut volume, mut bit) = (psg::VOLUME_A, 1);
    while bit < 8 {
        if busy & bit == 0 {
            psg::write_in_interrupt(volume, 0);
        }
        volume += 1;
        bit <<= 1;
    }
}

/// Whether a song has been started, and has neither been stopped nor come to its end. It may be paused.
pub fn is_music_playing() -> bool {
    // SAFETY: the handler is held.
    without_handler(|| unsafe {
        (*IS_ON.0.get() || *IS_PAUSED.0.get())
            && (*DECODER.0.get()).streams[NOISE].value[0] != FINISHED
    })
}

/// Whether a song is on whose rate is not 50 Hz.
#[inline(always)] // A call would have every interrupt save its registers.
pub(super) fn has_own_rate(_: Tick) -> bool {
    // SAFETY: a `Tick` shows that interrupts are off.
    unsafe { *RATE.0.get() != 0 }
}

/// Whether such a song has a frame in this interrupt. Its first waits for one that it `may_start` in.
#[inline(always)] // A call would have every interrupt save its registers.
pub(super) fn is_due(_: Tick, may_start: bool) -> bool {
    // SAFETY: a `Tick` shows that interrupts are off.
    let (phase, rate) = unsafe { (&mut (*DECODER.0.get()).phase, *RATE.0.get()) };
    if *phase == 0 {
        *phase = may_start.into();
        return may_start;
    }
    *phase += rate;
    let is_due = *phase > INTERRUPT_RATE;
    if is_due {
        *phase -= INTERRUPT_RATE;
    }
    is_due
}

/// Plays one frame, if a song is on.
#[inline(always)] // A call would have every interrupt save its registers.
pub(super) fn advance(tick: Tick) {
    // SAFETY: a `Tick` shows that interrupts are off, and `play_music` has set the decoder up.
    unsafe {
        if *IS_ON.0.get() {
            music_frame(tick);
        }
    }
}

/// # Safety
/// The decoder must be set up.
#[inline(never)] // LLVM would copy assembly of any size.
#[cfg_attr(cpc_banks, unsafe(link_section = ".text.far_scope"))]
unsafe fn music_frame(_: Tick) {
    // SAFETY: the caller's promise. It writes only the decoder, and leaves the PPI idle.
    unsafe {
        z80_asm!(
            include_str!("../../asm/music.asm"),
            DECODER = sym DECODER,
            BANKS = const cfg!(cpc_banks) as u8,
            MAP = const offset_of!(Decoder, map),
            out("a") _, out("bc") _, out("de") _, out("hl") _,
            options(stack = 4),
        );
    }
}

/// What the song wants of the mixer: a set bit is a source that is on.
pub(super) fn sources(_: Tick) -> u8 {
    // SAFETY: a `Tick` shows that interrupts are off.
    unsafe {
        match *IS_ON.0.get() {
            true => !(*DECODER.0.get()).streams[MIXER].value[0],
            false => 0,
        }
    }
}

/// Keeps the song from all that effects have `borrowed`, and gives it back the rest.
pub(super) fn lend(_: Tick, borrowed: u8) {
    // SAFETY: a `Tick` shows that interrupts are off.
    unsafe {
        if *IS_ON.0.get() && (*DECODER.0.get()).borrowed != borrowed {
            reroute(&mut *DECODER.0.get(), borrowed);
        }
    }
}

fn reroute(decoder: &mut Decoder, borrowed: u8) {
    let changed = core::mem::replace(&mut decoder.borrowed, borrowed) ^ borrowed;
    for (stream, route) in decoder.streams.iter_mut().zip(&ROUTES) {
        if changed & route.1 == 0 {
            continue;
        }
        if borrowed & route.1 != 0 {
            (stream.register, stream.high_register) = (NOWHERE, NOWHERE);
        } else if stream.register == NOWHERE {
            restore(stream, route.0);
        }
    }
}

/// The decoder writes only changes, so what an effect gives back must be brought up to date.
fn restore(stream: &mut Stream, register: u8) {
    (stream.register, stream.high_register) = (register, register + 1);
    psg::write_in_interrupt(register, stream.value[0]);
    // Only a period has ever had a high byte written.
    if stream.value[1] != 0xFF || register == psg::ENVELOPE_PERIOD {
        psg::write_in_interrupt(register + 1, stream.value[1]);
    }
}
