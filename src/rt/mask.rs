//! Holding the interrupt off.

use core::cell::UnsafeCell;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Volatile;
use crate::z80_asm;

/// Whether interrupts are on. Each value is the opcode that restores that state, for kernels to use.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum State {
    NotStarted = 0x00,
    /// In a critical section or the handler.
    Held = 0xF3,
    On = 0xFB,
}

/// The state is kept in memory because an NMOS Z80 can misreport it in `ld a,i`.
///
/// It is not volatile: the handler leaves it as it found it, and the optimiser can then remove
/// every critical section that it inlines into a handler or into another critical section.
#[repr(transparent)]
pub(crate) struct StateCell(UnsafeCell<State>);

// SAFETY: one byte on one CPU, which the interrupt leaves as it found it. The host never writes it, since
// the `di` before each write panics there.
unsafe impl Sync for StateCell {}

pub(crate) static STATE: StateCell = StateCell(UnsafeCell::new(State::NotStarted));

impl StateCell {
    pub fn get(&self) -> State {
        // SAFETY: see `Sync` above; no reference to the byte exists.
        unsafe { *self.0.get() }
    }

    /// # Safety
    /// `Held` needs interrupts off or the handler deferred, and `On` may be set only just before they come on.
    pub unsafe fn set(&self, state: State) {
        // SAFETY: as for `get`.
        unsafe { *self.0.get() = state }
    }
}

/// Whether [`without_handler`] leaves interrupts on, as splits on any line need. In a program that has
/// none, the optimiser leaves out all that this leads to.
static DEFERS: AtomicBool = AtomicBool::new(false);
/// The calls of the handler that wait for the end of such a section.
static DEFERRED: Volatile<u8> = Volatile::new(0);

/// From now on, [`without_handler`] delays no interrupt. Only the handler may call it.
pub(super) fn start_deferring() {
    DEFERS.store(true, Relaxed);
}

/// For the interrupt: if it has come in [`without_handler`], leaves its work to the end of that.
#[inline(always)] // A call would have every interrupt save its registers.
pub(super) fn defers_handler() -> bool {
    let is_deferred = STATE.get() == State::Held && DEFERS.load(Relaxed);
    if is_deferred {
        DEFERRED.write(DEFERRED.read().wrapping_add(1));
    }
    is_deferred
}

/// No memory access is moved across it.
fn fence() {
    // SAFETY: it has no instructions.
    unsafe { z80_asm!("") }
}

/// Ends an outermost section, and makes the calls of the handler that it put off.
///
/// # Safety
/// As for [`enable`].
#[inline(never)]
unsafe fn release_handler() {
    fence();
    // SAFETY: the caller's promise. With interrupts off, the call does what the CPU does for one, and the
    // entry there keeps every register and turns them on again.
    unsafe {
        STATE.set(State::On);
        enable();
        while DEFERRED.read() != 0 {
            disable();
            DEFERRED.write(DEFERRED.read().wrapping_sub(1));
            // An `rst` in any assembly would keep the back end from using the restart vectors.
            z80_asm!(
                ";banks offscreen no-calls no-stores",
                "call &0038",
                options(stack = 2)
            );
        }
    }
}

/// Turns interrupts off. No memory access is moved across it.
pub(super) fn disable() {
    // SAFETY: holding the interrupt off breaks nothing.
    unsafe { z80_asm!("di") }
}

/// Turns interrupts on. No memory access is moved across it.
///
/// # Safety
/// The handler must be installed, and no critical section be open.
pub(super) unsafe fn enable() {
    // SAFETY: the caller's promise.
    unsafe { z80_asm!("ei") }
}

/// Runs `section` with interrupts off, then restores the state that it found, so calls nest.
///
/// Keep it short: it delays raster effects, and after 52 lines (3,328 NOPs) an interrupt is lost.
pub fn free<R>(section: impl FnOnce() -> R) -> R {
    #[cfg(not(cpc))]
    let _lock = host::Lock::take();
    #[cfg(cpc)]
    let _hold = Hold::new();
    section()
}

/// As [`free`], for a section that shares memory or the PPI with the handler, and needs no more than that
/// kept away. Splits on any line stay on time meanwhile.
pub(crate) fn without_handler<R>(section: impl FnOnce() -> R) -> R {
    #[cfg(not(cpc))]
    let _lock = host::Lock::take();
    #[cfg(cpc)]
    let _hold = Hold::of_handler();
    section()
}

/// Keeps interrupts off until it is dropped. It holds the state to go back to.
pub(crate) struct Hold(pub State);

impl Hold {
    pub fn new() -> Self {
        let before = STATE.get();
        // On the host this panics, before the state is written.
        if before == State::On || DEFERS.load(Relaxed) || cfg!(not(cpc)) {
            disable();
        }
        // SAFETY: interrupts are off now, if they were not before.
        unsafe { STATE.set(State::Held) };
        Self(before)
    }

    /// The hold of [`without_handler`].
    #[cfg(cpc)]
    pub fn of_handler() -> Self {
        let before = STATE.get();
        if before == State::On && !DEFERS.load(Relaxed) {
            disable();
        }
        // SAFETY: interrupts are off now, or this makes them defer the handler.
        unsafe { STATE.set(State::Held) };
        if DEFERS.load(Relaxed) {
            fence();
        }
        Self(before)
    }

    /// If this is the outermost section, a way to let in an interrupt that is waiting.
    #[cfg(all(cpc, feature = "alloc"))]
    pub fn pauser(&self) -> Option<impl Fn()> {
        // SAFETY: they were on before. The handler leaves the state as `On`, so it is set again.
        (self.0 == State::On).then_some(|| unsafe {
            match DEFERS.load(Relaxed) {
                true => release_handler(),
                false => z80_asm!("ei", "nop", "di"),
            }
            STATE.set(State::Held);
            fence();
        })
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        // SAFETY: the handler is still held. If interrupts were on, this is the outermost section.
        unsafe {
            if self.0 == State::On && DEFERS.load(Relaxed) {
                return release_handler();
            }
            STATE.set(self.0);
            if self.0 == State::On {
                enable();
            }
        }
    }
}

/// A cheaper [`free`] for a run of port accesses. `ports` must touch no shared memory and open no
/// critical section.
pub(crate) fn uninterrupted(ports: impl FnOnce()) {
    // SAFETY: holding the interrupt off breaks nothing.
    unsafe { z80_asm!("di", options(nomem)) };
    ports();
    if STATE.get() == State::On {
        // SAFETY: they were on before.
        unsafe { z80_asm!("ei", options(nomem)) };
    }
}

/// As [`uninterrupted`], for a run that only the handler could disturb.
pub(crate) fn ports_without_handler(ports: impl FnOnce()) {
    match DEFERS.load(Relaxed) {
        true => without_handler(ports),
        false => uninterrupted(ports),
    }
}

/// On the host, where tests run in threads, a critical section is a lock that its holder may retake.
#[cfg(not(cpc))]
mod host {
    use std::cell::Cell;
    use std::sync::{Mutex, MutexGuard, PoisonError};

    static MUTEX: Mutex<()> = Mutex::new(());
    std::thread_local!(static HELD: Cell<bool> = const { Cell::new(false) });

    pub struct Lock(Option<MutexGuard<'static, ()>>);

    impl Lock {
        pub fn take() -> Self {
            let outermost = !HELD.replace(true);
            Self(outermost.then(|| MUTEX.lock().unwrap_or_else(PoisonError::into_inner)))
        }
    }

    impl Drop for Lock {
        fn drop(&mut self) {
            HELD.set(self.0.is_none());
        }
    }
}
