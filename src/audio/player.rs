//! Plays effects from the interrupt, and mixes them with the music.

use core::cell::UnsafeCell;

use super::effect::{Effect, NOISE, Step, TONE};
use super::music;
use crate::hw::psg::{self, Channel};
use crate::interrupt::{Band, Tick, free};
use crate::rt::Volatile;

/// What the main program has asked of a channel since the last frame.
struct Request {
    stop: Volatile<bool>,
    effect: Volatile<Option<&'static Effect>>,
}

/// Channel A's bits in the mixer.
const FIRST_CHANNEL: u8 = 0x09;

static REQUESTS: [Request; 3] = [const {
    Request {
        stop: Volatile::new(false),
        effect: Volatile::new(None),
    }
}; 3];
static HAS_REQUESTS: Volatile<bool> = Volatile::new(false);
/// The two mixer bits of each channel that an effect is playing on.
static BUSY: Volatile<u8> = Volatile::new(0);

/// Plays `effect` on `channel` from the next frame, unless one of higher priority has it.
#[inline(never)]
pub fn play(channel: Channel, effect: &'static Effect) {
    let request = &REQUESTS[channel as usize].effect;
    free(|| {
        if request
            .read()
            .is_none_or(|it| it.priority <= effect.priority)
        {
            request.write(Some(effect));
        }
        HAS_REQUESTS.write(true);
    });
}

/// Ends the effect on `channel`, whatever its priority.
#[inline(never)]
pub fn stop(channel: Channel) {
    let request = &REQUESTS[channel as usize];
    free(|| {
        request.stop.write(true);
        request.effect.write(None);
        HAS_REQUESTS.write(true);
    });
}

/// Ends every effect.
pub fn stop_all() {
    for channel in Channel::ALL {
        stop(channel);
    }
}

/// Whether an effect is playing on `channel`, or about to.
pub fn is_playing(channel: Channel) -> bool {
    let request = &REQUESTS[channel as usize];
    free(|| request.effect.read().is_some() || !request.stop.read() && is_busy(channel))
}

pub(super) fn is_busy(channel: Channel) -> bool {
    BUSY.read() & channel.bit() != 0
}

struct Voice {
    /// The step being played, its `frames` counting those still to come.
    step: Step,
    rest: &'static [Step],
    priority: u8,
}

struct Player {
    voices: [Voice; 3],
    /// What the effects want of the mixer: a set bit is a source that is on.
    sources: u8,
    /// As last written, with its top two bits set; 0 if it is not known.
    mixer: u8,
}

struct InterruptOnly(UnsafeCell<Player>);

// SAFETY: only `advance` uses it, which runs in the interrupt.
unsafe impl Sync for InterruptOnly {}

static PLAYER: InterruptOnly = InterruptOnly(UnsafeCell::new(Player {
    voices: [const {
        Voice {
            step: Step::rest(),
            rest: &[],
            priority: 0,
        }
    }; 3],
    sources: 0,
    mixer: 0,
}));

/// The interrupt's part: call it from the handler. It plays one frame of effects and music at [`Band::Line86`], and
/// leaves the chip alone while there is nothing to play.
#[inline(always)]
pub fn tick(tick: Tick) {
    if tick.band() == Band::Line86 {
        advance(tick);
    }
}

#[inline(never)]
fn advance(tick: Tick) {
    // SAFETY: a `Tick` shows that this is the interrupt, which does not nest, and nothing here
    // calls back into this function.
    let player = unsafe { &mut *PLAYER.0.get() };
    if HAS_REQUESTS.read() {
        player.take_requests();
    }
    let was_busy = BUSY.read() != 0;
    if was_busy {
        player.sound();
    }
    let mut borrowed = BUSY.read();
    if player.sources & NOISE != 0 {
        borrowed |= music::NOISE_GENERATOR;
    }
    let Some(song) = music::advance(tick, borrowed).or(was_busy.then_some(0)) else {
        // Meanwhile the program may set the mixer itself.
        player.mixer = 0;
        return;
    };
    let mixer = !(song & !borrowed | player.sources);
    if mixer != player.mixer {
        player.mixer = mixer;
        psg::write_in_interrupt(psg::MIXER, mixer & 0x3F);
    }
}

impl Player {
    #[inline(never)]
    fn sound(&mut self) {
        let busy = BUSY.read();
        let (mut channel, mut bits) = (0, FIRST_CHANNEL);
        for voice in &mut self.voices {
            if busy & bits != 0 {
                if voice.step.frames == 0 {
                    voice.next_step(bits);
                    self.sources = self.sources & !bits | voice.step.sources & bits;
                }
                voice.sound(channel);
            }
            channel += 1;
            bits <<= 1;
        }
    }

    #[inline(never)]
    fn take_requests(&mut self) {
        HAS_REQUESTS.write(false);
        let mut bits = FIRST_CHANNEL;
        for (voice, request) in self.voices.iter_mut().zip(&REQUESTS) {
            if request.stop.read() {
                request.stop.write(false);
                voice.begin(&Effect::new(0, &[]));
            }
            if let Some(effect) = request.effect.read() {
                request.effect.write(None);
                if effect.priority >= voice.priority || voice.is_over() {
                    voice.begin(effect);
                    BUSY.write(BUSY.read() | bits);
                }
            }
            bits <<= 1;
        }
    }
}

impl Voice {
    #[inline(always)]
    fn is_over(&self) -> bool {
        self.step.frames == 0 && self.rest.is_empty()
    }

    #[inline(always)]
    fn begin(&mut self, effect: &Effect) {
        self.step.frames = 0;
        self.rest = effect.steps;
        self.priority = effect.priority;
    }

    /// Moves to the next step, or falls silent and gives up the channel that has these mixer bits.
    #[inline(always)]
    fn next_step(&mut self, bits: u8) {
        let step = if let [step, rest @ ..] = self.rest {
            self.rest = rest;
            step
        } else {
            BUSY.write(BUSY.read() & !bits);
            &const { Step::rest() }
        };
        self.step = *step;
        if self.step.sources & NOISE != 0 {
            psg::write_in_interrupt(psg::NOISE, self.step.noise);
        }
    }

    #[inline(always)]
    fn sound(&mut self, channel: u8) {
        let step = &mut self.step;
        step.frames = step.frames.wrapping_sub(1);
        psg::write_in_interrupt(psg::VOLUME_A + channel, step.volume >> 4);
        step.volume = step.volume.saturating_add_signed(step.fade);
        if step.sources & TONE != 0 {
            let [low, high] = step.period.to_le_bytes();
            step.period = step.period.wrapping_add_signed(step.slide);
            psg::write_in_interrupt(2 * channel, low);
            psg::write_in_interrupt(2 * channel + 1, high & 0x0F);
        }
    }
}
