//! Plays effects from the interrupt, and mixes them with the music.

use core::cell::UnsafeCell;

use super::effect::{ENVELOPE, Effect, NOISE, RESTART, Step, TONE};
use super::music;
use crate::hw::psg::{self, Channel};
use crate::interrupt::{Tick, sound_band, without_handler};
use crate::rt::Volatile;

/// What the main program has asked of a channel since the last frame.
struct Request {
    stop: Volatile<bool>,
    effect: Volatile<Option<&'static Effect>>,
}

/// Channel A's bits in the mixer.
pub(super) const CHANNEL_BITS: u8 = 0x09;
/// In a mask of what effects have borrowed, these join the mixer's bits.
pub(super) const NOISE_GENERATOR: u8 = 0x40;
pub(super) const ENVELOPE_GENERATOR: u8 = 0x80;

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
pub fn play(channel: Channel, effect: &'static Effect) {
    let request = &REQUESTS[channel as usize].effect;
    without_handler(|| {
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
pub fn stop(channel: Channel) {
    let request = &REQUESTS[channel as usize];
    without_handler(|| {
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
    without_handler(|| {
        request.effect.read().is_some() || !request.stop.read() && busy() & channel.bit() != 0
    })
}

pub(super) fn busy() -> u8 {
    BUSY.read()
}

/// The channels, the noise and the envelope, as far as effects have them.
///
/// # Safety
/// The handler must be held, and the player not be running.
pub(super) unsafe fn borrowed() -> u8 {
    // SAFETY: the caller's promise.
    unsafe { (*PLAYER.0.get()).borrowed }
}

struct Voice {
    /// The step being played, its `frames` counting those still to come.
    step: Step,
    /// Those after it. A raw pointer, as a repeat goes back past its start.
    rest: *const [Step],
    priority: u8,
}

struct Player {
    voices: [Voice; 3],
    /// What the effects want of the mixer: a set bit is a source that is on.
    sources: u8,
    /// The channels, the noise and the envelope, as far as effects have them.
    borrowed: u8,
    /// As last written, with its top two bits set; 0 if it is not known.
    mixer: u8,
}

struct InterruptOnly(UnsafeCell<Player>);

// SAFETY: it is used only by the handler, or while it is held.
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
    borrowed: 0,
    mixer: 0,
}));

/// The interrupt's part: call it from the handler. It plays one frame of effects and music at `Band::Line86`, and
/// leaves the chip alone while there is nothing to play. A song that is not for 50 Hz plays in the other bands too.
#[inline(always)] // A call would have every interrupt save its registers.
pub fn tick(tick: Tick) {
    let effects_are_due = tick.band() == sound_band();
    let music_is_due = match music::has_own_rate(tick) {
        true => music::is_due(tick, effects_are_due),
        false => effects_are_due,
    };
    if effects_are_due || music_is_due {
        if BUSY.read() | u8::from(HAS_REQUESTS.read()) != 0 {
            call_keeping_ix_and_iy(tick, music_is_due);
        } else if music_is_due {
            music::advance(tick);
        }
    }
}

/// Runs [`advance_with_effects`], so that the other interrupts need not save the index registers.
#[inline(always)]
fn call_keeping_ix_and_iy(tick: Tick, music_is_due: bool) {
    // SAFETY: those are the function's arguments, in its registers.
    unsafe {
        crate::z80_asm!(
            ";banks offscreen shallow no-calls no-stores", "push ix : push iy",
            "call {advance}",
            "pop iy : pop ix",
            inout("a") u8::from(music_is_due) => _,
            inout("l") tick.band() as u8 => _,
            out("bc") _,
            out("de") _,
            out("h") _,
            advance = sym advance_with_effects,
            options(stack = 6),
        );
    }
}

fn advance_with_effects(music_is_due: bool, tick: Tick) {
    // SAFETY: a `Tick` shows that this is the interrupt, which does not nest, and nothing here
    // calls back into this function.
    let player = unsafe { &mut *PLAYER.0.get() };
    let effects_are_due = !music::has_own_rate(tick) || tick.band() == sound_band();
    if effects_are_due && HAS_REQUESTS.read() {
        player.take_requests();
    }
    let was_busy = BUSY.read() != 0;
    if effects_are_due && was_busy {
        player.sound();
        music::lend(tick, player.borrowed);
    }
    if music_is_due {
        music::advance(tick);
    }
    if was_busy {
        let mixer = !(music::sources(tick) & !player.borrowed | player.sources) | 0xC0;
        if mixer != player.mixer {
            psg::write_in_interrupt(psg::MIXER, mixer & 0x3F);
        }
        // After the last effect the song, or the program, sets the mixer itself.
        player.mixer = if player.borrowed == 0 { 0 } else { mixer };
    }
}

impl Player {
    fn sound(&mut self) {
        let busy = BUSY.read();
        let (mut channel, mut bits, mut used) = (0, CHANNEL_BITS, 0);
        for voice in &mut self.voices {
            if busy & bits != 0 {
                if voice.step.frames == 0 {
                    voice.next_step(bits);
                    self.sources = self.sources & !bits | voice.step.sources & bits;
                }
                used |= voice.step.sources;
                voice.sound(channel);
            }
            channel += 1;
            bits <<= 1;
        }
        self.borrowed = BUSY.read() | used & ENVELOPE_GENERATOR;
        if used & NOISE != 0 {
            self.borrowed |= NOISE_GENERATOR;
        }
    }

    fn take_requests(&mut self) {
        HAS_REQUESTS.write(false);
        let mut bits = CHANNEL_BITS;
        for (voice, request) in self.voices.iter_mut().zip(&REQUESTS) {
            if request.stop.read() {
                request.stop.write(false);
                voice.begin(&const { Effect::new(0, &[]) });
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
    fn is_over(&self) -> bool {
        self.step.frames == 0 && self.rest.is_empty()
    }

    fn begin(&mut self, effect: &Effect) {
        self.step.frames = 0;
        self.rest = effect.steps;
        self.priority = effect.priority;
    }

    /// Moves to the next step, or falls silent and gives up the channel that has these mixer bits.
    fn next_step(&mut self, bits: u8) {
        let step = if !self.rest.is_empty() {
            let (mut next, mut left) = (self.rest.cast::<Step>(), self.rest.len() - 1);
            // SAFETY: `rest` is in an effect's steps, and `Effect::new` has checked that a repeat's
            // count stays in them.
            unsafe {
                if (*next).frames == 0 {
                    left = usize::from((*next).period);
                    next = next.sub(left);
                }
                self.rest = core::ptr::slice_from_raw_parts(next.add(1), left);
                &*next
            }
        } else {
            BUSY.write(BUSY.read() & !bits);
            &const { Step::rest() }
        };
        // SAFETY: an effect's steps are not in the player. An assignment would allow that they are, slowly.
        unsafe { core::ptr::copy_nonoverlapping(step, &raw mut self.step, 1) };
        if self.step.sources & NOISE != 0 {
            psg::write_in_interrupt(psg::NOISE, self.step.noise);
        }
        if self.step.sources & ENVELOPE != 0 {
            let [low, high] = core::mem::take(&mut self.step.slide).to_le_bytes();
            psg::write_in_interrupt(psg::ENVELOPE_PERIOD, low);
            psg::write_in_interrupt(psg::ENVELOPE_PERIOD + 1, high);
            if self.step.sources & RESTART != 0 {
                psg::write_in_interrupt(psg::ENVELOPE_SHAPE, self.step.volume);
            }
        }
    }

    fn sound(&mut self, channel: u8) {
        let step = &mut self.step;
        step.frames = step.frames.wrapping_sub(1);
        let volume = match step.sources & ENVELOPE {
            0 => step.volume >> 4,
            _ => psg::USE_ENVELOPE,
        };
        psg::write_in_interrupt(psg::VOLUME_A + channel, volume);
        step.volume = step.volume.saturating_add_signed(step.fade);
        if step.sources & TONE != 0 {
            let [low, high] = step.period.to_le_bytes();
            step.period = step.period.wrapping_add_signed(step.slide);
            psg::write_in_interrupt(2 * channel, low);
            psg::write_in_interrupt(2 * channel + 1, high);
        }
    }
}
