//! Plays effects from the interrupt.

use core::cell::UnsafeCell;

use super::effect::{Effect, NOISE, Step, TONE};
use crate::hw::psg::{self, Channel};
use crate::interrupt::{Band, Tick, free};
use crate::rt::Volatile;

/// What the main program has asked of a channel since the last frame.
struct Request {
    stop: Volatile<bool>,
    effect: Volatile<Option<&'static Effect>>,
}

static REQUESTS: [Request; 3] = [const {
    Request {
        stop: Volatile::new(false),
        effect: Volatile::new(None),
    }
}; 3];
static HAS_REQUESTS: Volatile<bool> = Volatile::new(false);
/// A bit for each channel that an effect is playing on.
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
    free(|| {
        request.effect.read().is_some() || !request.stop.read() && BUSY.read() & channel.bit() != 0
    })
}

struct Voice {
    /// The step being played, its `frames` counting those still to come.
    step: Step,
    rest: &'static [Step],
    priority: u8,
}

struct Player {
    voices: [Voice; 3],
    /// The mixer, inverted: a set bit is a source that is on.
    sources: u8,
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
}));

/// The interrupt's part: call it from the handler. It plays one frame at [`Band::Line86`], and
/// leaves the chip alone while there is nothing to play.
#[inline(always)]
pub fn tick(tick: Tick) {
    if tick.band() == Band::Line86 {
        advance(tick);
    }
}

#[inline(never)]
fn advance(_: Tick) {
    // SAFETY: a `Tick` shows that this is the interrupt, which does not nest, and nothing here
    // calls back into this function.
    let player = unsafe { &mut *PLAYER.0.get() };
    if HAS_REQUESTS.read() {
        player.take_requests();
    }
    let busy = BUSY.read();
    if busy == 0 {
        return;
    }
    let before = player.sources;
    let (mut channel, mut bit) = (0, 1);
    for voice in &mut player.voices {
        if busy & bit != 0 {
            if voice.step.frames == 0 {
                let sources = voice.next_step(bit);
                player.sources = player.sources & !(bit | bit << 3) | sources;
            }
            voice.sound(channel);
        }
        channel += 1;
        bit <<= 1;
    }
    if player.sources != before {
        psg::write_in_interrupt(psg::MIXER, player.sources ^ 0x3F);
    }
}

impl Player {
    #[inline(always)]
    fn take_requests(&mut self) {
        HAS_REQUESTS.write(false);
        let mut bit = 1;
        for (voice, request) in self.voices.iter_mut().zip(&REQUESTS) {
            if request.stop.read() {
                request.stop.write(false);
                voice.begin(&Effect::new(0, &[]));
            }
            if let Some(effect) = request.effect.read() {
                request.effect.write(None);
                if effect.priority >= voice.priority {
                    voice.begin(effect);
                    BUSY.write(BUSY.read() | bit);
                }
            }
            bit <<= 1;
        }
    }
}

impl Voice {
    #[inline(always)]
    fn begin(&mut self, effect: &Effect) {
        self.step.frames = 0;
        self.rest = effect.steps;
        self.priority = effect.priority;
    }

    /// Moves to the next step, or gives up the channel. Returns the sources that `bit` now needs.
    #[inline(always)]
    fn next_step(&mut self, bit: u8) -> u8 {
        let [step, rest @ ..] = self.rest else {
            BUSY.write(BUSY.read() & !bit);
            self.priority = 0;
            self.step = Step::rest();
            return 0;
        };
        self.step = *step;
        self.rest = rest;
        let mut sources = if step.sources & TONE != 0 { bit } else { 0 };
        if step.sources & NOISE != 0 {
            psg::write_in_interrupt(psg::NOISE, step.noise);
            sources |= bit << 3;
        }
        sources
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
