//! The 300 Hz interrupt, and sharing data with it.
//!
//! A program names all of its interrupt work in one handler, in the order that it wants. Whatever
//! it does not name is not linked.
//!
//! ```no_run
//! use rustrad::hw::{Colour, gate_array};
//! use rustrad::interrupt::{self, Band};
//! use rustrad::{audio, input};
//!
//! interrupt::start(|tick| {
//!     match tick.band() {
//!         Band::Vsync => gate_array::set_pen(0, Colour::SkyBlue),
//!         Band::Line138 => gate_array::set_pen(0, Colour::Green),
//!         _ => {}
//!     }
//!     input::scan(tick);
//!     audio::tick(tick);
//! });
//! ```

use core::marker::PhantomData;
use core::mem::transmute;
use core::ptr::NonNull;
use core::sync::atomic::{AtomicBool, Ordering};

pub use super::mask::free;
use super::mask::{self, disable, enable};
pub(crate) use super::mask::{
    Hold, STATE, State, ports_without_handler, uninterrupted, without_handler,
};
pub use super::volatile::Shared;
use super::{Volatile, overdue, vsync};
use crate::{z80_asm, z80_global_asm};

z80_global_asm!(include_str!("../../asm/interrupt.asm"));

/// One of the six interrupts of a frame, which are 52 lines (3,328 NOPs) apart.
///
/// They are named for the line where they come on the standard screen, whose picture is lines 0 to
/// 199 of 312.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Band {
    /// Line 242, while the beam flies back. A frame is counted from here.
    Vsync,
    /// In the top border.
    Line294,
    /// In the picture's fifth character row.
    Line34,
    /// In its eleventh.
    Line86,
    /// In its eighteenth.
    Line138,
    /// In its twenty-fourth, ten lines before its end.
    Line190,
}

impl Band {
    /// 0 for [`Band::Vsync`] to 5 for [`Band::Line190`].
    pub const fn index(self) -> usize {
        self as usize
    }
}

/// What a handler is given. It cannot leave the handler, so it proves that its holder runs there.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    band: Band,
    not_send: PhantomData<*const ()>,
}

impl Tick {
    /// Which of the frame's interrupts this is.
    pub const fn band(self) -> Band {
        self.band
    }
}

/// The last interrupt taken.
pub(super) static BAND: Volatile<Band> = Volatile::new(Band::Vsync);
/// How often that has been [`Band::Vsync`].
pub(super) static FRAMES: Volatile<u16> = Volatile::new(0);
/// How often the count of frames has wrapped.
pub(super) static WRAPS: Volatile<u16> = Volatile::new(0);

// In a program that never sets one of these, the optimiser leaves it out.
pub(super) static COUNTS_WRAPS: AtomicBool = AtomicBool::new(false);
static SOUND_IS_AT_VSYNC: AtomicBool = AtomicBool::new(false);
static IS_AWAITED: AtomicBool = AtomicBool::new(false);
static IS_TOP_AWAITED: AtomicBool = AtomicBool::new(false);

/// For the handler to call at VSYNC, if this frame has splits that are timed from its interrupts.
/// `from_top` says that some wait from that of line 294.
pub(crate) fn keep_on_time(from_top: bool) {
    mask::start_deferring();
    IS_TOP_AWAITED.store(from_top, Ordering::Relaxed);
    IS_AWAITED.store(true, Ordering::Relaxed);
}

/// Whether it has. A kernel must then hold interrupts off for no more than a few NOPs.
#[inline(always)] // So that it folds away before the kernels are weighed.
pub(crate) fn must_be_on_time() -> bool {
    IS_AWAITED.load(Ordering::Relaxed)
}

/// As [`must_be_on_time`], and interrupts are on, so a kernel may end with `ei` and need not ask.
#[inline(always)] // As above.
pub(crate) fn is_on_and_awaited() -> bool {
    must_be_on_time() && STATE.get() == State::On
}

/// As [`must_be_on_time`], for the interrupt of line 294.
#[inline(always)] // As above.
pub(crate) fn is_top_awaited() -> bool {
    IS_TOP_AWAITED.load(Ordering::Relaxed) && must_be_on_time()
}

/// Where a frame of sound is played.
#[inline(always)]
pub(crate) fn sound_band() -> Band {
    match SOUND_IS_AT_VSYNC.load(Ordering::Relaxed) {
        true => Band::Vsync,
        false => Band::Line86,
    }
}

/// For splits that leave too little of sound's usual band.
pub(crate) fn play_sound_at_vsync(at_vsync: bool) {
    SOUND_IS_AT_VSYNC.store(at_vsync, Ordering::Relaxed);
}

/// Turns interrupts on at the next VSYNC, with `handler` called six times a frame. If they are on
/// already, it replaces the handler at once.
///
/// The handler is a function, or a closure that captures nothing: it shares data through statics
/// such as [`Shared`]. It must return within 52 lines.
///
/// # Panics
/// Inside [`free`] or a handler.
pub fn start<H: Fn(Tick) + Copy + Sync + 'static>(_handler: H) {
    const {
        assert!(
            size_of::<H>() == 0,
            "an interrupt handler must be a function, or a closure that captures nothing"
        );
    }
    let state = STATE.get();
    assert!(
        state != State::Held,
        "interrupts cannot start in a critical section"
    );
    if state == State::NotStarted {
        // The request that is waiting by now is then taken as the frame's first.
        vsync::wait_for_vsync();
    }
    disable();
    // SAFETY: &0038 is below the program and kept for this jump. `root` is what the entry needs, and
    // no critical section is open.
    unsafe {
        z80_asm!(
            ";banks offscreen", "ld hl,{root}",
            "ld (__interrupt_call+1),hl",
            "ld a,&C3",
            "ld (&0038),a",
            "ld hl,__interrupt",
            "ld (&0039),hl",
            root = sym root::<H>,
            out("a") _,
            out("hl") _,
        );
        STATE.set(State::On);
        enable();
    }
}

/// The section makes the back end save exactly the registers that this and its callees use.
#[cfg_attr(cpc, unsafe(link_section = ".text.interrupt"))]
fn root<H: Fn(Tick) + Copy>() {
    if mask::defers_handler() {
        return;
    }
    // SAFETY: the CPU has turned interrupts off, and the entry turns them on again afterwards.
    unsafe { STATE.set(State::Held) };
    // Counting alone would drift, and VSYNC alone is missed when the interrupt is taken late.
    let next = BAND.read() as u8 + 1;
    let band = if next > Band::Line190 as u8 || vsync::in_vsync() {
        let frames = FRAMES.read().wrapping_add(1);
        FRAMES.write(frames);
        if frames == 0 && COUNTS_WRAPS.load(Ordering::Relaxed) {
            WRAPS.write(WRAPS.read().wrapping_add(1));
        }
        IS_AWAITED.store(false, Ordering::Relaxed);
        overdue::count_frame();
        Band::Vsync
    } else {
        // SAFETY: `next` was just found to be one of the six.
        unsafe { transmute::<u8, Band>(next) }
    };
    BAND.write(band);
    // SAFETY: `start` was given an `H`, which has no bytes and may be copied.
    let handler = unsafe { NonNull::<H>::dangling().read() };
    handler(Tick {
        band,
        not_send: PhantomData,
    });
    // SAFETY: as above.
    unsafe { STATE.set(State::On) };
}

/// The low byte of the count of frames, which the interrupt cannot tear.
pub(crate) fn frame_number() -> u8 {
    FRAMES.read() as u8
}

/// The last interrupt taken.
pub(crate) fn band() -> Band {
    BAND.read()
}

/// The last interrupt taken, which tells roughly where the beam is, and so how much of a pass is left.
/// `None` unless interrupts are on.
pub fn last_band() -> Option<Band> {
    (STATE.get() == State::On).then(band)
}

/// If interrupts are on, waits for as long as the last one taken is `band`.
pub(crate) fn leave_band(band: Band) {
    while STATE.get() == State::On && BAND.read() == band {}
}

/// If interrupts are on, waits until the beam is between lines 34 and 190.
pub(crate) fn wait_for_picture() {
    while !(Band::Line34..Band::Line190).contains(&BAND.read()) && STATE.get() == State::On {}
}

/// Holds interrupts off from the start of a VSYNC, before the handler has run for it.
pub(crate) fn hold_at_vsync() -> Hold {
    loop {
        vsync::wait_for_vsync();
        let hold = Hold::new();
        // A long handler before it can hide the two lines between VSYNC and its interrupt.
        if BAND.read() != Band::Vsync {
            return hold;
        }
    }
}
